//! `mutants` and `map-elites`, through the real binary.

use crate::support::Desk;

#[test]
fn no_mutation_changes_nothing_and_wild_mutation_ruins_most() {
    let desk = Desk::new();
    desk.run("train quickstart --seed 1 --steps 20 --out run");
    let counts = |line: &str| {
        let report = desk.json(&format!("mutants {line} --count 60 --seed 1"));
        ["broken", "worse", "alike", "better"].map(|fate| report[fate].as_u64().unwrap())
    };
    assert_eq!(counts("run --set mutation_rate=0"), [0, 0, 60, 0]);
    let [broken, worse, ..] = counts("run --set mutation_rate=1 --set mutation_size=1");
    assert!(broken + worse > 30);
    assert_eq!(counts("run/champion.ron"), counts("run"));

    desk.run("resume run --steps 1 --set mutation_rate=0");
    assert_eq!(counts("run"), [0, 0, 60, 0]);
    assert_ne!(counts("run/champion.ron"), [0, 0, 60, 0]);
    assert_eq!(counts("dellacherie").iter().sum::<u64>(), 60);
    desk.refuses("mutants random", &["no genes"]);
    desk.refuses("mutants run --set mutation_rat=1", &["did you mean `mutation_rate`"]);
}

#[test]
fn map_elites_fills_its_grid_and_beats_its_start() {
    let desk = Desk::new();
    for seed in 1..=3 {
        desk.run(&format!("train map-elites --seed {seed} --steps 25 --out run{seed}"));
        let metrics = desk.read(&format!("run{seed}/metrics.csv"));
        let column = |index: usize| -> Vec<f64> {
            metrics.lines().skip(1).map(|row| row.split(',').nth(index).unwrap().parse().unwrap()).collect()
        };
        let (best, cells, total) = (column(4), column(7), column(8));
        assert!([&best, &cells, &total].iter().all(|values| values.is_sorted()), "an elite was lost");
        assert!(cells[24] > 1.3 * cells[0] && total[24] > 2.0 * total[0], "{cells:?} {total:?}");
        let lines = |step: &str| {
            desk.json(&format!("eval run{seed}{step} --games 20 --max-pieces 1000 --seed 0"))["mean_lines"].as_f64()
        };
        assert!(lines("") > lines("@1"));
    }
    assert!(desk.json("lineage run1")["line"].as_array().unwrap().len() > 1);
}
