//! Dan Cohen's algorithm: the better half lives on, and each of them has one mutated child.

use std::sync::Arc;

use rand::{RngExt, seq::SliceRandom};
use serde::{Deserialize, Serialize};
use statrs::distribution::{Binomial, DiscreteCDF};

use super::{
    Mutation,
    blueprint::Blueprint,
    crossover::Crossover,
    population::{self, *},
};
use crate::{
    base::{Result, Rng, numbers::spread},
    diagram::{Culling, Diagram},
    game::Rules,
    learn::{Arena, Individual, Learner, MIGRATION, Parent, Snapshot, Stream},
    player::Player,
    settings::{Category, Declaration, Setting, Settings},
};

const REPRIEVE: Setting<f64> = Setting::share("reprieve_chance", 0.0)
    .live_in(Category::Breeding)
    .titled("Chance for the weak")
    .help("The chance that one of the worse half survives, in place of one of the better half");

/// Indices for `Seed::child` that no individual uses.
const MATCHMAKING: u64 = u64::MAX;
const REPRIEVING: u64 = u64::MAX - 1;

#[derive(Clone, Serialize, Deserialize)]
pub struct SingleParent {
    /// Only these are kept and saved: a whole generation can weigh a gigabyte.
    survivors: Arc<[Individual]>,
    #[serde(default)]
    culling: Culling,
}

impl Learner for SingleParent {
    const NAME: &'static str = "single-parent";
    const ABOUT: &'static str = "Every player of a generation plays, and the worse half dies. \
        Each survivor has one child: a copy with some weights changed at random.";
    const COLUMNS: &'static [&'static str] = &["diversity", "most_lines"];
    const DIVERSITY: Option<usize> = Some(0);

    fn settings() -> Vec<Declaration> {
        let breeding = [POPULATION.declared(), REPRIEVE.declared(), MIGRATION.declared(), START.declared()];
        [
            &Mutation::SETTINGS[..],
            &breeding,
            &Crossover::settings("none"),
            &judging(1.0, 0.0),
            &Blueprint::live_settings(),
        ]
        .concat()
    }

    fn check(rules: &Rules, settings: &Settings) -> Result<u64> {
        // One generation is still on view while half of the next is born.
        Ok(population::memory(settings, Blueprint::new(rules, settings)?.gene_count()) / 2)
    }

    fn accepts_parent(player: &dyn Player, _: u64, rules: &Rules, settings: &Settings) -> Result<()> {
        Blueprint::accepts_relative(player, rules, settings)
    }

    /// A survivor has one child. The weakest of the better half are the likeliest to lose their place to a reprieve.
    fn expected_children(settings: &Settings, fitness: &[f64]) -> Option<Vec<f64>> {
        let half = fitness.len().div_ceil(2);
        let chance = settings.get(&REPRIEVE);
        let reprieves = Binomial::new(chance, (fitness.len() - half) as u64).ok()?;
        let survives = |rank: usize| if rank < half { reprieves.cdf((half - 1 - rank) as u64) } else { chance };
        let each = (settings.get(&POPULATION) / 2) as f64 / half as f64;
        Some((0..fitness.len()).map(|rank| each * survives(rank)).collect())
    }

    fn most_games(settings: &Settings) -> Option<u64> {
        Some(population::games_of_all(settings))
    }

    fn follows(old: &Rules, new: &Rules, settings: &Settings) -> Result<()> {
        Blueprint::follows(old, new, settings)
    }

    fn start(_: &Arena) -> Self {
        Self { survivors: Arc::new([]), culling: Culling::default() }
    }

    fn individuals(&self) -> Arc<[Individual]> {
        self.survivors.clone()
    }

    fn view(&self) -> Diagram {
        if self.culling.0.is_empty() { Diagram::Nothing } else { Diagram::Culling(self.culling.clone()) }
    }

    fn with_individuals(&self, survivors: Arc<[Individual]>) -> Self {
        Self { survivors, culling: Culling::default() }
    }

    fn step(&mut self, arena: &Arena) -> Result<Snapshot> {
        let generation = if self.survivors.is_empty() {
            let blueprint = Blueprint::new(arena.rules, arena.settings)?;
            founders(arena, |rng| blueprint.founder(arena.settings, rng))?
        } else {
            self.with_children(arena)?
        };
        let judging = population::judging_of(arena);
        let ranked = rank(arena, &judging, generation)?;
        let mut rng = arena.seed(Stream::Learning).child(REPRIEVING).rng();
        let survivors = surviving_ranks(ranked.len(), arena.get(&REPRIEVE), &mut rng);
        let fate = |rank: usize| (ranked[rank].fitness, survivors.binary_search(&rank).is_ok());
        self.culling = Culling(spread(ranked.len(), 100).map(fate).collect());
        // Links to parents would keep discarded players in memory.
        self.survivors =
            survivors.into_iter().map(|rank| Individual { parents: Vec::new(), ..ranked[rank].clone() }).collect();

        let lines = ranked.iter().flat_map(|individual| &individual.games).map(|game| game.lines).max().unwrap_or(0);
        Ok(Snapshot {
            columns: vec![diversity(&ranked), lines as f64],
            view: self.view(),
            ..Snapshot::of_population(ranked, judging)
        })
    }
}

impl SingleParent {
    fn with_children(&self, arena: &Arena) -> Result<Vec<Individual>> {
        let mutation = Mutation::new(arena.settings);
        let survivors = &self.survivors[..self.survivors.len().min(arena.get(&POPULATION).div_ceil(2))];
        let mut parents: Vec<Parent> = parents(arena, survivors);
        let crossover = Crossover::new(arena.settings, parents[0].player.gene_blocks());
        let matchmaking = arena.seed(Stream::Learning).child(MATCHMAKING);
        parents.shuffle(&mut matchmaking.rng());
        fill(arena, survivors.into(), |index, rng| {
            // Neighbours are mates. Their two children are cut alike, from opposite sides.
            let child = index - survivors.len();
            let parent = &parents[child % parents.len()];
            let mate = &parents[(child ^ 1) % parents.len()];
            let genes = crossover.combine(
                parent.player.genes(),
                mate.player.genes(),
                &mut matchmaking.child(child as u64 / 2).rng(),
            );
            Offspring::of(&[parent, mate][..crossover.parent_count()], mutation.apply(genes, rng))
        })
    }
}

/// The better half, but for those who lose their place to a reprieved one. The weakest go first.
fn surviving_ranks(population: usize, reprieve_chance: f64, rng: &mut Rng) -> Vec<usize> {
    let half = population.div_ceil(2);
    let reprieved: Vec<usize> = (half..population).filter(|_| rng.random_bool(reprieve_chance)).collect();
    (0..half - reprieved.len()).chain(reprieved).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Seed;

    #[test]
    fn the_weak_survive_as_often_as_they_are_reprieved() {
        let rng = &mut Seed(5).rng();
        assert_eq!(surviving_ranks(5, 0.0, rng), [0, 1, 2]);
        assert_eq!(surviving_ranks(5, 1.0, rng), [0, 3, 4]);
        let ranks = surviving_ranks(20_000, 0.1, rng);
        assert_eq!(ranks.len(), 10_000);
        assert!(ranks.iter().filter(|&&rank| rank >= 10_000).count().abs_diff(1_000) < 100);
    }
}
