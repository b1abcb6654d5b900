//! A film's sound, made from what happens in its games.

use super::lane::Pulse;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sound {
    Lock,
    /// Of so many lines.
    Clear(u8),
    Death,
    Milestone,
}

/// Sounds with their times, in order.
#[derive(Clone, Debug, Default)]
pub struct Soundtrack {
    pub cues: Vec<(f64, Sound)>,
    last: Option<(usize, Pulse)>,
}

impl Soundtrack {
    /// Takes in each frame in turn. Sounds of a kind keep their distance, so fast games and walls do not become noise.
    pub fn listen(&mut self, time: f64, shot: usize, pulse: Pulse, chimes: bool) {
        let before = self.last.replace((shot, pulse)).filter(|(last, _)| *last == shot);
        let heard = match before {
            None if chimes => Some((Sound::Milestone, 0.0)),
            None => None,
            Some((_, before)) if pulse.deaths > before.deaths => Some((Sound::Death, 0.3)),
            Some((_, before)) if pulse.lines > before.lines => {
                // Several pieces in one frame are several small clears, not one large.
                let at_once = if pulse.locks > before.locks + 1 { 1 } else { (pulse.lines - before.lines).min(4) };
                Some((Sound::Clear(at_once as u8), if at_once == 4 { 0.0 } else { 0.16 }))
            }
            Some((_, before)) => (pulse.locks > before.locks).then_some((Sound::Lock, 0.11)),
        };
        if let Some((sound, gap)) = heard {
            let mut recent = self.cues.iter().rev().take_while(|(then, _)| time - then < gap);
            if !recent.any(|(_, other)| std::mem::discriminant(other) == std::mem::discriminant(&sound)) {
                self.cues.push((time, sound));
            }
        }
    }
}
