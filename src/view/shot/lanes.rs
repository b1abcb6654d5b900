//! Solo games in a shot: how their pieces pass, and where they stand at any moment.

use std::ops::Range;

use emath::easing::cubic_in_out;

use super::{Cast, Happening, Notes, Shot};
use crate::{
    base::{Error, Result, Stop, names::Choice},
    play::{Actor, Event, FRAMES_PER_SECOND, Playback, Timeline},
    require,
};

pub const USUAL_SECONDS: f64 = 5.0;
/// Of a game that races by, only the events of so many of its last frames are reported.
const MOST_REPORTED_FRAMES: f64 = 600.0;
/// How long a shot goes on after its event, and a lost game stays on view before the next.
const AFTERMATH: f64 = 1.0;
/// The seconds that slow motion adds, from this share of its piece on.
const SLOW_MOTION: f64 = 1.1;
const SLOWS_AT: f64 = 0.4;
/// An event that has not come in this many pieces is taken never to.
const LONGEST_WAIT: u64 = 100_000;

/// How the pieces pass in a shot.
#[derive(Clone, Copy)]
pub struct Tempo {
    pub seconds: f64,
    from: f64,
    /// Pieces a second.
    rate: f64,
    /// Reached [`AFTERMATH`] before the end, by hurrying through the middle.
    to: Option<f64>,
    slow: Option<f64>,
}

impl Tempo {
    /// `first` is the game whose events count.
    fn of(shot: &Shot, first: &Playback, stop: &Stop) -> Result<Self> {
        let rate = shot.pieces_a_second();
        let start = shot.from.unwrap_or(0);
        let to = shot
            .until
            .map(|event| find(first.clone(), start, event, stop))
            .transpose()?
            .or(shot.to)
            .map(|to| to as f64);
        let steady = Self::between(start as f64, to, rate, shot.seconds);
        let seconds = steady.seconds;
        let slow = shot.slow.map(|piece| piece as f64);
        // With no start of its own, it starts so that its moment comes about half-way.
        let lead_in = slow
            .filter(|_| shot.from.is_none())
            .map(|slow| (slow - 0.5 * rate * (seconds - SLOW_MOTION).max(0.0)).max(0.0).floor());
        Ok(Self { from: lead_in.unwrap_or(steady.from), slow, ..steady })
    }

    /// `from` and `to` are in any unit, of which `rate` pass in a second.
    pub fn between(from: f64, to: Option<f64>, rate: f64, seconds: Option<f64>) -> Self {
        let seconds = seconds.or(to.map(|to| (to - from).max(0.0) / rate + AFTERMATH)).unwrap_or(USUAL_SECONDS);
        Self { seconds, from, rate, to, slow: None }
    }

    /// In pieces, with the share of the next. It never falls.
    pub fn position(&self, time: f64) -> f64 {
        let Self { from, rate, .. } = *self;
        match (self.to, self.slow) {
            (Some(to), _) => {
                let span = (self.seconds - AFTERMATH).max(self.seconds / 2.0);
                let distance = (to - from).max(0.0);
                let steady = distance.min(rate * span);
                let share = (time / span).min(1.0);
                let hurried = if share < 1.0 { f64::from(cubic_in_out(share as f32)) } else { 1.0 };
                from + steady * share + (distance - steady) * hurried + rate * (time - span).max(0.0)
            }
            (_, Some(slow)) => {
                let begins = (slow + SLOWS_AT - from) / rate;
                let stretched = (1.0 - SLOWS_AT) / rate + SLOW_MOTION;
                from + rate * (time - SLOW_MOTION * ((time - begins) / stretched).clamp(0.0, 1.0))
            }
            _ => from + rate * time,
        }
    }

    /// How many of its units pass in a second.
    pub fn rate_at(&self, time: f64) -> f64 {
        const INSTANT: f64 = 0.01;
        (self.position(time + INSTANT) - self.position(time)) / INSTANT
    }

    fn time_of(&self, position: f64, latest: f64) -> f64 {
        let halve = |(early, late): (f64, f64), _| match (early + late) / 2.0 {
            middle if self.position(middle) < position => (middle, late),
            middle => (early, middle),
        };
        (0..40).fold((0.0, latest), halve).1
    }
}

/// The speed of so many pieces a second, if that is more than a viewer can follow.
pub fn too_fast(pieces_a_second: f64) -> Option<f64> {
    Some(pieces_a_second / super::NORMAL_PACE).filter(|speed| *speed > super::USUAL_SPEED + 0.01)
}

