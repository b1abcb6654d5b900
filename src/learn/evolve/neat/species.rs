//! Species protect a new structure: it competes only with similar networks until its weights are tuned.

use std::{collections::VecDeque, sync::Arc};

use rand::{RngExt, seq::IndexedRandom};
use serde::{Deserialize, Serialize};

use super::genome::distance;
use crate::{
    base::{Result, Rng, Stop, numbers},
    diagram::{Band, Bands, Diagram},
    net::topology::Topology,
    settings::{Category, Declaration, Setting, Settings},
};

const THRESHOLD: Setting<f64> = Setting::number("species_distance", 3.0, 0.01, 1e6)
    .slider(0.5, 10.0)
    .live_in(Category::Species)
    .help("A network joins the first species whose representative is nearer than this. Each unshared link counts 1");
const WEIGHT_FACTOR: Setting<f64> = Setting::number("weight_distance", 0.4, 0.0, 1_000.0)
    .slider(0.0, 5.0)
    .live_in(Category::Species)
    .help("What the mean difference of shared weights counts towards the distance");
const PATIENCE: Setting<u64> = Setting::count("stagnation", 15, 1, 1_000_000)
    .slider(1.0, 100.0)
    .live_in(Category::Species)
    .titled("Patience with a species")
    .help("A species dies out after this many generations without beating its own record, unless it holds the leader");
const BREEDERS: Setting<f64> = Setting::share("breeding_share", 0.2)
    .live_in(Category::Breeding)
    .help("The share of each species, from the best down, that may breed");
const CROSSOVER: Setting<f64> = Setting::share("crossover_chance", 0.75)
    .live_in(Category::Breeding)
    .help("The chance that a child has two parents");
const OUTBREEDING: Setting<f64> = Setting::share("outbreeding_chance", 0.001)
    .live_in(Category::Breeding)
    .help("The chance that the second parent is drawn from all species");

/// The best of a species larger than this goes on unchanged.
const SMALL_SPECIES: usize = 5;
const GENERATIONS_SHOWN: usize = 200;

#[derive(Clone, Serialize, Deserialize)]
struct Species {
    number: u64,
    representative: Topology,
    /// Its individuals' ranks in the generation, best first.
    ranks: Vec<usize>,
    mean_fitness: f64,
    record: f64,
    generations_since_record: u64,
}

/// Where an individual of the next generation comes from. The numbers are ranks in the last one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Birth {
    Unchanged(usize),
    Child { fitter: usize, mate: Option<usize> },
}

