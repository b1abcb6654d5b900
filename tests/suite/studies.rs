//! `study` and `report`, through the real binary.

use std::{fs, process::Stdio};

use tetrarium::lab::study::{STUDIES, Study};

use crate::{
    small_study::{ROWS, desk_with, reports},
    support::{Desk, interrupt, wait_until},
};

#[test]
fn a_study_tells_a_real_difference_and_its_runs_are_ordinary() {
    let desk = desk_with(ROWS);
    let result = desk.json("study rows.ron --out s");
    let [frozen, learning] = [0, 1].map(|case| &result["champion"]["cases"][case]);
    assert_eq!(
        (&result["runs"], &frozen["verdict"], &learning["verdict"]),
        (&10.into(), &"worse".into(), &"best mean".into())
    );

    let run = "s/2-learning-rate-0-3/seed-4";
    assert_eq!(desk.json(&format!("eval {run} --seed 4 --games 50"))["mean_lines"], learning["values"][3]);
    assert_eq!(desk.json(&format!("train {run}/experiment.ron --out again"))["games"], 1000);
    assert_eq!(desk.results("again"), desk.results(run));

    // A temperature changes nothing without softmax.
    desk.write("idle.ron", ROWS.replace(r#""learning_rate": [0, 0.3]"#, r#""temperature": [1, 2]"#));
    assert!(desk.run("study idle.ron --out idle --steps 2").contains("could be chance"));
}

#[test]
fn shards_and_restarts_give_the_report_of_a_straight_run() {
    let desk = desk_with(ROWS);
    desk.run("study rows.ron --out straight");
    let straight = reports(&desk, "straight");

    for (shard, runs) in [(0, 4), (1, 3), (2, 3)] {
        assert_eq!(desk.json(&format!("study rows.ron --out part{shard} --shard {shard}/3"))["runs"], runs);
    }
    assert!(reports(&desk, "part0 part1")[0].contains("3 of the 10 runs are not finished"));
    assert_eq!(reports(&desk, "part2 part0 part1"), straight);

    desk.run("study rows.ron --out grown --seeds 2");
    desk.run("study grown --out grown --seeds 5 --threads 1");
    assert_eq!(reports(&desk, "grown"), straight);

    for (run, politely) in [("seed-1", false), ("seed-3", true)] {
        let mut command = desk.command("study rows.ron --out killed --threads 1");
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        let metrics = desk.path(&format!("killed/2-learning-rate-0-3/{run}/metrics.csv"));
        wait_until(|| fs::read_to_string(&metrics).is_ok_and(|text| text.lines().count() >= 3));
        if politely {
            interrupt(&mut child)
        } else {
            child.kill().unwrap()
        }
        child.wait().unwrap();
    }
    desk.run("study rows.ron --out killed");
    assert_eq!(reports(&desk, "killed"), straight);
}

#[test]
fn names_stay_text_in_every_format() {
    let desk = desk_with(&ROWS.replace("seeds: 5", r#"seeds: 1, name: "=1+<b>\u{1}&", about: "</p><script>""#));
    desk.run("study rows.ron --out s --steps 1");
    desk.run("train q-table --steps 1 --seed 1 --out <i>run");
    let [html, csv, svg] = reports(&desk, "s <i>run");
    for text in [&html, &svg] {
        assert!(text.contains("=1+&#60;b&#62;\u{fffd}&#38;") && text.contains("&#60;i&#62;run"));
        assert!(["<b>", "<i>", "<script", "\u{1}", "NaN", "src=", "href="].iter().all(|markup| !text.contains(markup)));
    }
    assert!(csv.lines().nth(1).unwrap().starts_with("'=1+<b>"), "{csv}");
}

#[test]
fn loose_runs_are_grouped_by_their_settings() {
    let desk = Desk::new();
    for (name, options) in [("a", "--seed 1"), ("b", "--seed 2"), ("c", "--seed 1 --set top_rows=1")] {
        desk.run(&format!("train q-table --steps 2 --out {name} {options}"));
    }
    desk.run("train melax --steps 2 --seed 1 --set max_pieces=50 --out d");
    let sections = &desk.json("report a b c d --out r.html")["sections"];
    let cases = &sections[0]["champion"]["cases"];
    assert_eq!((cases[0]["seeds"].to_string(), cases[1]["seeds"].to_string()), ("[1,2]".into(), "[1]".into()));
    assert_eq!(sections[1]["champion"]["lower_is_better"], true);
    desk.refuses("report a --out r.html", &["--force"]);
    desk.refuses("report a --out a/metrics.csv --force", &["belongs to a run"]);
    desk.refuses("report a --out r.pdf", &[".html"]);
    desk.refuses("report . --out s.html", &["not the folder of a run"]);
}

#[test]
fn mistakes_are_refused_before_any_work() {
    for (right, wrong, parts) in [
        ("q-table", "q-tabel", &["line 2", "`q-table`"][..]),
        ("\"games\": 100", "\"gmaes\": 100", &["line 5", "`games`"]),
        ("[0, 0.3]", "[0, 3]", &["learning_rate", "0 to 1"]),
        ("[0, 0.3]", "[]", &["cases"]),
        ("\"learning_rate\"", "\"games\"", &["twice"]),
        ("seeds: 5", "seeds: 0", &["seeds"]),
        ("games(1000)", "seconds(5)", &["line 4"]),
    ] {
        let desk = desk_with(&ROWS.replace(right, wrong));
        desk.refuses("study rows.ron --out s", parts);
        assert!(!desk.path("s").exists());
    }
    let desk = desk_with(ROWS);
    desk.refuses("study rows.ron --out s --shard 3/3", &["from 0"]);
    desk.refuses("study rows.ron --out s --set learning_rate=1", &["varies"]);
    desk.run("study rows.ron --out s --seeds 1 --steps 1");
    desk.refuses("study rows.ron --out s --seeds 1 --steps 1 --set epsilon=0", &["other settings"]);
    desk.write("study.ron", ROWS);
    desk.refuses("study study.ron --out .", &["would be replaced"]);
}

#[test]
fn every_shipped_study_is_sound() {
    for name in STUDIES.names() {
        let study = Study::find(name).unwrap();
        assert_eq!(study.plan.name, name);
        assert!(study.jobs("out".as_ref(), "0/1".parse().unwrap()).unwrap().len() >= 10);
    }
}
