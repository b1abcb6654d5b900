//! `list`, `show`, `eval` and `moves`, through the real binary.

use serde_json::json;

use crate::support::Desk;

#[test]
fn whatever_is_listed_can_be_shown_saved_and_used() {
    let desk = Desk::new();
    let list = desk.json("list");
    assert!(list["studies"].is_array());
    for kind in ["presets", "rules", "players"] {
        assert!(!list[kind].as_array().unwrap().is_empty());
        for entry in list[kind].as_array().unwrap() {
            assert_ne!(entry["about"], "");
            let name = entry["name"].as_str().unwrap();
            desk.write("saved.ron", desk.run(&format!("show {kind}/{name}")));
            let played = |call: &str, name: &str| {
                desk.json(&format!("eval {call} {name} --games 2 --max-pieces 30 --seed 0"))["score"].clone()
            };
            match kind {
                "rules" => assert_eq!(played("random --rules", "saved.ron"), played("random --rules", name)),
                "players" => assert_eq!(played("", "saved.ron"), played("", name)),
                _ => {
                    assert!(desk.read("saved.ron").contains(&format!("name: {name:?}")));
                    // The file is read, and its learner known, before a setting can be refused.
                    desk.refuses("train saved.ron --set no_such_setting=1", &["no_such_setting"]);
                }
            }
        }
    }
}

#[test]
fn eval_is_the_same_on_any_threads_and_tells_lost_games_from_capped_ones() {
    let desk = Desk::new();
    let eval = |threads| {
        let mut result =
            desk.json(&format!("eval dellacherie --height 8 --games 40 --max-pieces 400 --seed 0 --threads {threads}"));
        assert!(result["pieces_per_second"].take().is_number());
        result
    };
    let result = eval(1);
    assert_eq!(result, eval(3));
    let number = |key: &str| result[key].as_f64().unwrap();
    assert!((1.0..40.0).contains(&number("lost")));
    assert_eq!(number("mean_lines"), number("lines") / 40.0);
    assert!(desk.json("eval dt20 --games 2 --max-pieces 100")["lines_per_loss"].is_null());
}

#[test]
fn a_budget_is_spent_exactly_on_any_threads_and_bounds_what_it_cannot_estimate() {
    let desk = Desk::new();
    let eval = |line: &str| {
        let mut result = desk.json(&format!("eval {line} --seed 0"));
        assert!(result["pieces_per_second"].take().is_number());
        result
    };
    let result = eval("dt10 --height 7 --pieces 500,001 --threads 1");
    assert_eq!(result, eval("dt10 --height 7 --pieces 500.001k --threads 3"));
    assert_eq!(result["pieces"], 500_001);
    let by_games = eval("dt10 --height 7 --games 1500")["mean_lines"].as_f64().unwrap();
    assert!((result["lines_per_loss"].as_f64().unwrap() / by_games - 1.0).abs() < 0.15);

    // With no loss, a mean below a third of the lines would have had a chance under 5%.
    let spotless = eval("dt20 --pieces 3000");
    let bound = spotless["lines_per_loss_ci95"][0].as_f64().unwrap() / spotless["lines"].as_f64().unwrap();
    assert!(spotless["games"] == 1 && spotless["lost"] == 0 && (bound * libm::log(20.0) - 1.0).abs() < 1e-3);
    assert!(eval("dt20 --time 0.2")["pieces"].as_u64().unwrap() > 0);
    assert_eq!(eval("random --rules melax --pieces 15k")["games"], 2);
    desk.refuses("eval dt20 --pieces 5k --games 3", &["--pieces", "--games"]);
    desk.refuses("eval dt20 --pieces 0,5", &["whole number"]);
}

#[test]
fn there_are_completions_and_a_version() {
    let desk = Desk::new();
    for shell in ["bash", "zsh", "fish", "PowerShell"] {
        let script = desk.run(&format!("completions {shell}"));
        assert!(script.contains("resume") && script.contains("max-pieces"), "{shell}");
    }
    for shell in ["bash", "zsh", "fish"] {
        let script = desk.run(&format!("completions {shell}"));
        assert!(
            ["quickstart", "risk20", "odd-pieces", "mutation-rate"].iter().all(|name| script.contains(name)),
            "{shell}"
        );
    }
    assert_eq!(desk.run("--version").trim(), concat!("tetrarium ", env!("CARGO_PKG_VERSION")));
}

