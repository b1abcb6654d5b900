//! Differential evolution, as Maltris used it: each linear player is challenged by a blend of itself
//! and a point reached by adding the difference of two others to a third.

use std::sync::Arc;

use rand::{RngExt, seq::index};
use serde::{Deserialize, Serialize};

use super::{
    population::{self, *},
    spread_log::{SpreadLog, beside, moments},
    weights::Weights,
};
use crate::{
    base::{Result, Rng},
    choices,
    diagram::{Cloud, Diagram},
    game::Rules,
    learn::{Arena, Individual, Judging, Learner, Snapshot},
    player::Player,
    require,
    settings::{Category, Declaration, Setting, Settings},
};

choices! {
    enum Strategy as "strategy" {
        Best = "best/1/bin",
        Rand = "rand/1/bin",
    }
}

const STRATEGY: Setting<Strategy> = Setting::choice("strategy", "best/1/bin")
    .live_in(Category::Breeding)
    .help("Whether a difference is added to the best individual or to a random one");
const F_LOW: Setting<f64> = Setting::number("difference_low", 0.5, 0.0, 2.0)
    .live_in(Category::Breeding)
    .help("F, the factor on the difference, is drawn for each challenger between this and difference_high");
const F_HIGH: Setting<f64> = Setting::number("difference_high", 1.0, 0.0, 2.0)
    .live_in(Category::Breeding)
    .help("The other end of the range of F");
const CR: Setting<f64> = Setting::share("crossover_rate", 0.7)
    .live_in(Category::Breeding)
    .help("CR: the chance that a challenger's weight is new, and not the holder's. One weight always is");
const LIMIT: Setting<f64> =
    Setting::number("weight_limit", 1.0, 0.001, 1e6).help("A weight beyond plus or minus this is drawn anew");
const REPLAY: Setting<bool> =
    Setting::flag("replay_holders", false).live_in(Category::Games).titled("Holders play again").help(
        "Whether holders play new games too. It doubles the work, but one lucky game no longer keeps a place for ever",
    );

/// A holder, a base and the two ends of a difference.
const SMALLEST_POPULATION: usize = 4;

#[derive(Clone, Serialize, Deserialize)]
pub struct Differential {
    ranked: Arc<[Individual]>,
    /// How `ranked` earned their fitness.
    #[serde(rename = "trial")]
    judging: Judging,
    narrowing: SpreadLog,
    /// The last step's challenges.
    #[serde(default)]
    cloud: Option<Cloud>,
}

