//! What released versions stored in `tests/data/format-1` still means the same.

use crate::{
    base::Stop,
    game::Game,
    lab::{Openable, RunRecord, find_player},
    learn::METHODS,
    play::Playback,
    testing::{stored, stored_runs},
};

#[test]
fn every_learner_has_a_stored_run_and_its_champion_plays_as_it_did() {
    let mut learners = Vec::new();
    for folder in stored_runs() {
        let record = RunRecord::read(&folder).unwrap();
        let (champion, saved) = (record.progress.champion.unwrap(), find_player(folder.to_str().unwrap()).unwrap());
        assert!(!champion.individual.games.is_empty());
        for recorded in &champion.individual.games {
            let mut game = Game::new(&saved.rules, recorded.seed);
            saved.player.play(&saved.rules, &mut game, champion.judging.cap, &Stop::default());
            let played = (game.tally.pieces, champion.judging.fitness.of(&game));
            assert_eq!(played, (recorded.pieces, recorded.fitness), "{}", folder.display());
        }
        learners.push(record.experiment.method.name);
    }
    for method in METHODS {
        assert!(learners.contains(&method.name), "store a small run of {}", method.name);
    }
}

#[test]
fn a_stored_replay_plays_to_its_end() {
    let Ok(Openable::Replay(replay)) = Openable::read(&stored("replay.ron")) else { panic!("no replay") };
    let mut playback = Playback::of_replay(replay);
    playback.seek_piece(u64::MAX, None);
    assert_eq!((playback.game().tally.pieces, playback.game().tally.lines), (60, 22));
}

#[test]
fn a_stored_lesson_opens() {
    assert!(matches!(Openable::read(&stored("lesson.ron")), Ok(Openable::Lesson(_))));
}

#[test]
fn a_stored_contour_player_opens() {
    let saved = find_player(stored("contour-player.ron").to_str().unwrap()).unwrap();
    assert!(format!("{:?}", saved.player).contains("Contour"));
}
