//! A position that holds still to be explained: a grey stack, one piece in colour, and cells that are lit.

use super::{
    Align2, Colour, Rect, Scene, Shape, Stroke, Vec2, theme, vec2,
    well::{Grid, SMALLEST_ROUNDED_CELL},
};
use crate::game::{Pose, Rules, Well};

#[derive(Clone, Copy)]
pub struct StillWell<'a> {
    rules: &'a Rules,
    well: &'a Well,
    rows: usize,
}

impl<'a> StillWell<'a> {
    /// It shows only as many rows as the stack and each of `poses` need, and one more.
    pub fn new(rules: &'a Rules, well: &'a Well, poses: impl IntoIterator<Item = Pose>) -> Self {
        let cells = poses.into_iter().flat_map(|pose| rules.cells(pose));
        Self { rules, well, rows: cells.map(|(_, y)| y + 1).fold(well.top(), usize::max) + 1 }
    }

    /// With at least this many rows.
    pub fn with_rows(self, rows: usize) -> Self {
        Self { rows: self.rows.max(rows), ..self }
    }

    /// In cells.
    pub fn size(&self) -> Vec2 {
        vec2(self.well.width() as f32, self.rows as f32)
    }

    /// As large as fits `room`, frame included.
    pub fn fit(&self, room: Rect, align: Align2) -> Grid {
        let framed = self.size() + Vec2::splat(0.3);
        let cell = (room.size() / framed).min_elem().max(0.0);
        Grid { rect: align.align_size_within_rect(framed * cell, room).shrink(0.15 * cell), cell, rows: self.rows }
    }

    /// The piece is `fallen` of the way from the top to `pose`, and is not drawn at 0.
    pub fn draw(&self, scene: &mut Scene, grid: &Grid, pose: Pose, fallen: f32) {
        let Self { rules, well, rows } = *self;
        scene.framed(grid.frame(), (grid.cell * 0.3).min(7.0), theme::BACKGROUND, Stroke::new(1.0, theme::LINE));
        let square =
            |(x, y): (usize, usize), lift: f32| grid.square(x as f32, y as f32 + lift).shrink(grid.cell * 0.05);
        let cells = (0..well.top()).flat_map(|y| (0..well.width()).map(move |x| (x, y)));
        let grey = theme::LINE.towards(theme::QUIET, 0.3);
        let mut tiles: Vec<_> = cells.filter(|&(x, y)| well.filled(x, y)).map(|it| (square(it, 0.0), grey)).collect();
        let headroom = rules.cells(pose).map(|(_, y)| rows.saturating_sub(y + 1)).min().unwrap_or(0);
        let lift = headroom as f32 * (1.0 - fallen);
        let piece = rules.cells(pose).filter(|_| fallen > 0.0);
        tiles.extend(piece.map(|cell| (square(cell, lift), theme::piece(rules, pose.piece))));
        if grid.cell * scene.zoom >= SMALLEST_ROUNDED_CELL {
            tiles.into_iter().for_each(|(square, colour)| scene.fill(square, grid.cell * 0.15, colour));
        } else {
            scene.shapes.push(Shape::Tiles(tiles));
        }
    }
}

impl Grid {
    /// Outlines cells, each a (column, row).
    pub fn light(&self, scene: &mut Scene, cells: &[(usize, usize)], colour: Colour) {
        let stroke = Stroke::new((self.cell * 0.1).max(1.2), colour);
        for &(x, y) in cells.iter().filter(|(_, y)| *y < self.rows) {
            let square = self.square(x as f32, y as f32).shrink(self.cell * 0.05);
            scene.framed(square, self.cell * 0.15, colour.faded(0.22), stroke);
        }
    }
}
