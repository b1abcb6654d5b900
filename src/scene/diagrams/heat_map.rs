use super::{Title, largest};
use crate::{
    base::numbers::{brief, measure},
    diagram::{HeatMap, Ruler},
    scene::{Align2, Colour, Pos2, Rect, Scene, Shape, Stroke, Vec2, theme, vec2},
};

const LARGEST_CELL: f32 = 30.0;
/// A cell this large has its value written in it.
const LEGIBLE_CELL: f32 = 26.0;

pub fn draw(scene: &mut Scene, room: Rect, HeatMap { title, columns, values, marked, unit, across, down }: &HeatMap) {
    let figure = scene.legible(theme::FIGURE.sized(10.0));
    let (title, mut area) = Title::new(scene, room, title);
    let rulers = if across.name.is_empty() { Vec2::ZERO } else { vec2(30.0, 28.0) };
    area.min.x += rulers.x;
    area.max.y -= rulers.y;
    let size = vec2(*columns as f32, values.len().div_ceil(*columns) as f32);
    let cell = (area.size() / size).min_elem().clamp(0.0, LARGEST_CELL);
    let area = Rect::from_center_size(area.center(), size * cell);
    title.draw(scene, area);
    scene.fill(area.expand(2.0), 3.0, theme::BACKGROUND);
    let square = |index: usize| {
        Rect::from_min_size(
            area.min + vec2((index % columns) as f32, (index / columns) as f32) * cell,
            Vec2::splat(cell),
        )
    };
    let scale = largest(values.iter().copied());
    let gap = if cell >= 6.0 { 0.5 } else { 0.0 };
    let shown = || values.iter().enumerate().filter(|(_, value)| !value.is_nan());
    let tile = |(index, &value): (usize, &f32)| {
        (square(index).shrink(gap), theme::PANEL.towards(theme::signed(value), value.abs() / scale))
    };
    scene.shapes.push(Shape::Tiles(shown().map(tile).collect()));
    for (index, &value) in shown().filter(|_| cell >= LEGIBLE_CELL && !unit.is_empty()) {
        let ink = if value.abs() > 0.6 * scale { theme::BACKGROUND } else { theme::TEXT };
        scene.label(square(index).shrink(1.0), Align2::CENTER_CENTER, &brief(value.into()), figure.coloured(ink));
    }
    for &index in marked {
        scene.framed(square(index).expand(1.5), 2.0, Colour::CLEAR, Stroke::new(1.5, theme::ACCENT));
    }
    if rulers != Vec2::ZERO {
        let mut ticks = |ruler: &Ruler, first: Pos2, way: Vec2, align: Align2| {
            let needed = ruler.ticks.iter().map(|tick| figure.measure(tick).dot(way) + 4.0).fold(0.0, f32::max);
            for (index, tick) in ruler.ticks.iter().enumerate().step_by((needed / cell.max(0.1)) as usize + 1) {
                scene.annotate(room, first + way * cell * (index as f32 + 0.5), align, tick, figure);
            }
        };
        ticks(across, area.left_bottom() + vec2(0.0, 2.0), Vec2::X, Align2::CENTER_TOP);
        ticks(down, area.left_top() - vec2(5.0, 0.0), Vec2::Y, Align2::RIGHT_CENTER);
        let names = [
            format!("across: {}. Up the side: {}", across.name, down.name),
            format!("→ {}  ↑ {}", across.name, down.name),
        ];
        scene.label_any(
            room.with_min_y(area.bottom() + 16.0),
            Align2::CENTER_TOP,
            names,
            theme::QUIET_TEXT.sized(11.0),
        );
    }
    if let Some(pointer) = scene.pointer().filter(|&pointer| area.contains(pointer)) {
        let at = (pointer - area.min) / cell;
        let place = |ruler: &Ruler, usual: &str, index: usize| match ruler.ticks.get(index) {
            Some(tick) => format!("{} {tick}", ruler.name),
            None => format!("{usual} {index}"),
        };
        let value = values.get(at.y as usize * columns + at.x as usize).filter(|value| !value.is_nan());
        let places = [place(down, "row", at.y as usize), place(across, "column", at.x as usize)].join(", ");
        scene.tip = value.map(|&value| format!("{places}: {} {unit}", measure(value.into())).trim_end().into());
    }
}
