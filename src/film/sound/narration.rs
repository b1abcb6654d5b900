//! The voice of each shot, and the time that it needs.

use std::sync::Arc;

use super::Clip;
use crate::{
    base::Result,
    film::{Script, footage::Footage},
    require,
    view::shot::Shot,
};

/// The seconds of a shot before its voice starts, and after it ends.
const LEAD_IN: f64 = 0.15;
const LEAD_OUT: f64 = 0.15;
/// In seconds. All of a film's voices are held in memory.
const LONGEST_IN_ALL: f64 = 1_800.0;
/// The seconds that a shot's last cue is on view, at the least.
const LAST_CUE: f64 = 1.0;

/// By shot.
pub struct Narration(Vec<Option<Arc<Clip>>>);

impl Narration {
    pub fn read(script: &Script) -> Result<Self> {
        let mut seconds = 0.0;
        let mut read = |shot: &Shot| {
            let Some(path) = &shot.voice else { return Ok(None) };
            let voice = Clip::voice(path)?;
            seconds += voice.seconds();
            require!(
                seconds <= LONGEST_IN_ALL,
                "with {}, the voices pass the limit of 30 minutes for a film",
                path.display()
            );
            Ok(Some(Arc::new(voice)))
        };
        let shots = script.shots.iter().enumerate();
        shots
            .map(|(index, shot)| read(shot).map_err(|error| script.blame(index, error)))
            .collect::<Result<_>>()
            .map(Self)
    }

    /// Has a shot prepared to last as long as its voice needs, or longer if the shot itself says so.
    pub(in crate::film) fn footage(
        &self,
        index: usize,
        shot: &Shot,
        mut prepare: impl FnMut(&Shot) -> Result<Footage>,
    ) -> Result<Footage> {
        let Some(voice) = &self.0[index] else { return prepare(shot) };
        let needed = ((LEAD_IN + voice.seconds() + LEAD_OUT) * 100.0).ceil() / 100.0;
        let own = match shot.seconds {
            Some(seconds) => seconds,
            None if shot.to.is_some() || shot.until.is_some() => prepare(shot)?.seconds,
            None => last_cue(shot).map_or(0.0, |at| at + LAST_CUE),
        };
        let mut shot = shot.clone();
        shot.set_seconds(own.max(needed));
        prepare(&shot)
    }

    /// Each voice with its second in the film.
    pub fn timed(&self, starts: &[f64]) -> Vec<(f64, Arc<Clip>)> {
        self.0.iter().zip(starts).filter_map(|(voice, start)| Some((start + LEAD_IN, voice.clone()?))).collect()
    }
}

fn last_cue(shot: &Shot) -> Option<f64> {
    let moves = shot.camera.iter().map(|cue| cue.at);
    moves.chain(shot.captions.iter().map(|cue| cue.at)).chain(shot.pointers.iter().map(|cue| cue.at)).reduce(f64::max)
}
