//! The window. Its state is in small parts that [`App`] holds together. `panels` draw those parts and
//! return actions, which `apply` carries out; slow work goes to `jobs`. Only `platform` and `keyboard`
//! touch macroquad, so everything else can be tested with no display.

mod action;
mod app;
mod apply;
pub mod benchmark;
mod branches;
mod canvas;
mod compare;
mod controls;
mod editor;
mod family;
mod files;
mod generation;
mod icon;
mod jobs;
mod key_map;
mod keyboard;
mod landscape;
mod layout;
mod lesson;
mod live_game;
mod live_run;
mod messages;
mod panels;
mod places;
mod platform;
mod preview;
mod race;
mod recorder;
mod runs;
mod sharing;
mod shelf;
mod shortcuts;
mod shot;
mod studio;
mod style;
mod tabs;
#[cfg(test)]
mod tests;
mod versus;
mod wall;
mod watch;
mod why;
mod widgets;
mod workbench;

pub use app::App;
pub use places::Places;
pub use platform::{require_display, run};
