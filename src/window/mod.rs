//! The window. Each module uses only those declared above it. Only `platform` touches macroquad, so everything else
//! can be tested with no display.

mod jobs;

mod live_game;

mod toolkit;

mod shell;

mod panels;

mod tabs;

mod app;

mod platform;

pub mod benchmark;
#[cfg(test)]
mod tests;
pub mod waits;

pub use app::App;
pub use platform::{require_display, run};
pub use shell::Places;
