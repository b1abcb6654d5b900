//! A script on its way to a file.

use std::{
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
};

use super::preview::{PREVIEW, shrunk};
use crate::{
    base::names::Choice,
    film::{Container, Export, Film, Reel, Script, Size},
    window::{
        jobs::{Job, JobQueue},
        shell::Places,
    },
};

pub struct LiveExport {
    pub job: Option<Job<PathBuf>>,
    /// How much is done, in thousandths.
    done: Arc<AtomicU64>,
}

impl LiveExport {
    pub fn start(script: Script, size: Size, container: Container, places: Places) -> Self {
        // A GIF of full size would be too heavy to post.
        let size = if container == Container::Gif { shrunk(size, PREVIEW) } else { size };
        let export =
            Export { size, fps: container.usual_fps().into(), mute: false, no_text: false, transparent: false };
        let done = Arc::<AtomicU64>::default();
        let progress = done.clone();
        let job = JobQueue::default().run(move |stop| {
            let mut film = Film::start(&places.new_recording(container.name())?, size, export.fps)?;
            let mut reel = Reel::new(&script, stop)?;
            let frames = export.frames(&reel);
            export
                .shoot(&mut reel, &mut film, stop, |frame| progress.store(1_000 * frame / frames, Ordering::Relaxed))?;
            stop.check()?;
            film.finish()
        });
        Self { job: Some(job), done }
    }

    pub fn share(&self) -> f32 {
        self.done.load(Ordering::Relaxed) as f32 / 1e3
    }
}
