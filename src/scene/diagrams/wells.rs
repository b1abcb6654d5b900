use super::Title;
use crate::{
    diagram::{Thumbnail, Wells},
    scene::{
        Align2, Rect, Scene, Shape, Stroke, Vec2, theme, vec2,
        well::{Grid, SMALLEST_ROUNDED_CELL},
    },
};

const CAPTION_HEIGHT: f32 = 17.0;
const GAP: f32 = 8.0;
const LARGEST_CELL: f32 = 16.0;

pub fn draw(scene: &mut Scene, room: Rect, Wells { title, columns, rows, places, wells }: &Wells) {
    let (title, area) = Title::new(scene, room, title);
    let cells = vec2(*columns as f32, *rows as f32);
    let margin = vec2(GAP, GAP + CAPTION_HEIGHT);
    let counts = |across: usize| vec2(across as f32, places.div_ceil(across) as f32);
    let cell = |across: usize| ((area.size() / counts(across) - margin) / cells).min_elem().clamp(0.0, LARGEST_CELL);
    let even = (1..=*places).filter(|across| places % across == 0);
    let Some(across) = even.max_by(|&one, &other| cell(one).total_cmp(&cell(other))) else { return };
    let cell = cell(across);
    let pitch = cell * cells + margin;
    let area = Rect::from_center_size(area.center(), pitch * counts(across) - Vec2::splat(GAP));
    title.draw(scene, area);

    for place in 0..*places {
        let corner = area.min + pitch * vec2((place % across) as f32, (place / across) as f32);
        let grid = Grid { rect: Rect::from_min_size(corner, cell * cells), cell, rows: *rows };
        match wells.get(place) {
            Some(well) => draw_sketch(scene, &grid, *columns, well),
            None => scene.fill(grid.rect.expand(2.0), 3.0, theme::BACKGROUND.faded(0.4)),
        }
    }
}

fn draw_sketch(scene: &mut Scene, grid: &Grid, columns: usize, well: &Thumbnail) {
    let colour = theme::ACCENT.towards(theme::GOAL, well.heat * 2.0).towards(theme::ALERT, well.heat * 2.0 - 1.0);
    let border = Stroke::new(1.2, if well.marked { theme::ACCENT } else { theme::LINE });
    scene.framed(grid.rect.expand(2.0), 3.0, theme::BACKGROUND, border);
    let tile = |(x, y): (usize, usize), colour| (grid.square(x as f32, y as f32), colour);
    let stack = theme::LINE.towards(if well.piece.is_empty() { colour } else { theme::QUIET }, 0.4);
    let cells = (0..well.rows.len().min(grid.rows)).flat_map(|y| (0..columns).map(move |x| (x, y)));
    let filled = cells.filter(|&(x, y)| well.rows[y] >> x & 1 == 1).map(|cell| tile(cell, stack));
    let piece = well.piece.iter().filter(|(_, y)| *y < grid.rows).map(|&cell| tile(cell, colour));
    if grid.cell >= SMALLEST_ROUNDED_CELL {
        filled.chain(piece).for_each(|(square, colour)| scene.fill(square.shrink(1.0), 1.5, colour));
    } else {
        scene.shapes.push(Shape::Tiles(filled.chain(piece).collect()));
    }

    let foot =
        Rect::from_min_size(grid.rect.left_bottom() + vec2(0.0, 5.0), vec2(grid.rect.width(), CAPTION_HEIGHT - 5.0));
    scene.label(foot, Align2::CENTER_TOP, &well.caption, theme::FIGURE.coloured(colour));
    scene.tip(grid.rect, || well.caption.clone());
}
