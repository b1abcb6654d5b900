//! Every learner improves on where it starts, and copes with odd rules.

use crate::support::Desk;

const SEEDS: [u64; 3] = [1, 2, 3];

fn options(settings: &str) -> String {
    settings.split_whitespace().map(|setting| format!(" --set {setting}")).collect()
}

/// For each seed, the last step's leader must clear `factor` times the lines of the first step's,
/// and at least `least`, in the same fresh games. The first leader of a population is the best of
/// its untrained players, so a learner that only picks among random ones fails.
fn assert_learns(preset: &str, settings: &str, steps: u64, factor: f64, least: f64) {
    let desk = Desk::new();
    let lines = SEEDS.map(|seed| {
        let options = options(&format!("validation_games=1 {settings}"));
        desk.run(&format!("train {preset} --seed {seed} --steps {steps} --out run{seed} {options}"));
        [1, steps].map(|step| {
            let result = desk.json(&format!("eval run{seed}@{step} --seed 0 --games 40 --max-pieces 2000"));
            result["mean_lines"].as_f64().unwrap()
        })
    });
    println!("{preset}: {lines:?}");
    assert!(lines.iter().all(|&[first, last]| last > factor * first && last > least), "{preset}: {lines:?}");
}

const NINE_FEATURES: &str = "inputs=landing_height,eroded_cells,row_transitions,column_transitions,holes,cumulative_wells,hole_depth,rows_with_holes,diversity";

#[test]
fn genetic_learns() {
    assert_learns("genetic", &format!("{NINE_FEATURES} height=8 population=40 games=2 max_pieces=500"), 25, 2.0, 20.0);
}

#[test]
fn single_parent_learns() {
    let small = "rules=classic height=8 network=placements hidden_layers=4 population=40 games=2 max_pieces=500";
    let fitness = "reward_pieces=1 reward_balance=0 mutation_rate=0.3";
    assert_learns("single-parent-1", &format!("{NINE_FEATURES} {small} {fitness}"), 40, 2.0, 20.0);
}

/// The preset's own three features leave nothing to learn.
#[test]
fn differential_evolution_learns() {
    let small = "rules=classic height=8 last_wins_ties=false population=20 games=4 max_pieces=1000";
    assert_learns("differential", &format!("{NINE_FEATURES} {small}"), 20, 2.0, 50.0);
}

#[test]
fn search_distributions_learn() {
    for (preset, size) in [("cross-entropy", "population=50 games=2"), ("cma-es", "population=30 games=3")] {
        assert_learns(preset, &format!("height=8 max_pieces=1000 {size}"), 16, 2.0, 150.0);
    }
}

#[test]
fn neat_learns() {
    assert_learns("neat", "height=8 population=40 games=2 max_pieces=300", 25, 1.5, 20.0);
}

#[test]
fn a_key_network_learns() {
    assert_learns("keypress-pro", "population=40 max_pieces=40 learning_rate=0.15", 60, 2.0, 3.0);
}

#[test]
fn tables_learn() {
    assert_learns("q-table", "", 60, 1.5, 1.0);
    assert_learns("contour", "max_pieces=5000 settling_visits=100", 40, 2.0, 500.0);
    assert_learns("contour-sarsa", "max_pieces=2000", 40, 2.0, 500.0);
    assert_learns(
        "contour-full",
        "practice_pieces=5000 trials=4 games=2 max_pieces=500 tower_weight=5",
        24,
        1.3,
        100.0,
    );
}

#[test]
fn dqn_learns() {
    let small = "hidden_layers=96 epsilon_steps=6 samples=2000 memory=10000 updates=300 games=1";
    assert_learns("dqn", &format!("{small} learning_rate=0.003 discount=0.8"), 12, 3.0, 2.0);
}

#[test]
fn fitted_value_learns() {
    let small = "width=6 height=6 filter_sizes= filter_counts= inputs=surface hidden_layers=16 games=1";
    let pace =
        "samples=500 fits=1 epochs=2 batch_size=64 learning_rate=0.003 value_unit=50 reward_loss=-100 max_pieces=1";
    assert_learns("fitted-value", &format!("{small} {pace}"), 15, 2.0, 5.0);
}

