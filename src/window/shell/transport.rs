//! Playing, pausing, stepping and steering the games on view.

use super::{Shell, Tab};
use crate::{game::Move, play::Control};

/// Times the normal speed, which is about three pieces a second.
pub const SPEEDS: [f64; 10] = [0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 32.0, 128.0, 512.0, 2_048.0];
pub const USUAL_SPEED: usize = 3;
/// One that a person can keep up with.
pub const HUMAN_SPEED: usize = 1;

/// How long each generation is shown for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Pace {
    /// Slow at first and for milestones, and otherwise ever quicker.
    #[default]
    Automatic,
    Seconds(f64),
    /// Training does not wait, and the show takes whichever generation is newest.
    FlatOut,
}

impl Pace {
    pub const ALL: [(Self, &str); 6] = [
        (Self::Automatic, "Automatic"),
        (Self::Seconds(12.0), "12 s each"),
        (Self::Seconds(5.0), "5 s each"),
        (Self::Seconds(2.0), "2 s each"),
        (Self::Seconds(0.5), "0.5 s each"),
        (Self::FlatOut, "Flat out"),
    ];
}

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

impl Shell {
    /// `tab` is the one on view.
    pub fn transport(&mut self, action: TransportAction, tab: &mut dyn Tab) {
        match action {
            TransportAction::Toggle => {
                self.playing ^= true;
                for game in tab.games_mut() {
                    game.seeking = (self.playing && game.rewinds && game.playback().is_over()).then_some(0);
                }
            }
            TransportAction::StepFrame { forwards } | TransportAction::StepPiece { forwards } => {
                self.playing = false;
                tab.step(forwards, matches!(action, TransportAction::StepPiece { .. }));
            }
            TransportAction::Seek { piece } => {
                self.playing = false;
                tab.games_mut().iter_mut().for_each(|game| game.seeking = Some(piece));
            }
            TransportAction::Speed(speed) => self.speed = speed.min(SPEEDS.len() - 1),
            TransportAction::Steer(control) => {
                self.playing |= matches!(control, Control::Press(_) | Control::Hold);
                self.controls.push(control);
            }
            TransportAction::LoseFocus => {
                self.playing &= tab.persons_rules().is_none();
                self.controls.push(Control::ReleaseAll);
            }
            TransportAction::PointAt(choice) => tab.games_mut().iter_mut().for_each(|game| game.pointed = choice),
        }
    }
}
