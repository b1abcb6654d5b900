//! The well: its cells, the piece in play, and rows as they vanish.

use std::collections::BTreeSet;

use super::{Align2, Colour, Pos2, Rect, Scene, Shape, Stroke, Vec2, pos2, theme, vec2};
use crate::{
    game::{Overflow, Pose, Rules},
    play::WellFrame,
};

/// Cells smaller than this are plain squares.
pub const SMALLEST_ROUNDED_CELL: f32 = 11.0;

/// Where a well's cells lie.
#[derive(Clone, Copy, Debug)]
pub struct Grid {
    pub rect: Rect,
    pub cell: f32,
    pub rows: usize,
}

impl Grid {
    /// Columns and rows on view. Where pieces stand above the well, there are two more rows for them.
    pub fn size(rules: &Rules) -> Vec2 {
        let headroom = if rules.overflow == Overflow::Discard { 3 } else { rules.hidden_rows.min(2) };
        vec2(rules.width.into(), (rules.height + headroom).into())
    }

    /// As large as fits `room`, frame included.
    pub fn fit(rules: &Rules, room: Rect, align: Align2) -> Self {
        let size = Self::size(rules);
        let cell = (room.size() / (size + Vec2::splat(0.3))).min_elem().max(0.0);
        let frame = align.align_size_within_rect((size + Vec2::splat(0.3)) * cell, room);
        Self { rect: frame.shrink(0.15 * cell), cell, rows: size.y as usize }
    }

    pub fn frame(&self) -> Rect {
        self.rect.expand(0.15 * self.cell)
    }

    pub fn square(&self, column: f32, row: f32) -> Rect {
        Rect::from_min_size(self.rect.left_bottom() + vec2(column, -row - 1.0) * self.cell, Vec2::splat(self.cell))
    }

    /// The squares of a piece that are on view.
    pub fn squares(&self, rules: &Rules, pose: Pose) -> impl Iterator<Item = Rect> {
        rules.cells(pose).filter(|&(_, y)| y < self.rows).map(|(x, y)| self.square(x as f32, y as f32))
    }

    /// The (column, row) under a point.
    pub fn cell_at(&self, point: Pos2) -> Option<(usize, usize)> {
        let x = (point.x - self.rect.left()) / self.cell;
        let y = (self.rect.bottom() - point.y) / self.cell;
        self.rect.shrink(0.01).contains(point).then_some((x as usize, y as usize))
    }

    pub fn draw(&self, scene: &mut Scene, rules: &Rules, frame: &WellFrame, border: Colour) {
        scene.framed(self.frame(), (self.cell * 0.3).min(7.0), theme::BACKGROUND, Stroke::new(1.0, border));
        let detailed = self.cell * scene.zoom >= SMALLEST_ROUNDED_CELL;
        if detailed {
            let dot = |x: usize, y: usize| {
                (Rect::from_center_size(self.square(x as f32, y as f32).center(), Vec2::splat(2.0)), theme::LINE)
            };
            let dots = (0..rules.height.into()).flat_map(|y| (0..rules.width.into()).map(move |x| dot(x, y)));
            scene.shapes.push(Shape::Tiles(dots.collect()));
        }
        if self.rows > rules.height.into() {
            let y = self.square(0.0, rules.height.into()).bottom();
            scene.line([pos2(self.rect.left(), y), pos2(self.rect.right(), y)], Stroke::new(1.0, theme::LINE));
        }
        if let Some(ghost) = frame.ghost.filter(|_| detailed) {
            self.outline(scene, rules, ghost, theme::piece(rules, ghost.piece));
        }

        let (gone, progress) = frame.clearing.unwrap_or((0, 0.0));
        let mut tiles = Vec::new();
        let mut cell = |x: usize, y: usize, offset: Vec2, piece: u8| {
            let mut square = self.square(x as f32 + offset.x, y as f32 + offset.y);
            let mut colour = theme::piece(rules, piece);
            // Rows first flash and shrink away; then those above sink into the gap.
            if gone >> y & 1 == 1 {
                square = square.shrink(self.cell * 0.5 * (progress * 1.5).min(1.0).powi(2));
                colour = colour.towards(theme::FLASH, 0.5 + progress);
            } else {
                let sinking = (gone & ((1 << y) - 1)).count_ones() as f32 * (progress * 2.0 - 1.0).max(0.0);
                square = square.translate(vec2(0.0, sinking * self.cell));
            }
            let square = square.shrink((self.cell * 0.045).max(0.4));
            if square.top() >= self.rect.top() - 0.5 && square.is_positive() {
                tiles.push((square, colour));
            }
        };
        frame.paint.cells(self.rows).for_each(|(x, y, piece)| cell(x, y, Vec2::ZERO, piece));
        if let Some((pose, next, share)) = frame.piece {
            let way = vec2(f32::from(next.column) - f32::from(pose.column), f32::from(next.row) - f32::from(pose.row));
            let glides = (pose.piece, pose.rotation) == (next.piece, next.rotation);
            rules.cells(pose).for_each(|(x, y)| cell(x, y, if glides { way * share } else { Vec2::ZERO }, pose.piece));
        }
        if detailed {
            tiles.into_iter().for_each(|(square, colour)| scene.fill(square, self.cell * 0.15, colour));
        } else {
            scene.shapes.push(Shape::Tiles(tiles));
        }
        self.draw_effects(scene, rules, frame);
    }

