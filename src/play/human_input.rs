//! A person at the controls. Their keys end as the same moves that any player makes.

use super::{FRAMES_PER_SECOND, Playback, WellFrame, controller::Controller};
use crate::game::{Falling, Game, Key, Move, Movement, Rules, Status};

/// How long a piece may rest on the stack before it locks, in seconds.
const LOCK_DELAY: f64 = 0.5;
/// Under drop rules, a piece this near the top may be lifted over the stack, so that every drop can be made.
const FREE_ROWS: u8 = 4;
/// A held key presses no more often than this in one frame.
const MOST_REPEATS: f64 = 64.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Control {
    Press(Key),
    Release(Key),
    ReleaseAll,
    Hold,
}

/// How pieces answer to a person. Times are in seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Handling {
    /// Before a held shift repeats, and between its repeats.
    pub delay: f64,
    pub repeat: f64,
    /// Between the rows of a soft drop.
    pub soft_drop: f64,
    /// Rows a second.
    pub gravity: f64,
}

impl Default for Handling {
    fn default() -> Self {
        Self { delay: 0.17, repeat: 0.05, soft_drop: 0.03, gravity: 2.0 }
    }
}

/// A game that a person can make moves in.
pub trait Steered {
    fn rules(&self) -> &Rules;
    fn position(&self) -> &Game;
    fn commit(&mut self, choice: Move);
    /// Lets the last move go on for so long, and says whether the next piece has come.
    fn next_has_come(&mut self, seconds: f64) -> bool;
}

impl Steered for Playback {
    fn rules(&self) -> &Rules {
        &self.rules
    }

    fn position(&self) -> &Game {
        self.game()
    }

    fn commit(&mut self, choice: Move) {
        self.overrule(choice);
    }

    fn next_has_come(&mut self, seconds: f64) -> bool {
        self.finish_move(seconds * FRAMES_PER_SECOND)
    }
}

pub struct HumanInput {
    falling: Falling,
    /// Whether this piece came out of a hold.
    hold: bool,
    since_fall: f64,
    /// The keys that are down, the last pressed last, each with the time until it repeats.
    down: Vec<(Key, f64)>,
    /// The piece is down, and rows are clearing.
    landed: bool,
    /// Whether the piece was dropped where it does not fit, and has not been moved since.
    refused: bool,
    /// Under rules that count frames, this takes the keys, and the rules say how they repeat.
    controller: Option<Controller>,
}

impl HumanInput {
    pub fn new(rules: &Rules, game: &Game) -> Self {
        let hold = game.must_hold(rules);
        let falling = fresh_piece(rules, game, hold);
        let controller = rules.counts_frames().then(|| Controller::new(rules, game));
        Self { falling, hold, since_fall: 0.0, down: Vec::new(), landed: false, refused: false, controller }
    }

    /// Takes over from where the current move began.
    pub fn take_over(playback: &mut Playback) -> Self {
        playback.leave_course();
        Self::new(&playback.rules, playback.game())
    }

    /// Lets `seconds` pass.
    pub fn update(&mut self, steered: &mut impl Steered, controls: &[Control], seconds: f64, handling: Handling) {
        if let Some(controller) = &mut self.controller {
            controller.update(steered, controls, seconds);
            (self.falling, self.landed) = (controller.descent.falling, controller.descent.locked);
            return;
        }
        self.finish_landing(steered, seconds);
        self.repeat(steered, seconds, handling);
        for &control in controls {
            match control {
                Control::Press(key) => {
                    self.down.retain(|&(other, _)| other != key);
                    match key {
                        Key::Left | Key::Right => self.down.push((key, handling.delay)),
                        Key::Down => self.down.push((key, handling.soft_drop.max(0.05))),
                        _ => {}
                    }
                    self.press(steered, key);
                }
                Control::Release(key) => self.down.retain(|&(other, _)| other != key),
                Control::ReleaseAll => self.down.clear(),
                Control::Hold
                    if self.is_falling(steered)
                        && !self.hold
                        && steered.position().placements(steered.rules()).any(|placement| placement.hold) =>
                {
                    self.begin_piece(steered, true);
                }
                Control::Hold => {}
            }
        }
        self.since_fall += seconds;
        if self.is_falling(steered) {
            self.fall(steered, handling.gravity);
        }
    }

    /// Of two shifts, the later repeats, and the earlier waits for its release.
    fn repeat(&mut self, steered: &mut impl Steered, seconds: f64, handling: Handling) {
        let shift = self.down.iter().rposition(|&(key, _)| key != Key::Down);
        let soft_drop = self.down.iter().position(|&(key, _)| key == Key::Down);
        for (index, interval) in [(shift, handling.repeat), (soft_drop, handling.soft_drop)] {
            let Some((key, wait)) = index.map(|index| &mut self.down[index]) else { continue };
            let interval = interval.max(1e-6);
            let overdue = seconds - *wait;
            let repeats = (overdue / interval + 1.0).floor().max(0.0);
            *wait = repeats * interval - overdue;
            let key = *key;
            // Under key rules each press lets the piece fall a row, so they cannot all come at once.
            let most = if steered.rules().movement == Movement::Keys { 1.0 } else { MOST_REPEATS };
            (0..repeats.min(most) as usize).for_each(|_| self.press(steered, key));
        }
    }

