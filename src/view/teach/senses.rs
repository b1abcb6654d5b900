//! What a player senses of one landing: each sense lights its cells, and its number flies to its node.

use std::ops::Range;

use super::{Position, alert, events_at, phase, pulse};
use crate::{
    base::{
        Result, Stop,
        names::{capitalised, uncapitalised},
        numbers::measure,
    },
    features::Afterstate,
    play::{Event, EventKind},
    player::Reason,
    require,
    scene::{Align2, Colour, Font, Name, Pos2, Rect, Scene, Stroke, Style, Vec2, split, theme, vec2, well::Grid},
    view::{
        About, View,
        shot::{CAPTION, Cast, Moment, Notes, Shot, is_wide},
    },
};

const MOST_LISTED: usize = 14;
/// Senses take turns for as long as each can have this much. The others come on together in the last turn.
const SHORTEST_TURN: f64 = 1.5;
/// The share of a turn in which its number flies.
const FLIGHT: Range<f64> = 0.3..0.7;
const EXPLANATION: f32 = 34.0;

pub struct Sense {
    pub label: String,
    about: &'static str,
    value: f32,
    pub cells: Vec<(usize, usize)>,
}

/// Each number that the player is given about the position's example. Empty if it has no such senses.
pub fn senses(position: &Position) -> Vec<Sense> {
    let Position { rules, player, game, example, .. } = position;
    let pose = position.pose(example.choice);
    let afterstate = Afterstate::new(rules, &game.well, pose);
    let sense = |reason: Reason| {
        let ((feature, column), [value, _]) = reason.feature.zip(reason.values)?;
        let cells = feature.cells(column, rules, pose, &afterstate);
        Some(Sense { label: reason.label, about: reason.about, value, cells })
    };
    player.reasons(rules, game, [*example; 2]).into_iter().filter_map(sense).collect()
}

pub struct SensesView {
    position: Position,
    senses: Vec<Sense>,
    /// The senses that have cells to light, which are those worth a turn.
    lit: Vec<usize>,
}

impl View for SensesView {
    fn about() -> About {
        About {
            text: "What a player senses of one landing: each sense's cells, and its number",
            fields: Position::FIELDS,
            small_print: false,
        }
    }

    fn prepare(shot: &Shot, cast: &mut Cast, notes: &mut Notes, stop: &Stop) -> Result<Self> {
        let position = Position::of_shot(shot, cast, stop)?;
        let mut senses = senses(&position);
        require!(!senses.is_empty(), "this player senses no features, such as holes; `network` shows what it sees");
        notes.heading = "What it senses".into();
        senses.truncate(MOST_LISTED);
        let mut lit: Vec<usize> = (0..senses.len()).filter(|index| !senses[*index].cells.is_empty()).collect();
        lit.extend(lit.is_empty().then_some(0));
        Ok(Self { position, senses, lit })
    }

    fn play(&mut self, times: Range<f64>, seconds: f64, _: &Stop) -> Result<Vec<Event>> {
        let turns = self.turns(seconds);
        Ok(events_at((0..turns).map(|turn| (turn as f64 + FLIGHT.end) / turns as f64), EventKind::Step, times, seconds))
    }

