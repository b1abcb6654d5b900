//! Stepping by frames, and going to any piece of a game, backwards or forwards.

use std::time::Instant;

use super::{Playback, passed};
use crate::{
    base::{Result, Stop},
    game::Game,
};

impl Playback {
    pub fn next_frame(&mut self) {
        self.frame = self.frame.floor();
        self.advance(1.0, None);
    }

    pub fn previous_frame(&mut self) {
        if self.frame == 0.0 && self.game().tally.moves > 0 {
            let wanted = self.game().tally.moves - 1;
            self.go_past(|game| game.tally.moves < wanted, None, &Stop::default());
            self.frame = self.turn().map_or(0.0, |turn| turn.ends);
        }
        self.frame = (self.frame.ceil() - 1.0).max(0.0);
    }

    /// To where this piece appeared, or if already there, the piece before.
    pub fn previous_piece(&mut self) {
        let tally = self.game().tally;
        let frame = self.frame;
        self.seek_piece(tally.pieces, None);
        if frame == 0.0 && self.game().tally.moves == tally.moves {
            self.seek_piece(tally.pieces.saturating_sub(1), None);
        }
    }

    /// Goes to where `pieces` have been placed, or to the end. Returns false if the deadline came
    /// first, or it must wait for a move: call again to go on.
    pub fn seek_piece(&mut self, pieces: u64, deadline: Option<Instant>) -> bool {
        self.go_past(|game| game.tally.pieces < pieces, deadline, &Stop::default())
    }

    /// The same for a job, which waits for every move but can be stopped.
    pub fn skip_to(&mut self, pieces: u64, stop: &Stop) -> Result<()> {
        self.go_past(|game| game.tally.pieces < pieces, None, stop);
        stop.check().and(self.fault())
    }

    /// Goes to the first position that is not `before` what is sought.
    fn go_past(&mut self, before: impl Fn(&Game) -> bool, deadline: Option<Instant>, stop: &Stop) -> bool {
        let keyframe =
            &self.keyframes[self.keyframes.partition_point(|keyframe| before(&keyframe.game)).saturating_sub(1)];
        if !before(self.game()) || keyframe.game.tally.moves > self.game().tally.moves {
            self.now = keyframe.clone();
            self.forget_turn();
        }
        self.frame = 0.0;
        self.over_for = 0.0;
        while before(self.game()) && !stop.requested() && self.make_move(stop) {
            if self.game().tally.moves.is_multiple_of(4) && passed(deadline) {
                return !before(self.game());
            }
        }
        !(before(self.game()) && self.is_waiting())
    }
}