    /// `frame`, with the piece that is being steered. `None` while there is no such piece.
    pub fn frame_over<'a>(&self, rules: &Rules, game: &Game, frame: WellFrame<'a>) -> Option<WellFrame<'a>> {
        let pose = self.falling.pose;
        let buttons = self.controller.as_ref().map(|controller| controller.buttons);
        let ghost = buttons.is_none().then(|| self.falling.dropped(rules, &game.well).pose);
        let steered = WellFrame {
            piece: Some((pose, pose, 0.0)),
            ghost,
            after_hold: self.hold,
            refused: self.refused,
            buttons,
            ..frame
        };
        (!self.landed && game.status == Status::Playing).then_some(steered)
    }

    /// What is to be seen, where that is not what the playback shows by itself.
    pub fn frame<'a>(&self, playback: &'a Playback) -> Option<WellFrame<'a>> {
        if let Some(controller) = self.controller.as_ref().filter(|_| self.landed) {
            return Some(WellFrame { buttons: Some(controller.buttons), ghost: None, ..playback.frame() });
        }
        self.frame_over(&playback.rules, playback.game(), playback.still_frame(self.falling.pose, None)?)
    }

    fn begin_piece(&mut self, steered: &impl Steered, hold: bool) {
        self.falling = fresh_piece(steered.rules(), steered.position(), hold);
        self.hold = hold;
        self.since_fall = 0.0;
        self.landed = false;
        self.refused = false;
    }

    fn is_falling(&self, steered: &impl Steered) -> bool {
        !self.landed && steered.position().status == Status::Playing
    }

    fn fall(&mut self, steered: &mut impl Steered, gravity: f64) {
        let rules = steered.rules();
        let resting = self.falling.pressed(rules, &steered.position().well, Key::Down).is_none();
        let (key, interval) = match rules.movement {
            Movement::Keys => (Key::None, 1.0 / gravity),
            _ if resting => (Key::HardDrop, LOCK_DELAY.max(1.0 / gravity)),
            _ => (Key::Down, 1.0 / gravity),
        };
        if self.since_fall >= interval {
            self.press(steered, key);
        }
    }

    fn press(&mut self, steered: &mut impl Steered, key: Key) {
        if !self.is_falling(steered) {
            return;
        }
        let rules = steered.rules();
        let game = steered.position();
        if rules.movement == Movement::Keys {
            return self.commit(steered, Move::Press(key));
        }
        let next = match key {
            Key::Left | Key::Right | Key::Clockwise | Key::Anticlockwise if rules.movement == Movement::Drop => {
                Some(self.falling.steered(rules, &game.well, key)).filter(|next| self.may_rise_to(rules, next, key))
            }
            _ => self.falling.pressed(rules, &game.well, key),
        };
        let Some(next) = next else { return };
        self.falling = next;
        self.refused = false;
        match key {
            Key::Down => self.since_fall = 0.0,
            Key::HardDrop => match game.placement_of(rules, next, self.hold) {
                Some(placement) => self.commit(steered, Move::Place(placement)),
                None => self.refused = true,
            },
            _ => {}
        }
    }

    fn may_rise_to(&self, rules: &Rules, next: &Falling, key: Key) -> bool {
        let from = self.falling.pose;
        let leeway = if matches!(key, Key::Left | Key::Right) { 0 } else { 2 };
        next.pose.row <= from.row + leeway || from.row + FREE_ROWS >= rules.spawn_pose(from.piece).row
    }

    fn commit(&mut self, steered: &mut impl Steered, choice: Move) {
        steered.commit(choice);
        self.landed = true;
        self.finish_landing(steered, 0.0);
    }

    fn finish_landing(&mut self, steered: &mut impl Steered, seconds: f64) {
        if self.landed && steered.next_has_come(seconds) {
            self.begin_piece(steered, steered.position().must_hold(steered.rules()));
        }
    }
}

/// The piece as it appears, before or after a hold.
pub(super) fn fresh_piece(rules: &Rules, game: &Game, after_hold: bool) -> Falling {
    let swapped = game.piece_after_hold(rules).filter(|_| after_hold);
    let falling = swapped.map_or(game.falling, |piece| Falling::new(rules.spawn_in(&game.well, piece)));
    if rules.movement == Movement::Drop { falling.steered(rules, &game.well, Key::None) } else { falling }
}