    fn draw(&self, scene: &mut Scene, room: Rect, moment: &Moment) {
        let room = moment.below_words(scene, room);
        let turns = self.turns(moment.seconds);
        let clock = (moment.share() * turns as f64).min(turns as f64 - 1e-6);
        let (turn, share) = (clock as usize, clock.fract());
        let current = self.lit[turn];
        let Sense { label, about, value, cells } = &self.senses[current];

        let is_wide = is_wide(room);
        let parts = split(room, is_wide, 10.0, if is_wide { &[0.58, 0.42] } else { &[0.64, 0.36] });
        let (well, foot) = parts[0].split_top_bottom_at_y(parts[0].bottom() - EXPLANATION);
        let still = self.position.still();
        let grid = still.fit(well, Align2::CENTER_CENTER);
        still.draw(scene, &grid, self.position.pose(self.position.example.choice), 1.0);
        grid.light(scene, cells, self.ink().faded(phase(share, 0.0..0.12) * pulse(moment.time)));
        scene.name(Name::Well(0), grid.frame());
        let explanation = format!("{}: {}", capitalised(label), uncapitalised(about));
        scene.paragraph(foot.with_min_y(foot.top() + 5.0), Align2::CENTER_TOP, &explanation, CAPTION.sized(12.0));

        let has_arrived = share >= FLIGHT.end;
        let is_known =
            |index| self.lit[..turn].contains(&index) || (has_arrived && (index == current || turn + 1 == turns));
        let nodes = self.draw_list(scene, parts[1], if is_wide { 1 } else { 2 }, current, is_known);
        if !has_arrived && share > 0.1 {
            let at = middle(&grid, cells).lerp(nodes[current].center(), phase(share, FLIGHT));
            let disc = Rect::from_center_size(at, nodes[current].size().max(Vec2::splat(26.0)));
            draw_node(scene, disc, Some(*value).filter(|_| scene.is_clear(disc)), self.ink(), theme::BACKGROUND);
        }
    }
}

impl SensesView {
    fn turns(&self, seconds: f64) -> usize {
        ((seconds / SHORTEST_TURN) as usize).min(self.lit.len()).max(1)
    }

    fn ink(&self) -> Colour {
        alert(&self.position.rules, self.position.pose(self.position.example.choice).piece)
    }

    /// Returns where the nodes are.
    fn draw_list(
        &self,
        scene: &mut Scene,
        room: Rect,
        columns: usize,
        current: usize,
        is_known: impl Fn(usize) -> bool,
    ) -> Vec<Rect> {
        let rows = self.senses.len().div_ceil(columns);
        let pitch = vec2(room.width() / columns as f32, (room.height() / rows as f32).min(36.0));
        let corner = room.left_center() - vec2(0.0, pitch.y * rows as f32 / 2.0);
        let node = vec2(32.0, pitch.y - 3.0);
        let labels = self.senses.iter().map(|sense| &sense.label);
        let style = scene.fitting(theme::BODY.sized(17.0), labels, pitch - vec2(node.x + 12.0, 2.0));
        scene.name(Name::Diagram, room);
        let row = |(index, sense): (usize, &Sense)| {
            let row = Rect::from_min_size(corner + vec2((index / rows) as f32, (index % rows) as f32) * pitch, pitch);
            let place = Align2::LEFT_CENTER.align_size_within_rect(node, row);
            let value = is_known(index).then_some(sense.value);
            let is_lit = index == current && value.is_some();
            let (fill, ink) = if is_lit { (self.ink(), theme::BACKGROUND) } else { (theme::LINE, theme::TEXT) };
            draw_node(scene, place, value, fill, ink);
            scene.name(Name::Node(index), place);
            let style =
                style.unwrap_or(theme::BODY).coloured(if index == current { theme::TEXT } else { theme::QUIET });
            scene.label(row.with_min_x(place.right() + 7.0), Align2::LEFT_CENTER, &sense.label, style);
            place
        };
        self.senses.iter().enumerate().map(row).collect()
    }
}

fn draw_node(scene: &mut Scene, place: Rect, value: Option<f32>, fill: Colour, ink: Colour) {
    scene.framed(place, place.height() / 2.0, fill, Stroke::NONE);
    if let Some(value) = value {
        scene.label(
            place.shrink(1.0),
            Align2::CENTER_CENTER,
            &measure(value.into()),
            Style::new(Font::Mono, 14.0, ink),
        );
    }
}

fn middle(grid: &Grid, cells: &[(usize, usize)]) -> Pos2 {
    let squares = cells.iter().map(|&(x, y)| grid.square(x as f32, y as f32).intersect(grid.rect));
    squares.reduce(|all, square| all.union(square)).unwrap_or(grid.rect).center()
}
