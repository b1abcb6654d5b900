use super::Title;
use crate::{
    base::numbers::measure,
    diagram::Keypad,
    scene::{Align2, Font, Rect, Scene, Stroke, Style, theme, vec2},
};

const TITLE: &str = "Keys: the best is pressed";
/// Each key's name, the wordings for its cap, and its column, row and width, as on a keyboard.
const CAPS: [(&str, &[&str], f32, f32, f32); 7] = [
    ("anticlockwise", &["anticlockwise", "↺"], 0.0, 0.0, 1.0),
    ("clockwise", &["clockwise", "↻"], 1.0, 0.0, 1.0),
    ("none", &["none"], 2.0, 0.0, 1.0),
    ("left", &["←"], 0.0, 1.0, 1.0),
    ("down", &["↓"], 1.0, 1.0, 1.0),
    ("right", &["→"], 2.0, 1.0, 1.0),
    ("drop", &["drop"], 0.0, 2.0, 3.0),
];

pub fn draw(scene: &mut Scene, room: Rect, Keypad(keys): &Keypad) {
    let (title, area) = Title::new(scene, room, TITLE);
    let pitch = (area.size() / 3.0).min(vec2(74.0, 50.0));
    let area = Rect::from_center_size(area.center(), pitch * 3.0);
    title.draw(scene, area);
    for (name, caps, column, row, width) in CAPS {
        let Some(&(_, value, pressed)) = keys.iter().find(|(known, ..)| *known == name) else { continue };
        let place = Rect::from_min_size(area.min + pitch * vec2(column, row), pitch * vec2(width, 1.0)).shrink(2.0);
        let (fill, ink) = match value {
            _ if pressed => (theme::ACCENT, theme::BACKGROUND),
            Some(_) => (theme::LINE, theme::TEXT),
            None => (theme::BACKGROUND, theme::QUIET),
        };
        scene.framed(place, 6.0, fill, Stroke::new(1.0, theme::LINE.towards(theme::QUIET, 0.3)));
        let worth = value.map_or("blocked".into(), |value| measure(value.into()));
        let inside = place.shrink2(vec2(2.0, 0.0));
        let (top, bottom) = inside.split_top_bottom_at_fraction(if place.height() < 28.0 { 1.0 } else { 0.54 });
        scene.label_any(top, Align2::CENTER_CENTER, caps, Style::new(Font::Bold, 13.0, ink));
        scene.label(bottom, Align2::CENTER_TOP, &worth, theme::FIGURE.coloured(ink));
        scene.tip(place, || format!("{name}: {worth}"));
    }
}
