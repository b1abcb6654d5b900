//! Paints scenes with egui's painter, which clips them and smooths their edges.

use std::sync::Arc;

use egui::{
    ColorImage, Mesh, Painter, Pos2, Rect, Response, Sense, StrokeKind, TextureHandle, Ui, Vec2,
    emath::{GuiRounding, TSTransform},
    epaint::CubicBezierShape,
    vec2,
};

use super::{
    controls,
    style::{colour, font, premultiplied, styled},
};
use crate::scene::{self, Colour, Name, Placing, Scene, Shape, Theme, theme};

/// Fills `area` with what `draw` makes of it, and returns the named shape that was clicked, if any.
pub fn clickable(ui: &mut Ui, area: Rect, scale: f32, name: &str, draw: impl FnOnce(&mut Scene, Rect)) -> Option<Name> {
    let (response, pointed) = show(ui, area, scale, |scene, room| {
        draw(scene, room);
        scene.pointed()
    });
    let clicked = controls::name(response, name).clicked();
    pointed.filter(|_| clicked)
}

/// Fills `area` with what `draw` makes of it, enlarged by `scale`, and shows the scene's tip.
pub fn show<T>(ui: &mut Ui, area: Rect, scale: f32, draw: impl FnOnce(&mut Scene, Rect) -> T) -> (Response, T) {
    let response = ui.allocate_rect(area, Sense::click_and_drag());
    let drawn = paint(ui, &response, scale, draw);
    (response, drawn)
}

/// The same, in an area that has been allocated already.
pub fn paint<T>(ui: &Ui, response: &Response, scale: f32, draw: impl FnOnce(&mut Scene, Rect) -> T) -> T {
    let to_screen = TSTransform::new(response.rect.min.to_vec2(), scale);
    let pointer = response.interact_pointer_pos().or(response.hover_pos());
    let mut scene = Scene::pointed_at(pointer.map(|pointer| to_screen.inverse() * pointer));
    let drawn = draw(&mut scene, to_screen.inverse() * response.rect);
    let painter = ui.painter_at(response.rect.expand(8.0));
    paint_group(&painter, Placing { transform: to_screen, ..Placing::default() }, scene.shapes);
    if let Some(tip) = scene.tip {
        egui::show_tooltip_at_pointer(ui.ctx(), ui.layer_id(), response.id.with("tip"), |ui| {
            ui.add(egui::Label::new(styled(tip, theme::FIGURE.sized(12.0).coloured(theme::TEXT))).extend());
        });
    }
    drawn
}

/// Draws the `part` of a picture, which is `size` points large, stretched over `to` and within `clip`.
pub fn image(ui: &Ui, picture: &Arc<ColorImage>, size: Vec2, part: Rect, to: Rect, clip: Rect) {
    let id = ui.id().with("image");
    let known = ui
        .data(|data| data.get_temp::<(Arc<ColorImage>, TextureHandle)>(id))
        .filter(|(known, _)| Arc::ptr_eq(known, picture));
    let texture = known
        .map_or_else(|| ui.ctx().load_texture("image", picture.clone(), Default::default()), |(_, texture)| texture);
    let shares = Rect::from_min_max((part.min.to_vec2() / size).to_pos2(), (part.max.to_vec2() / size).to_pos2());
    ui.painter_at(clip).image(texture.id(), to, shares, egui::Color32::WHITE);
    ui.data_mut(|data| data.insert_temp(id, (picture.clone(), texture)));
}

fn paint_group(painter: &Painter, placing: Placing, shapes: Vec<Shape>) {
    let mut painter = painter.with_clip_rect(placing.clip);
    painter.multiply_opacity(placing.opacity);
    shapes.into_iter().for_each(|shape| paint_shape(&painter, placing.transform, shape));
}

fn paint_shape(painter: &Painter, to_screen: TSTransform, shape: Shape) {
    let scale = to_screen.scaling;
    let pen = |stroke: scene::Stroke| egui::Stroke::new(stroke.width * scale, colour(stroke.colour));
    match shape {
        Shape::Group { placing, shapes } => {
            paint_group(painter, Placing { transform: to_screen, ..Placing::default() }.nested(placing), shapes);
        }
        Shape::Box { rect, radius, fill, stroke } => {
            painter.rect(to_screen * rect, radius * scale, colour(fill), pen(stroke), StrokeKind::Inside);
        }
        Shape::Tiles(tiles) => {
            let palette = Theme::current().palette;
            let mut mesh = Mesh::default();
            let pixels_per_point = painter.pixels_per_point();
            mesh.reserve_vertices(4 * tiles.len());
            mesh.reserve_triangles(2 * tiles.len());
            for (rect, fill) in tiles {
                mesh.add_colored_rect(
                    (to_screen * rect).round_to_pixels(pixels_per_point),
                    premultiplied(palette.resolve(fill)),
                );
            }
            painter.add(mesh);
        }
        Shape::Circle { centre, radius, fill, stroke } => {
            painter.circle(to_screen * centre, radius * scale, colour(fill), pen(stroke));
        }
        Shape::Line { points, stroke } => {
            match points[..] {
                [from, to] => painter.line_segment([to_screen * from, to_screen * to], pen(stroke)),
                _ => painter.line(points.into_iter().map(|point| to_screen * point).collect(), pen(stroke)),
            };
        }
        Shape::Curve { points, stroke } => {
            let points = points.map(|point| to_screen * point);
            painter.add(CubicBezierShape::from_points_stroke(points, false, colour(Colour::CLEAR), pen(stroke)));
        }
        Shape::Band { pairs, fill } => {
            let corners: Vec<Pos2> = pairs.into_iter().flat_map(<[Pos2; 2]>::from).collect();
            let mut strip = Mesh::default();
            corners.iter().for_each(|&corner| strip.colored_vertex(to_screen * corner, colour(fill)));
            (2..corners.len() as u32).for_each(|index| strip.add_triangle(index - 2, index - 1, index));
            painter.add(strip);
        }
        Shape::Text { at, align, text, style } => {
            // egui keeps the glyphs of every size that it has drawn, so sizes must be few.
            let size = ((style.size * scale * 2.0).round() / 2.0).max(1.0);
            let mut galley = painter.layout_no_wrap(text.clone(), font(style.font, size), colour(style.colour));
            let measured = vec2(style.measure(&text).x * scale, galley.size().y);
            // It also rounds each letter's width to whole pixels, so a line that has drifted gets its letters put back.
            if (galley.size().x - measured.x).abs() > 1.0
                && let [row] = &mut Arc::make_mut(&mut galley).rows[..]
            {
                let letters =
                    row.glyphs.iter().zip(style.glyphs(&text)).filter(|(glyph, _)| !glyph.uv_rect.is_nothing());
                let quads = row.visuals.mesh.vertices[row.visuals.glyph_vertex_range.clone()].chunks_mut(4);
                for ((glyph, (_, start, _)), quad) in letters.zip(quads) {
                    let shift = (start * scale).round_to_pixels(painter.pixels_per_point()) - glyph.pos.x;
                    quad.iter_mut().for_each(|vertex| vertex.pos.x += shift);
                }
            }
            painter.galley(align.anchor_size(to_screen * at, measured).min, galley, colour(style.colour));
        }
    }
}
