//! One file a panel. A panel reads the parts of the state that it is given, and only adds actions.

pub mod chart;
mod compare;
mod family;
mod file_menu;
pub mod generation;
pub mod help;
pub mod histogram;
pub mod landscape;
pub mod lesson;
pub mod messages;
pub mod milestones;
pub mod mutations;
mod play;
pub mod population;
mod preview;
mod race;
pub mod recent;
mod rules;
mod setting_row;
pub mod settings;
pub mod stage;
pub mod study;
pub mod top_bar;
mod transport;
mod watch;
pub mod workbench;
