//! Tim Dietrich's genetic algorithm: a small network scores each drop, and its weights are bred.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{
    Mutation,
    blueprint::Blueprint,
    crossover::Crossover,
    population::{self, *},
    selection::Selection,
};
use crate::{
    base::Result,
    game::Rules,
    learn::{Arena, Individual, Learner, MIGRATION, Snapshot},
    player::Player,
    settings::{Category, Declaration, Setting, Settings},
};

const ELITE: Setting<usize> = Setting::size("elite", 1, 0, 100_000)
    .slider(0.0, 20.0)
    .live_in(Category::Breeding)
    .titled("Kept unchanged").only_if(|settings| !Selection::is_by_chance(settings)).help("The elite: how many of the fittest pass unchanged into the next generation. They play new games, so their fitness can still fall");

#[derive(Clone, Serialize, Deserialize)]
pub struct Genetic {
    /// The last generation, best first. The next is bred at the start of its own step, so that it
    /// feels every slider moved until then.
    ranked: Arc<[Individual]>,
}

impl Learner for Genetic {
    const NAME: &'static str = "genetic";
    const ABOUT: &'static str = "Every player of a generation plays, and the fitter ones have more children. \
        A child has its parents' weights, with a few changed at random.";
    const COLUMNS: &'static [&'static str] = &["diversity"];
    const DIVERSITY: Option<usize> = Some(0);

    fn settings() -> Vec<Declaration> {
        [settings_with(&judging(1.0, 0.1)), vec![MIGRATION.declared()]].concat()
    }

    fn check(rules: &Rules, settings: &Settings) -> Result<u64> {
        Ok(population::memory(settings, Blueprint::new(rules, settings)?.gene_count()))
    }

    fn accepts_parent(player: &dyn Player, _: u64, rules: &Rules, settings: &Settings) -> Result<()> {
        Blueprint::accepts_relative(player, rules, settings)
    }

    fn expected_children(settings: &Settings, fitness: &[f64]) -> Option<Vec<f64>> {
        let selection = Selection::new(settings, fitness);
        let births = settings.get(&POPULATION).saturating_sub(elite(settings));
        let draws = births * Crossover::new(settings, Vec::new()).parent_count();
        Some((0..fitness.len()).map(|rank| draws as f64 * selection.chance(rank)).collect())
    }

    fn most_games(settings: &Settings) -> Option<u64> {
        Some(population::games_of_all(settings))
    }

    fn follows(old: &Rules, new: &Rules, settings: &Settings) -> Result<()> {
        Blueprint::follows(old, new, settings)
    }

    fn start(_: &Arena) -> Self {
        Self { ranked: Arc::new([]) }
    }

    fn individuals(&self) -> Arc<[Individual]> {
        self.ranked.clone()
    }

    fn with_individuals(&self, ranked: Arc<[Individual]>) -> Self {
        Self { ranked }
    }

    fn step(&mut self, arena: &Arena) -> Result<Snapshot> {
        let generation = if self.ranked.is_empty() {
            let blueprint = Blueprint::new(arena.rules, arena.settings)?;
            founders(arena, |rng| blueprint.founder(arena.settings, rng))?
        } else {
            breed(arena, &self.ranked)?
        };
        let judging = population::judging_of(arena);
        self.ranked = rank(arena, &judging, generation)?;
        Ok(Snapshot { columns: vec![diversity(&self.ranked)], ..Snapshot::of_population(self.ranked.clone(), judging) })
    }
}

/// The settings that [`breed`] reads, together with `judging`.
pub(super) fn settings_with(judging: &[Declaration]) -> Vec<Declaration> {
    let (selection, selection_numbers) = Selection::SETTINGS.split_at(1);
    let [crossover, switch_chance] = Crossover::settings("one-point");
    let breeding = [crossover, ELITE.declared(), POPULATION.declared()];
    [
        &Mutation::SETTINGS,
        selection,
        &breeding,
        judging,
        selection_numbers,
        &[switch_chance],
        &[START.declared()],
        &Blueprint::live_settings(),
    ]
    .concat()
}

fn elite(settings: &Settings) -> usize {
    if Selection::is_by_chance(settings) { 0 } else { settings.get(&ELITE) }
}

/// The next generation, from the last one best first.
pub(super) fn breed(arena: &Arena, ranked: &[Individual]) -> Result<Vec<Individual>> {
    let parents = parents(arena, ranked);
    let selection = if arena.chosen_parents.is_empty() {
        Selection::new(arena.settings, &ranked.iter().map(|individual| individual.fitness).collect::<Vec<_>>())
    } else {
        Selection::evenly(parents.len())
    };
    let crossover = Crossover::new(arena.settings, parents[0].player.gene_blocks());
    let mutation = Mutation::new(arena.settings);
    let elite = ranked.iter().take(elite(arena.settings)).cloned().collect();
    fill(arena, elite, |_, rng| {
        let mother = &parents[selection.pick(rng)];
        let father = &parents[selection.pick(rng)];
        let genes = crossover.combine(mother.player.genes(), father.player.genes(), rng);
        Offspring::of(&[mother, father][..crossover.parent_count()], mutation.apply(genes, rng))
    })
}
