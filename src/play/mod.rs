//! Games unfolding in time: one timeline and its events, solo games, duels, a person's keys, and what a player makes of them.

mod actor;
mod analysis;
mod controller;
mod duel;
mod explanation;
mod forecast;
mod frame;
mod human_input;
mod playback;
mod review;
#[cfg(test)]
mod tests;
mod timeline;

pub use actor::Actor;
pub use analysis::Analysis;
pub use duel::DuelPlayback;
pub use explanation::MoveExplanation;
pub use forecast::Forecast;
pub use frame::WellFrame;
pub use human_input::{Control, Handling, HumanInput, Steered};
pub use playback::Playback;
pub use review::{Review, reviewer};
pub use timeline::{Event, EventKind, FRAMES_PER_SECOND, Timeline};
