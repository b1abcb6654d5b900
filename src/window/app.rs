use std::{
    path::PathBuf,
    sync::mpsc::Receiver,
    time::{Duration, Instant},
};

use egui::{CentralPanel, Context, Frame};

use super::{
    Places,
    editor::Editor,
    files::Picker,
    lanes::{Lane, Named, Race, Tick},
    layout,
    messages::Messages,
    panels::{self, chart::ChartPanel, transport::SPEEDS},
    recorder::Recorder,
    session::{Overlay, Session},
    shortcuts, style,
    watch::Watch,
};
use crate::{
    base::{Result, Seed},
    film::Pixmap,
    lab::{Openable, Trainer, study::Findings},
    play::{Actor, Control, FRAMES_PER_SECOND},
    player::SavedPlayer,
};

/// The longest that the games on the stage may take of one frame.
const STAGE_BUDGET: Duration = Duration::from_millis(6);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mode {
    Watch,
    Race,
    Play,
    Rules,
}

/// Everything that the window knows.
pub struct App {
    pub mode: Mode,
    pub session: Option<Session>,
    pub watch: Watch,
    pub race: Option<Race>,
    pub play: Option<Lane>,
    pub editor: Option<Editor>,
    /// Players that were pinned or opened.
    pub pinned: Vec<Named>,
    pub overlays: Vec<Overlay>,
    pub study: Option<Findings>,
    pub messages: Messages,
    /// Whether the games on view are running.
    pub playing: bool,
    pub presenting: bool,
    pub wall_columns: usize,
    /// The least time that a step of training takes.
    pub pace: Duration,
    /// Marked to be the parents of a generation.
    pub(super) parents: Vec<Named>,
    /// An index into `SPEEDS`.
    pub(super) speed: usize,
    /// Rows a second, when a person plays.
    pub(super) gravity: f64,
    pub(super) hints: bool,
    pub(super) help: bool,
    pub(super) recent: Option<panels::recent::RecentRuns>,
    pub(super) chart: ChartPanel,
    pub(super) recorder: Recorder,
    pub(super) picker: Option<Picker>,
    pub(super) last_folder: PathBuf,
    pub(super) places: Places,
    /// A copy of the run that is being made, and whether to go on in it.
    pub(super) copying: Option<(Receiver<Result<PathBuf>>, bool)>,
    /// How far the games move in this frame.
    pub(super) seconds: f64,
    /// Trainers that have been told to stop, and are saving.
    pub(super) retiring: Vec<Trainer>,
    was_moving: bool,
    /// The last failure of an outside bot that the user was told of.
    bot_fault: Result<()>,
}

impl App {
    pub fn new(places: Places) -> Self {
        Self {
            mode: Mode::Watch,
            session: None,
            watch: Watch::default(),
            race: None,
            play: None,
            editor: None,
            pinned: Vec::new(),
            overlays: Vec::new(),
            study: None,
            messages: Messages::default(),
            playing: true,
            presenting: false,
            wall_columns: 5,
            pace: Duration::from_secs(1),
            parents: Vec::new(),
            speed: panels::transport::USUAL_SPEED,
            gravity: 2.0,
            hints: false,
            help: false,
            recent: None,
            chart: ChartPanel::default(),
            recorder: Recorder::default(),
            picker: None,
            last_folder: std::env::current_dir().unwrap_or_default(),
            places,
            copying: None,
            seconds: 0.0,
            retiring: Vec::new(),
            was_moving: false,
            bot_fault: Ok(()),
        }
    }

    /// Call once, before the first frame.
    pub fn prepare(context: &Context) {
        style::install(context);
        // glibc hands each frame's meshes back to the kernel, and faults them in again, until it has
        // once seen a larger block freed.
        drop(std::hint::black_box(Vec::<u8>::with_capacity(8 << 20)));
    }

