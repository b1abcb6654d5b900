//! A run as a chart sees it.

use super::{History, Island, RunRecord, key};
use crate::learn::Method;

/// What a chart needs of a run, without its folder.
pub struct Curves<'a> {
    pub method: &'a Method,
    pub history: &'a History,
    /// A level to draw across the chart, and its name.
    pub benchmark: Option<(String, f64)>,
    /// What was changed by hand, by the step in which it took or is about to take effect.
    pub captions: Vec<(u64, String)>,
    /// Each that there has been.
    pub islands: Vec<Island>,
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
            islands: self.islands_so_far(),
        }
    }

    pub fn islands_so_far(&self) -> Vec<Island> {
        let splits = self.experiment.changes.of(key::ISLANDS).filter(|split| split.step <= self.progress.step);
        let mut islands: Vec<Island> = Vec::new();
        for island in splits.flat_map(|split| self.experiment.islands_at(split.step)).filter(|it| it.id() != 0) {
            islands.retain(|known| known.name != island.name);
            islands.push(island);
        }
        islands
    }
}
