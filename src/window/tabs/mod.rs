//! One folder a tab, with its state, its actions and its panel.

pub mod compare;
pub mod design;
pub mod family;
pub mod film;
pub mod generation;
pub mod play;
pub mod race;
pub mod rules;
pub mod versus;
pub mod watch;
pub mod workbench;
pub mod world;

use super::shell::Tab;

/// In the order of the top bar.
pub fn all() -> Vec<Box<dyn Tab>> {
    vec![
        Box::<generation::GenerationTab>::default(),
        Box::<design::DesignTab>::default(),
        Box::<family::FamilyTab>::default(),
        Box::<watch::WatchTab>::default(),
        Box::<workbench::WorkbenchTab>::default(),
        Box::<world::WorldTab>::default(),
        Box::<rules::RulesTab>::default(),
        Box::<compare::CompareTab>::default(),
        Box::<race::RaceTab>::default(),
        Box::<versus::VersusTab>::default(),
        Box::<play::PlayTab>::default(),
        Box::<film::FilmTab>::default(),
    ]
}
