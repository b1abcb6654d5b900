//! What a game that counts frames shows beside its well: the level, the fours, the wait for a bar, and the keys.

use super::{Align2, Font, Rect, Scene, Stroke, Style, theme, vec2};
use crate::{
    base::numbers::count,
    game::{Buttons, Game, Key, Rules},
};

/// Players call a wait of so many pieces a drought.
const DROUGHT: u64 = 13;
/// Each key with its cap, its column and its row.
const KEYS: [(Key, &str, f32, f32); 5] = [
    (Key::Anticlockwise, "↺", 0.5, 0.0),
    (Key::Clockwise, "↻", 1.5, 0.0),
    (Key::Left, "←", 0.0, 1.0),
    (Key::Down, "↓", 1.0, 1.0),
    (Key::Right, "→", 2.0, 1.0),
];

/// Down a narrow column, as much as fits.
pub fn draw(scene: &mut Scene, room: Rect, rules: &Rules, game: &Game, buttons: Option<Buttons>) {
    let tally = game.tally;
    let wait = game.wait_for_bar(rules);
    let fours = (400.0 * tally.fours as f64 / tally.lines.max(1) as f64).round();
    let gauges: [(&[&str], _, _); 3] = [
        (&["LEVEL"], count(game.level(rules)), theme::TEXT),
        (&["IN FOURS", "FOURS"], format!("{fours}%"), theme::TEXT),
        (&["WAIT FOR I", "WAIT"], count(wait), if wait >= DROUGHT { theme::ALERT } else { theme::TEXT }),
    ];
    let tips = [
        "Pieces fall faster at higher levels",
        "The share of lines cleared four at once",
        "Pieces since the last long bar",
    ];
    let size = (room.width() * 0.3).clamp(13.0, 22.0).round();
    let mut rest = room;
    for ((captions, value, ink), tip) in gauges.into_iter().zip(tips) {
        let place;
        (place, rest) = rest.split_top_bottom_at_y(rest.top() + 22.0 + 1.3 * size);
        if place.bottom() > room.bottom() {
            return;
        }
        scene.label_any(place, Align2::LEFT_TOP, captions, theme::CAPTION);
        scene.label(place.with_min_y(place.top() + 16.0), Align2::LEFT_TOP, &value, Style::new(Font::Mono, size, ink));
        scene.tip(place, || tip.into());
    }
    let pitch = room.width() / 3.0;
    let Some(buttons) = buttons.filter(|_| rest.height() >= 2.0 * pitch) else { return };
    for (key, cap, column, row) in KEYS {
        let place = Rect::from_min_size(rest.min + pitch * vec2(column, row), vec2(pitch, pitch)).shrink(pitch * 0.05);
        let (fill, ink) =
            if buttons.has(key) { (theme::ACCENT, theme::BACKGROUND) } else { (theme::BACKGROUND, theme::QUIET) };
        let corner = pitch * if row == 0.0 { 0.45 } else { 0.2 };
        scene.framed(place, corner, fill, Stroke::new(1.0, theme::LINE.towards(theme::QUIET, 0.3)));
        scene.label(place, Align2::CENTER_CENTER, cap, Style::new(Font::Bold, 13.0, ink));
    }
}
