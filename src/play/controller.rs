//! A person's keys under rules that count frames. The game reads them once a frame, as a console does.

use std::collections::VecDeque;

use super::{Control, FRAMES_PER_SECOND, Steered};
use crate::game::{Buttons, Descent, Game, Move, Rules, Status};

pub struct Controller {
    /// The piece in play, or the last one while the next has yet to come.
    pub descent: Descent,
    pub buttons: Buttons,
    /// Presses and releases that no frame has read yet.
    unread: VecDeque<Control>,
    /// Frames that are due.
    due: f64,
}

impl Controller {
    pub fn new(rules: &Rules, game: &Game) -> Self {
        let buttons = Buttons::NONE;
        Self { descent: Descent::new(rules, game, buttons, 0), buttons, unread: VecDeque::new(), due: 0.0 }
    }

    pub fn update(&mut self, steered: &mut impl Steered, controls: &[Control], seconds: f64) {
        self.unread.extend(controls);
        self.due += seconds * FRAMES_PER_SECOND;
        while self.due >= 1.0 {
            self.due -= 1.0;
            self.read();
            if self.descent.locked {
                if steered.next_has_come(1.0 / FRAMES_PER_SECOND) {
                    self.descent = Descent::new(steered.rules(), steered.position(), self.buttons, self.descent.charge);
                }
            } else if steered.position().status == Status::Playing {
                self.descent.step(steered.rules(), &steered.position().well, self.buttons);
                if self.descent.locked {
                    steered.commit(Move::Place(self.descent.by_hand()));
                }
            }
        }
    }

    /// A key changes at most once in a frame, so a tap between two frames of a slow window is not lost.
    fn read(&mut self) {
        let before = self.buttons;
        while let Some(&control) = self.unread.front() {
            match control {
                Control::Press(key) | Control::Release(key) if self.buttons.has(key) != before.has(key) => return,
                Control::Press(key) => self.buttons = self.buttons | Buttons::of(key),
                Control::Release(key) => self.buttons = self.buttons.without(Buttons::of(key)),
                Control::ReleaseAll => self.buttons = Buttons::NONE,
                Control::Hold => {}
            }
            self.unread.pop_front();
        }
    }
}
