//! A run's players and generations as games to watch, for the window and for films.

mod census;
mod generation_playback;
mod played_generation;
mod round;
mod watching;

pub use census::{Census, Outlook};
pub use generation_playback::{GenerationPlayback, Phase};
pub use played_generation::{PlayedGame, PlayedGeneration, Still};
