//! A person at the controls. Their keys end as the same moves that any player makes.

use super::{FRAMES_PER_SECOND, Playback, WellFrame};
use crate::game::{Falling, Key, Move, Movement, Rules, Status};

/// In seconds: before a held key repeats, and between repeats.
const REPEAT_DELAY: f64 = 0.17;
const REPEAT_INTERVAL: f64 = 0.05;
/// How long a piece may rest on the stack before it locks.
const LOCK_DELAY: f64 = 0.5;
/// Under drop rules, a piece this near the top may be lifted over the stack, so that every drop can be made.
const FREE_ROWS: u8 = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Control {
    Press(Key),
    Release(Key),
    Hold,
}

pub struct HumanInput {
    falling: Falling,
    /// Whether this piece came out of a hold.
    hold: bool,
    since_fall: f64,
    /// The key that is held down, and the time until it repeats.
    repeating: Option<(Key, f64)>,
    /// The piece is down, and rows are clearing.
    landed: bool,
}

impl HumanInput {
    /// Takes over from where the current move began.
    pub fn take_over(playback: &mut Playback) -> Self {
        playback.leave_course();
        Self { falling: fresh_piece(playback, false), hold: false, since_fall: 0.0, repeating: None, landed: false }
    }

    /// Lets `seconds` pass, under a gravity of so many rows a second.
    pub fn update(&mut self, playback: &mut Playback, controls: &[Control], seconds: f64, gravity: f64) {
        self.finish_landing(playback, seconds);
        for &control in controls {
            match control {
                Control::Press(key) => {
                    self.repeating = matches!(key, Key::Left | Key::Right | Key::Down)
                        .then_some((key, REPEAT_DELAY))
                        .or(self.repeating);
                    self.press(playback, key);
                }
                Control::Release(key) => self.repeating = self.repeating.filter(|(held, _)| *held != key),
                Control::Hold
                    if self.is_falling(playback)
                        && !self.hold
                        && playback.game().placements(&playback.rules).any(|placement| placement.hold) =>
                {
                    self.begin_piece(playback, true);
                }
                Control::Hold => {}
            }
        }
        if let Some((key, wait)) = self.repeating.filter(|_| controls.is_empty()) {
            let overdue = seconds - wait;
            let repeats = (overdue / REPEAT_INTERVAL + 1.0).floor().max(0.0);
            self.repeating = Some((key, repeats * REPEAT_INTERVAL - overdue));
            (0..repeats as usize).for_each(|_| self.press(playback, key));
        }
        self.since_fall += seconds;
        if self.is_falling(playback) {
            self.fall(playback, gravity);
        }
    }

    /// What is to be seen, where that is not what the playback shows by itself.
    pub fn frame<'a>(&self, playback: &'a Playback) -> Option<WellFrame<'a>> {
        let ghost = self.falling.dropped(&playback.rules, &playback.game().well).pose;
        let frame = playback.still_frame(self.falling.pose, Some(ghost)).filter(|_| !self.landed)?;
        Some(WellFrame { after_hold: self.hold, ..frame })
    }

    fn begin_piece(&mut self, playback: &Playback, hold: bool) {
        *self = Self { falling: fresh_piece(playback, hold), hold, since_fall: 0.0, landed: false, ..*self };
    }

    fn is_falling(&self, playback: &Playback) -> bool {
        !self.landed && playback.game().status == Status::Playing
    }

    fn fall(&mut self, playback: &mut Playback, gravity: f64) {
        let resting = self.falling.pressed(&playback.rules, &playback.game().well, Key::Down).is_none();
        let (key, interval) = match playback.rules.movement {
            Movement::Keys => (Key::None, 1.0 / gravity),
            _ if resting => (Key::HardDrop, LOCK_DELAY.max(1.0 / gravity)),
            _ => (Key::Down, 1.0 / gravity),
        };
        if self.since_fall >= interval {
            self.press(playback, key);
        }
    }

    fn press(&mut self, playback: &mut Playback, key: Key) {
        if !self.is_falling(playback) {
            return;
        }
        let rules = &playback.rules;
        let game = playback.game();
        if rules.movement == Movement::Keys {
            return self.commit(playback, Move::Press(key));
        }
        let next = match key {
            Key::Left | Key::Right | Key::Clockwise | Key::Anticlockwise if rules.movement == Movement::Drop => {
                Some(self.falling.steered(rules, &game.well, key)).filter(|next| self.may_rise_to(rules, next, key))
            }
            _ => self.falling.pressed(rules, &game.well, key),
        };
        let Some(next) = next else { return };
        self.falling = next;
        if key == Key::Down {
            self.since_fall = 0.0;
        }
        // A drop that does not fit is not on offer, so the piece waits to be moved.
        if key == Key::HardDrop
            && let Some(placement) = game.placement_of(rules, next, self.hold)
        {
            self.commit(playback, Move::Place(placement));
        }
    }

    fn may_rise_to(&self, rules: &Rules, next: &Falling, key: Key) -> bool {
        let from = self.falling.pose;
        let leeway = if matches!(key, Key::Left | Key::Right) { 0 } else { 2 };
        next.pose.row <= from.row + leeway || from.row + FREE_ROWS >= rules.spawn_pose(from.piece).row
    }

    fn commit(&mut self, playback: &mut Playback, choice: Move) {
        playback.overrule(choice);
        self.landed = true;
        self.finish_landing(playback, 0.0);
    }

    fn finish_landing(&mut self, playback: &mut Playback, seconds: f64) {
        if self.landed && playback.finish_move(seconds * FRAMES_PER_SECOND) {
            self.begin_piece(playback, false);
        }
    }
}

/// The piece as it appears, before or after a hold.
pub(super) fn fresh_piece(playback: &Playback, after_hold: bool) -> Falling {
    let rules = &playback.rules;
    let game = playback.game();
    let swapped = game.piece_after_hold(rules).filter(|_| after_hold);
    let falling = swapped.map_or(game.falling, |piece| Falling::new(rules.spawn_in(&game.well, piece)));
    if rules.movement == Movement::Drop { falling.steered(rules, &game.well, Key::None) } else { falling }
}
