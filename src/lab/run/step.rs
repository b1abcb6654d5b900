//! One step of a run, apart from its files, so that a past step can be run again.

use std::time::Instant;

use super::{Progress, RunRecord};
use crate::{
    base::{Error, Result, Stop, lock},
    game::Rules,
    lab::history::{Discovery, Leader, Milestone, MilestoneKind, Place},
    learn::{Id, Individual, Snapshot, Stepper},
};

pub(super) struct Stepped {
    pub learner: Box<dyn Stepper>,
    pub snapshot: Snapshot,
    pub progress: Progress,
    pub milestones: Vec<Milestone>,
}

impl RunRecord {
    pub(super) fn start_learner(&self) -> Box<dyn Stepper> {
        (self.experiment.method.start)(&self.arena(0, &self.experiment.settings, &Stop::default()))
    }

    pub(super) fn stepped(&self, learner: &dyn Stepper, stop: &Stop) -> Result<Stepped> {
        let started = Instant::now();
        let method = self.experiment.method;
        let settings = self.settings();
        let step = self.progress.step + 1;
        let arena = self.arena(step, &settings, stop);
        let (learner, snapshot) = learner.stepped(&arena)?;

        let named = method.columns.len();
        let given = snapshot.columns.len();
        if named != given {
            return Err(Error::Failure(format!("the learner names {named} columns, but gave values for {given}")));
        }
        let best = &snapshot.individuals[0];
        if !snapshot.scores.iter().chain(&snapshot.columns).all(|score| score.is_finite())
            || best.player.check(arena.rules).is_err()
        {
            return Err(Error::Failure(format!("training diverged in step {step}; try gentler settings")));
        }

        // Links to parents would keep discarded players in memory.
        let alone = |individual: &Individual| Leader {
            step,
            individual: Individual { parents: Vec::new(), ..individual.clone() },
            judging: snapshot.judging,
        };
        let cut_offs = self.progress.cut_offs + *lock(&arena.cut_offs);
        let mut progress = Progress { step, cut_offs, ..self.progress.clone() };
        let id = Id { step, index: snapshot.individuals.len() };
        progress.contender =
            snapshot.contender.clone().map(|player| alone(&Individual::newborn(id, player, Vec::new())));
        progress.challenge(self, &arena, progress.contender.clone().unwrap_or_else(|| alone(best)))?;
        if step == 1 {
            progress.novice = Some(alone(&snapshot.individuals[snapshot.individuals.len() / 2]));
        }
        progress.leaders.push(alone(best));
        progress.benchmark = snapshot.benchmark.map(|(name, level)| (name.into(), level));
        progress.games += snapshot.games;
        progress.pieces += snapshot.pieces;
        progress.seconds += started.elapsed().as_secs_f64();
        let edited = settings != self.experiment.settings_at(step - 1);
        let champion = progress.champion.as_ref();
        let mut milestones = champion
            .map_or(Vec::new(), |champion| progress.milestones.observe(method, step, edited, &snapshot, champion));
        milestones.extend(progress.discovery(&snapshot, &self.experiment.rules, stop)?);
        Ok(Stepped { learner, snapshot, progress, milestones })
    }
}

impl Progress {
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
