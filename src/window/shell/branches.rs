//! The other futures of the run on view, and the making of new ones.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{Action, LiveRun, RunAction, ShellAction, same_folder, unused_name};
use crate::{
    base::{Error, Result, Seed, numbers::count},
    lab::{Branch, Experiment, Run, RunRecord, branches_of, new_branch_folder, original_of},
    window::jobs::{Job, JobQueue},
};

/// A run of the same family as the one on view, which may be that one itself.
#[derive(Clone)]
pub struct Relative {
    pub branch: Branch,
    pub record: Arc<RunRecord>,
    /// Whether it is the one on view.
    pub current: bool,
}

#[derive(Default)]
pub struct Branches {
    /// The original first. Empty if there are no branches.
    pub all: Vec<Relative>,
    /// Dropping it cancels it, which matters when heavy players must be bred again.
    making: Option<Job<Vec<Action>>>,
    queue: JobQueue,
}

impl Branches {
    /// The actions that list the relatives of the run in `folder`.
    pub fn read(folder: &Path) -> Vec<Action> {
        let original = original_of(folder);
        let branches = branches_of(original);
        let all: Vec<PathBuf> = (!branches.is_empty()).then(|| original.into()).into_iter().chain(branches).collect();
        let relative = |other: &PathBuf| {
            Ok(Relative {
                branch: Branch::read(other)?,
                record: RunRecord::read(other)?.into(),
                current: same_folder(other, folder),
            })
        };
        // A damaged branch must not hide the others.
        let (sound, damaged): (Vec<_>, Vec<_>) = all.iter().map(relative).partition(Result::is_ok);
        let listed = ShellAction::Branches(sound.into_iter().flatten().collect());
        std::iter::once(listed.into()).chain(damaged.into_iter().filter_map(Result::err).map(Action::Fail)).collect()
    }

    pub fn is_busy(&self) -> bool {
        self.making.is_some()
    }

    pub fn poll(&mut self) -> Vec<Action> {
        Job::take(&mut self.making).map_or(Vec::new(), |made| made.unwrap_or_else(|error| vec![error.into()]))
    }

    /// Makes a branch that shares the steps up to `step`, and puts it on view, paused.
    pub fn branch(&mut self, run: &mut LiveRun, step: u64) {
        let name = format!("From {} {}", run.record().experiment.method.step, count(step));
        let news = "This is a new branch. Change a setting and press Train: the other future stays on the chart.";
        let forget_later_edits = move |experiment: &mut Experiment| {
            experiment.undo_edits_after(step);
            Ok(())
        };
        self.make(run, name, step, forget_later_edits, vec![Action::tell(news)]);
    }

    /// Makes one of the replays of a step a branch, and trains it.
    pub fn replay(&mut self, run: &mut LiveRun, origin: u64, seed: Seed, steps: u64) {
        let luck = move |experiment: &mut Experiment| experiment.replay_from(origin, seed);
        let then = vec![
            Action::tell(
                "That replay is now a branch, which grows again as it did. The others stay in the Compare tab.",
            ),
            RunAction::TrainFor(steps).into(),
        ];
        self.make(run, format!("Replay {}", seed.0), origin, luck, then);
    }

    /// Takes back the last change of a slider or of the world. Generations that were bred under it stay, as the branch that is left.
    pub fn undo(&mut self, run: &mut LiveRun) -> Result<()> {
        let record = run.status.record.clone();
        let edit = record.experiment.last_edit(record.progress.step + 1);
        let edit = edit.ok_or_else(|| Error::input("There is no change of a setting or of the world to undo."))?;
        let (step, what) = (edit.step, edit.what.clone());
        let undo = move |experiment: &mut Experiment| experiment.undo(&edit);
        if step > record.progress.step && !run.status.stepping {
            // The slider goes back at once, or moving it to the same place again would look like no change.
            let mut undone = record.experiment.clone();
            undo.clone()(&mut undone)?;
            run.follow(&undone);
            run.edit(move |experiment, next| {
                if next == step {
                    undo(experiment)
                } else {
                    Err(Error::input("That change has just been used. Undo it again."))
                }
            });
            return Ok(());
        }
        let news = Action::tell(format!("Undid {what}. What was bred under it stays on the chart, as a branch."));
        let resume = run.status.training().then(|| RunAction::ToggleTraining.into());
        self.make(run, format!("Without {what}"), step - 1, undo, [news].into_iter().chain(resume).collect());
        Ok(())
    }

    fn make(
        &mut self,
        run: &mut LiveRun,
        name: String,
        step: u64,
        edit: impl FnOnce(&mut Experiment) -> Result<()> + Send + 'static,
        then: Vec<Action>,
    ) {
        let branch = Branch::new(unused_name(&name, self.all.iter().map(|relative| &relative.branch.name)), step);
        run.send_change();
        run.trainer.pause();
        let saved = Job::answered_by(
            run.trainer.between_steps(|run| run.save().map(|()| (run.record.clone(), run.lineage().clone()))),
        );
        self.making = Some(self.queue.run(move |stop| {
            let (record, lineage) = saved.wait()?;
            let folder = new_branch_folder(&record.folder)?;
            record.branch(&lineage, &branch, &folder, stop, edit)?;
            Ok([Action::Adopt(Run::open(&folder)?)].into_iter().chain(then).collect())
        }));
    }
}
