//! Which terms a heap of handed-in runs is judged by.

use std::path::PathBuf;

use super::Lesson;
use crate::{
    base::{Error, Result, Stop},
    lab::{
        measure::{Class, Exam},
        run::{Challenge, Goal, RunRecord},
    },
};

/// Each run comes with its name and its folder. A run's own copy of its terms could have been edited, so without
/// `given` terms, it is those that most runs have, or the built-in challenge of their name. Runs that had no goal are
/// rated by their lines, in the worlds that most of them ended in.
pub fn judge(
    runs: Vec<(String, PathBuf, Result<RunRecord>)>,
    given: Option<Challenge>,
    exam: Exam,
    stop: &Stop,
) -> Result<Class> {
    let records = || runs.iter().filter_map(|(.., run)| run.as_ref().ok());
    let attempts = records().filter_map(|record| Some(record.experiment.challenge.as_ref()?.bare()));
    let built_in =
        |own: Challenge| Lesson::built_in(&own.name).and_then(|lesson| lesson.ok()?.planned.challenge).unwrap_or(own);
    let plain = records().map(|record| Challenge::new(&record.experiment, record.progress.step, Goal::none()));
    let terms = given
        .or_else(|| commonest(attempts.collect(), |a, b| a == b).map(built_in))
        .or_else(|| commonest(plain.collect(), |a, b| a.worlds == b.worlds));
    let damage = || runs.iter().find_map(|(.., run)| run.as_ref().err().cloned());
    let terms = terms.ok_or_else(|| damage().unwrap_or_else(|| Error::input("there is no run to judge")))?;
    Class::rate(terms, exam, runs, stop)
}

/// Of equals, the first.
fn commonest(all: Vec<Challenge>, same: impl Fn(&Challenge, &Challenge) -> bool) -> Option<Challenge> {
    all.iter().rev().max_by_key(|one| all.iter().filter(|other| same(one, other)).count()).cloned()
}
