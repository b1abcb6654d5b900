//! A run as a chart sees it.

use super::{History, RunRecord};
use crate::learn::Method;

/// What a chart needs of a run, without its folder.
pub struct Curves<'a> {
    pub method: &'a Method,
    pub history: &'a History,
    /// A level to draw across the chart, and its name.
    pub benchmark: Option<(String, f64)>,
    /// What was changed by hand, by the step in which it took or is about to take effect.
    pub captions: Vec<(u64, String)>,
}

impl RunRecord {
    pub fn curves(&self) -> Curves<'_> {
        let mut captions = self.experiment.captions();
        captions.retain(|(step, _)| *step <= self.progress.step + 1);
        Curves {
            method: self.experiment.method,
            history: &self.history,
            benchmark: self.progress.benchmark.clone(),
            captions,
        }
    }
}
