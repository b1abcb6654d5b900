//! Games side by side on the same pieces.

use std::ops::Range;

use super::{
    About, View,
    shot::{Cast, Field, Lanes, Moment, Notes, Shot, Words, is_wide},
    well,
};
use crate::{
    base::{
        Result, Stop,
        numbers::{count, counted, measure},
    },
    game::{Overflow, Status},
    lab::Measure,
    play::{Actor, Event, Playback, WellFrame},
    require,
    scene::{
        Align2, Colour, Font, Name, Paragraph, Rect, Scene, Style, Vec2, split,
        stage::{draw_queue, ending},
        theme, vec2,
        well::Grid,
    },
};

const MOST_RACERS: usize = 5;
const GAP: f32 = 10.0;
/// Lanes that would be narrower than this go in two rows.
const NARROWEST_LANE: f32 = 90.0;
const QUEUE: f32 = 46.0;
const RESULT: f32 = 24.0;
const DETAIL: f32 = 18.0;

/// A game in a race. It brings a frame of its own while a person steers.
pub type Lane<'a> = (&'a Actor, Option<WellFrame<'a>>);

pub struct RaceView(Lanes);

impl View for RaceView {
    fn about() -> About {
        About { text: "Two to five players on the same pieces", fields: Field::SOLO_GAMES, small_print: false }
    }

    fn prepare(shot: &Shot, cast: &mut Cast, notes: &mut Notes, stop: &Stop) -> Result<Self> {
        let actors;
        (actors, notes.rules) = cast.actors(shot, stop)?;
        require!((2..=MOST_RACERS).contains(&actors.len()), "a race takes two to five players, not {}", actors.len());
        Lanes::new(actors, shot, notes, stop).map(Self)
    }

    fn play(&mut self, times: Range<f64>, _: f64, stop: &Stop) -> Result<Vec<Event>> {
        self.0.play(times, stop)
    }

    fn hurry(&self, time: f64, _: f64) -> Option<f64> {
        self.0.hurry(time)
    }

    fn draw(&self, scene: &mut Scene, room: Rect, moment: &Moment) {
        draw_with_words(scene, room, &self.0, |scene, room| moment.words(scene, room));
    }
}

/// The words go between two wells in a wide room, and otherwise above them.
pub(super) fn draw_with_words(scene: &mut Scene, room: Rect, lanes: &Lanes, words: impl Fn(&Scene, Vec2) -> Words) {
    let lanes: Vec<Lane> = lanes.actors().map(|actor| (actor, None)).collect();
    let rooms = split(room, true, 6.0, &[0.27, 0.46, 0.27]);
    let between = (is_wide(room) && lanes.len() == 2).then(|| words(scene, rooms[1].size()));
    if let Some(words) = between.filter(|words| !words.is_empty()) {
        words.draw(scene, rooms[1], Align2::CENTER_CENTER);
        draw_in(scene, &[rooms[0], rooms[2]], &lanes);
    } else {
        let room = words(scene, room.size()).above(scene, room);
        draw(scene, room, &lanes);
    }
}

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

pub fn draw(scene: &mut Scene, room: Rect, lanes: &[Lane]) {
    let rows = if lanes.len() > 2 && room.width() < NARROWEST_LANE * lanes.len() as f32 { 2 } else { 1 };
    let columns = vec![1.0; lanes.len().div_ceil(rows)];
    let rows = split(room, false, GAP, &vec![1.0; rows]).into_iter();
    draw_in(scene, &rows.flat_map(|row| split(row, true, GAP, &columns)).collect::<Vec<_>>(), lanes);
}