impl Learner for Differential {
    const NAME: &'static str = "differential";
    const ABOUT: &'static str = "Each player is challenged by a new one, made by adding the difference between two others to a third. \
        Whichever plays better keeps the place.";
    const COLUMNS: &'static [&'static str] = &["spread"];

    fn settings() -> Vec<Declaration> {
        let size = POPULATION.starting_at(45.0).declared();
        let breeding = [STRATEGY.declared(), F_LOW.declared(), F_HIGH.declared(), CR.declared(), size];
        let features = Weights::settings(&["lines", "total_height", "overhangs"]);
        [&breeding[..], &judging(1.0, 0.0), &[REPLAY.declared(), LIMIT.declared()], &features].concat()
    }

    fn check(rules: &Rules, settings: &Settings) -> Result<u64> {
        require!(
            settings.get(&POPULATION) >= SMALLEST_POPULATION,
            "differential evolution needs a population of at least {SMALLEST_POPULATION}"
        );
        Weights::check(rules, settings)
    }

    fn accepts_parent(player: &dyn Player, _: u64, rules: &Rules, settings: &Settings) -> Result<()> {
        Weights::new(rules, settings).adopt(player, rules).map(drop)
    }

    fn follows(old: &Rules, new: &Rules, settings: &Settings) -> Result<()> {
        Weights::follows(old, new, settings)
    }

    fn start(arena: &Arena) -> Self {
        Self {
            ranked: Arc::new([]),
            cloud: None,
            judging: population::judging_of(arena),
            narrowing: SpreadLog::new(Weights::new(arena.rules, arena.settings).labels),
        }
    }

    fn individuals(&self) -> Arc<[Individual]> {
        self.ranked.clone()
    }

    fn view(&self) -> Diagram {
        beside(self.cloud.clone(), self.narrowing.view(&self.ranked, 1))
    }

    fn is_sound(&self, rules: &Rules, settings: &Settings) -> bool {
        (self.ranked.is_empty() || self.ranked.len() >= SMALLEST_POPULATION)
            && self.narrowing.is_of(Weights::new(rules, settings).labels.len(), &self.ranked)
    }

    fn step(&mut self, arena: &Arena) -> Result<Snapshot> {
        let weights = Weights::new(arena.rules, arena.settings);
        let recipe = Recipe::new(arena.settings);
        let chosen_parents: Vec<_> =
            weights.chosen_parents(arena)?.into_iter().map(|chosen| recipe.within_limit(chosen)).collect();
        let mut players = if self.ranked.is_empty() {
            weights.generation(arena, chosen_parents, |rng| {
                weights.labels.iter().map(|_| recipe.any_weight(rng)).collect()
            })?
        } else {
            self.challengers(arena, &recipe, &chosen_parents)?
        };
        let size = players.len();
        let judging = population::judging_of(arena);
        let mut holders: Vec<Individual> = self.ranked.iter().take(size).cloned().collect();
        // A fitness earned under other settings cannot be compared.
        let replayed = arena.get(&REPLAY) || judging != self.judging;
        if replayed {
            players.append(&mut holders);
        }
        judge(arena, &judging, &mut players)?;
        let played = Snapshot::of_population(players.as_slice().into(), judging);
        holders.extend(players.drain(size..));

        self.cloud = Some(self.challenges(&players, &holders));
        for (challenger, holder) in players.iter_mut().zip(holders) {
            if holder.fitness > challenger.fitness {
                *challenger = holder;
            }
        }
        (self.ranked, self.judging) = (best_first(players), judging);
        let (means, deviations) = moments(&genomes(&self.ranked));
        self.narrowing.record(arena.step, &means, &deviations);
        Ok(Snapshot {
            games: played.games,
            pieces: played.pieces,
            columns: vec![self.narrowing.spread()],
            view: self.view(),
            ..Snapshot::of_population(self.ranked.clone(), judging)
        })
    }
}

impl Differential {
    fn challenges(&self, challengers: &[Individual], holders: &[Individual]) -> Cloud {
        let wins = |place: usize| holders.get(place).is_none_or(|holder| challengers[place].fitness >= holder.fitness);
        let samples = challengers.iter().enumerate().map(|(place, it)| (it.player.genes(), wins(place)));
        let won = (0..holders.len().min(challengers.len())).filter(|&place| wins(place));
        let steps = won.map(|place| [holders[place].player.genes(), challengers[place].player.genes()]);
        self.narrowing.cloud(
            "This generation's challengers",
            samples.collect(),
            steps.collect(),
            ["lost", "won", "old to new"],
        )
    }

    /// One for each place. Players picked by hand serve as the bases.
    fn challengers(&self, arena: &Arena, recipe: &Recipe, chosen_parents: &[Vec<f32>]) -> Result<Vec<Individual>> {
        let genomes = genomes(&self.ranked);
        fill(arena, Vec::new(), |place, rng| {
            let holder = place % genomes.len();
            let chosen = chosen_parents.get(place % chosen_parents.len().max(1)).map(Vec::as_slice);
            Offspring::of(&[&self.ranked[holder].as_parent()], recipe.challenger(&genomes, holder, chosen, rng))
        })
    }
}

struct Recipe {
    strategy: Strategy,
    factors: [f32; 2],
    crossover_rate: f64,
    limit: f32,
}

