//! One game, large, with its lines.

use std::ops::Range;

use super::{
    About, View,
    shot::{CAPTION, Cast, Field, Lanes, Moment, Notes, Shot, is_wide},
};
use crate::{
    base::{
        Result, Stop,
        numbers::{brief, count},
    },
    game::{Overflow, Status},
    play::Actor,
    play::{Event, Playback},
    scene::{
        Align2, Colour, Font, Name, Rect, Scene, Style, split,
        stage::{draw_queue, has_queue},
        theme, vec2,
        well::Grid,
    },
    scene::{
        Vec2,
        face::{Face, Mood},
    },
};

const QUEUE: f32 = 46.0;
/// The room for the count of lines, where it stands beside the well.
const COUNTER: f32 = 84.0;

const FACE: f32 = 58.0;

pub struct WellView(Lanes);

impl View for WellView {
    fn about() -> About {
        About { text: "One game, large, with its lines", fields: Field::SOLO_GAMES, small_print: false }
    }

    fn prepare(shot: &Shot, cast: &mut Cast, notes: &mut Notes, stop: &Stop) -> Result<Self> {
        Lanes::one(shot, cast, notes, stop).map(Self)
    }

    fn play(&mut self, times: Range<f64>, _: f64, stop: &Stop) -> Result<Vec<Event>> {
        self.0.play(times, stop)
    }

    fn hurry(&self, time: f64, _: f64) -> Option<f64> {
        self.0.hurry(time)
    }

    fn draw(&self, scene: &mut Scene, room: Rect, moment: &Moment) {
        let playback = self.0.first();
        let (figure, unit) = headline(playback);
        let queue = if has_queue(&playback.rules) { QUEUE } else { 0.0 };
        let counter = Style::new(Font::Mono, 34.0, ink(playback));
        if moment.heading.is_empty() && moment.caption.is_empty() {
            return self.0.actors().for_each(|actor| draw_centred(scene, room, actor));
        }
        let grid = if is_wide(room) {
            let rooms = split(room.shrink2(vec2(room.width() * 0.03, 0.0)), true, 16.0, &[0.52, 0.48]);
            let mut words = moment.words(scene, rooms[0].size());
            words.add_apart(scene, &format!("{figure} {unit}"), counter, vec2(rooms[0].width(), counter.size));
            words.draw(scene, rooms[0], Align2::LEFT_CENTER);
            draw(scene, rooms[1].with_max_x(rooms[1].right() - queue), playback, Align2::CENTER_CENTER)
        } else {
            let room = moment.below_words(scene, room);
            let grid = draw(scene, room.with_max_x(room.right() - COUNTER), playback, Align2::CENTER_CENTER);
            let beside = grid.frame().with_min_x(grid.frame().right() + 10.0).with_max_x(room.right());
            scene.label(beside, Align2::LEFT_BOTTOM, unit, CAPTION);
            scene.label(beside.with_max_y(beside.bottom() - 19.0), Align2::LEFT_BOTTOM, &figure, counter);
            grid
        };
        let beside = if is_wide(room) {
            Rect::from_min_max(
                grid.frame().left_bottom() - vec2(FACE + 10.0, FACE),
                grid.frame().left_bottom() - vec2(10.0, 0.0),
            )
        } else {
            Rect::from_min_size(grid.frame().right_bottom() + vec2(10.0, -62.0 - FACE), Vec2::splat(FACE))
        };
        if let Some(actor) = self.0.actors().next().filter(|_| room.contains_rect(beside) && scene.is_clear(beside)) {
            draw_face(scene, beside, actor, 0);
        }
        scene.name(Name::Stack, grid.frame().with_min_y(grid.frame().center().y).union(beside));
        if queue > 0.0 {
            let size = vec2(queue - 6.0, grid.rect.height() - 60.0);
            let column = Rect::from_min_size(grid.frame().right_top() + vec2(6.0, 0.0), size);
            draw_queue(scene, column, &playback.rules, playback.game(), &playback.frame());
        }
    }
}

