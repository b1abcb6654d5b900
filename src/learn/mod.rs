//! Things that improve players. To add a method: one file that implements [`Learner`], one preset,
//! and one line in `METHODS`.

mod arena;
mod cut_offs;
mod evolve;
mod games;
pub mod garbage;
mod islands;
mod judging;
mod method;
pub mod reinforce;
mod snapshot;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use serde::{Serialize, de::DeserializeOwned};

pub use arena::{Arena, Stream};
pub use cut_offs::CutOffs;
pub use evolve::{
    Mutation, Tournament,
    design::{Design, Part},
    population::{GAMES, POPULATION, SHARED_GAMES, START, Start},
};
pub use games::Games;
pub use islands::{MIGRATION, Migration, merged, step_islands};
pub use judging::{Judging, WorldId};
pub use method::{
    HISTORY_BUDGET, MEMORY_LIMIT, Method, StepKind, Stepper, VALIDATION_EVERY, VALIDATION_GAMES, add_learner,
};
pub use snapshot::{GameRecord, Id, Individual, Parent, Snapshot};

use crate::{
    base::{Error, Result},
    diagram::Diagram,
    game::Rules,
    player::Player,
    settings::{Declaration, Settings},
};

pub static METHODS: &[Method] = &[
    Method::of::<evolve::Genetic>(),
    Method::of::<evolve::SingleParent>(),
    Method::of::<evolve::Differential>(),
    Method::of::<evolve::Search<evolve::CrossEntropy>>(),
    Method::of::<evolve::Search<evolve::Cma>>(),
    Method::of::<evolve::EvolutionStrategy>(),
    Method::of::<evolve::Neat>(),
    Method::of::<evolve::MapElites>(),
    Method::of::<evolve::Coevolution>(),
    Method::of::<reinforce::table::OverflowTable>(),
    Method::of::<reinforce::table::LineTable>(),
    Method::of::<reinforce::table::Sliding>(),
    Method::of::<reinforce::deep::FittedValue>(),
    Method::of::<reinforce::deep::Dqn>(),
    Method::of::<reinforce::deep::RiskLearner>(),
    Method::of::<reinforce::deep::SelfPlay>(),
    Method::of::<reinforce::deep::PointsLearner>(),
];

/// A learning method, stepped from outside. The value is its whole state, and goes into checkpoints.
///
/// Each step works on a clone that is kept only if the step completes, so a stopped step changes
/// nothing. Put what is large behind an `Arc`.
pub trait Learner: Clone + Serialize + DeserializeOwned + Send + 'static {
    /// The name by which presets choose this learner.
    const NAME: &'static str;
    /// Two sentences on how it learns, shown in the window.
    const ABOUT: &'static str = "";
    /// What one step is called.
    const STEP: &'static str = "generation";
    /// A learner that leaves its steps called generations is taken to evolve.
    #[doc(hidden)]
    const STEP_KIND: StepKind = match Self::STEP.as_bytes() {
        b"generation" => StepKind::Generation,
        _ => StepKind::Practice,
    };
    /// What a snapshot's scores measure.
    const MEASURE: &'static str = "fitness";
    #[doc(hidden)]
    const LOWER_IS_BETTER: bool = false;
    /// Its own columns in `metrics.csv`, in the order of [`Snapshot::with_columns`].
    const COLUMNS: &'static [&'static str] = &[];
    /// The index of the column that says how much its players differ.
    #[doc(hidden)]
    const DIVERSITY: Option<usize> = None;
    /// The index of the column to chart at first, in place of the scores.
    #[doc(hidden)]
    const CHARTED: Option<usize> = None;

    /// Whether its fitness comes from a [`Tournament`].
    #[doc(hidden)]
    const FIGHTS: bool = false;

    /// Its settings. Read them from the arena in every step, so that changes during a run take effect.
    fn settings() -> Vec<Declaration>;

    /// Refuses rules and settings that it cannot work with, and estimates the bytes that it needs.
    /// Must be quick, however large the estimate.
    fn check(_rules: &Rules, _settings: &Settings) -> Result<u64> {
        Ok(0)
    }

    /// Whether it can take `player` as one of [`Arena::chosen_parents`] in the given step.
    #[doc(hidden)]
    fn accepts_parent(_player: &dyn Player, _step: u64, _rules: &Rules, _settings: &Settings) -> Result<()> {
        Err(Error::Input(format!("the {} learner cannot take in a saved player", Self::NAME)))
    }

    /// Refuses to take what it has learned under the `old` rules on to the `new`.
    #[doc(hidden)]
    fn follows(_old: &Rules, _new: &Rules, _settings: &Settings) -> Result<()> {
        Err(Error::input("it counts on the same rules in every step"))
    }

    /// For each of a generation with this `fitness`, best first, how many children it can expect.
    #[doc(hidden)]
    fn expected_children(_settings: &Settings, _fitness: &[f64]) -> Option<Vec<f64>> {
        None
    }

    /// The most games that one step can play, if that is known beforehand. A challenge's budget needs it.
    #[doc(hidden)]
    fn most_games(_settings: &Settings) -> Option<u64> {
        None
    }

    /// The state before the first step. Must be quick: leave real work to `step`, which can be stopped.
    fn start(arena: &Arena) -> Self;

    /// The last step's individuals that it still has, best first, to show when a run is opened again.
    #[doc(hidden)]
    fn individuals(&self) -> Arc<[Individual]> {
        Arc::new([])
    }

    /// Its state with other individuals, best first. Only a learner with the setting [`MIGRATION`] is asked.
    #[doc(hidden)]
    fn with_individuals(&self, _individuals: Arc<[Individual]>) -> Self {
        self.clone()
    }

    /// The last step's [`Snapshot::view`], if it can still give it when a run is opened again.
    #[doc(hidden)]
    fn view(&self) -> Diagram {
        Diagram::Nothing
    }

    /// Whether a state that was read from a checkpoint is one that it could have been in.
    #[doc(hidden)]
    fn is_sound(&self, _rules: &Rules, _settings: &Settings) -> bool {
        true
    }

    /// One generation or one round, sized at about 0.1 to 2 seconds.
    fn step(&mut self, arena: &Arena) -> Result<Snapshot>;
}
