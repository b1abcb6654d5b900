use super::{Title, largest};
use crate::{
    base::numbers::{brief, measure},
    diagram::Windows,
    scene::{Align2, Rect, Scene, Stroke, pos2, theme, vec2, well::Grid},
};

/// The rows on view, so that the picture keeps its size as the stack grows and shrinks.
const ROWS: usize = 9;
const LARGEST_CELL: f32 = 28.0;

pub fn draw(scene: &mut Scene, room: Rect, view: &Windows) {
    let Windows { title, columns, width, verdicts, .. } = view;
    let (title, area) = Title::new(scene, room, title);
    let size = vec2(*columns as f32, (ROWS + verdicts.len()) as f32 + 0.5);
    let cell = (area.size() / size).min_elem().clamp(0.0, LARGEST_CELL);
    let area = Rect::from_center_size(area.center(), size * cell);
    title.draw(scene, area);
    let grid = Grid { rect: area.with_max_y(area.top() + ROWS as f32 * cell), cell, rows: ROWS };
    draw_stack(scene, &grid, view);

    // Each window's verdict lies under the columns that it covers, a step lower than the last.
    let plate = |left: usize| {
        let corner = grid.rect.left_bottom() + vec2(left as f32, left as f32 + 0.5) * cell;
        Rect::from_min_size(corner, vec2(*width as f32, 1.0) * cell)
    };
    let last = verdicts.len().saturating_sub(1) as f32;
    let pointed = (0..verdicts.len()).find(|&left| scene.hovers(plate(left)));
    let slid = pointed.map_or(scene.progress.clamp(0.0, 1.0) * last, |left| left as f32);
    let scale = largest(verdicts.iter().copied());
    for (left, &verdict) in verdicts.iter().enumerate() {
        let plate = plate(left).shrink(cell * 0.07);
        let lit = left == slid.round() as usize;
        let fill = theme::BACKGROUND.towards(theme::signed(verdict), (verdict.abs() / scale).max(0.0) * 0.6);
        scene.framed(plate, cell * 0.2, fill, Stroke::new(1.2, if lit { theme::ACCENT } else { theme::LINE }));
        if verdict.is_finite() {
            let style = theme::FIGURE.sized((cell * 0.6).floor().min(13.0)).coloured(theme::TEXT);
            scene.label(plate, Align2::CENTER_CENTER, &brief(verdict.into()), style);
            scene.tip(plate, || format!("columns {left} to {}: {}", left + width - 1, measure(verdict.into())));
        }
    }
    let window = Rect::from_min_size(grid.rect.min + vec2(slid * cell, 0.0), vec2(*width as f32, ROWS as f32) * cell);
    scene.framed(window, cell * 0.2, theme::ACCENT.faded(0.1), Stroke::new(1.5, theme::ACCENT));
}

/// The top of the stack, with the contour along it.
fn draw_stack(scene: &mut Scene, grid: &Grid, Windows { columns, rows, piece, .. }: &Windows) {
    scene.fill(grid.rect, grid.cell * 0.2, theme::BACKGROUND);
    let under_piece = piece.iter().map(|&(_, y)| y.saturating_sub(1)).min().unwrap_or(usize::MAX);
    let floor = (rows.len() + 1).saturating_sub(ROWS).min(under_piece);
    let mut contour = Vec::new();
    for x in 0..*columns {
        let filled = (floor..rows.len()).filter(|&y| rows[y] >> x & 1 == 1);
        for y in filled.clone().filter(|y| y - floor < ROWS) {
            let colour = if piece.contains(&(x, y)) { theme::GOAL } else { theme::LINE.towards(theme::QUIET, 0.3) };
            scene.fill(grid.square(x as f32, (y - floor) as f32).shrink(grid.cell * 0.05), grid.cell * 0.15, colour);
        }
        let above = grid.square(x as f32, filled.max().map_or(0, |y| y + 1 - floor).min(ROWS) as f32);
        contour.extend([pos2(above.left(), above.bottom()), above.max]);
    }
    scene.line(contour, Stroke::new(1.5, theme::TEXT.faded(0.8)));
}
