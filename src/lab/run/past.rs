//! A run as it stood at an earlier step.

use super::{History, Progress, RunRecord, folder::METRICS};
use crate::{
    base::{Result, Stop},
    lab::lineage::Lineage,
    learn::Snapshot,
    require,
};

impl RunRecord {
    /// The run with no rows, births or changes after `step`. Its totals and its champion are still the latest.
    pub fn up_to(&self, step: u64) -> Result<Self> {
        let last = self.progress.step;
        require!(step <= last, "{} has steps 1 to {last}, and {step} is not one of them", self.folder.display());
        let mut past = self.clone();
        past.experiment.changes.retain(|change| change.step <= step);
        past.experiment.chosen_parents.retain(|chosen| chosen.step <= step);
        if step < last {
            // The births up to `step` may have been pruned since, which is no damage.
            past.progress = Progress { step, has_births: false, ..past.progress };
            past.history = History::read(&self.folder.join(METRICS), self.experiment.method, past.progress.logged())?;
        }
        Ok(past)
    }

    /// The population and the learner's view at this record's step. If the run has gone on, that step is run again.
    pub fn snapshot(&self, stop: &Stop) -> Result<Option<Snapshot>> {
        let step = self.progress.step;
        let (latest, snapshot) = Self::read_with_population(&self.folder)?;
        if latest.progress.step == step {
            return Ok(snapshot);
        }
        let (past, learner) = Lineage::read(self).unwrap_or_default().rerun(&latest, (step, step), stop, |_, _| {})?;
        Ok(past.last_snapshot(&*learner))
    }
}
