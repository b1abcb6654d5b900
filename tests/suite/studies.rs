//! `study` and `report`, through the real binary.

use std::{fs, process::Stdio};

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
    // Windows allows no angle brackets in a folder's name.
    let (run, escaped) = if cfg!(windows) { ("&lt;run", "&#38;lt;run") } else { ("<i>run", "&#60;i&#62;run") };
    desk.run(&format!("train q-table --steps 1 --seed 1 --out {run}"));
    let [html, csv, svg] = reports(&desk, &format!("s {run}"));
    for text in [&html, &svg] {
        assert!(text.contains("=1+&#60;b&#62;\u{fffd}&#38;") && text.contains(escaped));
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
    std::fs::create_dir(desk.path("empty")).unwrap();
    desk.refuses("report empty --out s.html", &["not the folder of a run"]);
}

#[test]
fn mistakes_are_refused_before_any_work() {
    for (right, wrong, parts) in [
        ("q-table", "q-tabel", &["line 2", "`q-table`"][..]),
        ("\"games\": 100", "\"gmaes\": 100", &["line 5", "`games`"]),
        ("[0, 0.3]", "[0, 3]", &["learning_rate", "0 to 1"]),
        ("[0, 0.3]", "[0.3, 0.3]", &["twice"]),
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
    let desk = Desk::new();
    for study in desk.json("list")["studies"].as_array().unwrap() {
        // Every case is checked, though this shard has no run to do.
        let name = study["name"].as_str().unwrap();
        let result = desk.json(&format!("study {name} --out {name} --shard 999/1000"));
        assert!(result["name"] == name && result["missing"].as_u64().unwrap() >= 10);
    }
}

const TINY: &str = r#"(
    preset: "genetic",
    seeds: 1,
    budget: steps(2),
    settings: {"population": 4, "games": 1, "max_ticks": 2000, "validation_games": 1},
    vary: {},
    evaluation: (games: 2, max_pieces: 50, measure: "lines"),
)"#;

fn varying(vary: &str) -> String {
    TINY.replace("vary: {}", &format!("vary: {{{vary}}}"))
}

fn has(text: &str, part: &str) -> bool {
    text.split_whitespace().collect::<String>().contains(part)
}

