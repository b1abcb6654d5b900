use super::{Rows, Title};
use crate::{
    base::numbers::{brief, measure},
    diagram::{Bell, Spread, Spreads},
    scene::{Pos2, Rect, Scale, Scene, Shape, Stroke, pos2, theme, vec2},
};

/// Points on each side of a bell's peak, out to 3.2 deviations.
const POINTS: i8 = 16;

pub fn draw(scene: &mut Scene, room: Rect, Spreads { title, rows, kept }: &Spreads) {
    let (title, area) = Title::new(scene, room, title);
    let places = Rows::new(scene, area, rows.iter().map(|row| &row.label), 80.0);
    title.draw(scene, places.area);
    let track = places.track();
    scene.line([track.center_top(), track.center_bottom()], Stroke::new(1.0, theme::LINE));

    for (index, row) in rows.iter().enumerate() {
        let place = places.row(index).intersect(track);
        let Some(&Bell { mean, deviation }) = row.bells.last() else { continue };
        draw_row(scene, place.shrink2(vec2(0.0, places.pitch * 0.12)), row, *kept);
        places.label(scene, index, &row.label, theme::QUIET, &brief(mean.into()));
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
