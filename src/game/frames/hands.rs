//! How fast a player can press keys, and how soon it can react.
//!
//! A move is *steady* presses from the first frame on, a shift and a turn together, and then at most one *late*
//! move for a tuck or a spin: a shift, a turn, or one of each in the same frame or in two that follow each other.
//! With a reaction time, a first steady run, the *premove*, may come before that.

use serde::{Deserialize, Serialize};

use super::Timing;
use crate::{
    base::{
        Result,
        numbers::{counted, measure},
    },
    game::rule_book::within,
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Hands {
    /// A tap every so many frames. With none, shifts are held down.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tap: Option<u8>,
    /// The frames before its keys may depend on the next piece.
    pub reaction: u8,
}

/// The presses that make each number of clockwise turns. Three are one the other way.
pub(super) const TURN_PRESSES: [u32; 4] = [0, 1, 2, 1];

/// When steady presses take effect.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Rhythm {
    first: u32,
    second: u32,
    interval: u32,
}

impl Rhythm {
    /// The frame of the press that has so many before it.
    #[inline]
    pub fn frame(self, earlier: u32) -> u32 {
        if earlier == 0 { self.first } else { self.second + (earlier - 1) * self.interval }
    }
}

impl Hands {
    /// A key must come up between two taps.
    pub const QUICKEST_TAP: u8 = 2;

    pub(in crate::game) fn check(self) -> Result<()> {
        let taps = Self::QUICKEST_TAP.into()..=60;
        self.tap.map_or(Ok(0), |tap| within("tap, the frames from one tap to the next,", tap.into(), taps)).map(drop)
    }

    /// The frames between two shifts at full speed.
    pub fn interval(self, timing: &Timing) -> u8 {
        self.tap.unwrap_or(timing.shift_repeat)
    }

    /// Taps a second, as text.
    pub fn rate(tap: u8) -> String {
        measure((600.0 / f64::from(tap)).round() / 10.0)
    }

    /// To follow "hands manage", such as "30 taps a second and react in 18 frames".
    pub fn words(self) -> String {
        let keys = self.tap.map_or("only held keys".into(), |tap| format!("{} taps a second", Self::rate(tap)));
        match self.reaction {
            0 => keys,
            frames => format!("{keys} and react in {}", counted(frames.into(), "frame")),
        }
    }

    /// Starting with a new press.
    pub(super) fn fresh(self, timing: &Timing) -> Rhythm {
        let second = self.tap.unwrap_or(timing.shift_delay).into();
        Rhythm { first: 0, second, interval: self.interval(timing).into() }
    }

    /// With a shift held from before the piece appears, if the last one left it repeating.
    pub(super) fn charged(self, timing: &Timing, is_charged: bool) -> Option<Rhythm> {
        let interval = u32::from(timing.shift_repeat);
        (is_charged && self.tap.is_none()).then_some(Rhythm { first: interval - 1, second: 2 * interval - 1, interval })
    }
}
