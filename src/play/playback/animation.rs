//! What the well looks like at the frame on view.

use super::Playback;
use crate::{
    game::{Pose, Status},
    play::{WellFrame, human_input::fresh_piece},
};

impl Playback {
    /// How far the move under way has come, from 0 to 1.
    pub fn progress(&self) -> f32 {
        self.turn().map_or(1.0, |turn| (self.frame / turn.ends) as f32)
    }

    /// The frame, but with no piece in it if the player has yet to be asked for its move.
    pub fn ready_frame(&self) -> WellFrame<'_> {
        if self.turn.get().is_some() { self.frame() } else { self.bare_frame() }
    }

    /// With the piece standing still, whatever the player would do with it. `None` if the game is over.
    pub fn still_frame(&self, pose: Pose, ghost: Option<Pose>) -> Option<WellFrame<'_>> {
        let frame = WellFrame { piece: Some((pose, pose, 0.0)), ghost, ..self.bare_frame() };
        (self.game().status == Status::Playing).then_some(frame)
    }

    fn bare_frame(&self) -> WellFrame<'_> {
        let since_loss = (self.game().status == Status::Lost).then_some(self.over_for);
        WellFrame::of(&self.now.paint).glowing(self.now.locked, self.frame).lost(since_loss)
    }

    pub fn frame(&self) -> WellFrame<'_> {
        let frame = self.bare_frame();
        let Some(turn) = self.turn() else {
            let waiting = self.is_waiting().then(|| fresh_piece(&self.rules, self.game(), false).pose);
            return WellFrame { piece: waiting.map(|pose| (pose, pose, 0.0)), ..frame };
        };
        frame.moving(turn, self.frame)
    }
}
