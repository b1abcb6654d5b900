//! The pixels that a scene is painted on.

use tiny_skia::{FillRule, LineJoin, Mask, Paint, Path, PathBuilder, Pixmap, Transform};

use crate::scene::{Colour, Pos2, Rect, Stroke};

/// The picture, and the part of it that the group being painted may touch.
pub(super) struct Surface<'a> {
    pub pixmap: &'a mut Pixmap,
    /// In whole pixels.
    pub clip: Rect,
    /// The same for tiny-skia, unless it is all of the picture.
    mask: Option<Mask>,
}

pub(super) fn colour(colour: Colour) -> tiny_skia::Color {
    let [red, green, blue, alpha] = colour.0;
    tiny_skia::Color::from_rgba8(red, green, blue, alpha)
}

pub(super) fn snapped(rect: Rect) -> Rect {
    Rect::from_min_max(rect.min.round(), rect.max.round())
}

impl<'a> Surface<'a> {
    /// `None` if nothing of the picture is left.
    pub fn clipped(pixmap: &'a mut Pixmap, clip: Rect) -> Option<Self> {
        let whole = Rect::from_x_y_ranges(0.0..=pixmap.width() as f32, 0.0..=pixmap.height() as f32);
        let clip = snapped(clip.intersect(whole));
        let mut mask = None;
        if clip != whole {
            let area = tiny_skia::Rect::from_ltrb(clip.left(), clip.top(), clip.right(), clip.bottom())?;
            let mask = mask.insert(Mask::new(pixmap.width(), pixmap.height())?);
            mask.fill_path(&PathBuilder::from_rect(area), FillRule::Winding, false, Transform::identity());
        }
        Some(Self { pixmap, clip, mask })
    }

    pub fn path(&mut self, path: &Path, fill: Colour, stroke: Stroke) {
        let mut paint = Paint::default();
        if fill.0[3] > 0 {
            paint.set_color(colour(fill));
            self.pixmap.fill_path(path, &paint, FillRule::Winding, Transform::identity(), self.mask.as_ref());
        }
        if stroke.width > 0.0 {
            paint.set_color(colour(stroke.colour));
            let pen = tiny_skia::Stroke { width: stroke.width, line_join: LineJoin::Bevel, ..Default::default() };
            self.pixmap.stroke_path(path, &paint, &pen, Transform::identity(), self.mask.as_ref());
        }
    }

    /// Setting up tiny-skia's pipeline would cost more than the few pixels of a tile.
    pub fn tile(&mut self, rect: Rect, colour: Colour) {
        let rect = rect.intersect(self.clip);
        let width = self.pixmap.width() as usize;
        let (pixels, _) = self.pixmap.data_mut().as_chunks_mut();
        for y in (rect.top() as usize..rect.bottom() as usize).filter(|_| rect.is_positive()) {
            let row = &mut pixels[y * width..][rect.left() as usize..rect.right() as usize];
            match colour.0[3] {
                u8::MAX => row.fill(colour.0),
                _ => row.iter_mut().for_each(|pixel| cover(pixel, colour, u8::MAX)),
            }
        }
    }

    pub fn blend(&mut self, x: i32, y: i32, colour: Colour, coverage: u8) {
        if self.clip.contains(Pos2::new(x as f32 + 0.5, y as f32 + 0.5)) {
            let index = y as usize * self.pixmap.width() as usize + x as usize;
            cover(&mut self.pixmap.data_mut().as_chunks_mut().0[index], colour, coverage);
        }
    }
}

/// The pixel is premultiplied, so its alpha blends as its colours do.
fn cover(pixel: &mut [u8; 4], colour: Colour, coverage: u8) {
    let [red, green, blue, alpha] = colour.0;
    let share = u32::from(coverage) * u32::from(alpha) / 255;
    for (under, over) in pixel.iter_mut().zip([red, green, blue, u8::MAX]) {
        *under = ((u32::from(*under) * (255 - share) + u32::from(over) * share + 127) / 255) as u8;
    }
}
