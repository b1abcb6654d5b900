//! What `benches/` needs of the private modules. It is no part of the public interface.

use std::path::Path;

use fearless_simd::Level;
use tempfile::TempDir;

pub use crate::lab::statistics::quantile;
use crate::{
    base::{Error, Result, Seed, Stop},
    game::{Cap, Game, Rules},
    lab::{Experiment, Run, find_player},
    player::{FeatureNetwork, Linear, Scorer},
    window::{App, Places},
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

/// The window with no display, while `quickstart` trains flat out.
pub struct TrainingWindow {
    app: App,
    _folder: TempDir,
}

impl TrainingWindow {
    pub fn at(generation: u64, context: &egui::Context) -> Result<Self> {
        let folder = tempfile::tempdir().map_err(Error::failure)?;
        let mut app = App::new(Places::within(folder.path()));
        app.adopt(run_at(generation, &folder.path().join("run"))?);
        app.hurry(7)?;
        app.train_for(None, None);
        App::prepare(context);
        Ok(Self { app, _folder: folder })
    }

    pub fn update(&mut self, context: &egui::Context) {
        self.app.update(context);
    }

    pub fn close(mut self) -> Result<()> {
        self.app.close().map(drop)
    }
}

/// `quickstart` at the given generation. All but its last ten are tiny, to get there quickly.
fn run_at(generation: u64, folder: &Path) -> Result<Run> {
    let mut experiment = Experiment { seed: Some(Seed(1)), ..Experiment::find("quickstart")? };
    for (tiny, full) in [("population=2", "population=200"), ("max_pieces=1", "max_pieces=500")] {
        experiment.assign(&[tiny.parse()?], "".as_ref())?;
        experiment.assign_from(generation - 9, &[full.parse()?])?;
    }
    experiment.assign(&["validation_every=100".parse()?], "".as_ref())?;
    let mut run = Run::create(experiment, folder)?;
    (0..generation).try_for_each(|_| run.step(&Stop::default()).map(drop))?;
    Ok(run)
}
