//! The theme's logo, in the top right corner of a film.

use std::{cmp::Reverse, collections::BTreeMap};

use tiny_skia::{FilterQuality, Pixmap, PixmapPaint, Transform};

use super::{Size, framing};
use crate::scene::{Align2, Colour, Rect, Theme, Vec2, vec2};

/// In units of the scene.
const LARGEST: Vec2 = vec2(72.0, 22.0);

/// Where it goes in a frame, if the theme that has been entered has one.
pub(super) fn place(size: Size) -> Option<Rect> {
    let shape = Theme::current().logo.as_ref().map(|logo| vec2(logo.width() as f32, logo.height() as f32))?;
    Some(Align2::RIGHT_TOP.align_size_within_rect(shape * (LARGEST / shape).min_elem(), framing::safe_area(size)))
}

/// Scaled for one size of frame.
pub(super) struct Logo {
    picture: Pixmap,
    corner: (i32, i32),
}

impl Logo {
    pub fn in_frame(size: Size) -> Option<Self> {
        let place = place(size)? * framing::scale(size);
        let (width, height) = ((place.width() as u32).max(1), (place.height() as u32).max(1));
        let mut picture = Theme::current().logo.clone()?;
        // A filter sees only a pixel's neighbours, so a large picture is halved until it is near its size.
        while picture.width() > 2 * width && picture.height() > 2 * height {
            picture = resized(&picture, picture.width().div_ceil(2), picture.height().div_ceil(2))?;
        }
        Some(Self { picture: resized(&picture, width, height)?, corner: (place.left() as i32, place.top() as i32) })
    }

    pub fn paint(&self, frame: &mut Pixmap) {
        let (x, y) = self.corner;
        frame.draw_pixmap(x, y, self.picture.as_ref(), &PixmapPaint::default(), Transform::identity(), None);
    }
}

fn resized(picture: &Pixmap, width: u32, height: u32) -> Option<Pixmap> {
    let mut resized = Pixmap::new(width, height)?;
    let scale = Transform::from_scale(width as f32 / picture.width() as f32, height as f32 / picture.height() as f32);
    let paint = PixmapPaint { quality: FilterQuality::Bilinear, ..PixmapPaint::default() };
    resized.draw_pixmap(0, 0, picture.as_ref(), &paint, scale, None);
    Some(resized)
}

/// For a GIF's palette, the commonest first. Colours that are nearly alike count as one.
pub(super) fn commonest_colours(theme: &Theme) -> impl Iterator<Item = Colour> + use<> {
    let mut counts = BTreeMap::new();
    for pixel in theme.logo.iter().flat_map(Pixmap::pixels).filter(|pixel| pixel.is_opaque()) {
        let rgb = u32::from_be_bytes([0, pixel.red(), pixel.green(), pixel.blue()]);
        counts.entry(rgb & 0xe0e0e0).or_insert((0u32, rgb)).0 += 1;
    }
    let mut counts: Vec<_> = counts.into_values().collect();
    counts.sort_by_key(|(count, _)| Reverse(*count));
    counts.into_iter().map(|(_, rgb)| Colour::hex(rgb))
}
