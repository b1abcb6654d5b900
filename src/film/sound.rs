//! A film's sound, made from what happens in its games.

use crate::play::{Event, EventKind};

const LONGEST_PAUSE: f64 = 0.3;

/// Of several in one frame, the last in this order is heard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sound {
    /// A birth, a step of a run or a change of a setting.
    Tick,
    Lock,
    /// Of one to four lines.
    Clear(u8),
    Death,
    Milestone,
}

/// Sounds with their times, in order.
#[derive(Clone, Debug, Default)]
pub struct Soundtrack {
    pub cues: Vec<(f64, Sound)>,
    shot: Option<usize>,
}

impl Sound {
    fn of(event: &Event) -> Self {
        match event.kind {
            EventKind::Birth | EventKind::Step | EventKind::Change => Self::Tick,
            EventKind::Lock => Self::Lock,
            EventKind::Clear { lines } => Self::Clear(lines.min(4)),
            EventKind::Loss => Self::Death,
        }
    }

    /// The seconds that must pass after `earlier`, so that fast games and walls do not become noise.
    fn pause_after(self, earlier: Self) -> f64 {
        match (earlier, self) {
            (Self::Tick, Self::Tick) | (Self::Lock, Self::Lock) => 0.11,
            (Self::Clear(4), Self::Clear(_)) | (Self::Clear(_), Self::Clear(..4)) => 0.16,
            (Self::Death, Self::Death) => LONGEST_PAUSE,
            _ => 0.0,
        }
    }
}

impl Soundtrack {
    /// Takes in each frame in turn, with what has happened since the one before.
    pub fn listen(&mut self, time: f64, shot: usize, events: &[Event], chimes: bool) {
        let chime = (self.shot.replace(shot) != Some(shot) && chimes).then_some(Sound::Milestone);
        let Some(sound) = events.iter().map(Sound::of).chain(chime).max() else { return };
        let mut recent = self.cues.iter().rev().take_while(|(then, _)| time - then < LONGEST_PAUSE);
        if recent.all(|&(then, earlier)| time - then >= sound.pause_after(earlier)) {
            self.cues.push((time, sound));
        }
    }
}
