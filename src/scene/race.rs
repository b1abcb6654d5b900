//! Games side by side on the same pieces.

use super::{
    Align2, Font, Rect, Scene, Style, split,
    stage::{draw_queue, ending},
    theme, vec2,
    well::Grid,
};
use crate::{
    base::numbers::count,
    game::Overflow,
    play::{Actor, WellFrame},
};

const HEAD: f32 = 26.0;
const FOOT: f32 = 50.0;

/// A lane may bring a frame of its own, while a person steers.
pub fn draw(scene: &mut Scene, room: Rect, lanes: &[(&Actor, Option<WellFrame>)]) {
    let rows = if room.height() > room.width() && lanes.len() > 2 { 2 } else { 1 };
    let columns = vec![1.0; lanes.len().div_ceil(rows)];
    let places =
        split(room, false, 14.0, &vec![1.0; rows]).into_iter().flat_map(|row| split(row, true, 14.0, &columns));
    let standing = |actor: &Actor| {
        let tally = actor.playback.game().tally;
        (std::cmp::Reverse(tally.discarded), tally.score)
    };
    for ((actor, frame), place) in lanes.iter().zip(places) {
        let playback = &actor.playback;
        let rules = &actor.playback.rules;
        let tally = actor.playback.game().tally;
        let leads = lanes.iter().filter(|(other, _)| standing(other) >= standing(actor)).count() == 1;
        let queue = if rules.hold || rules.previews > 0 { 50.0 } else { 0.0 };
        let inner = Rect::from_min_max(place.min + vec2(0.0, HEAD), place.max - vec2(queue, FOOT));
        let grid = Grid::fit(rules, inner, Align2::CENTER_CENTER);
        let own_frame = playback.frame();
        let around = grid.frame();
        let frame = frame.as_ref().unwrap_or(&own_frame);
        grid.draw(scene, rules, frame, if leads { theme::ACCENT } else { theme::LINE });
        if frame.piece.is_none() {
            grid.banner(scene, ending(playback));
        }
        if queue > 0.0 {
            draw_queue(
                scene,
                Rect::from_min_size(around.right_top() + vec2(6.0, 0.0), vec2(queue - 6.0, around.height())),
                playback,
                frame,
            );
        }

        let colour = if leads { theme::ACCENT } else { theme::TEXT };
        let title = theme::HEADING.fit(&actor.title, inner.width());
        scene.text(around.center_top() - vec2(0.0, 7.0), Align2::CENTER_BOTTOM, title, theme::HEADING.coloured(colour));
        let result = match rules.overflow {
            Overflow::Discard => format!("{} thrown away", count(tally.discarded)),
            _ => format!("{} points", count(tally.score)),
        };
        let style = Style::new(Font::Mono, 18.0, colour).shrunk_to(&result, inner.width());
        scene.text(around.center_bottom() + vec2(0.0, 6.0), Align2::CENTER_TOP, result, style);
        let detail = format!("{} lines · {} pieces", count(tally.lines), count(tally.pieces));
        let style = theme::FIGURE.shrunk_to(&detail, inner.width());
        scene.text(around.center_bottom() + vec2(0.0, 32.0), Align2::CENTER_TOP, detail, style);
    }
}
