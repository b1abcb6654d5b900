//! Films and screenshots of the window itself.

use std::{path::PathBuf, time::Instant};

use super::{Audible, Messages, Places};
use crate::{
    base::{Result, names::Choice},
    film::{Container, Film, Pixmap, Size, sound::Soundtrack},
    window::jobs::{Job, JobQueue},
};

struct Take {
    film: Film,
    fps: u32,
    started: Instant,
    next_frame: u64,
    /// What was on view in the last frame.
    heard: Audible,
}

#[derive(Clone, Copy)]
pub enum RecorderAction {
    Toggle,
    Screenshot,
    Container(Container),
}

pub struct Recorder {
    pub container: Container,
    /// What the user has asked for. Filming starts and stops at the next capture.
    rolling: bool,
    screenshot: bool,
    take: Option<Take>,
    finishing: Vec<Job<PathBuf>>,
    places: Places,
}

impl Recorder {
    pub fn new(places: Places) -> Self {
        let container = if cfg!(feature = "mp4") { Container::Mp4 } else { Container::Gif };
        Self { container, rolling: false, screenshot: false, take: None, finishing: Vec::new(), places }
    }

    pub fn apply(&mut self, action: RecorderAction) {
        match action {
            RecorderAction::Toggle => self.rolling ^= true,
            RecorderAction::Screenshot => self.screenshot = true,
            RecorderAction::Container(container) => self.container = container,
        }
    }

    /// As "1:05", while filming.
    pub fn elapsed(&self) -> Option<String> {
        let seconds = self.take.as_ref()?.started.elapsed().as_secs();
        Some(format!("{}:{:02}", seconds / 60, seconds % 60))
    }

    pub fn is_rolling(&self) -> bool {
        self.rolling || self.take.is_some()
    }

    pub fn is_busy(&self) -> bool {
        self.rolling || self.screenshot || self.take.is_some() || !self.finishing.is_empty()
    }

    /// Call in each frame with what is on view, so that the film has its sounds.
    pub fn listen(&mut self, now: Audible) {
        let Some(take) = &mut self.take else { return };
        let time = take.frame_now() as f64 / f64::from(take.fps);
        let events = now.since(&take.heard);
        take.film.sound.iter_mut().for_each(|sound| sound.listen(time, &events, |game| now.side(game)));
        take.heard = now;
    }

    /// Call after each frame is drawn. `screen` is asked only when a picture is wanted.
    pub fn capture(&mut self, messages: &mut Messages, screen: impl Fn() -> Option<Pixmap>) {
        let places = self.places.clone();
        let start = |container: Container, picture: &Pixmap| {
            let size = Size::nearest(picture.width(), picture.height());
            let fps = container.usual_fps();
            let mut film = Film::start(&places.new_recording(container.name())?, size, fps)?;
            film.sound = Some(Soundtrack::default());
            Ok(Take { film, fps, started: Instant::now(), next_frame: 0, heard: Audible::default() })
        };
        if std::mem::take(&mut self.screenshot)
            && let Some(picture) = screen()
            && let Some(Take { film, .. }) = messages.check(start(Container::Png, &picture))
        {
            self.finish(film, Some((0, picture)));
        }

        match &mut self.take {
            None if self.rolling => {
                self.take = screen().and_then(|picture| messages.check(start(self.container, &picture)));
                self.rolling = self.take.is_some();
            }
            Some(take) if self.rolling => {
                // Frames are numbered by the clock, so one that is missed leaves a gap and no drift.
                let frame = take.frame_now();
                if frame >= take.next_frame
                    && let Some(picture) = screen()
                {
                    take.next_frame = frame + 1;
                    self.rolling = take.film.offer(frame, picture);
                }
            }
            _ => {
                if let Some(take) = self.take.take() {
                    let frame = take.frame_now();
                    self.finish(take.film, screen().map(|picture| (frame, picture)));
                }
            }
        }

        for done in Job::take_all(&mut self.finishing) {
            if let Some(path) = messages.check(done) {
                messages.tell(format!("Saved {}", path.display()));
            }
        }
    }

    /// Waits until every file is whole.
    pub fn close(&mut self) -> Result<()> {
        let last = self.take.take().map(|take| take.film.finish());
        let outcomes: Vec<_> = self.finishing.drain(..).map(Job::wait).chain(last).collect();
        outcomes.into_iter().try_for_each(|outcome| outcome.map(drop))
    }

    fn finish(&mut self, film: Film, last: Option<(u64, Pixmap)>) {
        self.finishing.push(JobQueue::default().run(move |_| {
            if let Some((frame, picture)) = last {
                film.add(frame, picture);
            }
            film.finish()
        }));
    }
}

impl Take {
    fn frame_now(&self) -> u64 {
        if self.next_frame == 0 { 0 } else { (self.started.elapsed().as_secs_f64() * f64::from(self.fps)) as u64 }
    }
}
