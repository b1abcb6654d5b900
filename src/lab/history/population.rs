//! One generation of a run, as it is shown.

use std::ops::RangeInclusive;

use super::{Leader, Lineage, Place, births::Details};
use crate::{
    base::{Result, numbers::spread},
    learn::{Individual, Judging, Snapshot},
};

/// One step's individuals, or if they are many, a sample from best to worst.
#[derive(Clone, Debug)]
pub struct Population {
    pub step: u64,
    pub size: usize,
    /// That of the leader's island.
    pub judging: Judging,
    /// One for each island, if the population is split.
    pub islands: Vec<Judging>,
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
        Self {
            step,
            size,
            judging: snapshot.judging,
            islands: snapshot.islands.clone(),
            scores: snapshot.scores.clone(),
            individuals,
        }
    }

    pub fn judging_of(&self, individual: &Individual) -> Judging {
        self.judging.or_of_island(&self.islands, individual)
    }

    pub fn entrant(&self, index: usize) -> Option<Leader> {
        let (rank, individual) = self.individuals.get(index)?.clone();
        Some(Leader { step: self.step, judging: self.judging_of(&individual), individual, rank })
    }
}

impl Lineage {
    /// The steps that can be gone back to.
    pub fn steps(&self) -> Option<RangeInclusive<u64>> {
        self.tree.steps().map(|steps| (*steps.start()).max(1)..=*steps.end())
    }

    /// Everyone in `step` who is on view, if the history has their genes. It is quick.
    pub fn stored_population(&self, step: u64) -> Result<Option<Population>> {
        let Some(generation) = self.tree.generation(step).filter(|generation| generation.is_whole()) else {
            return Ok(None);
        };
        let size = generation.size as usize;
        let places: Vec<Place> = Population::ranks(size, 0).map(|rank| Place { step, rank: rank as u32 }).collect();
        let Details { judging, islands, .. } = self.details(step)?;
        let with_ranks =
            |individuals: Vec<Individual>| places.iter().map(|place| place.rank).zip(individuals).collect();
        Ok(self.stored_with_parents(&places)?.map(|individuals| Population {
            step,
            size,
            judging,
            islands,
            scores: generation.nodes.iter().map(|node| node.fitness).collect(),
            individuals: with_ranks(individuals),
        }))
    }

    pub fn stored_with_parents(&self, places: &[Place]) -> Result<Option<Vec<Individual>>> {
        let parents_of = |place: &Place| {
            let birth = self.tree.birthplace(*place);
            Vec::from_iter(self.tree.parent(birth).into_iter().chain(self.tree.other_parent(birth)))
        };
        let parents: Vec<Vec<Place>> = places.iter().map(parents_of).collect();
        let Some(mut found) = self.stored(&[places, &parents.concat()].concat())? else { return Ok(None) };
        let mut all_parents = found.split_off(places.len()).into_iter().map(|it| it.as_parent());
        found
            .iter_mut()
            .zip(&parents)
            .for_each(|(child, places)| child.parents = all_parents.by_ref().take(places.len()).collect());
        Ok(Some(found))
    }
}