/// For a shot whose words are elsewhere: the well in the middle, its player on the left and its figure on the right.
fn draw_centred(scene: &mut Scene, room: Rect, actor: &Actor) {
    let playback = &actor.playback;
    let grid = draw(scene, room.shrink2(vec2(COUNTER - 8.0, 0.0)), playback, Align2::CENTER_CENTER);
    let frame = grid.frame();
    let side = (frame.left() - room.left() - 8.0).min(COUNTER);
    let left = frame.with_min_x(frame.left() - 8.0 - side).with_max_x(frame.left() - 8.0);
    let (above, name) = left.split_top_bottom_at_y(left.bottom() - 15.0);
    draw_face(scene, above.with_min_y(above.bottom() - side).shrink(4.0), actor, 0);
    let first_name = actor.title.split(' ').next().unwrap_or_default();
    scene.label_any(name, Align2::CENTER_BOTTOM, [&actor.title, first_name], theme::HEADING.sized(12.0));

    let right = frame.with_min_x(frame.right() + 8.0).with_max_x(frame.right() + 8.0 + side);
    let (figure, unit) = headline(playback);
    scene.label(right, Align2::LEFT_BOTTOM, unit, CAPTION);
    let counter = Style::new(Font::Mono, 30.0, ink(playback));
    scene.label(right.with_max_y(right.bottom() - 18.0), Align2::LEFT_BOTTOM, &figure, counter);
    if has_queue(&playback.rules) {
        let column = Rect::from_min_size(right.min, vec2(QUEUE - 6.0, right.height() - 56.0));
        draw_queue(scene, column, &playback.rules, playback.game(), &playback.frame());
    }
    // In a narrow frame, a close-up has room for the well alone.
    let alone = frame.shrink2(vec2(0.05 * frame.width(), 0.0)).split_top_bottom_at_fraction(0.58).1;
    scene.name(Name::Stack, if is_wide(room) { left.union(right).with_min_y(frame.center().y) } else { alone });
}

/// The figure that a viewer can read off the well, and its unit.
pub(super) fn headline(playback: &Playback) -> (String, &'static str) {
    let tally = playback.game().tally;
    match playback.rules.overflow {
        Overflow::Discard => (count(tally.discarded), if tally.discarded == 1 { "row lost" } else { "rows lost" }),
        _ if playback.rules.counts_frames() => (brief(tally.score as f64), "points"),
        _ => (count(tally.lines), if tally.lines == 1 { "line" } else { "lines" }),
    }
}

/// The colour of that figure, which is red for a game that was lost early.
pub(super) fn ink(playback: &Playback) -> Colour {
    let failed = playback.game().status == Status::Lost && playback.game().tally.lines < 10;
    if failed { theme::ALERT } else { theme::ACCENT }
}

pub(super) fn border(playback: &Playback) -> Colour {
    if playback.cap().lost(playback.game()) { theme::ALERT.faded(0.7) } else { theme::QUIET.faded(0.45) }
}

/// The well alone, as large as fits.
pub(super) fn draw(scene: &mut Scene, room: Rect, playback: &Playback, align: Align2) -> Grid {
    let grid = Grid::fit(&playback.rules, room, align);
    grid.draw(scene, &playback.rules, &playback.frame(), border(playback));
    scene.name(Name::Well(0), grid.frame());
    grid
}

/// How a player feels about its game as it stands.
pub fn mood(playback: &Playback) -> Mood {
    let game = playback.game();
    let height = game.well.top() as f32 / f32::from(playback.rules.height);
    Mood::of(playback.cap().lost(game), playback.frame().clearing.is_some(), height)
}

/// If its looks are known.
pub(super) fn draw_face(scene: &mut Scene, room: Rect, actor: &Actor, index: usize) {
    if let Some(looks) = actor.looks {
        let square = Face { mood: mood(&actor.playback), ..Face::of(looks) }.draw(scene, room);
        scene.name(Name::Face(index), square);
    }
}
