//! Carrying out a study's runs.

use std::{
    fs,
    path::{Path, PathBuf},
    str::FromStr,
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicUsize, Ordering},
    },
    thread,
    time::Duration,
};

use super::{
    Study,
    result::{Completion, RESULT, ResultFile, StudyRun},
};
use crate::{
    base::{
        Error, Result, Stop,
        files::{self, Format},
        lock,
    },
    game::Cap,
    lab::{
        measure::{Comparison, Evaluation},
        run::{Experiment, Progress, Run, holds_run, unused_folder},
    },
    learn::MEMORY_LIMIT,
};

pub(super) const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(20);

/// Every `count`th run, from the `index`th.
#[derive(Clone, Copy, Debug)]
pub struct Shard {
    index: usize,
    count: usize,
}

impl Shard {
    pub const ALL: Self = Self { index: 0, count: 1 };
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let numbers = text.split_once('/').and_then(|(index, count)| index.parse().ok().zip(count.parse().ok()));
        let shard = numbers.map(|(index, count)| Self { index, count }).filter(|shard| shard.index < shard.count);
        shard.ok_or_else(|| Error::input("write I/N with I from 0 to N - 1: three shards are 0/3, 1/3 and 2/3"))
    }
}

impl Study {
    /// A shard's runs, all checked. They go seed by seed, so that a study cut short has some of every case.
    pub fn runs(&self, folder: &Path, shard: Shard) -> Result<Vec<StudyRun>> {
        let case_plans = self.case_plans()?;
        let all = self.plan.all_seeds().flat_map(|seed| (0..case_plans.len()).map(move |case| (seed, case)));
        let ours = all.skip(shard.index).step_by(shard.count);
        Ok(ours.map(|(seed, case)| case_plans[case].run(folder, case, seed)).collect())
    }

    /// Those of `runs` that have work left. A run follows from its seed, so a damaged one is simply run again.
    /// Its folder is moved aside, and `moved` is told where to.
    pub fn unfinished(&self, runs: Vec<StudyRun>, moved: impl Fn(&Path)) -> Result<Vec<StudyRun>> {
        let completions = runs.iter().map(|run| self.completion(run)).collect::<Result<Vec<_>>>()?;
        let mut left = Vec::new();
        for (run, completion) in runs.into_iter().zip(completions) {
            match completion {
                // A result that does not say what it measured is measured again.
                Completion::Finished(ResultFile { evaluation: Some(_), .. }) => continue,
                Completion::Damaged => moved(&move_aside(&run.folder)?),
                _ => {}
            }
            left.push(run);
        }
        Ok(left)
    }

    /// Does the runs, as many at once as there are threads and memory for, and calls `finished` after
    /// each. One that fails does not hold up the others: the errors are returned.
    pub fn carry_out(&self, runs: &[StudyRun], stop: &Stop, finished: impl Fn() + Sync) -> Vec<Error> {
        let room = |run: &StudyRun| {
            let Experiment { method, rules, settings, .. } = &run.experiment;
            let bytes = method.memory(rules, settings).unwrap_or(0).max(1);
            (settings.get(&MEMORY_LIMIT) * f64::from(1 << 30) / bytes as f64) as usize
        };
        let workers = runs.iter().map(room).fold(rayon::current_num_threads().min(runs.len()), usize::min).max(1);
        let next = AtomicUsize::new(0);
        let errors = Mutex::new(Vec::new());
        // Threads of their own: one of rayon's would start other runs while it waits within this one.
        let work = || {
            while let Some(run) = runs.get(next.fetch_add(1, Ordering::Relaxed)) {
                match stop.check().and_then(|()| self.finish(run, stop)) {
                    Ok(()) => finished(),
                    Err(Error::Stopped) => break,
                    Err(error) => lock(&errors).push(error.at(run.folder.display())),
                }
            }
        };
        thread::scope(|scope| (0..workers).for_each(|_| drop(scope.spawn(work))));
        errors.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    fn finish(&self, StudyRun { experiment, folder }: &StudyRun, stop: &Stop) -> Result<()> {
        let run = if holds_run(folder) { Run::open(folder)? } else { Run::create(experiment.clone(), folder)? };
        let mut run = run.saved_every(CHECKPOINT_INTERVAL);
        let trained = self.train(&mut run, stop);
        run.save().and(trained)?;

        let record = &run.record;
        let champion = record.progress.champion.as_ref().expect("the first step makes a champion");
        let plan = self.final_games();
        let rules = experiment.rules_of(&champion.judging);
        let games = Evaluation::games(&rules, Cap::pieces(plan.max_pieces), record.seed(), stop);
        let measured = Comparison::play(&[&*champion.individual.player], games, plan.games, self.measure(), || {});
        stop.check()?;
        let measured = measured.expect("there is at least one game");
        let file = ResultFile {
            format: Format,
            steps: record.progress.step,
            result: measured.mean(0).mean,
            survived: measured.players[0].share_survived(),
            evaluation: Some(plan),
            cut_offs: [record.progress.cut_offs, measured.players[0].cut_offs],
        };
        files::write_ron(&folder.join(RESULT), &file)
    }

    fn train(&self, run: &mut Run, stop: &Stop) -> Result<()> {
        let is_spent = |progress: &Progress| self.budget().is_spent(progress.step, progress.games, progress.pieces);
        run.train(stop, is_spent, |_, _| {})?;
        // Whatever the budget counts, training on this experiment then gives the same run again.
        run.record.experiment.steps = run.record.progress.step;
        run.finish(stop)
    }
}

fn move_aside(folder: &Path) -> Result<PathBuf> {
    let parent = folder.parent().unwrap_or(Path::new(""));
    let aside = unused_folder(parent, &format!("{}-damaged", files::short_name(folder)));
    fs::rename(folder, &aside).map_err(|cause| Error::unwritable(&aside, cause))?;
    Ok(aside)
}
