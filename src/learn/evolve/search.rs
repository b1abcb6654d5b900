//! Learners that keep a distribution of linear players: draw a generation from it, rank them, and
//! move it towards the best.

use std::sync::Arc;

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{
    population::{self, *},
    spread_log::{SpreadLog, beside, moments},
    weights::{NINE_FEATURES, Weights},
};
use crate::{
    base::{Result, Rng},
    diagram::Diagram,
    game::Rules,
    learn::{Arena, Individual, Learner, Snapshot},
    player::Player,
    settings::{Category, Declaration, Setting, Settings},
};

pub const KEPT: Setting<f64> = Setting::share("kept_share", 0.1)
    .live_in(Category::Search)
    .titled("Share kept")
    .help("The share of a generation, from the fittest down, that steers the search");
const INITIAL_VARIANCE: Setting<f64> =
    Setting::number("initial_variance", 100.0, 1e-9, 1e9).help("The variance of each weight in the first generation");

/// A distribution to draw weights from. It knows nothing of Tetris, only which of its samples were best.
pub trait Distribution: Clone + Serialize + DeserializeOwned + Send + Sync + 'static {
    const NAME: &'static str;
    const ABOUT: &'static str;

    /// Its settings, including [`KEPT`].
    fn settings() -> Vec<Declaration>;
    /// A distribution centred on zero, with the same variance in every direction.
    fn new(dimensions: usize, variance: f64) -> Self;
    /// Whether one that was read from a file can be used.
    fn is_sound(&self, dimensions: usize) -> bool;
    fn mean(&self) -> &[f64];
    fn move_to(&mut self, mean: Vec<f64>);
    fn deviations(&self) -> Vec<f64>;
    fn sample(&self, rng: &mut Rng) -> Vec<f32>;
    /// `kept` are the best samples of a generation, best first. Generations count from 1.
    fn update(&mut self, kept: &[&[f32]], generation: u64, settings: &Settings);
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Search<D: Distribution> {
    distribution: D,
    narrowing: SpreadLog,
    ranked: Arc<[Individual]>,
    /// How many of them steered the search.
    kept: usize,
}

impl<D: Distribution> Learner for Search<D> {
    const NAME: &'static str = D::NAME;
    const ABOUT: &'static str = D::ABOUT;
    const COLUMNS: &'static [&'static str] = &["spread"];

    fn settings() -> Vec<Declaration> {
        let own = [POPULATION.starting_at(100.0).declared(), INITIAL_VARIANCE.declared()];
        [&D::settings()[..], &own, &judging(1.0, 0.0), &Weights::settings(NINE_FEATURES)].concat()
    }

    fn check(rules: &Rules, settings: &Settings) -> Result<u64> {
        Weights::check(rules, settings)
    }

    fn accepts_parent(player: &dyn Player, _: u64, rules: &Rules, settings: &Settings) -> Result<()> {
        Weights::new(rules, settings).adopt(player, rules).map(drop)
    }

    fn follows(old: &Rules, new: &Rules, settings: &Settings) -> Result<()> {
        Weights::follows(old, new, settings)
    }

    fn start(arena: &Arena) -> Self {
        let labels = Weights::new(arena.rules, arena.settings).labels;
        let distribution = D::new(labels.len(), arena.get(&INITIAL_VARIANCE));
        Self { distribution, narrowing: SpreadLog::new(labels), ranked: Arc::new([]), kept: 0 }
    }

    fn individuals(&self) -> Arc<[Individual]> {
        self.ranked.clone()
    }

    fn view(&self) -> Diagram {
        let cloud = self.narrowing.last_means().map(|from| {
            let step = [from, self.distribution.mean().iter().map(|&mean| mean as f32).collect()];
            let samples = genomes(&self.ranked).into_iter().enumerate().map(|(rank, genes)| (genes, rank < self.kept));
            self.narrowing.cloud(
                "This generation's samples",
                samples.collect(),
                vec![[&step[0], &step[1]]],
                ["dropped", "kept", "the mean's step"],
            )
        });
        beside(cloud, self.narrowing.view(&self.ranked, self.kept))
    }

    fn is_sound(&self, rules: &Rules, settings: &Settings) -> bool {
        let weights = Weights::new(rules, settings).labels.len();
        self.distribution.is_sound(weights) && self.narrowing.is_of(weights, &self.ranked)
    }

    fn step(&mut self, arena: &Arena) -> Result<Snapshot> {
        let weights = Weights::new(arena.rules, arena.settings);
        let chosen_parents = weights.chosen_parents(arena)?;
        if !chosen_parents.is_empty() {
            self.distribution.move_to(moments(&chosen_parents.iter().map(Vec::as_slice).collect::<Vec<_>>()).0);
        }
        self.narrowing.record(arena.step, self.distribution.mean(), &self.distribution.deviations());
        let generation = weights.generation(arena, chosen_parents, |rng| self.distribution.sample(rng))?;
        let judging = population::judging_of(arena);
        self.ranked = rank(arena, &judging, generation)?;

        self.kept = ((self.ranked.len() as f64 * arena.get(&KEPT)).round() as usize).max(1);
        self.distribution.update(&genomes(&self.ranked[..self.kept]), arena.step, arena.settings);
        Ok(Snapshot {
            columns: vec![self.narrowing.spread()],
            view: self.view(),
            // The mean averages away the luck that put any one sample on top.
            contender: Some(weights.player(self.distribution.mean().iter().map(|&mean| mean as f32).collect())),
            ..Snapshot::of_population(self.ranked.clone(), judging)
        })
    }
}

#[cfg(test)]
pub mod tests {
    //! Standard functions, each with a least value of 0 where every coordinate is 1.

    use super::*;
    use crate::base::Seed;

    pub fn sphere(point: &[f32]) -> f32 {
        point.iter().map(|x| (x - 1.0).powi(2)).sum()
    }

    pub fn rosenbrock(point: &[f32]) -> f32 {
        point.windows(2).map(|pair| 100.0 * (pair[1] - pair[0].powi(2)).powi(2) + (1.0 - pair[0]).powi(2)).sum()
    }

    pub fn rastrigin(point: &[f32]) -> f32 {
        point.iter().map(|x| (x - 1.0).powi(2) + 10.0 * (1.0 - (std::f32::consts::TAU * x).cos())).sum()
    }

    /// A valley that runs along no axis.
    pub fn cigar(point: &[f32]) -> f32 {
        point.windows(2).map(|pair| 1e4 * (pair[0] - pair[1]).powi(2)).sum::<f32>() + (point[0] - 1.0).powi(2)
    }

    pub fn assert_at_optimum(point: impl IntoIterator<Item = f64>, within: f64) {
        let point: Vec<f64> = point.into_iter().collect();
        assert!(point.iter().all(|x| (x - 1.0).abs() < within), "{point:?}");
    }

    /// With the best `kept` of `samples` in each generation.
    pub fn minimise<D: Distribution>(
        mut search: D,
        function: fn(&[f32]) -> f32,
        (kept, samples): (usize, usize),
        generations: u64,
    ) -> D {
        let settings = Settings::defaults(D::settings());
        let mut rng = Seed(7).rng();
        for generation in 1..=generations {
            let mut points: Vec<Vec<f32>> = (0..samples).map(|_| search.sample(&mut rng)).collect();
            points.sort_by(|a, b| function(a).total_cmp(&function(b)));
            search.update(&points.iter().take(kept).map(Vec::as_slice).collect::<Vec<_>>(), generation, &settings);
        }
        search
    }
}
