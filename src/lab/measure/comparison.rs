//! Players on the same pieces, and how they differ game by game.

use rayon::prelude::*;

use super::{Evaluation, statistics::Estimate};
use crate::{
    choices,
    game::{Game, Overflow, Rules},
    learn::Games,
    player::{Player, Rewards},
};

choices! {
    /// What a game is judged by.
    pub enum Measure as "measure" {
        Lines = "lines",
        Score = "score",
        Pieces = "pieces",
        OverflowRows = "overflow_rows",
    }
}

impl Measure {
    pub fn usual(rules: &Rules) -> Self {
        if rules.overflow == Overflow::Discard {
            Self::OverflowRows
        } else if rules.counts_frames() {
            Self::Score
        } else {
            Self::Lines
        }
    }

    pub fn lower_is_better(self) -> bool {
        self == Self::OverflowRows
    }

    /// The least result above zero.
    pub fn unit(self, rules: &Rules) -> f64 {
        if self == Self::Score { rules.points_for(1).max(1).into() } else { 1.0 }
    }

    pub fn fitness(self) -> Rewards {
        match self {
            Self::Lines => Rewards { lines: 1.0, ..Rewards::default() },
            Self::Score => Rewards { score: 1.0, ..Rewards::default() },
            Self::Pieces => Rewards { pieces: 1.0, ..Rewards::default() },
            Self::OverflowRows => Rewards { discarded: 1.0, ..Rewards::default() },
        }
    }
}

/// Totals over games. They are whole numbers, so the order of adding cannot change them.
#[derive(Clone, Debug)]
pub struct Comparison {
    pub players: Vec<Evaluation>,
    sums: Vec<i128>,
    /// For each two players, the sum of the products of their results.
    products: Vec<Vec<i128>>,
    unit: f64,
}

impl Comparison {
    /// Gives every player `count` games, and calls `finished` after each one. After a stop, it has only the
    /// games that all the players finished, and there may be none.
    pub fn play(
        players: &[&dyn Player],
        games: Games,
        count: u64,
        measure: Measure,
        finished: impl Fn() + Sync,
    ) -> Option<Self> {
        let round = |number: u64| {
            let played = players.par_iter().map(|player| games.play(*player, number));
            let played: Vec<Game> = played.inspect(|_| finished()).collect();
            (!games.stop.requested()).then(|| Self::of(&played, games, measure))
        };
        games.numbers(count).filter_map(round).reduce_with(Self::plus)
    }

    fn of(played: &[Game], games: Games, measure: Measure) -> Self {
        let sums: Vec<i128> = played.iter().map(|game| measure.fitness().of(game) as i128).collect();
        let products = sums.iter().map(|one| sums.iter().map(|other| one * other).collect()).collect();
        let players = played.iter().map(|game| Evaluation::of(game, games)).collect();
        Self { players, sums, products, unit: measure.unit(games.rules) }
    }

    fn plus(mut self, other: Self) -> Self {
        self.players.iter_mut().zip(other.players).for_each(|(ours, theirs)| *ours = ours.plus(theirs));
        let ours = self.sums.iter_mut().chain(self.products.iter_mut().flatten());
        ours.zip(other.sums.iter().chain(other.products.iter().flatten())).for_each(|(ours, theirs)| *ours += theirs);
        self
    }

    pub fn games(&self) -> u64 {
        self.players[0].games
    }

    pub fn mean(&self, player: usize) -> Estimate {
        let results = Estimate::of_sums(self.sums[player], self.products[player][player], self.games());
        results.never_negative(self.unit, self.players[player].share_survived())
    }

    /// The one's result less the other's on the same pieces.
    pub fn difference(&self, one: usize, other: usize) -> Estimate {
        let squares = self.products[one][one] - 2 * self.products[one][other] + self.products[other][other];
        let gaps = Estimate::of_sums(self.sums[one] - self.sums[other], squares, self.games());
        gaps.between(self.mean(one), self.mean(other))
    }
}
