//! A guided experiment: steps to read, guess, do, see and write. A challenge is a lesson with a goal.

mod entrants;
mod file;
mod notebook;
mod observation;
mod one_question;
mod task;
#[cfg(test)]
mod tests;

pub use entrants::judge;
pub use notebook::{Notebook, Outcome, Page, Plot};
pub use observation::{Evidence, Reading};
pub use task::{SettingComparison, Task};

use super::run::Experiment;
use crate::{
    base::{
        Result, catalogue,
        files::{Catalogue, Source},
    },
    settings::Declaration,
};

pub static LESSONS: Catalogue = catalogue!("lesson" in "assets/lessons":
    "mutation", "pressure", "drift", "crossover", "reward", "overfitting",
    "competition", "no-selection", "two-islands", "replay", "need",
);

pub static CHALLENGES: Catalogue = catalogue!("challenge" in "assets/challenges":
    "drought", "frugal", "no-holes", "left-side", "tiny-brain", "seasons", "fours", "duel",
);

#[derive(Clone)]
pub struct Lesson {
    pub title: String,
    /// The name that opens it again. Empty if it was made from a challenge's run.
    pub source: String,
    /// The run that it starts on.
    pub experiment: Experiment,
    /// The run as its steps leave it, or that of its goal.
    pub planned: Experiment,
    pub steps: Vec<Step>,
}

#[derive(Clone)]
pub struct Step {
    pub text: String,
    pub activity: Activity,
}

#[derive(Clone)]
pub enum Activity {
    Read,
    Guess(Vec<String>),
    Do {
        /// The setting that the user is asked to move.
        slider: Option<Declaration>,
        task: Option<Task>,
    },
    See(Option<Box<Reading>>),
    Write,
}

impl Step {
    pub fn task(&self) -> Option<&Task> {
        if let Activity::Do { task, .. } = &self.activity { task.as_ref() } else { None }
    }

    /// As its file names it.
    pub fn verb(&self) -> &'static str {
        match self.activity {
            Activity::Read => "read",
            Activity::Guess(_) => "guess",
            Activity::Do { .. } => "do",
            Activity::See(_) => "see",
            Activity::Write => "write",
        }
    }
}

impl Lesson {
    /// `lessons/NAME` or `challenges/NAME`.
    pub fn built_in(name: &str) -> Option<Result<Self>> {
        let (source, catalogue) = [&LESSONS, &CHALLENGES].into_iter().find_map(|it| Some((it.prefixed(name)?, it)))?;
        Some(Self::parse_as(&source, Some(format!("{}/{}", catalogue.prefix(), source.name))))
    }

    pub fn is_in(source: &Source) -> bool {
        let fields = source.fields();
        let has = |name: &str| fields.iter().any(|field| field == name);
        has("question") || (has("kind") && !has("shots") && (has("preset") || has("steps")))
    }

    /// The goal of a run that is opened again, as a lesson of one step.
    pub fn of_attempt(experiment: &Experiment) -> Option<Self> {
        let challenge = experiment.challenge.as_ref()?;
        let activity = Activity::Do { slider: None, task: Some(Task::Goal(experiment.clone().into())) };
        Some(Self {
            title: challenge.about.clone(),
            source: String::new(),
            experiment: experiment.clone(),
            planned: experiment.clone(),
            steps: vec![Step { text: challenge.task.clone(), activity }],
        })
    }

    /// The generations to train as it opens, so that there is something to see. With `None`, training simply goes on,
    /// since no step counts on how far it has come.
    pub fn head_start(&self) -> Option<u64> {
        let is_free_running = self.steps.iter().filter_map(Step::task).all(|task| matches!(task, Task::Compare(_)));
        (!is_free_running).then_some(u64::from(self.experiment.challenge.is_none()))
    }
}
