//! `train` and `resume`, through the real binary.

use std::{
    fs,
    process::{Child, Stdio},
};

use crate::support::{Desk, wait_until};

const SMALL: &str = "train four-lines --seed 0 --set population=12 --set max_pieces=80 --set validation_games=3";

/// Starts a run with no end, and waits until it has done a few steps.
fn train_for_ever(desk: &Desk) -> Child {
    let child = desk
        .command(&format!("{SMALL} --out run --time 1h"))
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    wait_until(|| desk.path("run/champion.ron").exists() && desk.read("run/metrics.csv").lines().count() > 5);
    child
}

#[test]
fn genetic_learns_within_its_budget() {
    let desk = Desk::new();
    desk.run("train genetic --out run --seed 1 --steps 8 --set max_pieces=3000");
    let lines = |player: &str| {
        desk.json(&format!("eval {player} --games 20 --max-pieces 5000 --seed 0"))["mean_lines"].as_f64().unwrap()
    };
    assert!(lines("run") > 700.0);
    let means: Vec<f64> = desk
        .read("run/metrics.csv")
        .lines()
        .skip(1)
        .map(|row| row.split(',').nth(5).unwrap().parse().unwrap())
        .collect();
    assert!(means[7] > 10.0 * means[0], "{means:?}");
}

#[test]
fn a_run_changed_on_resume_is_repeated_by_its_experiment_file() {
    let desk = Desk::new();
    desk.run(&format!("{SMALL} --out tuned --steps 3"));
    let result = desk.json("resume tuned --steps 3 --set mutation_rate=50% --set population=20 --set reward_lines=1");
    assert!(result["steps"] == 6 && result["games"] == 3 * (3 * 12 + 3 * 20));
    desk.run("train tuned/experiment.ron --out again --threads 1");
    desk.run(&format!("{SMALL} --out plain --steps 6"));
    assert_eq!(desk.results("again"), desk.results("tuned"));
    assert_eq!(desk.results("plain").1[..4], desk.results("tuned").1[..4]);
    assert_ne!(desk.results("plain").1[4], desk.results("tuned").1[4]);
    assert!(desk.read("tuned/metrics.csv").starts_with("step,games,pieces,seconds,best,mean,worst,"));
    desk.refuses("resume tuned --steps 1 --set activation=softsign", &["activation", "middle of a run"]);
}

#[test]
fn a_saved_player_joins_the_first_generation() {
    let desk = Desk::new();
    desk.run(&format!("{SMALL} --out first --steps 15"));
    desk.run("train four-lines --seed 1 --set population=2 --steps 1 --out second --from first");
    let weights = |run: &str| desk.read(&format!("{run}/champion.ron")).split_once("player:").unwrap().1.to_string();
    assert_eq!(weights("second"), weights("first"));
}

#[test]
fn a_run_is_never_overwritten_or_silently_restarted() {
    let desk = Desk::new();
    desk.run(&format!("{SMALL} --out run --steps 2"));
    let before = desk.results("run");
    desk.refuses(&format!("{SMALL} --out run"), &["already holds a run"]);
    desk.refuses("eval run@3", &["steps 1 to 2"]);

    let experiment = desk.read("run/experiment.ron");
    desk.write("run/experiment.ron", experiment.replace("\"elite\": 1", "\"elite\": 2"));
    desk.refuses("resume run --steps 1", &["experiment.ron", "--set"]);
    desk.write("run/experiment.ron", experiment);

    let whole = fs::read(desk.path("run/checkpoint.bin")).unwrap();
    let mut flipped = whole.clone();
    flipped[whole.len() - 40] ^= 1;
    for damaged in [&flipped[..], &whole[..whole.len() / 2], &[]] {
        desk.write("run/checkpoint.bin", damaged);
        desk.refuses("resume run --steps 1", &["checkpoint.bin is damaged"]);
    }
    assert_eq!(desk.results("run"), before);
}

#[test]
fn a_killed_run_resumes_to_where_an_unbroken_one_ends() {
    let desk = Desk::new();
    let mut child = train_for_ever(&desk);
    desk.refuses("resume run --steps 1", &["in use"]);
    child.kill().unwrap();
    child.wait().unwrap();
    let steps = &desk.json("resume run --steps 5")["steps"];
    desk.run(&format!("{SMALL} --out unbroken --steps {steps}"));
    assert_eq!(desk.results("run"), desk.results("unbroken"));
}

#[cfg(unix)]
#[test]
fn ctrl_c_saves_every_finished_step() {
    let desk = Desk::new();
    let mut child = train_for_ever(&desk);
    crate::support::interrupt(&mut child);
    assert_eq!(child.wait().unwrap().code(), Some(130));
    let stopped = desk.results("run");
    desk.run(&format!("train run/experiment.ron --out again --steps {}", stopped.1.len() - 1));
    assert_eq!(desk.results("again"), stopped);
}

