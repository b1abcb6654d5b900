//! One file a panel.

pub mod chart;
pub mod help;
pub mod histogram;
mod individual;
mod play;
pub mod population;
mod race;
pub mod recent;
mod rules;
pub mod settings;
pub mod stage;
pub mod study;
pub mod top_bar;
pub mod transport;
