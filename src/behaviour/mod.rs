//! What a player does, whatever is inside it. Faces, captions, milestones and the grid of styles all read this.

mod bank;
mod habits;
mod names;
mod style;
#[cfg(test)]
mod tests;
mod words;

pub use bank::Bank;
pub use habits::{Example, HabitChange, Habits, Looks, Profile};
pub use names::{Identity, surname};
pub use style::{PlayingStyle, StyleMeter, Trait};
pub use words::{HABITS, Habit, infinitive};
