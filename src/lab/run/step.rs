//! One step of a run, apart from its files, so that a past step can be run again.

use std::{collections::HashMap, time::Instant};

use rayon::prelude::*;

use super::{Island, Progress, RunRecord};
use crate::{
    base::{Error, Result, Stop, lock},
    game::Rules,
    lab::history::{Discovery, Leader, Leaders, Milestone, MilestoneKind, Place},
    learn::{
        Arena, Design, Id, Individual, Judging, Migration, POPULATION, Snapshot, Stepper, VALIDATION_EVERY, merged,
        step_islands,
    },
};

pub(super) struct Stepped {
    pub learner: Box<dyn Stepper>,
    pub snapshot: Snapshot,
    pub progress: Progress,
    pub milestones: Vec<Milestone>,
}

/// A step before its leaders are judged. There is an arena and a snapshot for each island.
pub(super) struct Evolved<'a> {
    pub learner: Box<dyn Stepper>,
    arenas: Vec<Arena<'a>>,
    pub parts: Vec<Snapshot>,
}

/// Links to parents would keep discarded players in memory.
fn alone(step: u64, individual: &Individual, judging: Judging, rank: u32) -> Leader {
    Leader { step, individual: Individual { parents: Vec::new(), ..individual.clone() }, judging, rank }
}

impl RunRecord {
    pub(super) fn start_learner(&self) -> Box<dyn Stepper> {
        (self.experiment.method.start)(&self.arena(0, &self.experiment.island_at(0, 0), &Stop::default()))
    }

    /// The learner's next step on each of the `islands`, with no validation.
    pub(super) fn evolved<'a>(
        &self,
        learner: &dyn Stepper,
        islands: &'a [Island],
        stop: &'a Stop,
    ) -> Result<Evolved<'a>> {
        let step = self.progress.step + 1;
        let mut arenas: Vec<Arena> = islands.iter().map(|island| self.arena(step, island, stop)).collect();
        let disasters: Vec<_> =
            islands.iter().map(|island| island.disaster.filter(|it| it.step == step).map(|it| it.survivors)).collect();
        let migration = Migration::settle(&learner.population(), &mut arenas, &disasters);
        let (learner, parts) = step_islands(learner, &arenas, migration)?;
        for (part, arena) in parts.iter().zip(&arenas) {
            let (named, given) = (self.experiment.method.columns.len(), part.columns.len());
            if named != given {
                return Err(Error::Failure(format!("the learner names {named} columns, but gave values for {given}")));
            }
            if !part.scores.iter().chain(&part.columns).all(|score| score.is_finite())
                || part.individuals[0].player.check(arena.rules).is_err()
            {
                return Err(Error::Failure(format!("training diverged in step {step}; try gentler settings")));
            }
        }
        Ok(Evolved { learner, arenas, parts })
    }

    /// Where the next step is played.
    pub(super) fn next_islands(&self) -> Vec<Island> {
        let step = self.progress.step + 1;
        self.experiment.islands_at(step).into_iter().map(|island| island.regrowing(step)).collect()
    }

    pub(super) fn stepped(&self, learner: &dyn Stepper, stop: &Stop) -> Result<Stepped> {
        let started = Instant::now();
        let step = self.progress.step + 1;
        let islands = self.next_islands();
        let Evolved { learner, arenas, parts } = self.evolved(learner, &islands, stop)?;
        let snapshot = merged(&parts);

        let mut progress = Progress { step, ..self.progress.clone() };
        progress.undo_play_off();
        progress.cut_offs = arenas.iter().fold(progress.cut_offs, |sum, arena| sum + *lock(&arena.cut_offs));
        let mut milestones = self.events(step, &snapshot, &mut progress);
        if let [whole] = &arenas[..] {
            progress.islands.clear();
            let is_due = step.is_multiple_of(whole.get(&VALIDATION_EVERY));
            milestones.extend(progress.judge(self, whole, &snapshot, 0, is_due)?);
        } else {
            milestones.extend(progress.judge_islands(self, &arenas, &parts, &snapshot)?);
        }
        if step == 1 {
            let rank = snapshot.individuals.len() / 2;
            let median = &snapshot.individuals[rank];
            progress.novice = Some(alone(step, median, snapshot.judging_of(median), rank as u32));
        }
        progress.benchmark = snapshot.benchmark.map(|(name, level)| (name.into(), level));
        progress.seconds += started.elapsed().as_secs_f64();
        Ok(Stepped { learner, snapshot, progress, milestones })
    }

    /// What was done to the run in this step, and what has become of its rivals and its survivors.
    fn events(&self, step: u64, snapshot: &Snapshot, progress: &mut Progress) -> Vec<Milestone> {
        let best = |island: u8| {
            let rank = snapshot.individuals.iter().position(|it| it.island == island).unwrap_or(0);
            Place { step, rank: rank as u32 }
        };
        let on = |island: u8, kind: MilestoneKind, value: f64| Milestone {
            island,
            ..Milestone::new(kind, best(island), value)
        };
        let mut found: Vec<_> =
            self.experiment.world_events(step).iter().map(|it| on(it.island, it.kind, 0.0)).collect();
        for island in self.experiment.islands_at(step) {
            let full = island.settings.get(&POPULATION);
            let has_regrown = island.disaster.is_some_and(|it| it.room(step - 1) < full && it.room(step) >= full);
            found.extend(has_regrown.then(|| on(island.id(), MilestoneKind::Regrown, full as f64)));
        }
        let before = std::mem::replace(&mut progress.shares, self.experiment.shares(step, snapshot));
        for (&(family, share), &(_, before)) in progress.shares.iter().zip(&before) {
            let kind = if share == 0.0 { MilestoneKind::LineLost } else { MilestoneKind::LineWon };
            found.extend((share != before && share.fract() == 0.0).then(|| on(0, kind, family.into())));
        }
        found
    }
}

