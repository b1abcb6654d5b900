//! The Film tab: a script, with its preview and its export. A cut that nobody has edited follows the run.

mod cue_form;
mod export;
mod fields;
mod film_form;
mod panel;
mod preview;
mod shot_form;
mod strip;

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
};

use self::{export::LiveExport, preview::FilmPreview};
use crate::{
    base::{Error, Result, Stop},
    film::{Container, Direction, Script, Size, director, sound::Speaker},
    lab::RunAddress,
    view::shot::Shot,
    window::{
        jobs::{Job, JobQueue},
        live_game::Tick,
        shell::{Action, Draft, Page, Places, Request, Shell, Tab, TabAction, same_folder},
    },
};

const SHAPES: [(&str, Size); 4] = [
    ("Wide", Size { width: 1_920, height: 1_080 }),
    ("Wide, 720p", Size { width: 1_280, height: 720 }),
    ("Square", Size { width: 1_080, height: 1_080 }),
    ("Upright", Size { width: 1_080, height: 1_920 }),
];
const DRAFT: &str = "Your film.ron";

#[allow(clippy::large_enum_variant, reason = "there are only a few in a frame")]
pub enum FilmAction {
    /// Has the director cut the run on view to this many seconds, or else to the length of its story.
    Direct(Option<f64>),
    /// The user's last film of the run on view has been looked for.
    Restore(Option<Script>),
    Replace(usize, Shot),
    /// The same for each letter that is typed. One Undo takes them all back.
    Reword(usize, Shot),
    /// Gives a shot a voice, or takes it away.
    Voice(usize, Option<PathBuf>),
    /// Changes what is the whole film's, such as its theme.
    Change(Box<dyn FnOnce(&mut Script) + Send>),
    /// Puts a shot at this place in the film.
    Insert(usize, Shot),
    Move(usize, usize),
    Choose(usize),
    /// Whether the side shows the whole film's settings, in place of the chosen shot's.
    ShowWhole(bool),
    /// The command of a speech program. It is never saved, since no file may name a program.
    Speaker(String),
    Delete(usize),
    Undo,
    Seek(f64),
    Shape(Size),
    Export(Container),
    Poster,
    Cancel,
}

/// Where a script came from.
#[derive(Clone, Default, PartialEq)]
enum Origin {
    #[default]
    Nowhere,
    /// The director's cut of the run as it stood at `step`.
    Cut {
        step: u64,
        seconds: Option<f64>,
    },
    File,
    Edited(Draft),
}

#[derive(Default)]
pub struct FilmTab {
    pub script: Script,
    origin: Origin,
    earlier: Vec<(Script, Origin)>,
    /// The shot whose words were the last thing changed.
    rewording: Option<usize>,
    size: Option<Size>,
    shows_whole: bool,
    speaker: Option<(String, Speaker)>,
    pub preview: FilmPreview,
    export: Option<LiveExport>,
    directing: Option<Job<(Script, Origin)>>,
    /// The step at which a film was last sought unasked, so that one that fails is not sought again.
    sought: Option<u64>,
}

impl TabAction for FilmAction {
    type Tab = FilmTab;

    fn apply(self, tab: &mut FilmTab, shell: &mut Shell) -> Result<()> {
        match self {
            Self::Direct(seconds) => tab.direct(seconds, shell)?,
            Self::Restore(_) if tab.origin != Origin::Nowhere => {}
            Self::Restore(Some(script)) => tab.replace(script, Origin::File, shell),
            Self::Restore(None) => tab.direct(None, shell)?,
            Self::Replace(index, shot) => {
                shot.check()?;
                tab.edit(shell, |shots| shots[index] = shot);
            }
            Self::Voice(index, voice) => {
                tab.edit(shell, |shots| shots.get_mut(index).into_iter().for_each(|shot| shot.voice = voice.clone()))
            }
            Self::Change(change) => tab.change(shell, change),
            Self::Insert(index, shot) => {
                tab.edit(shell, |shots| shots.insert(index, shot));
                tab.choose(index, shell);
            }
            Self::Choose(index) => tab.choose(index, shell),
            Self::ShowWhole(whole) => tab.shows_whole = whole,
            Self::Speaker(command) if command.trim().is_empty() => tab.speaker = None,
            Self::Speaker(command) => tab.speaker = Some((command.clone(), command.parse()?)),
            Self::Poster => {
                let (script, size) = (tab.script.clone(), tab.size());
                shell.disk.add(move |places| export::poster(&script, size, places));
            }
            Self::Reword(index, shot) => {
                let goes_on = tab.rewording == Some(index);
                tab.edit(shell, |shots| shots[index] = shot);
                tab.earlier.pop_if(|_| goes_on);
                tab.rewording = Some(index);
            }
            Self::Move(from, to) => {
                tab.edit(shell, |shots| {
                    let shot = shots.remove(from);
                    shots.insert(to, shot);
                });
                tab.choose(to, shell);
            }
            Self::Delete(index) => tab.edit(shell, |shots| drop(shots.remove(index))),
            Self::Undo => tab.earlier.pop().into_iter().for_each(|(script, origin)| _ = tab.set(script, origin, shell)),
            Self::Seek(time) => {
                // The shot that was picked stays, to be edited.
                shell.playing = false;
                tab.preview.go_to(time);
            }
            Self::Shape(size) => {
                let was_upright = tab.is_upright();
                tab.size = Some(size);
                // An upright frame gets a short, unless the cut has been edited.
                if let Origin::Cut { seconds, .. } = tab.origin
                    && tab.is_upright() != was_upright
                {
                    tab.direct(seconds, shell)?;
                }
            }
            Self::Export(container) => {
                let speaker = tab.speaker.clone().map(|(_, speaker)| speaker);
                let places = shell.disk.places.clone();
                tab.export = Some(LiveExport::start(tab.script.clone(), speaker, tab.size(), container, places));
            }
            Self::Cancel => tab.export = None,
        }
        Ok(())
    }
}

