use super::{draw_title, title_height};
use crate::{
    base::numbers::{brief, measure},
    diagram::{Bell, Spread, Spreads},
    scene::{Align2, Pos2, Rect, Scale, Scene, Shape, Stroke, pos2, theme, vec2},
};

/// Points on each side of a bell's peak, out to 3.2 deviations.
const POINTS: i8 = 16;

pub fn draw(scene: &mut Scene, room: Rect, Spreads { title, rows, kept }: &Spreads) {
    let area = room.with_min_y(room.top() + title_height(title));
    let pitch = (area.height() / rows.len() as f32).min(80.0);
    let area = Rect::from_center_size(area.center(), vec2(area.width(), pitch * rows.len() as f32));
    draw_title(scene, room, area, title);

    let size = (pitch * 0.85).floor().clamp(7.0, 13.0);
    let label = theme::QUIET_TEXT.sized(size);
    let figure = theme::FIGURE.sized(size.min(12.0)).coloured(theme::TEXT);
    let widest = rows.iter().map(|row| label.measure(&row.label).x).fold(0.0, f32::max).min(area.width() * 0.35);
    let left = area.left() + widest + 8.0;
    let track = area.with_min_x(left).with_max_x((area.right() - figure.measure("-0.00").x - 6.0).max(left));
    scene.line([track.center_top(), track.center_bottom()], Stroke::new(1.0, theme::LINE));

    for (index, row) in rows.iter().enumerate() {
        let place = Rect::from_min_size(track.left_top() + vec2(0.0, pitch * index as f32), vec2(track.width(), pitch));
        let Some(&Bell { mean, deviation }) = row.bells.last() else { continue };
        draw_row(scene, place.shrink2(vec2(0.0, pitch * 0.12)), row, *kept);
        if pitch >= 7.0 {
            let y = place.center().y;
            scene.text(pos2(area.left() + widest, y), Align2::RIGHT_CENTER, label.fit(&row.label, widest), label);
            scene.text(pos2(area.right(), y), Align2::RIGHT_CENTER, brief(mean.into()), figure);
        }
        scene.tip(place, || format!("{}: {} ± {}", row.label, measure(mean.into()), measure(deviation.into())));
    }
}

fn draw_row(scene: &mut Scene, place: Rect, Spread { bells, samples, .. }: &Spread, kept: usize) {
    let across = Scale::new(-1.0..=1.0, place.x_range());
    let narrowest = bells.iter().map(|bell| bell.deviation).fold(f32::MAX, f32::min).max(1e-6);
    let outline = |Bell { mean, deviation }: Bell| -> Vec<Pos2> {
        // True heights would flatten the early bells to nothing.
        let peak = place.height() * (narrowest / deviation.max(1e-6)).sqrt();
        let point = |z: f32| pos2(across.place(mean + z * deviation), place.bottom() - peak * (-z * z / 2.0).exp());
        let scores = (-POINTS..=POINTS).map(|step| f32::from(step) / 5.0);
        scores.filter(|z| (mean + z * deviation).abs() <= 1.0).map(point).collect()
    };
    scene.line([place.left_bottom(), place.right_bottom()], Stroke::new(1.0, theme::LINE));
    for (index, &bell) in bells.iter().enumerate() {
        let points = outline(bell);
        let colour = theme::signed(bell.mean);
        if points.len() < 2 {
            continue;
        }
        if index + 1 < bells.len() {
            scene.line(points, Stroke::new(1.0, theme::QUIET.faded(0.15 + 0.4 * index as f32 / bells.len() as f32)));
        } else {
            let pairs = points.iter().map(|&point| (point, pos2(point.x, place.bottom()))).collect();
            scene.shapes.push(Shape::Band { pairs, fill: colour.faded(0.35) });
            scene.line(points, Stroke::new(1.5, colour));
        }
    }
    for (rank, &sample) in samples.iter().enumerate().rev().filter(|(_, sample)| sample.abs() <= 1.0) {
        let (radius, colour) = if rank < kept { (1.8, theme::ACCENT) } else { (1.3, theme::QUIET.faded(0.5)) };
        scene.circle(pos2(across.place(sample), place.bottom()), radius, colour, Stroke::NONE);
    }
}
