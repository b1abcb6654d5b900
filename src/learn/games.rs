//! The one runner of games, for training, validation and every measurement.

use rayon::prelude::*;

use crate::{
    base::{Seed, Stop},
    game::{Cap, Duel, DuelEvent, Game, Move, Rules},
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
        self.stop.advance(1);
        game
    }

    /// Plays one duel until it ends or is stopped. The rules are for two.
    pub fn duel(&self, players: [&dyn Player; 2], number: u64) -> Duel {
        self.watched_duel(players, self.seed.child(number), |_, _| {})
    }

    /// The same from its own seed. `watch` sees the duel once the sides have chosen, and after each event.
    pub fn watched_duel(
        &self,
        players: [&dyn Player; 2],
        seed: Seed,
        mut watch: impl FnMut(&Duel, Option<(usize, DuelEvent)>),
    ) -> Duel {
        let mut duel = Duel::new(self.rules, seed);
        let mut thinkers = players.map(|player| player.thinker(self.rules));
        while duel.result().is_none() && !self.stop.requested() {
            for side in duel.choosing() {
                match thinkers[side].choose(&duel.games[side], self.stop) {
                    Some(Move::Place(placement)) => duel.choose(self.rules, side, placement, 0),
                    _ if self.stop.requested() => return duel,
                    _ => duel.give_up(side),
                }
            }
            watch(&duel, None);
            let event = duel.advance(self.rules);
            watch(&duel, event);
        }
        duel
    }

    /// `each` duels of `player` against every rival in turn, on all threads. After a stop some are unfinished.
    pub fn duels(&self, player: &dyn Player, rivals: &[&dyn Player], each: u64) -> Vec<Duel> {
        self.numbered_duels(rivals.len() as u64 * each, |number| [player, rivals[(number / each) as usize]]).collect()
    }

    /// The first `count` duels, in order and on all threads. `sides` names the players of each number.
    pub fn numbered_duels<'p>(
        &self,
        count: u64,
        sides: impl Fn(u64) -> [&'p dyn Player; 2] + Send + Sync,
    ) -> impl IndexedParallelIterator<Item = Duel> {
        let numbers = (0..count as usize).into_par_iter().with_max_len(1);
        numbers.map(move |number| self.duel(sides(number as u64), number as u64))
    }

    /// The first `count` numbers, shared among all threads. None is given out after a stop.
    pub fn numbers(&self, count: u64) -> impl ParallelIterator<Item = u64> {
        // One at a time, since one game may last a thousand times as long as the next.
        let numbers = (0..count as usize).into_par_iter().with_max_len(1);
        numbers.map(|number| number as u64).take_any_while(|_| !self.stop.requested())
    }
}
