//! Everything that can be asked of the window. Panels, keys, finished jobs and tests all send these.

use std::{path::PathBuf, sync::Arc};

use super::{
    app::Dialog,
    branches::Relative,
    compare::CompareAction,
    editor::EditorAction,
    family::FamilyAction,
    files::FileAction,
    generation::GenerationAction,
    key_map::KeyMap,
    landscape::LandscapeAction,
    lesson::LessonAction,
    panels::chart::ChartView,
    race::Lineup,
    recorder::RecorderAction,
    runs::RunAction,
    shelf::{NamedPlayer, ShelfKind},
    studio::StudioAction,
    tabs::{PlayAction, Tab, TransportAction},
    versus::VersusAction,
    watch::Pick,
    why::WhyAction,
    workbench::{Workbench, WorkbenchAction},
};
use crate::{
    base::{Error, Result, Seed},
    lab::{Openable, Run, RunRecord},
    player::Player,
};

#[allow(clippy::large_enum_variant, reason = "there are only a few in a frame")]
pub enum Action {
    ShowTab(Tab),
    Present(bool),
    ShowDialog(Dialog),
    CloseDialog,
    Chart(ChartView),
    Recorder(RecorderAction),

    Transport(TransportAction),
    Generation(GenerationAction),
    Family(FamilyAction),
    Landscape(LandscapeAction),
    Compare(CompareAction),
    Lesson(LessonAction),
    Studio(StudioAction),
    /// Whatever is on view.
    AddToFilm,

    /// The setting to preview.
    Focus(&'static str),
    SearchSettings(String),
    /// Opens a player on the workbench, or with a child, the mutation between the two.
    Edit(NamedPlayer, Option<Arc<dyn Player>>),
    OpenWorkbench(Box<Workbench>),
    Workbench(WorkbenchAction),

    Watch(Pick),
    LightChanges(bool),
    /// How many wells the wall has room for.
    WallPlaces(usize),
    WallColumns(usize),
    Race(Lineup),
    /// The same, once a built-in player has been read into this lane.
    RaceWithBuiltIn(Lineup, usize, &'static str),
    RaceMutantOf(NamedPlayer),
    Play(PlayAction),
    Versus(VersusAction),
    Why(WhyAction),
    SetKeys(KeyMap),
    /// Text from the clipboard.
    Paste(String),
    Editor(EditorAction),
    Shelve(ShelfKind, NamedPlayer),
    Unshelve(ShelfKind, usize),
    BreedFromMarked,

    Run(RunAction),
    /// Makes it the run on view, paused.
    Adopt(Run),
    /// Those of the run on view, as they have been read.
    Branches(Vec<Relative>),
    AddOverlay(RunRecord),
    RemoveOverlay(usize),
    ListRecentRuns,
    AskToDelete(Option<PathBuf>),
    DeleteRun(PathBuf),

    /// As on the command line, such as `presets/quickstart`.
    OpenNamed(String),
    /// With the path that it came from, and the seed of a player's game.
    Open(Openable, PathBuf, Seed),
    AskForPath(FileAction),
    File(FileAction, PathBuf),

    Tell(String),
    Fail(Error),
    /// The message with this text.
    Dismiss(String),
}

macro_rules! parts {
    ($($variant:ident($part:ty)),+) => {$(
        impl From<$part> for Action {
            fn from(part: $part) -> Self {
                Self::$variant(part)
            }
        }
    )+};
}

parts!(Recorder(RecorderAction), Transport(TransportAction), Watch(Pick), Play(PlayAction));
parts!(Generation(GenerationAction), Family(FamilyAction));
parts!(Landscape(LandscapeAction), Compare(CompareAction), Lesson(LessonAction), Workbench(WorkbenchAction));
parts!(Studio(StudioAction), Versus(VersusAction), Why(WhyAction));
parts!(Editor(EditorAction), Run(RunAction), Race(Lineup), Fail(Error));

/// What the user has asked for in one frame, in order.
#[derive(Default)]
pub struct Actions(pub Vec<Action>);

impl Actions {
    pub fn push(&mut self, action: impl Into<Action>) {
        self.0.push(action.into());
    }

    /// Adds the action if its control was used.
    pub fn when(&mut self, used: bool, action: impl Into<Action>) {
        if used {
            self.push(action);
        }
    }

    /// Adds the action, or shows why there is none.
    pub fn attempt(&mut self, action: Result<impl Into<Action>>) {
        self.0.push(action.map_or_else(Action::Fail, Into::into));
    }
}
