//! The help's pictures of how the run on view works: the director's teaching shots, one at a time.

use super::LiveRun;
use crate::{
    base::{Error, Result, Stop},
    film::{Reel, director},
    window::jobs::{Job, JobQueue},
};

pub struct Explainer {
    coming: Option<Job<Reel>>,
    /// `None` until it has come.
    pub reel: Option<Result<Reel>>,
    pub shot: usize,
    /// Seconds since that shot came on.
    pub time: f64,
}

impl Explainer {
    pub fn start(run: Option<&LiveRun>) -> Result<Self> {
        let run = run.ok_or_else(|| Error::input("This needs a run: choose a preset, or open one."))?;
        let saved = Job::answered_by(run.trainer.between_steps(|run| run.save().map(|()| run.record.clone())));
        let explain = move |stop: &Stop| Reel::new(&director::explain(&saved.wait()?, stop)?, stop);
        Ok(Self { coming: Some(JobQueue::default().run(explain)), reel: None, shot: 0, time: 0.0 })
    }

    pub fn poll(&mut self) {
        self.reel = Job::take(&mut self.coming).or(self.reel.take());
    }
}
