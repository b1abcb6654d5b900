use super::{draw_title, largest, title_height};
use crate::{
    base::numbers::{brief, measure},
    diagram::Bars,
    scene::{Align2, Rect, Scale, Scene, Stroke, pos2, theme, vec2},
};

pub fn draw(scene: &mut Scene, room: Rect, Bars { title, bars }: &Bars) {
    let area = room.with_min_y(room.top() + title_height(title));
    let pitch = (area.height() / bars.len() as f32).min(34.0);
    let area = Rect::from_center_size(area.center(), vec2(area.width(), pitch * bars.len() as f32));
    draw_title(scene, room, area, title);

    let size = (pitch * 0.85).floor().min(13.0);
    let label = theme::QUIET_TEXT.sized(size);
    let figure = theme::FIGURE.sized(size.min(12.0));
    let legible = size >= 7.0;
    let widest = bars.iter().map(|bar| label.measure(&bar.label).x).fold(0.0, f32::max).min(area.width() * 0.45);
    let (labels, figures) = if legible { (widest + 8.0, figure.measure("-0.00").x + 6.0) } else { (0.0, 0.0) };
    let track = area.left() + labels..=(area.right() - figures).max(area.left() + labels);
    let scale = largest(bars.iter().map(|bar| bar.value));

    // With any bar to the left, the axis stays in the middle, so that it does not jump about.
    let span = if bars.iter().any(|bar| bar.value < 0.0) { -1.0..=1.0 } else { 0.0..=1.0 };
    let across = Scale::new(span, track);
    let x = |value: f32| across.place(value / scale);
    scene.line([pos2(x(0.0), area.top()), pos2(x(0.0), area.bottom())], Stroke::new(1.0, theme::LINE));

    for (index, bar) in bars.iter().enumerate() {
        let row = Rect::from_min_size(area.left_top() + vec2(0.0, pitch * index as f32), vec2(area.width(), pitch));
        let y = row.center().y;
        let half = pitch * 0.27;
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
        if legible {
            let ink = if bar.highlighted { theme::ACCENT } else { theme::QUIET };
            scene.text(
                pos2(area.left() + widest, y),
                Align2::RIGHT_CENTER,
                label.fit(&bar.label, widest),
                label.coloured(ink),
            );
            scene.text(row.right_center(), Align2::RIGHT_CENTER, shown(brief), figure.coloured(theme::TEXT));
        }
        scene.tip(row, || format!("{}: {}\n{}", bar.label, shown(measure), bar.detail).trim_end().into());
    }
}
