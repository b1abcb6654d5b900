//! Paints a scene into pixels.

use std::{collections::HashMap, sync::Arc};

use ab_glyph::ScaleFont;
use tiny_skia::{FillRule, Mask, PathBuilder, Pixmap, Transform};

use super::{
    Size, framing,
    logo::Logo,
    surface::{Surface, colour, snapped},
};
use crate::scene::{
    Align2, Colour, Font, Glyph, Placing, Pos2, Rect, Scene, Shape, Stroke, Style, TSTransform, Theme, theme,
};

/// Glyphs are drawn at this many positions within a pixel, so that letters keep their spacing.
const SUBPIXELS: f32 = 3.0;
/// A zoom draws its text at a new size in every frame.
const MOST_GLYPHS: usize = 8_192;

/// In pixels. Rounder boxes are painted as paths.
const LARGEST_CORNER: f32 = 32.0;

/// How much of each pixel a glyph covers, as (x, y, coverage) from its origin.
type Coverage = Vec<(i32, i32, u8)>;

pub struct Raster {
    size: Size,
    /// Pixels for each unit of the scene.
    scale: f32,
    ground: Colour,
    paints_text: bool,
    glyphs: HashMap<(Font, Glyph, u32, u8), Coverage>,
    /// The top left corner of a filled box, by its radius.
    corners: HashMap<u32, Mask>,
    theme: Arc<Theme>,
    logo: Option<Logo>,
}

impl Raster {
    /// It paints in the theme that has been entered, on whichever thread it is used.
    pub fn new(size: Size, scale: f32) -> Self {
        let theme = Theme::current();
        Self {
            size,
            scale,
            ground: theme::BACKGROUND,
            paints_text: true,
            glyphs: HashMap::new(),
            corners: HashMap::new(),
            theme,
            logo: None,
        }
    }

    /// For the frames of a film, which carry the theme's logo.
    pub fn for_film(size: Size) -> Self {
        Self { logo: Logo::in_frame(size), ..Self::new(size, framing::scale(size)) }
    }

    pub fn on(self, ground: Colour) -> Self {
        Self { ground, ..self }
    }

    pub fn with_text(self, paints_text: bool) -> Self {
        Self { paints_text, ..self }
    }

    pub fn paint(&mut self, scene: &Scene) -> Pixmap {
        let mut pixmap = self.size.pixmap();
        self.paint_over(&mut pixmap, scene);
        pixmap
    }

    /// `pixmap` has the right size. To use it again saves clearing new memory.
    pub(super) fn paint_over(&mut self, pixmap: &mut Pixmap, scene: &Scene) {
        if self.glyphs.len() + self.corners.len() > MOST_GLYPHS {
            self.glyphs.clear();
            self.corners.clear();
        }
        let _theme = self.theme.enter();
        pixmap.fill(colour(self.theme.palette.resolve(self.ground)));
        let whole = Placing { transform: TSTransform::from_scaling(self.scale), ..Placing::default() };
        self.paint_group(pixmap, whole, &scene.shapes);
        self.logo.iter().for_each(|logo| logo.paint(pixmap));
    }

    fn paint_group(&mut self, pixmap: &mut Pixmap, placing: Placing, shapes: &[Shape]) {
        if let Some(mut surface) = Surface::clipped(pixmap, placing.clip) {
            shapes.iter().for_each(|shape| self.paint_shape(&mut surface, placing, shape));
        }
    }

