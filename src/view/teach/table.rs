//! A table of values as it fills, from one stored player to the next.

use std::ops::Range;

use super::{Character, LINE, PLAYERS, events_at};
use crate::{
    base::{Error, Result, Seed, Stop},
    diagram::{Diagram, HeatMap},
    game::Game,
    play::{Event, EventKind},
    player::{
        Player,
        table::{SlidingTable, TablePlayer},
    },
    scene::{Align2, Name, Rect, Scene, diagrams, split, theme},
    view::{
        About, View,
        shot::{CAPTION, Cast, Moment, Notes, Shot, is_wide},
    },
};

/// The last table is whole by this share of the shot.
const FULL_AT: f64 = 0.85;

pub fn has_table(player: &dyn Player) -> bool {
    player.downcast::<TablePlayer>().is_some() || player.downcast::<SlidingTable>().is_some()
}

struct Stage {
    title: String,
    /// How much of it has been visited.
    note: String,
    values: HeatMap,
}

pub struct TableView(Vec<Stage>);

/// Every diagram within `view`, in order.
fn parts(view: Diagram) -> Vec<Diagram> {
    match view {
        Diagram::Across(all) | Diagram::Down(all) => all.into_iter().flat_map(|(_, part)| parts(part)).collect(),
        single => vec![single],
    }
}

fn stage(Character { title, player, rules, .. }: Character) -> Option<Stage> {
    let game = Game::new(&rules, Seed(0));
    let parts = parts(has_table(&*player).then(|| player.view(&rules, &game, player.choose(&rules, &game)))?);
    let [.., Diagram::Note(note), Diagram::HeatMap(values), _] = &parts[..] else { return None };
    Some(Stage {
        title,
        note: note.clone(),
        values: HeatMap { marked: Vec::new(), unit: String::new(), ..values.clone() },
    })
}

impl View for TableView {
    fn about() -> About {
        About {
            text: "A table of values as it fills, from one player to the next",
            fields: PLAYERS,
            small_print: false,
        }
    }

    fn prepare(shot: &Shot, cast: &mut Cast, notes: &mut Notes, stop: &Stop) -> Result<Self> {
        let stages: Option<_> = Character::all(shot, cast, stop)?.into_iter().map(stage).collect();
        notes.heading = "Its table".into();
        stages
            .map(Self)
            .ok_or_else(|| Error::input("this view is of players that have a table, such as those of `melax`"))
    }

    fn play(&mut self, times: Range<f64>, seconds: f64, _: &Stop) -> Result<Vec<Event>> {
        let count = self.0.len();
        Ok(events_at((1..=count).map(|stage| FULL_AT * stage as f64 / count as f64), EventKind::Step, times, seconds))
    }

    fn draw(&self, scene: &mut Scene, room: Rect, moment: &Moment) {
        let room = moment.below_words(scene, room);
        let clock = (moment.share() / FULL_AT * self.0.len() as f64).min(self.0.len() as f64 - 1e-6);
        let Stage { title, note, values } = &self.0[clock as usize];
        // Each table is written over the one before it, row by row.
        let mut map = values.clone();
        let earlier = (clock as usize).checked_sub(1).map_or(&[][..], |before| &self.0[before].values.values);
        let written = (clock.fract() * map.values.len() as f64).ceil() as usize;
        for (cell, value) in map.values.iter_mut().enumerate().skip(written) {
            *value = earlier.get(cell).copied().unwrap_or(f32::NAN);
        }
        let parts = split(room, is_wide(room), 8.0, if is_wide(room) { &[0.6, 0.4] } else { &[0.78, 0.22] });
        scene.name(Name::Diagram, parts[0]);
        diagrams::draw(scene, parts[0], &Diagram::HeatMap(map));
        let words = parts[1].shrink2(emath::vec2(0.0, (parts[1].height() / 2.0 - 3.0 * LINE).max(0.0)));
        let (name, rest) = words.split_top_bottom_at_y(words.top() + LINE + 4.0);
        scene.title(name, Align2::CENTER_TOP, title, theme::HEADING.sized(17.0).coloured(theme::ACCENT));
        scene.paragraph(rest, Align2::CENTER_TOP, note, CAPTION);
    }
}
