//! The window as the frame benchmark drives it.

use std::path::Path;

use tempfile::TempDir;

use super::{
    app::App,
    shell::{Action, Pace, Places, RunAction, ShellAction},
    tabs::{
        family::FamilyTab,
        generation::GenerationTab,
        watch::{WatchAction, WatchTab},
    },
};
use crate::{
    base::{Error, Result, Seed, Stop},
    lab::{Experiment, Run},
    settings::Value,
};

/// What the window shows while its frames are timed.
#[derive(Clone, Copy, Debug)]
pub enum Load {
    TwoHundredWells,
    DraggingASlider,
    TreeOfAMillionBirths,
    WatchAtGeneration100000,
}

/// The window with no display, while `quickstart` trains flat out.
pub struct TrainingWindow {
    app: App,
    load: Load,
    _folder: TempDir,
}

impl TrainingWindow {
    pub fn under(load: Load, context: &egui::Context) -> Result<Self> {
        let (tab, population, generations) = match load {
            Load::TwoHundredWells | Load::DraggingASlider => (Action::show::<GenerationTab>(), 200, 0),
            Load::TreeOfAMillionBirths => (Action::show::<FamilyTab>(), 1_000, 1_000),
            Load::WatchAtGeneration100000 => (Action::show::<WatchTab>(), 2, 100_000),
        };
        // The early generations play one piece, to get there quickly.
        let mut experiment = quickstart(&["max_pieces=1", &format!("population={population}")])?;
        experiment.assign_from(generations + 1, &["max_pieces=500".parse()?, "population=200".parse()?])?;
        let folder = tempfile::tempdir().map_err(Error::failure)?;
        let mut run = Run::create(experiment, &folder.path().join("run"))?;
        (0..generations + 20).try_for_each(|_| run.step(&Stop::default()).map(drop))?;

        let mut app = App::new(Places::within(folder.path()));
        app.adopt(run)?;
        app.apply(tab)?;
        app.apply(ShellAction::Pace(Pace::FlatOut).into())?;
        app.apply(WatchAction::WallColumns(7).into())?;
        app.train_for(None, None);
        App::prepare(context);
        Ok(Self { app, load, _folder: folder })
    }

    pub fn update(&mut self, context: &egui::Context) {
        if let Load::DraggingASlider = self.load {
            let rate = 0.01 + (context.cumulative_pass_nr() % 100) as f64 / 1e3;
            let moved = self.app.apply(RunAction::Set("mutation_rate", Value::Number(rate)).into());
            self.app.shell.messages.check(moved);
        }
        self.app.update(context);
    }

    pub fn close(mut self) -> Result<()> {
        self.app.close().map(drop)
    }
}

/// With seed 1 and these settings.
pub fn quickstart(settings: &[&str]) -> Result<Experiment> {
    let mut experiment = Experiment { seed: Some(Seed(1)), ..Experiment::find("presets/quickstart")? };
    experiment.assign(&settings.iter().map(|setting| setting.parse()).collect::<Result<Vec<_>>>()?, Path::new(""))?;
    Ok(experiment)
}