impl Recipe {
    fn new(settings: &Settings) -> Self {
        let [low, high, limit] = [F_LOW, F_HIGH, LIMIT].map(|setting| settings.get(&setting) as f32);
        Self { strategy: settings.get(&STRATEGY), factors: [low, high], crossover_rate: settings.get(&CR), limit }
    }

    fn any_weight(&self, rng: &mut Rng) -> f32 {
        rng.random_range(-self.limit..=self.limit)
    }

    /// Scaling all weights alike leaves a linear player as it is.
    fn within_limit(&self, weights: Vec<f32>) -> Vec<f32> {
        let excess = weights.iter().fold(1.0, |excess, weight| f32::max(excess, weight.abs() / self.limit));
        weights.into_iter().map(|weight| weight / excess).collect()
    }

    /// `ranked` is best first.
    fn challenger(&self, ranked: &[&[f32]], holder: usize, base: Option<&[f32]>, rng: &mut Rng) -> Vec<f32> {
        let others = index::sample(rng, ranked.len() - 1, 3);
        let [from, to, anyone] =
            [0, 1, 2].map(|pick| others.index(pick)).map(|other| ranked[other + usize::from(other >= holder)]);
        let base = base.unwrap_or(if self.strategy == Strategy::Best { ranked[0] } else { anyone });
        let factor = self.factors[0] + (self.factors[1] - self.factors[0]) * rng.random::<f32>();
        let always_new = rng.random_range(0..base.len());
        let weight = |gene: usize| {
            let new = gene == always_new || rng.random_bool(self.crossover_rate);
            let weight = if new { base[gene] + factor * (to[gene] - from[gene]) } else { ranked[holder][gene] };
            if weight.abs() <= self.limit { weight } else { self.any_weight(rng) }
        };
        (0..base.len()).map(weight).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::{super::search::tests::*, *};
    use crate::base::Seed;

    fn recipe(strategy: Strategy) -> Recipe {
        Recipe { strategy, limit: 5.0, ..Recipe::new(&Settings::defaults(Differential::settings())) }
    }

    fn minimise(recipe: &Recipe, function: fn(&[f32]) -> f32) -> Vec<f32> {
        let rng = &mut Seed(8).rng();
        let mut points: Vec<Vec<f32>> = (0..45).map(|_| (0..3).map(|_| recipe.any_weight(rng)).collect()).collect();
        for _ in 0..400 {
            points.sort_by(|a, b| function(a).total_cmp(&function(b)));
            let ranked: Vec<&[f32]> = points.iter().map(Vec::as_slice).collect();
            let winner = |holder: usize| {
                let challenger = recipe.challenger(&ranked, holder, None, rng);
                if function(ranked[holder]) < function(&challenger) { ranked[holder].to_vec() } else { challenger }
            };
            points = (0..45).map(winner).collect();
        }
        points.remove(0)
    }

    #[test]
    fn it_finds_the_optimum_of_standard_functions() {
        assert_at_optimum(minimise(&recipe(Strategy::Best), rosenbrock).into_iter().map(f64::from), 1e-3);
        assert_at_optimum(minimise(&recipe(Strategy::Rand), rastrigin).into_iter().map(f64::from), 1e-3);
    }

    #[test]
    fn a_challenger_is_new_in_one_weight_and_in_the_rest_by_chance() {
        let (recipe, rng) = (recipe(Strategy::Best), &mut Seed(9).rng());
        let ranked: [&[f32]; 4] = [&[1.0; 5], &[1.0; 5], &[0.0; 5], &[1.0; 5]];
        let new: Vec<f32> = (0..10_000).map(|_| recipe.challenger(&ranked, 2, None, rng).iter().sum()).collect();
        assert!(new.iter().all(|&count| count >= 1.0));
        assert!((new.iter().sum::<f32>() / 10_000.0 - (1.0 + 4.0 * 0.7)).abs() < 0.04);
    }
}
