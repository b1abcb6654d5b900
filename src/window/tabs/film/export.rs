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
    base::{Result, Stop, files, names::Choice},
    film::{Container, Export, Poster, Reel, Script, Size, sound::Speaker},
    window::{
        jobs::{Job, JobQueue},
        shell::{Action, Places},
    },
};

pub struct LiveExport {
    pub job: Option<Job<PathBuf>>,
    /// How much is done, in thousandths.
    done: Arc<AtomicU64>,
}

impl LiveExport {
    pub fn start(
        mut script: Script,
        speaker: Option<Speaker>,
        size: Size,
        container: Container,
        places: Places,
    ) -> Self {
        // A GIF of full size would be too heavy to post.
        let size = if container == Container::Gif { shrunk(size, PREVIEW) } else { size };
        let export =
            Export { size, fps: container.usual_fps().into(), mute: false, no_text: false, transparent: false };
        let done = Arc::<AtomicU64>::default();
        let progress = done.clone();
        let job = JobQueue::default().run(move |stop| {
            let speaker = speaker.filter(|_| container == Container::Mp4);
            let _voices = speaker.map(|speaker| speaker.narrate(&mut script, stop)).transpose()?;
            let mut reel = Reel::new(&script, stop)?;
            let mut film = export.start(&places.new_recording(container.name())?, &reel)?;
            let frames = export.frames(&reel);
            export
                .shoot(&mut reel, &mut film, stop, |frame| progress.store(1_000 * frame / frames, Ordering::Relaxed))?;
            stop.check()?;
            let path = film.finish()?;
            if script.subtitles {
                files::write_text(&path.with_extension("srt"), &reel.subtitles())?;
            }
            Ok(path)
        });
        Self { job: Some(job), done }
    }

    pub fn share(&self) -> f32 {
        self.done.load(Ordering::Relaxed) as f32 / 1e3
    }
}

pub fn poster(script: &Script, size: Size, places: &Places) -> Result<Vec<Action>> {
    let path = places.new_recording(Container::Png.name())?;
    Poster::of(script, &Stop::default())?.save(&path, size)?;
    Ok(vec![Action::tell(format!("Saved {}", path.display()))])
}
