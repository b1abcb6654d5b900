//! The evolution strategy of Salimans and others (2017): one parent has a whole generation of mutants,
//! and then moves towards the better ones and away from the worse.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{
    Mutation,
    blueprint::Blueprint,
    population::{self, *},
    spread_log::moments,
};
use crate::{
    base::Result,
    game::Rules,
    learn::{Arena, Individual, Learner, Snapshot, Stream},
    net::deep::Adam,
    player::Player,
    settings::{Category, Declaration, Setting, Settings},
};

const LEARNING_RATE: Setting<f64> = Setting::number("learning_rate", 0.05, 0.0, 10.0)
    .slider(0.0, 0.3)
    .live_in(Category::Breeding)
    .rate()
    .help("About the most that a weight of the parent moves in a generation");

/// An index for `Seed::child` that no individual uses.
const TWINS: u64 = u64::MAX;

#[derive(Clone, Serialize, Deserialize)]
pub struct EvolutionStrategy {
    parent: Arc<dyn Player>,
    adam: Adam,
    ranked: Arc<[Individual]>,
}

impl Learner for EvolutionStrategy {
    const NAME: &'static str = "evolution-strategy";
    const ABOUT: &'static str = "Every player of a generation is a mutant of one parent. \
        They play, and the parent's weights move towards those of the better ones.";
    const COLUMNS: &'static [&'static str] = &["diversity"];
    const DIVERSITY: Option<usize> = Some(0);

    fn settings() -> Vec<Declaration> {
        let breeding = [LEARNING_RATE.declared(), POPULATION.starting_at(100.0).declared()];
        [&Mutation::SETTINGS[..], &breeding, &judging(1.0, 0.0), &Blueprint::SETTINGS].concat()
    }

    fn check(rules: &Rules, settings: &Settings) -> Result<u64> {
        Ok(population::memory(settings, Blueprint::new(rules, settings)?.gene_count()))
    }

    fn accepts_parent(player: &dyn Player, _: u64, rules: &Rules, settings: &Settings) -> Result<()> {
        Blueprint::new(rules, settings)?.accepts_parent(player)
    }

    fn follows(old: &Rules, new: &Rules, settings: &Settings) -> Result<()> {
        Blueprint::follows(old, new, settings)
    }

    fn start(arena: &Arena) -> Self {
        let blueprint = Blueprint::new(arena.rules, arena.settings).expect("the settings have been checked");
        let parent = blueprint.founder(arena.settings, &mut arena.seed(Stream::Learning).rng());
        Self { parent, adam: Adam::default(), ranked: Arc::new([]) }
    }

    fn individuals(&self) -> Arc<[Individual]> {
        self.ranked.clone()
    }

    fn is_sound(&self, rules: &Rules, settings: &Settings) -> bool {
        Self::accepts_parent(&*self.parent, 0, rules, settings).is_ok()
    }

    fn step(&mut self, arena: &Arena) -> Result<Snapshot> {
        if !arena.chosen_parents.is_empty() {
            let (mean, _) = moments(&arena.chosen_parents.iter().map(|chosen| chosen.genes()).collect::<Vec<_>>());
            self.parent = self.with_genes(mean.into_iter().map(|gene| gene as f32).collect());
            self.adam = Adam::default();
        }
        let mutation = Mutation::new(arena.settings);
        let before = self.parent.genes().to_vec();
        // Twins mutate in opposite directions, so that the generation as a whole leans no way by chance.
        let generation = fill(arena, Vec::new(), |index, _| {
            let rng = &mut arena.seed(Stream::Learning).child(TWINS).child(index as u64 / 2).rng();
            let mut genes = mutation.apply(before.clone(), rng);
            if index % 2 == 1 {
                genes.iter_mut().zip(&before).for_each(|(gene, old)| *gene = old - (*gene - old));
            }
            Offspring::founder(self.with_genes(mutation.limited(genes)))
        })?;
        let judging = population::judging_of(arena);
        self.ranked = rank(arena, &judging, generation)?;

        let born = self.ranked.len().saturating_sub(arena.newcomers.len());
        let mutants: Vec<&Individual> = self.ranked.iter().filter(|individual| individual.id.index < born).collect();
        let mut after = before.clone();
        self.adam.descend_weights(&mut after, &slopes(&before, &mutants), arena.get(&LEARNING_RATE) as f32);
        self.parent = self.with_genes(mutation.limited(after));
        Ok(Snapshot {
            columns: vec![diversity(&self.ranked)],
            // The parent is free of the mutations that each of its children carries.
            contender: Some(self.parent.clone()),
            ..Snapshot::of_population(self.ranked.clone(), judging)
        })
    }
}

impl EvolutionStrategy {
    fn with_genes(&self, genes: Vec<f32>) -> Arc<dyn Player> {
        self.parent.with_genes(genes).expect("what is bred has genes")
    }
}

/// For each gene, how much worse the rank gets as it rises. `mutants` are best first. Ranks, unlike fitness,
/// give one lucky game no more say than any other.
fn slopes(parent: &[f32], mutants: &[&Individual]) -> Vec<f32> {
    let mut slopes = vec![0.0; parent.len()];
    let mut ahead = 0;
    for equals in mutants.chunk_by(|one, other| one.fitness == other.fitness) {
        let rank = (ahead as f32 + equals.len() as f32 / 2.0) / mutants.len() as f32 - 0.5;
        for mutant in equals {
            for ((slope, gene), old) in slopes.iter_mut().zip(mutant.player.genes()).zip(parent) {
                *slope += rank * (gene - old);
            }
        }
        ahead += equals.len();
    }
    slopes
}

#[cfg(test)]
mod tests {
    use super::*;

    use crate::{features::Feature, learn::Id, player::Linear};

    fn slopes_of(mutants: &[([f32; 2], f64)]) -> Vec<f32> {
        let mutant = |&(genes, fitness): &([f32; 2], f64)| {
            let player = Arc::new(Linear::new(vec![Feature::Lines, Feature::Holes], genes.into()));
            Individual { fitness, ..Individual::newborn(Id { step: 1, index: 0 }, player, Vec::new()) }
        };
        slopes(&[1.0, 1.0], &mutants.iter().map(mutant).collect::<Vec<_>>().iter().collect::<Vec<_>>())
    }

    #[test]
    fn the_slope_follows_the_ranks_and_equals_pull_no_way() {
        let twins = |fitness: [f64; 4]| {
            slopes_of(&[
                ([2.0, 1.0], fitness[0]),
                ([1.0, 0.0], fitness[1]),
                ([1.0, 2.0], fitness[2]),
                ([0.0, 1.0], fitness[3]),
            ])
        };
        assert_eq!(twins([1e9, 3.0, 2.0, 1.0]), [-0.75, 0.25]);
        assert_eq!(twins([4.0, 2.0, 2.0, 1.0]), [-0.75, 0.0]);
        assert_eq!(twins([5.0; 4]), [0.0, 0.0]);
    }
}
