//! A study of one setting whose runs go step by step together, so that they can be watched side by side.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use rayon::prelude::*;

use super::{Budget, Findings, PRESET, Shard, Study, plan::StudyFile, work::CHECKPOINT_INTERVAL};
use crate::{
    base::{Error, Result, Stop},
    lab::{
        history::Population,
        measure::statistics::Estimate,
        run::{Experiment, History, Run},
    },
    learn::MEMORY_LIMIT,
    require,
    settings::{Declaration, Value},
};

/// The fewest seeds with which a large difference among five values can be told from luck.
pub const SIDE_BY_SIDE_SEEDS: u64 = 6;

/// How one value has done so far.
#[derive(Clone)]
pub struct Column {
    /// The newest generation of its first seed.
    pub population: Arc<Population>,
    /// For each step, the mean score over its seeds, and the ends of its 95% interval.
    pub curve: Vec<[f64; 3]>,
    /// The mean over its seeds, if the learner measures it.
    pub diversity: Option<f64>,
}

impl Study {
    /// A study of `base` with each of `values`, from its own seed on. Its scheduled changes of other settings stay.
    pub fn of_one_setting(
        base: Experiment,
        setting: &Declaration,
        values: Vec<Value>,
        steps: u64,
        seeds: u64,
    ) -> Result<Self> {
        let first_seed = base.seed.map_or(1, |seed| seed.0.min(StudyFile::LAST_FIRST_SEED));
        let mut plan = StudyFile::varying(format!("{}-{}", base.name, setting.name), PRESET, setting.name, values);
        plan.first_seed = first_seed;
        plan.seeds = seeds;
        plan.budget = Some(Budget::Steps(steps));
        plan.evaluation.games = 20;
        plan.evaluation.max_pieces = 5_000;
        plan.check()?;
        let study = Self { plan, base: Experiment { seed: None, challenge: None, ..base } };
        let case_plans = study.case_plans()?;
        let bytes =
            case_plans.iter().map(|it| it.experiment.method.memory(&it.experiment.rules, &it.experiment.settings));
        let needed = (bytes.sum::<Result<u64>>()? * seeds) as f64 / f64::from(1 << 30);
        require!(
            needed <= study.base.settings.get(&MEMORY_LIMIT),
            "these runs would need about {needed:.1} GiB at once, which is over memory_limit: `tetrarium study` runs them in turn"
        );
        Ok(study)
    }

    /// The folder of the first seed of a case.
    pub fn first_run(&self, folder: &Path, case: usize) -> Result<PathBuf> {
        Ok(self.case_plans()?[case].run(folder, case, self.plan.first_seed).folder)
    }

    /// Does the whole study in a new `folder`, and shows its columns after each step. Its runs are saved even if
    /// it is stopped.
    pub fn run_side_by_side(&self, folder: &Path, stop: &Stop, show: impl Fn(Vec<Column>)) -> Result<Findings> {
        self.claim(folder)?;
        let planned = self.runs(folder, Shard::ALL)?;
        let runs = planned
            .par_iter()
            .map(|run| Ok(Run::create(run.experiment.clone(), &run.folder)?.saved_every(CHECKPOINT_INTERVAL)));
        let mut runs = runs.collect::<Result<Vec<_>>>()?;
        let cases = runs.len() / self.plan.seeds as usize;
        let mut curves = vec![Vec::new(); cases];
        let trained = (1..=self.budget().size().0).try_for_each(|step| {
            let advance = |run: &mut Run| {
                let mut newest = None;
                run.train(stop, |progress| progress.step >= step, |_, it| newest = Some(Population::of(step, &it)))?;
                newest.ok_or(Error::Stopped)
            };
            let populations = runs.par_iter_mut().with_max_len(1).map(advance).collect::<Result<Vec<_>>>()?;
            let column = |(case, (population, curve)): (usize, (Population, &mut Vec<[f64; 3]>))| {
                let seeds: Vec<&History> =
                    runs.iter().skip(case).step_by(cases).map(|run| &run.record.history).collect();
                self.column(population, curve, &seeds)
            };
            show(populations.into_iter().zip(&mut curves).enumerate().map(column).collect());
            Ok(())
        });
        runs.into_par_iter().try_for_each(|mut run| run.save()).and(trained)?;
        self.carry_out(&planned, stop, || {}).into_iter().next().map_or(stop.check(), Err)?;
        Findings::of_study(self, &[folder])
    }

    fn column(&self, population: Population, curve: &mut Vec<[f64; 3]>, seeds: &[&History]) -> Column {
        let rows = || seeds.iter().filter_map(|history| history.rows().last());
        let scores = Estimate::of(&rows().map(|row| row.mean).collect::<Vec<_>>());
        let (low, high) = scores.interval(1).unwrap_or((scores.mean, scores.mean));
        curve.push([scores.mean, low, high]);
        let diversity = self
            .base
            .method
            .diversity
            .map(|column| rows().map(|row| row.own[column]).sum::<f64>() / seeds.len() as f64);
        Column { population: population.into(), curve: curve.clone(), diversity }
    }
}
