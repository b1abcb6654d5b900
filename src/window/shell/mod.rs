//! What all tabs share: the run, the chosen player, files, jobs and messages. It knows of tabs only by their trait.

mod action;
mod attempt;
mod audible;
mod branches;
mod drafts;
mod explainer;
mod faces;
mod figure;
mod files;
mod key_map;
mod lesson;
mod library;
mod lineup;
mod live_run;
mod look;
mod messages;
mod page;
mod places;
mod preview;
mod proposal;
mod recorder;
mod request;
mod runs;
mod screen;
mod sharing;
mod shelf;
mod shot;
mod story;
mod tab;
mod transport;

use std::{any::TypeId, path::PathBuf, sync::Arc};

use crate::{
    base::{Result, names},
    game::Rules,
    lab::{Openable, Run, lineage::Population},
    play::Control,
};

pub use self::{
    action::{Action, Actions, DiskWork, ShellAction},
    attempt::Attempt,
    audible::Audible,
    branches::{Branches, Relative},
    drafts::{Draft, Drafts},
    explainer::Explainer,
    faces::Faces,
    figure::{Figure, Table},
    files::{DiskJobs, FileAction, FilePicker, FileUse, actions_to_open, actions_to_start, create_run},
    key_map::{ALT, CTRL, KeyAction, KeyMap, LONGEST_WAIT, NAMELESS, SHIFT},
    lesson::{LessonAction, LiveLesson, actions_to_begin, actions_to_resume},
    library::Library,
    lineup::{Lineup, Matchup},
    live_run::LiveRun,
    look::{Look, theme_entries},
    messages::{Message, Messages},
    page::{GAP, Margin, Page},
    places::{Places, Stored, same_folder, timed, timed_entries, untimed, write_anywhere},
    preview::{Preview, PreviewKind, Previews, probe},
    proposal::Proposal,
    recorder::{Recorder, RecorderAction},
    request::{Pick, Request},
    runs::{MOST_OVERLAYS, OpenRuns, RunAction},
    screen::{ChartSubject, ChartView, Dialog, Screen},
    sharing::{copy_card, copy_chart, copy_fumen, paste_fumen},
    shelf::{NamedPlayer, Shelf, ShelfAction, unused_name},
    shot::{nothing_to_film, shot_of, shot_of_games, shot_of_run},
    story::Story,
    tab::{Tab, TabAction},
    transport::{HUMAN_SPEED, Pace, SPEEDS, TransportAction, USUAL_SPEED},
};

pub struct Shell {
    pub runs: OpenRuns,
    pub pace: Pace,
    /// Whether the tab on view wants generations to pass more quickly than the show has them.
    pub is_hurried: bool,
    /// The step that the user has gone back to.
    pub past: Option<u64>,
    /// The generation that is being played out on view, which training may be ahead of.
    pub generation: Option<Arc<Population>>,
    /// The player that was watched last.
    pub chosen: Option<NamedPlayer>,
    pub shelf: Shelf,
    pub faces: Faces,
    pub story: Story,
    pub previews: Previews,
    pub lesson: Option<LiveLesson>,
    pub library: Library,

    /// Whether the games on view are running.
    pub playing: bool,
    /// An index into [`SPEEDS`].
    pub speed: usize,
    /// Rows a second, for a person.
    pub gravity: f64,
    pub keys: KeyMap,
    /// A person's keys since the last frame.
    pub controls: Vec<Control>,

    pub on_view: TypeId,
    pub screen: Screen,
    pub look: Look,
    pub messages: Messages,
    pub recorder: Recorder,
    pub disk: DiskJobs,
    pub drafts: Drafts,
    /// What is to be done after the action in hand.
    pub next: Actions,
}

impl Shell {
    pub fn new(places: Places, on_view: TypeId) -> Self {
        let mut messages = Messages::default();
        let (keys, mistakes) = KeyMap::read(&places.keys());
        mistakes.into_iter().for_each(|mistake| messages.fail(mistake));
        let mut disk = DiskJobs::new(places.clone());
        disk.add(|places| Ok(Shelf::read(places)));
        disk.add(Library::read);
        Self {
            runs: OpenRuns::default(),
            pace: Pace::default(),
            is_hurried: false,
            past: None,
            generation: None,
            chosen: None,
            shelf: Shelf::default(),
            faces: Faces::default(),
            story: Story::default(),
            previews: Previews::default(),
            lesson: None,
            library: Library::default(),
            playing: true,
            speed: USUAL_SPEED,
            gravity: 2.0,
            keys,
            controls: Vec::new(),
            on_view,
            screen: Screen::default(),
            look: messages.check(Look::last_chosen(&places)).unwrap_or_default(),
            messages,
            recorder: Recorder::new(places),
            disk,
            drafts: Drafts::default(),
            next: Actions::default(),
        }
    }

    pub fn run(&self) -> Option<&LiveRun> {
        self.runs.current.as_ref()
    }

    /// Brings a tab on view.
    pub fn show<T: Tab>(&mut self, playing: bool) {
        self.on_view = TypeId::of::<T>();
        self.playing = playing;
    }

    pub fn shows<T: Tab>(&self) -> bool {
        self.on_view == TypeId::of::<T>()
    }

    pub fn champion(&self) -> Option<NamedPlayer> {
        let run = self.runs.status()?;
        run.record.named_champion(&run.lineage.tree).map(NamedPlayer::of)
    }

    /// Who may give hints: the chosen player, or else a strong one.
    pub fn advisers(&self) -> impl Iterator<Item = NamedPlayer> + use<> {
        self.chosen.clone().into_iter().chain(std::iter::once("dt20").flat_map(NamedPlayer::built_in))
    }

