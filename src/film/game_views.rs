//! The views that show games.

use super::{
    Shot, View,
    framing::{CAPTION, SMALLEST_TEXT, Words, dashboard, is_wide},
};
use crate::{
    base::numbers::count,
    diagram::Diagram,
    game::{Overflow, Status},
    play::{Actor, Playback},
    scene::{
        Align2, Chart, Font, Rect, Scene, Shape, Style, chart, diagrams, split,
        stage::{Stage, draw_queue},
        theme, vec2,
        wall::{self, Wall},
        well::Grid,
    },
};

/// What a shot of games has beside them.
pub(super) struct Extras<'a> {
    pub learner: Option<&'a Diagram>,
    pub chart: Option<&'a Chart>,
    /// The name of a weight that mutation changed, and its values.
    pub change: &'a [String],
}

pub(super) fn draw(scene: &mut Scene, room: Rect, shot: &Shot, actors: &[&Actor], extras: Extras, time: f64) {
    match (shot.view, actors) {
        (View::Lab | View::Learner, [actor]) => {
            let caption = Shot { caption: shot.caption.clone(), ..Shot::default() };
            let room = Words::of(&caption, room.width()).above(scene, room, time);
            dashboard(scene, room, |scene, room| lab(scene, room, &shot.heading, &actor.playback, extras))
        }
        (View::Well, [actor]) => one_well(scene, room, shot, &actor.playback, time),
        (View::Network, [actor]) => {
            let room = Words::of(shot, room.width()).above(scene, room, time);
            network(scene, room, &actor.playback)
        }
        (View::Wall, _) => {
            let room = Words::of(shot, room.width()).above(scene, room, time);
            let layout = Wall::fitting(&actors[0].playback.rules, room.size(), actors.len());
            let corner = room.center().to_vec2() - layout.size(actors.len()) / 2.0;
            for (index, actor) in actors.iter().enumerate() {
                wall::draw_place(scene, layout.place(index).translate(corner), &actor.playback, &actor.title, None);
            }
        }
        _ => side_by_side(scene, room, shot, actors, extras.change, time),
    }
}

/// The figure that a viewer can read off the well, and its unit.
fn headline(playback: &Playback) -> (String, &'static str) {
    let tally = playback.game().tally;
    match playback.rules.overflow {
        Overflow::Discard => (count(tally.discarded), if tally.discarded == 1 { "row lost" } else { "rows lost" }),
        _ => (count(tally.lines), if tally.lines == 1 { "line" } else { "lines" }),
    }
}

fn ink(playback: &Playback) -> theme::Colour {
    let failed = playback.game().status == Status::Lost && playback.game().tally.lines < 10;
    if failed { theme::ALERT } else { theme::ACCENT }
}

fn well(scene: &mut Scene, room: Rect, playback: &Playback, align: Align2) -> Grid {
    let grid = Grid::fit(&playback.rules, room, align);
    let border =
        if playback.game().status == Status::Lost { theme::ALERT.faded(0.7) } else { theme::QUIET.faded(0.45) };
    grid.draw(scene, &playback.rules, &playback.frame(), border);
    grid
}

fn one_well(scene: &mut Scene, room: Rect, shot: &Shot, playback: &Playback, time: f64) {
    let (figure, unit) = headline(playback);
    let queue = if playback.rules.hold || playback.rules.previews > 0 { 46.0 } else { 0.0 };
    let counter = Style::new(Font::Mono, 34.0, ink(playback));
    let grid = if is_wide(room) {
        let rooms = split(room.shrink2(vec2(room.width() * 0.03, 0.0)), true, 16.0, &[0.52, 0.48]);
        let mut words = Words::of(shot, rooms[0].width());
        let text = format!("{figure} {unit}");
        words.gap();
        words.add(&text, counter.shrunk_to(&text, rooms[0].width()), rooms[0].width(), 1);
        words.draw(scene, rooms[0], Align2::LEFT_CENTER, time);
        well(scene, rooms[1].with_max_x(rooms[1].right() - queue), playback, Align2::CENTER_CENTER)
    } else {
        let room = Words::of(shot, room.width()).above(scene, room, time);
        let beside = 84.0;
        let grid = well(scene, room.with_max_x(room.right() - beside), playback, Align2::CENTER_CENTER);
        let foot = grid.frame().right_bottom() + vec2(10.0, 0.0);
        scene.text(foot - vec2(0.0, 17.0), Align2::LEFT_BOTTOM, &figure, counter.shrunk_to(&figure, beside - 10.0));
        scene.text(foot, Align2::LEFT_BOTTOM, unit, CAPTION);
        grid
    };
    if queue > 0.0 {
        let column = Rect::from_min_size(
            grid.frame().right_top() + vec2(6.0, 0.0),
            vec2(queue - 6.0, grid.rect.height() - 60.0),
        );
        draw_queue(scene, column, &playback.rules, playback.game(), &playback.frame());
    }
}