/// Two parents, or one if both are the same.
pub fn child_of(mother: usize, father: usize) -> Birth {
    Birth::Child { fitter: mother.min(father), mate: (mother != father).then_some(mother.max(father)) }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Speciation {
    living: Vec<Species>,
    founded: u64,
    lowest_fitness: f64,
    /// For each recent generation, the number and size of each species.
    history: VecDeque<Arc<[(u64, usize)]>>,
}

impl Speciation {
    pub fn settings() -> Vec<Declaration> {
        let numbers = [BREEDERS, CROSSOVER, OUTBREEDING, THRESHOLD, WEIGHT_FACTOR];
        numbers.iter().map(Setting::declared).chain([PATIENCE.declared()]).collect()
    }

    /// Whether its species are made up of a population of this size.
    pub fn is_of(&self, population: usize) -> bool {
        let sound = |Species { ranks, mean_fitness, .. }: &Species| {
            !ranks.is_empty()
                && ranks.iter().all(|&rank| rank < population)
                && (mean_fitness - self.lowest_fitness).is_finite()
        };
        let led = self.living.iter().any(|species| species.ranks.first() == Some(&0));
        self.living.iter().all(sound) && led == (population > 0)
    }

    pub fn species_by_rank(&self) -> Vec<u32> {
        let mut numbers = vec![0; self.living.iter().map(|species| species.ranks.len()).sum()];
        for species in &self.living {
            species.ranks.iter().for_each(|&rank| numbers[rank] = species.number as u32);
        }
        numbers
    }

    pub fn species_count(&self) -> usize {
        self.living.len()
    }

    /// Sorts a generation, given best first with its fitness, into species.
    pub fn sort(&mut self, ranked: &[(&Topology, f64)], settings: &Settings, stop: &Stop, rng: &mut Rng) -> Result<()> {
        let threshold = settings.get(&THRESHOLD);
        let weight_factor = settings.get(&WEIGHT_FACTOR);
        self.living.iter_mut().for_each(|species| species.ranks.clear());
        for (rank, &(network, fitness)) in ranked.iter().enumerate() {
            stop.check()?;
            let near = |species: &&mut Species| distance(network, &species.representative, weight_factor) < threshold;
            if let Some(species) = self.living.iter_mut().find(near) {
                species.ranks.push(rank);
            } else {
                self.founded += 1;
                self.living.push(Species {
                    number: self.founded,
                    representative: network.clone(),
                    ranks: vec![rank],
                    mean_fitness: fitness,
                    record: f64::MIN,
                    generations_since_record: 0,
                });
            }
        }
        self.living.retain(|species| !species.ranks.is_empty());
        for species in &mut self.living {
            let ranks = &species.ranks;
            let best = ranked[species.ranks[0]].1;
            species.representative = ranked[ranks[rng.random_range(0..ranks.len())]].0.clone();
            species.mean_fitness = ranks.iter().map(|&rank| ranked[rank].1).sum::<f64>() / ranks.len() as f64;
            species.generations_since_record =
                if best > species.record { 0 } else { species.generations_since_record + 1 };
            species.record = species.record.max(best);
        }
        self.lowest_fitness = ranked[ranked.len() - 1].1;
        if self.history.len() == GENERATIONS_SHOWN {
            self.history.pop_front();
        }
        self.history.push_back(self.living.iter().map(|species| (species.number, species.ranks.len())).collect());
        Ok(())
    }

    /// Fitness is shared within a species, so its offspring follow its mean, not its size.
    fn offspring(&self, population: usize, patience: u64) -> Vec<usize> {
        let share = |species: &Species| {
            let thriving = species.generations_since_record < patience || species.ranks[0] == 0;
            // The small addition makes the shares equal when no one has any fitness.
            if thriving { (species.mean_fitness - self.lowest_fitness.min(0.0)).max(0.0) + 1e-12 } else { 0.0 }
        };
        let total: f64 = self.living.iter().map(share).sum();
        // Rounding the running sum makes the counts add up.
        let mut so_far = 0.0;
        let mut given = 0;
        let count = |species: &Species| {
            so_far += share(species);
            let due = (so_far / total * population as f64).round() as usize;
            due - std::mem::replace(&mut given, due)
        };
        self.living.iter().map(count).collect()
    }

    pub fn plan(&self, population: usize, settings: &Settings, rng: &mut Rng) -> Vec<Birth> {
        let [share, crossover, outbreeding] = [BREEDERS, CROSSOVER, OUTBREEDING].map(|odds| settings.get(&odds));
        let breeder = |species: &Species, rng: &mut Rng| {
            species.ranks[rng.random_range(0..((species.ranks.len() as f64 * share).ceil() as usize).max(1))]
        };
        let mut births = Vec::with_capacity(population);
        for (species, count) in self.living.iter().zip(self.offspring(population, settings.get(&PATIENCE))) {
            births.extend((0..count).map(|index| {
                if index == 0 && (species.ranks.len() > SMALL_SPECIES || species.ranks[0] == 0) {
                    return Birth::Unchanged(species.ranks[0]);
                }
                let mother = breeder(species, rng);
                let fathers = self.living.choose(rng).filter(|_| rng.random_bool(outbreeding)).unwrap_or(species);
                child_of(mother, if rng.random_bool(crossover) { breeder(fathers, rng) } else { mother })
            }));
        }
        births
    }

    pub fn view(&self) -> Diagram {
        let detail = |Species { number, ranks, mean_fitness, .. }: &Species| {
            let fitness = numbers::measure(*mean_fitness);
            (*number, format!("species {number}: {} individuals, mean fitness {fitness}", ranks.len()))
        };
        let column = |generation: &Arc<[(u64, usize)]>| {
            generation.iter().map(|&(group, size)| Band { group, size: size as f32 }).collect()
        };
        Diagram::Bands(Bands {
            title: format!("{} species, and their sizes over the generations", self.living.len()),
            columns: self.history.iter().map(column).collect(),
            details: self.living.iter().map(detail).collect(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::{
        super::genome::{Variation, minimal},
        *,
    };
    use crate::{base::Seed, learn::Mutation, settings::Value};

    fn sort(speciation: &mut Speciation, ranked: &[(&Topology, f64)], settings: &Settings, rng: &mut Rng) {
        speciation.sort(ranked, settings, &Stop::default(), rng).unwrap();
    }

    #[test]
    fn offspring_follow_mean_fitness_until_a_species_stagnates() {
        let (near, far, settings) = (minimal([0.0]), minimal([100.0]), Settings::defaults(Vec::new()));
        let (ranked, mut speciation) = ([(&far, 6.0), (&near, 3.0), (&near, 2.0), (&near, 1.0)], Speciation::default());
        for generation in 0..=15 {
            sort(&mut speciation, &ranked, &settings, &mut Seed(1).rng());
            assert_eq!(speciation.offspring(100, 15), if generation < 15 { [75, 25] } else { [100, 0] });
        }
    }

    /// No network without a hidden node can do this.
    #[test]
    fn it_grows_a_network_for_exclusive_or() {
        let error = |network: &Topology| {
            let miss = |(a, b): (bool, bool)| {
                let mut nodes = [vec![a.into(), b.into()], vec![0.0f32; network.hidden_count() + 2]].concat();
                f64::from((network.forward(&mut nodes) - f32::from(a != b)).powi(2))
            };
            [(false, false), (false, true), (true, false), (true, true)].map(miss).iter().sum::<f64>()
        };
        let mut settings = Settings::defaults([&Mutation::SETTINGS[..], &Variation::SETTINGS].concat());
        for (name, value) in [("mutation_rate", 0.5), ("weight_limit", 8.0), ("new_link_chance", 0.3)] {
            settings.set(name, &Value::Number(value)).unwrap();
        }
        let (variation, rng, mut speciation) = (Variation::new(&settings), &mut Seed(2).rng(), Speciation::default());
        let mut networks = vec![minimal([0.0, 0.0]); 150];
        let solved = (0..300).any(|_| {
            let mut ranked: Vec<_> = networks.iter().map(|network| (network, 1.0 / (1.0 + error(network)))).collect();
            ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
            sort(&mut speciation, &ranked, &settings, rng);
            let solved = error(ranked[0].0) < 0.05;
            let born = speciation.plan(150, &settings, rng).into_iter().map(|birth| match birth {
                Birth::Unchanged(rank) => ranked[rank].0.clone(),
                Birth::Child { fitter, mate } => variation.bear(ranked[fitter].0, mate.map(|mate| ranked[mate].0), rng),
            });
            networks = born.collect();
            solved
        });
        assert!(solved && speciation.species_count() > 1);
    }
}
