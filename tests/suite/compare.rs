//! `eval` and `compare`, through the real binary.

#[cfg(unix)]
use std::{process::Stdio, time::Duration};

use serde_json::Value;

use crate::support::Desk;
#[cfg(unix)]
use crate::support::interrupt;

fn ends(interval: &Value) -> (f64, f64) {
    (interval[0].as_f64().unwrap(), interval[1].as_f64().unwrap_or(f64::INFINITY))
}

#[test]
fn each_player_gets_the_games_of_eval_and_the_better_is_named() {
    let (desk, options) = (Desk::new(), "--height 7 --games 200 --seed 3");
    let result = desk.json(&format!("compare random dt10 dt10 {options}"));
    let alone = desk.json(&format!("eval dt10 {options}"));
    assert_eq!((&result["players"][1]["mean"], &result["players"][1]["ci95"]), (&alone["mean_lines"], &alone["ci95"]));
    let first = &result["differences"][0];
    assert_eq!((&first["ahead"], &first["real"]), (&"dt10".into(), &true.into()));
    assert_eq!(result["differences"][2]["real"], false);
    assert_eq!(desk.json(&format!("compare random dt10 dt10 {options} --threads 1")), result);

    let text = desk.run(&format!("compare random dt10 dt10 {options}"));
    assert!(text.contains("dt10 is better than random") && text.contains("the same lines in every game"), "{text}");
    assert!(!text.contains("cut off"));
}

#[test]
fn fewer_rows_thrown_away_is_better() {
    let result = Desk::new().json("compare random dellacherie --rules melax --games 6 --max-pieces 300 --seed 1");
    assert_eq!(
        (&result["measure"], &result["differences"][0]["ahead"]),
        (&"overflow_rows".into(), &"dellacherie".into())
    );
}

#[test]
fn it_says_what_it_cannot_tell() {
    let desk = Desk::new();
    let text = desk.run("compare dt10 random --games 2 --max-pieces 100 --seed 1");
    assert!(text.contains("Too few games") && text.contains("first 100 pieces"), "{text}");
    desk.refuses("compare dt10", &["2 values"]);
    desk.refuses("compare random dt10 --rules keypress", &["dt10", "key"]);
    desk.refuses("compare random dt10 --by line", &["did you mean `lines`"]);
}

#[test]
fn lines_per_loss_is_right_whatever_the_cap_or_says_why_not() {
    let desk = Desk::new();
    let eval = |options: &str| desk.json(&format!("eval dellacherie --height 6 --seed 1 {options}"));
    let whole = eval("--games 3000");
    let truth = whole["mean_lines"].as_f64().unwrap();
    let (least, most) = ends(&whole["ci95"]);
    for (options, known) in [
        ("--games 5000 --max-pieces 10", false),
        ("--games 5000 --max-pieces 40", false),
        ("--pieces 100k --max-pieces 40", false),
        ("--games 1500 --max-pieces 900", true),
        ("--pieces 300k", true),
    ] {
        let result = eval(options);
        let (low, high) = ends(&result["lines_per_loss_ci95"]);
        assert!(low < most && least < high, "{truth} with {options}: {result}");
        assert_eq!(result["lines_per_loss_note"].is_string(), !known, "{options}");
        assert_eq!(
            result["lines_per_loss"].as_f64().map(|lines| (lines / truth - 1.0).abs() < 0.08),
            known.then_some(true)
        );
    }
    let compared = desk.json("compare dellacherie dt10 --height 6 --seed 1 --games 500 --max-pieces 40");
    assert!(compared["players"][0]["lines_per_loss"].is_null() && compared["players"][0]["lost"] != 0);
}

#[test]
fn an_interval_is_never_empty_or_negative_and_hardly_wider_than_students() {
    let desk = Desk::new();
    let nothing = desk.json("eval random --games 5 --seed 1");
    assert!(nothing["lines"] == 0 && ends(&nothing["ci95"]).1 > 0.5, "{nothing}");
    for player in desk.json("compare dt10 bcts --height 6 --games 2 --seed 1")["players"].as_array().unwrap() {
        assert!(ends(&player["ci95"]).0 >= 0.0, "{player}");
    }
    // The lower end is Student's, since none of these games reaches the cap.
    let many = desk.json("eval dt10 --rules classic-10 --games 100 --seed 1");
    let (low, high) = ends(&many["ci95"]);
    let students = 2.0 * (many["mean_lines"].as_f64().unwrap() - low);
    assert!(many["lost"] == 100 && (1.01..1.15).contains(&((high - low) / students)), "{many}");
}

#[cfg(unix)]
#[test]
fn ctrl_c_reports_the_games_played() {
    let desk = Desk::new();
    for command in ["eval dt10", "compare dt10 random"] {
        // Should the signal come before the first game, try again with a longer wait.
        let outputs = (0..7).map(|attempt| {
            let mut call = desk.command(&format!("{command} --height 6 --games 4000000000 --seed 1 --json"));
            let mut child = call.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
            std::thread::sleep(Duration::from_millis(100 << attempt));
            interrupt(&mut child);
            child.wait_with_output().unwrap()
        });
        let output = { outputs }.find(|output| !output.stdout.is_empty()).unwrap();
        let result: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains("under way"));
        assert!(result["games"].as_u64().unwrap() < 4_000_000_000);
    }
}

#[test]
fn no_players_rules_are_forced_on_another() {
    let desk = Desk::new();
    for (run, width) in [("narrow-run", 6), ("wide-run", 10)] {
        desk.run(&format!("train quickstart --steps 1 --set population=2 --set width={width} --out {run}"));
    }
    let title = |players: &str| desk.run(&format!("compare {players} --games 1 --max-pieces 9"));
    desk.refuses("compare narrow-run wide-run", &["narrow-run", "6x20", "wide-run", "10x20", "--rules"]);
    desk.refuses("compare dt20 wide-run four-liner", &["rising", "classic", "--rules"]);
    assert!(title("narrow-run wide-run --rules bag").starts_with("bag, 10x20"));
    assert!(title("narrow-run wide-run --width 8").starts_with("rising, 8x20"));
    assert!(title("dt20 players/bcts narrow-run").starts_with("rising, 6x20"));
}
