//! A script's pictures in the window: a thumbnail of each shot, and the frame on view.

use std::sync::{Arc, Mutex};

use egui::ColorImage;

use crate::{
    base::{Result, Stop, lock},
    film::{Raster, Reel, Script, Size},
    window::jobs::Latest,
};

/// The short sides of the pictures, in pixels.
pub const PREVIEW: u32 = 540;
const THUMBNAIL: u32 = 90;
const PREVIEW_FPS: f64 = 30.0;

/// A script, ready to be seen.
pub struct Prepared {
    reel: Mutex<Reel>,
    pub starts: Vec<f64>,
    pub thumbnails: Vec<Arc<ColorImage>>,
    /// What the script says that cannot be filmed as it stands.
    pub warnings: Vec<String>,
    revision: u64,
}

#[derive(Default)]
pub struct FilmPreview {
    pub time: f64,
    /// The shot that is edited. Playing and seeking change it, but an edit never does.
    pub chosen: usize,
    /// Counts the changes of the script.
    pub revision: u64,
    pub prepared: Latest<(u64, Size), Arc<Prepared>>,
    pub frame: Latest<(u64, Size, u64), Arc<ColorImage>>,
}

impl FilmPreview {
    /// Only while it is of the script as that now stands.
    pub fn current(&self) -> Option<&Arc<Prepared>> {
        self.prepared.answer().filter(|prepared| prepared.revision == self.revision)
    }

    pub fn seconds(&self) -> f64 {
        self.prepared.answer().and_then(|prepared| prepared.starts.last().copied()).unwrap_or(0.0)
    }

    /// The seconds that a shot was found to last.
    pub fn length_of(&self, shot: usize) -> Option<f64> {
        let starts = &self.prepared.answer()?.starts;
        Some(starts.get(shot + 1)? - starts[shot])
    }

    pub fn go_to(&mut self, time: f64) {
        self.time = time;
        self.chosen = self.prepared.answer().map_or(0, |it| it.starts[1..].partition_point(|start| *start <= time));
    }

    pub fn advance(&mut self, script: &Script, size: Size, seconds: f64) -> Result<()> {
        self.prepared.poll()?;
        self.frame.poll()?;
        let revision = self.revision;
        if !script.shots.is_empty() && self.prepared.is_new(&(revision, size)) {
            let script = script.clone();
            self.prepared.ask((revision, size), move |stop| {
                let mut reel = Reel::new(&script, stop)?;
                let starts = reel.starts.clone();
                let thumbnail = |span: &[f64]| {
                    picture(&mut reel, span[0] + 0.6 * (span[1] - span[0]), shrunk(size, THUMBNAIL), stop)
                };
                let thumbnails = starts.windows(2).map(thumbnail).collect::<Result<_>>()?;
                Ok(Arc::new(Prepared {
                    warnings: reel.warnings.clone(),
                    reel: reel.into(),
                    starts,
                    thumbnails,
                    revision,
                }))
            });
        }
        let Some(prepared) = self.current().cloned() else { return Ok(()) };
        let chosen = self.chosen.min(script.shots.len() - 1);
        let span = prepared.starts[chosen]..prepared.starts[chosen + 1];
        let time = if span.contains(&self.time) { self.time } else { (span.start + span.end) / 2.0 };
        self.go_to((time + seconds) % self.seconds().max(1e-3));
        if !self.frame.is_busy() {
            let frame = (self.time * PREVIEW_FPS).ceil() as u64;
            self.frame.ask((revision, size, frame), move |stop| {
                picture(&mut lock(&prepared.reel), frame as f64 / PREVIEW_FPS, shrunk(size, PREVIEW), stop)
            });
        }
        Ok(())
    }
}

pub fn shrunk(size: Size, short_side: u32) -> Size {
    let short = size.width.min(size.height);
    Size::nearest(size.width * short_side / short, size.height * short_side / short)
}

fn picture(reel: &mut Reel, time: f64, size: Size, stop: &Stop) -> Result<Arc<ColorImage>> {
    let _theme = reel.theme.enter();
    let pixmap = Raster::for_film(size).paint(&reel.frame(time, size, stop)?.scene);
    Ok(ColorImage::from_rgba_premultiplied([size.width as usize, size.height as usize], pixmap.data()).into())
}