#[test]
fn a_sequence_reads_the_same_however_it_was_typed() {
    let desk = Desk::new();
    for text in ["OOOOOI", "\u{feff}o, o,O\r\n\r\n o\to\r\ni\r\n"] {
        desk.write("pieces.txt", text);
        let result = desk.json("eval dellacherie --sequence pieces.txt");
        assert_eq!((&result["pieces"], &result["lines"], &result["lost"]), (&json!(6), &json!(2), &json!(0)));
        assert_eq!(result["board"], json!(["####......"]));
    }
    desk.write("pieces.txt", "IOT\nSXZ");
    desk.refuses("eval dellacherie --sequence pieces.txt", &["pieces.txt, line 2", "`X`", "IOTSZJL"]);
    desk.write("pieces.txt", "\n");
    desk.refuses("eval dellacherie --sequence pieces.txt", &["no pieces"]);
}

#[test]
fn moves_gives_every_feature_and_the_players_value() {
    let desk = Desk::new();
    desk.write("board.txt", "###.\n###.\n");
    let moves = desk.json("moves dellacherie --board board.txt --piece i --width 4 --height 6")["moves"].clone();
    assert_eq!(moves.as_array().unwrap().len(), 5);
    let last = &moves[4];
    assert_eq!((&last["rotation"], &last["column"], &last["lines"]), (&json!(1), &json!(3), &json!(2)));
    assert_eq!(last["features"].as_object().unwrap().len(), 25);
    assert_eq!(last["features"]["heights"], json!([0, 0, 0, 2]));
    assert_eq!(last["value"], -1.5 + 4.0 - 12.0 - 4.0);
}

#[test]
fn wrong_names_and_sizes_are_refused_with_the_cause() {
    let desk = Desk::new();
    desk.refuses("eval delacherie", &["did you mean `dellacherie`"]);
    desk.refuses("eval genetic", &["preset, not a player"]);
    desk.refuses("eval missing.ron", &["cannot read missing.ron"]);
    desk.refuses("eval dt10 --rules keypress", &["a key each frame"]);
    desk.refuses("show clasic", &["did you mean `classic`"]);
    desk.refuses("train genetic --set mutation_rat=0.1", &["did you mean `mutation_rate`"]);
    desk.refuses("train genetic --from dt10", &["dt10", "linear"]);
    assert!(!desk.path("runs").exists());
}

#[test]
fn a_mistake_in_a_file_gets_its_name_line_and_cause() {
    let desk = Desk::new();
    let cases = [
        ("train", "(\nsettings: {\n\"populaton\": 5})", ["line 3", "`population`"]),
        ("train", "(settings: {\"elite\": 1,\n\"elite\": 2})", ["line 2", "twice"]),
        ("train", "(\nstepz: 5)", ["line 2", "`steps`"]),
        ("train", "(\n\nformat: 99)", ["line 3", "format 99"]),
        ("train", "(rules: (\nwidth: 2,\n))", ["line 2", "3 to 16"]),
        ("eval random --rules", "(pieces: [\n(letter: \"A\", shape: \"######\")])", ["line 2", "5x5"]),
        ("eval random --rules", "(\nrandomizer: \"bags\")", ["line 2", "`bag`"]),
        (
            "eval",
            "(rules: \"classic\", player: {\"linear\": (\ninputs: (features: [\"hols\"]), weights: [1])})",
            ["line 2", "`holes`"],
        ),
    ];
    for (command, text, [line, cause]) in cases {
        desk.write("mine.ron", format!("\u{feff}{}", text.replace('\n', "\r\n")));
        desk.refuses(&format!("{command} mine.ron"), &["mine.ron", line, cause]);
    }
}