impl FilmTab {
    fn size(&self) -> Size {
        self.size.unwrap_or(SHAPES[0].1)
    }

    fn is_upright(&self) -> bool {
        self.size().height > self.size().width
    }

    fn chosen(&self) -> usize {
        self.preview.chosen.min(self.script.shots.len().saturating_sub(1))
    }

    /// The second of the chosen shot that is on view, to a tenth.
    fn time_in_shot(&self) -> f64 {
        let span = self.preview.current().and_then(|prepared| prepared.starts.get(self.chosen()..self.chosen() + 2));
        let span = span.filter(|span| (span[0]..span[1]).contains(&self.preview.time));
        span.map_or(0.0, |span| ((self.preview.time - span[0]) * 10.0).floor() / 10.0)
    }

    /// Stops the film on a shot, to edit it.
    fn choose(&mut self, index: usize, shell: &mut Shell) {
        (self.preview.chosen, self.shows_whole, shell.playing) = (index, false, false);
    }

    /// Every change of the script comes through here. Returns what was there.
    fn set(&mut self, script: Script, origin: Origin, shell: &mut Shell) -> (Script, Origin) {
        if let Origin::Edited(draft) = &origin {
            shell.drafts.change(draft, script.clone());
        }
        self.preview.revision += 1;
        (self.rewording, self.sought) = (None, None);
        (std::mem::replace(&mut self.script, script), std::mem::replace(&mut self.origin, origin))
    }

    fn edit(&mut self, shell: &mut Shell, edit: impl FnOnce(&mut Vec<Shot>)) {
        self.change(shell, |script| edit(&mut script.shots));
    }

    fn change(&mut self, shell: &mut Shell, change: impl FnOnce(&mut Script)) {
        let mut script = Script { source: None, ..self.script.clone() };
        change(&mut script);
        let origin = match &self.origin {
            Origin::Edited(_) => self.origin.clone(),
            _ => Origin::Edited(shell.drafts.begin(&shell.disk.places, DRAFT)),
        };
        let before = self.set(script, origin, shell);
        self.earlier.push(before);
    }

    /// Puts another film in place of this one, which Undo brings back if it was the user's own.
    fn replace(&mut self, script: Script, origin: Origin, shell: &mut Shell) {
        let before = self.set(script, origin, shell);
        (self.preview.time, self.preview.chosen) = (0.0, 0);
        if matches!(before.1, Origin::Edited(_)) {
            shell.messages.tell("Your edited film is kept under Recent runs, in the File menu. Undo brings it back.");
        }
        self.earlier.extend(matches!(before.1, Origin::Edited(_) | Origin::File).then_some(before));
    }

    fn direct(&mut self, seconds: Option<f64>, shell: &mut Shell) -> Result<()> {
        shell.runs.keep();
        let run = shell.run().ok_or_else(|| Error::input("The director needs a run: choose a preset, or open one."))?;
        // Its captions are of the run as it stands.
        run.trainer.pause();
        let saved =
            Job::answered_by(run.trainer.between_steps(|run| {
                run.finish(&Stop::default()).and_then(|()| run.save()).map(|()| run.record.clone())
            }));
        let upright = self.is_upright();
        // A new cut keeps the maker's look and sound.
        let Script { title, theme, music, subtitles, .. } = self.script.clone();
        self.directing = Some(JobQueue::default().run(move |stop| {
            let record = saved.wait()?;
            let script = director::cut(&record, &Direction { seconds, upright, ..Direction::default() }, stop)?;
            let script = Script { title, theme, music, subtitles, ..script };
            Ok((script, Origin::Cut { step: record.progress.step, seconds }))
        }));
        Ok(())
    }