impl Progress {
    /// Takes in the step of one population, whose best has this `rank` among everyone. The milestones' ranks are
    /// those of `snapshot`.
    fn judge(
        &mut self,
        record: &RunRecord,
        arena: &Arena,
        snapshot: &Snapshot,
        rank: u32,
        is_due: bool,
    ) -> Result<Vec<Milestone>> {
        let (step, experiment) = (self.step, &record.experiment);
        let best = alone(step, &snapshot.individuals[0], snapshot.judging, rank);
        let id = Id { step, index: snapshot.individuals.len() };
        let stand_in = |player| alone(step, &Individual::newborn(id, player, Vec::new()), snapshot.judging, 0);
        self.contender = snapshot.contender.clone().map(stand_in);
        let [before, now] = [step - 1, step].map(|step| experiment.island_at(step, arena.world.island).settings);
        if before != now
            && step > 1
            && let Some((before, now)) = Design::of(&before).zip(Design::of(&now))
        {
            self.follow_design(&before, &now);
            // The champion is the best that the present design allows.
            self.champion.take_if(|champion| now.outgrown_by(&*champion.individual.player));
        }
        self.challenge(record, arena, self.contender.clone().unwrap_or_else(|| best.clone()), is_due)?;
        self.leaders.push(best);
        self.games += snapshot.games;
        self.pieces += snapshot.pieces;

        let champion = self.champion.as_ref();
        let mut milestones = champion.map_or(Vec::new(), |champion| {
            self.milestones.observe(experiment.method, step, before != now, snapshot, champion)
        });
        // Habits are always measured in the run's first world, so that they can be compared across worlds.
        milestones.extend(self.discovery(snapshot, &experiment.rules, arena.stop)?);
        milestones.extend(self.new_uses(&experiment.rules, arena.stop)?);
        Ok(milestones)
    }

    /// The islands take turns at validation, so that it costs no more than for one population.
    fn judge_islands(
        &mut self,
        record: &RunRecord,
        arenas: &[Arena],
        parts: &[Snapshot],
        all: &Snapshot,
    ) -> Result<Vec<Milestone>> {
        let step = self.step;
        let ranks: HashMap<(u8, Id), u32> = all.individuals.iter().map(|it| (it.island, it.id)).zip(0..).collect();
        let judge = |(index, (arena, part)): (usize, (&Arena, &Snapshot))| {
            let island = arena.world.island;
            let rank = |own: u32| ranks[&(island, part.individuals[own as usize].id)];
            let known = self.islands.iter().find(|(id, _)| *id == island).map(|(_, known)| known.clone());
            let mut own =
                Self { step, leaders: Leaders::default(), ..known.unwrap_or_else(|| self.for_a_new_island()) };
            let every = arena.get(&VALIDATION_EVERY);
            let is_due = step.is_multiple_of(every) && (step / every) as usize % arenas.len() == index;
            let found = own.judge(record, arena, part, rank(0), is_due)?;
            let found: Vec<_> = found.into_iter().map(|it| Milestone { island, rank: rank(it.rank), ..it }).collect();
            Ok(((island, own), found))
        };
        let judged = arenas.par_iter().zip(parts).enumerate().map(judge).collect::<Result<Vec<_>>>()?;
        let (islands, found): (_, Vec<_>) = judged.into_iter().unzip();
        self.follow_islands(islands);
        self.leaders.push(alone(step, &all.individuals[0], all.judging, 0));
        self.games += all.games;
        self.pieces += all.pieces;
        Ok(found.concat())
    }

    /// What has been seen in the run is no news there, but its champion is one of its own.
    fn for_a_new_island(&self) -> Self {
        Self {
            discoverer: self.discoverer.clone(),
            milestones: self.milestones.clone(),
            unused: self.unused.clone(),
            ..Self::default()
        }
    }

    /// Only a champion that was born in this step is looked at. That keeps training quick, and a name is then settled
    /// before anyone has seen it.
    fn discovery(&mut self, snapshot: &Snapshot, rules: &Rules, stop: &Stop) -> Result<Option<Milestone>> {
        let Some(champion) = &self.champion else { return Ok(None) };
        let earlier = self.discoverer.get_or_insert_with(|| champion.clone());
        if champion.individual.id.step != self.step || earlier.step == self.step {
            return Ok(None);
        }
        let rank = snapshot.individuals.iter().position(|it| it.id == champion.individual.id);
        let born = rank.map_or(&champion.individual, |rank| &snapshot.individuals[rank]);
        let discovery = Discovery::of(born, &earlier.individual.player, rules, stop)?;
        let place = Place { step: self.step, rank: rank.unwrap_or(snapshot.individuals.len()) as u32 };
        let milestone = Milestone { discovery, ..Milestone::new(MilestoneKind::Habit, place, earlier.step as f64) };
        Ok(discovery.map(|_| {
            *earlier = champion.clone();
            milestone
        }))
    }
}
