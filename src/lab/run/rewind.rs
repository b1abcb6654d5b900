//! Going back. `states.bin` holds the learner's state at some steps, and the steps between are run again.

use std::{
    io::{self, BufReader, BufWriter},
    path::Path,
    time::Instant,
};

use flate2::{Compression, read::DeflateDecoder, write::DeflateEncoder};

use super::{CHECKPOINT, Progress, RunRecord, folder::STATES};
use crate::{
    base::{Error, Result, Stop, cbor},
    lab::history::{Journal, Lineage, fingerprint},
    learn::{HISTORY_BUDGET, Snapshot, Stepper},
    settings::Settings,
};

/// The least seconds of training between two saved states.
const SHORTEST_INTERVAL: f64 = 0.2;
/// States take at most one part in this many of the time.
const WORK_PER_STATE: f64 = 100.0;

/// The bytes that births may take, and those that saved states may.
pub(super) fn budgets(settings: &Settings) -> (u64, u64) {
    let bytes = (settings.get(&HISTORY_BUDGET) * f64::from(1 << 20)) as u64;
    (bytes / 4 * 3, bytes / 4)
}

/// The saved states of a run that this process is training.
pub struct StateLog {
    journal: Journal,
    /// In bytes.
    budget: u64,
    /// The run's seconds at which the next is due, and the least between two.
    due: f64,
    interval: f64,
}

impl StateLog {
    /// Whatever cannot be read is dropped, since it can all be made again.
    pub fn open(record: &RunRecord) -> Result<Self> {
        let journal = Journal::read(&record.folder.join(STATES), record.progress.step + 1)?.for_appending()?;
        let budget = budgets(&record.experiment.settings).1;
        Ok(Self { journal, budget, due: record.progress.seconds.max(SHORTEST_INTERVAL), interval: SHORTEST_INTERVAL })
    }

    pub fn add_if_due(&mut self, record: &RunRecord, learner: &dyn Stepper) -> Result<()> {
        let progress = &record.progress;
        if progress.seconds < self.due || self.journal.last_step() == Some(progress.step) {
            return Ok(());
        }
        let started = Instant::now();
        let checkpoint = record.folder.join(CHECKPOINT).metadata().map_or(0, |file| file.len());
        let population = learner.population();
        let weight = population.first().map_or(0, |individual| individual.player.bytes() * population.len());
        if checkpoint.max(weight as u64) < self.budget / 4 {
            // The past leaders are in the checkpoint.
            let progress = Progress { leaders: progress.leaders.only_newest(), ..progress.clone() };
            self.journal.append(progress.step, &pack(&progress, learner).map_err(Error::failure)?)?;
        }
        if self.journal.length() > self.budget {
            self.journal = Journal::write(self.journal.path(), self.journal.records().skip(1).step_by(2))?;
            self.interval *= 2.0;
        }
        self.due = progress.seconds + self.interval.max(started.elapsed().as_secs_f64() * WORK_PER_STATE);
        Ok(())
    }

    /// Copies the states of `record` up to `step` into `folder`.
    pub fn copy(record: &RunRecord, step: u64, folder: &Path) -> Result<()> {
        Journal::write(&folder.join(STATES), Journal::read(&record.folder.join(STATES), step + 1)?.records()).map(drop)
    }
}

fn pack(progress: &Progress, learner: &dyn Stepper) -> io::Result<Vec<u8>> {
    let mut writer = BufWriter::new(DeflateEncoder::new(Vec::new(), Compression::fast()));
    cbor::write(progress, &mut writer)?;
    learner.save(&mut writer)?;
    writer.into_inner().map_err(io::IntoInnerError::into_error)?.finish()
}

/// The run at its last saved state that is not after `step`, or at its start.
fn restore(record: &RunRecord, step: u64) -> Result<(RunRecord, Box<dyn Stepper>)> {
    let path = record.folder.join(STATES);
    let mut past = RunRecord { progress: Progress::default(), ..record.clone() };
    let Some((_, bytes)) = Journal::read(&path, step + 1)?.up_to(step)? else {
        return Ok((past, record.start_learner()));
    };
    let mut reader = BufReader::new(DeflateDecoder::new(&bytes[..]));
    past.progress = cbor::read(&mut reader).map_err(|cause| Error::unreadable(&path, cause))?;
    past.progress.leaders = record.progress.leaders.before(&past.progress.leaders);
    let learner = (record.experiment.method.restore)(&mut reader).map_err(|cause| Error::unreadable(&path, cause))?;
    let sound =
        past.progress.check(&record.experiment.rules).and(learner.fits(&record.experiment.rules, &past.settings()));
    sound.map_err(|cause| Error::unreadable(&path, cause))?;
    Ok((past, learner))
}

impl Lineage {
    /// Runs the steps up to `last` again, starting before `first`, and shows each to `each`. Gives the run as it
    /// then was.
    pub fn rerun(
        &self,
        record: &RunRecord,
        (first, last): (u64, u64),
        stop: &Stop,
        mut each: impl FnMut(u64, Snapshot),
    ) -> Result<(RunRecord, Box<dyn Stepper>)> {
        let (mut past, mut learner) = restore(record, first.saturating_sub(1))?;
        while past.progress.step < last {
            let stepped = past.stepped(&*learner, stop)?;
            let step = stepped.progress.step;
            if self.tree.generation(step).is_some()
                && self.details(step)?.fingerprint != fingerprint(&stepped.snapshot.individuals)
            {
                return Err(Error::Failure(format!(
                    "step {step} of {} comes out differently here: another release made it, or a deep learner on another CPU",
                    record.folder.display()
                )));
            }
            past.progress = stepped.progress;
            learner = stepped.learner;
            each(step, stepped.snapshot);
        }
        Ok((past, learner))
    }

    /// The snapshot of a past step, from running it again.
    pub(super) fn rerun_step(&self, record: &RunRecord, step: u64, stop: &Stop) -> Result<Snapshot> {
        let mut wanted = None;
        self.rerun(record, (step, step), stop, |this, snapshot| wanted = Some(snapshot).filter(|_| this == step))?;
        wanted.ok_or_else(|| Error::Input(format!("step {step} cannot be run again")))
    }
}
