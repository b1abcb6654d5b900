//! Evolution. Any selection, crossover and mutation works with any list of genes.

mod blueprint;
mod cma;
mod coevolution;
mod cross_entropy;
mod crossover;
pub mod design;
mod differential;
mod genetic;
mod map_elites;
mod mutation;
mod neat;
pub(super) mod population;
mod search;
mod selection;
mod single_parent;
mod spread_log;
mod strategy;
mod tournament;
mod weights;

pub use cma::Cma;
pub use coevolution::Coevolution;
pub use cross_entropy::CrossEntropy;
pub use differential::Differential;
pub use genetic::Genetic;
pub use map_elites::MapElites;
pub use mutation::Mutation;
pub use neat::Neat;
pub use search::Search;
pub use single_parent::SingleParent;
pub use strategy::EvolutionStrategy;
pub use tournament::Tournament;