/// Games that are judged by a fitness also show who leads, and how far they are from their finish.
fn draw_in(scene: &mut Scene, places: &[Rect], lanes: &[Lane]) {
    let actors: Vec<&Actor> = lanes.iter().map(|(actor, _)| *actor).collect();
    let is_judged = actors.iter().all(|actor| actor.playback.fitness().is_some());
    let leader = leader(&actors).filter(|_| is_judged);
    let longest = actors.iter().map(|actor| actor.playback.game().tally.pieces).max().unwrap_or(0);
    let title = |lane: usize| {
        let style = theme::HEADING.coloured(if leader == Some(lane) { theme::ACCENT } else { theme::TEXT });
        Paragraph::cut(scene, &actors[lane].title, style, vec2(places[lane].width(), 27.0))
    };
    let titles: Vec<Paragraph> = (0..lanes.len()).map(title).collect();
    let words = titles.iter().map(|title| title.size().y + 6.0).fold(0.0, f32::max);
    let has_faces = actors.iter().any(|actor| actor.looks.is_some());
    let face = if has_faces { (places[0].height() * 0.1).clamp(20.0, 44.0) } else { 0.0 };
    let head = words + face;
    let foot = RESULT + if is_judged { DETAIL } else { 0.0 };

    for (lane, ((Actor { playback, .. }, steered), place)) in lanes.iter().zip(places).enumerate() {
        let leads = leader == Some(lane);
        let inner = Rect::from_min_max(place.min + vec2(0.0, head), place.max - vec2(0.0, foot));
        let own = playback.frame();
        let frame = steered.as_ref().unwrap_or(&own);
        let grid = draw_game(scene, inner, playback, frame, if leads { theme::ACCENT } else { well::border(playback) });
        let around = grid.frame();
        scene.name(Name::Well(lane), around);
        // Text is centred on the well, and may be as wide as the lane allows on both sides.
        let half = (around.center().x - place.left()).min(place.right() - around.center().x);
        let column = Rect::from_center_size(around.center(), vec2(2.0 * half, around.height()));
        let above = if titles[lane].size().x <= column.width() { column } else { *place };
        titles[lane].draw(scene, above.with_max_y(around.top() - 5.0), Align2::CENTER_BOTTOM);
        let over = Rect::from_center_size(around.center_top() - vec2(0.0, words + face / 2.0), Vec2::splat(face - 2.0));
        well::draw_face(scene, over, actors[lane], lane);
        let below = column.with_min_y(around.bottom() + 7.0).with_max_y(around.bottom() + RESULT);
        if is_judged {
            if frame.piece.is_none() {
                grid.banner(scene, if leads && is_decided(&actors) { "Winner" } else { ending(playback) });
            }
            draw_standing(scene, below, around, playback, if leads { theme::ACCENT } else { theme::TEXT });
        } else {
            let is_out = playback.is_over() && playback.game().tally.pieces < longest;
            if is_out {
                grid.banner(scene, ending(playback));
            }
            let (figure, unit) = well::headline(playback);
            let style = Style::new(Font::Mono, 16.0, if is_out { theme::QUIET } else { well::ink(playback) });
            scene.label_any(below, Align2::CENTER_TOP, [format!("{figure} {unit}"), figure], style);
        }
    }
}

/// The well, with its hold and previews unless those would shrink it much.
fn draw_game(scene: &mut Scene, room: Rect, playback: &Playback, frame: &WellFrame, border: Colour) -> Grid {
    let rules = &playback.rules;
    let [alone, queued] =
        [0.0, QUEUE].map(|queue| Grid::fit(rules, room.with_max_x(room.right() - queue), Align2::CENTER_CENTER));
    let has_queue = (rules.hold || rules.previews > 0) && queued.cell >= (alone.cell * 0.9).min(9.0);
    let grid = if has_queue { queued } else { alone };
    grid.draw(scene, rules, frame, border);
    if has_queue {
        let column =
            Rect::from_min_size(grid.frame().right_top() + vec2(6.0, 0.0), vec2(QUEUE - 6.0, grid.rect.height()));
        draw_queue(scene, column, rules, playback.game(), frame);
    }
    grid
}

/// What the game is judged by in `row`, its lines and pieces under that, and a bar along the foot of its `well`.
fn draw_standing(scene: &mut Scene, row: Rect, well: Rect, playback: &Playback, colour: Colour) {
    let tally = playback.game().tally;
    let result = match playback.fitness() {
        _ if playback.rules.overflow == Overflow::Discard => format!("{} thrown away", count(tally.discarded)),
        Some(fitness) if playback.rewards() != Some(Measure::Score.fitness()) => {
            format!("fitness {}", measure(fitness))
        }
        _ => counted(tally.score, "point"),
    };
    scene.label(row, Align2::CENTER_TOP, &result, Style::new(Font::Mono, 17.0, colour));
    let finish = Some(playback.cap().pieces).filter(|pieces| *pieces < u64::MAX);
    let pieces = finish
        .map_or(counted(tally.pieces, "piece"), |end| format!("{} of {}", count(tally.pieces), counted(end, "piece")));
    let lines = counted(tally.lines, "line");
    let detail = row.translate(vec2(0.0, DETAIL));
    scene.label_any(detail, Align2::CENTER_BOTTOM, [format!("{lines} · {pieces}"), lines], theme::FIGURE);
    if let Some(finish) = finish {
        let track = Rect::from_min_size(well.left_bottom() + vec2(0.0, 2.0), vec2(well.width(), 3.0));
        scene.fill(track, 1.5, theme::LINE);
        scene.fill(track.split_left_right_at_fraction(tally.pieces as f32 / finish as f32).0, 1.5, colour);
    }
}
