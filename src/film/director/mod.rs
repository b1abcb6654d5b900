//! The director: it writes a run's story as a script.
//!
//! A [`Storyteller`] gathers every beat that the run offers, from one file for each part of the story. `fitting` then
//! keeps those that there is time for.

mod beat;
mod breeding;
mod discoveries;
mod effort;
mod events;
mod fitting;
mod frame;
mod samples;
mod specialities;
mod teller;
#[cfg(test)]
mod tests;
mod workings;

use beat::Rank;
use teller::Storyteller;

use super::{Direction, Script};
use crate::{
    base::{Result, Stop},
    lab::RunRecord,
    require,
    view::shot::{Entrance, Field, Shot},
};

/// In seconds: the longest film that the director makes unasked, and the longest upright one that has only one idea.
const LONGEST_STORY: f64 = 120.0;
const LONGEST_SHORT: f64 = 45.0;

pub fn cut(record: &RunRecord, direction: &Direction, stop: &Stop) -> Result<Script> {
    let is_short = direction.upright && direction.seconds.is_none_or(|seconds| seconds <= LONGEST_SHORT);
    let limit = direction.seconds.unwrap_or(if is_short { LONGEST_SHORT } else { LONGEST_STORY });
    let mut teller = Storyteller::new(record, direction, stop)?;
    teller.is_short = is_short;
    teller.workings()?;
    teller.speciality()?;
    teller.frame()?;
    if !is_short {
        teller.changes(limit)?;
    }
    // The run's past was played under its own rules.
    if teller.own_games {
        teller.discoveries()?;
        teller.breeding()?;
        teller.milestones()?;
    }
    let beats = std::mem::take(&mut teller.beats);
    let beats = if is_short { fitting::one_idea(beats) } else { beats };
    let mut shots = fitting::fitted(beats, limit, direction.seconds.is_some());
    for shot in shots.iter_mut().filter(|shot| shot.view.uses(Field::Pace)) {
        shot.speed = direction.speed.or(shot.speed);
        if let Some(start @ 1..) = direction.start {
            *shot = shot.clone().starting_at(start);
        }
    }
    script(teller, direction, shots)
}

/// Only the shots that teach how the run's players work and change, for the window's help.
pub fn explain(record: &RunRecord, stop: &Stop) -> Result<Script> {
    let direction = Direction::default();
    let mut teller = Storyteller::new(record, &direction, stop)?;
    teller.is_short = true;
    teller.workings()?;
    teller.speciality()?;
    teller.discoveries()?;
    teller.breeding()?;
    let mut beats = std::mem::take(&mut teller.beats);
    beats.retain(|beat| beat.rank <= Rank::Selection);
    require!(!beats.is_empty(), "There is nothing to show of this run yet. Train it a little longer.");
    // Each is held on its last picture, which a fade would leave blank.
    let shots = fitting::in_order(beats).into_iter().map(|shot| Shot { transition: Entrance::Cut, ..shot });
    script(teller, &direction, shots.collect())
}

fn script(teller: Storyteller, direction: &Direction, shots: Vec<Shot>) -> Result<Script> {
    let mut script = Script {
        notice: teller.notice,
        seed: Some(direction.seed.unwrap_or(teller.record.seed())),
        title: direction.title.clone().unwrap_or_default(),
        rules: direction.rules.clone(),
        shots,
        ..Script::default()
    };
    script.fix_to(teller.record).map(|()| script)
}
