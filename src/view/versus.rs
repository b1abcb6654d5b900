//! A duel: two wells, the garbage that waits for each, and the attacks between them.

use emath::easing::cubic_in_out;

use super::{
    Align2, Font, Pos2, Rect, Scene, Stroke, Style, diagrams, pos2, split, stage::draw_queue, theme, vec2, well::Grid,
};
use crate::{
    base::numbers::{count, counted},
    diagram::Diagram,
    game::DuelResult,
    play::{Bout, WellFrame},
};

/// In ticks: how long an attack flies, and how long its clear is named.
const FLIGHT: f64 = 26.0;
const NAMED: f64 = 80.0;
pub const SIDES: [theme::Colour; 2] = [theme::ACCENT, theme::PIECES[7]];

pub struct Ring<'a> {
    pub bout: &'a Bout,
    pub tick: f64,
    /// In place of the bout's own, while a person steers.
    pub frames: [Option<WellFrame<'a>>; 2],
    /// What goes on inside each player. With none, the wells get all the room.
    pub views: Option<[&'a Diagram; 2]>,
    /// The games that each has won so far in a match.
    pub score: Option<[u32; 2]>,
}

impl Ring<'_> {
    pub fn draw(&self, scene: &mut Scene, room: Rect) -> [Grid; 2] {
        let room = self.views.map_or(room, |views| {
            let rooms = split(room, true, 14.0, &[0.22, 0.56, 0.22]);
            diagrams::draw(scene, rooms[0], views[0]);
            diagrams::draw(scene, rooms[2], views[1]);
            rooms[1]
        });
        // Across: a queue, a well and its meter on each side, and a gap. Down: the name, the well, two lines of figures.
        let cells = Grid::size(&self.bout.rules);
        // In an upright film the queues give their room to the wells.
        let queue = if self.views.is_none() && room.aspect_ratio() < 1.0 { 0.0 } else { 3.2 };
        let cell =
            ((room.size() - vec2(0.0, 58.0)) / vec2(2.0 * (cells.x + 1.2 + queue) + 1.6, cells.y + 0.3)).min_elem();
        let text = (cell * 0.62).round().clamp(11.0, 15.0);
        let grids = [-1.0, 1.0].map(|way: f32| {
            let centre = room.center() + vec2(way * cell * (cells.x / 2.0 + 1.7), -6.0);
            Grid { rect: Rect::from_center_size(centre, cells * cell), cell, rows: cells.y as usize }
        });
        for (side, grid) in grids.iter().enumerate() {
            self.draw_side(scene, side, grid, text, queue * cell);
        }
        let seconds = self.bout.versus().seconds(self.tick.min(self.end()) as u64) as u64;
        let middle = pos2(room.center().x, grids[0].frame().top() - 4.0);
        let score = self.score.map_or("vs".into(), |[left, right]| format!("{left}-{right}"));
        scene.text(middle, Align2::CENTER_BOTTOM, score, Style::new(Font::Mono, text + 3.0, theme::TEXT));
        let clock = format!("{}:{:02}", seconds / 60, seconds % 60);
        scene.text(
            pos2(middle.x, grids[0].frame().bottom() + 4.0),
            Align2::CENTER_TOP,
            clock,
            theme::FIGURE.sized(text),
        );
        for side in 0..2 {
            self.draw_attacks(scene, side, &grids, text);
        }
        grids
    }

    fn end(&self) -> f64 {
        self.bout.duel().result().map_or(f64::MAX, |_| self.bout.duel().now as f64)
    }

    /// `width` is the queue's.
    fn draw_side(&self, scene: &mut Scene, side: usize, grid: &Grid, text: f32, width: f32) {
        let rules = &self.bout.rules;
        let game = self.bout.game_at(side, self.tick);
        let own = self.bout.frame(side, self.tick);
        let frame = self.frames[side].as_ref().unwrap_or(&own);
        let around = grid.frame();
        grid.draw(scene, rules, frame, SIDES[side].faded(0.6));

        let left = if side == 0 { around.left() - width - 0.3 * grid.cell } else { around.right() + 0.3 * grid.cell };
        let queue = Rect::from_min_size(pos2(left, around.top()), vec2(width, around.height()));
        if width > 0.0 {
            draw_queue(scene, queue, rules, game, frame);
        }

        let meter = meter(grid, side);
        scene.fill(meter, 2.0, theme::BACKGROUND);
        let waiting = game.incoming.rows();
        for (rows, colour) in [(waiting, theme::GOAL), (game.incoming.rows_due(self.tick as u64), theme::ALERT)] {
            scene.fill(meter.with_min_y((meter.bottom() - rows as f32 * grid.cell).max(meter.top())), 2.0, colour);
        }
        scene.tip(meter.expand(3.0), || {
            format!(
                "{} of garbage waiting\nRed rises after the next piece, unless a clear cancels it.",
                counted(waiting.into(), "row")
            )
        });

        let wide = around.width() + width;
        let name = theme::HEADING.sized(text + 2.0).coloured(SIDES[side]);
        let (corner, align) = match side {
            0 => (around.right_top() - vec2(grid.cell * 0.6, 4.0), Align2::RIGHT_BOTTOM),
            _ => (around.left_top() + vec2(grid.cell * 0.6, -4.0), Align2::LEFT_BOTTOM),
        };
        scene.text(corner, align, name.fit(&self.bout.names[side], wide - grid.cell), name);
        let tally = game.tally;
        let lines = [
            (format!("attack {}", count(tally.attack)), Style::new(Font::Mono, text + 2.0, theme::TEXT)),
            (
                format!("{:.2} rows a piece", tally.attack as f64 / tally.pieces.max(1) as f64),
                theme::FIGURE.sized(text),
            ),
        ];
        let mut at = around.center_bottom() + vec2(0.0, 3.0);
        let fits = |(line, style): &(String, Style)| style.measure(line).x < around.width() + 2.8 * grid.cell;
        for (line, style) in lines.into_iter().filter(fits) {
            at.y = scene.text(at, Align2::CENTER_TOP, line, style).bottom() - 2.0;
        }
        match self.bout.result_at(self.tick) {
            Some(DuelResult::WonBy(winner)) if winner == side => {
                let style =
                    Style::new(Font::Bold, text + 8.0, SIDES[side]).shrunk_to("Winner", grid.rect.width() - 10.0);
                plated(scene, grid.rect.center(), "Winner", style.sized(style.size.max(11.0)), 1.0);
            }
            Some(DuelResult::WonBy(_)) => grid.banner(scene, "Topped out"),
            Some(DuelResult::Draw) => grid.banner(scene, "A draw"),
            None => {}
        }
    }

    fn draw_attacks(&self, scene: &mut Scene, side: usize, grids: &[Grid; 2], text: f32) {
        let grid = &grids[side];
        let locked = self.bout.sallies(side, self.tick).iter().rev().filter(|sally| sally.locks as f64 <= self.tick);
        let recent = locked.take_while(|sally| self.tick - (sally.locks as f64) < NAMED && self.tick < self.end());
        let attacks = recent.filter_map(|sally| Some((sally, sally.strike.filter(|strike| strike.attack > 0)?)));
        for (index, (sally, strike)) in attacks.enumerate() {
            let age = self.tick - sally.locks as f64;
            if index == 0 {
                let opacity = (4.0 * (1.0 - age / NAMED)).min(1.0) as f32;
                let mut at = grid.rect.center_top() + vec2(0.0, 4.0 * grid.cell);
                for (line, size) in sally.announcement().iter().zip([text + 5.0, text, text]) {
                    let style = Style::new(Font::Bold, size, theme::GOAL.faded(opacity));
                    let style = style.sized(style.shrunk_to(line, grid.rect.width() - 8.0).size.max(11.0));
                    at.y += plated(scene, at, line, style, opacity).height();
                }
            }
            let pose = sally.placement.pose;
            let from = grid.square(f32::from(pose.column) + 1.0, f32::from(pose.row.min(grid.rows as u8 - 1))).center();
            // What cancels flies to its own meter.
            for (rows, target) in [(strike.attack - strike.sent, side), (strike.sent, 1 - side)] {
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
                scene.text(place(age), Align2::CENTER_CENTER, rows.to_string(), style);
            }
        }
    }
}

/// Text that can be read over the stack.
fn plated(scene: &mut Scene, at: Pos2, text: &str, style: Style, opacity: f32) -> Rect {
    let plate = Rect::from_center_size(at, style.measure(text) + vec2(10.0, 2.0));
    scene.fill(plate, 5.0, theme::BACKGROUND.faded(0.8 * opacity));
    scene.text(at, Align2::CENTER_CENTER, text, style);
    plate
}

/// On the side of a well that faces the other.
fn meter(grid: &Grid, side: usize) -> Rect {
    let left = if side == 0 { grid.frame().right() + 0.2 * grid.cell } else { grid.frame().left() - 0.7 * grid.cell };
    Rect::from_x_y_ranges(left..=left + 0.5 * grid.cell, grid.rect.y_range())
}
