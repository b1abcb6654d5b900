//! A run's history through the real binary: any individual, `branch`, `lineage` and the disk budget.

use std::{collections::HashMap, fs, process::Stdio};

use crate::support::{Desk, wait_until};

const SMALL: &str = "--seed 1 --set population=12 --set max_pieces=80 --set validation_games=3";

/// The rows of the run's phylogeny.
fn births(desk: &Desk, run: &str) -> Vec<HashMap<String, String>> {
    desk.run(&format!("lineage {run} --out births.csv --force"));
    csv::Reader::from_path(desk.path("births.csv")).unwrap().deserialize().map(Result::unwrap).collect()
}

/// How a player does in a few fresh games, which tells players apart.
fn play(desk: &Desk, player: &str) -> (serde_json::Value, serde_json::Value) {
    let result = desk.json(&format!("eval {player} --games 6 --max-pieces 200 --seed 5"));
    (result["pieces"].clone(), result["lines"].clone())
}

#[test]
fn quickstart_tells_a_story_and_its_sliders_matter() {
    let desk = Desk::new();
    let lines = |player: &str| desk.json(&format!("eval {player} --games 20 --seed 0"))["mean_lines"].as_f64().unwrap();
    let last_mean = |run: &str| {
        let metrics = desk.read(&format!("{run}/metrics.csv"));
        metrics.lines().last().unwrap().split(',').nth(5).unwrap().parse::<f64>().unwrap()
    };
    let rows = (1..=3).map(|seed| {
        let train = format!("train quickstart --seed {seed} --steps 50");
        desk.run(&format!("{train} --out usual{seed}"));
        desk.run(&format!("{train} --out none{seed} --set mutation_rate=0"));
        desk.run(&format!("{train} --out wild{seed} --set mutation_rate=1 --set mutation_size=1"));
        let [first, fifth, champion] = ["@1", "@5", ""].map(|step| lines(&format!("usual{seed}{step}")));
        let wild = last_mean(&format!("wild{seed}")) / last_mean(&format!("usual{seed}"));
        [first, fifth, champion, lines(&format!("none{seed}")), wild]
    });
    let rows: Vec<[f64; 5]> = rows.collect();
    let [first, fifth, champion, unmutated, wild] = std::array::from_fn(|column| {
        let mut values: Vec<f64> = rows.iter().map(|row| row[column]).collect();
        values.sort_by(f64::total_cmp);
        values[1]
    });
    assert!(first < 2.0 && fifth <= 0.25 * champion && champion >= 100.0, "{rows:?}");
    assert!(unmutated <= 0.05 * champion && wild <= 1.0 / 3.0, "{rows:?}");
}

#[test]
fn a_branch_with_no_change_grows_as_the_original_did() {
    for preset in ["quickstart", "four-lines", "neat", "cross-entropy", "cma-es", "differential"] {
        let desk = Desk::new();
        desk.run(&format!("train {preset} {SMALL} --out run --steps 4"));
        desk.run("resume run --steps 3 --set max_pieces=60");
        desk.run("branch run@2 --out twin");
        desk.run("resume twin");
        assert_eq!(desk.results("twin"), desk.results("run"), "{preset}");
        assert_eq!(births(&desk, "twin"), births(&desk, "run"), "{preset}");
    }
}

#[test]
fn a_branch_inherits_later_changes_except_to_the_keys_given() {
    let desk = Desk::new();
    desk.run(&format!("train quickstart {SMALL} --out run --steps 4"));
    desk.run("resume run --steps 2 --set mutation_rate=0.5 --set population=16");
    let before = desk.results("run");
    desk.run("branch run@2 --out other --set mutation_rate=0.2");
    assert_eq!(desk.json("resume other")["games"], 4 * (4 * 12 + 2 * 16));
    let experiment = desk.read("other/experiment.ron");
    assert!(experiment.contains("value: 0.2") && !experiment.contains("value: 0.5"), "{experiment}");
    assert_eq!(desk.results("other").1[..3], before.1[..3]);
    assert_ne!(desk.results("other").1[3], before.1[3]);
    assert_eq!(desk.results("run"), before);

    desk.refuses("branch run@2 --out other", &["already holds a run"]);
    desk.refuses("branch run@7 --out late", &["steps 1 to 6"]);
    desk.refuses("branch run@2 --out late --set activation=softsign", &["activation"]);
    assert!(!desk.path("late").exists());
}

