//! The one runner of games, for training, validation and every measurement.

use rayon::prelude::*;

use crate::{
    base::{Seed, Stop},
    game::{Cap, Game, Rules},
    player::Player,
};

/// A numbered series of games. Each number gives the same pieces to every player, on any thread.
#[derive(Clone, Copy)]
pub struct Games<'a> {
    pub rules: &'a Rules,
    pub cap: Cap,
    pub seed: Seed,
    pub stop: &'a Stop,
}

impl Games<'_> {
    /// Plays one game until it ends, reaches the cap or is stopped.
    pub fn play(&self, player: &dyn Player, number: u64) -> Game {
        let mut game = Game::new(self.rules, self.seed.child(number));
        player.play(self.rules, &mut game, self.cap, self.stop);
        game
    }

    /// The first `count` numbers, shared among all threads. None is given out after a stop.
    pub fn numbers(&self, count: u64) -> impl ParallelIterator<Item = u64> {
        // One at a time, since one game may last a thousand times as long as the next.
        let numbers = (0..count as usize).into_par_iter().with_max_len(1);
        numbers.map(|number| number as u64).take_any_while(|_| !self.stop.requested())
    }
}
