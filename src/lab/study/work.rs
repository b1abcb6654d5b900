//! Carrying out a study's runs.

use std::{
    path::{Path, PathBuf},
    str::FromStr,
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicUsize, Ordering},
    },
    thread,
    time::{Duration, Instant},
};

use serde::{Deserialize, Serialize};

use super::{Budget, Study};
use crate::{
    base::{
        Error, Result, Seed, Stop,
        files::{self, Format},
        lock,
    },
    game::Cap,
    lab::{Experiment, Run, holds_run},
    learn::{GameRecord, MEMORY_LIMIT, Stream, Trial},
    require,
};

/// A run is finished once this is in its folder.
pub(super) const RESULT: &str = "result.ron";
const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(20);

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ResultFile {
    format: Format,
    pub steps: u64,
    /// The champion's mean over the evaluation's games.
    pub result: f64,
}

/// Every `count`th run, from the `index`th.
#[derive(Clone, Copy, Debug)]
pub struct Shard {
    index: usize,
    count: usize,
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let numbers = text.split_once('/').and_then(|(index, count)| index.parse().ok().zip(count.parse().ok()));
        let shard = numbers.map(|(index, count)| Self { index, count }).filter(|shard| shard.index < shard.count);
        shard.ok_or_else(|| Error::input("write I/N with I from 0 to N - 1: three shards are 0/3, 1/3 and 2/3"))
    }
}

/// One run to be done.
pub struct Job {
    experiment: Experiment,
    folder: PathBuf,
}

impl Study {
    /// A shard's runs, all checked. They go seed by seed, so that a study cut short has some of every case.
    pub fn jobs(&self, folder: &Path, shard: Shard) -> Result<Vec<Job>> {
        let case = |assignments: Vec<String>| {
            let mut experiment = self.base.clone();
            let assigned =
                assignments.iter().try_for_each(|assignment| experiment.assign(&[assignment.parse()?], Path::new("")));
            assigned.and_then(|()| experiment.check()).map_err(|error| error.at(self.label(&assignments)))?;
            if let Budget::Steps(steps) = self.budget() {
                experiment.steps = steps;
            }
            Ok((experiment, assignments))
        };
        let cases = self.cases().into_iter().map(case).collect::<Result<Vec<_>>>()?;
        let all = (1..=self.plan.seeds).flat_map(|seed| cases.iter().enumerate().map(move |case| (seed, case)));
        let job = |(seed, (index, (experiment, assignments))): (u64, (usize, &(Experiment, Vec<String>)))| Job {
            experiment: Experiment { seed: Some(Seed(seed)), ..experiment.clone() },
            folder: self.run_folder(folder, index, assignments, seed),
        };
        Ok(all.skip(shard.index).step_by(shard.count).map(job).collect())
    }

    /// Does what is left of the jobs, as many at once as there are threads and memory for, and calls
    /// `finished` after each. One that fails does not hold up the others: the errors are returned.
    pub fn carry_out(&self, jobs: &[Job], stop: &Stop, finished: impl Fn() + Sync) -> Vec<Error> {
        let room = |Job { experiment: Experiment { method, rules, settings, .. }, .. }: &Job| {
            let bytes = method.memory(rules, settings).unwrap_or(0).max(1);
            (settings.get(&MEMORY_LIMIT) * f64::from(1 << 30) / bytes as f64) as usize
        };
        let workers = jobs.iter().map(room).fold(rayon::current_num_threads().min(jobs.len()), usize::min).max(1);
        let (next, errors) = (AtomicUsize::new(0), Mutex::new(Vec::new()));
        // Threads of their own: one of rayon's would start other runs while it waits within this one.
        let work = || {
            while let Some(job) = jobs.get(next.fetch_add(1, Ordering::Relaxed)) {
                match stop.check().and_then(|()| self.finish(job, stop)) {
                    Ok(()) => finished(),
                    Err(Error::Stopped) => break,
                    Err(error) => lock(&errors).push(error.at(job.folder.display())),
                }
            }
        };
        thread::scope(|scope| (0..workers).for_each(|_| drop(scope.spawn(work))));
        errors.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    fn finish(&self, Job { experiment, folder }: &Job, stop: &Stop) -> Result<()> {
        if folder.join(RESULT).exists() {
            return Ok(());
        }
        let mut run = if holds_run(folder) { Run::open(folder)? } else { Run::create(experiment.clone(), folder)? };
        let planned = Experiment { steps: run.record.experiment.steps, ..experiment.clone() };
        require!(planned.to_ron()? == run.record.experiment.to_ron()?, "this run was changed outside the study");

        let trained = self.train(&mut run, stop);
        run.save().and(trained)?;

        let (record, exam) = (&run.record, self.plan.evaluation);
        let champion = record.progress.champion.as_ref().expect("the first step makes a champion");
        let trial = Trial { cap: Cap::pieces(exam.max_pieces), fitness: self.measure().fitness() };
        let (arena, seed) = (record.arena(0, &experiment.settings, stop), Stream::Evaluation.of(record.seed()));
        let result = GameRecord::mean_fitness(&arena.play(&*champion.member.player, &trial, seed, exam.games)?);
        files::write_ron(&folder.join(RESULT), &ResultFile { format: Format, steps: record.progress.step, result })
    }

    fn train(&self, run: &mut Run, stop: &Stop) -> Result<()> {
        let mut saved = Instant::now();
        while !self.budget().is_spent(&run.record.progress) {
            run.step(stop)?;
            if saved.elapsed() >= CHECKPOINT_INTERVAL {
                run.save()?;
                saved = Instant::now();
            }
        }
        Ok(())
    }
}
