use super::Title;
use crate::{
    diagram::Trace,
    scene::{Align2, Rect, Scale, Scene, Shape, Stroke, pos2, theme},
};

pub fn draw(scene: &mut Scene, room: Rect, Trace { title, values, span, levels }: &Trace) {
    let (title, area) = Title::new(scene, room, title);
    title.draw(scene, area);
    let (Some((low, _)), Some((high, _))) = (levels.first(), levels.last()) else { return };
    let style = scene.legible(theme::FIGURE.sized(10.0));
    let labels = style.widest(levels.iter().map(|(_, label)| label));
    let plot = area.with_min_x(area.left() + labels + 6.0).shrink2((3.0, 5.0).into());
    if !plot.is_positive() {
        return;
    }
    let up = Scale::new(*low..=*high, plot.bottom()..=plot.top());
    let every = (levels.len() as f32 * 14.0 / plot.height()).ceil() as usize;
    for (level, label) in levels.iter().rev().step_by(every.max(1)) {
        scene.line(
            [pos2(plot.left(), up.place(*level)), pos2(plot.right(), up.place(*level))],
            Stroke::new(1.0, theme::LINE),
        );
        scene.annotate(room, pos2(plot.left() - 6.0, up.place(*level)), Align2::RIGHT_CENTER, label, style);
    }

    let pitch = plot.width() / (*span).max(2).saturating_sub(1) as f32;
    let point = |(index, &value): (usize, &f32)| pos2(plot.left() + pitch * index as f32, up.place(value));
    let points: Vec<_> = values.iter().take(*span).enumerate().map(point).collect();
    let Some(&newest) = points.last() else { return };
    if points.len() > 1 {
        let pairs = points.iter().map(|&point| (point, pos2(point.x, plot.bottom()))).collect();
        scene.shapes.push(Shape::Band { pairs, fill: theme::NEGATIVE.faded(0.16) });
        scene.line(points, Stroke::new(1.5, theme::NEGATIVE));
    }
    scene.circle(newest, 3.0, theme::NEGATIVE, Stroke::NONE);
}
