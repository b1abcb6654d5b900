//! Runs, their history, measurements and studies. Each folder uses only those before it: `history`, `run`, `measure`,
//! `study`, `lesson`, `playback`.

mod history;
pub mod lesson;
mod measure;
mod openable;
mod playback;
mod run;
pub mod study;
#[cfg(test)]
mod tests;

pub use history::Leader;
pub use lesson::{CHALLENGES, LESSONS, Lesson};
pub use measure::{
    Class, Comparison, Contrast, Description, Entry, Evaluation, Exam, Fate, HomeAndAway, League, LinesPerLoss,
    Measure, MutantBatch, Probe, Rating, Relation, ShownMutant, StoryLine, genes_like, landscape, splitting,
    statistics,
};
pub use openable::{
    Openable, RunAddress, find_experiment, find_in_run, find_named_player, find_player, takes_others_rules,
};
pub use playback::{Census, GenerationPlayback, Outlook, Phase, PlayedGame, PlayedGeneration, Still};
pub use run::{
    Assignment, Branch, CHAMPION, CHECKPOINT, Challenge, Change, ChosenParent, Curves, Experiment, History,
    ISLAND_NAMES, Island, LastStep, METRICS, MOST_ISLANDS, PRESETS, Progress, Release, Row, Run, RunRecord, Schedule,
    SliderMove, Trainer, TrainerStatus, add_preset, branch_names, branches_of, delete_run, holds_run, is_run_file, key,
    new_branch_folder, original_of, unused_folder,
};
pub use study::distinct_names;

/// A run's family tree, and what is measured along it.
pub mod lineage {
    #[cfg(test)]
    pub use super::history::HUES;
    pub use super::{
        history::{Genealogy, Generation, Lineage, Milestone, MilestoneKind, Place, Population, TreeNode},
        measure::{
            Ancestor, AncestorGames, Descent, KeyMutation, TurningPoint, WeightHistory, gene_changes, turning_points,
        },
    };
}
