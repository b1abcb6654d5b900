use crate::{
    base::numbers::measure,
    diagram::Archive,
    scene::{Align2, Colour, Name, Rect, Scene, Shape, Stroke, Vec2, theme, vec2},
};

const LABELS: f32 = 17.0;

pub fn draw(scene: &mut Scene, room: Rect, Archive { axes: [across, up], size, cells }: &Archive) {
    let area = room.shrink2(vec2(0.0, LABELS));
    let area = Rect::from_center_size(area.center(), Vec2::splat(area.size().min_elem()));
    let pitch = area.width() / *size as f32;
    let square = |[column, row]: [usize; 2]| {
        Rect::from_min_size(area.left_bottom() + vec2(column as f32, -1.0 - row as f32) * pitch, Vec2::splat(pitch))
    };
    let fitness = || cells.iter().map(|&(_, _, fitness)| fitness);
    let low = fitness().fold(0.0, f64::min);
    let span = (fitness().fold(low, f64::max) - low).max(f64::MIN_POSITIVE);
    let empty = (0..size * size).map(|cell| (square([cell % size, cell / size]).shrink(0.5), theme::BACKGROUND));
    let held = cells.iter().map(|&(cell, _, fitness)| (square(cell).shrink(0.5), theme::heat((fitness - low) / span)));
    scene.shapes.push(Shape::Tiles(empty.chain(held).collect()));

    let captions = [
        (room.with_max_y(area.top() - 3.0), Align2::CENTER_BOTTOM, "↑", up),
        (room.with_min_y(area.bottom() + 3.0), Align2::CENTER_TOP, "→", across),
    ];
    for (place, align, arrow, axis) in captions {
        let short = format!("{arrow} {}", axis.name);
        let long = format!("{short}: {} to {}", axis.ends[0], axis.ends[1]);
        scene.label_any(place, align, [long, short], theme::QUIET_TEXT);
    }
    for &(cell, rank, fitness) in cells {
        if scene.name(Name::Individual { rank }, square(cell)) {
            scene.framed(square(cell), 1.0, Colour::CLEAR, Stroke::new(1.5, theme::TEXT));
            scene.tip = Some(format!("The best of this style: fitness {}\nClick to watch it.", measure(fitness)));
        }
    }
}
