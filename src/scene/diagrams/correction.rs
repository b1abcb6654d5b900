use super::{Title, well_picture};
use crate::{
    base::numbers::measure,
    diagram::Correction,
    scene::{Align2, Font, Rect, Scene, Stroke, Style, split, theme, vec2},
};

const TITLE: &str = "One real update, step by step";

/// Each line lights in its turn as a piece falls, or under the pointer.
pub fn draw(scene: &mut Scene, room: Rect, correction: &Correction) {
    let Correction { old, reward, next, weight, rate, new, .. } = *correction;
    let (title, area) = Title::new(scene, room, TITLE);
    title.draw(scene, area);
    let rooms = split(area, true, 10.0, &[0.2, 0.8]);
    well_picture::draw(scene, rooms[0], &correction.state);
    let shown = |value: f32| measure(value.into());
    let steps = [
        ("old value", old, "in the table, for this state".into()),
        ("reward", reward, "what happened next".into()),
        ("next value", next, "in the table, for the next state".into()),
        ("target", reward + weight * next, format!("reward + {} × next value", shown(weight))),
        ("new value", new, format!("old + {} × (target − old)", shown(rate))),
    ];
    let pitch = (rooms[1].height() / steps.len() as f32).min(30.0);
    let list = Rect::from_center_size(rooms[1].center(), vec2(rooms[1].width(), pitch * steps.len() as f32));
    let rows = split(list, false, 2.0, &[1.0; 5]);
    let lit = rows.iter().position(|&row| scene.hovers(row)).unwrap_or(((scene.progress * 5.0) as usize).min(4));
    let size = (pitch * 0.62).min(list.width() / 12.0).floor().min(13.0).max(scene.smallest_text);
    for (index, ((name, value, how), row)) in steps.into_iter().zip(rows).enumerate() {
        let ink = if index == lit { theme::ACCENT } else { theme::TEXT };
        scene.framed(row, 5.0, theme::BACKGROUND, Stroke::new(1.0, if index == lit { ink } else { theme::BACKGROUND }));
        let part = |from: f32, to: f32| {
            Rect::from_x_y_ranges(row.left() + from * size..=row.left() + to * size, row.y_range()).intersect(row)
        };
        scene.label(
            part(0.5, 7.2),
            Align2::LEFT_CENTER,
            &format!("{}  {name}", index + 1),
            theme::BODY.sized(size).coloured(ink),
        );
        scene.label(part(7.4, 11.6), Align2::RIGHT_CENTER, &shown(value), Style::new(Font::Mono, size, ink));
        scene.label(part(12.4, 99.0), Align2::LEFT_CENTER, &how, theme::QUIET_TEXT.sized(size.min(12.0)));
        scene.tip(row, || format!("{name} {}: {how}", shown(value)));
    }
}
