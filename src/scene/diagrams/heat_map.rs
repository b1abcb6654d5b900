use super::{draw_title, largest, title_height};
use crate::{
    base::numbers::measure,
    diagram::HeatMap,
    scene::{Colour, Rect, Scene, Shape, Stroke, Vec2, theme, vec2},
};

const LARGEST_CELL: f32 = 30.0;

pub fn draw(scene: &mut Scene, room: Rect, HeatMap { title, columns, values, marked }: &HeatMap) {
    let area = room.with_min_y(room.top() + title_height(title));
    let size = vec2(*columns as f32, values.len().div_ceil(*columns) as f32);
    let cell = (area.size() / size).min_elem().clamp(0.0, LARGEST_CELL);
    let area = Rect::from_center_size(area.center(), size * cell);
    draw_title(scene, room, area, title);
    scene.fill(area.expand(2.0), 3.0, theme::BACKGROUND);

    let square = |index: usize| {
        Rect::from_min_size(
            area.min + vec2((index % columns) as f32, (index / columns) as f32) * cell,
            Vec2::splat(cell),
        )
    };
    let scale = largest(values.iter().copied());
    let gap = if cell >= 6.0 { 0.5 } else { 0.0 };
    let shown = values.iter().enumerate().filter(|(_, value)| !value.is_nan());
    let tile = |(index, &value): (usize, &f32)| {
        (square(index).shrink(gap), theme::PANEL.towards(theme::signed(value), value.abs() / scale))
    };
    scene.shapes.push(Shape::Tiles(shown.map(tile).collect()));
    for &index in marked {
        scene.framed(square(index).expand(1.5), 2.0, Colour::CLEAR, Stroke::new(1.5, theme::ACCENT));
    }

    if let Some(pointer) = scene.pointer().filter(|&pointer| area.contains(pointer)) {
        let at = (pointer - area.min) / cell;
        let column = at.x as usize;
        let row = at.y as usize;
        let value = values.get(row * columns + column).filter(|value| !value.is_nan());
        scene.tip = value.map(|&value| format!("row {row}, column {column}: {}", measure(value.into())));
    }
}
