//! Playing, pausing, stepping and steering the games on view.

use super::{Tab, Tabs};
use crate::{game::Move, play::Control};

/// Times the normal speed, which is about three pieces a second.
pub const SPEEDS: [f64; 10] = [0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 32.0, 128.0, 512.0, 2_048.0];
pub(super) const USUAL_SPEED: usize = 3;
/// One that a person can keep up with.
pub(super) const HUMAN_SPEED: usize = 1;

/// For the games on view.
#[derive(Clone, Copy)]
pub enum TransportAction {
    Toggle,
    /// One frame back or on.
    StepFrame {
        forwards: bool,
    },
    StepPiece {
        forwards: bool,
    },
    Seek {
        piece: u64,
    },
    /// An index into [`SPEEDS`].
    Speed(usize),
    Steer(Control),
    /// The keys that are down will never be heard to come up.
    LoseFocus,
    PointAt(Option<Move>),
}

impl Tabs {
    pub fn transport(&mut self, action: TransportAction) {
        let mut playing = self.playing;
        match action {
            TransportAction::Toggle => {
                playing = !playing;
                let may_rewind = playing && self.tab == Tab::Watch && !self.watch.following;
                for game in self.on_view_mut() {
                    game.seeking = (may_rewind && game.playback().is_over()).then_some(0);
                }
            }
            TransportAction::StepFrame { forwards } | TransportAction::StepPiece { forwards } => {
                playing = false;
                let piece = matches!(action, TransportAction::StepPiece { .. });
                if let Some(live) = self.versus.as_mut().filter(|_| self.tab == Tab::Versus) {
                    live.step(forwards, piece);
                } else if self.tab != Tab::Rules {
                    let unsteered = self.on_view_mut().iter_mut().filter(|game| game.person.is_none());
                    unsteered.for_each(|game| game.step(forwards, piece));
                }
            }
            TransportAction::Seek { piece } => {
                playing = false;
                self.on_view_mut().iter_mut().for_each(|game| game.seeking = Some(piece));
            }
            TransportAction::Speed(speed) => self.speed = speed.min(SPEEDS.len() - 1),
            TransportAction::Steer(control) => {
                playing |= matches!(control, Control::Press(_) | Control::Hold);
                self.controls.push(control);
            }
            TransportAction::LoseFocus => {
                playing &= !self.person_is_playing();
                self.controls.push(Control::ReleaseAll);
            }
            TransportAction::PointAt(choice) => self.on_view_mut().iter_mut().for_each(|game| game.pointed = choice),
        }
        self.show(self.tab, playing);
    }
}
