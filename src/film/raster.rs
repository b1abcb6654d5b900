//! Paints a scene into pixels.

use std::collections::HashMap;

use ab_glyph::{GlyphId, ScaleFont};
use tiny_skia::{FillRule, LineCap, LineJoin, Paint, Path, PathBuilder, Pixmap, Transform};

use super::Size;
use crate::scene::{Align2, Colour, Font, Pos2, Rect, Scene, Shape, Stroke, Style, theme};

/// Glyphs are drawn at this many positions within a pixel, so that letters keep their spacing.
const SUBPIXELS: f32 = 3.0;

/// How much of each pixel a glyph covers, as (x, y, coverage) from its origin.
type Coverage = Vec<(i32, i32, u8)>;

pub struct Raster {
    size: Size,
    /// Pixels for each unit of the scene.
    scale: f32,
    glyphs: HashMap<(Font, GlyphId, u32, u8), Coverage>,
}

impl Raster {
    pub fn new(size: Size, scale: f32) -> Self {
        Self { size, scale, glyphs: HashMap::new() }
    }

    pub fn paint(&mut self, scene: &Scene) -> Pixmap {
        let mut pixmap = self.size.pixmap();
        pixmap.fill(colour(theme::BACKGROUND));
        scene.shapes.iter().for_each(|shape| self.paint_shape(&mut pixmap, shape));
        pixmap
    }

    fn paint_shape(&mut self, pixmap: &mut Pixmap, shape: &Shape) {
        let (scale, mut path) = (self.scale, PathBuilder::new());
        let snapped = |rect: Rect| Rect::from_min_max((rect.min * scale).round(), (rect.max * scale).round());
        let (fill, stroke) = match shape {
            Shape::Box { rect, radius, fill, stroke } => {
                let width = if stroke.width > 0.0 { (stroke.width * scale).round().max(1.0) } else { 0.0 };
                rounded_rect(&mut path, snapped(*rect).shrink(width / 2.0), radius * scale);
                (*fill, Stroke::new(width / scale, stroke.colour))
            }
            Shape::Circle { centre, radius, fill, stroke } => {
                path.push_circle(centre.x * scale, centre.y * scale, radius * scale);
                (*fill, *stroke)
            }
            Shape::Line { points, stroke } => {
                polyline(&mut path, points.iter().map(|&point| point * scale));
                (Colour::CLEAR, *stroke)
            }
            Shape::Curve { points, stroke } => {
                let [a, b, c, d] = points.map(|point| point * scale);
                path.move_to(a.x, a.y);
                path.cubic_to(b.x, b.y, c.x, c.y, d.x, d.y);
                (Colour::CLEAR, *stroke)
            }
            Shape::Band { pairs, fill } => {
                let outline = pairs.iter().map(|pair| pair.0).chain(pairs.iter().rev().map(|pair| pair.1));
                polyline(&mut path, outline.map(|point| point * scale));
                (*fill, Stroke::NONE)
            }
            Shape::Tiles(tiles) => {
                return tiles.iter().for_each(|&(rect, colour)| paint_tile(pixmap, snapped(rect), colour));
            }
            Shape::Text { at, align, text, style } => {
                return self.paint_text(pixmap, *at * scale, *align, text, style.sized(style.size * scale));
            }
        };
        if let Some(path) = path.finish() {
            paint_path(pixmap, &path, fill, Stroke::new(stroke.width * scale, stroke.colour));
        }
    }

