//! A generation on the timeline: selection, breeding, play and ranking.

use std::{ops::Range, sync::Arc};

use super::PlayedGeneration;
use crate::{
    base::{Result, Stop},
    play::{Event, EventKind, Timeline},
};

/// The games end this far into their phase, so that their last stills can be seen.
const PLAY_ENDS: f64 = 0.95;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Phase {
    Select,
    Breed,
    Play,
    Rank,
}

#[derive(Clone)]
pub struct GenerationPlayback {
    pub generation: Arc<PlayedGeneration>,
    /// The generation just before it, if that was shown and has children in this one.
    pub parents: Option<Arc<PlayedGeneration>>,
    /// The time on view, up to [`Self::FRAMES`].
    pub frame: f64,
}

impl GenerationPlayback {
    /// The length of all the phases together.
    pub const FRAMES: f64 = 500.0;

    /// Each phase with its frames.
    fn phases(&self) -> &'static [(Phase, Range<f64>)] {
        use Phase::*;
        match self.parents {
            Some(_) => &[(Select, 0.0..60.0), (Breed, 60.0..175.0), (Play, 175.0..410.0), (Rank, 410.0..Self::FRAMES)],
            None => &[(Breed, 0.0..60.0), (Play, 60.0..390.0), (Rank, 390.0..Self::FRAMES)],
        }
    }

    /// The frames of a phase. Empty if it is left out.
    pub fn frames_of(&self, phase: Phase) -> Range<f64> {
        self.phases().iter().find(|(other, _)| *other == phase).map_or(0.0..0.0, |(_, frames)| frames.clone())
    }

    /// The phase, and how far it has come.
    pub fn phase(&self) -> (Phase, f32) {
        let Some((phase, frames)) = self.phases().iter().find(|(_, frames)| self.frame < frames.end) else {
            return (Phase::Rank, 1.0);
        };
        (*phase, ((self.frame - frames.start) / (frames.end - frames.start)) as f32)
    }

    /// The generation whose wells are on view.
    pub fn on_view(&self) -> &PlayedGeneration {
        self.parents.as_ref().filter(|_| self.phase().0 == Phase::Select).unwrap_or(&self.generation)
    }

    /// The still that play has reached, and how far the next piece has fallen.
    pub fn mark(&self) -> (usize, f32) {
        let last = (self.on_view().marks.len() - 1) as f32;
        let position = match self.phase() {
            (Phase::Breed, _) => 0.0,
            (Phase::Play, share) => last * (share / PLAY_ENDS as f32).min(1.0),
            _ => last,
        };
        (position as usize, position.fract())
    }
}

impl Timeline for GenerationPlayback {
    fn seek(&mut self, frame: f64, _: &Stop) -> Result<()> {
        self.frame = frame.min(Self::FRAMES);
        Ok(())
    }

    /// A long game skips pieces between its stills, and only the last piece before each still is reported.
    fn events(&mut self, frames: Range<f64>, stop: &Stop) -> Result<Vec<Event>> {
        let play = self.frames_of(Phase::Play);
        let pitch = (play.end - play.start) * PLAY_ENDS / (self.generation.marks.len() - 1).max(1) as f64;
        let born = self.frames_of(Phase::Breed).start + 1.0;
        let mut events = Vec::new();
        for (game, played) in self.generation.games.iter().enumerate() {
            events.extend((!played.survivor).then_some(Event { frame: born, game, kind: EventKind::Birth }));
            let frame_of = |mark: usize| play.start + pitch * mark as f64;
            for (mark, pair) in (1..).zip(played.stills.windows(2)).filter(|(_, pair)| pair[1].pieces > pair[0].pieces)
            {
                events.extend(Event::of_lock(frame_of(mark), game, pair[1].cleared));
            }
            let ends = frame_of(played.stills.len() - 1);
            events.extend(played.lost.then_some(Event { frame: ends, game, kind: EventKind::Loss }));
        }
        self.seek(frames.end, stop).map(|()| Event::within(&frames, events))
    }
}
