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
