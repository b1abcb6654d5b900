//! `tests/data/format-1` is what released versions wrote. Never write those files anew.

use std::{
    fs,
    path::{Path, PathBuf},
};

use tetrarium::{
    base::Stop,
    game::Game,
    lab::{Openable, RunRecord, find_player},
    learn::METHODS,
    play::Playback,
};

use crate::support::{Desk, copy_folder};

pub fn stored(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/format-1").join(name)
}

pub fn stored_runs() -> Vec<PathBuf> {
    let mut runs: Vec<_> = fs::read_dir(stored("runs")).unwrap().map(|entry| entry.unwrap().path()).collect();
    runs.sort();
    runs
}

#[test]
fn a_stored_run_of_every_learner_resumes_and_its_champion_plays_as_it_did() {
    let mut learners = Vec::new();
    for folder in stored_runs() {
        let (desk, record) = (Desk::new(), RunRecord::read(&folder).unwrap());
        let (champion, saved) = (record.progress.champion.unwrap(), find_player(folder.to_str().unwrap()).unwrap());
        assert!(!champion.individual.games.is_empty());
        for recorded in &champion.individual.games {
            let mut game = Game::new(&saved.rules, recorded.seed);
            saved.player.play(&saved.rules, &mut game, champion.trial.cap, &Stop::default());
            let played = (game.tally.pieces, champion.trial.fitness.of(&game));
            assert_eq!(played, (recorded.pieces, recorded.fitness), "{}", folder.display());
        }

        copy_folder(&folder, &desk.path("run"));
        let rows = desk.read("run/metrics.csv");
        assert_eq!(desk.json("resume run --steps 2")["steps"], record.progress.step + 2);
        let more = desk.read("run/metrics.csv");
        assert_eq!(more.strip_prefix(&rows).map(|added| added.lines().count()), Some(2), "{}", folder.display());
        learners.push(record.experiment.method.name);
    }
    for method in METHODS {
        assert!(learners.contains(&method.name), "store a small run of {}", method.name);
    }
}

#[test]
fn stored_presets_rules_players_replays_and_studies_open() {
    let desk = Desk::new();
    copy_folder(&stored(""), &desk.path(""));
    assert_eq!(desk.json("train preset.ron --steps 1 --set population=2 --set games=1")["games"], 2);
    let played = |line: &str| desk.json(&format!("eval {line} --games 2 --max-pieces 40 --seed 1"))["score"].clone();
    assert_eq!(played("linear.ron"), played("dt10"));
    assert_eq!(played("look-ahead.ron"), played("ahead:dt10"));
    assert_eq!(played("random.ron --rules rules.ron"), played("random --rules odd-pieces"));

    let Ok(Openable::Replay(replay)) = Openable::read(&desk.path("replay.ron")) else { panic!("no replay") };
    let mut playback = Playback::of_replay(replay);
    playback.seek_piece(u64::MAX, None);
    assert_eq!((playback.game().tally.pieces, playback.game().tally.lines), (60, 22));

    desk.run("report study --out study.csv");
    assert_eq!(desk.read("study.csv"), desk.read("report.csv"));
}
