//! The run on view, and the runs that it is compared with.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{Branches, DiskJobs, LiveRun, Messages, NamedPlayer, actions_to_start, same_folder};
use crate::{
    base::{Result, Seed},
    game::Rules,
    lab::{
        Branch, Change, ChosenParent, Experiment, Island, Release, Run, RunRecord, TrainerStatus, delete_run,
        distinct_names, lineage::Place, original_of,
    },
    learn::START,
    player::Player,
    settings::Value,
};

pub const MOST_OVERLAYS: usize = 7;

/// For the run on view.
#[allow(clippy::large_enum_variant, reason = "there are only a few in a frame")]
pub enum RunAction {
    ToggleTraining,
    StepOnce,
    Set(&'static str, Value),
    /// The island whose sliders are shown. With no name, those of all.
    Scope(String),
    /// Takes back the last change of a setting or of the world.
    Undo,
    /// Gives the island of this name, or with none everyone, another world.
    MoveTo(String, Rules),
    /// Changes of the world or the islands. Their steps are set as they are made.
    Change(Vec<Change>),
    /// So many copies of a rival, on the island of this name or on all.
    Release(NamedPlayer, usize, String),
    TrainFor(u64),
    BreedFrom(Vec<NamedPlayer>),
    /// Puts a player into the next generation as it is.
    Admit(Arc<dyn Player>),
    /// With the settings on view.
    Restart(Seed),
    /// The same, with everyone a copy of this player.
    RestartFrom(NamedPlayer),
    /// The same in one other world, from that player's copies or from the very beginning.
    RestartIn(Rules, Option<NamedPlayer>),
    /// The same, with these rivals in equal shares.
    RestartFromRivals(Vec<NamedPlayer>),
    /// Starts another future after this step.
    Branch(u64),
    /// The same with new luck, and trains it for so many steps.
    Replay {
        origin: u64,
        seed: Seed,
        steps: u64,
    },
    RenameBranch(String),
    /// The player at this place.
    Rename(Place, String),
    CopyTo(PathBuf),
}

/// Another run on the chart.
pub struct Overlay {
    pub record: Arc<RunRecord>,
    /// No other overlay has it.
    pub name: String,
}

#[derive(Default)]
pub struct OpenRuns {
    pub current: Option<LiveRun>,
    pub branches: Branches,
    pub overlays: Vec<Overlay>,
}

impl OpenRuns {
    pub fn status(&self) -> Option<&TrainerStatus> {
        self.current.as_ref().map(|run| &run.status)
    }

    pub fn record(&self) -> Option<&RunRecord> {
        self.current.as_ref().map(LiveRun::record)
    }

    /// Whether no other run shares the chart.
    pub fn is_alone(&self) -> bool {
        self.overlays.is_empty() && self.branches.all.is_empty()
    }

    pub fn is_busy(&self) -> bool {
        self.current.as_ref().is_some_and(LiveRun::is_busy) || self.branches.is_busy()
    }

