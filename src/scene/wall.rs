//! The places of many small wells in a grid, each with a label under it.

use super::{Align2, Rect, Scene, Style, Vec2, vec2, well::Grid};
use crate::{
    base::numbers::{brief, measure},
    game::Rules,
};

const GAP: f32 = 5.0;
const LABEL: f32 = 15.0;

/// How the places of a wall are laid out.
#[derive(Clone, Copy, Debug)]
pub struct Wall {
    pub columns: usize,
    /// From one place to the next.
    pub pitch: Vec2,
    /// The top-left corner of the first place.
    pub corner: Vec2,
}

impl Wall {
    pub fn with_columns(rules: &Rules, width: f32, columns: usize) -> Self {
        let size = Grid::size(rules);
        let across = (width + GAP) / columns as f32;
        Self { columns, pitch: vec2(across, (across - GAP) * size.y / size.x + LABEL + GAP), corner: Vec2::ZERO }
    }

    /// The largest places of which `count` fit `room`.
    pub fn fitting(rules: &Rules, room: Vec2, count: usize) -> Self {
        let mut walls = (1..=count.max(1) * 8).map(|columns| Self::with_columns(rules, room.x, columns));
        let fitting = walls.find(|wall| wall.size(count).y <= room.y);
        fitting.unwrap_or(Self::with_columns(rules, room.x, count.max(1)))
    }

    /// Moved so that `count` places lie in `room` as `align` says.
    pub fn within(self, room: Rect, align: Align2, count: usize) -> Self {
        Self { corner: align.align_size_within_rect(self.size(count), room).min.to_vec2(), ..self }
    }

    /// The part of a place that is under its well.
    pub fn label_room(place: Rect) -> Rect {
        place.with_min_y(place.bottom() - LABEL)
    }

    /// The part of a place that is above its label.
    pub fn well_room(place: Rect) -> Rect {
        place.with_max_y((place.bottom() - LABEL).max(place.top()))
    }

    pub fn size(&self, count: usize) -> Vec2 {
        vec2(count.min(self.columns) as f32, count.div_ceil(self.columns) as f32) * self.pitch - Vec2::splat(GAP)
    }

    pub fn places(self) -> impl Iterator<Item = Rect> {
        (0..).map(move |index| self.place(index))
    }

    pub fn place(&self, index: usize) -> Rect {
        let corner = self.corner + vec2((index % self.columns) as f32, (index / self.columns) as f32) * self.pitch;
        Rect::from_min_size(corner.to_pos2(), self.pitch - Vec2::splat(GAP))
    }
}

/// Writes a number under the well of a place, with as many digits as fit.
pub fn draw_number(scene: &mut Scene, place: Rect, number: f64, style: Style) {
    let no_decimals = |number: f64| {
        let unit = 1e3f64.powf((number.abs().max(1.0).log10() / 3.0).floor());
        brief((number / unit).round() * unit)
    };
    let wordings = [measure, brief, no_decimals].into_iter().map(|wording| wording(number));
    scene.label_any(Wall::label_room(place), Align2::CENTER_CENTER, wordings, style);
}
