//! Games unfolding in time: playback, duels, a person's keys, and what a player makes of them.

mod actor;
mod analysis;
mod bout;
mod forecast;
mod frame;
mod human_input;
mod inquiry;
mod playback;
mod review;
#[cfg(test)]
mod tests;

pub use actor::Actor;
pub use analysis::Analysis;
pub use bout::Bout;
pub use forecast::Forecast;
pub use frame::WellFrame;
pub use human_input::{Control, Handling, HumanInput, Steered};
pub use inquiry::MoveExplanation;
pub use playback::{FRAMES_PER_SECOND, Playback};
pub use review::{Review, reviewer};
