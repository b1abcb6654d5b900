//! How many games were stopped by their cap. Those say nothing of how much longer they would have lasted.

use std::{iter::Sum, ops::Add};

use serde::{Deserialize, Serialize};

use crate::game::{Cap, Game, Status};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CutOffs {
    pub games: u64,
    pub cut_off: u64,
}

impl CutOffs {
    pub fn of(game: &Game, cap: Cap) -> Self {
        Self { games: 1, cut_off: (cap.reached(game) && game.status != Status::Finished).into() }
    }

    /// `None` if no game was counted.
    pub fn share(self) -> Option<f64> {
        (self.games > 0).then(|| self.cut_off as f64 / self.games as f64)
    }
}

impl Add for CutOffs {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { games: self.games.saturating_add(other.games), cut_off: self.cut_off.saturating_add(other.cut_off) }
    }
}

impl Sum for CutOffs {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), Self::add)
    }
}