    fn paint_text(&mut self, pixmap: &mut Pixmap, at: Pos2, align: Align2, text: &str, style: Style) {
        let (font, corner) = (style.font.sized(style.size), align.anchor_size(at, style.measure(text)).min);
        let baseline = (corner.y + font.ascent()).round() as i32;
        for (glyph, start, _) in style.glyphs(text) {
            let x = ((corner.x.round() + start) * SUBPIXELS).round() / SUBPIXELS;
            let phase = ((x - x.floor()) * SUBPIXELS).round();
            let coverage =
                self.glyphs.entry((style.font, glyph, style.size.to_bits(), phase as u8)).or_insert_with(|| {
                    let mut coverage = Vec::new();
                    if let Some(outline) =
                        font.outline_glyph(glyph.with_scale_and_position(font.scale(), (phase / SUBPIXELS, 0.0)))
                    {
                        let origin = outline.px_bounds().min;
                        // Blending in sRGB thins light text on a dark ground; the power makes up for it.
                        outline.draw(|x, y, share| {
                            coverage.push((
                                origin.x as i32 + x as i32,
                                origin.y as i32 + y as i32,
                                (share.powf(0.8) * 255.0) as u8,
                            ))
                        });
                    }
                    coverage
                });
            for &(dx, dy, share) in coverage.iter() {
                blend(pixmap, x.floor() as i32 + dx, baseline + dy, style.colour, share);
            }
        }
    }
}

fn colour(Colour([red, green, blue, alpha]): Colour) -> tiny_skia::Color {
    tiny_skia::Color::from_rgba8(red, green, blue, alpha)
}

fn paint_path(pixmap: &mut Pixmap, path: &Path, fill: Colour, stroke: Stroke) {
    let mut paint = Paint::default();
    if fill.0[3] > 0 {
        paint.set_color(colour(fill));
        pixmap.fill_path(path, &paint, FillRule::Winding, Transform::identity(), None);
    }
    if stroke.width > 0.0 {
        paint.set_color(colour(stroke.colour));
        let pen = tiny_skia::Stroke {
            width: stroke.width,
            line_cap: LineCap::Butt,
            line_join: LineJoin::Bevel,
            ..Default::default()
        };
        pixmap.stroke_path(path, &paint, &pen, Transform::identity(), None);
    }
}

/// Setting up tiny-skia's pipeline would cost more than the few pixels of a tile.
fn paint_tile(pixmap: &mut Pixmap, rect: Rect, colour: Colour) {
    for y in rect.top() as i32..rect.bottom() as i32 {
        (rect.left() as i32..rect.right() as i32).for_each(|x| blend(pixmap, x, y, colour, u8::MAX));
    }
}

/// The picture is opaque, so its alpha needs no care.
fn blend(pixmap: &mut Pixmap, x: i32, y: i32, colour: Colour, coverage: u8) {
    if (0..pixmap.width() as i32).contains(&x) && (0..pixmap.height() as i32).contains(&y) {
        let start = 4 * (y as usize * pixmap.width() as usize + x as usize);
        let share = u32::from(coverage) * u32::from(colour.0[3]) / 255;
        for (under, over) in pixmap.data_mut()[start..start + 3].iter_mut().zip(colour.0) {
            *under = ((u32::from(*under) * (255 - share) + u32::from(over) * share + 127) / 255) as u8;
        }
    }
}

fn polyline(path: &mut PathBuilder, mut points: impl Iterator<Item = Pos2>) {
    if let Some(first) = points.next() {
        path.move_to(first.x, first.y);
        points.for_each(|point| path.line_to(point.x, point.y));
    }
}

fn rounded_rect(path: &mut PathBuilder, rect: Rect, radius: f32) {
    let inner = rect.shrink(radius.min(rect.size().min_elem() / 2.0));
    path.move_to(inner.left(), rect.top());
    path.line_to(inner.right(), rect.top());
    path.quad_to(rect.right(), rect.top(), rect.right(), inner.top());
    path.line_to(rect.right(), inner.bottom());
    path.quad_to(rect.right(), rect.bottom(), inner.right(), rect.bottom());
    path.line_to(inner.left(), rect.bottom());
    path.quad_to(rect.left(), rect.bottom(), rect.left(), inner.bottom());
    path.line_to(rect.left(), inner.top());
    path.quad_to(rect.left(), rect.top(), inner.left(), rect.top());
    path.close();
}
