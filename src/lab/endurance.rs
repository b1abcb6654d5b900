//! Measuring a player that hardly ever loses: game after game, until a budget is spent.

use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::Evaluation;
use crate::{
    base::{Seed, Stop},
    game::{Cap, Game, Rules},
    learn::Stream,
    player::Player,
};

/// A budget in pieces is cut into shares of at least this many, whatever the threads. Each share ends
/// with a game cut off, and starts in an empty well, which flatters a player if it happens often.
const SMALLEST_SHARE: u64 = 250_000;
const MOST_SHARES: u64 = 256;
/// Progress is told, and the clock is read, about this often.
const SLICE: Duration = Duration::from_millis(20);

#[derive(Clone, Copy, Debug)]
pub enum Budget {
    Pieces(u64),
    Time(Duration),
}

pub struct Endurance<'a> {
    pub player: &'a dyn Player,
    pub rules: &'a Rules,
    pub cap: Cap,
    pub seed: Seed,
    pub budget: Budget,
    /// Ends it early. What has been played still counts.
    pub stop: &'a Stop,
}

impl Endurance<'_> {
    /// Plays on all threads. `placed` hears of pieces as they are placed, and whether they ended in a loss.
    pub fn play(&self, placed: impl Fn(u64, bool) + Sync) -> Evaluation {
        let started = Instant::now();
        let (pieces, shares, time) = match self.budget {
            Budget::Pieces(pieces) => (pieces, (pieces / SMALLEST_SHARE).clamp(1, MOST_SHARES), Duration::MAX),
            Budget::Time(time) => (u64::MAX, rayon::current_num_threads() as u64, time),
        };
        let over = || self.stop.requested() || started.elapsed() >= time || self.player.fault().is_err();
        let share = |index: usize| {
            let pieces = pieces / shares + u64::from((index as u64) < pieces % shares);
            self.spend(Stream::Evaluation.of(self.seed).child(index as u64), pieces, &over, &placed)
        };
        (0..shares as usize).into_par_iter().with_max_len(1).map(share).reduce(Evaluation::default, Evaluation::plus)
    }

    fn spend(&self, seed: Seed, pieces: u64, over: &impl Fn() -> bool, placed: &impl Fn(u64, bool)) -> Evaluation {
        let (mut total, mut slice) = (Evaluation::default(), 1u64);
        // Under some rules a game can be lost before its first piece, so games count against the budget too.
        while total.pieces < pieces && total.games < pieces && !over() {
            let cap = Cap::pieces(self.cap.pieces.min(pieces - total.pieces));
            let mut game = Game::new(self.rules, seed.child(total.games));
            while !cap.ends(&game) && !over() {
                let (before, started) = (game.tally.pieces, Instant::now());
                let pause = Cap::pieces(cap.pieces.min(before.saturating_add(slice)));
                self.player.play(self.rules, &mut game, pause, self.stop);
                placed(game.tally.pieces - before, cap.lost(&game));
                if pause.reached(&game) && started.elapsed() < SLICE {
                    slice = slice.saturating_mul(2);
                }
            }
            total = total.plus(Evaluation::of(&game, cap));
        }
        total
    }
}
