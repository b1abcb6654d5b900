//! Measuring players: evaluation, statistics, leagues, rare losses, mutants, landscapes and lines of descent.

mod comparison;
mod descent;
mod evaluation;
mod genes;
pub mod landscape;
mod league;
mod mutants;
mod probe;
pub mod splitting;
pub mod statistics;

pub use comparison::{Comparison, Measure};
pub use descent::{Ancestor, Descent, KeyMutation, Trials, WeightHistory, gene_changes};
pub use evaluation::{Evaluation, LinesPerLoss};
pub use genes::genes_like;
pub use league::League;
pub use mutants::{Fate, MutantBatch};
pub use probe::{Probe, ProbeScore};
