//! A game in a film: where it stands at any moment of its shot.

use std::time::{Duration, Instant};

use emath::easing::cubic_in_out;

use super::{Shot, script::Happening};
use crate::{
    base::{Error, Result, Stop, names::Choice},
    game::Status,
    play::{Actor, FRAMES_PER_SECOND, Playback},
};

const PIECES_A_SECOND: f64 = 3.0;
const USUAL_SPEED: f64 = 2.0;
/// How long a shot goes on after its event, and a lost game stays on view before the next.
pub(super) const AFTERMATH: f64 = 1.0;
/// The seconds that slow motion adds, from this share of its piece on.
const SLOW_MOTION: f64 = 1.1;
const SLOWS_AT: f64 = 0.4;
/// An event that has not come in this many pieces is taken never to.
const LONGEST_WAIT: u64 = 100_000;

/// How the pieces pass in a shot.
#[derive(Clone, Copy)]
pub(super) struct Tempo {
    pub seconds: f64,
    from: f64,
    /// Pieces a second.
    rate: f64,
    /// Reached [`AFTERMATH`] before the end, by hurrying through the middle.
    to: Option<f64>,
    slow: Option<f64>,
}

impl Tempo {
    pub const USUAL_SECONDS: f64 = 5.0;

    /// `first` is the game whose events count.
    pub fn of(shot: &Shot, first: &Playback, stop: &Stop) -> Result<Self> {
        let rate = PIECES_A_SECOND * shot.speed.unwrap_or(USUAL_SPEED);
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

    /// In any unit, of which `rate` pass in a second.
    pub fn between(from: f64, to: Option<f64>, rate: f64, seconds: Option<f64>) -> Self {
        let seconds = seconds.or(to.map(|to| (to - from).max(0.0) / rate + AFTERMATH)).unwrap_or(Self::USUAL_SECONDS);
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

    fn time_of(&self, position: f64, latest: f64) -> f64 {
        let halve = |(early, late): (f64, f64), _| match (early + late) / 2.0 {
            middle if self.position(middle) < position => (middle, late),
            middle => (early, middle),
        };
        (0..40).fold((0.0, latest), halve).1
    }
}

/// The pieces that have been placed once `event` has happened.
fn find(mut playback: Playback, from: u64, event: Happening, stop: &Stop) -> Result<u64> {
    skip_to(&mut playback, from, stop)?;
    let start = playback.game().tally;
    for piece in from + 1..=from.saturating_add(LONGEST_WAIT) {
        skip_to(&mut playback, piece, stop)?;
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

pub(super) fn skip_to(playback: &mut Playback, pieces: u64, stop: &Stop) -> Result<()> {
    while !playback.seek_piece(pieces, Some(Instant::now() + Duration::from_millis(100))) {
        stop.check()?;
    }
    stop.check()
}

/// Totals that only rise within a shot. Its sounds are their steps from one frame to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pulse {
    pub locks: u64,
    pub lines: u64,
    pub deaths: u64,
}

pub(super) struct Lane {
    pub actor: Actor,
    first: Playback,
    /// When the game on view began.
    began: f64,
    /// Whether a lost game is followed by another.
    again: bool,
}

impl Lane {
    pub fn new(actor: Actor, again: bool) -> Self {
        Self { first: actor.playback.clone(), actor, began: 0.0, again }
    }

    /// The same time always gives the same picture, whichever was shown before.
    pub fn show(&mut self, tempo: &Tempo, time: f64, stop: &Stop) -> Result<Pulse> {
        if time < self.began {
            self.actor.playback = self.first.clone();
            self.began = 0.0;
        }
        let playback = &mut self.actor.playback;
        loop {
            let position = tempo.position(time - self.began);
            skip_to(playback, position as u64, stop)?;
            playback.stand_at(position);
            if !playback.is_over() {
                break;
            }
            let ended = self.began + tempo.time_of(playback.game().tally.pieces as f64, tempo.seconds);
            match playback.next_game().filter(|_| self.again && time >= ended + AFTERMATH && playback.fault().is_ok()) {
                Some(next) => (*playback, self.began) = (next, ended + AFTERMATH),
                None => break playback.advance((time - ended).max(0.0) * FRAMES_PER_SECOND, None),
            }
        }
        // Ctrl-C also ends an outside bot, which is no fault of its own.
        stop.check().and(playback.fault())?;
        let game = playback.game();
        let vanishing = playback.frame().clearing.map_or(0, |(rows, _)| u64::from(rows.count_ones()));
        Ok(Pulse {
            locks: game.tally.pieces + u64::from(vanishing > 0),
            lines: game.tally.lines + if game.tally.discarded > 0 { 0 } else { vanishing },
            deaths: u64::from(game.status == Status::Lost),
        })
    }
}