fn network(scene: &mut Scene, room: Rect, playback: &Playback) {
    let grid = well(scene, room.with_max_x(room.left() + room.width() * 0.3), playback, Align2::LEFT_CENTER);
    if let Some((player, (game, choice))) = playback.player().zip(playback.decision()) {
        let view = player.view(&playback.rules, game, choice);
        diagrams::draw(scene, room.with_min_x(grid.frame().right() + 12.0), &view);
        // Only the shortest of the nodes' values would be large enough to keep.
        if matches!(view, Diagram::Graph(_)) {
            scene.shapes.retain(|shape| !matches!(shape, Shape::Text { style, .. } if style.font == Font::Mono));
        }
    }
}

fn side_by_side(scene: &mut Scene, room: Rect, shot: &Shot, actors: &[&Actor], change: &[String], time: f64) {
    let between = is_wide(room) && actors.len() == 2 && !(shot.heading.is_empty() && shot.caption.is_empty());
    let width = if between { room.width() * 0.44 } else { room.width() };
    let mut words = Words::of(shot, width);
    if let [name, values] = change {
        words.gap();
        words.add(name, CAPTION.coloured(theme::TEXT), width, 2);
        words.add(values, Style::new(Font::Mono, 20.0, theme::GOAL), width, 1);
    }
    let places = if between {
        let rooms = split(room, true, 6.0, &[0.27, 0.46, 0.27]);
        words.draw(scene, rooms[1], Align2::CENTER_CENTER, time);
        vec![rooms[0], rooms[2]]
    } else {
        let room = words.above(scene, room, time);
        let rows = if is_wide(room) || actors.len() < 4 { 1 } else { 2 };
        let columns = vec![1.0; actors.len().div_ceil(rows)];
        split(room, false, 6.0, &vec![1.0; rows]).into_iter().flat_map(|row| split(row, true, 10.0, &columns)).collect()
    };
    let longest = actors.iter().map(|actor| actor.playback.game().tally.pieces).max().unwrap_or(0);
    for (Actor { title, playback }, place) in actors.iter().zip(places) {
        let grid = well(
            scene,
            Rect::from_min_max(place.min + vec2(0.0, 19.0), place.max - vec2(0.0, 23.0)),
            playback,
            Align2::CENTER_CENTER,
        );
        let is_out = playback.is_over() && playback.game().tally.pieces < longest;
        if is_out {
            scene.fill(grid.rect, 0.0, theme::BACKGROUND.faded(0.55));
        }
        let fitted =
            |style: Style, text: &str| style.sized(style.shrunk_to(text, place.width()).size.max(SMALLEST_TEXT));
        let style = fitted(theme::HEADING, title);
        scene.text(
            grid.frame().center_top() - vec2(0.0, 2.0),
            Align2::CENTER_BOTTOM,
            style.fit(title, place.width()),
            style,
        );
        let (figure, unit) = headline(playback);
        let text = format!("{figure} {unit}");
        let style = fitted(Style::new(Font::Mono, 16.0, if is_out { theme::QUIET } else { ink(playback) }), &text);
        scene.text(
            grid.frame().center_bottom() + vec2(0.0, 2.0),
            Align2::CENTER_TOP,
            style.fit(&text, place.width()),
            style,
        );
    }
}

/// The well gets the full height, so the chart goes under the network.
fn lab(scene: &mut Scene, room: Rect, title: &str, playback: &Playback, Extras { learner, chart, .. }: Extras) {
    let upright = room.height() > room.width() * 0.9;
    let rooms = split(room, false, 12.0, if upright && chart.is_some() { &[0.75, 0.25] } else { &[1.0] });
    let inner = scene.card(rooms[0], title, &playback.rules.name);
    let spare = if chart.is_some() && !upright { 0.42 } else { 0.0 };
    let placed = Stage { view: learner, spare, ..Stage::of(playback) }.draw(scene, inner);
    let place = rooms.get(1).copied().unwrap_or(placed.spare.expand2(vec2(12.0, 4.0)).translate(vec2(4.0, 10.0)));
    chart.into_iter().for_each(|chart| chart::draw_card(scene, place, chart));
}
