//! A script made ready, so that any frame can be drawn from a time.

use std::{ops::Range, sync::Arc};

use super::{
    Script, Size,
    composition::{Composition, FLOW_SECONDS, warn_of_missing_shapes},
    footage::Footage,
    framing::{self, SMALLEST_TEXT},
    sound::{Clip, Narration, Soundtrack},
    subtitles,
};
use crate::{
    base::{Error, Result, Stop},
    play::Event,
    player::Player,
    require,
    scene::{Font, Scene, Theme},
    view::shot::LONGEST_SECONDS,
};

pub struct Reel {
    footage: Vec<Footage>,
    /// When each shot starts, and then when the last ends.
    pub starts: Vec<f64>,
    title: String,
    players: Vec<Arc<dyn Player>>,
    pub theme: Arc<Theme>,
    music: Option<Arc<Clip>>,
    narration: Narration,
    /// The script's mistakes that did not keep it from being filmed, each with its line.
    pub warnings: Vec<String>,
}

/// One moment of a film.
pub struct FilmFrame {
    pub scene: Scene,
    pub shot: usize,
}

impl Reel {
    /// Every mistake in the script shows here, before any frame is drawn.
    pub fn new(script: &Script, stop: &Stop) -> Result<Self> {
        script.check()?;
        let _theme = script.theme()?.enter();
        require_glyphs(&script.title).map_err(|error| error.at("the title"))?;
        for (index, shot) in script.shots.iter().enumerate() {
            // A name that only comes from a file's may go without.
            shot.texts().try_for_each(|text| require_glyphs(text)).map_err(|error| script.blame(index, error))?;
        }
        Self::in_any_language(script, stop)
    }

    /// For a film whose text is not drawn, so that its words need no glyphs.
    pub fn in_any_language(script: &Script, stop: &Stop) -> Result<Self> {
        script.check()?;
        let (theme, music, narration) = (script.theme()?, script.music()?, Narration::read(script)?);
        let _theme = theme.enter();
        let mut cast = script.cast();
        let mut prepare = |index, shot| narration.footage(index, shot, |shot| Footage::of(shot, &mut cast, stop));
        let footage = script.shots.iter().enumerate().map(|(index, shot)| {
            prepare(index, shot)
                .map_err(|error| if error == Error::Stopped { error } else { script.blame(index, error) })
        });
        let mut footage = footage.collect::<Result<Vec<_>>>()?;
        warn_of_missing_shapes(&mut footage, stop)?;
        let mut starts = vec![0.0];
        footage.iter().for_each(|shot| starts.push(starts[starts.len() - 1] + shot.seconds));
        require!(starts[footage.len()] <= LONGEST_SECONDS + 1e-3, "a film may last at most 86,400 seconds");
        let warnings = footage.iter().enumerate().flat_map(|(index, shot)| {
            shot.warnings.iter().map(move |warning| script.blame(index, Error::input(warning)).to_string())
        });
        Ok(Self {
            players: cast.players.take(),
            warnings: warnings.collect(),
            footage,
            starts,
            title: script.title.clone(),
            theme,
            music,
            narration,
        })
    }

    pub fn seconds(&self) -> f64 {
        self.starts[self.footage.len()]
    }

    /// A sentence for each outside bot that has forfeited games in the film so far.
    pub fn forfeits(&self) -> impl Iterator<Item = String> {
        self.players.iter().filter_map(|player| player.forfeits())
    }

    /// Whether its first frame is at the start of its games.
    pub(super) fn opens_at_once(&self) -> bool {
        let shot = &self.footage[0].shot;
        shot.from.or(shot.slow).is_none()
    }

    /// Its music and its voices, to which the effects are added as it is played.
    pub(super) fn soundtrack(&self) -> Soundtrack {
        Soundtrack::over(self.music.clone(), self.narration.timed(&self.starts))
    }

    pub fn chimes(&self, shot: usize) -> bool {
        self.footage[shot].shot.chime
    }

    /// In units of which [`framing::scale`] pixels make one.
    pub fn frame(&mut self, time: f64, size: Size, stop: &Stop) -> Result<FilmFrame> {
        let _theme = self.theme.enter();
        self.play(time..time, stop).map(|_| self.draw(time, size))
    }

    /// The shot on view, and the seconds since it began.
    fn locate(&self, time: f64) -> (usize, f64) {
        let shot = self.starts[1..self.footage.len()].partition_point(|start| *start <= time + 1e-9);
        (shot, (time - self.starts[shot]).max(0.0))
    }

    /// Sets the film to `times.end`, and returns what has happened in that shot since `times.start`.
    pub(super) fn play(&mut self, times: Range<f64>, stop: &Stop) -> Result<Vec<Event>> {
        let (shot, end) = self.locate(times.end);
        let start = (times.start - self.starts[shot]).max(0.0);
        if shot > 0 && end < FLOW_SECONDS && self.footage[shot].shot.flow.is_some() {
            let Footage { view, seconds, .. } = &mut self.footage[shot - 1];
            view.play(*seconds..*seconds, *seconds, stop)?;
        }
        let Footage { view, seconds, .. } = &mut self.footage[shot];
        view.play(start..end, *seconds, stop)
    }

    /// `time` is that to which it has been played.
    pub(super) fn draw(&self, time: f64, size: Size) -> FilmFrame {
        let (shot, time) = self.locate(time);
        let mut scene = Scene::with_smallest_text(SMALLEST_TEXT);
        let room = framing::safe_room(&mut scene, size, &self.title);
        Composition::new(&self.footage, room).draw(&mut scene, shot, time);
        FilmFrame { scene, shot }
    }

    /// In SubRip's format.
    pub fn subtitles(&self) -> String {
        subtitles::srt(&self.footage, &self.starts)
    }
}

fn require_glyphs(text: &str) -> Result<()> {
    let theme = Theme::current();
    match text.chars().find(|&letter| {
        !letter.is_whitespace() && ![Font::Regular, Font::Bold].iter().all(|&font| theme.fonts.has(font, letter))
    }) {
        Some(letter) => Err(Error::Input(format!(
            "the fonts have no `{letter}` (U+{:04X}). The bundled ones cover Latin, Greek and Cyrillic; for other text, give a --theme whose `font` has it, or record with --no-text --subtitles",
            u32::from(letter)
        ))),
        None => Ok(()),
    }
}