#[test]
fn any_individual_is_the_one_that_played_whether_stored_or_bred_again() {
    // The second has players too large to store.
    for layers in ["6", "700"] {
        let desk = Desk::new();
        let train = format!("train quickstart {SMALL} --set start=random --set hidden_layers={layers}");
        desk.run(&format!("{train} --out short --steps 3"));
        desk.run(&format!("{train} --out long --steps 36"));
        let players = ["@3:1", "@3:5", "@3:12"].map(|who| play(&desk, &format!("long{who}")));
        assert_eq!(players, ["@3", "@3:5", "@3:12"].map(|who| play(&desk, &format!("short{who}"))));
        assert_ne!(players[0], players[2]);
        desk.refuses("eval long@3:13", &["ranks 1 to 12"]);
        desk.refuses("eval long@3:0", &["ranks 1 to 12"]);
        desk.refuses("eval long@37:1", &["steps 1 to 36"]);
    }
}

#[test]
fn the_champions_line_leads_from_the_one_ancestor_and_its_mutations_are_real() {
    let desk = Desk::new();
    desk.run("train quickstart --seed 1 --steps 20 --out run");
    let report = desk.json("lineage run");
    let line = report["line"].as_array().unwrap();
    assert!(line[0]["step"] == 0 && line[0]["parents"] == serde_json::json!([]));
    assert!(line.windows(2).all(|pair| pair[1]["parents"][0] == pair[0]["id"]));

    let best = &report["key_mutations"][0];
    let parent = line.iter().take_while(|it| it["id"] != best["id"]).last().unwrap();
    let pieces = |who: &serde_json::Value| {
        let address = format!("run@{}:{}", who["step"], who["rank"]);
        desk.json(&format!("eval {address} --games 40 --seed 9"))["pieces"].as_f64().unwrap()
    };
    assert!(pieces(best) > pieces(parent) && best["changes"][0]["old"] != best["changes"][0]["new"]);

    let kinds: Vec<_> = report["milestones"].as_array().unwrap().iter().map(|it| &it["kind"]).collect();
    assert!(["first_line", "record", "champion", "takeover"].iter().all(|kind| kinds.iter().any(|it| it == kind)));

    let rows = births(&desk, "run");
    let born: HashMap<&str, u64> = rows.iter().map(|row| (&*row["id"], row["origin_time"].parse().unwrap())).collect();
    // One survives each generation.
    assert_eq!((rows.len(), born.len()), (1 + 60 + 19 * 59, rows.len()));
    for row in rows.iter().filter(|row| row["origin_time"] != "0") {
        assert!(born[row["ancestor_list"].trim_matches(['[', ']'])] < born[&*row["id"]]);
    }
}

#[test]
fn a_collapse_and_a_stall_are_told() {
    let desk = Desk::new();
    desk.run("train quickstart --seed 1 --steps 15 --out run");
    desk.run("resume run --steps 2 --set mutation_rate=1 --set mutation_size=5");
    desk.run("train quickstart --seed 1 --steps 35 --out still --set mutation_rate=0");
    let step = |run: &str, kind: &str| {
        let report = desk.json(&format!("lineage {run}"));
        report["milestones"]
            .as_array()
            .unwrap()
            .iter()
            .find(|it| it["kind"] == kind)
            .map(|it| it["step"].as_u64().unwrap())
    };
    assert_eq!([step("run", "collapse"), step("run", "stall"), step("still", "stall")], [Some(16), None, Some(31)]);
}

#[test]
fn luck_is_no_milestone() {
    let desk = Desk::new();
    for seed in 1..=6 {
        // With one game each, a whole generation is often lucky or unlucky.
        let noisy = "--steps 50 --set games=1 --set population=16 --set validation_games=20";
        desk.run(&format!("train quickstart --seed {seed} {noisy} --out run{seed}"));
        let report = desk.json(&format!("lineage run{seed}"));
        let told =
            |kind: &'static str| report["milestones"].as_array().unwrap().iter().find(move |it| it["kind"] == kind);
        assert_eq!(told("collapse"), None, "seed {seed}");
        let learned = format!("eval run{seed}@{} --games 40 --seed 1", told("first_line").unwrap()["step"]);
        assert!(desk.json(&learned)["mean_lines"].as_f64() > Some(1.5), "seed {seed}");
    }
}

