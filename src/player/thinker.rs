//! What chooses a player's moves in one game, and the one loop that plays it.

use fearless_simd::Simd;

use super::{Candidate, search::NextPiece};
use crate::{
    base::Stop,
    game::{Cap, Game, Move, Rules, Status},
};

/// Holds whatever makes choosing quick: scratch memory, a search, another process. A closure will do.
pub trait Thinker {
    /// The best move in a game that is on, and its value.
    fn best(&mut self, game: &Game) -> Candidate;

    /// The best move, or `None` if it was stopped or gives the game up.
    #[inline(always)]
    fn choose(&mut self, game: &Game, _stop: &Stop) -> Option<Move> {
        Some(self.best(game).choice)
    }

    /// What a move of this `value` is worth, given the pieces that may follow it.
    fn back_up(&self, value: f32, branches: &[NextPiece]) -> f32 {
        // Far below any value, but on their scale, so that moves that lose as often still differ.
        let loss = -1e3 * (1.0 + value.abs());
        value + branches.iter().map(|next| next.chance * next.value.unwrap_or(loss)).sum::<f32>()
    }

    /// Plays on until the game ends, reaches the cap or is stopped. Each thinker gets its own copy of
    /// this loop, so there is no virtual call for each piece.
    #[inline(always)]
    fn play(&mut self, rules: &Rules, game: &mut Game, cap: Cap, stop: &Stop) {
        while !cap.ends(game) && !stop.requested() {
            match self.choose(game, stop) {
                Some(choice) => _ = game.play(rules, choice),
                None if stop.requested() => {}
                None => game.status = Status::Lost,
            }
        }
    }
}

impl<F: FnMut(&Game) -> Candidate> Thinker for F {
    #[inline(always)]
    fn best(&mut self, game: &Game) -> Candidate {
        self(game)
    }
}

/// Compiles a thinker, whose methods must be `#[inline(always)]`, for a set of vector instructions.
pub fn vectorized<'a>(simd: impl Simd, thinker: impl Thinker + 'a) -> Box<dyn Thinker + 'a> {
    Box::new(Vectorized { simd, thinker })
}

struct Vectorized<S, T> {
    simd: S,
    thinker: T,
}

impl<S: Simd, T: Thinker> Thinker for Vectorized<S, T> {
    fn best(&mut self, game: &Game) -> Candidate {
        self.simd.vectorize(
            #[inline(always)]
            || self.thinker.best(game),
        )
    }

    fn back_up(&self, value: f32, branches: &[NextPiece]) -> f32 {
        self.thinker.back_up(value, branches)
    }

    fn play(&mut self, rules: &Rules, game: &mut Game, cap: Cap, stop: &Stop) {
        self.simd.vectorize(
            #[inline(always)]
            || self.thinker.play(rules, game, cap, stop),
        );
    }
}
