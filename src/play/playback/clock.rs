//! A solo game on the timeline. Unless the rules count frames themselves, each move lasts a frame
//! for each pose of its route, and more if it clears rows.

use std::{cell::OnceCell, ops::Range};

use super::{Clock, Keyframe, Playback};
use crate::{
    base::{Result, Stop},
    play::{Event, EventKind, Timeline},
};

impl Timeline for Playback {
    fn seek(&mut self, frame: f64, stop: &Stop) -> Result<()> {
        self.rewind_to_timed(|_, clock| clock.next_move <= frame);
        while self.end_of_move(stop)?.is_some_and(|end| end <= frame) {
            self.finish_turn();
        }
        let age = frame - self.clock().next_move;
        (self.frame, self.over_for) = if self.is_over() { (0.0, age) } else { (age, 0.0) };
        Ok(())
    }

    fn events(&mut self, frames: Range<f64>, stop: &Stop) -> Result<Vec<Event>> {
        self.seek(frames.start, stop)?;
        let mut events = Vec::new();
        while let Some(end) = self.end_of_move(stop)? {
            if let Some((turn, (_, landing))) = self.turn().and_then(|turn| Some((turn, turn.landed?))) {
                events.extend(Event::of_lock(self.clock().next_move + turn.locks, 0, landing.lines));
            }
            if end > frames.end {
                break;
            }
            self.finish_turn();
        }
        if self.cap().lost(self.game()) {
            events.push(Event { frame: self.clock().next_move, game: 0, kind: EventKind::Loss });
        }
        self.seek(frames.end, stop).map(|()| Event::within(&frames, events))
    }
}

impl Playback {
    /// The frame at which so many pieces have been placed, or else the game's last. A fraction is a share of the
    /// next piece's frames. The game stays where it is.
    pub fn frame_of_piece(&mut self, pieces: f64, stop: &Stop) -> Result<f64> {
        let here = (self.now.clone(), self.turn.clone(), self.frame, self.over_for);
        self.rewind_to_timed(|keyframe, _| keyframe.game.tally.pieces <= pieces as u64);
        let mut appears = self.clock().piece;
        while self.game().tally.pieces <= pieces as u64 {
            appears = self.clock().piece;
            if self.end_of_move(stop)?.is_none() {
                break;
            }
            self.finish_turn();
        }
        let frame = appears + pieces.fract() * (self.clock().next_move - appears);
        self.forget_turn();
        (self.now, self.turn, self.frame, self.over_for) = here;
        Ok(frame)
    }

    fn clock(&self) -> Clock {
        self.now.clock.expect("the game was rewound to a known time")
    }

    /// Goes to the latest position whose time is known and that `is_early` enough.
    fn rewind_to_timed(&mut self, is_early: impl Fn(&Keyframe, Clock) -> bool) {
        let suits = |keyframe: &Keyframe| keyframe.clock.is_some_and(|clock| is_early(keyframe, clock));
        let keyframe = &self.keyframes[self.keyframes.partition_point(suits).saturating_sub(1)];
        if !suits(&self.now) || keyframe.game.tally.moves > self.game().tally.moves {
            self.now = keyframe.clone();
            self.forget_turn();
        }
    }

    /// The frame at which the move under way ends, or `None` if there is none. Asking the player can be stopped.
    fn end_of_move(&mut self, stop: &Stop) -> Result<Option<f64>> {
        if self.turn.get().is_none() && !self.is_waiting() {
            let choice = self.choose(stop);
            // Ctrl-C also ends an outside bot, so a stop is reported before a fault.
            stop.check().and(self.fault())?;
            self.turn = OnceCell::from(choice.map(|choice| self.plan(choice)));
        }
        if self.is_over() {
            self.finish_turn();
        }
        Ok(self.turn().map(|turn| self.clock().next_move + turn.ends))
    }
}
