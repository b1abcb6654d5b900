//! The one clock of solo games, duels and generations, and the events on it.

use std::ops::Range;

use crate::base::{Result, Stop};

/// At normal speed.
pub const FRAMES_PER_SECOND: f64 = 60.0;

/// One game or several, on a clock that counts frames from their start.
pub trait Timeline {
    /// Sets the clock, forwards or backwards. A time may lie between two frames, or after the end.
    fn seek(&mut self, frame: f64, stop: &Stop) -> Result<()>;

    /// What happens after `frames.start` and up to `frames.end`, in order. It leaves the clock at `frames.end`.
    fn events(&mut self, frames: Range<f64>, stop: &Stop) -> Result<Vec<Event>>;
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Event {
    pub frame: f64,
    /// The side of a duel, or the place in a generation. A solo game is 0.
    pub game: usize,
    pub kind: EventKind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum EventKind {
    Lock,
    Clear {
        lines: u8,
    },
    Loss,
    Birth,
    /// A picture of a run has reached another of its steps.
    Step,
    /// A setting has taken a new value.
    Change,
}

impl Event {
    /// A piece's lock, and its clear if it made one.
    pub fn of_lock(frame: f64, game: usize, lines: u8) -> impl Iterator<Item = Self> {
        let kinds = [Some(EventKind::Lock), (lines > 0).then_some(EventKind::Clear { lines })];
        kinds.into_iter().flatten().map(move |kind| Self { frame, game, kind })
    }

    /// The events that [`Timeline::events`] reports for these frames, in order.
    pub fn within(frames: &Range<f64>, events: impl IntoIterator<Item = Self>) -> Vec<Self> {
        let mut events: Vec<_> =
            events.into_iter().filter(|it| frames.start < it.frame && it.frame <= frames.end).collect();
        events.sort_by(|one, other| one.frame.total_cmp(&other.frame));
        events
    }
}
