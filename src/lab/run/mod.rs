//! One run: its experiment, its folder, its training and champion, and going back to its past steps.

mod assignment;
mod branch;
mod budget;
mod challenge;
mod champion;
mod checkpoint;
mod curves;
mod editing;
mod events;
mod experiment;
mod folder;
mod future;
mod keys;
mod metrics;
mod naming;
mod past;
mod preset;
mod recall;
mod record;
mod redesign;
mod rewind;
mod rivals;
mod rows;
mod schedule;
mod step;
mod trainer;
mod training;
mod worlds;

pub use assignment::Assignment;
pub use branch::{Branch, branch_names, branches_of, new_branch_folder, original_of};
pub use challenge::{Challenge, Goal, Skill};
pub use curves::Curves;
pub use experiment::{ChosenParent, Experiment, SliderMove};
pub use folder::{
    CHAMPION, CHECKPOINT, EXPERIMENT, METRICS, delete_run, folder_name, holds_run, is_run_file, unused_folder,
};
pub use future::Future;
pub use keys::{ISLAND_NAMES, MOST_ISLANDS, key};
pub use metrics::{Row, read_rows};
pub use preset::{PRESETS, add_preset};
pub use record::{Progress, RunRecord};
pub use rivals::{Release, Rival};
pub use rows::{History, extremes};
pub use schedule::{Cancelled, Change, Schedule};
pub use trainer::{LastStep, Trainer, TrainerStatus};
pub use training::Run;
pub use worlds::Island;
