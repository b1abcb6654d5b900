//! Views that teach one idea each, from real players and real positions.

mod ancestors;
mod birth;
mod growth;
mod keys;
mod landings;
mod moves;
mod population;
mod position;
mod scores;
mod senses;
mod table;

use std::{ops::Range, sync::Arc};

pub use ancestors::{AncestorsView, row_of};
pub use birth::{BirthView, MOST_WEIGHTS};
use emath::easing::cubic_in_out;
pub use growth::{GrowthView, grown_node};
pub use keys::KeysView;
pub use landings::LandingsView;
pub use moves::{MovesView, credited_habit, telling_change};
pub use population::PopulationView;
pub use position::Position;
pub use scores::ScoresView;
pub use senses::{Sense, SensesView, senses};
pub use table::{TableView, has_table};

use super::shot::{Cast, Field, Notes, Shot};
use crate::{
    base::{Error, Result, Stop},
    behaviour::Looks,
    diagram::{Diagram, Graph},
    game::Rules,
    play::{Actor, Event, EventKind, FRAMES_PER_SECOND},
    player::Player,
    scene::{
        Align2, Colour, Name, Rect, Scene, Vec2,
        face::{Face, Mood},
        theme,
    },
};

/// Those of a view of players that plays no game.
const PLAYERS: &[Field] = &[Field::Of, Field::Games, Field::Labels];
/// The height of a line of text under or over a picture.
const LINE: f32 = 18.0;

/// How far a part of a shot has come, from 0 to 1 and eased, when `share` of the whole has passed.
fn phase(share: f64, part: Range<f64>) -> f32 {
    cubic_in_out(emath::remap_clamp(share, part.start..=part.end, 0.0..=1.0) as f32)
}

/// From 0.6 to 1 and back, for a mark that should draw the eye.
fn pulse(time: f64) -> f32 {
    0.8 + 0.2 * (5.0 * time).sin() as f32
}

/// The colour that marks cells beside this piece, and is not its own.
fn alert(rules: &Rules, piece: u8) -> Colour {
    if theme::piece(rules, piece) == theme::ALERT { theme::GOAL } else { theme::ALERT }
}

/// A network with its output called what the film calls it.
fn scoring(mut graph: Graph) -> Diagram {
    let last = graph.nodes.iter().map(|node| node.layer).max();
    graph.nodes.iter_mut().filter(|node| Some(node.layer) == last).for_each(|node| node.label = "score".into());
    Diagram::Graph(graph)
}

/// An event for each of `shares` of a shot that lies within `times`.
fn events_at(shares: impl IntoIterator<Item = f64>, kind: EventKind, times: Range<f64>, seconds: f64) -> Vec<Event> {
    let events = shares.into_iter().map(|share| Event { frame: share * seconds * FRAMES_PER_SECOND, game: 0, kind });
    Event::within(&(times.start * FRAMES_PER_SECOND..times.end * FRAMES_PER_SECOND), events)
}

/// A player with its name and its face.
struct Character {
    title: String,
    player: Arc<dyn Player>,
    rules: Rules,
    looks: Option<Looks>,
}

impl Character {
    fn all(shot: &Shot, cast: &Cast, stop: &Stop) -> Result<Vec<Self>> {
        let (actors, _) = cast.actors(shot, stop)?;
        let character = |Actor { title, playback, looks }| {
            let player =
                playback.player().ok_or_else(|| Error::input("this view is of players, and not of replays"))?;
            Ok(Self { title, player: player.clone(), rules: playback.rules.clone(), looks })
        };
        actors.into_iter().map(character).collect()
    }

    fn pair(shot: &Shot, cast: &Cast, stop: &Stop) -> Result<[Self; 2]> {
        let wrong = |_| Error::input("this view is of two players: the parent, then the child");
        Self::all(shot, cast, stop)?.try_into().map_err(wrong)
    }

    /// The same, for a view that tells of a birth.
    fn parent_and_child(shot: &Shot, cast: &mut Cast, notes: &mut Notes, stop: &Stop) -> Result<[Self; 2]> {
        let pair = Self::pair(shot, cast, stop)?;
        if !cast.are_parent_and_child(shot) {
            notes.warnings.push("no run's history has these two as parent and child".into());
        }
        Ok(pair)
    }

    /// Its face above its name.
    fn draw(&self, scene: &mut Scene, room: Rect, index: usize, mood: Mood) {
        draw_portrait(scene, room, self.looks, mood, &self.title, index);
    }
}

fn draw_portrait(scene: &mut Scene, room: Rect, looks: Option<Looks>, mood: Mood, name: &str, index: usize) {
    let (face, foot) = room.split_top_bottom_at_y(room.bottom() - LINE);
    let face = Align2::CENTER_BOTTOM.align_size_within_rect(Vec2::splat(face.size().min_elem()), face);
    if let Some(looks) = looks {
        Face { mood, ..Face::of(looks) }.draw(scene, face);
    }
    scene.name(Name::Face(index), face);
    let first_name = name.split(' ').next().unwrap_or_default();
    scene.label_any(foot.with_min_y(foot.top() + 3.0), Align2::CENTER_CENTER, [name, first_name], theme::HEADING);
}