    /// Has an empty tab filled, and an unedited cut made again once the run has gone past it.
    fn follow_the_run(&mut self, shell: &mut Shell) -> Result<()> {
        let Some(record) = shell.runs.record().filter(|_| self.directing.is_none()) else { return Ok(()) };
        let newest = record.progress.step;
        if newest == 0 || self.sought.replace(newest) == Some(newest) {
            return Ok(());
        }
        match self.origin {
            Origin::Cut { step, seconds } if step < newest => self.direct(seconds, shell)?,
            Origin::Nowhere => {
                let folder = record.folder.clone();
                shell.drafts.save(&mut shell.disk);
                shell.disk.add(move |places| Ok(vec![FilmAction::Restore(last_film_of(&folder, places)).into()]));
            }
            _ => {}
        }
        Ok(())
    }
}

/// The newest draft that shows the run in `folder`.
fn last_film_of(folder: &Path, places: &Places) -> Option<Script> {
    let is_the_run = |name: &str| same_folder(RunAddress::parse(name).map_or(Path::new(name), |it| it.folder), folder);
    let films = places.drafts().into_iter().filter(|draft| draft.to_string_lossy().ends_with(DRAFT));
    films
        .flat_map(|film| Script::read(&film))
        .find(|script| script.shots.iter().flat_map(|shot| &shot.of).chain([&script.run]).any(|name| is_the_run(name)))
}

impl Tab for FilmTab {
    fn name(&self) -> &'static str {
        "Film"
    }

    fn show(&self, page: Page) {
        let shell = page.shell;
        page.card("stage", |ui, actions| panel::show(ui, self, shell, actions));
    }

    fn enter(&mut self, shell: &mut Shell) -> Result<()> {
        self.sought = None;
        self.follow_the_run(shell)
    }

    fn answer(&mut self, request: &Request, shell: &mut Shell) -> Result<()> {
        match request {
            Request::NewRun => {
                (self.directing, self.sought) = (None, None);
                // Shots that the user has gathered from here and there belong to no one run.
                if !self.script.run.is_empty() {
                    self.replace(Script::default(), Origin::Nowhere, shell);
                }
                let cuts = self.earlier.iter_mut().filter(|(_, origin)| matches!(origin, Origin::Cut { .. }));
                cuts.for_each(|(_, origin)| *origin = Origin::File);
            }
            Request::Film(script) => {
                self.directing = None;
                self.replace(script.clone(), Origin::File, shell);
                shell.show::<Self>(true);
            }
            Request::AddShot(shot) => self.edit(shell, |shots| shots.push(shot.clone())),
            _ => {}
        }
        Ok(())
    }

    fn advance(&mut self, tick: Tick, shell: &mut Shell) -> Result<()> {
        // The director pauses training, so it waits for a user who has pressed Train in this tab.
        if shell.run().is_some_and(|run| !run.is_busy()) {
            self.follow_the_run(shell)?;
        }
        self.preview.advance(&self.script, self.size(), tick.seconds)
    }

    fn poll(&mut self, _: f64, shell: &mut Shell) -> Result<()> {
        if let Some(film) = self.export.as_mut().and_then(|export| Job::take(&mut export.job)) {
            self.export = None;
            shell.next.attempt(film.map(|film| Action::tell(format!("Saved {}", film.display()))));
        }
        if let Some((script, origin)) = Job::take(&mut self.directing).transpose()? {
            script.notice.iter().for_each(|notice| shell.messages.tell(notice));
            self.replace(script, origin, shell);
        }
        Ok(())
    }

    fn is_moving(&self) -> bool {
        !self.script.shots.is_empty()
    }

    fn undo(&self) -> Action {
        FilmAction::Undo.into()
    }

    fn close(&mut self, _: &mut Shell) -> Result<()> {
        let Some(job) = self.export.take().and_then(|export| export.job) else { return Ok(()) };
        // Standard error may have gone with the terminal.
        let _ = writeln!(io::stderr(), "finishing the film that is being exported");
        let _ = writeln!(io::stderr(), "the film is saved as {}", job.wait()?.display());
        Ok(())
    }
}