#[test]
fn past_the_budget_extinct_lines_go_and_the_rest_stays_true() {
    let desk = Desk::new();
    let train = "train quickstart --seed 1 --set max_pieces=30 --set validation_games=2 --steps 300";
    desk.run(&format!("{train} --out whole"));
    desk.run(&format!("{train} --out pruned --set history_budget=1"));
    let size = |run: &str| fs::metadata(desk.path(&format!("{run}/births.bin"))).unwrap().len();
    assert!(size("pruned") <= 1 << 20 && size("whole") > 1 << 20, "{} {}", size("pruned"), size("whole"));
    assert_eq!(desk.results("pruned"), desk.results("whole"));
    assert_eq!(desk.json("lineage pruned")["line"], desk.json("lineage whole")["line"]);
    let born_in = |step: &str| births(&desk, "pruned").iter().filter(|row| row["origin_time"] == step).count();
    assert!(born_in("20") < 5 && born_in("299") == 59);
    assert_eq!(play(&desk, "pruned@20:40"), play(&desk, "whole@20:40"));
}

#[test]
fn history_survives_a_kill() {
    let desk = Desk::new();
    let mut command = desk.command(&format!("train quickstart {SMALL} --out run --time 1h"));
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    wait_until(|| desk.path("run/champion.ron").exists() && desk.read("run/metrics.csv").lines().count() > 5);
    child.kill().unwrap();
    child.wait().unwrap();
    let steps = &desk.json("resume run --steps 2")["steps"];
    desk.run(&format!("train quickstart {SMALL} --out unbroken --steps {steps}"));
    assert_eq!(births(&desk, "run"), births(&desk, "unbroken"));
}

#[test]
fn a_change_of_garbage_revalidates_the_champion_and_players_keep_their_own() {
    let desk = Desk::new();
    desk.run("train quickstart --seed 1 --steps 15 --out run");
    let gentle = play(&desk, "run@15");
    desk.run("resume run --steps 2 --set garbage_rate=0.5");
    assert_eq!(play(&desk, "run@15"), gentle);
    assert!(play(&desk, "run@17").0.as_f64() < Some(gentle.0.as_f64().unwrap() / 2.0));
    assert!(desk.read("run/champion.ron").contains("rate: 0.5"));
}

#[test]
fn whoever_lineage_lists_is_in_its_file_and_can_be_played() {
    let heavy = "quickstart --set hidden_layers=700";
    for preset in ["quickstart", heavy, "cma-es", "genetic"] {
        let desk = Desk::new();
        desk.run(&format!("train {preset} {SMALL} --out run --steps 3"));
        let rows = births(&desk, "run");
        for ancestor in desk.json("lineage run")["line"].as_array().unwrap() {
            assert!(rows.iter().any(|row| row["id"].parse().ok() == ancestor["id"].as_u64()), "{preset}: {ancestor}");
            if let Some(rank) = ancestor["rank"].as_u64() {
                play(&desk, &format!("run@{}:{rank}", ancestor["step"]));
            }
        }
    }
}

#[test]
fn a_run_with_crossover_can_be_written_as_a_tree() {
    let desk = Desk::new();
    desk.run(&format!("train genetic {SMALL} --out run --steps 3"));
    let both = births(&desk, "run");
    assert!(both.iter().any(|row| row["ancestor_list"].contains(',')));
    desk.run("lineage run --out tree.csv --one-parent");
    let mut tree = csv::Reader::from_path(desk.path("tree.csv")).unwrap();
    let rows: Vec<_> = tree.records().map(Result::unwrap).collect();
    assert_eq!((rows.len(), &rows[0][1]), (both.len() + 1, "[none]"), "a root joins the random founders");
    for (row, full) in rows[1..].iter().zip(&both) {
        let first = full["ancestor_list"].split([',', '[', ']']).nth(1).unwrap().replace("none", &rows[0][0]);
        assert_eq!(row[1], format!("[{first}]"));
    }
    desk.refuses("eval run@0", &["steps 1 to 3"]);
}
