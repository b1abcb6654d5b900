use crate::game::{Paint, Pose};

/// What is to be seen of a well in one frame.
pub struct WellFrame<'a> {
    pub paint: &'a Paint,
    /// The piece in play, where it is in the next frame, and how far it is on its way there.
    pub piece: Option<(Pose, Pose, f32)>,
    /// Where it will land.
    pub ghost: Option<Pose>,
    /// The rows that are vanishing, one bit each, and how far they have gone.
    pub clearing: Option<(u64, f32)>,
    /// The piece that has just locked, and how far its glow has faded.
    pub locked: Option<(Pose, f32)>,
    /// How far the flash of a lost game has come.
    pub dying: Option<f32>,
    /// Whether the move under way has made a hold, which the game itself learns only as the piece locks.
    pub after_hold: bool,
    /// Whether a person has dropped the piece where it does not fit.
    pub refused: bool,
}

impl<'a> WellFrame<'a> {
    /// With only the settled cells.
    pub fn of(paint: &'a Paint) -> Self {
        Self {
            paint,
            piece: None,
            ghost: None,
            clearing: None,
            locked: None,
            dying: None,
            after_hold: false,
            refused: false,
        }
    }
}
