use serde::{Deserialize, Serialize};

use crate::{
    base::is_default,
    learn::{Individual, Judging},
};

/// A step's best by training fitness.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Leader {
    pub step: u64,
    #[serde(rename = "member")]
    pub individual: Individual,
    #[serde(rename = "trial")]
    pub judging: Judging,
    /// Its rank in its step. The best of an island may not be the best of all.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rank: u32,
}

/// Past leaders, oldest first, thinned so that there are never more than about a hundred, and
/// fewer if they are heavy.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Leaders(Vec<Leader>);

impl Leaders {
    pub fn push(&mut self, leader: Leader) {
        /// About half of what all the leaders may weigh.
        const BYTES: usize = 8 << 20;
        let now = leader.step;
        let evenly_spaced = (BYTES / leader.individual.player.bytes().max(1)).clamp(2, 64) as u64;
        let stride = now.div_ceil(evenly_spaced).next_power_of_two();
        self.0.push(leader);
        // Most of the change comes early, so those steps are kept however long the run.
        self.0.retain(|Leader { step, .. }| {
            *step <= evenly_spaced / 4 || step.is_power_of_two() || step.is_multiple_of(stride) || *step == now
        });
    }

    pub fn only_newest(&self) -> Self {
        Self(self.0.last().into_iter().cloned().collect())
    }

    /// The leaders from before `later` begins, followed by `later`.
    pub fn before(&self, later: &Self) -> Self {
        let earlier = self.0.iter().filter(|leader| later.0.first().is_some_and(|first| leader.step < first.step));
        Self(earlier.chain(&later.0).cloned().collect())
    }

    pub fn all(&self) -> &[Leader] {
        &self.0
    }

    pub fn nearest(&self, step: u64) -> Option<&Leader> {
        self.0.iter().min_by_key(|leader| leader.step.abs_diff(step))
    }
}
