//! What the well looks like at the frame on view.

use super::{CLEARING_FRAMES, Playback};
use crate::{
    game::{Move, Pose, Status},
    play::{WellFrame, human_input::fresh_piece},
};

const GLOWING_FRAMES: f64 = 10.0;
const DYING_FRAMES: f64 = 36.0;

impl Playback {
    /// How far the move under way has come, from 0 to 1.
    pub fn progress(&self) -> f32 {
        self.turn().map_or(1.0, |turn| self.frame as f32 / turn.frames() as f32)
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
        // Neither shows in a game that stands still between two moves.
        let under_way = |share: f64| Some(share as f32).filter(|share| *share > 0.0 && *share < 1.0);
        let locked = self.now.locked.zip(under_way(self.frame / GLOWING_FRAMES));
        let dying = under_way(self.over_for / DYING_FRAMES).filter(|_| self.game().status == Status::Lost);
        WellFrame { locked, dying, ..WellFrame::of(&self.now.paint) }
    }

    pub fn frame(&self) -> WellFrame<'_> {
        let mut frame = self.bare_frame();
        let Some(turn) = self.turn() else {
            let waiting = self.is_waiting().then(|| fresh_piece(&self.rules, self.game(), false).pose);
            return WellFrame { piece: waiting.map(|pose| (pose, pose, 0.0)), ..frame };
        };
        let at = |index: usize| turn.route[index.min(turn.route.len() - 1)];
        let index = self.frame as usize;
        // A route that begins with a hold shows the piece that is put away for one frame.
        frame.after_hold = index > 0 && matches!(turn.choice, Move::Place(placement) if placement.hold);
        if let Some(pose) = turn.landed.filter(|_| index >= turn.route.len()) {
            frame.piece = Some((pose, pose, 0.0));
            frame.clearing =
                Some((turn.rows_removed, (self.frame - turn.route.len() as f64) as f32 / CLEARING_FRAMES as f32));
        } else {
            frame.piece = Some((at(index), at(index + 1), self.frame.fract() as f32));
            frame.ghost = turn.landed.or(Some(self.game().falling.dropped(&self.rules, &self.game().well).pose));
        }
        frame
    }
}
