//! What mutation does to one player: many mutants, each in their parent's games.

use std::sync::Arc;

use rayon::prelude::*;

use super::{Probe, ProbeScore};
use crate::{
    base::{Result, Seed, Stop, numbers::spread},
    behaviour::{Habits, Profile},
    choices,
    game::Rules,
    learn::Mutation,
    player::Player,
    require,
    settings::Settings,
};

/// A preview has fewer mutants of a heavy player, so that they cost no more than this.
const PREVIEW_COST: u64 = 3_000_000;
const FEWEST_PREVIEWED: u64 = 12;

choices! {
    /// How a mutant does beside its parent.
    pub enum Fate as "fate" {
        Broken = "broken",
        Worse = "worse",
        Alike = "alike",
        Better = "better",
    }
}

impl Fate {
    /// A change counts as a share of the size of the parent's fitness, which makes sense of a negative one too.
    pub fn of(parent: f64, mutant: f64) -> Self {
        match mutant - parent {
            change if change < -0.75 * parent.abs() => Self::Broken,
            change if change < -0.05 * parent.abs() => Self::Worse,
            change if change > 0.05 * parent.abs() => Self::Better,
            _ => Self::Alike,
        }
    }
}

/// The mutants of one player. The same number always gives the same one.
#[derive(Clone, Debug)]
pub struct MutantBatch {
    pub parent: Probe,
    pub parents_score: ProbeScore,
    /// How many mutants there will be.
    pub size: usize,
    /// The scores of the mutants that have played so far, by number.
    pub scores: Vec<ProbeScore>,
    mutation: Mutation,
    seed: Seed,
}

/// One of a batch, as a face in a crowd.
#[derive(Clone)]
pub struct ShownMutant {
    pub number: usize,
    pub profile: Profile,
    /// What it does that its parent does not.
    pub news: String,
}

impl MutantBatch {
    pub const USUAL_SIZE: usize = 300;

    /// Plays the parent's games. With no `size`, it has as many as a preview can afford.
    pub fn new(parent: Probe, settings: &Settings, size: Option<usize>, seed: Seed, stop: &Stop) -> Result<Self> {
        let player = &parent.player;
        require!(
            player.as_evolvable().is_some(),
            "a {} player has no genes to mutate: only evolved networks and weighted features do",
            player.typetag_name()
        );
        let parents_score = parent.score(&**player, stop)?;
        let affordable = (PREVIEW_COST / parent.cost(parents_score)).clamp(FEWEST_PREVIEWED, Self::USUAL_SIZE as u64);
        let mutation = Mutation::new(settings).suited_to(player.genes());
        Ok(Self {
            parent,
            parents_score,
            size: size.unwrap_or(affordable as usize),
            scores: Vec::new(),
            mutation,
            seed,
        })
    }

    pub fn mutant(&self, number: usize) -> Arc<dyn Player> {
        let genes = self.mutation.apply(self.parent.player.genes().to_vec(), &mut self.seed.child(number as u64).rng());
        self.parent.player.with_genes(genes).expect("it has genes")
    }

    /// Plays them all, and shows itself after each batch.
    pub fn play(mut self, stop: &Stop, show: impl Fn(&Self)) -> Result<Self> {
        let play = |mutants: &Self, number: usize| match mutants.mutant(number) {
            // A copy would only repeat its parent's games.
            copy if copy.genes() == mutants.parent.player.genes() => {
                Ok(ProbeScore { pieces: 0, ..mutants.parents_score })
            }
            mutant => mutants.parent.score(&*mutant, stop),
        };
        while self.scores.len() < self.size {
            let batch = (self.scores.len() / 2).max(4 * rayon::current_num_threads());
            let numbers = (self.scores.len()..self.size.min(self.scores.len() + batch)).into_par_iter().with_max_len(1);
            let scores = numbers.map(|number| play(&self, number)).collect::<Result<Vec<_>>>()?;
            self.scores.extend(scores);
            show(&self);
        }
        Ok(self)
    }

    /// Up to `most` of those that have played, spread evenly from the best to the worst.
    pub fn sample(&self, most: usize, rules: &Rules, stop: &Stop) -> Result<Vec<ShownMutant>> {
        let parent = Habits::of(&self.parent.player, rules, stop)?;
        let mut order: Vec<usize> = (0..self.scores.len()).collect();
        order.sort_by(|&a, &b| self.scores[b].fitness.total_cmp(&self.scores[a].fitness));
        let show = |number: usize| {
            let habits = Habits::of(&self.mutant(number), rules, stop)?;
            Ok(ShownMutant { number, profile: habits.profile(), news: habits.news_since(&parent) })
        };
        spread(order.len(), most).map(|index| show(order[index])).collect()
    }

    pub fn fate(&self, number: usize) -> Fate {
        Fate::of(self.parents_score.fitness, self.scores[number].fitness)
    }

    pub fn count(&self, fate: Fate) -> usize {
        (0..self.scores.len()).filter(|&number| self.fate(number) == fate).count()
    }
}

#[cfg(test)]
mod tests {
    use super::{Fate::*, *};

    #[test]
    fn a_fate_goes_by_the_size_of_the_parents_fitness() {
        assert_eq!(
            [24.0, 25.0, 94.0, 95.0, 105.0, 106.0].map(|it| Fate::of(100.0, it)),
            [Broken, Worse, Worse, Alike, Alike, Better]
        );
        assert_eq!([-176.0, -106.0, -100.0, -94.0].map(|it| Fate::of(-100.0, it)), [Broken, Worse, Alike, Better]);
        assert_eq!([-1.0, 0.0, 1.0].map(|it| Fate::of(0.0, it)), [Broken, Alike, Better]);
    }
}
