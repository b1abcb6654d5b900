//! How far the user has come in a lesson.

use super::{LiveRun, Pace, Proposal, Request, Shell, USUAL_SPEED};
use crate::{
    lab::{Experiment, Lesson, study::Findings},
    learn::StepKind,
};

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
    /// With the value that came out ahead, unless they tied.
    Finished(Option<usize>),
}

pub struct LiveLesson {
    pub lesson: Lesson,
    pub part: LessonPart,
    pub guess: usize,
}

impl LiveLesson {
    /// It starts from the lesson's own settings, whatever has been moved since, and from the user's seed.
    pub fn proposal(&self, run: &LiveRun) -> Proposal {
        let Lesson { setting, values, steps, criterion, experiment, .. } = self.lesson.clone();
        let base = Experiment { seed: Some(run.record().seed()), ..experiment };
        Proposal { setting, values, steps, from_now: false, criteria: vec![criterion], base: Some(base.into()) }
    }

    /// Takes in how the comparison on view is going. Once that is not its own, the experiment is offered again.
    pub fn follow(&mut self, proposal: &Proposal, is_busy: bool, findings: Option<&Findings>) {
        if self.part == LessonPart::Comparing {
            let is_own = proposal.base.is_some() && proposal.values == self.lesson.values;
            self.part = match findings {
                Some(findings) if is_own => LessonPart::Finished(self.lesson.outcome(findings)),
                None if is_own && is_busy => LessonPart::Comparing,
                _ => LessonPart::Trying,
            };
        }
    }

    /// The setting that it asks the user to move.
    pub fn pointed(&self) -> Option<&'static str> {
        (self.part == LessonPart::Trying).then_some(self.lesson.setting.name)
    }
}

impl Shell {
    pub(super) fn guide(&mut self, action: LessonAction) {
        match (action, &mut self.lesson, &self.runs.current) {
            (LessonAction::Begin(lesson), ..) => {
                // Its words count on the window as it opens, whatever the user had made of it.
                (self.pace, self.speed) = (Pace::default(), USUAL_SPEED);
                self.next.when(lesson.experiment.method.step_kind == StepKind::Generation, Request::Generation);
                self.screen.search.clear();
                self.runs.overlays.clear();
                self.previews.focus = Some(lesson.setting.name);
                self.lesson = Some(LiveLesson { lesson: *lesson, part: LessonPart::Guessing, guess: 0 });
            }
            (LessonAction::Guess(guess), Some(live), _) => {
                live.guess = guess;
                live.part = LessonPart::Trying;
            }
            (LessonAction::RunExperiment, Some(live), Some(run)) => {
                live.part = LessonPart::Comparing;
                self.next.push(live.proposal(run));
            }
            _ => self.lesson = None,
        }
    }
}
