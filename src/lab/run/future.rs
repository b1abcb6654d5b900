//! Other futures of a run, with new luck. They are kept in memory, and have no champion and no history.

use super::{Change, Experiment, RunRecord, key, step::Evolved};
use crate::{
    base::{Result, Seed, Stop},
    lab::history::Lineage,
    learn::{Snapshot, Stepper, merged},
    settings::Value,
};

/// It goes just as the branch with the same seed would.
pub struct Future {
    pub seed: Seed,
    pub record: RunRecord,
    learner: Box<dyn Stepper>,
}

impl Experiment {
    /// Gives the steps after `origin` new luck. What was done by hand for the very next step stays, and what came
    /// later does not.
    pub fn replay_from(&mut self, origin: u64, seed: Seed) -> Result<()> {
        self.undo_edits_after(origin + 1);
        self.log(vec![Change::new(origin + 1, key::SEED, Value::Name(seed.0.to_string()))])
    }
}

impl Future {
    /// `count` futures of the run as it was after `step`.
    pub fn several(record: &RunRecord, lineage: &Lineage, step: u64, count: u64, stop: &Stop) -> Result<Vec<Self>> {
        let (past, learner) = lineage.rerun(record, (step, step), stop, |_, _| {})?;
        let future = |number: u64| {
            let seed = Seed(record.luck(step + 1, 0).0.wrapping_add(number));
            let mut record = past.clone();
            record.experiment.replay_from(step, seed)?;
            Ok(Self { seed, record, learner: learner.boxed() })
        };
        (1..=count).map(future).collect()
    }

    pub fn step(&mut self, stop: &Stop) -> Result<Snapshot> {
        let islands = self.record.next_islands();
        let Evolved { learner, parts, .. } = self.record.evolved(&*self.learner, &islands, stop)?;
        self.learner = learner;
        self.record.progress.step += 1;
        Ok(merged(&parts))
    }
}
