//! The game loop. [`App`] is all of the window's state, `panels` draws it with egui, and only
//! `platform` touches macroquad, so everything else can be tested with no display.

mod app;
mod canvas;
mod editor;
mod files;
mod icon;
mod keyboard;
mod lanes;
mod layout;
mod messages;
mod panels;
mod places;
mod platform;
mod recorder;
mod runs;
mod session;
mod shortcuts;
mod style;
mod watch;
mod widgets;

pub use app::{App, Mode};
pub use places::Places;
pub use platform::{require_display, run};
