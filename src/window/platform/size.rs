//! The window's size, which is kept from one start to the next.

use macroquad::miniquad::window;

use super::is_wayland;
use crate::{
    base::files::Source,
    window::shell::{Places, write_anywhere},
};

const USUAL: (u16, u16) = (1280, 800);

/// In the units that a new window is asked for in: points on macOS and Wayland, and pixels elsewhere.
#[derive(Clone, Copy)]
pub struct WindowSize {
    pub width: u16,
    pub height: u16,
    is_known: bool,
}

/// A minimised window is not, nor is a size from a damaged file.
fn is_usable(&(width, height): &(u16, u16)) -> bool {
    (480..=8_192).contains(&width) && (320..=8_192).contains(&height)
}

fn is_in_points() -> bool {
    cfg!(target_os = "macos") || is_wayland()
}

impl WindowSize {
    pub fn at_opening(places: &Places) -> Self {
        let last = Source::read(&places.size()).and_then(|source| source.parse()).ok().filter(is_usable);
        let size = last.unwrap_or(USUAL);
        #[cfg(target_os = "linux")]
        let size = if is_wayland() { super::wayland::fitted_to_screens(size) } else { size };
        Self { width: size.0, height: size.1, is_known: last.is_some() }
    }

    /// Call once the window is open. At a first start on X11, it grows with the display's scale.
    pub fn suit_display(self) {
        if cfg!(target_os = "linux") && !is_in_points() && !self.is_known && window::dpi_scale() > 1.0 {
            macroquad::window::request_new_screen_size(self.width.into(), self.height.into());
        }
    }

    /// Call in each frame.
    pub fn follow(&mut self) {
        let (width, height) = window::screen_size();
        let unit = if is_in_points() { window::dpi_scale() } else { 1.0 };
        if let Some((width, height)) = Some(((width / unit) as u16, (height / unit) as u16)).filter(is_usable) {
            *self = Self { width, height, is_known: true };
        }
    }

    pub fn remember(self, places: &Places) {
        if self.is_known {
            // The usual size will do next time, which is not worth an error.
            let _ = write_anywhere(&places.size(), &(self.width, self.height));
        }
    }
}
