//! One frame of the window: the shell, the tab on view, and the bar and dialogs around it.

mod dialog;
mod explainer;
mod file_menu;
mod goal;
mod help;
mod keys;
mod lesson;
mod lessons_menu;
mod limits;
mod messages;
mod pointer;
mod presets;
mod recent;
mod shortcuts;
mod study;
mod top_bar;

use std::{
    any::{Any, TypeId},
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use egui::{CentralPanel, Context, Frame, Rect, Ui};

use super::{
    jobs::answer_is_awaited,
    live_game::Tick,
    shell::{
        Action, Actions, GAP, Look, Margin, Page, Places, Request, SPEEDS, Shell, ShellAction, Tab, actions_to_begin,
        create_run,
    },
    tabs::{self, design::DesignTab, family::FamilyTab, generation::GenerationTab, watch::WatchTab},
    toolkit::style,
};
use crate::{
    base::{Result, Seed, files},
    lab::{Experiment, Lesson, Openable, Run},
    learn::StepKind,
    play::FRAMES_PER_SECOND,
    window::{shell::ChartSubject, tabs::world::WorldTab},
};

/// The most time that one frame lets pass in the games, in seconds.
const LONGEST_FRAME: f64 = 0.25;
/// The longest that replaying moves on the stage may take of one frame.
const STAGE_BUDGET: Duration = Duration::from_millis(6);
const TOP_BAR: f32 = 48.0;

pub struct App {
    pub(super) shell: Shell,
    pub(super) tabs: Vec<Box<dyn Tab>>,
    was_moving: bool,
    /// Whether the last frame still lacked the answer of some job.
    pub(super) is_waiting: bool,
}

pub fn id_of(tab: &dyn Tab) -> TypeId {
    (tab as &dyn Any).type_id()
}

impl App {
    pub fn new(places: Places) -> Self {
        Self {
            shell: Shell::new(places, TypeId::of::<WatchTab>()),
            tabs: tabs::all(),
            was_moving: false,
            is_waiting: false,
        }
    }

    /// Call once, before the first frame.
    pub fn prepare(context: &Context) {
        style::install(context);
        // glibc hands each frame's meshes back to the kernel, and faults them in again, until it has
        // once seen a larger block freed.
        drop(std::hint::black_box(Vec::<u8>::with_capacity(8 << 20)));
    }

    fn place_of(&self, id: TypeId) -> usize {
        self.tabs.iter().position(|tab| id_of(&**tab) == id).expect("every tab is listed")
    }

    pub(super) fn on_view(&self) -> &dyn Tab {
        &*self.tabs[self.place_of(self.shell.on_view)]
    }

    /// One frame. It asks for another only while something moves or an answer is awaited.
    pub fn update(&mut self, context: &Context) {
        let _theme = self.shell.look.enter(context);
        let mut actions = Actions::default();
        shortcuts::read(context, &self.shell, self.on_view(), &mut actions);
        self.shell.disk.poll(&mut actions);
        actions.0.extend(self.shell.runs.branches.poll());
        self.apply_all(actions);
        self.advance(context);

        let mut actions = Actions::default();
        CentralPanel::default().frame(Frame::NONE).show(context, |ui| self.show(ui, &mut actions));
        dialog::show_open_one(context, &mut self.shell, &mut actions);
        let is_filmed = self.shell.recorder.is_rolling();
        messages::show(context, &self.shell.messages, is_filmed, &mut actions);
        if is_filmed {
            pointer::show(context);
            self.shell.recorder.listen(self.on_view().audible());
        } else if let Some(wait) = self.shell.disk.long_wait() {
            messages::show_wait(context, wait);
        }
        self.shell.messages.check(self.shell.look.find_missing_letters(context));
        let changed = !actions.0.is_empty() || context.input(|input| !input.events.is_empty());
        self.apply_all(actions);

        self.was_moving = self.is_moving();
        let Shell { runs, recorder, messages, drafts, .. } = &self.shell;
        let busy = runs.is_busy() || recorder.is_busy() || messages.any_will_expire() || drafts.any_unsaved();
        self.is_waiting = answer_is_awaited();
        if self.is_waiting || self.was_moving || changed || busy {
            context.request_repaint();
        }
    }

    fn show(&self, ui: &mut Ui, actions: &mut Actions) {
        let whole = ui.max_rect();
        if whole.width() < 480.0 || whole.height() < 320.0 {
            return;
        }
        let mut body = whole.shrink(GAP);
        if !self.shell.screen.presenting {
            body.min.y = whole.top() + TOP_BAR;
            top_bar::show(ui, Rect::from_x_y_ranges(body.x_range(), whole.top()..=body.top()), self, actions);
        }
        let mut page = Page::new(ui, body, &self.shell, actions);
        if let Some(live) = &self.shell.lesson {
            let strip = page.cut(Margin::Top, lesson::height(live, body.width()));
            strip.card("lesson", |ui, actions| lesson::show(ui, live, &self.shell, actions));
        }
        self.on_view().show(page);
    }

    pub(super) fn is_moving(&self) -> bool {
        let tab = self.on_view();
        let unseen = self.tabs.iter().any(|other| other.is_moving_unseen() && id_of(&**other) != id_of(tab));
        (self.shell.playing && tab.is_moving()) || unseen || tab.games().iter().any(|game| game.seeking.is_some())
    }

    /// Takes in what other threads have done, and lets the time since the last frame pass.
    fn advance(&mut self, context: &Context) {
        let on_view = self.place_of(self.shell.on_view);
        let shell = &mut self.shell;
        shell.messages.expire();
        shell.drafts.save_if_due(&mut shell.disk);
        shell.runs.poll(context.input(|input| input.pointer.any_down()), &mut shell.messages);
        let elapsed = f64::from(context.input(|input| input.unstable_dt)).min(LONGEST_FRAME);
        let seconds = if self.was_moving { elapsed } else { 0.0 };
        for tab in &mut self.tabs {
            let polled = tab.poll(seconds, shell);
            shell.messages.check(polled);
        }
        let seconds = if shell.playing { seconds } else { 0.0 };
        let tick = Tick {
            seconds,
            frames: seconds * FRAMES_PER_SECOND * SPEEDS[shell.speed],
            handling: shell.keys.handling(shell.gravity),
            controls: &std::mem::take(&mut shell.controls),
            deadline: Instant::now() + STAGE_BUDGET,
        };
        let advanced = self.tabs[on_view].advance(tick, shell);
        shell.messages.check(advanced);
        if let Some(run) = &shell.runs.current {
            shell.messages.check(shell.previews.advance(run));
            shell.messages.check(shell.story.advance(&run.status, shell.screen.chart.subject == ChartSubject::Habits));
        }
        let guided = shell.advance_lesson();
        shell.messages.check(guided);
        let next = std::mem::take(&mut shell.next);
        self.apply_all(next);
    }

    fn apply_all(&mut self, actions: Actions) {
        for action in actions.0 {
            let outcome = self.apply(action);
            self.shell.messages.check(outcome);
        }
    }

    /// The one place where actions change the window.
    pub(super) fn apply(&mut self, action: Action) -> Result<()> {
        match action {
            Action::ShowTab(id) => {
                let tab = self.place_of(id);
                self.shell.playing = true;
                self.tabs[tab].enter(&mut self.shell)?;
                self.shell.on_view = id;
            }
            Action::Tab(work) => work(&mut self.tabs, &mut self.shell)?,
            Action::Request(request) => {
                self.tabs.iter_mut().try_for_each(|tab| tab.answer(&request, &mut self.shell))?
            }
            Action::Transport(action) => {
                let tab = self.place_of(self.shell.on_view);
                self.shell.transport(action, &mut *self.tabs[tab]);
            }
            Action::AddToFilm => {
                let shot = self.on_view().shot(&self.shell)?;
                self.shell.add_to_film(shot);
            }
            Action::Adopt(run) => self.adopt(run)?,
            Action::Shell(action) => self.shell.apply(action)?,
            Action::Fail(error) => return Err(error),
        }
        std::mem::take(&mut self.shell.next).0.into_iter().try_for_each(|action| self.apply(action))
    }

    /// Makes `run` the one on view, paused.
    pub fn adopt(&mut self, run: Run) -> Result<()> {
        match run.record.experiment.method.step_kind {
            _ if self.shell.shows::<DesignTab>()
                || self.shell.shows::<FamilyTab>()
                || self.shell.shows::<WorldTab>() =>
            {
                self.shell.playing = true
            }
            _ if run.record.experiment.islands_at(run.record.progress.step + 1).len() > 1 => {
                self.shell.show::<WorldTab>(true)
            }
            StepKind::Generation => self.shell.show::<GenerationTab>(true),
            StepKind::Practice => self.shell.show::<WatchTab>(true),
        }
        self.shell.adopt(run);
        self.apply(Request::NewRun.into())
    }

    /// Saves everything, and waits for that. Returns the folder of the run on view, if it is kept.
    pub fn close(&mut self) -> Result<Option<PathBuf>> {
        // A tab may take long to finish its work, and a user who will not wait must lose nothing else.
        let kept = self.shell.close();
        let closed: Vec<_> = self.tabs.iter_mut().map(|tab| tab.close(&mut self.shell)).collect();
        closed.into_iter().chain([self.shell.disk.finish()]).collect::<Result<()>>().and(kept)
    }
}

/// What the command line asks for before the window opens.
impl App {
    /// Trains in `folder`, or in a new one among the user's data.
    pub fn start_run(&mut self, experiment: Experiment, folder: Option<PathBuf>) -> Result<()> {
        let steps = experiment.challenge.as_ref().map(|_| 0);
        self.adopt(create_run(experiment, folder, &self.shell.disk.places)?)?;
        self.train_for(steps, None);
        Ok(())
    }

    /// The run of a start with no arguments. It is discarded if it ends young and untouched.
    pub fn start_default_run(&mut self, experiment: Experiment) -> Result<()> {
        if let Some(folder) = self.shell.disk.places.last_run() {
            let text = format!("Your last run, {}, is under Recent runs in the File menu.", files::short_name(&folder));
            self.shell.messages.offer(text, "Open it", move || Action::open_run(&folder));
        }
        self.start_run(experiment, None)?;
        self.shell.runs.current.iter_mut().for_each(|run| run.untouched_since = Some(Instant::now()));
        Ok(())
    }

    pub fn start_lesson(&mut self, lesson: Lesson, folder: Option<PathBuf>) -> Result<()> {
        self.apply_and_wait(ShellAction::Job(Box::new(|places| actions_to_begin(lesson, folder, places))).into())
    }

    /// For this start only.
    pub fn use_theme(&mut self, name: &str) -> Result<()> {
        Look::find(name).map(|look| self.shell.look = look)
    }

    pub fn open(&mut self, thing: Openable, path: &Path, seed: Seed) -> Result<()> {
        self.apply_and_wait(ShellAction::Open(thing, path.into(), seed).into())
    }

    pub fn train_for(&mut self, steps: Option<u64>, time: Option<Duration>) {
        self.shell.runs.current.iter_mut().for_each(|run| run.train_for(steps, time));
    }

    /// It returns a failure, since there is no window yet to show one in.
    pub(super) fn apply_and_wait(&mut self, action: Action) -> Result<()> {
        self.apply(action)?;
        while let Some(actions) = self.shell.disk.wait_for_next() {
            actions?.into_iter().try_for_each(|action| self.apply(action))?;
        }
        Ok(())
    }
}
