//! Scripts, the director that writes them, and their filming to MP4, GIF and PNG, with no display.

mod camera;
mod composition;
pub mod director;
mod encoder;
mod export;
mod footage;
mod frame_rate;
pub mod framing;
mod gif;
mod layouts;
#[cfg(feature = "mp4")]
mod level;
#[cfg(feature = "mp4")]
mod mp4;
mod overlays;
mod picture;
mod raster;
mod reel;
mod script;
pub mod sequence;
mod sound;
#[cfg(feature = "mp4")]
mod synth;
#[cfg(test)]
mod tests;

pub use encoder::{Container, Film, Size};
pub use export::Export;
pub use frame_rate::FrameRate;
pub use layouts::{Direction, FilmLayout};
pub use picture::save_picture;
pub use raster::Raster;
pub use reel::Reel;
pub use script::Script;
pub use tiny_skia::Pixmap;
