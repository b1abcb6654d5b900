use super::{Title, largest};
use crate::{
    base::numbers::measure,
    diagram::{Overlaid, WellPicture},
    scene::{Align2, Colour, Font, Legend, Rect, Scene, Shape, Stroke, Style, theme, vec2, well::Grid},
};

const LARGEST_CELL: f32 = 26.0;
const MARKS: [Colour; 4] = [theme::GOAL, theme::ALERT, theme::ACCENT, theme::PIECES[2]];

pub fn draw(scene: &mut Scene, room: Rect, picture: &WellPicture) {
    let WellPicture { title, columns, rows, filled, shading, overlays } = picture;
    let marks = || overlays.iter().filter(|it| it.piece.is_none()).zip(MARKS.into_iter().cycle());
    let ends = shading.iter().flat_map(|it| it.ends.iter().zip([theme::NEGATIVE, theme::POSITIVE]));
    let entries = ends.chain(marks().map(|(it, colour)| (&it.label, colour)));
    let entries = entries.map(|(text, colour)| (text.as_str(), colour));
    let legend = Legend::new(scene, entries, theme::QUIET_TEXT.sized(11.0), room.size() * vec2(1.0, 0.35));
    let (title, mut area) = Title::new(scene, room, title);
    area.max.y -= legend.height() + 5.0;
    let size = vec2(*columns as f32, *rows as f32);
    let cell = (area.size() / size).min_elem().clamp(0.0, LARGEST_CELL);
    let grid = Grid { rect: Rect::from_center_size(area.center(), size * cell), cell, rows: *rows };
    title.draw(scene, grid.rect);
    scene.framed(grid.rect.expand(2.0), 3.0, theme::BACKGROUND, Stroke::new(1.0, theme::LINE));
    let square = |&(x, y): &(usize, usize)| grid.square(x as f32, y as f32).shrink(if cell >= 6.0 { 0.5 } else { 0.0 });
    let is_filled = |&(x, y): &(usize, usize)| filled.get(y).is_some_and(|row| row >> x & 1 == 1);
    let stack = theme::LINE.towards(theme::QUIET, 0.35);
    let cells = (0..*rows).flat_map(|y| (0..*columns).map(move |x| (x, y)));
    let mut tiles: Vec<_> = cells.filter(is_filled).map(|place| (square(&place), stack)).collect();
    if let Some(shading) = shading {
        let scale = largest(shading.values.iter().map(|(_, value)| *value));
        for (place, value) in shading.values.iter().filter(|((_, y), _)| y < rows) {
            // An empty cell gets a dot, so that the stack can still be told from the gaps.
            let is_dot = !is_filled(place) && !filled.is_empty();
            let ground = if is_filled(place) { stack } else { theme::BACKGROUND };
            let colour = ground.towards(theme::signed(*value), (value.abs() / scale).powf(0.7));
            tiles.push((square(place).shrink(if is_dot { cell * 0.24 } else { 0.0 }), colour));
            scene.tip(square(place), || {
                format!("column {}, row {}\n{} {}", place.0, place.1, measure((*value).into()), shading.what)
            });
        }
    }
    scene.shapes.push(Shape::Tiles(tiles));
    let on_view = |overlay: &Overlaid| overlay.cells.iter().filter(|(_, y)| y < rows).map(square).collect::<Vec<_>>();
    for (index, (overlay, (letter, piece))) in overlays.iter().filter_map(|it| Some((it, it.piece?))).enumerate() {
        let colour = theme::lettered(letter, piece.into());
        let squares = on_view(overlay);
        for &square in &squares {
            scene.framed(
                square,
                cell * 0.15,
                colour.faded(if index == 0 { 1.0 } else { 0.3 }),
                Stroke::new(1.0, colour),
            );
        }
        let style =
            Style::new(Font::Bold, (cell * 0.8).floor(), if index == 0 { theme::BACKGROUND } else { theme::TEXT });
        if let Some(square) = squares.get(squares.len() / 2).filter(|square| scene.is_clear(**square)) {
            scene.label(*square, Align2::CENTER_CENTER, &overlay.label, style);
        }
    }
    for (overlay, colour) in marks() {
        for square in on_view(overlay) {
            scene.framed(square, cell * 0.15, colour.faded(0.3), Stroke::new((cell * 0.1).clamp(1.0, 2.0), colour));
            scene.tip(square, || overlay.label.clone());
        }
    }
    legend.draw(scene, room.with_min_y(grid.rect.bottom() + 5.0), Align2::CENTER_TOP);
}
