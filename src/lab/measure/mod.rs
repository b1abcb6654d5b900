//! Measuring players: evaluation, statistics, leagues, rare losses, mutants, landscapes and lines of descent.

mod class;
mod comparison;
mod descent;
mod description;
mod evaluation;
mod genes;
mod home_and_away;
pub mod landscape;
mod league;
mod mutants;
mod probe;
mod rating;
pub mod splitting;
pub mod statistics;
mod story;
mod turning_points;

pub use class::{Class, Entry};
pub use comparison::{Comparison, Measure};
pub use descent::{Ancestor, AncestorGames, Descent, KeyMutation, WeightHistory, gene_changes};
pub use evaluation::{Evaluation, LinesPerLoss};
pub use genes::genes_like;
pub use home_and_away::HomeAndAway;
pub use league::League;
pub use mutants::{Fate, MutantBatch, ShownMutant};
pub use probe::{Probe, ProbeScore};
pub use rating::{Exam, Rating};

pub use description::{Contrast, Description, Relation};
pub use story::StoryLine;
pub use turning_points::{TurningPoint, turning_points};
