//! The panels that several tabs show. Each reads the shell, and only adds actions.

pub mod chart;

pub mod players;
mod preview;
pub mod setting_row;
pub mod settings;
pub mod stage;
pub mod story;
pub mod transport;