    /// A piece glows as it locks, four lines send out a golden ring, and a lost well flashes red.
    fn draw_effects(&self, scene: &mut Scene, rules: &Rules, frame: &WellFrame) {
        if let Some((pose, faded)) = frame.locked.filter(|_| self.cell >= SMALLEST_ROUNDED_CELL / 2.0) {
            let glow = |square: Rect| (square.shrink(self.cell * 0.06), theme::FLASH.faded(0.55 * (1.0 - faded)));
            scene.shapes.push(Shape::Tiles(self.squares(rules, pose).map(glow).collect()));
        }
        if let Some((rows, gone)) =
            frame.clearing.filter(|(rows, _)| rows.count_ones() >= 4 && rules.overflow != Overflow::Discard)
        {
            let [lowest, highest] = [rows.trailing_zeros(), rows.ilog2()].map(|row| self.square(0.0, row as f32));
            let band = Rect::from_x_y_ranges(self.rect.x_range(), highest.top()..=lowest.bottom()).intersect(self.rect);
            let ring = Stroke::new(self.cell * 0.2, theme::GOAL.faded(1.0 - gone));
            scene.framed(
                band.expand(self.cell * (0.2 + gone * 0.7)),
                self.cell * 0.4,
                theme::GOAL.faded(0.3 * (1.0 - gone)),
                ring,
            );
        }
        if frame.refused {
            let style = theme::HEADING.coloured(theme::BACKGROUND);
            scene.plate(self.rect, Align2::CENTER_CENTER, "It does not fit there", style, theme::GOAL);
        }
        if let Some(passed) = frame.dying {
            scene.fill(self.frame(), self.cell * 0.3, theme::ALERT.faded(0.5 * (1.0 - passed)));
        }
    }

    pub fn outline(&self, scene: &mut Scene, rules: &Rules, pose: Pose, colour: Colour) {
        for square in self.squares(rules, pose) {
            scene.framed(
                square.shrink(self.cell * 0.06),
                self.cell * 0.15,
                colour.faded(0.13),
                Stroke::new(1.2, colour.faded(0.9)),
            );
        }
    }

    /// With faint crosses, and each cell once however many of the places share it.
    pub fn mark_out_of_reach(&self, scene: &mut Scene, rules: &Rules, poses: &[Pose]) {
        let cells: BTreeSet<_> =
            poses.iter().flat_map(|&pose| rules.cells(pose)).filter(|&(_, y)| y < self.rows).collect();
        for square in cells.into_iter().map(|(x, y)| self.square(x as f32, y as f32)) {
            let cross = square.shrink(self.cell * 0.32);
            scene.fill(square.shrink(self.cell * 0.06), self.cell * 0.15, theme::QUIET.faded(0.08));
            for ends in [[cross.left_top(), cross.right_bottom()], [cross.left_bottom(), cross.right_top()]] {
                scene.line(ends, Stroke::new(1.0, theme::ALERT.faded(0.45)));
            }
            scene.tip(square, || "A place that the hands cannot reach in time".into());
        }
    }

    /// Dims the well, and says why.
    pub fn banner(&self, scene: &mut Scene, text: &str) {
        scene.fill(self.rect, 0.0, theme::BACKGROUND.faded(0.55));
        scene.plate(
            self.rect.shrink(self.cell * 0.3),
            Align2::CENTER_CENTER,
            text,
            theme::HEADING.sized(16.0),
            theme::LINE,
        );
    }
}

/// A piece as it appears, in the middle of `room`.
pub fn draw_piece(scene: &mut Scene, rules: &Rules, piece: u8, room: Rect) {
    let shape = &rules.piece(piece).shapes[0];
    let size = vec2(shape.width.into(), shape.height.into());
    let cell = (room.size() / size.max(vec2(4.0, 2.0))).min_elem();
    let grid = Grid { rect: Rect::from_center_size(room.center(), size * cell), cell, rows: shape.height.into() };
    for square in grid.squares(rules, Pose { piece, ..Pose::default() }) {
        scene.fill(square.shrink(cell * 0.06), cell * 0.15, theme::piece(rules, piece));
    }
}
