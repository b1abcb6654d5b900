//! A person, or another player, takes the game off its course.

use std::{cell::OnceCell, sync::Arc};

use super::Playback;
use crate::{
    game::{Cap, Move},
    learn::Judging,
    play::Forecast,
    player::Player,
};

impl Playback {
    /// Whether its player would play it again just so, since no one else has had a hand in it.
    pub fn is_its_players_own(&self) -> bool {
        !self.overruled
    }

    /// Puts a move of a person's choosing under way, with the piece already down. The game takes a
    /// new course from here.
    pub fn overrule(&mut self, choice: Move) {
        self.leave_course();
        let turn = self.plan(choice);
        self.frame = turn.locks;
        self.turn = OnceCell::from(Some(turn));
    }

    /// Plays on, but no further than the end of the move under way. Returns whether that came.
    pub fn finish_move(&mut self, frames: f64) -> bool {
        self.frame += frames;
        let finished = self.turn().is_none_or(|turn| self.frame >= turn.ends);
        if finished {
            self.finish_turn();
            self.frame = 0.0;
        }
        finished
    }

    /// Forgets how the game went on from here, and lifts its cap.
    pub fn leave_course(&mut self) {
        self.overruled = true;
        let done = self.game().tally.moves;
        self.moves.truncate(done as usize);
        self.positions = self.positions.iter().take(done as usize + 1).copied().collect();
        self.keyframes.truncate((done / self.stride) as usize + 1);
        self.judging = self.judging.map(|judging| Judging { cap: Cap::NONE, ..judging });
        self.length = None;
        self.gave_up.take();
        self.furthest = self.game().tally.pieces;
        self.frame = 0.0;
        self.forecast = self.forecast.take().map(|_| Forecast::empty(self.now.game));
        self.forget_turn();
    }

    /// Lets another player go on from this piece.
    pub fn hand_to(&mut self, player: Arc<dyn Player>) {
        self.leave_course();
        self.player = Some(player);
    }
}
