use super::{draw_title, title_height};
use crate::{
    base::numbers::measure,
    diagram::Keypad,
    scene::{Align2, Font, Rect, Scene, Stroke, Style, theme, vec2},
};

const TITLE: &str = "Keys: the best is pressed";
/// Each key's name, what is written on it, and its column and row, as on a keyboard.
const CAPS: [(&str, &str, f32, f32); 7] = [
    ("anticlockwise", "anticlockwise", 0.0, 0.0),
    ("clockwise", "clockwise", 1.0, 0.0),
    ("none", "none", 2.0, 0.0),
    ("left", "←", 0.0, 1.0),
    ("down", "↓", 1.0, 1.0),
    ("right", "→", 2.0, 1.0),
    ("drop", "drop", 1.0, 2.0),
];

pub fn draw(scene: &mut Scene, room: Rect, Keypad(keys): &Keypad) {
    let area = room.with_min_y(room.top() + title_height(TITLE));
    let pitch = (area.size() / 3.0).min(vec2(74.0, 50.0));
    let area = Rect::from_center_size(area.center(), pitch * 3.0);
    draw_title(scene, room, area, TITLE);
    for (name, cap, column, row) in CAPS {
        let Some(&(_, value, pressed)) = keys.iter().find(|(known, ..)| *known == name) else { continue };
        let place = Rect::from_min_size(area.min + pitch * vec2(column, row), pitch).shrink(2.0);
        let place = if name == "drop" { place.expand2(vec2(pitch.x, 0.0)) } else { place };
        let (fill, ink) = match value {
            _ if pressed => (theme::ACCENT, theme::BACKGROUND),
            Some(_) => (theme::LINE, theme::TEXT),
            None => (theme::BACKGROUND, theme::QUIET),
        };
        scene.framed(place, 6.0, fill, Stroke::new(1.0, theme::LINE.towards(theme::QUIET, 0.3)));
        let worth = value.map_or("blocked".into(), |value| measure(value.into()));
        let style = Style::new(Font::Bold, 13.0, ink).shrunk_to(cap, place.width() - 4.0);
        if place.height() < 28.0 {
            scene.text(place.center(), Align2::CENTER_CENTER, cap, style);
        } else {
            scene.text(place.center(), Align2::CENTER_BOTTOM, cap, style);
            let style = theme::FIGURE.coloured(ink).shrunk_to(&worth, place.width() - 4.0);
            scene.text(place.center(), Align2::CENTER_TOP, &worth, style);
        }
        scene.tip(place, || format!("{name}: {worth}"));
    }
}