    fn paint_shape(&mut self, surface: &mut Surface, placing: Placing, shape: &Shape) {
        let Placing { transform, opacity, .. } = placing;
        let scale = transform.scaling;
        let palette = &self.theme.palette;
        let mut path = PathBuilder::new();
        let (fill, stroke) = match shape {
            Shape::Group { placing: inner, shapes } => {
                return self.paint_group(surface.pixmap, placing.nested(*inner), shapes);
            }
            Shape::Box { rect, radius, fill, stroke } if stroke.width <= 0.0 && radius * scale <= LARGEST_CORNER => {
                let fill = palette.resolve(*fill).faded(opacity);
                return self.paint_box(surface, snapped(transform * *rect), radius * scale, fill);
            }
            Shape::Box { rect, radius, fill, stroke } => {
                let width = if stroke.width > 0.0 { (stroke.width * scale).round().max(1.0) } else { 0.0 };
                rounded_rect(&mut path, snapped(transform * *rect).shrink(width / 2.0), radius * scale);
                (*fill, Stroke::new(width / scale, stroke.colour))
            }
            Shape::Circle { centre, radius, fill, stroke } => {
                let centre = transform * *centre;
                path.push_circle(centre.x, centre.y, radius * scale);
                (*fill, *stroke)
            }
            Shape::Line { points, stroke } => {
                polyline(&mut path, points.iter().map(|&point| transform * point));
                (Colour::CLEAR, *stroke)
            }
            Shape::Curve { points, stroke } => {
                let [a, b, c, d] = points.map(|point| transform * point);
                path.move_to(a.x, a.y);
                path.cubic_to(b.x, b.y, c.x, c.y, d.x, d.y);
                (Colour::CLEAR, *stroke)
            }
            Shape::Band { pairs, fill } => {
                let outline = pairs.iter().map(|pair| pair.0).chain(pairs.iter().rev().map(|pair| pair.1));
                polyline(&mut path, outline.map(|point| transform * point));
                (*fill, Stroke::NONE)
            }
            Shape::Tiles(tiles) => {
                let paint = |&(rect, fill): &(Rect, Colour)| {
                    surface.tile(snapped(transform * rect), palette.resolve(fill).faded(opacity))
                };
                return tiles.iter().for_each(paint);
            }
            Shape::Text { .. } if !self.paints_text => return,
            Shape::Text { at, align, text, style } => {
                let style = style.sized(style.size * scale).coloured(palette.resolve(style.colour).faded(opacity));
                return self.paint_text(surface, transform * *at, *align, text, style);
            }
        };
        if let Some(path) = path.finish() {
            let stroke = Stroke::new(stroke.width, palette.resolve(stroke.colour));
            surface.path(&path, palette.resolve(fill).faded(opacity), stroke.placed(placing));
        }
    }

    /// Most of a film is such boxes. Only their corners need tiny-skia, and those repeat.
    fn paint_box(&mut self, surface: &mut Surface, rect: Rect, radius: f32, fill: Colour) {
        let half = (rect.size().min_elem() / 2.0).floor();
        let radius = radius.min(half);
        let side = radius.ceil();
        if !rect.intersects(surface.clip) {
            return;
        } else if side < 1.0 {
            return surface.tile(rect, fill);
        }
        let inner = rect.shrink(side);
        surface.tile(Rect::from_x_y_ranges(rect.x_range(), inner.y_range()), fill);
        surface.tile(Rect::from_x_y_ranges(inner.x_range(), rect.top()..=inner.top()), fill);
        surface.tile(Rect::from_x_y_ranges(inner.x_range(), inner.bottom()..=rect.bottom()), fill);
        let corner = self.corners.entry(radius.to_bits()).or_insert_with(|| {
            let (mut path, mut mask) =
                (PathBuilder::new(), Mask::new(side as u32, side as u32).expect("it has a side"));
            rounded_rect(&mut path, Rect::from_x_y_ranges(0.0..=2.0 * side, 0.0..=2.0 * side), radius);
            path.finish().inspect(|path| mask.fill_path(path, FillRule::Winding, true, Transform::identity()));
            mask
        });
        let [left, top, right, bottom] =
            [rect.left(), rect.top(), rect.right() - 1.0, rect.bottom() - 1.0].map(|it| it as i32);
        for (row, dy) in corner.data().chunks(side as usize).zip(0..) {
            for (&share, dx) in row.iter().zip(0..).filter(|(share, _)| **share > 0) {
                for (x, y) in
                    [(left + dx, top + dy), (right - dx, top + dy), (left + dx, bottom - dy), (right - dx, bottom - dy)]
                {
                    surface.blend(x, y, fill, share);
                }
            }
        }
    }

