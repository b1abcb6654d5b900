use rayon::prelude::*;

use super::statistics;
use crate::{
    base::{Seed, Stop},
    game::{Cap, Game, Rules},
    learn::Stream,
    player::Player,
};

/// Totals over games. They are whole numbers, so the order of adding cannot change them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Evaluation {
    pub games: u64,
    /// Games that ended before the cap.
    pub lost: u64,
    pub pieces: u64,
    pub lines: u64,
    pub score: u64,
    pub fours: u64,
    pub spins: u64,
    pub spin_lines: u64,
    pub discarded: u64,
    lines_squared: u128,
}

impl Evaluation {
    /// Plays on all threads, and shows each finished game to `finished`. No training run ever
    /// plays these games, whatever its seed.
    pub fn play(
        player: &dyn Player,
        rules: &Rules,
        cap: Cap,
        seed: Seed,
        games: u64,
        finished: impl Fn(&Game) + Sync,
    ) -> Self {
        let play = |index: usize| {
            let game = Self::game(player, rules, cap, seed, index);
            finished(&game);
            Self::of(&game, cap)
        };
        (0..games as usize).into_par_iter().with_max_len(1).map(play).reduce(Self::default, Self::plus)
    }

    pub(super) fn game(player: &dyn Player, rules: &Rules, cap: Cap, seed: Seed, index: usize) -> Game {
        let mut game = Game::new(rules, Stream::Evaluation.of(seed).child(index as u64));
        player.play(rules, &mut game, cap, &Stop::default());
        game
    }

    pub(super) fn of(game: &Game, cap: Cap) -> Self {
        let tally = game.tally;
        Self {
            games: 1,
            lost: cap.lost(game).into(),
            pieces: tally.pieces,
            lines: tally.lines,
            score: tally.score,
            fours: tally.fours,
            spins: tally.spins,
            spin_lines: tally.spin_lines,
            discarded: tally.discarded,
            lines_squared: u128::from(tally.lines).pow(2),
        }
    }

    pub(super) fn plus(self, other: Self) -> Self {
        Self {
            games: self.games + other.games,
            lost: self.lost + other.lost,
            pieces: self.pieces + other.pieces,
            lines: self.lines + other.lines,
            score: self.score + other.score,
            fours: self.fours + other.fours,
            spins: self.spins + other.spins,
            spin_lines: self.spin_lines + other.spin_lines,
            discarded: self.discarded + other.discarded,
            lines_squared: self.lines_squared + other.lines_squared,
        }
    }

    pub fn mean_lines(&self) -> f64 {
        self.lines as f64 / self.games.max(1) as f64
    }

    /// The 95% interval of [`Self::mean_lines`]. One game shows no spread, so it is taken to be
    /// exponential, as game lengths nearly are.
    pub fn mean_lines_interval(&self) -> (f64, f64) {
        let (games, mean) = (u128::from(self.games), self.mean_lines());
        let spread = games * self.lines_squared - u128::from(self.lines).pow(2);
        match statistics::margin(spread as f64 / (games * games.saturating_sub(1)) as f64, self.games) {
            Some(margin) => ((mean - margin).max(0.0), mean + margin),
            None => (mean / -0.025f64.ln(), mean / -0.975f64.ln()),
        }
    }

    /// The estimate of a whole game's lines that the cap does not bias.
    pub fn lines_per_loss(&self) -> Option<f64> {
        (self.lost > 0).then(|| self.lines as f64 / self.lost as f64)
    }

    pub fn lines_per_loss_interval(&self) -> (f64, Option<f64>) {
        statistics::interval_between_events(self.lines as f64, self.lost)
    }
}
