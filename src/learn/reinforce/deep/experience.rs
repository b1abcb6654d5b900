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
    player::deep::Position,
};

/// Moves that one thread makes in a row, so also the longest game in training.
const STINT: usize = 500;

/// A position met in play.
#[derive(Clone, Copy)]
pub struct Sample {
    pub position: Position,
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
struct Stint {
    seed: Seed,
    /// The best move and the one made, counted among those on offer.
    choices: Vec<(u16, u16)>,
}

/// Plays a stint, either for the first time or again.
struct Walk {
    seed: Seed,
    games: u64,
    position: Position,
}

impl Walk {
    fn new(rules: &Rules, seed: Seed) -> Result<Self> {
        let mut games = 0;
        let position = next_game(rules, seed, &mut games)?;
        Ok(Self { seed, games, position })
    }

    /// Says whether the same game goes on.
    fn advance(&mut self, rules: &Rules, placement: Placement) -> Result<bool> {
        self.position.game.play(rules, Move::Place(placement));
        self.position.just_held = placement.hold;
        let goes_on = self.position.game.status == Status::Playing;
        if !goes_on {
            self.position = next_game(rules, self.seed, &mut self.games)?;
        }
        Ok(goes_on)
    }
}

/// Passes over games that are lost before their first move, and counts them all in `games`.
fn next_game(rules: &Rules, seed: Seed, games: &mut u64) -> Result<Position> {
    for _ in 0..10_000 {
        let game = Game::new(rules, seed.child(*games));
        *games += 1;
        if game.status == Status::Playing {
            return Ok(Position::of(rules, &game));
        }
    }
    Err(Error::Input(format!(
        "there is nothing to learn from: in a well of {}x{} the first piece has no move",
        rules.width, rules.height
    )))
}

/// Refuses rules under which no game gets going.
pub fn require_moves(rules: &Rules) -> Result<()> {
    Walk::new(rules, Seed(0)).map(drop)
}

/// How much was played.
#[derive(Clone, Copy, Default)]
pub struct Played {
    pub games: u64,
    pub pieces: u64,
}

/// The newest play, oldest first.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Memory(VecDeque<Arc<Stint>>);

impl Memory {
    /// Plays `count` moves on all threads. Each thread asks `judge` for a function that gives the
    /// moves on offer in a position, and their values.
    pub fn collect<J: FnMut(&Position, &mut Vec<Placement>, &mut Vec<f32>)>(
        &mut self,
        arena: &Arena,
        count: usize,
        exploration: Exploration,
        judge: impl Fn() -> J + Sync,
    ) -> Result<Played> {
        let play = |index: usize| {
            let seed = arena.seed(Stream::Learning).child(0).child(index as u64);
            let (mut walk, mut rng, mut judge) = (Walk::new(arena.rules, seed)?, seed.rng(), judge());
            let (mut choices, mut placements, mut values) = (Vec::new(), Vec::new(), Vec::new());
            for _ in 0..STINT.min(count - index * STINT) {
                arena.stop.check()?;
                judge(&walk.position, &mut placements, &mut values);
                let made = exploration.pick(&values, &mut rng);
                choices.push((greediest(&values) as u16, made as u16));
                walk.advance(arena.rules, placements[made])?;
            }
            Ok((Arc::new(Stint { seed, choices }), walk.games))
        };
        let stints = (0..count.div_ceil(STINT)).into_par_iter().map(play).collect::<Result<Vec<_>>>()?;
        let games = stints.iter().map(|(_, games)| games).sum();
        self.0.extend(stints.into_iter().map(|(stint, _)| stint));
        Ok(Played { games, pieces: count as u64 })
    }

    /// Forgets the oldest play, for as long as `count` moves are left.
    pub fn keep(&mut self, count: usize) {
        let mut held: usize = self.0.iter().map(|stint| stint.choices.len()).sum();
        while let Some(oldest) = self.0.pop_front_if(|oldest| held - oldest.choices.len() >= count) {
            held -= oldest.choices.len();
        }
    }

    /// In the order played. There is at least one.
    pub fn samples(&self, arena: &Arena) -> Result<Vec<Sample>> {
        let damaged = || Error::input("the checkpoint's memory of play does not fit its rules");
        let replay = |stint: &Arc<Stint>| {
            arena.stop.check()?;
            let (mut walk, mut offered) = (Walk::new(arena.rules, stint.seed)?, Vec::new());
            let mut samples = Vec::with_capacity(stint.choices.len());
            for (&(best, made), count) in stint.choices.iter().zip(1..) {
                offered.clear();
                walk.position.game.for_each_placement(arena.rules, |placement| offered.push(placement));
                let pick = |index: u16| offered.get(usize::from(index)).copied().ok_or_else(damaged);
                let (position, best, made) = (walk.position, pick(best)?, pick(made)?);
                let continues = walk.advance(arena.rules, made)? && count < stint.choices.len();
                samples.push(Sample { position, best, made, continues });
            }
            Ok(samples)
        };
        let samples = self.0.par_iter().map(replay).collect::<Result<Vec<_>>>()?.concat();
        if samples.is_empty() { Err(damaged()) } else { Ok(samples) }
    }
}
