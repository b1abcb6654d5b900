//! One seed gives one run on every platform and CPU. `tests/data/hashes` holds what it must give.
//! After a change of results that you meant, run `WRITE_HASHES=1 cargo test everywhere`, and say so in the changelog.

use std::{env, fs, path::Path};

use crate::{
    base::{Seed, Stop, files},
    behaviour::Habits,
    film::{Direction, director},
    lab::{Experiment, METRICS, PRESETS},
    testing::{shrunken, train},
};

const DEEP_LEARNERS: [&str; 5] = ["dqn", "fitted-value", "points-to-come", "risk", "self-play"];

fn hash(text: &str) -> String {
    format!("{:016x}", text.bytes().map(u64::from).fold(Seed(0), Seed::child).0)
}

fn assert_as_stored(name: &str, lines: impl Iterator<Item = String>) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/data/hashes/{name}.txt"));
    let text: String = lines.map(|line| line + "\n").collect();
    if env::var_os("WRITE_HASHES").is_some() {
        fs::write(&path, &text).unwrap();
    }
    let stored = fs::read_to_string(&path).unwrap();
    let new: Vec<&str> = text.lines().filter(|line| !stored.lines().any(|known| known == *line)).collect();
    assert!(text == stored, "these are not as in {}: {new:#?}", path.display());
}

/// Of five small steps of each preset whose learner is deep, or of each of the others.
fn results(deep: bool) -> impl Iterator<Item = String> {
    let presets = PRESETS.names().map(|name| (name, shrunken(name)));
    presets.filter(move |(_, it)| DEEP_LEARNERS.contains(&it.method.name) == deep).map(|(name, experiment)| {
        let (mut run, _, desk) = train(experiment, "", 5);
        run.save().unwrap();
        let untimed = |line: &str| {
            let mut fields: Vec<&str> = line.split(',').collect();
            fields.remove(3);
            fields.join(",") + "\n"
        };
        let metrics: String = fs::read_to_string(desk.path().join(METRICS)).unwrap().lines().map(untimed).collect();
        let champion = run.record.named_champion(&run.lineage().tree).unwrap();
        let habits = Habits::of(&champion.player, &champion.rules, &Stop::default()).unwrap();
        let [metrics, champion, habits] =
            [metrics, files::to_ron(&champion.player).unwrap(), format!("{:?}", habits.profile().0)]
                .map(|it| hash(&it));
        format!("{name}: metrics {metrics}, champion {champion}, habits {habits}")
    })
}

#[test]
fn evolution_and_tables_give_the_stored_results() {
    assert_as_stored("evolution-and-tables", results(false));
}

#[test]
fn deep_learners_give_the_stored_results_wherever_multiplying_and_adding_are_fused() {
    #[cfg(target_arch = "x86_64")]
    if fearless_simd::Level::new().as_avx2().is_none() {
        return;
    }
    assert_as_stored("deep-learners", results(true));
}

#[test]
fn the_director_writes_the_stored_scripts() {
    let quickstart = Experiment::find("presets/quickstart").unwrap();
    let runs = [(quickstart, 12), (shrunken("islands"), 5), (shrunken("neat"), 5), (shrunken("q-table"), 5)];
    let line = |(experiment, steps): (Experiment, u64)| {
        let (mut run, _, _desk) = train(experiment, "", steps);
        run.save().unwrap();
        let shots = director::cut(&run.record, &Direction::default(), &Stop::default()).unwrap().shots;
        format!("{}: {} shots, {}", run.record.experiment.name, shots.len(), hash(&files::to_ron(&shots).unwrap()))
    };
    assert_as_stored("scripts", runs.into_iter().map(line));
}