#[test]
fn a_player_is_refused_a_well_that_it_does_not_fit() {
    let desk = Desk::new();
    desk.run("train four-lines --out run --steps 1 --set population=2 --set inputs=heights");
    desk.refuses("eval run --width 8", &["10 inputs", "8 wide"]);
}

#[test]
fn the_users_own_file_or_run_wins_wherever_it_can_be_used() {
    let desk = Desk::new();
    let lines = |line: &str| desk.json(&format!("eval {line} --games 3 --max-pieces 200 --seed 0"))["lines"].clone();
    let shipped = lines("dt10");
    desk.run("train genetic --out dt10 --steps 1 --seed 1 --set population=2 --set max_pieces=9");
    assert_eq!(lines("dt10"), lines("./dt10"));
    assert_ne!(lines("dt10"), shipped);
    assert_eq!(lines("players/dt10"), shipped);

    desk.write("classic", "(width: 6)");
    assert_eq!(desk.json("eval random --rules classic --games 1")["width"], 6);
    assert_eq!(desk.json("eval random --rules rules/classic --games 1")["width"], 10);
    assert_eq!(desk.json("eval random --games 1")["width"], 10);

    desk.write("genetic", r#"(steps: 1, settings: {"population": 3, "max_pieces": 9})"#);
    assert_eq!(desk.json("train genetic")["games"], 3);
    // Rules are no player, and a run is no preset.
    desk.write("bcts", "(width: 6)");
    assert_eq!(lines("bcts"), lines("players/bcts"));
    for out in ["neat", "other"] {
        desk.run(&format!("train neat --out {out} --steps 1 --set population=2 --set max_pieces=9"));
    }
}

#[test]
fn ordinary_slips_give_what_a_clean_file_gives() {
    let desk = Desk::new();
    let clean = r#"(learner: "genetic", steps: 2, settings: {"mutation_rate": 0.1, "mutation_size": 0.5, "population": 9,
        "selection": "top-or-anyone", "max_pieces": 50})"#;
    let typed = r#"(Learner: Genetic, STEPS: 2.0, Settings: {"Mutation-Rate": 10%, "mutation_size": "0.5", population: 9.0,
        selection: top-or-anyone, "max_pieces": "50"})"#;
    for (name, text) in [("clean", clean), ("typed", typed)] {
        desk.write("mine.ron", text);
        desk.run(&format!("train mine.ron --seed 1 --out {name}"));
    }
    assert_eq!(desk.results("typed"), desk.results("clean"));
    for (text, cause) in
        [("(steps: 2.5)", "whole number"), ("(steps: 1,000)", "comma"), (r#"(steps: "5")"#, "in quotes")]
    {
        desk.write("mine.ron", text);
        desk.refuses("train mine.ron", &["mine.ron, line 1", cause]);
    }
    desk.refuses("train genetic --set hidden_layers=1,024", &["1024"]);
    desk.refuses("train genetic --set reward_lines=1,500", &["1000 or 0.5"]);
}

#[test]
fn a_file_is_known_by_any_of_its_fields() {
    let desk = Desk::new();
    for text in [r#"(movement: "reach", hold: true)"#, "(length: 9)", "(Previews: 1)"] {
        desk.write("mine.ron", text);
        desk.refuses("record mine.ron --out a.gif", &["holds rules"]);
    }
    desk.write("mine.ron", r#"(preset: "genetic")"#);
    desk.refuses("open mine.ron", &["is a study"]);
    desk.write("notes.txt", "Dear class");
    desk.refuses("open notes.txt", &["notes.txt is not a run, a preset"]);
    desk.refuses("eval notes.txt", &["line 1: expected fields in round brackets, but found `Dear`"]);
}

#[test]
fn moves_reaches_every_page_of_a_fumen() {
    let desk = Desk::new();
    let ask = "moves dt20 --piece T --board v115@vhAAgHbhzhPeAAAHhRpHeRpbeAAA";
    let [usual, blank, second, third] =
        ["", "--page 1", "--page 2", "--page 3"].map(|page| desk.json(&format!("{ask} {page}")));
    assert!(usual == second && second != blank && second != third);
    desk.refuses(&format!("{ask} --page 4"), &["pages 1 to 3"]);
}
