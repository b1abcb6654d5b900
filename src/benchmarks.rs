//! What `benches/` needs of the private modules. It is no part of the public interface.

use std::sync::Arc;

use fearless_simd::Level;
use tempfile::TempDir;

use crate::{
    base::{Error, Result, Seed, Stop},
    behaviour::{Bank, Habits},
    film::{Direction, Export, Film, Reel, Size},
    game::{Cap, Game, Rules},
    lab::{
        MutantBatch, PlayedGeneration, Probe, Run, find_player,
        landscape::{Directions, Landscape, Plane},
        study::Replays,
    },
    learn::Individual,
    player::{FeatureNetwork, Linear, Scorer},
    window::benchmark::quickstart,
};

pub use crate::{
    lab::statistics::quantile,
    window::benchmark::{Load, TrainingWindow},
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

    /// All that the Generation tab does before it can show a past step.
    pub fn go_back_to(&self, step: u64) -> Result<()> {
        let Self { run, .. } = self;
        let population = run.lineage().population(&run.record, step, &Stop::default())?;
        PlayedGeneration::play(&run.record, population.into(), &run.lineage().tree, &Stop::default()).map(drop)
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

    /// Replays its newest step for so many steps, and calls `shown` with how many steps the slowest replay has had.
    pub fn replay(&self, steps: u64, shown: impl Fn(usize) + Sync) -> Result<()> {
        let record = Arc::new(self.run.record.clone());
        let show = |all: Replays| shown(all.futures.iter().map(|it| it.curve.len()).min().unwrap_or(0));
        Replays::play(record, self.run.lineage(), (self.run.record.progress.step, steps), &Stop::default(), &show)
            .map(drop)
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

    /// All that `record` does to film its story as an MP4 with sound.
    pub fn film(&self, seconds: f64, width: u32, height: u32) -> Result<()> {
        let (folder, stop) = (&self.run.record.folder, Stop::default());
        let export =
            Export { size: Size::new(width, height)?, fps: 30.into(), mute: false, no_text: false, transparent: false };
        let script = Direction { seconds: Some(seconds), ..Direction::default() }
            .script(&[folder.display().to_string()], &stop)?;
        let mut film = Film::start(&folder.join("film.mp4"), export.size, export.fps)?;
        export.shoot(&mut Reel::new(&script, &stop)?, &mut film, &stop, drop)?;
        film.finish().map(drop)
    }

    pub fn bytes_on_disk(&self) -> Result<u64> {
        let sizes = self.run.record.folder.read_dir().and_then(|files| files.map(|it| Ok(it?.metadata()?.len())).sum());
        sizes.map_err(Error::failure)
    }
}
