//! Opening and saving, away from the drawing thread.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use egui::{Align2, Context, vec2};
use egui_file_dialog::{DialogState, FileDialog};

use super::{
    Action, Actions, Dialog, Draft, Figure, NamedPlayer, Pick, Places, Request, RunAction, ShelfAction, ShellAction,
    Table, actions_to_begin, actions_to_resume,
};
use crate::{
    base::{Result, Seed, Stop, files},
    film::{Reel, Script, save_picture},
    game::{DuelReplay, Replay, Rules},
    lab::{CHECKPOINT, Experiment, Openable, Run, RunRecord, is_run_file, lesson::Notebook, study::Findings},
    play::{Actor, Playback},
    player::SavedPlayer,
    report::hand_in,
    require,
    scene::{Chart, chart::draw_card},
    window::jobs::{Job, JobQueue},
};

/// Jobs that read or write files. They run in order, none is cancelled, and each ends in further actions.
pub struct DiskJobs {
    pub places: Places,
    queue: JobQueue,
    jobs: Vec<Job<Vec<Action>>>,
}

impl DiskJobs {
    pub fn new(places: Places) -> Self {
        Self { places, queue: JobQueue::default(), jobs: Vec::new() }
    }

    pub fn add(&mut self, work: impl FnOnce(&Places) -> Result<Vec<Action>> + Send + 'static) {
        let places = self.places.clone();
        self.follow(self.queue.run(move |_| work(&places)));
    }

    /// Adds one that runs elsewhere.
    pub fn follow(&mut self, job: Job<Vec<Action>>) {
        self.jobs.push(job);
    }

    pub fn long_wait(&self) -> Option<Duration> {
        self.jobs.first()?.long_wait()
    }

    pub fn poll(&mut self, actions: &mut Actions) {
        for answer in Job::take_all(&mut self.jobs) {
            actions.0.extend(answer.unwrap_or_else(|error| vec![error.into()]));
        }
    }

    pub fn wait_for_next(&mut self) -> Option<Result<Vec<Action>>> {
        (!self.jobs.is_empty()).then(|| self.jobs.remove(0).wait())
    }

    /// Waits for them all, and returns the first failure.
    pub fn finish(&mut self) -> Result<()> {
        let outcomes: Vec<_> = self.jobs.drain(..).map(|job| job.wait().map(drop)).collect();
        outcomes.into_iter().collect()
    }
}

/// In `folder`, or in a new one among the user's data.
pub fn create_run(mut experiment: Experiment, folder: Option<PathBuf>, places: &Places) -> Result<Run> {
    experiment.seed.get_or_insert_with(Seed::fresh);
    let folder = folder.unwrap_or_else(|| places.new_run(&experiment.run_name()));
    Run::create(experiment, &folder)
}

/// A challenge's run waits, since its games count.
pub fn actions_to_start(experiment: Experiment, places: &Places) -> Result<Vec<Action>> {
    let training = experiment.challenge.is_none().then(|| RunAction::ToggleTraining.into());
    Ok(std::iter::once(Action::Adopt(create_run(experiment, None, places)?)).chain(training).collect())
}

/// Reads what is left to read of `thing`, and returns the actions that show it.
pub fn actions_to_open(thing: Openable, path: &Path, seed: Seed, places: &Places) -> Result<Vec<Action>> {
    let name = files::short_name(path);
    Ok(match thing {
        Openable::Preset(experiment) => actions_to_start(experiment, places)?,
        Openable::Run(folder) => vec![Action::Adopt(Run::open(&folder)?)],
        Openable::Study(folder) => {
            let studies = Findings::gather(&[folder])?.into_iter();
            studies.map(|study| Dialog::Study(study.into()).into()).collect()
        }
        Openable::Player(saved) => {
            let player = NamedPlayer::of(saved);
            vec![ShelfAction::Hold(player.clone(), None).into(), Pick::Player(player, seed).into()]
        }
        Openable::Replay(replay) => {
            vec![Pick::Replay(Actor::new(name, Playback::of_replay(replay))).into()]
        }
        Openable::Duel(replay) => vec![Request::DuelReplay(replay).into()],
        Openable::Lesson(lesson) => actions_to_begin(*lesson, None, places)?,
        Openable::Notebook(notebook) => actions_to_resume(notebook, places)?,
        Openable::Film(path) => {
            let script = Script::read(&path)?;
            Reel::new(&script, &Stop::default())?;
            vec![Request::Film(script).into()]
        }
        Openable::Rules(rules) => vec![Request::EditRules(rules).into()],
    })
}

/// A file that is wanted for some part of the window, such as a film's music.
#[derive(Clone)]
pub struct FileUse {
    title: &'static str,
    extensions: &'static [&'static str],
    read: Arc<FileReader>,
}

type FileReader = dyn Fn(&Path) -> Result<Action> + Send + Sync;

impl FileUse {
    /// `read` runs away from the drawing thread.
    pub fn ask(
        title: &'static str,
        extensions: &'static [&'static str],
        read: impl Fn(&Path) -> Result<Action> + Send + Sync + 'static,
    ) -> FileAction {
        FileAction::Use(Self { title, extensions, read: Arc::new(read) })
    }
}

/// What a picked path is for. What is to be saved is taken when the user asks, not when they
/// have chosen a place, since training goes on meanwhile.
#[derive(Clone)]
#[allow(clippy::large_enum_variant, reason = "one is asked for at a time")]
pub enum FileAction {
    OpenFile,
    OpenRun,
    OverlayRun,
    Use(FileUse),
    /// With the name to offer.
    SaveRun(String),
    /// From its folder.
    SaveStudy(Draft),
    SaveScript(Script),

