//! One piece under the keys, a frame at a time.

use std::ops::BitOr;

use super::Pace;
use crate::game::{Falling, Game, Key, Placement, Rules, Travel, Well};

/// The keys that are down in one frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Buttons(u8);

impl Buttons {
    pub const NONE: Self = Self(0);

    pub fn of(key: Key) -> Self {
        Self(1 << key as u8)
    }

    pub fn has(self, key: Key) -> bool {
        self.0 & Self::of(key).0 != 0
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// Right wins over left.
    fn shift(self) -> Option<Key> {
        [Key::Right, Key::Left].into_iter().find(|&key| self.has(key))
    }
}

impl BitOr for Buttons {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Descent {
    pub falling: Falling,
    /// The keys of the frame before.
    pub buttons: Buttons,
    /// The frames that a shift has been held. It carries over from one piece to the next.
    pub charge: u8,
    /// The frames that the piece has been in play.
    pub frames: u32,
    pub locked: bool,
    /// Whether a shift or a turn has found no room.
    pub(super) bumped: bool,
    pace: Pace,
    since_fall: u32,
    /// The frames that a soft drop has been held, or 0 if there is none.
    soft_drop: u8,
    /// The rows of the soft drop under way.
    pushed: u8,
}

impl Descent {
    /// The game's piece as it appears, while `buttons` are down.
    pub fn new(rules: &Rules, game: &Game, buttons: Buttons, charge: u8) -> Self {
        Self {
            falling: game.falling,
            buttons,
            charge,
            frames: 0,
            locked: false,
            bumped: false,
            pace: game.pace(rules),
            since_fall: 0,
            soft_drop: 0,
            pushed: 0,
        }
    }

    /// One frame: shift, then turn, then fall.
    pub fn step(&mut self, rules: &Rules, well: &Well, buttons: Buttons) {
        let pressed = buttons.without(self.buttons);
        self.buttons = buttons;
        self.shift(rules, well, pressed);
        if let Some(turn) = [Key::Clockwise, Key::Anticlockwise].into_iter().find(|&key| pressed.has(key)) {
            self.try_key(rules, well, turn);
        }
        self.fall(rules, well, pressed);
        self.frames += 1;
    }

    /// The move that a person has made, once the piece has locked.
    pub fn by_hand(&self) -> Placement {
        let travel = Travel::ByHand { frames: self.frames.min(u16::MAX.into()) as u16, pushed: self.pushed };
        Placement { travel, ..Placement::new(self.falling.pose, false) }
    }

    fn try_key(&mut self, rules: &Rules, well: &Well, key: Key) -> bool {
        let next = self.falling.pressed(rules, well, key);
        self.falling = next.unwrap_or(self.falling);
        self.bumped |= next.is_none() && key != Key::Down;
        next.is_some()
    }

    fn shift(&mut self, rules: &Rules, well: &Well, pressed: Buttons) {
        let Some(key) = self.buttons.shift().filter(|_| !self.buttons.has(Key::Down)) else { return };
        let timing = &rules.timing;
        if pressed.shift().is_some() {
            self.charge = 0;
        } else if self.charge < timing.shift_delay - 1 {
            self.charge += 1;
            return;
        } else {
            self.charge = timing.repeating_charge();
        }
        if !self.try_key(rules, well, key) {
            self.charge = timing.shift_delay;
        }
    }

    fn fall(&mut self, rules: &Rules, well: &Well, pressed: Buttons) {
        let timing = &rules.timing;
        self.since_fall += 1;
        if pressed.has(Key::Down) {
            self.pace.first = 0;
        }
        let is_pushing = self.buttons.has(Key::Down) && self.buttons.shift().is_none();
        let mut rows = 0;
        if !is_pushing {
            (self.soft_drop, self.pushed) = (0, 0);
        } else if self.soft_drop > 0 || pressed.has(Key::Down) {
            self.soft_drop += 1;
            if self.soft_drop == timing.soft_drop_delay {
                self.soft_drop -= timing.soft_drop_repeat;
                self.pushed += 1;
                rows = 1;
            }
        }
        if self.frames >= self.pace.first && self.since_fall >= self.pace.frames {
            rows = self.pace.rows;
        }
        if rows > 0 {
            self.since_fall = 0;
            self.locked = !(0..rows).all(|_| self.try_key(rules, well, Key::Down));
        }
    }
}
