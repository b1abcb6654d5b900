//! What a step of a lesson has the program do.

use crate::{
    base::Result,
    base::choices,
    lab::{
        run::{Change, Experiment, Release},
        study::{Criterion, Findings, Study},
    },
    player::SavedPlayer,
    settings::{Declaration, Value},
};

choices! {
    pub enum Extreme as "extreme" {
        Highest = "highest",
        Lowest = "lowest",
    }
}

#[derive(Clone)]
pub enum Task {
    /// Changes the run, and trains it for so many steps.
    Train {
        changes: Vec<Change>,
        rivals: Vec<SavedPlayer>,
        copies: usize,
        steps: u64,
    },
    Compare(Box<SettingComparison>),
    /// Many futures of the run after a step.
    Replay {
        origin: u64,
        steps: u64,
    },
    /// Starts this run, which has the terms.
    Goal(Box<Experiment>),
}

impl Task {
    /// Makes its changes from `step` on. If one is refused, none is made.
    pub fn prepare(&self, experiment: &mut Experiment, step: u64) -> Result<()> {
        let Self::Train { changes, rivals, copies, .. } = self else { return Ok(()) };
        let mut changed = experiment.clone();
        changed.log(changes.iter().map(|change| Change { step, ..change.clone() }).collect())?;
        for rival in rivals {
            changed.release(rival, Release { step, copies: Some(*copies), ..Release::default() })?;
        }
        *experiment = changed;
        Ok(())
    }
}

/// A few values of one setting, each from several seeds.
#[derive(Clone)]
pub struct SettingComparison {
    pub setting: Declaration,
    pub values: Vec<Value>,
    pub steps: u64,
    pub criterion: Criterion,
    pub asks_for: Extreme,
    /// The index of the value that usually gives the result asked for.
    pub answer: usize,
}

impl SettingComparison {
    pub fn labels(&self) -> Vec<String> {
        self.values.iter().map(|value| self.setting.label(value)).collect()
    }

    /// `base` is the lesson's experiment, with a seed.
    pub fn study(&self, base: Experiment, seeds: u64) -> Result<Study> {
        Study::of_one_setting(base, &self.setting, self.values.clone(), self.steps, seeds)
    }

    /// Which of the values came out as the question asks. `None` if several did alike.
    pub fn outcome(&self, findings: &Findings) -> Option<usize> {
        let sign = if self.asks_for == Extreme::Highest { 1.0 } else { -1.0 };
        let results: Vec<f64> =
            findings.standings(&self.criterion.metric(findings)).iter().map(|it| sign * it.estimate.mean).collect();
        (0..results.len()).find(|&one| results.iter().filter(|&&other| other >= results[one]).count() == 1)
    }
}