    SavePlayer(SavedPlayer),
    SavePreset(Experiment),
    SaveRules(Rules),
    SaveReplay(Replay),
    SaveDuel(DuelReplay),
    SaveTable(Table),
    SaveChart(Chart),
    HandIn(Notebook, Option<Arc<RunRecord>>),
}

impl FileAction {
    pub fn opens(&self) -> bool {
        matches!(self, Self::OpenFile | Self::OpenRun | Self::Use(_))
    }

    fn reads(&self) -> bool {
        self.opens() || matches!(self, Self::OverlayRun)
    }

    pub fn carry_out(self, path: &Path) -> Result<Vec<Action>> {
        require!(self.reads() || !is_run_file(path), "{} belongs to a run; choose another name", path.display());
        let name = files::short_name(path);
        match self {
            Self::OpenFile | Self::OpenRun => {
                return Ok(vec![ShellAction::Open(Openable::read(path)?, path.into(), Seed::fresh()).into()]);
            }
            Self::OverlayRun => return Ok(vec![ShellAction::AddOverlay(RunRecord::read(path)?).into()]),
            Self::Use(wanted) => return Ok(vec![(wanted.read)(path)?]),
            Self::SaveRun(_) => return Ok(vec![RunAction::CopyTo(path.into()).into()]),
            Self::SaveStudy(folder) => files::copy_folder(&folder, path)?,
            Self::SaveScript(script) => files::write_ron(path, &script)?,
            Self::SavePlayer(player) => files::write_ron(path, &player)?,
            Self::SavePreset(experiment) => {
                Experiment { name, student: String::new(), usual: experiment.settings.clone(), ..experiment }
                    .write(path)?
            }
            Self::SaveRules(rules) => files::write_ron(path, &rules.edited(|book| book.name = name)?)?,
            Self::SaveReplay(replay) => files::write_ron(path, &replay)?,
            Self::SaveDuel(replay) => files::write_ron(path, &replay)?,
            Self::HandIn(notebook, run) => files::write_text(path, &hand_in(&notebook, run.as_deref()))?,
            Self::SaveTable(table) => table.save(path)?,
            Self::SaveChart(chart) => save_picture(path, Figure::SIZE, |scene, room| draw_card(scene, room, &chart))?,
        }
        Ok(vec![Action::tell(format!("Saved {}", path.display()))])
    }
}

/// Judged by its name, since a folder may hold many large files.
fn may_open(file: &Path) -> bool {
    let is_private = ["branch.ron", "result.ron", "keys.ron"].iter().any(|name| file.ends_with(name));
    file.ends_with(CHECKPOINT) || (files::has_extension(file, "ron") && !is_private)
}

/// It asks before a file that exists is picked for saving.
pub struct FilePicker {
    dialog: FileDialog,
    purpose: FileAction,
}

impl FilePicker {
    pub fn new(purpose: FileAction, last_folder: Option<PathBuf>, places: &Places) -> Self {
        let page;
        let (title, name) = match &purpose {
            FileAction::OpenFile => ("Open a preset, player, replay, duel, rules, lesson or script", ""),
            FileAction::OpenRun => ("Open a run folder", ""),
            FileAction::OverlayRun => ("Add a run folder to the chart", ""),
            FileAction::Use(wanted) => (wanted.title, ""),
            FileAction::SaveRun(name) => ("Copy the run to a new folder", &**name),
            FileAction::SaveStudy(_) => ("Save the comparison to a new folder", "my-study"),
            FileAction::SaveScript(_) => ("Save the script", "film.ron"),
            FileAction::SavePlayer(_) => ("Save the player", "player.ron"),
            FileAction::SavePreset(_) => ("Save the settings as a preset", "preset.ron"),
            FileAction::SaveRules(_) => ("Save the rules", "rules.ron"),
            FileAction::SaveReplay(_) => ("Save the game as a replay", "replay.ron"),
            FileAction::SaveDuel(_) => ("Save the duel as a replay", "duel.ron"),
            FileAction::HandIn(notebook, _) => {
                page = notebook.file_name() + ".html";
                ("Save the page to hand in", &*page)
            }
            FileAction::SaveTable(_) => ("Export every step as CSV", "chart.csv"),
            FileAction::SaveChart(_) => ("Export the chart as PNG", "chart.png"),
        };
        let wants_run = matches!(purpose, FileAction::OpenRun | FileAction::OverlayRun);
        let folder = Some(places.runs()).filter(|runs| wants_run && runs.is_dir()).or(last_folder);
        let mut dialog = FileDialog::new()
            .title(title)
            .initial_directory(folder.unwrap_or_else(|| std::env::current_dir().unwrap_or_default()))
            .default_file_name(name)
            .anchor(Align2::CENTER_CENTER, vec2(0.0, 0.0))
            .default_size(vec2(760.0, 440.0))
            .show_devices(false);
        if purpose.reads() {
            let name = "What can be opened";
            let extensions = if let FileAction::Use(wanted) = &purpose { Some(wanted.extensions) } else { None };
            let is_openable = move |file: &Path| match extensions {
                Some(known) => known.iter().any(|known| files::has_extension(file, known)),
                None => !wants_run && may_open(file),
            };
            dialog = dialog.add_file_filter(name, Arc::new(is_openable)).default_file_filter(name);
        }
        match purpose {
            FileAction::OpenFile | FileAction::Use(_) => dialog.pick_file(),
            _ if wants_run => dialog.pick_directory(),
            _ => dialog.save_file(),
        }
        Self { dialog, purpose }
    }

    pub fn show(&mut self, context: &Context, actions: &mut Actions) {
        let state = self.dialog.update(context).state();
        actions.when(state != DialogState::Open, ShellAction::CloseDialog);
        if let DialogState::Picked(path) = state {
            actions.push(ShellAction::File(self.purpose.clone(), path));
        }
    }
}
