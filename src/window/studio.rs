//! The Film tab: a script, its preview, and its export.

use std::sync::{
    Arc, Mutex,
    atomic::{AtomicU64, Ordering},
};

use egui::ColorImage;

use super::{
    Places,
    action::Action,
    jobs::{Job, JobQueue, Latest},
    live_run::LiveRun,
};
use crate::{
    base::{Error, Result, Stop, files, lock, names::Choice},
    film::{Container, Direction, Export, Film, Raster, Reel, Script, Shot, Size, director, framing},
};

pub const SHAPES: [(&str, Size); 4] = [
    ("Wide", Size { width: 1_920, height: 1_080 }),
    ("Wide, 720p", Size { width: 1_280, height: 720 }),
    ("Square", Size { width: 1_080, height: 1_080 }),
    ("Upright", Size { width: 1_080, height: 1_920 }),
];
/// The short sides of the pictures, in pixels.
const PREVIEW: u32 = 540;
const THUMBNAIL: u32 = 90;
const PREVIEW_FPS: f64 = 30.0;

#[allow(clippy::large_enum_variant, reason = "there are only a few in a frame")]
pub enum StudioAction {
    /// Has the director cut the run on view to this many seconds.
    Direct(f64),
    Load(Script),
    Add(Shot),
    Replace(usize, Shot),
    Swap(usize, usize),
    Delete(usize),
    Undo,
    Seek(f64),
    Shape(Size),
    Export(Container),
    Cancel,
}

/// A script, ready to be seen.
pub struct Edit {
    reel: Mutex<Reel>,
    pub starts: Vec<f64>,
    pub thumbnails: Vec<Arc<ColorImage>>,
    revision: u64,
}

pub struct Studio {
    pub script: Script,
    pub size: Size,
    pub time: f64,
    /// The shot that is edited. Playing and seeking change it, but an edit never does.
    chosen: usize,
    /// By the revision of the script.
    pub edit: Latest<(u64, Size), Arc<Edit>>,
    pub preview: Latest<(u64, Size, u64), Arc<ColorImage>>,
    export: Option<Job<Action>>,
    /// How much of the export is done, in thousandths.
    exported: Arc<AtomicU64>,
    pub directing: Option<Job<Script>>,
    earlier: Vec<Script>,
    revision: u64,
    /// Whether the user has worked on the script by hand.
    is_edited: bool,
}

impl Default for Studio {
    fn default() -> Self {
        Self {
            script: Script::default(),
            size: SHAPES[0].1,
            time: 0.0,
            chosen: 0,
            edit: Latest::default(),
            preview: Latest::default(),
            export: None,
            exported: Arc::default(),
            directing: None,
            earlier: Vec::new(),
            revision: 0,
            is_edited: false,
        }
    }
}

impl Studio {
    /// The share of it that is done, if an export is under way.
    pub fn exporting(&self) -> Option<f32> {
        self.export.as_ref().map(|_| self.exported.load(Ordering::Relaxed) as f32 / 1e3)
    }

    /// Only while it is of the script as that now stands.
    pub fn current(&self) -> Option<&Arc<Edit>> {
        self.edit.answer().filter(|edit| edit.revision == self.revision)
    }

    pub fn seconds(&self) -> f64 {
        self.edit.answer().and_then(|edit| edit.starts.last().copied()).unwrap_or(0.0)
    }

    pub fn chosen(&self) -> usize {
        self.chosen.min(self.script.shots.len().saturating_sub(1))
    }

    fn go_to(&mut self, time: f64) {
        self.time = time;
        self.chosen = self.edit.answer().map_or(0, |edit| edit.starts[1..].partition_point(|start| *start <= time));
    }

    pub fn can_undo(&self) -> bool {
        !self.earlier.is_empty()
    }

    pub fn apply(&mut self, action: StudioAction, run: Option<&LiveRun>, places: &Places) -> Result<()> {
        let mut script = Script { source: None, ..self.script.clone() };
        let is_by_hand = !matches!(action, StudioAction::Load(_));
        match action {
            StudioAction::Load(loaded) => {
                script = loaded;
                self.go_to(0.0);
            }
            StudioAction::Add(shot) => script.shots.push(shot),
            StudioAction::Replace(index, shot) => script.shots[index] = shot,
            StudioAction::Delete(index) => drop(script.shots.remove(index)),
            StudioAction::Swap(from, to) => {
                script.shots.swap(from, to);
                self.chosen = to;
            }
            other => return self.operate(other, run, places),
        }
        self.is_edited = is_by_hand;
        self.earlier.push(std::mem::replace(&mut self.script, script));
        self.revision += 1;
        Ok(())
    }

    /// A script that was worked on by hand is kept beside the films.
    pub fn close(&mut self, places: &Places) -> Result<()> {
        let is_worth_keeping = std::mem::take(&mut self.is_edited) && !self.script.shots.is_empty();
        if is_worth_keeping { files::write_ron(&places.new_recording("ron")?, &self.script) } else { Ok(()) }
    }

