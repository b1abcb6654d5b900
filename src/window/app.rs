//! The parts of the window's state, and one frame of it.

use std::path::PathBuf;

use egui::Context;

use super::{
    Places,
    action::{Action, Actions},
    compare::SideBySide,
    files::{DiskJobs, FilePicker},
    jobs,
    key_map::{KeyAction, KeyMap},
    layout,
    lesson::LiveLesson,
    messages::Messages,
    panels::{chart::ChartView, recent::RecentRuns},
    preview::Previews,
    recorder::Recorder,
    runs::OpenRuns,
    shelf::Shelves,
    shortcuts, style,
    tabs::{Tab, Tabs},
    workbench::Workbench,
};
use crate::{base::Result, lab::study::Findings};

/// The most time that one frame lets pass in the games, in seconds.
const LONGEST_FRAME: f64 = 0.25;

pub struct App {
    pub(super) runs: OpenRuns,
    pub(super) tabs: Tabs,
    pub(super) previews: Previews,
    pub(super) lesson: Option<LiveLesson>,
    pub(super) shelves: Shelves,
    pub(super) screen: Screen,
    pub(super) messages: Messages,
    pub(super) recorder: Recorder,
    pub(super) disk: DiskJobs,
    was_moving: bool,
}

/// How things are shown.
#[derive(Default)]
pub struct Screen {
    pub presenting: bool,
    pub chart: ChartView,
    /// The words that the settings are searched for.
    pub search: String,
    pub dialog: Option<Dialog>,
    /// Where the file picker opens.
    pub last_folder: Option<PathBuf>,
}

/// Shown over the rest of the window.
pub enum Dialog {
    Help,
    /// With what the next key that is pressed will do.
    Keys(Option<KeyAction>),
    Study(Box<Findings>),
    RecentRuns(RecentRuns),
    FilePicker(Box<FilePicker>),
}

impl App {
    pub fn new(places: Places) -> Self {
        let mut messages = Messages::default();
        let mut tabs = Tabs::default();
        tabs.keys = messages.check(KeyMap::read(&places.keys())).unwrap_or_default();
        Self {
            runs: OpenRuns::default(),
            tabs,
            previews: Previews::default(),
            lesson: None,
            shelves: Shelves::default(),
            screen: Screen::default(),
            messages,
            recorder: Recorder::new(places.clone()),
            disk: DiskJobs::new(places),
            was_moving: false,
        }
    }

    /// Call once, before the first frame.
    pub fn prepare(context: &Context) {
        style::install(context);
        // glibc hands each frame's meshes back to the kernel, and faults them in again, until it has
        // once seen a larger block freed.
        drop(std::hint::black_box(Vec::<u8>::with_capacity(8 << 20)));
    }

    /// One frame. It asks for another only while something moves or an answer is awaited.
    pub fn update(&mut self, context: &Context) {
        let mut actions = Actions::default();
        shortcuts::read(context, &self.tabs, &self.screen, &mut actions);
        self.disk.poll(&mut actions);
        actions.0.extend(self.runs.branches.poll());
        actions.0.extend(self.tabs.studio.poll());
        actions.0.extend(self.tabs.workbench.as_mut().and_then(Workbench::poll));
        self.apply_all(actions);
        self.advance(context);

        let mut actions = Actions::default();
        layout::show(context, self, &mut actions);
        if let Some(Dialog::FilePicker(picker)) = &mut self.screen.dialog {
            picker.show(context, &mut actions);
        }
        let changed = !actions.0.is_empty() || context.input(|input| !input.events.is_empty());
        self.apply_all(actions);

        self.was_moving = self.tabs.is_moving();
        let busy = self.runs.is_busy() || self.recorder.is_busy() || self.messages.any_will_expire();
        if jobs::answer_is_awaited() || self.was_moving || changed || busy {
            context.request_repaint();
        }
    }

    /// Takes in what other threads have done, and lets the time since the last frame pass.
    fn advance(&mut self, context: &Context) {
        self.messages.expire();
        self.runs.poll(context.input(|input| input.pointer.any_down()), &mut self.messages);
        let elapsed = f64::from(context.input(|input| input.unstable_dt)).min(LONGEST_FRAME);
        let seconds = if self.was_moving { elapsed } else { 0.0 };
        let advanced = self.tabs.advance(seconds, self.runs.current.as_ref(), !self.screen.presenting);
        self.messages.check(advanced);
        if let Some(run) = self.runs.current.as_ref().filter(|_| {
            !self.screen.presenting && !matches!(self.tabs.tab(), Tab::Rules | Tab::Edit | Tab::Film | Tab::Versus)
        }) {
            self.messages.check(self.previews.advance(run));
        }
        self.runs.current.iter().for_each(|run| run.permit(self.tabs.generation.permit()));
    }

    fn apply_all(&mut self, actions: Actions) {
        for action in actions.0 {
            let outcome = self.apply(action);
            self.messages.check(outcome);
        }
    }

    /// Saves everything, and waits for that. Returns the folder of the run on view, if it is kept.
    pub fn close(&mut self) -> Result<Option<PathBuf>> {
        let kept = self.runs.close(&mut self.disk);
        let recorded = self.recorder.close();
        let saved = self.disk.finish().and(recorded).and(self.tabs.studio.close(&self.disk.places));
        self.tabs.comparison.take().map_or(Ok(()), SideBySide::close).and(saved).map(|()| kept)
    }

    /// For the command line, which reports a failure before there is a window to show it in.
    pub(super) fn apply_and_wait(&mut self, action: Action) -> Result<()> {
        self.apply(action)?;
        while let Some(actions) = self.disk.wait_for_next() {
            actions?.into_iter().try_for_each(|action| self.apply(action))?;
        }
        Ok(())
    }
}
