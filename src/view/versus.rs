//! A duel: two wells, the garbage that waits for each, and the attacks between them.

use std::ops::Range;

use emath::easing::cubic_in_out;

use super::{
    About, View,
    shot::{Cast, Field, Happening, Moment, Notes, Shot, Tempo},
};
use crate::{
    base::{
        Result, Stop,
        numbers::{count, counted},
    },
    behaviour::Looks,
    diagram::Diagram,
    game::DuelResult,
    play::{DuelPlayback, Event, Timeline, WellFrame},
    scene::face::{Face, Mood},
    scene::{
        Align2, Colour, Font, Name, Rect, Scene, Stroke, Style, diagrams, split, stage::draw_queue, theme, vec2,
        well::Grid,
    },
};

/// In ticks: how long an attack flies, and how long its clear is named.
const FLIGHT: f64 = 26.0;
const NAMED: f64 = 80.0;
pub const SIDES: [Colour; 2] = [theme::ACCENT, theme::PIECES[7]];
/// The hold and the previews, with the gap between them and their well.
const NARROWEST_QUEUE: f32 = 42.0;
const HEAD: f32 = 28.0;
const FOOT: f32 = 34.0;

/// The shot's `from` and `to` count the left side's pieces. With `until`, it hurries on to the end.
pub struct VersusView {
    duel: DuelPlayback,
    looks: [Option<Looks>; 2],
    /// In ticks.
    tempo: Tempo,
}

impl View for VersusView {
    fn about() -> About {
        About {
            text: "A duel between two players, or a replay of one",
            fields: &[Field::Of, Field::Games, Field::Labels, Field::From, Field::To, Field::Pace, Field::Duel],
            small_print: false,
        }
    }

    fn prepare(shot: &Shot, cast: &mut Cast, notes: &mut Notes, stop: &Stop) -> Result<Self> {
        let duel = cast.duel(shot, stop)?;
        let end = duel.duel().now as f64;
        let tick = |piece: u64| duel.moves(0, end).get(piece as usize).map_or(end, |made| made.game.tally.ticks as f64);
        let to = shot.until.map(|_| end).or(shot.to.map(tick));
        let rate = shot.speed.unwrap_or(1.0) / duel.versus().seconds(1);
        let tempo = Tempo::between(shot.from.map_or(0.0, tick), to, rate, shot.seconds);
        if shot.until.is_some_and(|event| event != Happening::Death) {
            notes.warnings.push("a duel has no `until` but `death`, so this shot runs to the duel's end".into());
        }
        notes.rules = cast.whose_duel_rules(shot)?;
        notes.summary = Some(duel.names.join(" against "));
        notes.seconds = Some(tempo.seconds);
        Ok(Self { duel, looks: cast.duel_looks(shot, stop)?, tempo })
    }

    fn play(&mut self, times: Range<f64>, _: f64, stop: &Stop) -> Result<Vec<Event>> {
        let [start, end] = [times.start, times.end].map(|time| self.duel.frames(self.tempo.position(time)));
        self.duel.events(start..end, stop)
    }

    fn hurry(&self, time: f64, _: f64) -> Option<f64> {
        let speed = self.tempo.rate_at(time) * self.duel.versus().seconds(1);
        (speed >= 1.5 && self.duel.result_at(self.duel.tick).is_none()).then_some(speed)
    }

    fn draw(&self, scene: &mut Scene, room: Rect, moment: &Moment) {
        let room = moment.below_words(scene, room);
        DuelScene { looks: self.looks, ..DuelScene::of(&self.duel) }.draw(scene, room);
    }
}

