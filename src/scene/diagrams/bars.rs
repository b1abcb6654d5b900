use super::{Rows, Title, largest};
use crate::{
    base::numbers::{brief, measure},
    diagram::Bars,
    scene::{Rect, Scale, Scene, Stroke, pos2, theme},
};

pub fn draw(scene: &mut Scene, room: Rect, Bars { title, bars }: &Bars) {
    let (title, area) = Title::new(scene, room, title);
    let rows = Rows::new(scene, area, bars.iter().map(|bar| &bar.label), 34.0);
    let area = rows.area;
    title.draw(scene, area);
    let scale = largest(bars.iter().map(|bar| bar.value));

    // With any bar to the left, the axis stays in the middle, so that it does not jump about.
    let span = if bars.iter().any(|bar| bar.value < 0.0) { -1.0..=1.0 } else { 0.0..=1.0 };
    let across = Scale::new(span, rows.track().x_range());
    let x = |value: f32| across.place(value / scale);
    scene.line([pos2(x(0.0), area.top()), pos2(x(0.0), area.bottom())], Stroke::new(1.0, theme::LINE));

    for (index, bar) in bars.iter().enumerate() {
        let row = rows.row(index);
        let y = row.center().y;
        let half = rows.pitch * 0.27;
        let colour = if bar.highlighted { theme::ACCENT } else { theme::signed(bar.value) };
        scene.fill(
            Rect::from_two_pos(
                pos2(x(0.0), y - half),
                pos2(x(if bar.value.is_nan() { 0.0 } else { bar.value }), y + half),
            ),
            half.min(3.0),
            colour,
        );
        let shown = |style: fn(f64) -> String| if bar.value.is_nan() { "–".into() } else { style(bar.value.into()) };
        rows.label(scene, index, &bar.label, if bar.highlighted { theme::ACCENT } else { theme::QUIET }, &shown(brief));
        scene.tip(row, || format!("{}: {}\n{}", bar.label, shown(measure), bar.detail).trim_end().into());
    }
}
