//! Replaying history: many futures of one generation, to tell what had to happen from what was luck.

use std::{
    cmp::Reverse,
    sync::{Arc, Mutex},
};

use rayon::prelude::*;

use crate::{
    base::{Result, Seed, Stop, lock, names::capitalised, numbers::count},
    behaviour::{HABITS, HabitChange, Habits, Looks, infinitive},
    features::Feature,
    lab::{
        history::{Discovery, Lineage, Place},
        run::{Future, Rival, Row, RunRecord},
    },
    learn::MEMORY_LIMIT,
    require,
};

pub const REPLAYS: u64 = 20;

/// What may come about in a future.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Trend {
    /// One direction of one of [`HABITS`].
    Habit { feature: Feature, rises: bool },
    /// Everyone comes to descend from [`Replays::rival`].
    Takeover,
}

impl Trend {
    fn of_habits() -> impl Iterator<Item = Self> {
        HABITS.iter().flat_map(|habit| [false, true].map(|rises| Self::Habit { feature: habit.feature, rises }))
    }

    /// "makes fewer holes".
    pub fn comparison(self) -> String {
        let Self::Habit { feature, rises } = self else { return "takes over".into() };
        HabitChange { feature, before: 0.0, after: if rises { 1.0 } else { -1.0 } }.comparison()
    }
}

/// One future, as far as it has come.
#[derive(Clone)]
pub struct Replayed {
    pub seed: Seed,
    /// For each step after the origin: the percentage that descends from [`Replays::rival`], or else the mean score.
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
    /// The first rival whose fate is still open at the origin. The replays are then about that.
    pub rival: Option<Rival>,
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
        let open = futures[0].record.progress.shares.iter().find(|(_, share)| share.fract() != 0.0);
        let rival = open.and_then(|&(family, _)| experiment.rival(family));
        let replays = Mutex::new(Self {
            rival: rival.cloned(),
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
                let descendants =
                    |rival: &Rival| snapshot.individuals.iter().filter(|it| it.rival == rival.family).count();
                let share = rival.map(|rival| descendants(rival) as f64 / snapshot.individuals.len() as f64);
                let is_shown = |trend: &Trend| match *trend {
                    Trend::Takeover => share == Some(1.0),
                    Trend::Habit { feature, rises } => {
                        habits.change_from(&before, feature).is_some_and(|it| (it.after > it.before) == rises)
                            && habits.distance_from(&before, feature) >= Discovery::SMALLEST_CHANGE
                    }
                };
                let shown: Vec<Trend> = Trend::of_habits().chain([Trend::Takeover]).filter(is_shown).collect();
                let mut replays = lock(&replays);
                let own = &mut replays.futures[index];
                let new: Vec<_> = shown.into_iter().filter(|trend| own.first(*trend).is_none()).collect();
                own.found.extend(new.into_iter().map(|trend| (trend, step)));
                own.curve.push(share.map_or(snapshot.mean(), |share| 100.0 * share));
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

    pub fn trends(&self) -> impl Iterator<Item = Trend> {
        self.rival.iter().map(|_| Trend::Takeover).chain(Trend::of_habits())
    }

    /// The fate of the rival if there is one, and otherwise the habit that most futures found.
    pub fn commonest(&self) -> Trend {
        let habit = Trend::of_habits().min_by_key(|trend| Reverse(self.finds(*trend).len()));
        habit.filter(|_| self.rival.is_none()).unwrap_or(Trend::Takeover)
    }

    /// What the curves are of.
    pub fn quantity(&self) -> String {
        let mean = || format!("mean {}", self.record.experiment.method.measure);
        self.rival.as_ref().map_or_else(mean, |rival| format!("percentage from {}", rival.name))
    }

    pub fn title(&self) -> String {
        format!("{} in each replay", capitalised(&self.quantity()))
    }

    /// The same of the run itself.
    pub fn quantity_in(&self, row: &Row) -> Option<f64> {
        let Some(column) = self.rival.as_ref().map(Rival::column) else { return Some(row.mean) };
        row.figure(&column).map(|share| 100.0 * share)
    }

    pub fn sentence(&self, trend: Trend) -> String {
        let step = self.record.experiment.method.step;
        let what = match self.rival.as_ref().filter(|_| trend == Trend::Takeover) {
            Some(rival) => format!("the line of {} took over", rival.name),
            None => format!(
                "a leader came to {} than the leader of {step} {}",
                infinitive(&trend.comparison()),
                count(self.origin)
            ),
        };
        match &self.finds(trend)[..] {
            [] => format!("In 0 of {REPLAYS} {what}."),
            [only] => format!("In 1 of {REPLAYS} {what}, in {step} {only}."),
            all @ [first, .., last] => format!(
                "In {} of {REPLAYS} {what}: first in {step} {first}, half of them by {}, and last in {last}.",
                all.len(),
                all[(all.len() - 1) / 2]
            ),
        }
    }
}
