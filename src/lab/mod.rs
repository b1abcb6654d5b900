//! Experiments, the trainer that runs one, run folders, evaluation and statistics.

mod assignment;
mod branch;
mod champion;
mod checkpoint;
mod comparison;
mod contest;
mod curves;
mod evaluation;
mod experiment;
mod folder;
mod history;
mod labels;
mod leaders;
pub mod lineage;
mod metrics;
mod openable;
mod preset;
mod record;
mod run;
mod schedule;
pub mod statistics;
mod step;
pub mod study;
#[cfg(test)]
mod tests;
mod trainer;
mod watching;

pub use assignment::Assignment;
pub use branch::{Branch, branches_of, new_branch_folder, original_of};
pub use comparison::{Comparison, Measure};
pub use contest::{Contest, Contestant, Still};
pub use curves::Curves;
pub use evaluation::{Evaluation, LinesPerLoss};
pub use experiment::{ChosenParent, Experiment};
pub use folder::{CHAMPION, CHECKPOINT, METRICS, delete_run, holds_run, is_run_file, unused_folder};
pub use history::History;
pub use labels::distinct_names;
pub use leaders::{Leader, Leaders};
pub use metrics::Row;
pub use openable::{Openable, RunAddress, find_player};
pub use preset::{PRESETS, add_preset};
pub use record::{Progress, RunRecord};
pub use run::Run;
pub use schedule::{Change, Schedule};
pub use trainer::{Trainer, TrainerStatus};
