use std::{fmt, sync::Arc};

use serde::{Deserialize, Serialize};

use super::Judging;
use crate::{
    base::{Seed, is_default},
    diagram::Diagram,
    game::{Game, Tally},
    player::Player,
};

/// What one step did, and what to show of it. [`Arena::rank`](super::Arena::rank) makes one.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Snapshot {
    /// Best first, so the first is the leader. A learner with no population gives its one player.
    pub(crate) individuals: Arc<[Individual]>,
    /// How the individuals' games were judged, and how the leader is to be validated.
    pub(crate) judging: Judging,
    /// The same for each island, if the population is split. `judging` is then that of the leader's.
    pub(crate) islands: Vec<Judging>,
    /// Each individual's fitness, or with no population, each game's result. Never empty.
    pub(crate) scores: Vec<f64>,
    /// The games played in this step.
    pub(crate) games: u64,
    pub(crate) pieces: u64,
    /// A value for each of [`Learner::COLUMNS`](super::Learner::COLUMNS).
    pub(crate) columns: Vec<f64>,
    /// A level worth drawing across the chart, such as a known optimum, and its name.
    pub(crate) benchmark: Option<(&'static str, f64)>,
    /// The learner's own state, such as a search distribution or species.
    pub(crate) view: Diagram,
    /// A player to be validated in the leader's place, such as the mean of a search distribution.
    pub(crate) contender: Option<Arc<dyn Player>>,
    /// The species of each individual, if they differ in shape. These are then the families.
    pub(crate) species: Vec<u32>,
}

impl Snapshot {
    /// The players and their fitness, best first.
    pub fn ranking(&self) -> impl Iterator<Item = (&Arc<dyn Player>, f64)> {
        self.individuals.iter().map(|individual| (&individual.player, individual.fitness))
    }

    /// With a value for each of [`Learner::COLUMNS`](super::Learner::COLUMNS), to log and to chart.
    #[must_use]
    pub fn with_columns(self, columns: Vec<f64>) -> Self {
        Self { columns, ..self }
    }
}

impl Snapshot {
    /// Of a learner with no population, whose player explored or changed during the games that gave `scores`.
    pub(crate) fn of_one(step: u64, player: Arc<dyn Player>, judging: Judging, scores: Vec<f64>, pieces: u64) -> Self {
        let fitness = scores.iter().sum::<f64>() / scores.len() as f64;
        let individual = Individual { fitness, ..Individual::newborn(Id { step, index: 0 }, player, Vec::new()) };
        Self { games: scores.len() as u64, scores, pieces, ..Self::of_population(Arc::new([individual]), judging) }
    }

    pub(crate) fn judging_of(&self, individual: &Individual) -> Judging {
        self.judging.or_of_island(&self.islands, individual)
    }

    pub(crate) fn mean(&self) -> f64 {
        self.scores.iter().sum::<f64>() / self.scores.len() as f64
    }

    /// Of a population that has played its games, ranked best first.
    pub(crate) fn of_population(individuals: Arc<[Individual]>, judging: Judging) -> Self {
        let games = || individuals.iter().flat_map(|individual| &individual.games);
        Self {
            judging,
            islands: Vec::new(),
            scores: individuals.iter().map(|individual| individual.fitness).collect(),
            games: games().count() as u64,
            pieces: games().map(|game| game.pieces).fold(0, u64::saturating_add),
            columns: Vec::new(),
            benchmark: None,
            view: Diagram::Nothing,
            contender: None,
            species: Vec::new(),
            individuals,
        }
    }
}

/// The step in which an individual was born, and its place in the order of birth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Id {
    pub step: u64,
    pub index: usize,
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{}-{}", self.step, self.index + 1)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Individual {
    pub id: Id,
    pub player: Arc<dyn Player>,
    /// The mean over `games`.
    pub fitness: f64,
    /// The games that earned the fitness. Empty if they cannot be played again, because the player
    /// explored or changed during them.
    pub games: Vec<GameRecord>,
    /// The one that gave it more genes comes first. The run's history keeps them, so checkpoints leave them out.
    #[serde(skip)]
    pub parents: Vec<Parent>,
    /// How many of its genes differ from that parent's.
    #[serde(skip)]
    pub changed: u32,
    /// Where it last played. 0 while the population is whole.
    #[serde(default, skip_serializing_if = "is_default")]
    pub island: u8,
    /// The family of the rival that it descends from, or 0.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rival: u32,
}

impl Individual {
    /// One that has not played yet.
    pub fn newborn(id: Id, player: Arc<dyn Player>, parents: Vec<Parent>) -> Self {
        let rival = parents.first().map_or(0, |parent| parent.rival);
        Self { id, player, fitness: 0.0, games: Vec::new(), parents, changed: 0, island: 0, rival }
    }

    pub fn as_parent(&self) -> Parent {
        Parent { id: Some(self.id), player: self.player.clone(), rival: self.rival }
    }
}

#[derive(Clone, Debug)]
pub struct Parent {
    /// `None` if it was picked by hand.
    pub id: Option<Id>,
    pub player: Arc<dyn Player>,
    pub rival: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct GameRecord {
    pub seed: Seed,
    pub fitness: f64,
    pub pieces: u64,
    pub lines: u64,
    #[serde(default)]
    pub fours: u64,
}

impl GameRecord {
    pub fn of(game: &Game, judging: &Judging) -> Self {
        let Tally { pieces, lines, fours, .. } = game.tally;
        Self { seed: game.seed(), fitness: judging.fitness.of(game), pieces, lines, fours }
    }

    pub fn mean_fitness(games: &[Self]) -> f64 {
        games.iter().map(|game| game.fitness).sum::<f64>() / games.len() as f64
    }
}
