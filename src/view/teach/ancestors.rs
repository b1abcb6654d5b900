//! The champion's ancestors in a row, each with what was new in it.

use std::ops::Range;

use super::{Character, LINE, PLAYERS, draw_portrait, events_at, phase};
use crate::{
    base::{Result, Stop},
    lab::lineage::{TurningPoint, turning_points},
    play::{Event, EventKind},
    require,
    scene::{Align2, Placing, Rect, Scene, Stroke, face::Mood, split, theme, vec2},
    view::{
        About, View, ViewKind,
        shot::{CAPTION, CHAMPION, Cast, Moment, Notes, Shot, is_wide, name_of},
    },
};

const MOST_ANCESTORS: usize = 6;
/// All have come on by this share of the shot.
const ALL_ON: f64 = 0.5;

/// The shot of these ancestors, each labelled with what it was the first to do.
pub fn row_of(points: &[TurningPoint]) -> Shot {
    let name = |point: &TurningPoint| point.place.map_or(CHAMPION.into(), name_of);
    let label = |point: &TurningPoint| match point.change {
        Some(change) => change.phrase(),
        None => if point.place.is_some() { "the start" } else { "the champion" }.into(),
    };
    Shot { labels: points.iter().map(label).collect(), ..Shot::of(ViewKind::Ancestors, points.iter().map(name)) }
}

struct Ancestor {
    character: Character,
    label: String,
    /// The step in which it played, if it is of a run.
    when: String,
}

pub struct AncestorsView(Vec<Ancestor>);

impl AncestorsView {
    fn entrance(&self, index: usize) -> f64 {
        ALL_ON * index as f64 / self.0.len() as f64
    }
}

impl View for AncestorsView {
    fn about() -> About {
        About {
            text: "The champion's ancestors in a row, each with what was new in it",
            fields: PLAYERS,
            small_print: false,
        }
    }

    fn prepare(shot: &Shot, cast: &mut Cast, notes: &mut Notes, stop: &Stop) -> Result<Self> {
        let mut shot = shot.clone();
        if shot.subject_count() == 0 {
            let (record, lineage, _) = cast.history(&shot)?;
            let found = row_of(&turning_points(&record, &lineage, stop)?);
            (shot.of, shot.labels) = (found.of, found.labels);
        }
        let count = shot.subject_count();
        require!(count <= MOST_ANCESTORS, "a row has at most {MOST_ANCESTORS} ancestors, not {count}");
        notes.heading = "The champion's ancestors".into();
        // A label stands under a name here, and not in its place.
        let mut labels = std::mem::take(&mut shot.labels).into_iter();
        let characters = Character::all(&shot, cast, stop)?;
        let ancestor = |(index, character)| {
            let place = shot.of.get(index).and_then(|name: &String| cast.place(name));
            let when = place.map(|(record, place)| record.step_title(place.step).to_lowercase());
            Ancestor { character, label: labels.next().unwrap_or_default(), when: when.unwrap_or_default() }
        };
        Ok(Self(characters.into_iter().enumerate().map(ancestor).collect()))
    }

    fn play(&mut self, times: Range<f64>, seconds: f64, _: &Stop) -> Result<Vec<Event>> {
        Ok(events_at((1..self.0.len()).map(|index| self.entrance(index)), EventKind::Birth, times, seconds))
    }

    fn draw(&self, scene: &mut Scene, room: Rect, moment: &Moment) {
        let room = moment.below_words(scene, room);
        let (across, count) = (is_wide(room), self.0.len());
        let most = if across { vec2(150.0 * count as f32, 190.0) } else { vec2(room.width(), 110.0 * count as f32) };
        let places =
            split(Rect::from_center_size(room.center(), room.size().min(most)), across, 6.0, &vec![1.0; count]);
        for (index, (Ancestor { character, label, when }, place)) in self.0.iter().zip(places).enumerate() {
            let arrived =
                if index == 0 { 1.0 } else { phase(moment.share(), self.entrance(index)..self.entrance(index) + 0.08) };
            // Once all are on, a hop passes along the row.
            let hops = moment.share() > ALL_ON && (moment.time * 2.5) as usize % count == index;
            let mood = if hops { Mood::Glad } else { Mood::Calm };
            scene.group(Placing { opacity: arrived, ..Placing::default() }, |scene| {
                let (portrait, words, align) = match across {
                    true => {
                        let (portrait, words) = place.split_top_bottom_at_y(place.bottom() - 4.0 * LINE);
                        (portrait.shrink2(vec2(5.0, 0.0)), words, Align2::CENTER_TOP)
                    }
                    false => {
                        let (portrait, words) = place.split_left_right_at_fraction(0.4);
                        let height = words.height().min(3.0 * LINE);
                        (
                            portrait,
                            Rect::from_center_size(words.center(), vec2(words.width(), height)),
                            Align2::LEFT_TOP,
                        )
                    }
                };
                draw_portrait(scene, portrait, character.looks, mood, &character.title, index);
                let (date, deed) = words.split_top_bottom_at_y(words.top() + LINE);
                scene.label(date.shrink2(vec2(0.0, 2.0)), align, when, CAPTION.sized(12.0));
                let ink = character.looks.map_or(theme::ACCENT, |looks| theme::family(looks.family));
                scene.title(deed, align, label, theme::HEADING.sized(16.0).coloured(ink));
                if across && index > 0 {
                    let tip = emath::pos2(place.left(), portrait.bottom() - LINE - 24.0);
                    scene.line([tip - vec2(5.0, 5.0), tip, tip - vec2(5.0, -5.0)], Stroke::new(1.5, theme::QUIET));
                }
            });
        }
    }
}
