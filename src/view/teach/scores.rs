//! Three real candidates pass through the real network, and the best is played.

use std::ops::Range;

use super::{LINE, Position, events_at, phase, pulse, scoring};
use crate::{
    base::{Result, Stop, numbers::measure},
    diagram::Diagram,
    play::{Event, EventKind},
    player::Candidate,
    scene::{Align2, Colour, Font, Name, Rect, Scene, Stroke, Style, Vec2, diagrams, split, theme, vec2},
    view::{
        About, View,
        shot::{Cast, Moment, Notes, Shot, is_wide},
    },
};

/// The share of the shot in which the candidates take their turns. The best is then picked out.
const TURNS: f64 = 0.72;
/// Shares of a turn: the well flies to the inputs, the layers light up, and the score flies back.
const ENTERS: Range<f64> = 0.0..0.3;
const PASSES: Range<f64> = 0.3..0.62;
const RETURNS: Range<f64> = 0.66..0.95;
const SCORE: Style = Style::new(Font::Mono, 15.0, theme::TEXT);

pub struct ScoresView {
    position: Position,
    /// The poor example first and the best last, each with the player's workings for it.
    shown: Vec<(Candidate, Diagram)>,
}

impl View for ScoresView {
    fn about() -> About {
        About {
            text: "Three landings pass through a player's network, and the best is played",
            fields: Position::FIELDS,
            small_print: false,
        }
    }

    fn prepare(shot: &Shot, cast: &mut Cast, notes: &mut Notes, stop: &Stop) -> Result<Self> {
        notes.heading = "It scores each landing, and plays the best.".into();
        let position = Position::of_shot(shot, cast, stop)?;
        let Position { rules, player, game, candidates, example } = &position;
        let middling = candidates[1..].iter().filter(|it| it.choice != example.choice).nth(candidates.len() / 5);
        let mut three: Vec<Candidate> =
            [example].into_iter().chain(middling).chain(&candidates[..1]).copied().collect();
        three.dedup_by_key(|it| it.choice);
        let shown = three.into_iter().map(|it| (it, workings(player.view(rules, game, it.choice)))).collect();
        Ok(Self { position, shown })
    }

    fn play(&mut self, times: Range<f64>, seconds: f64, _: &Stop) -> Result<Vec<Event>> {
        let count = self.shown.len();
        let scored = (0..count).map(|turn| TURNS * (turn as f64 + RETURNS.end) / count as f64);
        Ok(events_at(scored, EventKind::Step, times, seconds))
    }

    fn draw(&self, scene: &mut Scene, room: Rect, moment: &Moment) {
        let room = moment.below_words(scene, room);
        let count = self.shown.len();
        let clock = (moment.share() / TURNS * count as f64).min(count as f64 - 1e-6);
        let (turn, share) = (clock as usize, clock.fract());
        let is_decided = moment.share() >= TURNS;
        let (candidate, diagram) = &self.shown[turn];

        let has_diagram = *diagram != Diagram::Nothing;
        let in_a_column = has_diagram == is_wide(room);
        let parts = match has_diagram {
            true => split(room, in_a_column, 10.0, &[0.38, 0.62]),
            false => vec![room],
        };
        let places = split(parts[0], !in_a_column, 7.0, &vec![1.0; count]);
        let output = parts.get(1).and_then(|room| draw_workings(scene, *room, diagram, phase(share, PASSES)));

        let still = self.position.still();
        let mut flights = None;
        for (index, ((candidate, _), place)) in self.shown.iter().zip(places).enumerate() {
            let (well, words) = match in_a_column {
                true => place.split_left_right_at_x(place.right() - (place.width() * 0.5).min(110.0)),
                false => place.split_top_bottom_at_y(place.bottom() - 2.0 * LINE),
            };
            let grid = still.fit(well, if in_a_column { Align2::RIGHT_CENTER } else { Align2::CENTER_CENTER });
            still.draw(scene, &grid, self.position.pose(candidate.choice), 1.0);
            scene.name(Name::Well(index), grid.frame());
            let wins = is_decided && index + 1 == count;
            if index == turn {
                let (width, ink) =
                    if wins { (2.5, theme::ACCENT.faded(pulse(moment.time))) } else { (1.2, theme::TEXT) };
                scene.framed(grid.frame().expand(2.0), 5.0, Colour::CLEAR, Stroke::new(width, ink));
            }
            let (lines, align) = match in_a_column {
                true => (
                    Rect::from_center_size(words.center(), vec2(words.width() - 14.0, 2.0 * LINE)),
                    Align2::LEFT_CENTER,
                ),
                false => (
                    words.with_min_y(grid.frame().bottom() + 4.0).with_max_y(grid.frame().bottom() + 2.0 * LINE),
                    Align2::CENTER_CENTER,
                ),
            };
            let (name, figure) = lines.split_top_bottom_at_fraction(0.5);
            let ink = if wins {
                theme::ACCENT
            } else if is_decided {
                theme::QUIET
            } else {
                theme::TEXT
            };
            if index < turn || (index == turn && share >= RETURNS.end) {
                let wordings = if wins { ["best: played", "best"] } else { ["score"; 2] };
                scene.label_any(name, align, wordings, theme::HEADING.sized(13.0).coloured(ink));
                scene.label(figure, align, &measure(candidate.value.into()), SCORE.coloured(ink));
            } else if index == turn {
                flights = Some((grid.frame(), figure));
            }
        }

        let Some(((well, figure), network)) = flights.zip(parts.get(1)) else { return };
        if share < ENTERS.end {
            let door = scene.find(Name::Node(1)).map_or(network.left(), |node| node.center().x);
            let door = Rect::from_center_size(emath::pos2(door, network.center().y), Vec2::splat(14.0));
            let grid = still.fit(well.lerp_towards(&door, phase(share, ENTERS)), Align2::CENTER_CENTER);
            still.draw(scene, &grid, self.position.pose(candidate.choice), 1.0);
        } else if share >= RETURNS.start {
            let at = output.unwrap_or(*network).center().lerp(figure.center(), phase(share, RETURNS));
            scene.circle(at, 9.0, theme::ACCENT.faded(0.25), Stroke::NONE);
            scene.circle(at, 5.0, theme::ACCENT, Stroke::NONE);
        }
    }
}

/// The part of a player's view that is simple enough to follow here: its network, or a bar for each term.
fn workings(mut view: Diagram) -> Diagram {
    if let Some(graph) = view.graph_mut() {
        return scoring(graph.clone());
    }
    if matches!(view, Diagram::Bars(_)) { view } else { Diagram::Nothing }
}

/// With the layers lit up to `passed` of the way through. Returns where the output is.
fn draw_workings(scene: &mut Scene, room: Rect, diagram: &Diagram, passed: f32) -> Option<Rect> {
    let mut diagram = diagram.clone();
    let output = diagram.graph_mut().and_then(|graph| {
        let (output, last) = graph.nodes.iter().map(|node| node.layer).enumerate().max_by_key(|(_, layer)| *layer)?;
        let unreached = graph.nodes.iter_mut().filter(|node| node.layer as f32 >= passed * (last + 1) as f32);
        unreached.for_each(|node| node.activation = 0.0);
        Some(output)
    });
    scene.name(Name::Diagram, room);
    diagrams::draw(scene, room, &diagram);
    scene.find(Name::Node(output?))
}
