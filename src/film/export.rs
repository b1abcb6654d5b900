//! A reel to a file, or to numbered pictures.

use std::path::Path;

use rayon::prelude::*;

use super::{Container, Film, FrameRate, Raster, Reel, Size, framing, sound::Soundtrack};
use crate::{
    base::{Error, Result, Stop},
    scene::{Name, Scene, theme},
};

/// Each takes a whole picture's memory.
const MOST_PAINTERS: usize = 4;

#[derive(Clone, Copy)]
pub struct Export {
    pub size: Size,
    pub fps: FrameRate,
    pub mute: bool,
    pub no_text: bool,
    /// Every frame with no background, for [`Film::start_numbered`].
    pub transparent: bool,
}

impl Export {
    pub fn frames(&self, reel: &Reel) -> u64 {
        ((reel.seconds() * self.fps.per_second()).round() as u64).max(1)
    }

    /// An empty film that suits `reel`.
    pub fn start(&self, path: &Path, reel: &Reel) -> Result<Film> {
        let _theme = reel.theme.enter();
        if self.transparent { Film::start_numbered(path, self.size) } else { Film::start(path, self.size, self.fps) }
    }

    /// Fills `film`, and leaves it to the caller to finish or drop. Returns how many frames it got, which is fewer
    /// after a stop. `done` is told as they come.
    pub fn shoot(&self, reel: &mut Reel, film: &mut Film, stop: &Stop, done: impl Fn(u64)) -> Result<u64> {
        let _theme = reel.theme.enter();
        let frames = self.frames(reel);
        let is_still = Container::of(&film.path)? == Container::Png && !self.transparent;
        let ground = if self.transparent { theme::Colour::CLEAR } else { theme::BACKGROUND };
        let painters = rayon::current_num_threads().min(MOST_PAINTERS);
        let mut painters: Vec<_> =
            (0..painters).map(|_| Raster::for_film(self.size).on(ground).with_text(!self.no_text)).collect();
        let mut soundtrack = reel.soundtrack();
        let mut next = if is_still { frames - 1 } else { 0 };
        let mut encoding = true;
        while next < frames && encoding {
            let numbers = next..frames.min(next + painters.len() as u64);
            let mut scenes = Vec::new();
            for number in numbers.clone() {
                match self.scene(reel, number, &mut soundtrack, stop) {
                    Err(Error::Stopped) if number > 0 && !is_still => encoding = false,
                    scene => scenes.push(scene?),
                }
            }
            let pictures: Vec<_> =
                painters.par_iter_mut().zip(&scenes).map(|(painter, scene)| painter.paint(scene)).collect();
            for (number, picture) in numbers.zip(pictures) {
                encoding &= film.add(number, picture);
                next = number + 1;
            }
            done(next);
        }
        film.sound = (!self.mute).then_some(soundtrack);
        Ok(next)
    }

    fn scene(&self, reel: &mut Reel, number: u64, soundtrack: &mut Soundtrack, stop: &Stop) -> Result<Scene> {
        let time = self.fps.time_of(number);
        // Even a film that is stopped at once has a frame, unless that takes long play.
        let stop = if number == 0 && reel.opens_at_once() { &Stop::default() } else { stop };
        stop.check()?;
        let events = reel.play(self.fps.time_of(number.saturating_sub(1))..time, stop)?;
        let frame = reel.draw(time, self.size);
        soundtrack.open_shot(time, frame.shot, reel.chimes(frame.shot));
        let width = self.size.width as f32 / framing::scale(self.size);
        let side = |game| frame.scene.find(Name::Well(game)).map_or(0.0, |well| 2.0 * well.center().x / width - 1.0);
        soundtrack.listen(time, &events, side);
        Ok(frame.scene)
    }
}