#[cfg(target_os = "linux")]
#[test]
fn a_hangup_stops_a_run_unless_it_is_ignored() {
    use rustix::process::{Pid, Signal, kill_process};

    // Both are set, since tests that run under `nohup` would pass its choice on.
    let cases =
        [("--default-signal=HUP", &[Signal::HUP][..], 129), ("--ignore-signal=HUP", &[Signal::HUP, Signal::TERM], 143)];
    for (hangup, signals, code) in cases {
        let desk = Desk::new();
        let mut env = std::process::Command::new("env");
        env.args([hangup, env!("CARGO_BIN_EXE_tetrarium")]);
        let mut command = desk.prepare(env, &format!("{SMALL} --out run --time 1h"));
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        let steps = || fs::read_to_string(desk.path("run/metrics.csv")).unwrap_or_default().lines().count();
        for &signal in signals {
            let before = steps();
            wait_until(|| steps() > before + 5);
            kill_process(Pid::from_child(&child), signal).unwrap();
        }
        assert_eq!(child.wait().unwrap().code(), Some(code));
    }
}

const SEARCH: &str = "train cross-entropy --seed 1 --set population=30 --set max_pieces=400 --set validation_games=12";

#[test]
fn the_newest_leader_has_its_chance_however_a_run_ends() {
    let desk = Desk::new();
    assert_eq!(desk.json(&format!("{SEARCH} --out ended --steps 9"))["champion_step"], 9);

    // The chance leaves no trace in a run that goes on.
    let mut resumed = desk.json("resume ended --steps 4");
    let mut unbroken = desk.json(&format!("{SEARCH} --out unbroken --steps 13"));
    for result in [&mut resumed, &mut unbroken] {
        (result["seconds"], result["champion"]) = Default::default();
    }
    assert_eq!(resumed, unbroken);
    assert_eq!(desk.results("ended"), desk.results("unbroken"));

    let line = format!("{SEARCH} --out killed --time 1h --set validation_every=1000000");
    let mut child = desk.command(&line).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    wait_until(|| desk.command("eval killed@9 --games 1 --max-pieces 1").output().unwrap().status.success());
    child.kill().unwrap();
    child.wait().unwrap();
    let lines =
        |player: &str| desk.json(&format!("eval {player} --games 12 --max-pieces 400 --seed 0"))["lines"].as_u64();
    assert!(lines("killed") > lines("killed/champion.ron"));
}

#[test]
fn luck_in_two_games_does_not_make_a_champion() {
    let desk = Desk::new();
    let result = desk.json("train melax --seed 1 --out run --set validation_games=2");
    let thrown_away =
        |player: &str| desk.json(&format!("eval {player} --games 40 --seed 0"))["overflow_rows"].as_f64().unwrap();
    assert!(thrown_away("run") <= 1.01 * thrown_away("run@256"), "{result}");
}

#[test]
fn what_is_set_holds_in_any_order_and_over_the_presets_changes() {
    let desk = Desk::new();
    desk.write("mine.ron", r#"(settings: {"max_pieces": 20}, changes: [(step: 2, setting: "population", value: 7)])"#);
    let result = desk.json("train mine.ron --steps 3 --out run --set height=8 --set rules=bag --set population=3");
    assert_eq!(result["games"], 9);
    assert!(desk.read("run/champion.ron").contains("height: 8,") && desk.read("run/champion.ron").contains(r#""bag""#));
    desk.refuses("train mine.ron --set population=3 --set Population=4", &["set twice"]);

    desk.write("late.ron", desk.read("mine.ron").replace("step: 2", "step: 3"));
    desk.run("train late.ron --steps 1 --out late --set games=1");
    assert_eq!(desk.json("resume late --steps 3 --set population=2")["games"], 200 + 3 * 2);
}

#[test]
fn the_planned_length_outlasts_shorter_spells_of_training() {
    let desk = Desk::new();
    desk.write("mine.ron", r#"(steps: 3000, settings: {"population": 2, "max_pieces": 5, "validation_games": 1})"#);
    desk.run("train mine.ron --out run --time 0.001");
    desk.run("resume run --steps 1");
    assert_eq!(desk.json("resume run")["steps"], 3_000);
    assert_eq!(desk.json("resume run --steps 2")["steps"], 3_002);
    assert_eq!(desk.json("train run/experiment.ron --out again")["steps"], 3_002);
}

#[cfg(unix)]
#[test]
fn a_run_leaves_the_users_files_alone() {
    let desk = Desk::new();
    desk.run(&format!("{SMALL} --out run --steps 1"));
    desk.write("thesis.txt", "years of work");
    desk.write("run/.metrics.csv.backup", "mine");
    fs::remove_file(desk.path("run/.lock")).unwrap();
    std::os::unix::fs::symlink("../thesis.txt", desk.path("run/.lock")).unwrap();
    desk.run("resume run --steps 1");
    assert_eq!(desk.read("thesis.txt"), "years of work");
    assert_eq!(desk.read("run/.metrics.csv.backup"), "mine");
}
