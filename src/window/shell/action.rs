//! Everything that can be asked of the window. Panels, keys, finished jobs and tests all send these.

use std::{
    any::{Any, TypeId},
    path::{Path, PathBuf},
};

use super::{
    ChartView, Dialog, FileAction, KeyMap, LessonAction, Lineup, Look, Matchup, Pace, Pick, Places, Proposal,
    RecorderAction, Relative, Request, RunAction, ShelfAction, Shell, Stored, Tab, TabAction, TransportAction,
};
use crate::{
    base::{Error, Result, Seed},
    lab::{Openable, Run, RunRecord},
};

#[allow(clippy::large_enum_variant, reason = "there are only a few in a frame")]
pub enum Action {
    ShowTab(TypeId),
    /// One of a tab's own, made from a [`TabAction`].
    Tab(TabWork),
    Request(Request),
    Transport(TransportAction),
    /// Whatever is on view.
    AddToFilm,
    /// Makes it the run on view, paused.
    Adopt(Run),
    Shell(ShellAction),
    Fail(Error),
}

type TabWork = Box<dyn FnOnce(&mut [Box<dyn Tab>], &mut Shell) -> Result<()> + Send>;
pub type DiskWork = Box<dyn FnOnce(&Places) -> Result<Vec<Action>> + Send>;

/// What the shell carries out with no tab's help.
#[allow(clippy::large_enum_variant, reason = "there are only a few in a frame")]
pub enum ShellAction {
    Present(bool),
    ShowDialog(Dialog),
    /// Shows how the run on view works.
    Explain,
    CloseDialog,
    Chart(ChartView),
    /// The setting to preview.
    Focus(&'static str),
    SearchSettings(String),
    Recorder(RecorderAction),
    Lesson(LessonAction),
    SetKeys(KeyMap),
    SetLook(Look),
    CopyPicture(egui::ColorImage),
    Shelf(ShelfAction),

    Run(RunAction),
    Pace(Pace),
    /// A past step, or with `None` the newest again.
    GoTo(Option<u64>),
    /// Those of the run on view, as they have been read.
    Branches(Vec<Relative>),
    AddOverlay(RunRecord),
    RemoveOverlay(usize),

    ListRecent,
    AskToDelete(Option<PathBuf>),
    Delete(Stored),
    /// With the path that it came from, and the seed of a player's game.
    Open(Openable, PathBuf, Seed),
    AskForPath(FileAction),
    File(FileAction, PathBuf),
    Job(DiskWork),

    Tell(String),
    /// The message with this text.
    Dismiss(String),
}

impl Action {
    pub fn show<T: Tab>() -> Self {
        Self::ShowTab(TypeId::of::<T>())
    }

    pub fn tell(text: impl Into<String>) -> Self {
        ShellAction::Tell(text.into()).into()
    }

    /// The action that `work` comes to, away from the drawing thread.
    pub fn after<A: Into<Self>>(work: impl FnOnce() -> Result<A> + Send + 'static) -> Self {
        ShellAction::Job(Box::new(|_| Ok(vec![work()?.into()]))).into()
    }

    /// `name` is as on the command line, such as `presets/quickstart`.
    pub fn open_named(name: String) -> Self {
        Self::after(move || Ok(ShellAction::Open(Openable::find(&name)?, name.into(), Seed::fresh())))
    }

    pub fn open_run(folder: &Path) -> Self {
        ShellAction::Open(Openable::Run(folder.into()), folder.into(), Seed(0)).into()
    }
}

impl<A: TabAction> From<A> for Action {
    fn from(action: A) -> Self {
        Self::Tab(Box::new(|tabs, shell| {
            let tab = tabs.iter_mut().find_map(|tab| (&mut **tab as &mut dyn Any).downcast_mut());
            action.apply(tab.expect("every tab is listed"), shell)
        }))
    }
}

macro_rules! wrap {
    ($($part:ty => $wrap:expr,)+) => {$(
        impl From<$part> for Action {
            fn from(part: $part) -> Self {
                $wrap(part).into()
            }
        }
    )+};
}

wrap! {
    Request => Self::Request,
    TransportAction => Self::Transport,
    ShellAction => Self::Shell,
    Error => Self::Fail,
    Pick => Request::Watch,
    Lineup => Request::Race,
    Matchup => Request::Duel,
    Proposal => Request::Compare,
    Dialog => ShellAction::ShowDialog,
    FileAction => ShellAction::AskForPath,
    RecorderAction => ShellAction::Recorder,
    LessonAction => ShellAction::Lesson,
    ShelfAction => ShellAction::Shelf,
    RunAction => ShellAction::Run,
}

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

    /// Adds the action if there is one.
    pub fn maybe(&mut self, action: Option<impl Into<Action>>) {
        self.0.extend(action.map(Into::into));
    }

    /// Adds the action, or shows why there is none.
    pub fn attempt(&mut self, action: Result<impl Into<Action>>) {
        self.0.push(action.map_or_else(Action::Fail, Into::into));
    }
}
