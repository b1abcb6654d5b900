//! Lays out [`Diagram`] data. One file for each kind.

mod archive;
mod bands;
mod bars;
mod graph;
mod heat_map;
mod spreads;
mod trace;
mod wells;
mod windows;

use super::{Align2, Rect, Scene, split, theme};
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
        Diagram::Trace(trace) => trace::draw(scene, room, trace),
        Diagram::Across(parts) | Diagram::Down(parts) => {
            let shares: Vec<f32> = parts.iter().map(|(share, _)| *share).collect();
            let rooms = split(room, matches!(view, Diagram::Across(_)), 10.0, &shares);
            rooms.into_iter().zip(parts).for_each(|(room, (_, part))| draw(scene, room, part));
        }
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
