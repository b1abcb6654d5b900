//! Spins, streaks and perfect clears: what a piece can earn beyond its lines.

use serde::{Deserialize, Serialize};

use super::{Falling, Key, Rules, Well, kicks::LAST_SRS_TRY};
use crate::choices;

/// The letter of the piece that can spin.
pub(super) const SPINNER: char = 'T';

choices! {
    pub enum SpinRule as "spin rule" {
        None = "none",
        /// The T cannot move up, left or right.
        Immobile = "immobile",
        /// The T's last move was a turn, and three of the four corners around its centre are filled.
        Corners = "corners",
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Spin {
    #[default]
    None,
    Mini,
    Full,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Bonuses {
    pub spins: SpinRule,
    /// For a spin that clears 0, 1, 2… lines, in place of the plain points.
    pub spin_points: Vec<u32>,
    pub mini_spin_points: Vec<u32>,
    /// Added to a hard clear, which is four lines or a spin, if the clear before it was hard too.
    pub back_to_back_percent: u16,
    /// For each piece in the unbroken run of clears before this one.
    pub combo_points: u32,
    /// Added if 1, 2, 3… lines leave the well empty.
    pub perfect_clear_points: Vec<u32>,
}

impl Bonuses {
    pub const NONE: Self = Self {
        spins: SpinRule::None,
        spin_points: Vec::new(),
        mini_spin_points: Vec::new(),
        back_to_back_percent: 0,
        combo_points: 0,
        perfect_clear_points: Vec::new(),
    };

    pub(super) fn is_none(&self) -> bool {
        *self == Self::NONE
    }
}

impl Default for Bonuses {
    fn default() -> Self {
        Self::NONE
    }
}

/// What the last clears leave behind for the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Streak {
    /// Pieces in a row that have cleared lines.
    pub combo: u8,
    /// Whether the last clear was of four lines or a spin.
    pub hard: bool,
}

impl Streak {
    pub fn is_hard(lines: u8, spin: Spin) -> bool {
        lines >= 4 || spin != Spin::None
    }

    /// Takes in a piece that has left `well` behind, and gives all its points.
    #[inline]
    pub fn score(&mut self, rules: &Rules, lines: u8, spin: Spin, well: &Well) -> u64 {
        let bonuses = &rules.bonuses;
        // The last entry also pays for more lines.
        let entry = |table: &[u32], index: u8| table.get(usize::from(index)).or(table.last()).copied();
        let spun = match spin {
            Spin::None => None,
            Spin::Mini => entry(&bonuses.mini_spin_points, lines),
            Spin::Full => entry(&bonuses.spin_points, lines),
        };
        let mut points = u64::from(spun.unwrap_or(rules.points_for(lines)));
        if lines == 0 {
            self.combo = 0;
            return points;
        }
        let hard = Self::is_hard(lines, spin);
        if hard && self.hard {
            points += points * u64::from(bonuses.back_to_back_percent) / 100;
        }
        points += u64::from(bonuses.combo_points) * u64::from(self.combo);
        if well.top() == 0 {
            points += u64::from(entry(&bonuses.perfect_clear_points, lines - 1).unwrap_or(0));
        }
        *self = Self { combo: self.combo.saturating_add(1), hard };
        points
    }
}

impl Falling {
    /// The spin that it earns if it locks where it is.
    pub fn spin(self, rules: &Rules, well: &Well) -> Spin {
        let blocked = |key| self.pressed(rules, well, key).is_none();
        match rules.spin_rule(self.pose.piece) {
            SpinRule::Immobile
                if self.moved(rules, well, 0, 1).is_none() && blocked(Key::Left) && blocked(Key::Right) =>
            {
                Spin::Full
            }
            SpinRule::Corners if self.turned_by_try > 0 => self.corner_spin(rules, well),
            _ => Spin::None,
        }
    }

    fn corner_spin(self, rules: &Rules, well: &Well) -> Spin {
        let turn = usize::from(self.turn);
        let (left, bottom) = rules.piece(self.pose.piece).turns[turn].offset;
        // Clockwise from the top left, so that the T points between corners `turn` and `turn + 1`.
        let filled = [(0, 2), (2, 2), (2, 0), (0, 0)].map(|(x, y)| {
            let x = self.pose.column as i8 - left + x;
            let y = self.pose.row as i8 - bottom + y;
            x < 0 || y < 0 || x as usize >= well.width() || well.filled(x as usize, y as usize)
        });
        if filled.iter().filter(|&&filled| filled).count() < 3 {
            Spin::None
        } else if (filled[turn] && filled[(turn + 1) % 4]) || self.turned_by_try == LAST_SRS_TRY {
            Spin::Full
        } else {
            Spin::Mini
        }
    }
}
