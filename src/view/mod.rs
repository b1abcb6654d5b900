//! One file a view: what it needs from the lab, and its scene at any time and size.
//!
//! A film knows a view by [`View`] alone. The window has live games of its own, and draws them with the same files'
//! `draw` functions. `card`, `columns` and `previews` are in no film, and `crowd` is a part of `generation`.

pub mod card;
pub mod chart;
pub mod class;
pub mod columns;
pub mod comparison;
pub mod crowd;
pub mod generation;
pub mod home_and_away;
pub mod islands;
pub mod lab;
pub mod landscape;
pub mod learner;
pub mod mutation;
pub mod network;
pub mod previews;
pub mod race;
pub mod replays;
pub mod shares;
pub mod shot;
pub mod sliders;
pub mod teach;
#[cfg(test)]
mod tests;
pub mod title;
pub mod tree;
pub mod versus;
pub mod wall;
pub mod well;
pub mod why;

use std::ops::Range;

pub use chart::{Axis, ChartOptions};
use shot::{Cast, Field, Moment, Notes, Shot};

use crate::{
    base::{Result, Stop},
    choices,
    play::Event,
    scene::{Rect, Scene},
};

pub trait View: Send {
    fn about() -> About
    where
        Self: Sized;

    /// Gathers all that the shot shows, or says why it cannot be filmed.
    fn prepare(shot: &Shot, cast: &mut Cast, notes: &mut Notes, stop: &Stop) -> Result<Self>
    where
        Self: Sized;

    /// Sets its games to `times.end`, and returns what has happened since `times.start`. Both are seconds of a shot
    /// that lasts `seconds`. The same time gives the same picture, whichever was shown before.
    fn play(&mut self, _times: Range<f64>, _seconds: f64, _stop: &Stop) -> Result<Vec<Event>> {
        Ok(Vec::new())
    }

    /// How many times faster than normal its games pass at `time`, if that is too fast to follow.
    fn hurry(&self, _time: f64, _seconds: f64) -> Option<f64> {
        None
    }

    /// Lays itself and the shot's words out in `room`, with no text below the scene's smallest size.
    fn draw(&self, scene: &mut Scene, room: Rect, moment: &Moment);
}

pub struct About {
    /// One line, for `tetrarium list views`.
    pub text: &'static str,
    /// The fields of a shot that it has a use for.
    pub fields: &'static [Field],
    /// Whether it keeps the window's small text in a film.
    pub small_print: bool,
}

/// Gives each view its [`ViewKind`] with the name that scripts use.
macro_rules! views {
    ($($(#[$meta:meta])* $kind:ident = $name:literal in $module:ident::$view:ident,)+) => {


        choices! {
            #[derive(Default)]
            pub enum ViewKind as "view" {
                $($(#[$meta])* $kind = $name,)+
            }
        }

        impl ViewKind {
            pub fn about(self) -> About {
                match self {
                    $(Self::$kind => $module::$view::about(),)+
                }
            }

            pub fn prepare(self, shot: &Shot, cast: &mut Cast, notes: &mut Notes, stop: &Stop) -> Result<Box<dyn View>> {
                Ok(match self {
                    $(Self::$kind => Box::new($module::$view::prepare(shot, cast, notes, stop)?),)+
                })
            }
        }
    };
}

views! {
    #[default]
    Well = "well" in well::WellView,
    Network = "network" in network::NetworkView,
    Race = "race" in race::RaceView,
    Mutation = "mutation" in mutation::MutationView,
    Landings = "landings" in teach::LandingsView,
    Senses = "senses" in teach::SensesView,
    Scores = "scores" in teach::ScoresView,
    Birth = "birth" in teach::BirthView,
    Moves = "moves" in teach::MovesView,
    Ancestors = "ancestors" in teach::AncestorsView,
    Population = "population" in teach::PopulationView,
    Growth = "growth" in teach::GrowthView,
    Keys = "keys" in teach::KeysView,
    Table = "table" in teach::TableView,
    Wall = "wall" in wall::WallView,
    Generation = "generation" in generation::GenerationView,
    Tree = "tree" in tree::TreeView,
    Islands = "islands" in islands::IslandsView,
    Shares = "shares" in shares::SharesView,
    Landscape = "landscape" in landscape::LandscapeView,
    Chart = "chart" in chart::ChartView,
    Sliders = "sliders" in sliders::SlidersView,
    Comparison = "comparison" in comparison::ComparisonView,
    Title = "title" in title::TitleView,
    Lab = "lab" in lab::LabView,
    Learner = "learner" in learner::LearnerView,
    Why = "why" in why::WhyView,
    Versus = "versus" in versus::VersusView,
}
