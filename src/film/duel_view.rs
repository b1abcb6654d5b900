//! A duel in a film.

use super::{
    Shot,
    cast::Cast,
    framing::CAPTION,
    lane::{Pulse, Tempo},
};
use crate::{
    base::{Result, Stop},
    game::DuelResult,
    play::Bout,
    scene::{Align2, Rect, Scene, versus::Ring},
};

/// In seconds: the time over which the speed of play is taken.
const MOMENT: f64 = 0.01;

pub(super) struct DuelFootage {
    bout: Bout,
    pub tempo: Tempo,
}

impl DuelFootage {
    /// The shot's `from` and `to` count the left side's pieces. With `until`, it hurries on to the end.
    pub fn of(shot: &Shot, cast: &Cast, stop: &Stop) -> Result<Self> {
        let bout = cast.bout(shot, stop)?;
        let end = bout.duel().now as f64;
        let tick =
            |piece: u64| bout.sallies(0, end).get(piece as usize).map_or(end, |sally| sally.game.tally.ticks as f64);
        let to = shot.until.map(|_| end).or(shot.to.map(tick));
        let rate = shot.speed.unwrap_or(1.0) / bout.versus().seconds(1);
        Ok(Self { tempo: Tempo::between(shot.from.map_or(0.0, tick), to, rate, shot.seconds), bout })
    }

    pub fn draw(&self, scene: &mut Scene, room: Rect, time: f64) -> Pulse {
        let bout = &self.bout;
        let tick = self.tempo.position(time);
        Ring { bout, tick, frames: [None, None], views: None, score: None }.draw(scene, room);
        let speed = (self.tempo.position(time + MOMENT) - tick) * bout.versus().seconds(1) / MOMENT;
        if speed >= 1.5 && bout.result_at(tick).is_none() {
            scene.text(room.right_top(), Align2::RIGHT_TOP, format!("{speed:.0}×"), CAPTION);
        }
        let tallies = [0, 1].map(|side| bout.game_at(side, tick).tally);
        Pulse {
            locks: tallies[0].pieces + tallies[1].pieces,
            lines: tallies[0].lines + tallies[1].lines,
            deaths: matches!(bout.result_at(tick), Some(DuelResult::WonBy(_))).into(),
        }
    }
}
