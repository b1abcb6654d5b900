//! Replaying history: many futures of one generation, to tell what had to happen from what was luck.

use std::sync::{Arc, Mutex};

use rayon::prelude::*;

use crate::{
    base::{Result, Seed, Stop, lock, numbers::count},
    behaviour::{HABITS, HabitChange, Habits, Looks, infinitive},
    lab::{
        history::{Discovery, Lineage, Place},
        run::{Future, RunRecord},
    },
    learn::MEMORY_LIMIT,
    require,
};

pub const REPLAYS: u64 = 20;

/// One direction of one of [`HABITS`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Trend {
    pub habit: usize,
    pub rises: bool,
}

impl Trend {
    pub fn all() -> impl Iterator<Item = Self> {
        (0..HABITS.len()).flat_map(|habit| [false, true].map(|rises| Self { habit, rises }))
    }

    /// "makes fewer holes".
    pub fn comparison(self) -> String {
        HabitChange { feature: HABITS[self.habit].feature, before: 0.0, after: if self.rises { 1.0 } else { -1.0 } }
            .comparison()
    }
}

/// One future, as far as it has come.
#[derive(Clone)]
pub struct Replayed {
    pub seed: Seed,
    /// The mean score of each step after the origin.
    pub curve: Vec<f64>,
    /// Those of its newest leader.
    pub looks: Option<Looks>,
    /// Each way in which a leader has clearly differed from the origin's, and the first step in which one did.
    pub found: Vec<(Trend, u64)>,
}

impl Replayed {
    pub fn first(&self, trend: Trend) -> Option<u64> {
        self.found.iter().find(|(found, _)| *found == trend).map(|(_, step)| *step)
    }
}

#[derive(Clone)]
pub struct Replays {
    pub record: Arc<RunRecord>,
    /// The last step that all share.
    pub origin: u64,
    pub steps: u64,
    pub futures: Vec<Replayed>,
    /// What is changed in all of them, by step.
    pub captions: Vec<(u64, String)>,
}

impl Replays {
    /// Plays `steps` steps of each future, all in step with each other, and shows them as they grow.
    pub fn play(
        record: Arc<RunRecord>,
        lineage: &Lineage,
        (origin, steps): (u64, u64),
        stop: &Stop,
        show: &(dyn Fn(Self) + Sync),
    ) -> Result<Self> {
        let experiment = &record.experiment;
        let bytes = experiment
            .islands_at(origin)
            .iter()
            .map(|it| experiment.method.memory(&it.rules, &it.settings))
            .sum::<Result<u64>>()?;
        let needed = (bytes * REPLAYS) as f64 / f64::from(1 << 30);
        require!(
            needed <= experiment.settings.get(&MEMORY_LIMIT),
            "{REPLAYS} replays would need about {needed:.1} GiB at once, which is over memory_limit: `tetrarium branch --seed` makes one at a time"
        );
        let place = Place { step: origin, rank: 0 };
        let before = Habits::of(&lineage.individual(&record, place, stop)?.individual.player, &experiment.rules, stop)?;
        let family = record.identity(&lineage.tree, place).family;
        let mut futures = Future::several(&record, lineage, origin, REPLAYS, stop)?;
        let blank = |future: &Future| Replayed { seed: future.seed, curve: Vec::new(), looks: None, found: Vec::new() };
        let mut captions = futures[0].record.experiment.captions();
        captions.retain(|(step, _)| *step > origin);
        let replays = Mutex::new(Self {
            record: record.clone(),
            origin,
            steps,
            captions,
            futures: futures.iter().map(blank).collect(),
        });
        for step in origin + 1..=origin + steps {
            futures.par_iter_mut().with_max_len(1).enumerate().try_for_each(|(index, future)| {
                let snapshot = future.step(stop)?;
                let leader = &snapshot.individuals[0];
                let habits = Habits::of(&leader.player, &experiment.rules, stop)?;
                let is_shown = |trend: &Trend| {
                    let feature = HABITS[trend.habit].feature;
                    habits.change_from(&before, feature).is_some_and(|it| (it.after > it.before) == trend.rises)
                        && habits.distance_from(&before, feature) >= Discovery::SMALLEST_CHANGE
                };
                let shown: Vec<Trend> = Trend::all().filter(is_shown).collect();

                let mut replays = lock(&replays);
                let own = &mut replays.futures[index];
                let new: Vec<_> = shown.into_iter().filter(|trend| own.first(*trend).is_none()).collect();
                own.found.extend(new.into_iter().map(|trend| (trend, step)));
                own.curve.push(snapshot.mean());
                own.looks = Some(Looks {
                    profile: habits.profile(),
                    family: if leader.rival == 0 { family } else { leader.rival },
                });
                show(replays.clone());
                Result::<()>::Ok(())
            })?;
        }
        Ok(lock(&replays).clone())
    }

    /// The steps in which the futures first showed it, earliest first.
    pub fn finds(&self, trend: Trend) -> Vec<u64> {
        let mut steps: Vec<u64> = self.futures.iter().filter_map(|future| future.first(trend)).collect();
        steps.sort_unstable();
        steps
    }

    /// The trend that most futures found.
    pub fn commonest(&self) -> Trend {
        let all: Vec<Trend> = Trend::all().collect();
        *all.iter().rev().max_by_key(|trend| self.finds(**trend).len()).unwrap_or(&all[0])
    }

    pub fn sentence(&self, trend: Trend) -> String {
        let step = self.record.experiment.method.step;
        let what = format!("{} than the leader of {step} {}", infinitive(&trend.comparison()), count(self.origin));
        match &self.finds(trend)[..] {
            [] => format!("In none of the {REPLAYS} has a leader come to {what}."),
            [only] => format!("In 1 of {REPLAYS} a leader came to {what}, in {step} {only}."),
            all @ [first, .., last] => format!(
                "In {} of {REPLAYS} a leader came to {what}: first in {step} {first}, half of them by {}, and last in {last}.",
                all.len(),
                all[(all.len() - 1) / 2]
            ),
        }
    }
}
