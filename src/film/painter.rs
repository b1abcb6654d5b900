//! The threads that turn a film's scenes into frames, a stretch each, and hand those over in order.

use std::{
    collections::BTreeMap,
    io,
    sync::{
        Mutex,
        atomic::{AtomicBool, AtomicU64, Ordering},
        mpsc::Receiver,
    },
};

#[cfg(feature = "mp4")]
use super::h264::{Coder, Detail};
use super::{Export, Film, Raster, encoder::Frame};
use crate::{
    base::{Stop, lock},
    scene::{Scene, theme},
};

/// Scenes in a row, with the number of the first.
pub(super) type Stretch = (u64, Vec<Scene>);

pub(super) struct Painters<'a, F> {
    export: &'a Export,
    film: &'a Film,
    /// Whether they also code what they paint.
    #[cfg_attr(not(feature = "mp4"), expect(dead_code))]
    codes: bool,
    stop: &'a Stop,
    done: F,
    painted: AtomicU64,
    /// The number of the frame that the film needs next, and the frames that came early.
    waiting: Mutex<(u64, BTreeMap<u64, Frame>)>,
    failed: AtomicBool,
}

impl<'a, F: Fn(u64)> Painters<'a, F> {
    /// `done` is told how many frames have been painted.
    pub fn new(export: &'a Export, film: &'a Film, codes: bool, first: u64, stop: &'a Stop, done: F) -> Self {
        Self {
            export,
            film,
            codes,
            stop,
            done,
            painted: first.into(),
            waiting: Mutex::new((first, BTreeMap::new())),
            failed: false.into(),
        }
    }

    /// Whether the film takes no more. Its `finish` says why.
    pub fn has_failed(&self) -> bool {
        self.failed.load(Ordering::Relaxed)
    }

    /// The frames that the film has got. After a stop, those behind a gap are left out.
    pub fn frames(&self) -> u64 {
        lock(&self.waiting).0
    }

    /// What each thread does, until no more stretches come.
    pub fn work(&self, stretches: &Mutex<Receiver<Stretch>>) -> io::Result<()> {
        let &Export { size, no_text, transparent, .. } = self.export;
        let ground = if transparent { theme::Colour::CLEAR } else { theme::BACKGROUND };
        let mut raster = Raster::for_film(size).on(ground).with_text(!no_text);
        let next = || lock(stretches).recv().ok();
        while let Some((first, scenes)) = next() {
            let mut paint = self.painter(&mut raster)?;
            // A film that is stopped at once still has a frame.
            let goes_on = |(_, number): &(Scene, u64)| !self.has_failed() && (*number == 0 || !self.stop.requested());
            for (scene, number) in scenes.into_iter().zip(first..).take_while(goes_on) {
                self.hand_over(number, paint(&scene)?);
            }
        }
        Ok(())
    }

    fn painter<'r>(&self, raster: &'r mut Raster) -> io::Result<impl FnMut(&Scene) -> io::Result<Frame> + use<'r, F>> {
        #[cfg(feature = "mp4")]
        let mut coding = match (self.codes, self.export) {
            (true, &Export { size, fps, .. }) => Some((Coder::new(size, fps, Detail::OfMotion)?, size.pixmap())),
            (false, _) => None,
        };
        Ok(move |scene: &Scene| {
            #[cfg(feature = "mp4")]
            if let Some((coder, picture)) = &mut coding {
                raster.paint_over(picture, scene);
                return coder.code(picture).map(Frame::Coded);
            }
            Ok(Frame::Painted(raster.paint(scene)))
        })
    }

    fn hand_over(&self, number: u64, frame: Frame) {
        let (needed, early) = &mut *lock(&self.waiting);
        early.insert(number, frame);
        while let Some(frame) = early.remove(needed) {
            self.failed.fetch_or(!self.film.add_frame(*needed, frame), Ordering::Relaxed);
            *needed += 1;
        }
        (self.done)(self.painted.fetch_add(1, Ordering::Relaxed) + 1);
    }
}