    fn paint_text(&mut self, surface: &mut Surface, at: Pos2, align: Align2, text: &str, style: Style) {
        let corner = align.anchor_size(at, style.measure(text)).min;
        // A camera that is close on one thing leaves much large text out of the picture.
        if !Rect::from_min_size(corner, style.measure(text)).intersects(surface.clip) {
            return;
        }
        let baseline = (corner.y + style.font.sized(style.size).ascent()).round() as i32;
        for (glyph, start, _) in style.glyphs(text) {
            let x = ((corner.x.round() + start) * SUBPIXELS).round() / SUBPIXELS;
            let phase = ((x - x.floor()) * SUBPIXELS).round();
            let coverage =
                self.glyphs.entry((style.font, glyph, style.size.to_bits(), phase as u8)).or_insert_with(|| {
                    let font = self.theme.fonts.typefaces(style.font)[glyph.typeface].sized(style.size);
                    let mut coverage = Vec::new();
                    if let Some(outline) =
                        font.outline_glyph(glyph.id.with_scale_and_position(font.scale(), (phase / SUBPIXELS, 0.0)))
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
                surface.blend(x.floor() as i32 + dx, baseline + dy, style.colour, share);
            }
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::{pos2, vec2};

    #[test]
    fn a_rounded_box_is_as_its_outline_would_fill_it() {
        let (size, white) = (Size::new(32, 32).unwrap(), Colour::hex(0xffffff));
        let rect = Rect::from_min_size(pos2(3.0, 5.0), vec2(21.0, 14.0));
        for radius in [0.4, 3.5, 9.0] {
            let mut scene = Scene::default();
            scene.fill(rect, radius, white);
            let painted = Raster::new(size, 1.0).on(Colour::CLEAR).paint(&scene);
            let (mut path, mut filled) = (PathBuilder::new(), size.pixmap());
            rounded_rect(&mut path, rect, radius);
            Surface::clipped(&mut filled, Rect::EVERYTHING).unwrap().path(&path.finish().unwrap(), white, Stroke::NONE);
            // tiny-skia samples a pixel sixteen times, and not alike in all four corners.
            assert!(painted.data().iter().zip(filled.data()).all(|(a, b)| a.abs_diff(*b) <= 48), "{radius}");
        }
    }

    #[test]
    fn a_group_is_moved_clipped_and_faded() {
        let square = Rect::from_min_size(Pos2::ZERO, vec2(4.0, 4.0));
        let white = Colour::hex(0xffffff);
        let boxed = Shape::Box { rect: square, radius: 0.0, fill: white, stroke: Stroke::NONE };
        for shape in [boxed, Shape::Tiles(vec![(square, white)])] {
            let clip = Rect::from_min_max(Pos2::ZERO, pos2(8.0, 16.0));
            let outer = Placing { transform: TSTransform::from_scaling(2.0), clip, opacity: 0.5 };
            let inner = Placing { transform: TSTransform::from_translation(vec2(2.0, 0.0)), ..Placing::default() };
            let mut scene = Scene::default();
            scene.group(outer, |scene| scene.group(inner, |scene| scene.shapes.push(shape)));
            let picture = Raster::new(Size::new(32, 32).unwrap(), 2.0).paint(&scene);
            let lit = |x: u32, y: u32| picture.pixel(x, y).unwrap().red().abs_diff(135) <= 2;
            assert_eq!(
                [lit(7, 0), lit(8, 0), lit(15, 15), lit(16, 15), lit(15, 16)],
                [false, true, true, false, false]
            );
        }
    }
}
