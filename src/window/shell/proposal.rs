//! A comparison of values of one setting, before it is trained.

use super::LiveRun;
use crate::{
    base::Result,
    lab::{Experiment, Schedule, lineage::Population, study::Criterion},
    learn::START,
    require,
    settings::{Declaration, Value},
};

/// What to compare.
#[derive(Clone)]
pub struct Proposal {
    pub setting: Declaration,
    pub values: Vec<Value>,
    pub steps: u64,
    /// Whether all start from the newest generation, and not from the beginning.
    pub from_now: bool,
    /// What the verdict goes by.
    pub criteria: Vec<Criterion>,
    /// In place of the run on view.
    pub base: Option<Box<Experiment>>,
}

impl Proposal {
    pub const LENGTHS: [u64; 4] = [10, 30, 100, 300];

    pub fn of(setting: &Declaration, run: &LiveRun) -> Result<Self> {
        let values = setting.values_to_try(&run.settings.find(setting.name)?.1);
        require!(values.len() > 1, "{} has no values to set side by side", setting.title());
        // Fitness cannot judge between settings that change what it means.
        let criteria = if setting.category.changes_scoring() {
            vec![Criterion::Champion]
        } else {
            vec![Criterion::Typical, Criterion::Champion]
        };
        let steps = Self::LENGTHS[1].min(run.record().experiment.steps);
        Ok(Self { setting: *setting, values, steps, from_now: false, criteria, base: None })
    }

    /// The newest generation, if it is all at hand and its learner can start from one.
    pub fn present_generation<'a>(&self, run: &'a LiveRun) -> Option<&'a Population> {
        let population = &*run.status.last_step.as_ref()?.population;
        let is_whole = population.individuals.len() == population.size && population.islands.is_empty();
        (is_whole && self.setting.live && self.base.is_none() && run.settings.has(&START)).then_some(population)
    }

    pub fn base(&self, run: &LiveRun) -> Result<Experiment> {
        let seed = Some(run.record().seed());
        let Some(population) = self.present_generation(run).filter(|_| self.from_now) else {
            return self.base.as_deref().cloned().map_or_else(|| run.as_experiment(seed), Ok);
        };
        let mut base = Experiment {
            settings: run.record().settings(),
            changes: Schedule::default(),
            names: Vec::new(),

            ..run.record().experiment.clone()
        };
        base.start_on(&run.record().experiment.islands_at(population.step + 1), &run.record().settings())?;
        base.start_from(population.individuals.iter().map(|(_, it)| it.player.clone()).collect()).map(|()| base)
    }
}
