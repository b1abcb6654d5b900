use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{
    replay_buffer::{Played, Sample},
    settings::{GAMES, LEARNING_RATE, MAX_PIECES, SCHEDULE},
};
use crate::{
    base::{Error, Result, numbers::brief},
    diagram::Diagram,
    game::Cap,
    learn::{Arena, GameRecord, Id, Individual, Judging, Snapshot, Stream},
    net::deep::{Adam, Architecture, Batch, Gradient, Network, Target},
    player::{Player, Rewards},
};

/// A network in training.
#[derive(Clone, Serialize, Deserialize)]
pub struct Model {
    pub network: Arc<Network>,
    adam: Adam,
}

impl Model {
    pub fn new(network: Arc<Network>) -> Self {
        Self { network, adam: Adam::default() }
    }

    /// The `index`th network of a run, untrained.
    pub fn untrained(arena: &Arena, architecture: Architecture, index: usize) -> Self {
        Self::new(Arc::new(Network::new(architecture, &mut arena.seed(Stream::Learning).child(index as u64).rng())))
    }

    /// One step of Adam on one batch. Gives the loss before it.
    pub fn train_step<E: Sync>(
        &mut self,
        arena: &Arena,
        examples: &[E],
        write: impl Fn(&E, &mut Batch) -> Target + Sync,
    ) -> Result<f64> {
        arena.stop.check()?;
        arena.stop.advance(examples.len() as u64);
        self.descend(arena, &self.network.gradient(examples, write), arena.get(&LEARNING_RATE))
    }

    /// Gives the gradient's loss.
    pub fn descend(&mut self, arena: &Arena, gradient: &Gradient, rate: f64) -> Result<f64> {
        if !gradient.loss.is_finite() {
            return Err(Error::Failure(format!("training diverged in step {}; try a lower learning_rate", arena.step)));
        }
        self.adam.descend(Arc::make_mut(&mut self.network), gradient, rate as f32);
        Ok(gradient.loss)
    }
}

/// The learning rate, falling evenly to a hundredth.
pub fn scheduled_rate(arena: &Arena) -> f64 {
    let left = 1.0 - (arena.step - 1) as f64 / arena.get(&SCHEDULE) as f64;
    arena.get(&LEARNING_RATE) * left.max(0.01)
}

/// The bytes that `networks` of this architecture and a memory of `samples` take.
pub fn bytes_needed(architecture: &Architecture, networks: usize, samples: usize) -> u64 {
    // A run keeps about a hundred past leaders.
    const COPIES: u64 = 128;
    4 * COPIES * (networks * architecture.weight_count()) as u64 + 2 * size_of::<Sample>() as u64 * samples as u64
}

/// Tries the player on fresh games, and describes the step by them.
pub fn report(arena: &Arena, player: Arc<dyn Player>, fitness: Rewards, practice: Played) -> Result<Snapshot> {
    let judging = Judging { world: arena.world, ..Judging::new(Cap::pieces(arena.get(&MAX_PIECES)), fitness) };
    arena.stop.begin("test games", arena.get(&GAMES));
    let games = arena.play(&*player, &judging, arena.seed(Stream::Games), arena.get(&GAMES))?;
    let scores = games.iter().map(|game| game.fitness).collect();
    let newborn = Individual::newborn(Id { step: arena.step, index: 0 }, player, Vec::new());
    let individual = Individual { fitness: GameRecord::mean_fitness(&games), games, ..newborn };
    let tried = Snapshot::of_population(Arc::new([individual]), judging);
    Ok(Snapshot { scores, games: tried.games + practice.games, pieces: tried.pieces + practice.pieces, ..tried })
}

pub fn mean(values: &[f32]) -> f64 {
    values.iter().map(|&value| f64::from(value)).sum::<f64>() / values.len().max(1) as f64
}

/// How the values that the network was fitted to are spread.
pub fn histogram(targets: &[f32]) -> Diagram {
    const BINS: usize = 12;
    let (low, high) =
        targets.iter().fold((f32::MAX, f32::MIN), |(low, high), &value| (low.min(value), high.max(value)));
    if low >= high {
        return Diagram::Nothing;
    }
    let (width, mut shares) = ((high - low) / BINS as f32, [0.0; BINS]);
    for value in targets {
        shares[(((high - value) / width) as usize).min(BINS - 1)] += 100.0 / targets.len() as f32;
    }
    let labels: Vec<_> = (0..BINS).map(|bin| brief((high - width * (bin as f32 + 0.5)).into())).collect();
    Diagram::labelled_bars("The values that it was fitted to, in % of its positions", &labels, &shares)
}
