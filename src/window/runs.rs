//! The run on view, and the runs that it is compared with.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use super::{
    action::Action,
    files::{DiskJobs, create_run},
    live_run::LiveRun,
    messages::Messages,
    places::same_folder,
    shelf::NamedPlayer,
};
use crate::{
    base::{Result, Seed},
    game::Rules,
    lab::{Run, RunRecord, Trainer, TrainerStatus, delete_run, distinct_names},
    settings::Value,
};

const MOST_OVERLAYS: usize = 7;

/// For the run on view.
#[allow(clippy::large_enum_variant, reason = "there are only a few in a frame")]
pub enum RunAction {
    ToggleTraining,
    StepOnce,
    /// The least time that a step takes.
    Pace(Duration),
    Set(&'static str, Value),
    /// For the next restart.
    SetRules(Rules),
    BreedFrom(Vec<NamedPlayer>),
    /// With the settings on view.
    Restart(Seed),
    Fork,
    CopyTo(PathBuf),
}

/// Another run on the chart. The original of a fork trains on beside it.
pub struct Overlay {
    pub record: Arc<RunRecord>,
    /// No other overlay has it.
    pub name: String,
    trainer: Option<Trainer>,
}

pub struct OpenRuns {
    pub current: Option<LiveRun>,
    pub overlays: Vec<Overlay>,
    pub pace: Duration,
}

impl Default for OpenRuns {
    fn default() -> Self {
        Self { current: None, overlays: Vec::new(), pace: Duration::from_secs(1) }
    }
}

impl OpenRuns {
    pub fn status(&self) -> Option<&TrainerStatus> {
        self.current.as_ref().map(|run| &run.status)
    }

    pub fn record(&self) -> Option<&RunRecord> {
        self.current.as_ref().map(LiveRun::record)
    }

    pub fn is_busy(&self) -> bool {
        let Some(run) = &self.current else { return false };
        let behind = |overlay: &Overlay| overlay.record.progress.step < run.record().progress.step;
        run.is_busy() || self.overlays.iter().any(|overlay| overlay.trainer.is_some() && behind(overlay))
    }

    pub fn apply(&mut self, action: RunAction, disk: &mut DiskJobs) -> Result<()> {
        self.keep();
        let Some(run) = &mut self.current else { return Ok(()) };
        match action {
            RunAction::ToggleTraining if run.trainer.status().training() => run.trainer.pause(),
            RunAction::ToggleTraining => run.train_for(None, None),
            RunAction::StepOnce => run.trainer.step_once(),
            RunAction::Pace(pace) => {
                self.pace = pace;
                run.trainer.set_pace(pace);
            }
            RunAction::Set(setting, value) => run.set(setting, &value)?,
            RunAction::SetRules(rules) => run.rules = rules,
            RunAction::BreedFrom(parents) => run.breed_from(parents),
            RunAction::Restart(seed) => {
                let experiment = run.as_experiment(Some(seed));
                disk.add(|places| {
                    Ok(vec![Action::Adopt(create_run(experiment, None, places)?), RunAction::ToggleTraining.into()])
                });
            }
            RunAction::Fork => {
                run.trainer.pause();
                let folder = disk.places.new_run(&format!("{}-fork", run.record().experiment.run_name()));
                disk.follow(run.copy_to(folder, |folder| Run::open(folder).map(Action::AdoptFork)));
            }
            RunAction::CopyTo(folder) => {
                disk.follow(run.copy_to(folder, |folder| Ok(Action::Tell(format!("Saved {}", folder.display())))));
            }
        }
        Ok(())
    }

    /// The user has done something to the run on view, so it is not to be discarded.
    pub fn keep(&mut self) {
        self.current.iter_mut().for_each(|run| run.untouched_since = None);
    }

    /// Makes `run` the one on view, paused. The one before stays on the chart.
    pub fn adopt(&mut self, run: Run, forked: bool, disk: &mut DiskJobs) {
        let folder = run.record.folder.clone();
        disk.add(move |places| places.remember(&folder).map(|()| Vec::new()));
        if !forked {
            self.retire_forks(disk);
        }
        let Some(mut earlier) = self.current.replace(LiveRun::new(run, self.pace)) else { return };
        earlier.send_change();
        let record = earlier.status.record.clone();
        if forked {
            earlier.trainer.set_pace(Duration::ZERO);
            self.add_overlay(record, Some(earlier.trainer), disk);
        } else if put_away(earlier, disk).is_some() {
            self.add_overlay(record, None, disk);
        }
    }

    pub fn poll(&mut self, pointer_down: bool, messages: &mut Messages) {
        let Some(run) = &mut self.current else { return };
        run.poll(pointer_down, messages);
        let step = run.record().progress.step;
        for overlay in &mut self.overlays {
            // The original of a fork keeps step with it.
            let Some(trainer) = &overlay.trainer else { continue };
            let status = trainer.status();
            if status.goal != step && status.failure.is_none() {
                trainer.train_until(step);
            }
            overlay.record = status.record;
        }
    }

    pub fn add_overlay(&mut self, record: Arc<RunRecord>, trainer: Option<Trainer>, disk: &mut DiskJobs) {
        self.overlays.push(Overlay { record, name: String::new(), trainer });
        if self.overlays.len() > MOST_OVERLAYS {
            self.remove_overlay(0, disk);
        }
        let names = distinct_names(self.overlays.iter().map(|overlay| &*overlay.record.folder));
        self.overlays.iter_mut().zip(names).for_each(|(overlay, name)| overlay.name = name);
    }

    pub fn remove_overlay(&mut self, index: usize, disk: &mut DiskJobs) {
        self.overlays.remove(index).trainer.into_iter().for_each(|trainer| retire(trainer, disk));
    }

    /// Takes a run off the chart. Its folder is free by the time that the next disk job starts.
    pub fn release(&mut self, folder: &Path, disk: &mut DiskJobs) {
        while let Some(index) = self.overlays.iter().position(|overlay| same_folder(folder, &overlay.record.folder)) {
            self.remove_overlay(index, disk);
        }
    }

    /// Has every run saved. Returns the folder of the one on view, if it is kept.
    pub fn close(&mut self, disk: &mut DiskJobs) -> Option<PathBuf> {
        self.retire_forks(disk);
        put_away(self.current.take()?, disk)
    }

    fn retire_forks(&mut self, disk: &mut DiskJobs) {
        self.overlays.iter_mut().filter_map(|overlay| overlay.trainer.take()).for_each(|trainer| retire(trainer, disk));
    }
}

/// Saves the run and returns its folder, or discards it if it is unwanted.
fn put_away(mut run: LiveRun, disk: &mut DiskJobs) -> Option<PathBuf> {
    let folder = run.record().folder.clone();
    let unwanted = run.is_unwanted();
    run.send_change();
    retire(run.trainer, disk);
    if unwanted {
        disk.add(move |_| delete_run(&folder).map(|()| Vec::new()));
        return None;
    }
    Some(folder)
}

fn retire(mut trainer: Trainer, disk: &mut DiskJobs) {
    trainer.stop();
    disk.add(move |_| trainer.finish().map(|()| Vec::new()));
}
