//! A game beside its player's workings.

use std::ops::Range;

use super::{
    About, View,
    shot::{Cast, Field, Lanes, Moment, Notes, Shot, is_wide},
    well,
};
use crate::{
    base::{Result, Stop},
    diagram::Diagram,
    play::Event,
    scene::{Align2, Name, Rect, Scene, diagrams},
};

const GAP: f32 = 12.0;

pub struct NetworkView(Lanes);

impl View for NetworkView {
    fn about() -> About {
        About {
            text: "A game beside what goes on inside its player: its network, table, keys or plan",
            fields: Field::SOLO_GAMES,
            small_print: false,
        }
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
        let (is_wide, is_upright) = (is_wide(room), room.aspect_ratio() < 0.9);
        let room = moment.below_words(scene, room);
        let decision = playback.player().zip(playback.decision());
        let mut diagram =
            decision.map_or(Diagram::Nothing, |(player, (game, choice))| player.view(&playback.rules, game, choice));
        let mut inputs = 0;
        // A narrow frame has room for a network, but not for the pictures beside it.
        if let Some(graph) = diagram.graph_mut().filter(|_| !is_wide).cloned() {
            inputs = graph.nodes.iter().filter(|node| node.layer == 0).count();
            diagram = Diagram::Graph(graph);
        }
        // The well goes on top of an upright frame, unless the names of the inputs need all the height.
        let (above, below) = room.split_top_bottom_at_fraction(0.32);
        let rest = if is_upright && below.height() >= (inputs + 3) as f32 * scene.smallest_text * 1.06 {
            well::draw(scene, above, playback, Align2::CENTER_CENTER);
            below.with_min_y(below.top() + GAP / 2.0)
        } else {
            let (left, _) = room.split_left_right_at_fraction(if is_wide { 0.3 } else { 0.22 });
            room.with_min_x(well::draw(scene, left, playback, Align2::LEFT_CENTER).frame().right() + GAP)
        };
        scene.name(Name::Diagram, rest);
        diagrams::draw(scene, rest, &diagram);
    }
}
