//! A game beside its player's workings.

use std::ops::Range;

use super::{
    About, View,
    shot::{Cast, Field, Lanes, Moment, Notes, Shot, is_wide},
    well,
};
use crate::{
    base::{Result, Stop},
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

    fn draw(&self, scene: &mut Scene, room: Rect, moment: &Moment) {
        let playback = self.0.first();
        let is_upright = room.aspect_ratio() < 0.9;
        let well_share = if is_wide(room) { 0.3 } else { 0.22 };
        let room = moment.below_words(scene, room);
        // Names of inputs need the whole width of an upright frame.
        let rest = if is_upright {
            let (above, below) = room.split_top_bottom_at_fraction(0.32);
            well::draw(scene, above, playback, Align2::CENTER_CENTER);
            below.with_min_y(below.top() + GAP / 2.0)
        } else {
            let grid =
                well::draw(scene, room.split_left_right_at_fraction(well_share).0, playback, Align2::LEFT_CENTER);
            room.with_min_x(grid.frame().right() + GAP)
        };
        if let Some((player, (game, choice))) = playback.player().zip(playback.decision()) {
            scene.name(Name::Diagram, rest);
            diagrams::draw(scene, rest, &player.view(&playback.rules, game, choice));
        }
    }
}