    /// One frame. It asks for another only while something moves.
    pub fn update(&mut self, context: &Context) {
        let controls = shortcuts::read(self, context);
        let (elapsed, pointer_down) =
            context.input(|input| (f64::from(input.unstable_dt).min(0.25), input.pointer.any_down()));
        self.seconds = if self.playing && self.was_moving { elapsed } else { 0.0 };
        self.poll(pointer_down);
        self.advance(&controls);

        CentralPanel::default().frame(Frame::NONE).show(context, |ui| layout::show(self, ui));
        panels::study::show(self, context);
        panels::help::show(self, context);
        panels::recent::show(self, context);
        self.show_picker(context);
        if let Some(folder) = self.messages.show(context) {
            let opened = self.open(Openable::Run(folder.clone()), &folder, Seed(0));
            self.messages.check(opened);
        }

        self.was_moving = self.is_moving();
        if self.was_moving || context.input(|input| !input.events.is_empty()) {
            context.request_repaint();
        }
    }

    fn is_moving(&self) -> bool {
        let training =
            self.session.as_ref().is_some_and(Session::is_busy) || self.copying.is_some() || !self.retiring.is_empty();
        let step = self.session.as_ref().map_or(0, |session| session.record().progress.step);
        let catching_up =
            self.overlays.iter().any(|overlay| overlay.trainer.is_some() && overlay.record.progress.step < step);
        training
            || catching_up
            || (self.playing && self.mode != Mode::Rules)
            || self.watch.seeking.is_some()
            || self.recorder.is_busy()
    }

    fn poll(&mut self, pointer_down: bool) {
        if let Some(session) = &mut self.session {
            session.poll(pointer_down, &mut self.messages);
            self.watch.direct(&session.status, if self.mode == Mode::Watch { self.seconds } else { 0.0 });
        }
        self.poll_other_runs();
        let fault = self.pinned.iter().try_for_each(|named| named.saved.player.fault());
        if fault != self.bot_fault {
            self.messages.check(fault.clone());
            self.bot_fault = fault;
        }
    }

    fn advance(&mut self, controls: &[Control]) {
        let frames = self.seconds * FRAMES_PER_SECOND * SPEEDS[self.speed];
        let tick = Tick {
            seconds: self.seconds,
            frames,
            gravity: self.gravity,
            controls,
            deadline: Instant::now() + STAGE_BUDGET,
        };
        match self.mode {
            Mode::Watch => self.watch.advance(frames, tick.deadline),
            Mode::Race => self.race.iter_mut().for_each(|race| race.advance(tick)),
            Mode::Play => self.play.iter_mut().for_each(|lane| lane.advance(tick)),
            Mode::Rules => {}
        }
    }

    pub(super) fn person_is_playing(&self) -> bool {
        let steered = |lane: &Lane| lane.pilot.is_some() && lane.is_on();
        match self.mode {
            Mode::Race => self.race.iter().flat_map(|race| &race.lanes).any(steered),
            Mode::Play => self.play.iter().any(steered),
            _ => false,
        }
    }

    /// The player on the stage of the Watch tab.
    pub(super) fn watched(&self) -> Option<Named> {
        let Actor { title, playback } = self.watch.actor.as_ref()?;
        let about = self
            .watch
            .subject
            .as_ref()
            .zip(self.session.as_ref())
            .map(|(_, session)| session.record().experiment.run_name());
        let about = about.map_or(title.clone(), |run| format!("{title} of {run}"));
        Some(Named {
            name: title.clone(),
            saved: SavedPlayer::new(about, playback.rules.clone(), playback.player()?.clone()),
        })
    }

    pub(super) fn pin(&mut self, player: Named) {
        player.put_on(&mut self.pinned);
    }

    /// Call after each frame is drawn.
    pub fn capture(&mut self, screen: impl Fn() -> Option<Pixmap>) {
        self.recorder.capture(&self.places, &mut self.messages, screen);
    }

    /// The time filmed, when the top bar is not there to show it.
    pub(super) fn hidden_recording_light(&self) -> Option<String> {
        self.recorder.elapsed().filter(|_| self.presenting)
    }
}
