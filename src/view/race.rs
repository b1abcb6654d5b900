//! Games side by side on the same pieces.

use super::{
    Align2, Font, Rect, Scene, Style, split,
    stage::{draw_queue, ending},
    theme, vec2,
    well::Grid,
};
use crate::{
    base::numbers::{count, counted, measure},
    game::{Overflow, Status},
    lab::Measure,
    play::{Actor, WellFrame},
};

const HEAD: f32 = 26.0;
const FOOT: f32 = 50.0;

/// The lane that is ahead of all others. One that has topped out is behind any that has not.
pub fn leader(actors: &[&Actor]) -> Option<usize> {
    let standing = |Actor { playback, .. }: &Actor| {
        let game = playback.game();
        let is_in = game.status != Status::Lost || playback.cap().reached(game);
        (is_in, std::cmp::Reverse(game.tally.discarded), playback.fitness().unwrap_or(game.tally.score as f64))
    };
    actors.iter().position(|actor| actors.iter().filter(|other| standing(other) >= standing(actor)).count() == 1)
}

pub fn is_decided(actors: &[&Actor]) -> bool {
    actors.iter().all(|actor| actor.playback.cap().ends(actor.playback.game()))
}

/// A lane may bring a frame of its own, while a person steers.
pub fn draw(scene: &mut Scene, room: Rect, lanes: &[(&Actor, Option<WellFrame>)]) {
    let rows = if room.height() > room.width() && lanes.len() > 2 { 2 } else { 1 };
    let columns = vec![1.0; lanes.len().div_ceil(rows)];
    let places =
        split(room, false, 14.0, &vec![1.0; rows]).into_iter().flat_map(|row| split(row, true, 14.0, &columns));
    let actors: Vec<&Actor> = lanes.iter().map(|(actor, _)| *actor).collect();
    let leader = leader(&actors);
    let is_decided = is_decided(&actors);
    for (lane, ((actor, frame), place)) in lanes.iter().zip(places).enumerate() {
        let playback = &actor.playback;
        let rules = &actor.playback.rules;
        let tally = actor.playback.game().tally;
        let leads = leader == Some(lane);
        let queue = if rules.hold || rules.previews > 0 { 50.0 } else { 0.0 };
        let inner = Rect::from_min_max(place.min + vec2(0.0, HEAD), place.max - vec2(queue, FOOT));
        let grid = Grid::fit(rules, inner, Align2::CENTER_CENTER);
        let own_frame = playback.frame();
        let around = grid.frame();
        let frame = frame.as_ref().unwrap_or(&own_frame);
        grid.draw(scene, rules, frame, if leads { theme::ACCENT } else { theme::LINE });
        if frame.piece.is_none() {
            grid.banner(scene, if leads && is_decided { "Winner" } else { ending(playback) });
        }
        if queue > 0.0 {
            draw_queue(
                scene,
                Rect::from_min_size(around.right_top() + vec2(6.0, 0.0), vec2(queue - 6.0, around.height())),
                rules,
                playback.game(),
                frame,
            );
        }

        let colour = if leads { theme::ACCENT } else { theme::TEXT };
        let style =
            theme::HEADING.sized(theme::HEADING.shrunk_to(&actor.title, place.width()).size.max(10.0)).coloured(colour);
        scene.text(
            around.center_top() - vec2(0.0, 7.0),
            Align2::CENTER_BOTTOM,
            style.fit(&actor.title, place.width()),
            style,
        );
        let result = match rules.overflow {
            Overflow::Discard => format!("{} thrown away", count(tally.discarded)),
            _ if let Some(fitness) = playback.fitness()
                && playback.rewards() != Some(Measure::Score.fitness()) =>
            {
                format!("fitness {}", measure(fitness))
            }
            _ => counted(tally.score, "point"),
        };
        let style = Style::new(Font::Mono, 18.0, colour).shrunk_to(&result, inner.width());
        scene.text(around.center_bottom() + vec2(0.0, 6.0), Align2::CENTER_TOP, result, style);
        let finish = Some(playback.cap().pieces).filter(|pieces| *pieces < u64::MAX);
        let pieces = finish.map_or(counted(tally.pieces, "piece"), |end| {
            format!("{} of {}", count(tally.pieces), counted(end, "piece"))
        });
        let detail = format!("{} · {pieces}", counted(tally.lines, "line"));
        if let Some(finish) = finish {
            let track = Rect::from_min_size(around.left_bottom() + vec2(0.0, 2.0), vec2(around.width(), 3.0));
            scene.fill(track, 1.5, theme::LINE);
            scene.fill(
                track.with_max_x(track.left() + track.width() * tally.pieces as f32 / finish as f32),
                1.5,
                colour,
            );
        }
        let style = theme::FIGURE.shrunk_to(&detail, inner.width());
        scene.text(around.center_bottom() + vec2(0.0, 32.0), Align2::CENTER_TOP, detail, style);
    }
}