    pub fn apply(&mut self, action: RunAction, disk: &mut DiskJobs) -> Result<()> {
        self.keep();
        let Some(run) = &mut self.current else { return Ok(()) };
        let mut restart = |experiment| disk.add(|places| actions_to_start(experiment, places));
        match action {
            RunAction::ToggleTraining if run.trainer.status().training() => run.trainer.pause(),
            RunAction::ToggleTraining => run.train_for(None, None),
            RunAction::StepOnce => run.trainer.step_once(),
            RunAction::Set(setting, value) => run.set(setting, &value)?,
            RunAction::Undo => self.branches.undo(run)?,
            RunAction::Scope(island) => run.show_sliders_of(island),
            RunAction::MoveTo(island, rules) => run.change(vec![run.move_to(&island, rules)])?,
            RunAction::Change(changes) => run.change(changes).map(|()| run.show_it())?,
            RunAction::Release(rival, copies, island) => run.release(rival, copies, island).map(|()| run.show_it())?,
            RunAction::TrainFor(steps) => run.train_for(Some(steps), None),
            RunAction::BreedFrom(parents) => run.breed_from(parents),
            RunAction::Admit(player) => run.edit(|experiment, step| {
                experiment.invite(ChosenParent { joins: true, ..ChosenParent::new(step, player) })
            }),
            RunAction::Restart(seed) => restart(run.as_experiment(Some(seed))?),
            RunAction::RestartFrom(ancestor) => restart(copies_of(ancestor, run.as_experiment(Some(Seed::fresh()))?)?),
            RunAction::RestartIn(rules, ancestor) => {
                let seed = if ancestor.is_some() { Seed::fresh() } else { run.record().seed() };
                let mut experiment = Experiment { challenge: None, ..run.as_experiment(Some(seed))? };
                let world = Island::whole(rules, run.settings.clone())?;
                experiment.start_on(&[world], &run.settings)?;
                restart(ancestor.map_or(Ok(experiment.clone()), |ancestor| copies_of(ancestor, experiment))?);
            }
            RunAction::RestartFromRivals(rivals) => {
                let mut experiment = run.as_experiment(Some(Seed::fresh()))?;
                experiment.chosen_parents.clear();
                for NamedPlayer { name, saved } in rivals {
                    experiment
                        .release(&saved, Release { step: 1, ..Release::default() })
                        .map_err(|error| error.at(name))?;
                }
                restart(experiment);
            }
            RunAction::Replay { origin, seed, steps } => self.branches.replay(run, origin, seed, steps),
            RunAction::Branch(step) => self.branches.branch(run, step),
            RunAction::RenameBranch(name) => {
                let folder = run.record().folder.clone();
                disk.add(move |_| {
                    let mut branch = Branch::read(&folder)?;
                    branch.name = name.trim().into();
                    branch.write(&folder)?;
                    Ok(Branches::read(&folder))
                });
            }
            RunAction::Rename(place, name) => {
                let born = run.status.lineage.tree.namesake(place);
                run.edit(move |experiment, _| experiment.rename(born, &name));
            }
            RunAction::CopyTo(folder) => disk.follow(run.copy_to(folder)),
        }
        Ok(())
    }

    /// The user has done something to the run on view, so it is not to be discarded.
    pub fn keep(&mut self) {
        self.current.iter_mut().for_each(|run| run.untouched_since = None);
    }

    /// Makes `run` the one on view, paused. The one before stays on the chart.
    pub fn adopt(&mut self, run: Run, disk: &mut DiskJobs) {
        let folder = run.record.folder.clone();
        self.branches = Branches::default();
        if let Some(earlier) = self.current.replace(LiveRun::new(run)) {
            let record = earlier.status.record.clone();
            if put_away(earlier, disk).is_some() && !same_folder(original_of(&record.folder), original_of(&folder)) {
                self.add_overlay(record);
            }
        }
        // By now the one before has been saved, so it is read whole.
        disk.add(move |places| {
            places.remember(original_of(&folder))?;
            Ok(Branches::read(&folder))
        });
    }

    pub fn poll(&mut self, pointer_down: bool, messages: &mut Messages) {
        self.current.iter_mut().for_each(|run| run.poll(pointer_down, messages));
    }

    pub fn add_overlay(&mut self, record: Arc<RunRecord>) {
        self.overlays.push(Overlay { record, name: String::new() });
        self.overlays.drain(..self.overlays.len().saturating_sub(MOST_OVERLAYS));
        let names = distinct_names(self.overlays.iter().map(|overlay| &*overlay.record.folder));
        self.overlays.iter_mut().zip(names).for_each(|(overlay, name)| overlay.name = name);
    }

    /// Takes a run off the chart.
    pub fn release(&mut self, folder: &Path) {
        self.overlays.retain(|overlay| !same_folder(folder, &overlay.record.folder));
    }

    /// Has the run saved. Returns its folder, if it is kept.
    pub fn close(&mut self, disk: &mut DiskJobs) -> Option<PathBuf> {
        self.branches = Branches::default();
        put_away(self.current.take()?, disk)
    }
}

fn copies_of(ancestor: NamedPlayer, mut experiment: Experiment) -> Result<Experiment> {
    experiment.settings.set(START.declared().name, &Value::Name("copies".into()))?;
    experiment.chosen_parents = vec![ChosenParent::new(1, ancestor.saved.player)];
    Ok(experiment)
}

/// Saves the run and returns its folder, or discards it if it is unwanted.
fn put_away(mut run: LiveRun, disk: &mut DiskJobs) -> Option<PathBuf> {
    let folder = run.record().folder.clone();
    let unwanted = run.is_unwanted();
    run.send_change();
    let mut trainer = run.trainer;
    trainer.stop();
    disk.add(move |_| trainer.finish().map(|()| Vec::new()));
    if unwanted {
        disk.add(move |_| delete_run(&folder).map(|()| Vec::new()));
        return None;
    }
    Some(folder)
}
