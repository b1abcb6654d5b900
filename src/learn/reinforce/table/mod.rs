//! Tabular methods. Any way to store a state, to update a value and to explore combines with any other.

mod episodes;
mod learner;
mod optimum;
mod settings;
mod sliding;
mod update;

pub use learner::{LineTable, OverflowTable};
pub use sliding::Sliding;
