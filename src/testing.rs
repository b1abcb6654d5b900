//! Helpers for the unit tests.

#[path = "../tests/suite/common.rs"]
mod common;

pub use common::*;
use std::sync::Arc;

use proptest::{collection::vec, prelude::*, sample::select, test_runner::RngSeed};
use rand::RngExt;
use tempfile::TempDir;

use crate::{
    base::{Seed, Stop, files::Source},
    game::{Overflow, PieceSpec, Rules, Well},
    lab::{Experiment, Run, find_player},
    learn::Snapshot,
    play::Handling,
    player::Player,
    settings::{Kind, Value},
};

pub fn rules(name: &str) -> Rules {
    Rules::find(&format!("rules/{name}")).unwrap()
}

pub fn well(rules: &Rules, rows: &[&str]) -> Well {
    rules.empty_well().with_board(&Source::new("board", &rows.join("\n"))).unwrap()
}

/// Settings that decide how much work a step is, and the most that a test can afford of each.
const SHRUNKEN: &[(&str, f64)] = &[
    ("population", 8.0),
    ("games", 2.0),
    ("max_pieces", 60.0),
    ("validation_games", 2.0),
    ("validation_every", 2.0),
    ("practice_pieces", 200.0),
    ("trials", 4.0),
    ("hidden_layers", 20.0),
    ("samples", 24.0),
    ("filter_counts", 8.0),
    ("epochs", 2.0),
    ("updates", 2.0),
    ("beam_width", 2.0),
    ("practice_games", 40.0),
    ("hall_games", 2.0),
    ("rating_games", 1.0),
    ("search_depth", 3.0),
];

pub fn most(setting: &str) -> f64 {
    SHRUNKEN.iter().find(|(name, _)| *name == setting).map_or(f64::INFINITY, |(_, most)| *most)
}

pub fn shrunken(preset: &str) -> Experiment {
    let mut experiment = Experiment { seed: Some(Seed(0)), ..Experiment::find(&format!("presets/{preset}")).unwrap() };
    for (declared, value) in experiment.settings.clone().iter() {
        if let Some(number) = value.number() {
            experiment.settings.set(declared.name, &Value::Number(number.min(most(declared.name)))).unwrap();
        } else if let Kind::Sizes { .. } = declared.kind {
            let narrowed = |size: &Value| Value::Number(size.number().unwrap().min(most(declared.name)));
            experiment.settings.set(declared.name, &Value::List(value.items().iter().map(narrowed).collect())).unwrap();
        }
    }
    experiment
}

pub fn train(mut experiment: Experiment, assignments: &str, steps: u64) -> (Run, Vec<Snapshot>, TempDir) {
    assignments
        .split_whitespace()
        .for_each(|assignment| experiment.assign(&[assignment.parse().unwrap()], "".as_ref()).unwrap());
    let desk = TempDir::new().unwrap();
    let mut run =
        Run::create(Experiment { seed: experiment.seed.or(Some(Seed(1))), ..experiment }, desk.path()).unwrap();
    let snapshots = (0..steps).map(|_| run.step(&Stop::default()).unwrap()).collect();
    (run, snapshots, desk)
}

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

fn any_piece() -> impl Strategy<Value = PieceSpec> {
    let picture =
        (1..=5usize, 1..=5usize).prop_flat_map(|(width, height)| vec(vec(select(&['#', '#', '.'][..]), width), height));
    picture.prop_filter_map("not a piece", |rows| {
        let text = rows.iter().map(String::from_iter).collect::<Vec<_>>().join("/");
        Some(PieceSpec::new("X".into(), text.try_into().ok()?))
    })
}

/// Any size of well, the tetrominoes and one odd piece, on a stack with shafts, holes and nearly full rows.
pub fn any_position() -> impl Strategy<Value = (Rules, Well, u8)> {
    let overflow = select(&[Overflow::Refuse, Overflow::ClearFirst][..]);
    let parts = (3..=16u8, 2..=40u8, any_piece(), overflow, any::<bool>(), any::<u64>(), 0..10u8);
    parts.prop_filter_map("the piece does not fit", |(width, height, odd, overflow, hold, seed, piece)| {
        let rules = rules("classic").edited(|book| {
            (book.width, book.height, book.overflow, book.hold) = (width, height, overflow, hold);
            book.pieces.push(odd);
        });
        let (rules, mut rng) = (rules.ok()?, Seed(seed).rng());
        let (shaft, clutter) = (1u16 << rng.random_range(0..width), rng.random_range(0.0..1.0));
        let rows = 0..rng.random_range(0..=height);
        let rows: Vec<u16> = rows
            .map(|_| {
                if rng.random_bool(clutter) { rng.random::<u16>() & !(1 << rng.random_range(0..width)) } else { !shaft }
            })
            .collect();
        let well = rules.empty_well().with_rows(&rows);
        Some((rules, well, piece.min(7)))
    })
}

pub fn falling_at(gravity: f64) -> Handling {
    Handling { gravity, ..Handling::default() }
}

pub fn player(name: &str) -> Arc<dyn Player> {
    find_player(&format!("players/{name}")).unwrap().player
}
