//! Lays out [`Diagram`] data. One file for each kind.

mod archive;
mod bands;
mod bars;
mod cloud;
mod correction;
mod culling;
mod graph;
mod heat_map;
mod keypad;
mod spreads;
mod trace;
mod well_picture;
mod wells;
mod windows;

use super::{Align2, Colour, Paragraph, Rect, Scene, Style, split, theme, vec2};
use crate::diagram::Diagram;

pub fn draw(scene: &mut Scene, room: Rect, view: &Diagram) {
    if room.width() < 12.0 || room.height() < 12.0 {
        return;
    }
    match view {
        Diagram::Nothing => {}
        Diagram::Graph(graph) => graph::draw(scene, room, graph),
        Diagram::Bars(bars) => bars::draw(scene, room, bars),
        Diagram::HeatMap(map) => heat_map::draw(scene, room, map),
        Diagram::Windows(view) => windows::draw(scene, room, view),
        Diagram::Spreads(spreads) => spreads::draw(scene, room, spreads),
        Diagram::Bands(bands) => bands::draw(scene, room, bands),
        Diagram::Wells(wells) => wells::draw(scene, room, wells),
        Diagram::Archive(archive) => archive::draw(scene, room, archive),
        Diagram::Well(picture) => well_picture::draw(scene, room, picture),
        Diagram::Keypad(keys) => keypad::draw(scene, room, keys),
        Diagram::Correction(update) => correction::draw(scene, room, update),
        Diagram::Cloud(cloud) => cloud::draw(scene, room, cloud),
        Diagram::Culling(players) => culling::draw(scene, room, players),
        Diagram::Note(text) => _ = scene.paragraph(room, Align2::LEFT_CENTER, text, theme::QUIET_TEXT),
        Diagram::Trace(trace) => trace::draw(scene, room, trace),
        Diagram::Tiled(parts) => {
            let rows = |columns: usize| parts.len().div_ceil(columns);
            let size = |columns: &usize| {
                (room.width() / *columns as f32).min(0.65 * room.height() / rows(*columns) as f32) as u32
            };
            let columns = (1..=parts.len()).max_by_key(size).unwrap_or(1);
            let rooms = split(room, false, 8.0, &vec![1.0; rows(columns)])
                .into_iter()
                .flat_map(|row| split(row, true, 10.0, &vec![1.0; columns]));
            rooms.zip(parts).for_each(|(room, part)| draw(scene, room, part));
        }
        Diagram::Across(parts) | Diagram::Down(parts) => {
            let shares: Vec<f32> = parts.iter().map(|(share, _)| *share).collect();
            let rooms = split(room, matches!(view, Diagram::Across(_)), 10.0, &shares);
            rooms.into_iter().zip(parts).for_each(|(room, (_, part))| draw(scene, room, part));
        }
    }
}

/// A diagram's title, on up to two lines. A room too small for it goes all to the figure.
struct Title {
    paragraph: Option<Paragraph>,
    room: Rect,
}

impl Title {
    const GAP: f32 = 7.0;

    /// Also returns what is left of `room` for the figure.
    fn new(scene: &Scene, room: Rect, text: &str) -> (Self, Rect) {
        let most = vec2(room.width(), (room.height() * 0.3).min(27.0));
        let paragraph = Paragraph::fitting(scene, text, theme::QUIET_TEXT, most).filter(|_| !text.is_empty());
        let height = paragraph.as_ref().map_or(0.0, |paragraph| paragraph.size().y + Self::GAP);
        (Self { paragraph, room }, room.with_min_y(room.top() + height))
    }

    fn draw(&self, scene: &mut Scene, figure: Rect) {
        if let Some(paragraph) = &self.paragraph {
            paragraph.draw(scene, self.room.with_max_y(figure.top() - Self::GAP), Align2::CENTER_BOTTOM);
        }
    }
}

/// Rows that each have a name on the left and a number on the right, if all the names fit.
struct Rows {
    area: Rect,
    pitch: f32,
    /// The style of the names, and their width.
    names: Option<(Style, f32)>,
}

impl Rows {
    fn new<'a>(scene: &Scene, room: Rect, names: impl Iterator<Item = &'a String> + Clone, highest: f32) -> Self {
        let count = names.clone().count() as f32;
        let pitch = (room.height() / count).min(highest);
        let style =
            scene.fitting(theme::QUIET_TEXT.sized(13.0), names.clone(), vec2(room.width() * 0.55, pitch * 0.95));
        let area = Rect::from_center_size(room.center(), vec2(room.width(), pitch * count));
        Self { area, pitch, names: style.map(|style| (style, style.widest(names))) }
    }

    /// What is left between the names and the numbers.
    fn track(&self) -> Rect {
        let Some((style, width)) = self.names else { return self.area };
        let left = self.area.left() + width + 8.0;
        self.area
            .with_min_x(left)
            .with_max_x((self.area.right() - Self::figure(style).measure("-0.00").x - 6.0).max(left))
    }

    fn figure(names: Style) -> Style {
        theme::FIGURE.sized(names.size.min(12.0)).coloured(theme::TEXT)
    }

    fn row(&self, index: usize) -> Rect {
        Rect::from_min_size(self.area.min + vec2(0.0, self.pitch * index as f32), vec2(self.area.width(), self.pitch))
    }

    fn label(&self, scene: &mut Scene, index: usize, name: &str, ink: Colour, number: &str) {
        let Some((style, width)) = self.names else { return };
        let row = self.row(index);
        scene.text(row.left_center() + vec2(width, 0.0), Align2::RIGHT_CENTER, name, style.coloured(ink));
        scene.label(row.with_min_x(self.track().right() + 2.0), Align2::RIGHT_CENTER, number, Self::figure(style));
    }
}

/// The largest finite size among `values`, for scaling them to -1..1. Never zero.
fn largest(values: impl Iterator<Item = f32>) -> f32 {
    values.map(f32::abs).filter(|size| size.is_finite()).fold(f32::MIN_POSITIVE, f32::max)
}
