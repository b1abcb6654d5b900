//! The one place where actions change the window. What concerns a single part is handed to that part.

use std::{
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use super::{
    App,
    action::Action,
    app::Dialog,
    compare::CompareAction,
    files::{self, FilePicker},
    generation::GenerationAction,
    jobs::Job,
    lesson::{LessonAction, LessonPart, LiveLesson},
    panels::{chart::ChartView, recent::RecentRuns},
    places::same_folder,
    preview::Previews,
    race::Lineup,
    runs::RunAction,
    sharing,
    shelf::NamedPlayer,
    shot::shot_of,
    studio::StudioAction,
    tabs::{Tab, TransportAction},
    versus::VersusAction,
    why::WhyAction,
    workbench::Workbench,
};
use crate::{
    base::{Result, Seed, files::short_name},
    film::Direction,
    lab::{Experiment, Openable, Run, delete_run, find_player},
};

impl App {
    pub(super) fn apply(&mut self, action: Action) -> Result<()> {
        let Self { runs, tabs, previews, shelves, screen, messages, recorder, disk, .. } = self;
        match action {
            Action::ShowTab(tab) => {
                tabs.enter(tab, runs.record())?;
                let has_story = runs.record().is_some_and(|record| record.progress.step > 0);
                if tab == Tab::Film && has_story && !tabs.studio.can_undo() && tabs.studio.directing.is_none() {
                    self.apply(StudioAction::Direct(Direction::STORY_SECONDS).into())?;
                }
            }
            Action::Studio(action) => {
                match action {
                    StudioAction::Direct(_) => runs.keep(),
                    // The shot that was picked stays, to be edited.
                    StudioAction::Seek(_) if tabs.is_playing() => tabs.transport(TransportAction::Toggle),
                    _ => {}
                }
                tabs.studio.apply(action, runs.current.as_ref(), &disk.places)?;
            }
            Action::AddToFilm => {
                let shot = shot_of(tabs, runs.current.as_ref())?;
                let added = move || {
                    vec![StudioAction::Add(shot).into(), Action::Tell("Added to the film, in the Film tab.".into())]
                };
                runs.keep();
                // A shot of the run is read from its folder.
                match &runs.current {
                    Some(run) => {
                        disk.follow(Job::answered_by(run.trainer.between_steps(|run| run.save().map(|()| added()))))
                    }
                    None => disk.add(|_| Ok(added())),
                }
            }
            Action::Present(on) => screen.presenting = on,
            Action::ShowDialog(dialog) => screen.dialog = Some(dialog),
            Action::CloseDialog => screen.dialog = None,
            Action::Chart(view) => screen.chart = view,
            Action::Recorder(action) => recorder.apply(action),

            Action::Generation(action) => tabs.direct_show(action),
            Action::Family(action) => tabs.family.apply(action),
            Action::Landscape(action) => tabs.landscape.apply(action),
            Action::Compare(action) => tabs.compare(action, runs.current.as_ref(), disk)?,
            Action::Lesson(action) => self.guide(action)?,
            Action::Focus(setting) => previews.focus = Some(setting),
            Action::SearchSettings(text) => screen.search = text,
            Action::Edit(original, child) => {
                let settings = runs
                    .current
                    .as_ref()
                    .filter(|run| run.rules.name == original.saved.rules.name)
                    .map(|run| run.settings.clone());
                disk.add(move |_| Ok(vec![Action::OpenWorkbench(Workbench::new(original, child, settings)?.into())]));
            }
            Action::OpenWorkbench(bench) => {
                tabs.workbench = Some(*bench);
                tabs.enter(Tab::Edit, None)?;
            }
            Action::Workbench(action) => tabs.workbench.as_mut().map_or((), |bench| bench.apply(action)),
            Action::Transport(action) => tabs.transport(action),
            Action::Watch(pick) => {
                tabs.watch.pick(pick, runs.status())?;
                tabs.why = Default::default();
                tabs.enter(Tab::Watch, None)?;
            }
            Action::LightChanges(on) => tabs.watch.light_changes = on,
            Action::WallPlaces(places) => tabs.watch.wall.resize(places),
            Action::WallColumns(columns) => tabs.watch.wall.columns = columns,
            Action::Race(lineup) => tabs.start_race(lineup, runs.record())?,
            Action::RaceWithBuiltIn(lineup, lane, name) => {
                disk.add(move |_| Ok(vec![lineup.with(lane, Some(NamedPlayer::built_in(name)?)).into()]));
            }
            Action::RaceMutantOf(parent) => {
                tabs.start_race(
                    Lineup::against_mutant(parent, runs.current.as_ref().map(|run| &run.settings))?,
                    runs.record(),
                )?;
            }
            Action::Play(action) => tabs.play(action),
            Action::Versus(VersusAction::StartWith(matchup, side, name)) => disk.add(move |_| {
                let saved = find_player(&name)?;
                let named = NamedPlayer { name: name.trim_start_matches("players/").into(), saved };
                Ok(vec![VersusAction::Start(matchup.with(side, Some(named))).into()])
            }),
            Action::Versus(action) => tabs.fight(action)?,
            Action::Why(WhyAction::AskBuiltIn(name)) => {
                disk.add(move |_| Ok(vec![WhyAction::Ask(Some(NamedPlayer::built_in(name)?)).into()]))
            }
            Action::Why(action) => tabs.inquire(action),
            Action::SetKeys(keys) => {
                tabs.keys = keys.clone();
                disk.add(move |places| keys.write(&places.keys()).map(|()| Vec::new()));
            }
            Action::Paste(text) => {
                let rules = tabs.on_view().first().map(|game| game.playback().rules.clone());
                disk.add(move |_| Ok(vec![sharing::paste(&text, rules)?]));
            }
            Action::Editor(action) => tabs.edit(action),
            Action::Shelve(shelf, player) => shelves.add(shelf, player),
            Action::Unshelve(shelf, index) => shelves.remove(shelf, index),
            Action::BreedFromMarked => {
                runs.apply(RunAction::BreedFrom(std::mem::take(&mut shelves.parents)), disk)?;
                tabs.watch.following = true;
            }

            Action::Run(action) => {
                if matches!(action, RunAction::ToggleTraining | RunAction::StepOnce) && tabs.generation.past.is_some() {
                    tabs.direct_show(GenerationAction::GoTo(None));
                }
                if let RunAction::Set(setting, _) = action {
                    previews.focus = Some(setting);
                }
                runs.apply(action, disk)?;
            }
            Action::Adopt(run) => self.show_run(run),
            Action::Branches(all) => runs.branches.all = all,
            Action::AddOverlay(record) => runs.add_overlay(record.into()),
            Action::RemoveOverlay(index) => drop(runs.overlays.remove(index)),
            Action::ListRecentRuns => disk.add(|places| {
                let list = RecentRuns { runs: places.recent_runs(), doomed: None };
                Ok(vec![Action::ShowDialog(Dialog::RecentRuns(list))])
            }),
            Action::AskToDelete(folder) => {
                if let Some(Dialog::RecentRuns(list)) = &mut screen.dialog {
                    list.doomed = folder;
                }
            }
            Action::DeleteRun(folder) => {
                runs.release(&folder);
                disk.add(move |_| delete_run(&folder).map(|()| vec![Action::ListRecentRuns]));
            }

            Action::OpenNamed(name) => {
                disk.add(move |_| Ok(vec![Action::Open(Openable::find(&name)?, name.into(), Seed::fresh())]));
            }
            Action::Open(Openable::Run(folder), ..)
                if runs.record().is_some_and(|on_view| same_folder(&on_view.folder, &folder)) =>
            {
                messages.tell("That run is open already");
            }
            Action::Open(thing, path, seed) => {
                if let Openable::Run(folder) = &thing {
                    runs.release(folder);
                }
                disk.add(move |places| files::open(thing, &path, seed, places));
            }
            Action::AskForPath(purpose) => {
                let picker = FilePicker::new(purpose, screen.last_folder.clone(), &disk.places);
                screen.dialog = Some(Dialog::FilePicker(picker.into()));
            }
            Action::File(purpose, path) => {
                screen.last_folder = Some(path.with_file_name(""));
                if !purpose.opens() {
                    runs.keep();
                }
                disk.add(move |_| purpose.carry_out(&path));
            }

            Action::Tell(text) => messages.tell(text),
            Action::Fail(error) => return Err(error),
            Action::Dismiss(text) => messages.dismiss(&text),
        }
        Ok(())
    }

    fn guide(&mut self, action: LessonAction) -> Result<()> {
        match (action, &mut self.lesson, &self.runs.current) {
            (LessonAction::Begin(lesson), ..) => {
                self.lesson = Some(LiveLesson::new(*lesson));
                self.runs.overlays.clear();
            }
            (LessonAction::Guess(guess), Some(live), _) => {
                live.guess = guess;
                live.part = LessonPart::Trying;
            }
            (LessonAction::RunExperiment, Some(live), Some(run)) => {
                live.part = LessonPart::Comparing;
                self.tabs.compare(CompareAction::Try(live.proposal(run)), Some(run), &mut self.disk)?;
            }
            _ => self.lesson = None,
        }
        Ok(())
    }

    fn show_run(&mut self, run: Run) {
        run.notice.iter().for_each(|notice| self.messages.announce(notice.clone()));
        self.lesson.take_if(|live| live.lesson.experiment.name != run.record.experiment.name);
        self.previews = Previews::default();
        self.shelves.parents.clear();
        self.screen.chart = ChartView::of(&run.record);
        self.tabs.follow_new_run(run.record.experiment.method);
        self.runs.adopt(run, &mut self.disk);
    }
}

/// What the command line asks for before the window opens.
impl App {
    /// Trains in `folder`, or in a new one among the user's data.
    pub fn start_run(&mut self, experiment: Experiment, folder: Option<PathBuf>) -> Result<()> {
        self.adopt(files::create_run(experiment, folder, &self.disk.places)?);
        self.train_for(None, None);
        Ok(())
    }

    /// The run of a start with no arguments. It is discarded if it ends young and untouched.
    pub fn start_default_run(&mut self, experiment: Experiment) -> Result<()> {
        if let Some(folder) = self.disk.places.last_run() {
            self.messages.offer(
                format!("Your last run, {}, is under Recent runs in the File menu.", short_name(&folder)),
                folder,
            );
        }
        self.start_run(experiment, None)?;
        self.runs.current.iter_mut().for_each(|run| run.untouched_since = Some(Instant::now()));
        Ok(())
    }

    pub fn adopt(&mut self, run: Run) {
        self.show_run(run);
    }

    pub fn open(&mut self, thing: Openable, path: &Path, seed: Seed) -> Result<()> {
        self.apply_and_wait(Action::Open(thing, path.into(), seed))
    }

    pub fn train_for(&mut self, steps: Option<u64>, time: Option<Duration>) {
        self.runs.current.iter_mut().for_each(|run| run.train_for(steps, time));
    }
}
