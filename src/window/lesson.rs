//! How far the user has come in a lesson.

use super::{
    compare::{Proposal, SideBySide},
    live_run::LiveRun,
};
use crate::lab::{Experiment, Lesson};

pub enum LessonAction {
    Begin(Box<Lesson>),
    Guess(usize),
    RunExperiment,
    End,
}

#[derive(Clone, Copy, PartialEq)]
pub enum LessonPart {
    Guessing,
    Trying,
    Comparing,
}

pub struct LiveLesson {
    pub lesson: Lesson,
    pub part: LessonPart,
    pub guess: usize,
}

impl LiveLesson {
    pub fn new(lesson: Lesson) -> Self {
        Self { lesson, part: LessonPart::Guessing, guess: 0 }
    }

    /// It starts from the lesson's own settings, whatever has been moved since, and from the user's seed.
    pub fn proposal(&self, run: &LiveRun) -> Proposal {
        let Lesson { setting, values, steps, gauge, experiment, .. } = self.lesson.clone();
        let base = Experiment { seed: Some(run.record().seed()), ..experiment };
        Proposal { setting, values, steps, from_now: false, gauges: vec![gauge], base: Some(base.into()) }
    }

    /// Whether `comparison` is its own, as it set it up.
    pub fn owns(&self, comparison: &SideBySide) -> bool {
        comparison.proposal.base.is_some() && comparison.proposal.values == self.lesson.values
    }

    /// The setting that it asks the user to move.
    pub fn pointed(&self) -> Option<&'static str> {
        (self.part == LessonPart::Trying).then_some(self.lesson.setting.name)
    }
}
