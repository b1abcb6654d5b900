//! Lays out [`View`] data. One file for each kind.

mod bands;
mod bars;
mod graph;
mod heat_map;
mod spreads;
mod trace;
mod wells;
mod windows;

use super::{Align2, Rect, Scene, split, theme};
use crate::view::View;

pub fn draw(scene: &mut Scene, room: Rect, view: &View) {
    if room.width() < 12.0 || room.height() < 12.0 {
        return;
    }
    match view {
        View::Nothing => {}
        View::Graph(graph) => graph::draw(scene, room, graph),
        View::Bars(bars) => bars::draw(scene, room, bars),
        View::HeatMap(map) => heat_map::draw(scene, room, map),
        View::Windows(view) => windows::draw(scene, room, view),
        View::Spreads(spreads) => spreads::draw(scene, room, spreads),
        View::Bands(bands) => bands::draw(scene, room, bands),
        View::Wells(wells) => wells::draw(scene, room, wells),
        View::Trace(trace) => trace::draw(scene, room, trace),
        View::Across(parts) | View::Down(parts) => {
            let shares: Vec<f32> = parts.iter().map(|(share, _)| *share).collect();
            let rooms = split(room, matches!(view, View::Across(_)), 10.0, &shares);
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
