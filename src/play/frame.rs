//! One frame of a well, built in the same way for solo games and duels.

use crate::game::{Buttons, Game, Landing, Move, Paint, Pose, Rules, Travel};

/// How long rows take to vanish, under rules that do not say.
const CLEARING_FRAMES: f64 = 8.0;
const GLOWING_FRAMES: f64 = 10.0;
const DYING_FRAMES: f64 = 36.0;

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
    /// The keys that are down, under rules that count frames and if they are known.
    pub buttons: Option<Buttons>,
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
            buttons: None,
        }
    }

    /// With the glow of a piece that locked `age` frames ago.
    pub(super) fn glowing(self, locked: Option<Pose>, age: f64) -> Self {
        Self { locked: locked.zip(under_way(age / GLOWING_FRAMES)), ..self }
    }

    /// With the flash of a game that was lost `age` frames ago.
    pub(super) fn lost(self, age: Option<f64>) -> Self {
        Self { dying: age.and_then(|age| under_way(age / DYING_FRAMES)), ..self }
    }

    /// With a piece that appeared `age` frames ago, falling or clearing its rows.
    pub(super) fn moving(self, motion: &Motion, age: f64) -> Self {
        let Motion { choice, route, keys, landed, locks, ends, .. } = motion;
        let along = age * motion.pace;
        let at = |index: usize| route[index.min(route.len() - 1)];
        // A route that begins with a hold starts on the piece that is put away.
        let after_hold = along >= 1.0 && matches!(choice, Move::Place(placement) if placement.hold);
        let buttons = (!keys.is_empty()).then(|| keys.get(along as usize).copied().unwrap_or_default());
        match *landed {
            Some((pose, landing)) if (*locks..*ends).contains(&age) => {
                let clearing = Some((landing.rows_removed(pose), ((age - locks) / (ends - locks)) as f32))
                    .filter(|(rows, _)| *rows != 0);
                Self { piece: Some((pose, pose, 0.0)), clearing, after_hold, buttons, ..self }
            }
            _ => {
                let piece = Some((at(along as usize), at(along as usize + 1), along.fract() as f32));
                Self { piece, ghost: Some(motion.target), after_hold, buttons, ..self }
            }
        }
    }
}

/// An effect does not show at age 0, so that a game which is paused between two moves is plain.
fn under_way(share: f64) -> Option<f32> {
    Some(share as f32).filter(|share| *share > 0.0 && *share < 1.0)
}

/// One move in time. Its frames count from the start of the move.
#[derive(Clone)]
pub(super) struct Motion {
    pub choice: Move,
    pub route: Vec<Pose>,
    /// The keys that led to each pose, under rules that count frames and if they are known.
    pub keys: Vec<Buttons>,
    /// Poses of the route for each frame.
    pub pace: f64,
    /// Where the piece's ghost is drawn.
    pub target: Pose,
    /// `None` if the move leaves the piece in the air, or its outcome is not known yet.
    pub landed: Option<(Pose, Landing)>,
    pub locks: f64,
    /// When its rows have vanished, and the next piece comes.
    pub ends: f64,
}

impl Motion {
    pub fn plan(rules: &Rules, game: &Game, choice: Move) -> Self {
        let mut after = *game;
        let landed = after.play(rules, choice);
        let target = landed.map_or_else(|| game.falling.dropped(rules, &game.well).pose, |(pose, _)| pose);
        let untimed = || {
            let route = game.route(rules, choice);
            let clears = landed.is_some_and(|(pose, landing)| landing.rows_removed(pose) != 0);
            let locks = route.len() as f64;
            let ends = locks + if clears { CLEARING_FRAMES } else { 0.0 };
            Self { choice, route, keys: Vec::new(), pace: 1.0, target, landed, locks, ends }
        };
        let (Move::Place(placement), true) = (choice, rules.counts_frames()) else { return untimed() };
        let ends = (after.tally.ticks - game.tally.ticks) as f64;
        if let Some(run) = game.key_run(rules, placement) {
            let (keys, route) = [(run.before, game.falling.pose)].into_iter().chain(run.frames.iter().copied()).unzip();
            return Self { choice, route, keys, pace: 1.0, target, landed, locks: run.frames.len() as f64, ends };
        }
        // A person's keys are not kept, so the piece takes a short way there in the time that the person took.
        let plain = untimed();
        let locks = if let Travel::ByHand { frames, .. } = placement.travel { frames.into() } else { ends };
        Self { pace: plain.locks / locks.max(1.0), locks, ends, ..plain }
    }
}
