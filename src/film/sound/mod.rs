//! A film's sound: effects from what happens in its games, with music under them and voices over them.

#[cfg(feature = "mp4")]
pub(super) mod aac;
mod clip;
#[cfg(feature = "mp4")]
pub(super) mod mix;
mod narration;
mod speech;
#[cfg(feature = "mp4")]
mod synth;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub use clip::Clip;
pub(super) use narration::Narration;
pub use speech::Speaker;

use crate::play::{Event, EventKind};

const LONGEST_PAUSE: f64 = 0.5;

/// Of several in one frame, the last in this order is heard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sound {
    /// A step of a run, or a change of a setting.
    Tick,
    Lock,
    Birth,
    /// Of one to four lines.
    Clear(u8),
    Death,
    Milestone,
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(feature = "mp4"), allow(dead_code, reason = "only an MP4 has sound"))]
pub struct Cue {
    pub time: f64,
    pub sound: Sound,
    /// Where its cause is in the picture, from -1 at the left edge to 1 at the right.
    pub side: f32,
}

#[derive(Clone, Default)]
#[cfg_attr(not(feature = "mp4"), allow(dead_code, reason = "only an MP4 has sound"))]
pub struct Soundtrack {
    /// In order of time.
    pub cues: Vec<Cue>,
    music: Option<Arc<Clip>>,
    /// Each with the second at which it starts.
    voices: Vec<(f64, Arc<Clip>)>,
    shot: Option<usize>,
}

impl Sound {
    fn of(event: &Event) -> Self {
        match event.kind {
            EventKind::Step | EventKind::Change => Self::Tick,
            EventKind::Birth => Self::Birth,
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
            (Self::Death, Self::Death) => 0.3,
            (Self::Birth, Self::Birth) => LONGEST_PAUSE,
            _ => 0.0,
        }
    }
}

impl Soundtrack {
    pub(super) fn over(music: Option<Arc<Clip>>, voices: Vec<(f64, Arc<Clip>)>) -> Self {
        Self { music, voices, ..Self::default() }
    }

    /// Takes in the shot of each frame in turn.
    pub(super) fn open_shot(&mut self, time: f64, shot: usize, chimes: bool) {
        if self.shot.replace(shot) != Some(shot) && chimes {
            self.cues.push(Cue { time, sound: Sound::Milestone, side: 0.0 });
        }
    }

    /// Takes in each frame in turn, with what has happened since the one before. `side` is that of a game's well.
    pub fn listen(&mut self, time: f64, events: &[Event], side: impl Fn(usize) -> f32) {
        let Some((sound, game)) = events.iter().map(|event| (Sound::of(event), event.game)).max() else { return };
        let mut recent = self.cues.iter().rev().take_while(|cue| time - cue.time < LONGEST_PAUSE);
        if recent.all(|cue| time - cue.time >= sound.pause_after(cue.sound)) {
            let is_in_a_well = matches!(sound, Sound::Lock | Sound::Clear(_) | Sound::Death);
            self.cues.push(Cue { time, sound, side: if is_in_a_well { side(game).clamp(-1.0, 1.0) } else { 0.0 } });
        }
    }
}
