use serde::{Deserialize, Serialize};

use crate::game::{Cap, Game, Well};

/// How games are cut off and judged.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trial {
    pub cap: Cap,
    pub fitness: Fitness,
}

/// What each thing in a game is worth. Fitness follows from the game's state alone, so the window
/// can show it growing, and ends on the figure that training recorded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Fitness {
    pub score: f64,
    pub ticks: f64,
    pub pieces: f64,
    pub lines: f64,
    pub fours: f64,
    pub discarded: f64,
    pub height_sum: f64,
    pub hole_sum: f64,
    /// Of the well as it stands: see `balance`.
    pub balance: f64,
}

impl Fitness {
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
        terms.iter().map(|&(worth, count)| worth * count as f64).sum::<f64>() + self.balance * balance(&game.well)
    }
}

/// The sum over all rows of b × |b|, where b is a row's filled cells less its empty ones.
fn balance(well: &Well) -> f64 {
    let surplus = |y: usize| 2 * well.row(y).count_ones() as i32 - well.width() as i32;
    (0..well.height()).map(|y| surplus(y) * surplus(y).abs()).sum::<i32>().into()
}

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
