//! A reel to a file, or to numbered pictures.

use std::{
    io, mem,
    path::Path,
    sync::{Arc, Mutex, mpsc},
    thread,
};

use super::{Container, Film, FrameRate, Reel, Size, framing, painter::Painters, sound::Soundtrack, stretch::Cutter};
use crate::{
    base::{Error, Result, Stop},
    scene::{Name, Scene},
};

/// Each takes the memory of several pictures and of a stretch's scenes.
const MOST_PAINTERS: usize = 8;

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
    pub fn shoot(&self, reel: &mut Reel, film: &mut Film, stop: &Stop, done: impl Fn(u64) + Sync) -> Result<u64> {
        let theme = reel.theme.clone();
        let _theme = theme.enter();
        let frames = self.frames(reel);
        let container = Container::of(&film.path)?;
        let is_still = container == Container::Png && !self.transparent;
        let codes = container == Container::Mp4 && !self.transparent;
        let first = if is_still { frames - 1 } else { 0 };
        let mut soundtrack = reel.soundtrack();
        let unstopped = Stop::default();
        let painters = Painters::new(self, film, codes, first, if is_still { &unstopped } else { stop }, done);
        thread::scope(|scope| {
            let (stretches, inbox) = mpsc::sync_channel(0);
            // The painters own the inbox, so that sending fails once they have all ended.
            let inbox = Arc::new(Mutex::new(inbox));
            let paint = |inbox: Arc<_>| {
                let (theme, painters) = (&theme, &painters);
                scope.spawn(move || {
                    let _theme = theme.enter();
                    painters.work(&inbox)
                })
            };
            let count = rayon::current_num_threads().min(MOST_PAINTERS);
            let threads: Vec<_> = std::iter::repeat_n(inbox, count).map(paint).collect();
            let (mut cutter, mut stretch) = (Cutter::default(), (first, Vec::new()));
            for number in (first..frames).take_while(|_| !painters.has_failed()) {
                let scene = match self.scene(reel, number, &mut soundtrack, stop) {
                    Err(Error::Stopped) if number > 0 && !is_still => break,
                    scene => scene?,
                };
                let cuts = !codes || cutter.cuts_before(&scene, self.fps);
                if cuts && number > first && stretches.send(mem::replace(&mut stretch, (number, Vec::new()))).is_err() {
                    break;
                }
                stretch.1.push(scene);
            }
            // If it cannot be sent, a painter has an error to give.
            let _ = stretches.send(stretch);
            drop(stretches);
            let ended = |thread: thread::ScopedJoinHandle<io::Result<()>>| {
                thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            };
            threads.into_iter().try_for_each(ended).map_err(|cause| Error::unwritable(&film.path, cause))
        })?;
        let filmed = painters.frames();
        drop(painters);
        film.sound = (!self.mute).then_some(soundtrack);
        Ok(filmed)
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