#[test]
fn varied_values_stay_typed() {
    let desk = desk_with(&varying(r#""hidden_layers": [[1024]]"#));
    desk.run("study rows.ron --out s --steps 1");
    assert!(has(&desk.read("s/1-hidden-layers-1024/seed-1/experiment.ron"), r#""hidden_layers":[1024"#));
}

#[test]
fn a_size_outlasts_the_rules_in_any_order() {
    let desk = desk_with(&varying(r#""height": [8], "rules": ["bag"]"#));
    desk.write("set.ron", varying(r#""rules": ["bag"]"#).replace(r#""games": 1"#, r#""height": 8"#));
    desk.write("plain.ron", TINY.replace(r#""games": 1"#, r#""height": 8"#));
    for (call, run) in [
        ("rows.ron --out a", "a/1-height-8-rules-bag"),
        ("set.ron --out b", "b/1-rules-bag"),
        ("plain.ron --out c --set rules=bag", "c/1-genetic"),
    ] {
        desk.run(&format!("study {call}"));
        let experiment = desk.read(&format!("{run}/seed-1/experiment.ron"));
        assert!(has(&experiment, "height:8,") && has(&experiment, r#"name:"bag""#), "{call}");
    }
}

#[test]
fn a_studys_files_are_found_beside_it_and_win_over_built_ins() {
    let desk = Desk::new();
    fs::create_dir(desk.path("mine")).unwrap();
    desk.write("mine/low.ron", "(width: 6, height: 7)");
    desk.write("mine/study.ron", varying(r#""rules": ["low.ron"]"#));
    desk.run("study mine/study.ron --out s");
    assert!(has(&desk.read("s/1-rules-low-ron/seed-1/experiment.ron"), "height:7,"));
    fs::remove_dir_all(desk.path("mine")).unwrap();
    assert_eq!(desk.json("study s --out s --seeds 2")["runs"], 2);

    desk.write("mirroring", TINY);
    assert_eq!(desk.json("study mirroring --out own")["runs"], 1);
}

#[test]
fn the_mean_over_training_is_of_every_row() {
    let desk = desk_with(
        r#"(preset: "q-table", seeds: 1, budget: steps(600), settings: {"games": 1, "validation_games": 1})"#,
    );
    let reported = desk.json("study rows.ron --out s")["training"]["cases"][0]["mean"].as_f64().unwrap();
    let rows = desk.read("s/1-q-table/seed-1/metrics.csv");
    let total: f64 = rows.lines().skip(1).map(|row| row.split(',').nth(5).unwrap().parse::<f64>().unwrap()).sum();
    assert_eq!(reported, total / 600.0);
}

#[test]
fn an_edited_study_never_relabels_old_results() {
    let desk = desk_with(TINY);
    let edit = |file: &str, old: &str, new: &str| desk.write(file, desk.read(file).replace(old, new));
    desk.run("study rows.ron --out s");
    for (old, new, fresh) in [("\"lines\"", "\"pieces\"", "a"), ("steps(2)", "steps(4)", "b")] {
        edit("s/study.ron", old, new);
        edit("rows.ron", old, new);
        desk.refuses("report s --out r.csv", &["no finished run"]);
        assert_eq!(desk.json("study s --out s"), desk.json(&format!("study rows.ron --out {fresh}")));
    }
    edit("s/study.ron", "steps(4)", "steps(3)");
    desk.refuses("study s --out s", &["larger budget"]);
    edit("b/preset.ron", "\"population\": 4", "\"population\": 6");
    desk.refuses("study b --out b", &["other settings"]);
}

#[test]
fn a_study_never_writes_over_the_users_files() {
    let desk = Desk::new();
    let preset = "// My notes\n(learner: \"genetic\")";
    let study = TINY.replace("\"genetic\"", "\"preset.ron\"");
    desk.write("preset.ron", preset);
    desk.write("study.ron", &study);
    desk.run("study study.ron --out .");
    desk.refuses("study study.ron --out . --seeds 2", &["by hand"]);
    assert!(desk.read("preset.ron") == preset && desk.read("study.ron") == study);
}

#[test]
fn a_damaged_run_is_left_out_of_a_report_and_run_again_by_its_study() {
    let desk = desk_with(TINY);
    let whole = desk.json("study rows.ron --out s --seeds 3");
    desk.write("s/1-genetic/seed-1/metrics.csv", "garbage");
    fs::remove_file(desk.path("s/1-genetic/seed-2/metrics.csv")).unwrap();
    assert_eq!(desk.json("report s --out r.csv")["sections"][0]["missing"], 2);
    assert_eq!(desk.json("study s --out s"), whole);
    assert_eq!(desk.read("s/1-genetic/seed-1-damaged/metrics.csv"), "garbage");
}

#[test]
fn different_runs_get_different_labels() {
    let desk = Desk::new();
    for (folder, setting) in [("low", "epsilon=0.1"), ("high", "epsilon=0.5"), ("short", "height=8")] {
        desk.run(&format!("train q-table --steps 1 --seed 1 --set games=5 --set {setting} --out {folder}/seed-1"));
    }
    let sections = &desk.json("report low/seed-1 high/seed-1 short/seed-1 --out r.html")["sections"];
    let cases = &sections[0]["champion"]["cases"];
    let [low, high] = ["low", "high"].map(|folder| format!("{folder}{}seed-1", std::path::MAIN_SEPARATOR));
    assert!(cases[0]["case"] == low && cases[1]["case"] == high, "{cases}");
    assert_ne!(sections[0]["name"], sections[1]["name"]);
}

#[test]
fn a_study_says_when_games_hit_the_cap() {
    let study = |ticks: u64, pieces: u64| {
        format!(
            r#"(preset: "genetic", seeds: 2, budget: steps(2), evaluation: (games: 3, max_pieces: {pieces}),
                settings: {{"population": 5, "height": 6, "max_ticks": {ticks}, "validation_games": 1}})"#
        )
    };
    // Every game lasts for one piece, and in so low a well none lasts for a million.
    for (ticks, pieces, training, last) in [(1, 1_000_000, 1.0, 0.0), (1_000_000, 1, 0.0, 1.0)] {
        let desk = desk_with(&study(ticks, pieces));
        let result = desk.json("study rows.ron --out s");
        let shares = ["training", "champion"].map(|part| result[part]["cases"][0]["cut_off_share"].as_f64().unwrap());
        assert_eq!(shares, [training, last]);
        let [html, _, svg] = reports(&desk, "s");
        for text in [desk.run("study s --out s"), html, svg] {
            assert_eq!(text.contains("20 of 20 training games hit the cap"), training == 1.0, "{text}");
            assert_eq!(text.contains("6 of 6 final games hit the cap"), last == 1.0, "{text}");
        }
    }
}

#[test]
fn each_run_has_a_row_under_its_own_name() {
    let desk = Desk::new();
    for (name, seed) in [("ann", 1), ("bo", 2), ("cy", 3), ("di", 1)] {
        desk.run(&format!("train quickstart --steps 1 --set population=2 --seed {seed} --out {name}"));
    }
    let names = |runs: &str| {
        desk.run(&format!("report {runs} --out r.csv --force"));
        desk.read("r.csv").lines().skip(1).map(|row| row.split(',').nth(1).unwrap().to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(names("ann bo cy ./ann"), ["ann", "bo", "cy"]);
    assert_eq!(names("ann di"), ["ann", "di"], "the same seed does not hide a run");
    assert_eq!(
        desk.json("report ann bo cy --out r.html")["sections"][0]["champion"]["cases"][0]["case"],
        "ann, bo, cy"
    );
}
