//! What a run remembers of its past: every birth, its families, its leaders and its milestones.

mod birth_log;
mod births;
mod families;
mod genealogy;
mod journal;
mod leaders;
mod milestones;
mod phylogeny;
mod population;

pub use birth_log::{BirthLog, is_same_player};
pub use births::{Lineage, fingerprint};
pub use families::{FIRST_RIVAL, HUES};
pub use genealogy::{Genealogy, Generation, Place, TreeNode};
pub use journal::Journal;
pub use leaders::{Leader, Leaders};
pub use milestones::{Discovery, Milestone, MilestoneKind, MilestoneTracker};
pub use population::Population;
