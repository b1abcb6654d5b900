//! Play that is kept to learn from. Only seeds and choices are stored: the positions follow.

use std::{collections::VecDeque, sync::Arc};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    base::{Error, Result, Seed},
    game::{Game, Move, Placement, Rules, Status},
    learn::{
        Arena, Stream,
        reinforce::exploration::{Exploration, greediest},
    },
    player::deep::Observation,
};

/// Moves that one thread makes in a row, so also the longest game in training.
const ROLLOUT: usize = 500;

/// A position met in play.
#[derive(Clone, Copy)]
pub struct Sample {
    pub observation: Observation,
    /// The move that seemed best, and the one that was made.
    pub best: Placement,
    pub made: Placement,
    /// Whether the next sample is the position that `made` led to.
    pub continues: bool,
}

impl Sample {
    pub fn explored(&self) -> bool {
        self.best != self.made
    }
}

/// Games one after another, each from the next child of the seed.
#[derive(Serialize, Deserialize)]
struct Rollout {
    seed: Seed,
    /// The best move and the one made, counted among those on offer.
    choices: Vec<(u16, u16)>,
}

/// Plays a rollout, either for the first time or again.
struct Environment {
    seed: Seed,
    games: u64,
    observation: Observation,
}

impl Environment {
    fn new(rules: &Rules, seed: Seed) -> Result<Self> {
        let mut games = 0;
        let observation = next_game(rules, seed, &mut games)?;
        Ok(Self { seed, games, observation })
    }

    /// Says whether the same game goes on.
    fn advance(&mut self, rules: &Rules, placement: Placement) -> Result<bool> {
        self.observation.game.play(rules, Move::Place(placement));
        self.observation.just_held = placement.hold;
        let goes_on = self.observation.game.status == Status::Playing;
        if !goes_on {
            self.observation = next_game(rules, self.seed, &mut self.games)?;
        }
        Ok(goes_on)
    }
}

/// Passes over games that are lost before their first move, and counts them all in `games`.
fn next_game(rules: &Rules, seed: Seed, games: &mut u64) -> Result<Observation> {
    for _ in 0..10_000 {
        let game = Game::new(rules, seed.child(*games));
        *games += 1;
        if game.status == Status::Playing {
            return Ok(Observation::of(rules, &game));
        }
    }
    Err(Error::Input(format!(
        "there is nothing to learn from: in a well of {}x{} the first piece has no move",
        rules.width, rules.height
    )))
}

/// Refuses rules under which no game gets going.
pub fn require_moves(rules: &Rules) -> Result<()> {
    Environment::new(rules, Seed(0)).map(drop)
}

/// How much was played.
#[derive(Clone, Copy, Default)]
pub struct Played {
    pub games: u64,
    pub pieces: u64,
}

/// The newest play, oldest first.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct ReplayBuffer(VecDeque<Arc<Rollout>>);

impl ReplayBuffer {
    /// Plays `count` moves on all threads. Each thread asks `evaluator` for a function that gives the
    /// moves on offer in a position, and their values.
    pub fn collect<J: FnMut(&Observation, &mut Vec<Placement>, &mut Vec<f32>)>(
        &mut self,
        arena: &Arena,
        count: usize,
        exploration: Exploration,
        evaluator: impl Fn() -> J + Sync,
    ) -> Result<Played> {
        // Another world deals other pieces from the same seeds, so older play could not be played again.
        if arena.has_new_world() {
            self.0.clear();
        }
        arena.stop.begin("practice moves", count as u64);
        let play = |index: usize| {
            let seed = arena.seed(Stream::Learning).child(0).child(index as u64);
            let mut environment = Environment::new(arena.rules, seed)?;
            let mut rng = seed.rng();
            let mut evaluator = evaluator();
            let mut choices = Vec::new();
            let mut placements = Vec::new();
            let mut values = Vec::new();
            for _ in 0..ROLLOUT.min(count - index * ROLLOUT) {
                arena.stop.check()?;
                evaluator(&environment.observation, &mut placements, &mut values);
                let made = exploration.pick(&values, &mut rng);
                choices.push((greediest(&values) as u16, made as u16));
                environment.advance(arena.rules, placements[made])?;
            }
            arena.stop.advance(choices.len() as u64);
            Ok((Arc::new(Rollout { seed, choices }), environment.games))
        };
        let rollouts = (0..count.div_ceil(ROLLOUT)).into_par_iter().map(play).collect::<Result<Vec<_>>>()?;
        let games = rollouts.iter().map(|(_, games)| games).sum();
        self.0.extend(rollouts.into_iter().map(|(rollout, _)| rollout));
        Ok(Played { games, pieces: count as u64 })
    }

    /// Forgets the oldest play, for as long as `count` moves are left.
    pub fn keep(&mut self, count: usize) {
        let mut held: usize = self.0.iter().map(|rollout| rollout.choices.len()).sum();
        while let Some(oldest) = self.0.pop_front_if(|oldest| held - oldest.choices.len() >= count) {
            held -= oldest.choices.len();
        }
    }

    /// In the order played. There is at least one.
    pub fn samples(&self, arena: &Arena) -> Result<Vec<Sample>> {
        let damaged = || Error::input("the checkpoint's memory of play does not fit its rules");
        let replay = |rollout: &Arc<Rollout>| {
            arena.stop.check()?;
            let mut environment = Environment::new(arena.rules, rollout.seed)?;
            let mut offered = Vec::new();
            let mut samples = Vec::with_capacity(rollout.choices.len());
            for (&(best, made), count) in rollout.choices.iter().zip(1..) {
                offered.clear();
                environment.observation.game.for_each_placement(arena.rules, |placement| offered.push(placement));
                let pick = |index: u16| offered.get(usize::from(index)).copied().ok_or_else(damaged);
                let observation = environment.observation;
                let best = pick(best)?;
                let made = pick(made)?;
                let continues = environment.advance(arena.rules, made)? && count < rollout.choices.len();
                samples.push(Sample { observation, best, made, continues });
            }
            Ok(samples)
        };
        let samples = self.0.par_iter().map(replay).collect::<Result<Vec<_>>>()?.concat();
        if samples.is_empty() { Err(damaged()) } else { Ok(samples) }
    }
}
