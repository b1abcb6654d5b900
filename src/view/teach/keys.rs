//! A key presser's game beside its keys, each with its score.

use std::ops::Range;

use crate::{
    base::{Result, Stop},
    game::Movement,
    play::Event,
    player::pictures::keypad,
    require,
    scene::{Align2, Name, Rect, Scene, diagrams, split, vec2},
    view::{
        About, View,
        shot::{CAPTION, Cast, Field, Lanes, Moment, Notes, Shot, is_wide},
        well,
    },
};

pub struct KeysView(Lanes);

impl View for KeysView {
    fn about() -> About {
        About { text: "A key presser's game, and the score of each key", fields: Field::SOLO_GAMES, small_print: false }
    }

    fn prepare(shot: &Shot, cast: &mut Cast, notes: &mut Notes, stop: &Stop) -> Result<Self> {
        let lanes = Lanes::one(shot, cast, notes, stop)?;
        let presses = lanes.first().rules.movement == Movement::Keys && lanes.first().player().is_some();
        require!(presses, "this view is of a player that presses keys; `landings` shows how others move");
        Ok(Self(lanes))
    }

    fn play(&mut self, times: Range<f64>, _: f64, stop: &Stop) -> Result<Vec<Event>> {
        self.0.play(times, stop)
    }

    fn hurry(&self, time: f64, _: f64) -> Option<f64> {
        self.0.hurry(time)
    }

    fn draw(&self, scene: &mut Scene, room: Rect, moment: &Moment) {
        let room = moment.below_words(scene, room);
        let playback = self.0.first();
        let parts = split(room, true, 10.0, &[0.45, 0.55]);
        well::draw(scene, parts[0], playback, if is_wide(room) { Align2::CENTER_CENTER } else { Align2::LEFT_CENTER });
        let side = Rect::from_center_size(parts[1].center(), parts[1].size().min(vec2(240.0, 290.0)));
        let rows = split(side, false, 4.0, &[0.25, 0.65, 0.1]);
        self.0.actors().for_each(|actor| well::draw_face(scene, rows[0], actor, 0));
        scene.name(Name::Diagram, rows[1]);
        if let Some((player, (game, choice))) = playback.player().zip(playback.decision()) {
            diagrams::draw(scene, rows[1], &keypad(&player.explain(&playback.rules, game), choice));
            scene.label(rows[2], Align2::CENTER_TOP, "Under each key: its score", CAPTION.sized(12.0));
        }
    }
}
