//! Any generation of a run, or any individual in it.

use std::{ops::RangeInclusive, sync::Arc};

use super::{Lineage, Place};
use crate::{
    base::{
        Error, Result, Stop,
        numbers::{count, spread},
    },
    lab::{Leader, RunRecord},
    learn::{Id, Individual, Judging, Parent, Snapshot},
    require,
};

/// One step's individuals, or if they are many, a sample from best to worst.
#[derive(Clone, Debug)]
pub struct Population {
    pub step: u64,
    pub size: usize,
    pub trial: Judging,
    /// Everyone's fitness, or with no population, each game's result.
    pub scores: Vec<f64>,
    /// With their ranks, best first.
    pub individuals: Vec<(u32, Individual)>,
}

impl Population {
    /// The ranks to show: as many as fit a screen, and fewer if the players are heavy.
    fn ranks(size: usize, bytes_each: usize) -> impl Iterator<Item = usize> {
        spread(size, ((32 << 20) / bytes_each.max(1)).clamp(12, 200))
    }

    pub fn of(step: u64, snapshot: &Snapshot) -> Self {
        let size = snapshot.individuals.len();
        let individuals = Self::ranks(size, snapshot.individuals[0].player.bytes())
            .map(|rank| (rank as u32, snapshot.individuals[rank].clone()))
            .collect();
        Self { step, size, trial: snapshot.trial, scores: snapshot.scores.clone(), individuals }
    }

    pub fn entrant(&self, index: usize) -> Option<Leader> {
        self.individuals.get(index).map(|(_, individual)| Leader {
            step: self.step,
            individual: individual.clone(),
            trial: self.trial,
        })
    }
}

impl Lineage {
    /// The steps that can be gone back to.
    pub fn steps(&self) -> Option<RangeInclusive<u64>> {
        self.tree.steps().map(|steps| (*steps.start()).max(1)..=*steps.end())
    }

    /// Refuses a step that is not in the history, with the range of those that are.
    pub fn require_step(&self, record: &RunRecord, step: u64) -> Result<()> {
        let folder = record.folder.display();
        let name = record.experiment.method.step;
        let steps = self.steps().ok_or_else(|| {
            Error::Input(format!("{folder} has no history yet: it begins with the next {name} that is trained"))
        })?;
        let part = if *steps.start() > 1 { "a history of " } else { "" };
        require!(
            steps.contains(&step),
            "{folder} has {part}steps {} to {}, and {step} is not one of them",
            steps.start(),
            steps.end()
        );
        Ok(())
    }

    /// Everyone in `step` who is on view, if the history has their genes. It is quick.
    pub fn stored_population(&self, step: u64) -> Result<Option<Population>> {
        let Some(generation) = self.tree.generation(step).filter(|generation| generation.is_whole()) else {
            return Ok(None);
        };
        let size = generation.size as usize;
        let places: Vec<Place> = Population::ranks(size, 0).map(|rank| Place { step, rank: rank as u32 }).collect();
        let trial = self.details(step)?.trial;
        let with_ranks =
            |individuals: Vec<Individual>| places.iter().map(|place| place.rank).zip(individuals).collect();
        Ok(self.stored_with_parents(&places)?.map(|individuals| Population {
            step,
            size,
            trial,
            scores: generation.nodes.iter().map(|node| node.fitness).collect(),
            individuals: with_ranks(individuals),
        }))
    }

    /// The same, bred again if need be.
    pub fn population(&self, record: &RunRecord, step: u64, stop: &Stop) -> Result<Population> {
        self.require_step(record, step)?;
        self.stored_population(step)?.map_or_else(|| Ok(Population::of(step, &self.regrown(record, step, stop)?)), Ok)
    }

    /// The one at `place`, if the run has it at hand.
    pub fn stored_individual(&self, record: &RunRecord, place: Place) -> Result<Option<Leader>> {
        if let Some(individual) = self.stored_with_parents(&[place])?.and_then(|mut found| found.pop()) {
            individual.player.check(&record.experiment.rules)?;
            return Ok(Some(Leader { step: place.step, individual, trial: self.details(place.step)?.trial }));
        }
        let leader =
            record.progress.leaders.nearest(place.step).filter(|leader| (leader.step, 0) == (place.step, place.rank));
        Ok(leader.cloned())
    }

    /// The same, bred again if need be. One past the last rank is the step's contender.
    pub fn individual(&self, record: &RunRecord, place: Place, stop: &Stop) -> Result<Leader> {
        if let Some(stored) = self.stored_individual(record, place)? {
            return Ok(stored);
        }
        if place.step == 0 && self.tree.node(place).is_some() {
            return self.first_ancestor(record, stop);
        }
        self.require_step(record, place.step)?;
        let snapshot = self.regrown(record, place.step, stop)?;
        let size = snapshot.individuals.len();
        let contender = snapshot.contender.clone().filter(|_| place.rank as usize == size);
        let contender =
            contender.map(|player| Individual::newborn(Id { step: place.step, index: size }, player, Vec::new()));
        let individual = snapshot.individuals.get(place.rank as usize).cloned().or(contender);
        Ok(Leader {
            step: place.step,
            individual: individual.ok_or_else(|| no_such_rank(record, place, size))?,
            trial: snapshot.trial,
        })
    }

    /// The player of step 0, bred again. It is the parent of the copies in step 1.
    fn first_ancestor(&self, record: &RunRecord, stop: &Stop) -> Result<Leader> {
        let copies = self.regrown(record, 1, stop)?;
        let parent = copies.individuals.iter().flat_map(|copy| &copy.parents).next();
        let player = parent.ok_or_else(|| Error::input("this run did not start from one ancestor"))?.player.clone();
        let individual = Individual::newborn(Id { step: 0, index: 0 }, player, Vec::new());
        Ok(Leader { step: 0, individual, trial: copies.trial })
    }

    fn stored_with_parents(&self, places: &[Place]) -> Result<Option<Vec<Individual>>> {
        let parents_of = |place: &Place| {
            let birth = self.tree.birthplace(*place);
            Vec::from_iter(self.tree.parent(birth).into_iter().chain(self.tree.other_parent(birth)))
        };
        let parents: Vec<Vec<Place>> = places.iter().map(parents_of).collect();
        let Some(mut found) = self.stored(&[places, &parents.concat()].concat())? else { return Ok(None) };
        let mut all_parents = found
            .split_off(places.len())
            .into_iter()
            .map(|it| Parent { id: Some(it.id), player: Arc::clone(&it.player) });
        found
            .iter_mut()
            .zip(&parents)
            .for_each(|(child, places)| child.parents = all_parents.by_ref().take(places.len()).collect());
        Ok(Some(found))
    }
}

fn no_such_rank(record: &RunRecord, place: Place, size: usize) -> Error {
    let step = record.experiment.method.step;
    let rank = u64::from(place.rank) + 1;
    Error::Input(format!(
        "{step} {} of {} has ranks 1 to {}, and {rank} is not one of them",
        place.step,
        record.folder.display(),
        count(size as u64)
    ))
}