/// The pieces that have been placed once `event` has happened.
fn find(mut playback: Playback, from: u64, event: Happening, stop: &Stop) -> Result<u64> {
    playback.skip_to(from, stop)?;
    let start = playback.game().tally;
    for piece in from + 1..=from.saturating_add(LONGEST_WAIT) {
        playback.skip_to(piece, stop)?;
        let tally = playback.game().tally;
        match event {
            Happening::Line if tally.lines > start.lines => return Ok(tally.pieces),
            Happening::Four if tally.fours > start.fours => return Ok(tally.pieces),
            Happening::Death if playback.is_over() => return Ok(tally.pieces),
            _ if playback.is_over() => break,
            _ => {}
        }
    }
    Err(Error::Input(format!(
        "no {} comes in this game, or in its next 100,000 pieces; give `to` or `seconds` instead",
        event.name()
    )))
}

/// Games that keep abreast, piece by piece.
pub struct Lanes {
    lanes: Vec<Lane>,
    tempo: Tempo,
}

impl Lanes {
    pub fn new(actors: Vec<Actor>, shot: &Shot, notes: &mut Notes, stop: &Stop) -> Result<Self> {
        let tempo = Tempo::of(shot, &actors[0].playback, stop)?;
        notes.seconds = Some(tempo.seconds);
        notes.summary = Some(actors.iter().map(|actor| actor.title.as_str()).collect::<Vec<_>>().join(", "));
        let lane = |actor: Actor| Lane { first: actor.playback.clone(), actor, began: 0.0, plays_again: false };
        Ok(Self { lanes: actors.into_iter().map(lane).collect(), tempo })
    }

    /// The one game of a shot. Once it is lost another follows, unless the shot has an end.
    pub fn one(shot: &Shot, cast: &Cast, notes: &mut Notes, stop: &Stop) -> Result<Self> {
        let (actors, _) = cast.actors(shot, stop)?;
        require!(actors.len() == 1, "this view shows one game; race and wall show several");
        notes.heading.clone_from(&actors[0].title);
        let mut one = Self::new(actors, shot, notes, stop)?;
        one.lanes[0].plays_again = (shot.to, shot.until) == (None, None);
        Ok(one)
    }

    pub fn actors(&self) -> impl Iterator<Item = &Actor> {
        self.lanes.iter().map(|lane| &lane.actor)
    }

    pub fn first(&self) -> &Playback {
        &self.lanes[0].actor.playback
    }

    /// As [`crate::view::View::hurry`].
    pub fn hurry(&self, time: f64) -> Option<f64> {
        too_fast(self.tempo.rate_at(time)).filter(|_| self.actors().any(|actor| !actor.playback.is_over()))
    }

    /// As [`crate::view::View::play`].
    pub fn play(&mut self, times: Range<f64>, stop: &Stop) -> Result<Vec<Event>> {
        let mut events = Vec::new();
        for (game, lane) in self.lanes.iter_mut().enumerate() {
            let start = lane.frame_at(&self.tempo, times.start, stop)?;
            let end = lane.frame_at(&self.tempo, times.end, stop)?;
            let start = if lane.began > times.start { end } else { start.max(end - MOST_REPORTED_FRAMES) };
            events
                .extend(lane.actor.playback.events(start..end, stop)?.into_iter().map(|event| Event { game, ..event }));
        }
        Ok(events)
    }
}

struct Lane {
    actor: Actor,
    first: Playback,
    /// The second of the shot at which the game on view began.
    began: f64,
    plays_again: bool,
}

impl Lane {
    /// Brings on the game that is on view at `time`, and returns the frame of its clock.
    fn frame_at(&mut self, tempo: &Tempo, time: f64, stop: &Stop) -> Result<f64> {
        let playback = &mut self.actor.playback;
        if time < self.began {
            (*playback, self.began) = (self.first.clone(), 0.0);
        }
        loop {
            let position = tempo.position(time - self.began);
            let frame = playback.frame_of_piece(position, stop)?;
            let Some(length) = playback.length().filter(|&length| position >= length as f64) else { return Ok(frame) };
            let ended = self.began + tempo.time_of(length as f64, tempo.seconds);
            match playback.next_game().filter(|_| self.plays_again && time >= ended + AFTERMATH) {
                Some(next) => (*playback, self.began) = (next, ended + AFTERMATH),
                None => return Ok(frame + (time - ended).max(0.0) * FRAMES_PER_SECOND),
            }
        }
    }
}
