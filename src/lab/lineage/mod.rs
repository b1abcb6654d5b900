//! What a run remembers of its past: every birth, its milestones, and states to go back to.

mod births;
mod descent;
mod families;
mod genealogy;
mod journal;
mod milestones;
mod phylogeny;
mod population;
mod rewind;

pub use births::{BirthLog, Lineage};
pub use descent::{Ancestor, Descent, KeyMutation, Trials, WeightHistory, gene_changes};
pub use families::HUES;
pub use genealogy::{Genealogy, Generation, Place, TreeNode};
pub use milestones::{Milestone, MilestoneKind, MilestoneTracker};
pub use population::Population;
pub(super) use rewind::StateLog;

use crate::{learn::HISTORY_BUDGET, settings::Settings};

/// The bytes that births may take, and those that saved states may.
fn budgets(settings: &Settings) -> (u64, u64) {
    let bytes = (settings.get(&HISTORY_BUDGET) * f64::from(1 << 20)) as u64;
    (bytes / 4 * 3, bytes / 4)
}
