//! Scripts, the director that writes them, and their filming to MP4, GIF and PNG, with no display.

mod asset;
#[allow(clippy::disallowed_methods, reason = "it only draws")]
mod camera;
mod composition;
pub mod director;
mod encoder;
mod export;
mod footage;
mod frame_rate;
pub mod framing;
mod gif;
#[cfg(feature = "mp4")]
mod h264;
mod layouts;
#[cfg(feature = "mp4")]
mod level;
mod logo;
#[cfg(feature = "mp4")]
mod mp4;
#[allow(clippy::disallowed_methods, reason = "it only draws")]
mod overlays;
mod painter;
mod picture;
mod poster;
#[allow(clippy::disallowed_methods, reason = "it only draws")]
mod raster;
mod reel;
mod script;
pub mod sequence;
#[allow(clippy::disallowed_methods, reason = "no ear hears the last digit")]
pub mod sound;
mod stretch;
mod subtitles;
mod surface;
#[cfg(test)]
mod tests;
#[cfg(feature = "mp4")]
mod yuv;

pub use asset::Asset;
pub use encoder::{Container, Film, Size};
pub use export::Export;
pub use frame_rate::FrameRate;
pub use layouts::{Direction, FilmLayout};
pub use picture::{paint_picture, save_picture};
pub use poster::Poster;
pub use raster::Raster;
pub use reel::Reel;
pub use script::{LONGEST_LINE, Script};
pub use tiny_skia::Pixmap;
