//! `train` and `resume`, through the real binary.

use std::{
    fs,
    process::{Child, Stdio},
};

use crate::support::{Desk, wait_until};

const SMALL: &str = "train quickstart --seed 0 --set population=12 --set max_pieces=80 --set validation_games=3";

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
    desk.refuses("resume tuned --steps 1 --set hidden_layers=8", &["hidden_layers", "middle of a run"]);
}

#[test]
fn a_saved_player_joins_the_first_generation() {
    let desk = Desk::new();
    desk.run(&format!("{SMALL} --out first --steps 15"));
    desk.run("train quickstart --seed 1 --set population=2 --steps 1 --out second --from first");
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
    assert!(child.wait().unwrap().success());
    let stopped = desk.results("run");
    desk.run("train run/experiment.ron --out again");
    assert_eq!(desk.results("again"), stopped);
    assert_eq!(desk.json("resume run")["steps"], stopped.1.len() - 1);
}
