//! Many small games in a grid.

use super::{Align2, Colour, Rect, Scene, Vec2, theme, vec2, well::Grid};
use crate::{
    base::numbers::{brief, measure},
    game::Rules,
    play::Playback,
};

const GAP: f32 = 5.0;
const LABEL: f32 = 15.0;

/// How the places of a wall are laid out.
#[derive(Clone, Copy, Debug)]
pub struct Wall {
    pub columns: usize,
    /// From one place to the next.
    pub pitch: Vec2,
}

impl Wall {
    pub fn with_columns(rules: &Rules, width: f32, columns: usize) -> Self {
        let size = Grid::size(rules);
        let across = (width + GAP) / columns as f32;
        Self { columns, pitch: vec2(across, (across - GAP) * size.y / size.x + LABEL + GAP) }
    }

    /// The largest places of which `count` fit `room`.
    pub fn fitting(rules: &Rules, room: Vec2, count: usize) -> Self {
        let mut walls = (1..=count.max(1) * 8).map(|columns| Self::with_columns(rules, room.x, columns));
        let fitting = walls.find(|wall| wall.size(count).y <= room.y);
        fitting.unwrap_or(Self::with_columns(rules, room.x, count.max(1)))
    }

    /// The part of a place that is above its label.
    pub fn well_room(place: Rect) -> Rect {
        place.with_max_y((place.bottom() - LABEL).max(place.top()))
    }

    pub fn size(&self, count: usize) -> Vec2 {
        vec2(count.min(self.columns) as f32, count.div_ceil(self.columns) as f32) * self.pitch - Vec2::splat(GAP)
    }

    /// From the wall's top-left corner.
    pub fn place(&self, index: usize) -> Rect {
        let corner = vec2((index % self.columns) as f32, (index / self.columns) as f32) * self.pitch;
        Rect::from_min_size(corner.to_pos2(), self.pitch - Vec2::splat(GAP))
    }
}

/// One small well with a label under it. `colour` marks it out.
pub fn draw_place(scene: &mut Scene, place: Rect, playback: &Playback, label: &str, colour: Option<Colour>) {
    let grid = Grid::fit(&playback.rules, Wall::well_room(place), Align2::CENTER_BOTTOM);
    grid.draw(scene, &playback.rules, &playback.ready_frame(), colour.unwrap_or(theme::LINE));
    if playback.cap().lost(playback.game()) {
        scene.fill(grid.rect, 0.0, theme::BACKGROUND.faded(0.6));
    }
    let style = theme::FIGURE.coloured(colour.unwrap_or(theme::QUIET)).shrunk_to(label, place.width() + GAP - 1.0);
    scene.text(place.center_bottom() - vec2(0.0, LABEL / 2.0 - 1.0), Align2::CENTER_CENTER, label, style);
}

/// A fitness, as fully as a place this wide has room for.
pub fn fitness_label(fitness: f64, width: f32) -> String {
    Some(measure(fitness))
        .filter(|full| theme::FIGURE.sized(10.0).measure(full).x <= width)
        .unwrap_or_else(|| brief(fitness))
}
