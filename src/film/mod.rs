//! Scenes to MP4, GIF and PNG, with no display.

mod cast;
mod encoder;
mod gif;
#[cfg(feature = "mp4")]
mod level;
#[cfg(feature = "mp4")]
mod mp4;
mod raster;
mod script;
mod story;
#[cfg(test)]
mod tests;

pub use encoder::{Container, Film, Size};
pub use raster::Raster;
pub use script::{Direction, FilmLayout, Script};
pub use tiny_skia::Pixmap;