#[test]
fn risk_learns() {
    let small = "width=6 height=7 hidden_layers=48,16 practice_games=32 batch_size=64 memory=1000 max_pieces=1";
    assert_learns("risk", &format!("{small} updates=30 schedule_steps=40 learning_rate=0.005"), 40, 1.5, 10.0);
}

#[test]
fn every_learner_trains_on_odd_rules_or_says_why_not() {
    let giant = r#"pieces: [(letter: "X", shape: "XXXXX/X...X/X...X/X...X/XXXXX"), (letter: "A", shape: "A")]"#;
    let odd_rules = [
        "width: 3, height: 3, previews: 1".into(),
        "width: 4, height: 2, previews: 2, hold: true".into(),
        r#"width: 4, height: 2, previews: 1, ending: "cannot-fall""#.into(),
        r#"width: 3, height: 2, previews: 1, randomizer: "sequence", sequence: "IO""#.into(),
        r#"width: 4, height: 4, previews: 6, randomizer: "sequence", sequence: "O""#.into(),
        r#"width: 3, height: 2, previews: 1, overflow: "discard", length: 1"#.into(),
        r#"width: 4, height: 2, previews: 2, movement: "reach", kicks: "srs", hold: true, ending: "lock-out""#.into(),
        r#"width: 4, height: 2, movement: "keys""#.into(),
        "width: 5, height: 40, hidden_rows: 16, previews: 1, garbage: (rate: 1, acceleration: 1)".into(),
        format!(r#"width: 5, height: 2, previews: 1, overflow: "clear-first", {giant}"#),
        format!(r#"width: 16, height: 40, hidden_rows: 16, previews: 1, overflow: "discard", {giant}"#),
        format!("width: 16, height: 40, hidden_rows: 16, previews: 1, {giant}"),
    ];
    let population = "population=4 games=1";
    let deep = "hidden_layers=4 games=1 batch_size=4";
    let learners = [
        ("genetic", population.into()),
        ("keypress-pro", population.into()),
        ("single-parent-1", format!("{population} hidden_layers=4")),
        ("differential", population.into()),
        ("cross-entropy", population.into()),
        ("cma-es", population.into()),
        ("neat", population.into()),
        ("melax", String::new()),
        ("q-table", "games=5".into()),
        ("contour-full", "practice_pieces=50 trials=2 games=1".into()),
        ("dqn", format!("{deep} samples=200 updates=2")),
        (
            "fitted-value",
            format!(
                "{deep} samples=40 filter_sizes=2 filter_counts=2 search_depth=3 inputs=columns,pieces,cells,surface,slots"
            ),
        ),
        ("risk", format!("{deep} practice_games=4 updates=40")),
    ];
    let desk = Desk::new();
    let mut faults = Vec::new();
    for (preset, settings) in learners {
        let options = options(&format!("rules=odd.ron max_pieces=30 validation_games=5 {settings}"));
        let mut trained = 0;
        for (index, rules) in odd_rules.iter().enumerate() {
            desk.write("odd.ron", format!("({rules})"));
            let line = format!("train {preset} --seed 1 --steps 2 --out {preset}-{index} {options}");
            let output = desk.command(&line).output().unwrap();
            match output.status.code() {
                Some(0) => trained += 1,
                Some(2) => {}
                _ => faults.push(format!("{preset}, {rules}: {}", String::from_utf8_lossy(&output.stderr))),
            }
        }
        assert!(trained > 0, "{preset} refused them all");
    }
    assert!(faults.is_empty(), "{faults:#?}");
    desk.run("train dqn --steps 1 --set rules=classic --set width=3 --set height=3 --set updates=1 --out tiny");
    desk.run("train contour-full --steps 1 --set rules=modern --set max_pieces=5 --set practice_pieces=9 --out reach");
}
