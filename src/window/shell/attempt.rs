//! How the run on view stands against its challenge: a rough figure while it trains, and a verdict when it rests.

use super::LiveRun;
use crate::{
    base::Result,
    lab::{
        Exam, Rating,
        lesson::{Outcome, Plot},
    },
    learn::Id,
    window::jobs::Latest,
};

#[derive(Default)]
pub struct Attempt {
    /// By the champion and its step.
    rating: Latest<(Id, u64, Exam), (Exam, Rating)>,
    /// Whether the last verdict has been handed on.
    is_recorded: bool,
}

impl Attempt {
    /// The last verdict stops being one as soon as training goes on.
    pub fn rating(&self) -> Option<(Rating, bool)> {
        let &(exam, rating) = self.rating.answer()?;
        let is_current = !self.rating.is_busy() && self.rating.asked().is_some_and(|asked| asked.2 == exam);
        Some((rating, exam == Exam::VERDICT && is_current))
    }

    pub(super) fn advance(&mut self, run: &LiveRun) -> Result<()> {
        let record = &run.status.record;
        let Some(challenge) = &record.experiment.challenge else { return Ok(()) };
        self.rating.poll()?;
        let Some(champion) = &record.progress.champion else { return Ok(()) };
        let is_training = run.status.training() || run.status.stepping;
        let exam = if is_training { Exam::PROGRESS } else { Exam::VERDICT };
        let question = (champion.individual.id, champion.step, exam);
        let was_verdict = self.rating.asked().is_some_and(|asked| asked.2 == Exam::VERDICT);
        if self.rating.is_new(&question) && (!is_training || was_verdict || self.rating.has_rested(true)) {
            let (challenge, player, record) = (challenge.clone(), champion.individual.player.clone(), record.clone());
            self.is_recorded = false;
            self.rating.ask_in_parts(question, move |stop, _| {
                challenge.admits(&record)?;
                Ok((exam, challenge.rate(&*player, exam, stop)?))
            });
        }
        Ok(())
    }

    /// Once for each verdict: the challenge's name, the stars, and what goes on the page to hand in.
    pub(super) fn take_verdict(&mut self, run: &LiveRun) -> Option<(String, usize, Outcome)> {
        let (rating, _) = self.rating().filter(|(_, is_verdict)| *is_verdict && !self.is_recorded)?;
        let challenge = run.record().experiment.challenge.as_ref()?;
        self.is_recorded = true;
        let sentence = challenge.verdict_in_words(&rating, Exam::VERDICT);
        Some((
            challenge.name.clone(),
            rating.stars,
            Outcome { sentence, is_usual: true, plot: Plot::of_run(run.record()) },
        ))
    }
}
