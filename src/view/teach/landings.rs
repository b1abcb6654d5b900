//! Every landing of one piece, fanning out of one well.

use std::ops::Range;

use super::{LINE, Position, events_at, phase};
use crate::{
    base::{Result, Stop, numbers::counted},
    play::{Event, EventKind},
    scene::{Align2, Colour, Name, Rect, Scene, Stroke, Vec2, theme, vec2},
    view::{
        About, View,
        shot::{Cast, Moment, Notes, Shot},
    },
};

/// Shares of the shot: the piece falls, the large well shrinks to its place, and the others leave it one by one.
const FALL: Range<f64> = 0.04..0.18;
const SHRINK: Range<f64> = 0.2..0.36;
const DEPARTURES: Range<f64> = 0.26..0.5;
const FLIGHT: f64 = 0.14;

pub struct LandingsView(Position);

impl View for LandingsView {
    fn about() -> About {
        About {
            text: "Every landing of one piece, fanning out of its well",
            fields: Position::FIELDS,
            small_print: false,
        }
    }

    fn prepare(shot: &Shot, cast: &mut Cast, notes: &mut Notes, stop: &Stop) -> Result<Self> {
        notes.heading = "For each piece, it tries every landing.".into();
        Position::of_shot(shot, cast, stop).map(Self)
    }

    fn play(&mut self, times: Range<f64>, seconds: f64, _: &Stop) -> Result<Vec<Event>> {
        let count = self.0.landings().len();
        let arrivals = (0..count).map(|index| departure(index, count) + FLIGHT);
        Ok(events_at([FALL.end].into_iter().chain(arrivals), EventKind::Lock, times, seconds))
    }

    fn draw(&self, scene: &mut Scene, room: Rect, moment: &Moment) {
        let (position, share) = (&self.0, moment.share());
        let room = moment.below_words(scene, room);
        let (room, foot) = room.split_top_bottom_at_y(room.bottom() - LINE);
        let (still, landings) = (position.still(), position.landings());
        let places = places(room, still.size(), landings.len());
        let example = position.pose(position.example.choice);
        let home = places[landings.iter().position(|pose| *pose == example).unwrap_or(0)];
        let source = room.lerp_towards(&home, phase(share, SHRINK));

        // Once all are out, a frame passes over them as the player tries each.
        let settled = DEPARTURES.end + FLIGHT;
        let tried = (share >= settled).then(|| ((share - settled) / (1.0 - settled) * landings.len() as f64) as usize);
        let mut shown = 1;
        for (index, (&pose, place)) in landings.iter().zip(&places).enumerate().filter(|(_, it)| *it.0 != example) {
            let leaves = departure(index, landings.len());
            let flown = phase(share, leaves..leaves + FLIGHT);
            if flown > 0.0 {
                let start = Rect::from_center_size(source.center(), place.size());
                let grid = still.fit(start.lerp_towards(place, flown), Align2::CENTER_CENTER);
                still.draw(scene, &grid, pose, 1.0);
                scene.name(Name::Well(shown), grid.frame());
                shown += 1;
            }
        }
        let grid = still.fit(source, Align2::CENTER_CENTER);
        still.draw(scene, &grid, example, phase(share, FALL).max(0.001));
        scene.name(Name::Well(0), grid.frame());
        if let Some(place) = tried.and_then(|index| places.get(index)) {
            let frame = still.fit(*place, Align2::CENTER_CENTER).frame();
            scene.framed(frame.expand(1.0), 4.0, Colour::CLEAR, Stroke::new(1.5, theme::ACCENT));
        }
        let style = theme::HEADING.coloured(theme::ACCENT);
        scene.label(foot, Align2::CENTER_BOTTOM, &counted(shown as u64, "landing"), style);
    }
}

fn departure(index: usize, count: usize) -> f64 {
    emath::lerp(DEPARTURES.start..=DEPARTURES.end, index as f64 / count as f64)
}

/// The largest `count` places of this shape that fit `room`, in rows.
pub(super) fn places(room: Rect, shape: Vec2, count: usize) -> Vec<Rect> {
    let table = |columns: usize| vec2(columns as f32, count.div_ceil(columns) as f32);
    let scale = |columns: usize| (room.size() / (table(columns) * shape)).min_elem();
    let columns = (1..=count).rev().max_by(|a, b| scale(*a).total_cmp(&scale(*b))).unwrap_or(1);
    let pitch = shape * scale(columns);
    let corner = room.center() - table(columns) * pitch / 2.0;
    let place = |index: usize| corner + vec2((index % columns) as f32, (index / columns) as f32) * pitch;
    (0..count).map(|index| Rect::from_min_size(place(index), pitch).shrink(0.04 * pitch.min_elem())).collect()
}
