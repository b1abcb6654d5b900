//! What `benches/` needs of the private modules. It is no part of the public interface.

use fearless_simd::Level;
use tempfile::TempDir;

use crate::{
    base::{Error, Result, Seed, Stop},
    behaviour::{Bank, Habits},
    game::{Cap, Game, Rules},
    lab::{
        MutantBatch, Probe, Run, find_player,
        landscape::{Directions, Landscape, Plane},
    },
    learn::Individual,
    player::{FeatureNetwork, Linear, Scorer},
    window::benchmark::quickstart,
};

pub use crate::{
    lab::statistics::quantile,
    window::{
        benchmark::{Load, TrainingWindow},
        waits::{Wait, window_waits},
    },
};

/// A job that has a built-in player place so many pieces under `classic`, and returns how many it placed.
/// With no level of vector instructions, it takes the scalar path.
pub fn game_of(player: &str, level: Option<Level>, pieces: u64) -> Result<impl Fn() -> u64> {
    let player = find_player(player)?.player;
    let rules = Rules::find("rules/classic")?;
    Ok(move || match player.downcast::<Linear>() {
        Some(linear) => play(linear, level, &rules, pieces),
        None => play(player.downcast::<FeatureNetwork>().expect("a player with both paths"), level, &rules, pieces),
    })
}

fn play(player: &impl Scorer, level: Option<Level>, rules: &Rules, pieces: u64) -> u64 {
    let mut game = Game::new(rules, Seed(1));
    let mut thinker = level.map_or_else(|| player.scalar_thinker(rules), |level| player.thinker_at(level, rules));
    thinker.play(rules, &mut game, Cap::pieces(pieces), &Stop::default());
    game.tally.pieces
}

/// A run of `quickstart` that is stepped by hand.
pub struct SteppedRun {
    run: Run,
    _folder: TempDir,
}

impl SteppedRun {
    pub fn with(settings: &[&str]) -> Result<Self> {
        let folder = tempfile::tempdir().map_err(Error::failure)?;
        Ok(Self { run: Run::create(quickstart(settings)?, folder.path())?, _folder: folder })
    }

    pub fn step(&mut self) -> Result<()> {
        self.run.step(&Stop::default()).map(drop)
    }

    pub fn save(&mut self) -> Result<()> {
        self.run.save()
    }

    /// A job that measures the habits of the newest generation on one thread, and returns how many players it had.
    pub fn habits(&self) -> Result<impl Fn() -> Result<usize>> {
        let population = self.run.last_snapshot().ok_or_else(|| Error::input("take a step first"))?.individuals;
        let bank = Bank::of(&self.run.record.experiment.rules);
        Ok(move || {
            let profile =
                |it: &Individual| Habits::measure(&*it.player, &bank, &Stop::default()).map(|it| it.profile());
            population
                .iter()
                .map(profile)
                .collect::<Result<Vec<_>>>()
                .map(|profiles| std::hint::black_box(profiles).len())
        })
    }

    /// The pieces that training has placed, in validation too.
    pub fn pieces(&self) -> u64 {
        self.run.record.progress.pieces + self.run.record.progress.validation_pieces
    }

    /// Plays the leader's mutants or its landscape, calls `shown` with each part, and returns the pieces placed.
    pub fn preview(&self, landscape: bool, shown: impl Fn()) -> Result<u64> {
        let record = &self.run.record;
        let (settings, stop) = (record.settings(), Stop::default());
        let population = self.run.last_snapshot().ok_or_else(|| Error::input("take a step first"))?.individuals;
        let leader = &population[0];
        let probe = Probe::new(leader.player.clone(), &leader.games, &record.experiment.rules, &settings, Seed(0));
        if landscape {
            let players: Vec<_> = population.iter().map(|individual| individual.player.clone()).collect();
            return Ok(Landscape::play(Plane::new(probe, &players, Directions::Main, 0.1), &stop, |_| shown())?.pieces);
        }
        let batch = MutantBatch::new(probe, &settings, None, Seed(0), &stop)?.play(&stop, |_| shown())?;
        Ok(batch.scores.iter().map(|score| score.pieces).sum())
    }

    pub fn bytes_on_disk(&self) -> Result<u64> {
        let sizes = self.run.record.folder.read_dir().and_then(|files| files.map(|it| Ok(it?.metadata()?.len())).sum());
        sizes.map_err(Error::failure)
    }
}