/// A duel at its tick on view.
pub struct DuelScene<'a> {
    pub duel: &'a DuelPlayback,
    /// Drawn in place of a side's own frame, while a person steers.
    pub frames: [Option<WellFrame<'a>>; 2],
    /// What goes on inside each player. With none, the wells get all the room.
    pub views: Option<[&'a Diagram; 2]>,
    /// The games that each has won so far in a match.
    pub score: Option<[u32; 2]>,
    pub looks: [Option<Looks>; 2],
}

impl<'a> DuelScene<'a> {
    pub fn of(duel: &'a DuelPlayback) -> Self {
        Self { duel, frames: [None, None], views: None, score: None, looks: [None; 2] }
    }

    pub fn draw(&self, scene: &mut Scene, room: Rect) -> [Grid; 2] {
        let room = self.views.map_or(room, |views| {
            let rooms = split(room, true, 14.0, &[0.22, 0.56, 0.22]);
            diagrams::draw(scene, rooms[0], views[0]);
            diagrams::draw(scene, rooms[2], views[1]);
            rooms[1]
        });
        // From the middle outwards, each side has 1.7 cells for its meter, then its well, then its queue.
        let cells = Grid::size(&self.duel.rules);
        let cell_with = |queue: f32| {
            ((room.size() - vec2(2.0 * queue, HEAD + FOOT)) / vec2(2.0 * cells.x + 3.7, cells.y + 0.3)).min_elem()
        };
        let queue = (cell_with(0.0) * 3.0).min(room.width() * 0.11).max(NARROWEST_QUEUE);
        // Queues that would shrink small wells further are left out.
        let queue = if cell_with(queue) < (cell_with(0.0) * 0.9).min(10.0) { 0.0 } else { queue };
        let cell = cell_with(queue).max(0.0);
        let text = (cell * 0.62).round().clamp(11.0, 15.0);
        let grids = [-1.0, 1.0].map(|way: f32| {
            let centre = room.center() + vec2(way * cell * (cells.x / 2.0 + 1.7), (HEAD - FOOT) / 2.0);
            Grid { rect: Rect::from_center_size(centre, cells * cell), cell, rows: cells.y as usize }
        });
        let both = grids[0].frame().union(grids[1].frame());
        let score = self.score.map_or("vs".into(), |[left, right]| format!("{left}-{right}"));
        let style = Style::new(Font::Mono, text + 3.0, theme::TEXT);
        let score = scene.text(both.center_top() - vec2(0.0, 2.0), Align2::CENTER_BOTTOM, score, style);
        let seconds = self.duel.versus().seconds(self.duel.tick.min(self.end()) as u64) as u64;
        let clock = format!("{}:{:02}", seconds / 60, seconds % 60);
        let clock =
            scene.text(both.center_bottom() + vec2(0.0, 4.0), Align2::CENTER_TOP, clock, theme::FIGURE.sized(text));
        for (side, grid) in grids.iter().enumerate() {
            // Each side's texts are set against the middle, and may reach to its edge of the room.
            let beside = |middle: Rect, top: f32, height: f32| {
                let across = [room.left()..=middle.left() - 8.0, middle.right() + 8.0..=room.right()];
                Rect::from_x_y_ranges(across[side].clone(), top..=top + height)
            };
            let align = [Align2::RIGHT_BOTTOM, Align2::LEFT_BOTTOM][side];
            let style = theme::HEADING.sized(text + 2.0).coloured(SIDES[side]);
            let mut name = beside(score, both.top() - HEAD, HEAD - 4.0);
            if let Some(looks) = self.looks[side] {
                let square = align.align_size_within_rect(vec2(name.height(), name.height()), name);
                name = beside(square, name.top(), name.height());
                let square = Face { mood: self.mood(side), ..Face::of(looks) }.draw(scene, square);
                scene.name(Name::Face(side), square);
            }
            scene.title(name, align, &self.duel.names[side], style);
            let tally = self.duel.game_at(side, self.duel.tick).tally;
            let style = Style::new(Font::Mono, text + 2.0, theme::TEXT);
            scene.label(
                beside(clock.expand(8.0), both.bottom() + 3.0, 15.0),
                align,
                &format!("attack {}", count(tally.attack)),
                style,
            );
            let rate = format!("{:.2} rows a piece", tally.attack as f64 / tally.pieces.max(1) as f64);
            let middle = Rect::from_pos(both.center());
            scene.label(beside(middle, both.bottom() + 21.0, FOOT - 21.0), align, &rate, theme::FIGURE.sized(text));
            self.draw_side(scene, side, grid, text, queue);
        }
        for side in 0..2 {
            self.draw_attacks(scene, room, side, &grids, text);
        }
        grids
    }

    fn mood(&self, side: usize) -> Mood {
        let DuelPlayback { rules, tick, .. } = self.duel;
        let result = self.duel.result_at(*tick);
        let is_glad = result == Some(DuelResult::WonBy(side)) || self.duel.frame(side, *tick).clearing.is_some();
        let height = self.duel.game_at(side, *tick).well.top() as f32 / f32::from(rules.height);
        Mood::of(result == Some(DuelResult::WonBy(1 - side)), is_glad, height)
    }

    fn end(&self) -> f64 {
        self.duel.duel().result().map_or(f64::MAX, |_| self.duel.duel().now as f64)
    }

    fn draw_side(&self, scene: &mut Scene, side: usize, grid: &Grid, text: f32, queue: f32) {
        let DuelPlayback { rules, tick, .. } = self.duel;
        let game = self.duel.game_at(side, *tick);
        let own = self.duel.frame(side, *tick);
        let frame = self.frames[side].as_ref().unwrap_or(&own);
        let around = grid.frame();
        grid.draw(scene, rules, frame, SIDES[side].faded(0.6));
        scene.name(Name::Well(side), around);
        if queue > 0.0 {
            let left = if side == 0 { around.left() - queue } else { around.right() + 7.0 };
            draw_queue(scene, Rect::from_x_y_ranges(left..=left + queue - 7.0, around.y_range()), rules, game, frame);
        }

        let meter = meter(grid, side);
        scene.fill(meter, 2.0, theme::BACKGROUND);
        let waiting = game.incoming.rows();
        for (rows, colour) in [(waiting, theme::GOAL), (game.incoming.rows_due(*tick as u64), theme::ALERT)] {
            scene.fill(meter.with_min_y((meter.bottom() - rows as f32 * grid.cell).max(meter.top())), 2.0, colour);
        }
        scene.tip(meter.expand(3.0), || {
            format!(
                "{} of garbage waiting\nRed rises after the next piece, unless a clear cancels it.",
                counted(waiting.into(), "row")
            )
        });

        match self.duel.result_at(*tick) {
            Some(DuelResult::WonBy(winner)) if winner == side => {
                let style = Style::new(Font::Bold, text + 8.0, SIDES[side]);
                scene.plate(grid.rect, Align2::CENTER_CENTER, "Winner", style, theme::BACKGROUND.faded(0.8));
            }
            Some(DuelResult::WonBy(_)) => grid.banner(scene, "Topped out"),
            Some(DuelResult::Draw) => grid.banner(scene, "A draw"),
            None => {}
        }
    }

    fn draw_attacks(&self, scene: &mut Scene, room: Rect, side: usize, grids: &[Grid; 2], text: f32) {
        let (grid, tick) = (&grids[side], self.duel.tick);
        let locked = self.duel.moves(side, tick).iter().rev().filter(|made| made.locks as f64 <= tick);
        let recent = locked.take_while(|made| tick - (made.locks as f64) < NAMED && tick < self.end());
        let attacks = recent.filter_map(|made| Some((made, made.outcome.filter(|outcome| outcome.attack > 0)?)));
        for (index, (made, outcome)) in attacks.enumerate() {
            let age = tick - made.locks as f64;
            if index == 0 {
                let opacity = (4.0 * (1.0 - age / NAMED)).min(1.0) as f32;
                let mut rest = grid.rect.with_min_y(grid.rect.top() + 3.0 * grid.cell);
                for (line, size) in made.announcement().iter().zip([text + 5.0, text, text]) {
                    let style = Style::new(Font::Bold, size, theme::GOAL.faded(opacity));
                    let plate =
                        scene.plate(rest, Align2::CENTER_TOP, line, style, theme::BACKGROUND.faded(0.8 * opacity));
                    rest.min.y = plate.map_or(rest.top(), |plate| plate.bottom());
                }
            }
            let pose = made.placement.pose;
            let from = grid.square(f32::from(pose.column) + 1.0, f32::from(pose.row.min(grid.rows as u8 - 1))).center();
            // What cancels flies to its own meter.
            for (rows, target) in [(outcome.attack - outcome.sent, side), (outcome.sent, 1 - side)] {
                if rows == 0 || age >= FLIGHT {
                    continue;
                }
                let to = meter(&grids[target], target).center_bottom() - vec2(0.0, grid.cell);
                let place = |age: f64| {
                    let share = cubic_in_out((age / FLIGHT).max(0.0) as f32);
                    from.lerp(to, share) - vec2(0.0, 20.0 * grid.cell * share * (1.0 - share))
                };
                let radius = (grid.cell * (0.5 + 0.12 * (rows as f32).sqrt())).max(text * 0.7);
                let trail: Vec<_> = (0..8).map(|back| place(age - f64::from(back))).collect();
                scene.line(trail, Stroke::new(radius * 0.8, SIDES[side].faded(0.35)));
                scene.circle(place(age), radius * 1.5, SIDES[side].faded(0.2), Stroke::NONE);
                scene.circle(place(age), radius, SIDES[side], Stroke::NONE);
                let style = Style::new(Font::Bold, text, theme::BACKGROUND);
                scene.annotate(room, place(age), Align2::CENTER_CENTER, &rows.to_string(), style);
            }
        }
    }
}

/// The bar of waiting garbage, on the side of a well that faces the other.
fn meter(grid: &Grid, side: usize) -> Rect {
    let left = if side == 0 { grid.frame().right() + 0.2 * grid.cell } else { grid.frame().left() - 0.7 * grid.cell };
    Rect::from_x_y_ranges(left..=left + 0.5 * grid.cell, grid.rect.y_range())
}
