//! Experiments, the trainer that runs one, run folders, evaluation and statistics.

mod actor;
mod checkpoint;
mod comparison;
mod endurance;
mod evaluation;
mod experiment;
mod folder;
mod leaders;
mod metrics;
mod pilot;
mod playback;
mod preset;
mod record;
mod run;
pub mod statistics;
pub mod study;
mod thing;
mod trainer;

pub use actor::Actor;
pub use comparison::{Comparison, Measure};
pub use endurance::{Budget, Endurance};
pub use evaluation::Evaluation;
pub use experiment::{Change, Experiment, Guest};
pub use folder::{CHAMPION, CHECKPOINT, METRICS, holds_run, is_run_file, unused_folder};
pub use leaders::{Leader, Leaders};
pub use metrics::{History, Row};
pub use pilot::{Control, Pilot};
pub use playback::{Analysis, FRAMES_PER_SECOND, Frame, Playback};
pub use preset::{PRESETS, add_preset};
pub use record::{Progress, RunRecord};
pub use run::Run;
pub use thing::{Thing, find_player};
pub use trainer::{Status, Trainer};
