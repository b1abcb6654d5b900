//! One player's game beside the faces of its whole generation, who all play the same pieces.

use std::ops::Range;

use super::{LINE, landings::places};
use crate::{
    base::{
        Error, Result, Stop,
        numbers::{count, spread},
    },
    behaviour::{Habits, Looks},
    lab::lineage::{Lineage, Place},
    learn::Individual,
    play::{Actor, Event, Playback},
    require,
    scene::{Align2, Name, Rect, Scene, Vec2, face::Face, split, theme},
    view::{
        About, View,
        generation::MOST_WELLS,
        shot::{Cast, Field, Lanes, Moment, Notes, Shot, is_wide},
        well,
    },
};

/// The shot's subject is the first lane.
pub struct PopulationView(Lanes);

impl View for PopulationView {
    fn about() -> About {
        About {
            text: "One player's game, and the faces of its generation on the same pieces",
            fields: Field::SOLO_GAMES,
            small_print: false,
        }
    }

    fn prepare(shot: &Shot, cast: &mut Cast, notes: &mut Notes, stop: &Stop) -> Result<Self> {
        let (mut actors, _) = cast.actors(shot, stop)?;
        // `place` passes over a fault in the run, which should be the error.
        cast.names(shot)?.iter().filter(|name| name.starts_with('@')).try_for_each(|name| cast.run(name).map(drop))?;
        let found = cast.names(shot)?.first().filter(|_| actors.len() == 1).and_then(|name| cast.place(name));
        let (record, place) =
            found.ok_or_else(|| Error::input("this view is of one player of a run, such as `@6:2`"))?;
        let lineage = Lineage::read(&record)?;
        let everyone = lineage.population(&record, place.step, stop)?;
        require!(everyone.size > 1, "this run has no population");
        let others: Vec<_> = everyone.individuals.iter().filter(|(rank, _)| *rank != place.rank).collect();
        let (rules, game) = (actors[0].playback.rules.clone(), actors[0].playback.game().seed());
        for (rank, Individual { player, .. }) in spread(others.len(), MOST_WELLS - 1).map(|index| others[index]) {
            let family = record.identity(&lineage.tree, Place { rank: *rank, ..place }).family;
            let looks = Looks { profile: Habits::of(player, &rules, stop)?.profile(), family };
            actors.push(Actor { looks: Some(looks), ..Actor::new("", Playback::fresh(&rules, player.clone(), game)) });
        }
        let lanes = Lanes::new(actors, shot, notes, stop)?;
        notes.heading = record.step_title(place.step);
        Ok(Self(lanes))
    }

    fn play(&mut self, times: Range<f64>, _: f64, stop: &Stop) -> Result<Vec<Event>> {
        let mut events = self.0.play(times, stop)?;
        events.retain(|event| event.game == 0);
        Ok(events)
    }

    fn hurry(&self, time: f64, _: f64) -> Option<f64> {
        self.0.hurry(time)
    }

    fn draw(&self, scene: &mut Scene, room: Rect, moment: &Moment) {
        let room = moment.below_words(scene, room);
        let parts = split(room, true, 12.0, if is_wide(room) { &[0.3, 0.7] } else { &[0.42, 0.58] });
        let [(game, lines), (crowd, foot)] = [0, 1].map(|side| parts[side].split_top_bottom_at_y(room.bottom() - LINE));
        let playback = self.0.first();
        let grid = well::draw(scene, game, playback, Align2::CENTER_CENTER);
        let (figure, unit) = well::headline(playback);
        let style = theme::HEADING.coloured(well::ink(playback));
        scene.label(
            lines.translate(Vec2::Y * (grid.frame().bottom() - game.bottom())),
            Align2::CENTER_BOTTOM,
            &format!("{figure} {unit}"),
            style,
        );

        let actors: Vec<&Actor> = self.0.actors().collect();
        let mut seats = places(crowd.with_min_y(crowd.top() + LINE), Vec2::splat(1.0), actors.len());
        // The subject sits in the middle, so that a camera on its face has neighbours all round.
        let distance = |seat: &Rect| seat.center().distance(crowd.center());
        let middle = (0..seats.len()).min_by(|a, b| distance(&seats[*a]).total_cmp(&distance(&seats[*b])));
        seats[..=middle.unwrap_or(0)].rotate_right(1);
        for (index, (actor, seat)) in actors.iter().zip(seats).enumerate() {
            if index == 0 {
                scene.fill(seat.expand(1.0), 5.0, theme::LINE);
            }
            let face = Face { mood: well::mood(&actor.playback), ..Face::of(actor.looks.unwrap_or_default()) };
            let square = face.draw(scene, seat.shrink(seat.width() * 0.06));
            scene.name(Name::Face(index), square);
        }
        let playing = actors.iter().filter(|actor| !actor.playback.is_over()).count();
        let tally = format!("{} of {}", count(playing as u64), count(actors.len() as u64));
        let wordings = ["still playing these pieces", "still playing"].map(|words| format!("{tally} {words}"));
        scene.label_any(foot, Align2::CENTER_BOTTOM, wordings, theme::HEADING.coloured(theme::ACCENT));
    }
}