    /// The rules that an empty tab starts from.
    pub fn usual_rules(&self) -> Result<Rules> {
        self.chosen.as_ref().map_or_else(|| Rules::find("rules/classic"), |named| Ok(named.saved.rules.clone()))
    }

    /// Makes `run` the one on view, paused.
    pub fn adopt(&mut self, run: Run) {
        run.notice.iter().for_each(|notice| self.messages.announce(notice.clone()));

        self.previews = Previews::default();
        self.story = Story::default();
        self.past = None;
        self.generation = None;
        self.screen.chart = ChartView::of(&run.record);
        self.runs.adopt(run, &mut self.disk);
        self.follow_new_run();
    }

    pub fn apply(&mut self, action: ShellAction) -> Result<()> {
        let Self { runs, previews, screen, messages, disk, drafts, .. } = self;
        match action {
            ShellAction::Present(on) => screen.presenting = on,
            ShellAction::ShowDialog(dialog) => screen.dialog = Some(dialog),
            ShellAction::Explain => {
                screen.dialog = Some(Dialog::Explainer(Explainer::start(runs.current.as_ref())?.into()));
            }
            ShellAction::CloseDialog => screen.dialog = None,
            ShellAction::Chart(view) => screen.chart = view,
            ShellAction::Focus(setting) => previews.focus = Some(setting),
            ShellAction::SearchSettings(text) => screen.search = text,
            ShellAction::Recorder(action) => self.recorder.apply(action),
            ShellAction::Lesson(action) => self.guide(action)?,
            ShellAction::SetKeys(keys) => {
                self.keys = keys.clone();
                disk.add(move |places| keys.write(&places.keys()));
            }
            ShellAction::SetLook(look) => {
                let name = look.name.clone();
                disk.add(move |places| write_anywhere(&places.theme(), &name).map(|()| Vec::new()));
                self.look = look;
            }
            ShellAction::CopyPicture(picture) => screen.copied = Some(picture),
            ShellAction::Shelf(action) => self.shelve(action),

            ShellAction::Run(action) => {
                match action {
                    RunAction::ToggleTraining | RunAction::StepOnce if self.past.take().is_some() => {
                        self.playing = true
                    }
                    RunAction::Set(setting, _) => previews.focus = Some(setting),

                    RunAction::MoveTo(ref island, ref rules) if let Some(run) = &runs.current => {
                        if let Err(refusal) = run.planned_with(vec![run.move_to(island, rules.clone())]) {
                            let rules = rules.clone();
                            let restart = move || RunAction::RestartIn(rules.clone(), None).into();
                            let text = names::capitalised(&refusal.to_string()) + ".";
                            messages.offer(text, "Start a new run there", restart);
                            return Ok(());
                        }
                    }
                    _ => {}
                }
                let is_a_release = matches!(action, RunAction::Release(..));
                runs.apply(action, disk)?;
                if is_a_release {
                    screen.chart.subject = ChartSubject::Shares;
                }
            }
            ShellAction::Pace(pace) => self.pace = pace,
            ShellAction::GoTo(step) => (self.past, self.playing) = (step, true),
            ShellAction::Branches(all) => runs.branches.all = all,
            ShellAction::AddOverlay(record) => runs.add_overlay(record.into()),
            ShellAction::RemoveOverlay(index) => drop(runs.overlays.remove(index)),

            ShellAction::ListRecent => {
                drafts.save(disk);
                disk.add(|places| Ok(vec![Dialog::Recent(places.recent(), None).into()]));
            }
            ShellAction::AskToDelete(path) => {
                if let Some(Dialog::Recent(_, doomed)) = &mut screen.dialog {
                    *doomed = path;
                }
            }
            ShellAction::Delete(stored) => {
                runs.release(&stored.path);
                disk.add(move |_| stored.delete().map(|()| vec![ShellAction::ListRecent.into()]));
            }
            ShellAction::Open(Openable::Run(folder), ..)
                if runs.record().is_some_and(|on_view| same_folder(&on_view.folder, &folder)) =>
            {
                messages.tell("That run is open already");
            }
            ShellAction::Open(thing, path, seed) => {
                if let Openable::Run(folder) = &thing {
                    runs.release(folder);
                }
                if let Openable::Notebook(notebook) = &thing
                    && runs.record().is_some_and(|it| same_folder(&it.folder, &notebook.run))
                {
                    drafts.save(disk);
                    runs.close(disk);
                }
                disk.add(move |places| actions_to_open(thing, &path, seed, places));
            }
            ShellAction::AskForPath(purpose) => {
                let picker = FilePicker::new(purpose, screen.last_folder.clone(), &disk.places);
                screen.dialog = Some(Dialog::FilePicker(picker.into()));
            }
            ShellAction::File(purpose, path) => {
                screen.last_folder = Some(path.with_file_name(""));
                if !purpose.opens() {
                    runs.keep();
                }
                disk.add(move |_| purpose.carry_out(&path));
            }
            ShellAction::Job(work) => disk.add(work),

            ShellAction::Tell(text) => messages.tell(text),
            ShellAction::Dismiss(text) => messages.dismiss(&text),
        }
        Ok(())
    }

    /// Saves everything, and waits for that. Returns the folder of the run on view, if it is kept.
    pub fn close(&mut self) -> Result<Option<PathBuf>> {
        self.keep_notebook();
        self.drafts.save(&mut self.disk);
        let kept = self.runs.close(&mut self.disk);
        let recorded = self.recorder.close();
        self.disk.finish().and(recorded).map(|()| kept)
    }
}
