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

use super::{Align2, Rect, Scene, Style, split, theme};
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
        Diagram::Note(text) => draw_note(scene, room, text, theme::QUIET_TEXT),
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

/// Wraps `text`, in a smaller size if that makes it fit.
pub fn draw_note(scene: &mut Scene, room: Rect, text: &str, style: Style) {
    let wrapped = |style: Style| (style, style.wrap(text, room.width()), style.measure("").y);
    let mut sizes = [0.0, 1.0, 2.0].map(|less| wrapped(style.sized(style.size - less))).into_iter();
    let fitting = sizes.find(|(_, lines, pitch)| lines.len() as f32 * pitch <= room.height() + 2.0);
    let (style, lines, pitch) = fitting.unwrap_or_else(|| wrapped(style.sized(style.size - 2.0)));
    let shown = lines.len().min(((room.height() + 2.0) / pitch) as usize);
    let top = room.center().y - pitch * shown as f32 / 2.0;
    for (index, line) in lines.iter().take(shown).enumerate() {
        scene.text(super::pos2(room.left(), top + pitch * index as f32), Align2::LEFT_TOP, line, style);
    }
    if shown < lines.len() {
        scene.tip(room, || style.wrap(text, 320.0).join("\n"));
    }
}

/// The room that [`draw_title`] takes above a figure.
fn title_height(title: &str) -> f32 {
    if title.is_empty() { 0.0 } else { 20.0 }
}

/// Writes `title` over `figure`, keeping within `room`.
fn draw_title(scene: &mut Scene, room: Rect, figure: Rect, title: &str) {
    if !title.is_empty() {
        let at = super::pos2(room.center().x, figure.top() - 5.0);
        let style = theme::QUIET_TEXT.shrunk_to(title, room.width());
        let style = style.sized(style.size.max(10.0));
        scene.text(at, Align2::CENTER_BOTTOM, style.fit(title, room.width()), style);
    }
}

/// The largest finite size among `values`, for scaling them to -1..1. Never zero.
fn largest(values: impl Iterator<Item = f32>) -> f32 {
    values.map(f32::abs).filter(|size| size.is_finite()).fold(f32::MIN_POSITIVE, f32::max)
}
