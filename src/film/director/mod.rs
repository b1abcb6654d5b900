//! The director: it writes a run's story as a script.

mod beats;
mod effort;
mod samples;

use beats::{Beat, Storyteller};
use samples::Sampler;

use super::{Direction, Script};
use crate::{
    base::{Result, Stop},
    lab::{RunRecord, lineage::Lineage},
    view::shot::Shot,
};

/// Shots may be shortened to this share of their usual length, to let one more in.
const TIGHTEST: f64 = 0.85;
/// In seconds. A film too short for its essential shots to have this much each leaves out the early ones.
const SHORTEST_SHOT: f64 = 1.0;

pub fn cut(record: &RunRecord, direction: &Direction, stop: &Stop) -> Result<Script> {
    let seconds = direction.seconds.unwrap_or(Direction::STORY_SECONDS);
    let seed = direction.seed.unwrap_or(record.seed());
    let sampler = Sampler::new(record, direction.rules.clone(), seed, stop)?;
    let lineage = Lineage::read(record);
    let notice = lineage.as_ref().err().map(|damage| format!("{damage}. The film shows only its leaders."));
    let lineage = lineage.unwrap_or_default();
    let teller = Storyteller {
        record,
        lineage,
        sampler,
        own_games: direction.rules.is_none(),
        seconds,
        stop,
        beats: Vec::new(),
    };
    let mut shots = fitted(teller.gather()?, seconds);
    for shot in shots.iter_mut().filter(|shot| shot.view.has_games()) {
        shot.speed = direction.speed.or(shot.speed);
        if let Some(start @ 1..) = direction.start {
            *shot = shot.clone().starting_at(start);
        }
    }
    let title = direction.title.clone().unwrap_or_default();
    let mut script =
        Script { notice, seed: Some(seed), title, rules: direction.rules.clone(), shots, ..Script::default() };
    script.fix_to(record).map(|()| script)
}

/// The beats that there is time for, in order, and stretched to last exactly `seconds`.
fn fitted(mut beats: Vec<Beat>, seconds: f64) -> Vec<Shot> {
    let length = |shots: &[Shot]| shots.iter().filter_map(|shot| shot.seconds).sum::<f64>();
    beats.sort_by_key(|beat| beat.rank);
    let mut total = 0.0;
    beats.retain(|beat| {
        let fits = beat.rank == 0 || (total + length(&beat.shots)) * TIGHTEST <= seconds;
        total += if fits { length(&beat.shots) } else { 0.0 };
        fits
    });
    beats.sort_by(|a, b| a.step.total_cmp(&b.step));
    let mut shots: Vec<Shot> = beats.into_iter().flat_map(|beat| beat.shots).collect();
    shots.drain(..shots.len().saturating_sub(((seconds / SHORTEST_SHOT) as usize).max(1)));

    let stretch = seconds / length(&shots);
    let mut left = seconds;
    let last = shots.len() - 1;
    for (index, shot) in shots.iter_mut().enumerate() {
        let hundredths = |seconds: f64| (seconds * 100.0).round() / 100.0;
        let own =
            if index < last { hundredths(stretch * shot.seconds.unwrap_or(0.0)) } else { (left * 1e6).round() / 1e6 };
        shot.seconds = Some(own.max(1e-6));
        left -= own;
    }
    shots
}
