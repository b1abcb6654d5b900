//! Worlds, islands and rivals, from the command line.

use std::{fs, process::Stdio};

use crate::support::{Desk, wait_until};

const SMALL: &str = "--set population=12 --set games=1 --set max_pieces=80 --set validation_games=3 --set start=random";

fn column(desk: &Desk, run: &str, name: &str) -> Vec<String> {
    let text = desk.read(&format!("{run}/metrics.csv"));
    let index = text.lines().next().unwrap().split(',').position(|column| column == name).expect(name);
    text.lines().skip(1).map(|line| line.split(',').nth(index).unwrap().into()).collect()
}

#[test]
fn an_eventful_run_is_the_same_on_any_threads_after_a_kill_and_when_trained_again() {
    let desk = Desk::new();
    desk.run(&format!("train quickstart --out other --seed 9 --steps 2 {SMALL}"));
    desk.write("low.ron", "(height: 9)");
    desk.run(&format!("train quickstart --out run --seed 1 --steps 3 {SMALL}"));
    for event in [
        "--set rules=low.ron --set width=8",
        "--set islands=drought,plenty,mine --set migration=0.2 --set mine.mutation_rate=0.3",
        "--release other --copies 3 --island plenty",
        "--set drought.disaster=3 --set mine.season_rules=zigzag --set mine.season_length=2",
        "--set islands=drought,mine",
    ] {
        desk.run(&format!("resume run --steps 3 {event}"));
    }
    fs::remove_file(desk.path("low.ron")).unwrap();
    let mut child = desk.command("resume run --time 1h").stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    wait_until(|| desk.read("run/metrics.csv").lines().count() > 30);
    child.kill().unwrap();
    child.wait().unwrap();
    let steps = &desk.json("resume run --steps 4")["steps"];

    for threads in [1, 3] {
        desk.run(&format!("train run/experiment.ron --out again{threads} --steps {steps} --threads {threads}"));
        assert_eq!(desk.results(&format!("again{threads}")), desk.results("run"));
    }
    for island in ["drought", "Mine"] {
        let [ours, theirs] =
            ["run", "again1"].map(|run| desk.json(&format!("eval {run}@{island} --games 2 --seed 1 --max-pieces 80")));
        assert_eq!((&ours["lines"], &ours["rules"]), (&theirs["lines"], &theirs["rules"]));
    }
    assert_eq!(desk.json("eval run@drought --games 1 --max-pieces 9")["rules"], "drought");
    assert_eq!(desk.json("eval run@5 --games 1 --max-pieces 9")["width"], 8);
    desk.refuses("eval run@plenty", &["unknown island `plenty`"]);

    let is_filled: Vec<bool> = column(&desk, "run", "plenty_mean").iter().map(|cell| !cell.is_empty()).collect();
    assert!(is_filled.iter().enumerate().all(|(index, is_filled)| *is_filled == (6..15).contains(&index)));

    desk.run("branch run@11 --out same");
    desk.run("branch run@11 --out lucky --seed 5");
    for branch in ["same", "lucky"] {
        desk.run(&format!("resume {branch} --steps 6"));
    }
    let [run, same, lucky] = ["run", "same", "lucky"].map(|run| column(&desk, run, "mean"));
    assert_eq!((&same[..], &lucky[..11]), (&run[..17], &run[..11]));
    assert!((11..17).all(|step| lucky[step] != run[step]));
}

#[test]
fn several_ancestors_share_the_first_generation_and_misfits_leave_a_run_untouched() {
    let desk = Desk::new();
    for (run, seed) in [("one", 1), ("two", 2)] {
        desk.run(&format!("train quickstart --out {run} --seed {seed} --steps 1 {SMALL}"));
    }
    desk.run(&format!("train quickstart --out run --steps 2 --from one --from two --from one {SMALL}"));
    let share = |run: &str| {
        let name = desk.json(&format!("describe {run}"))["name"].as_str().unwrap().to_lowercase().replace(' ', "_");
        column(&desk, "run", &format!("share_{name}"))[0].parse::<f64>().unwrap()
    };
    assert_eq!([share("one"), share("two")], [8.0 / 12.0, 4.0 / 12.0]);

    let before = [desk.read("run/experiment.ron"), desk.read("run/metrics.csv")];
    desk.refuses("resume run --steps 1 --set rules=drought --release dt10", &["dt10", "cannot breed"]);
    desk.refuses("resume run --steps 1 --set rules=keypress", &["a key each frame"]);
    desk.refuses("branch run@1 --out never --set height=1", &["height must be"]);
    desk.refuses("train cma-es --from dt10 --from dt20", &["draws its players itself"]);
    assert_eq!([desk.read("run/experiment.ron"), desk.read("run/metrics.csv")], before);
    assert!(!desk.path("never").exists());
}

#[test]
fn a_population_that_is_moved_into_a_drought_recovers() {
    let desk = Desk::new();
    let gains = (1..=3).map(|seed| {
        desk.run(&format!("train quickstart --out {seed} --seed {seed} --steps 30 --set rules=plenty --set max_pieces=500 --set games=2 --set validation_every=30"));
        desk.run(&format!("resume {seed} --steps 30 --set rules=drought"));
        let lines = |player: String| {
            let result = desk.json(&format!("eval {player} --rules drought --games 40 --seed 7"));
            result["lines"].as_f64().unwrap()
        };
        lines(seed.to_string()) / lines(format!("{seed}@30"))
    });
    let gains: Vec<f64> = gains.collect();
    assert!(gains.iter().all(|gain| *gain > 1.2), "{gains:?}");
}
