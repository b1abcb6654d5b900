//! A parent beside its child, and the weight that changed most.

use std::ops::Range;

use super::{
    About, View, race,
    shot::{CAPTION, Cast, Field, Lanes, Moment, Notes, Shot},
};
use crate::{
    base::{Error, Result, Stop},
    lab::lineage::gene_changes,
    play::Event,
    scene::{Font, Rect, Scene, Style, theme, vec2},
};

pub struct MutationView {
    lanes: Lanes,
    /// The name of the weight, and its old and new values. `None` if the two are not parent and child.
    change: Option<(String, String)>,
}

impl View for MutationView {
    fn about() -> About {
        About {
            text: "A parent beside its child, and the weight that changed most",
            fields: Field::SOLO_GAMES,
            small_print: false,
        }
    }

    fn prepare(shot: &Shot, cast: &mut Cast, notes: &mut Notes, stop: &Stop) -> Result<Self> {
        let actors;
        (actors, notes.rules) = cast.actors(shot)?;
        let players: Vec<_> = actors.iter().map(|actor| actor.playback.player()).collect();
        let [Some(parent), Some(child)] = players[..] else {
            return Err(Error::input("a mutation is of two players: the parent, then the child"));
        };
        let mut change = None;
        if !cast.are_parent_and_child(shot) {
            let warning =
                "no run's history has these two as parent and child, so they are filmed with no change of weights";
            notes.warnings.push(warning.into());
        } else if let [largest, others @ ..] = &gene_changes(&**parent, &**child, &actors[1].playback.rules)[..] {
            let lead_in = if others.is_empty() { "" } else { "Most of all, " };
            change = Some((format!("{lead_in}{}", largest.name), format!("{:+.2} → {:+.2}", largest.old, largest.new)));
        }
        Ok(Self { lanes: Lanes::new(actors, shot, notes, stop)?, change })
    }

    fn play(&mut self, times: Range<f64>, _: f64, stop: &Stop) -> Result<Vec<Event>> {
        self.lanes.play(times, stop)
    }

    fn draw(&self, scene: &mut Scene, room: Rect, moment: &Moment) {
        race::draw_with_words(scene, room, &self.lanes, |scene, room| {
            let mut words = moment.words(scene, room);
            if let Some((name, values)) = &self.change {
                words.add_apart(scene, name, CAPTION.coloured(theme::TEXT), vec2(room.x, 32.0));
                words.add(scene, values, Style::new(Font::Mono, 20.0, theme::GOAL), vec2(room.x, 20.0));
            }
            words
        });
    }
}
