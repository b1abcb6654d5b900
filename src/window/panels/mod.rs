//! One file a panel. A panel reads the parts of the state that it is given, and only adds actions.

pub mod chart;
mod family;
mod file_menu;
pub mod generation;
pub mod help;
pub mod histogram;
pub mod messages;
pub mod milestones;
pub mod mutations;
mod play;
pub mod population;
mod race;
pub mod recent;
mod rules;
pub mod settings;
pub mod stage;
pub mod study;
pub mod top_bar;
mod transport;
mod watch;
