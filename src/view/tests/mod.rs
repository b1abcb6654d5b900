mod fit;
mod snapshots;
mod teach;

use tempfile::TempDir;

use super::{ViewKind, shot::Shot};
use crate::{
    base::{Result, Seed, Stop},
    film::{Reel, Script, Size},
    testing::{shrunken, train},
};

const WIDE: Size = Size { width: 640, height: 360 };
const SQUARE: Size = Size { width: 360, height: 360 };
const UPRIGHT: Size = Size { width: 360, height: 640 };

fn shot(view: ViewKind, of: &[&str]) -> Shot {
    Shot::of(view, of.iter().map(|name| name.to_string()))
}

fn reel(run: &str, shot: Shot) -> Result<Reel> {
    Reel::new(
        &Script { run: run.into(), seed: Some(Seed(1)), shots: vec![shot], ..Script::default() },
        &Stop::default(),
    )
}

/// The folder of a small run in which a setting was changed.
fn run_with_a_change() -> TempDir {
    let mut experiment = shrunken("quickstart");
    experiment.assign_from(2, &["mutation_rate=0.05".parse().unwrap()]).unwrap();
    let (mut run, _, desk) = train(experiment, "", 2);
    run.save().map(|()| desk).unwrap()
}
