//! A parent beside its child, and what the child does differently.

use std::ops::Range;

use super::{
    About, View, race,
    shot::{CAPTION, Cast, Field, Lanes, Moment, Notes, Shot},
};
use crate::{
    base::numbers::counted,
    base::{Error, Result, Stop},
    behaviour::Habits,
    lab::lineage::gene_changes,
    play::Event,
    scene::{Font, Rect, Scene, Style, theme, vec2},
};

pub struct MutationView {
    lanes: Lanes,
    /// What is new in the child, and how many weights it took. `None` if the two are not parent and child.
    change: Option<(String, String)>,
}

impl View for MutationView {
    fn about() -> About {
        About {
            text: "A parent beside its child, and what the child does differently",
            fields: Field::SOLO_GAMES,
            small_print: false,
        }
    }

    fn prepare(shot: &Shot, cast: &mut Cast, notes: &mut Notes, stop: &Stop) -> Result<Self> {
        let actors;
        (actors, notes.rules) = cast.actors(shot, stop)?;
        let players: Vec<_> = actors.iter().map(|actor| actor.playback.player()).collect();
        let [Some(parent), Some(child)] = players[..] else {
            return Err(Error::input("a mutation is of two players: the parent, then the child"));
        };
        let mut change = None;
        if !cast.are_parent_and_child(shot) {
            let warning =
                "no run's history has these two as parent and child, so they are filmed with no change of weights";
            notes.warnings.push(warning.into());
        } else {
            let rules = &actors[1].playback.rules;
            let news = Habits::of(child, rules, stop)?.news_since(&*Habits::of(parent, rules, stop)?);
            let weights = counted(gene_changes(&**parent, &**child, rules).len() as u64, "weight");
            change = Some((news, format!("{weights} changed, at random.")));
        }
        Ok(Self { lanes: Lanes::new(actors, shot, notes, stop)?, change })
    }

    fn play(&mut self, times: Range<f64>, _: f64, stop: &Stop) -> Result<Vec<Event>> {
        self.lanes.play(times, stop)
    }

    fn hurry(&self, time: f64, _: f64) -> Option<f64> {
        self.lanes.hurry(time)
    }

    fn draw(&self, scene: &mut Scene, room: Rect, moment: &Moment) {
        race::draw_with_words(scene, room, &self.lanes, |scene, room| {
            let mut words = moment.words(scene, room);
            if let Some((news, weights)) = &self.change {
                words.add(scene, weights, CAPTION, vec2(room.x, 32.0));
                words.add(scene, news, Style::new(Font::Bold, 18.0, theme::GOAL), vec2(room.x, 44.0));
            }
            words
        });
    }
}
