//! Games unfolding in time: playback, and a person's keys.

mod actor;
mod human_input;
mod playback;

pub use actor::Actor;
pub use human_input::{Control, HumanInput};
pub use playback::{Analysis, FRAMES_PER_SECOND, Frame, Playback};
