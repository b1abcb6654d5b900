//! What players and learners are paid for.

use crate::{
    choices,
    game::{Game, Landing, Rules, Status, Well},
};

/// One placement is charged for no more new holes than this.
const MOST_NEW_HOLES: u32 = 3;

choices! {
    /// Which height and holes a move is charged for.
    #[derive(Default)]
    pub enum Basis as "reward basis" {
        /// The rise of the stack, and the new holes.
        #[default]
        Change = "change",
        /// The whole stack, and every hole in it.
        Board = "board",
    }
}

/// What each thing that happens in a game is worth. It may differ from the score.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rewards {
    /// For each of what a game's [`Tally`](crate::game::Tally) counts.
    pub score: f64,
    pub ticks: f64,
    pub pieces: f64,
    pub lines: f64,
    pub fours: f64,
    pub spins: f64,
    pub discarded: f64,
    pub height_sum: f64,
    pub hole_sum: f64,
    pub lean_sum: f64,
    /// For the well as it stands: see `balance`.
    pub balance: f64,
    /// For each hole, and each row of the stack's height.
    pub holes: f64,
    pub height: f64,
    pub basis: Basis,
    pub loss: f64,
    /// What one line scored where the player learned. Unless it is 0, other rules' points are scaled to match.
    pub single: u32,
}

impl Rewards {
    /// A game's fitness. It follows from the game's state alone, so the window can show it growing,
    /// and ends on the figure that training recorded.
    pub fn of(&self, game: &Game) -> f64 {
        let tally = &game.tally;
        let terms = [
            (self.score, tally.score),
            (self.ticks, tally.ticks),
            (self.pieces, tally.pieces),
            (self.lines, tally.lines),
            (self.fours, tally.fours),
            (self.discarded, tally.discarded),
            (self.height_sum, tally.height_sum),
            (self.hole_sum, tally.hole_sum),
        ];
        terms.iter().map(|&(worth, count)| worth * count as f64).sum::<f64>()
            + self.balance * balance(&game.well)
            + self.lean_sum * tally.lean_sum as f64
    }

    /// A move's reward to a value network. It is single precision, as the network is.
    #[inline]
    pub fn of_move(&self, rules: &Rules, before: &Game, after: &Game) -> f32 {
        let old = &before.tally;
        let new = &after.tally;
        let scale = if self.single == 0 { 1.0 } else { self.single as f32 / rules.points_for(1).max(1) as f32 };
        self.score as f32 * scale * (new.score - old.score) as f32
            + self.lines as f32 * (new.lines - old.lines) as f32
            + self.fours as f32 * (new.fours - old.fours) as f32
            + self.spins as f32 * (new.spins - old.spins) as f32
            + self.holes as f32 * (after.well.holes() as f32 - before.well.holes() as f32)
            + self.height as f32 * (after.well.top() as f32 - before.well.top() as f32)
            + if after.status == Status::Lost { self.loss as f32 } else { 0.0 }
    }

    /// With [`Self::for_stack`], a move's reward to a table, which has only the wells to go by.
    #[inline(always)]
    pub fn for_rows(&self, landing: Landing) -> f32 {
        self.lines as f32 * f32::from(landing.lines) + self.discarded as f32 * f32::from(landing.discarded)
    }

    #[inline(always)]
    pub fn for_stack(&self, before: &Well, after: &Well) -> f32 {
        let (height, holes) = match self.basis {
            Basis::Change => (after.top() as f32 - before.top() as f32, new_holes(before, after).min(MOST_NEW_HOLES)),
            Basis::Board => (after.top() as f32, after.holes()),
        };
        self.height as f32 * height + self.holes as f32 * holes as f32
    }

    pub fn ignore_the_stack(&self) -> bool {
        self.height == 0.0 && self.holes == 0.0
    }

    pub fn is_finite(&self) -> bool {
        let of_moves =
            [self.score, self.lines, self.fours, self.spins, self.discarded, self.holes, self.height, self.loss];
        of_moves.iter().all(|&reward| (reward as f32).is_finite())
    }
}

#[inline(always)]
pub fn new_holes(before: &Well, after: &Well) -> u32 {
    after.holes().saturating_sub(before.holes())
}

/// The sum over all rows of b × |b|, where b is a row's filled cells less its empty ones.
fn balance(well: &Well) -> f64 {
    let surplus = |y: usize| 2 * well.row(y).count_ones() as i32 - well.width() as i32;
    (0..well.height()).map(|y| surplus(y) * surplus(y).abs()).sum::<i32>().into()
}

/// Declares a module for `#[serde(with)]` that stores some of the rewards, under the names given.
macro_rules! stored_form {
    ($form:ident: $stored:ident { $($name:ident: $kind:ty = $field:ident,)+ }) => {
        pub mod $form {
            use serde::{Deserialize, Deserializer, Serialize, Serializer};

            #[derive(Default, Serialize, Deserialize)]
            #[serde(default, deny_unknown_fields)]
            struct $stored {
                $($name: $kind,)+
            }

            pub fn serialize<S: Serializer>(rewards: &super::Rewards, to: S) -> Result<S::Ok, S::Error> {
                $stored { $($name: rewards.$field,)+ }.serialize(to)
            }

            pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<super::Rewards, D::Error> {
                $stored::deserialize(from).map(|stored| super::Rewards { $($field: stored.$name,)+ ..Default::default() })
            }
        }
    };
}

stored_form!(as_fitness: Fitness {
    score: f64 = score, ticks: f64 = ticks, pieces: f64 = pieces, lines: f64 = lines, fours: f64 = fours,
    discarded: f64 = discarded, height_sum: f64 = height_sum, hole_sum: f64 = hole_sum, lean_sum: f64 = lean_sum, balance: f64 = balance,
});
stored_form!(as_payoff: Payoff {
    score: f64 = score, single: u32 = single, lines: f64 = lines, fours: f64 = fours, spins: f64 = spins,
    holes: f64 = holes, height: f64 = height, loss: f64 = loss,
});
stored_form!(as_table: TableRewards {
    lines: f64 = lines, overflow: f64 = discarded, height: f64 = height, holes: f64 = holes,
    basis: super::Basis = basis,
});

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn balance_pays_for_full_rows_and_charges_for_empty_ones() {
        let empty = Well::new(10, 22);
        assert_eq!(balance(&empty), -2_200.0);
        assert_eq!(balance(&empty.with_rows(&[0b01111_11111, 0b11111, 0b11])), 64.0 + 0.0 - 36.0 - 1_900.0);
    }
}
