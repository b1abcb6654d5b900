//! Games unfolding in time: playback, and a person's keys.

mod actor;
mod analysis;
mod forecast;
mod frame;
mod human_input;
mod playback;
#[cfg(test)]
mod tests;

pub use actor::Actor;
pub use analysis::Analysis;
pub use forecast::Forecast;
pub use frame::WellFrame;
pub use human_input::{Control, HumanInput};
pub use playback::{FRAMES_PER_SECOND, Playback};
