//! `tests/data/format-1` is what released versions wrote. Never write those files anew.

use crate::support::{Desk, copy_folder, stored, stored_runs};

#[test]
fn a_stored_run_of_every_learner_resumes() {
    for folder in stored_runs() {
        let desk = Desk::new();
        copy_folder(&folder, &desk.path("run"));
        let rows = desk.read("run/metrics.csv");
        assert_eq!(desk.json("resume run --steps 2")["steps"], rows.lines().skip(1).count() + 2);
        let more = desk.read("run/metrics.csv");
        assert_eq!(more.strip_prefix(&rows).map(|added| added.lines().count()), Some(2), "{}", folder.display());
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

    desk.run("record replay.ron --out replay.png --size 320x180 --seconds 1");
    desk.run("record script.ron --out script.png --size 320x180");
    desk.run("lineage runs/quickstart-branch");
    desk.run("record duel.ron --out duel.png --size 320x180");
    desk.run("report study --out study.csv");
    assert_eq!(desk.read("study.csv"), desk.read("report.csv"));
}

/// Its past players are not stored, but trained again when they are asked for.
#[test]
fn a_stored_run_of_self_play_trains_again_as_it_did() {
    let desk = Desk::new();
    copy_folder(&stored("runs/duelist"), &desk.path("run"));
    desk.run("train run/experiment.ron --steps 2 --out again");
    let losses = |run: &str| -> Vec<f64> {
        let rows = desk.read(&format!("{run}/metrics.csv"));
        rows.lines().skip(1).map(|row| row.split(',').nth(10).unwrap().parse().unwrap()).collect()
    };
    let (then, now) = (losses("run"), losses("again"));
    assert!(now.len() == 2 && then.iter().zip(&now).all(|(a, b)| (a - b).abs() < 1e-6), "{then:?} and {now:?}");
}