    /// What is no edit of the script.
    fn operate(&mut self, action: StudioAction, run: Option<&LiveRun>, places: &Places) -> Result<()> {
        match action {
            StudioAction::Direct(seconds) => {
                let run = run.ok_or_else(|| Error::input("The director needs a run: choose a preset, or open one."))?;
                // Its captions are of the run as it stands.
                run.trainer.pause();
                let saved = Job::answered_by(run.trainer.between_steps(|run| {
                    run.finish(&Stop::default()).and_then(|()| run.save()).map(|()| run.record.clone())
                }));
                let direction = Direction { seconds: Some(seconds), ..Direction::default() };
                self.directing =
                    Some(JobQueue::default().run(move |stop| director::cut(&saved.wait()?, &direction, stop)));
            }
            StudioAction::Undo => {
                self.earlier.pop().into_iter().for_each(|script| self.script = script);
                self.revision += 1;
            }
            StudioAction::Seek(time) => self.go_to(time),
            StudioAction::Shape(size) => self.size = size,
            StudioAction::Export(container) => self.start_export(container, places.clone()),
            _ => self.export = None,
        }
        Ok(())
    }

    fn start_export(&mut self, container: Container, places: Places) {
        // A GIF of full size would be too heavy to post.
        let size = if container == Container::Gif { shrunk(self.size, PREVIEW) } else { self.size };
        let export = Export { size, fps: container.usual_fps(), mute: false, no_text: false, transparent: false };
        let script = self.script.clone();
        self.exported = Arc::default();
        let progress = self.exported.clone();
        let job = JobQueue::default().run(move |stop| {
            let mut film = Film::start(&places.new_recording(container.name())?, size, export.fps)?;
            let mut reel = Reel::new(&script, stop)?;
            let frames = export.frames(&reel);
            export
                .shoot(&mut reel, &mut film, stop, |frame| progress.store(1_000 * frame / frames, Ordering::Relaxed))?;
            stop.check()?;
            Ok(Action::Tell(format!("Saved {}", film.finish()?.display())))
        });
        self.export = Some(job);
    }

    /// What its work in the background has come to, whichever tab is open.
    pub fn poll(&mut self) -> Vec<Action> {
        let cut: Option<Result<Action>> =
            Job::take(&mut self.directing).map(|script| script.map(|script| StudioAction::Load(script).into()));
        let replaced = cut
            .iter()
            .flatten()
            .next()
            .filter(|_| self.is_edited)
            .map(|_| Ok(Action::Tell("This is a new cut. Undo brings back your edits.".into())));
        cut.into_iter()
            .chain(replaced)
            .chain(Job::take(&mut self.export))
            .map(|outcome| outcome.unwrap_or_else(Action::Fail))
            .collect()
    }

    pub fn advance(&mut self, seconds: f64) -> Result<()> {
        self.edit.poll()?;
        self.preview.poll()?;
        if self.script.shots.is_empty() {
            return Ok(());
        }
        let (revision, size) = (self.revision, self.size);
        if self.edit.is_new(&(revision, size)) {
            let script = self.script.clone();
            self.edit.ask((revision, size), move |stop| {
                let mut reel = Reel::new(&script, stop)?;
                let starts = reel.starts.clone();
                let thumbnail = |span: &[f64]| {
                    picture(&mut reel, span[0] + 0.6 * (span[1] - span[0]), shrunk(size, THUMBNAIL), stop)
                };
                let thumbnails = starts.windows(2).map(thumbnail).collect::<Result<_>>()?;
                Ok(Arc::new(Edit { reel: reel.into(), starts, thumbnails, revision }))
            });
        }
        let Some(edit) = self.current().cloned() else { return Ok(()) };
        let span = edit.starts[self.chosen()]..edit.starts[self.chosen() + 1];
        let time = if span.contains(&self.time) { self.time } else { (span.start + span.end) / 2.0 };
        self.go_to((time + seconds) % self.seconds().max(1e-3));
        if !self.preview.is_busy() {
            let frame = (self.time * PREVIEW_FPS).ceil() as u64;
            let time = frame as f64 / PREVIEW_FPS;
            self.preview.ask((revision, size, frame), move |stop| {
                picture(&mut lock(&edit.reel), time, shrunk(size, PREVIEW), stop)
            });
        }
        Ok(())
    }
}

fn shrunk(size: Size, short_side: u32) -> Size {
    let short = size.width.min(size.height);
    Size::nearest(size.width * short_side / short, size.height * short_side / short)
}

fn picture(reel: &mut Reel, time: f64, size: Size, stop: &Stop) -> Result<Arc<ColorImage>> {
    let pixmap = Raster::new(size, framing::scale(size)).paint(&reel.frame(time, size, stop)?.scene);
    Ok(ColorImage::from_rgba_premultiplied([size.width as usize, size.height as usize], pixmap.data()).into())
}
