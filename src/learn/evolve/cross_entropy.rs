//! Szita and Lőrincz's noisy cross-entropy method: fit a Gaussian to the best samples, and widen it
//! so that it does not close too soon.

use rand::RngExt;
use rand_distr::StandardNormal;
use serde::{Deserialize, Serialize};

use super::{
    search::{Distribution, KEPT},
    spread_log::moments,
};
use crate::{
    base::Rng,
    settings::{Category, Declaration, Setting, Settings},
};

const NOISE: Setting<f64> = Setting::number("added_variance", 5.0, 0.0, 1e6)
    .slider(0.0, 20.0)
    .live_in(Category::Search)
    .help("Added to each weight's variance after a generation, less the decay so far");
const DECAY: Setting<f64> = Setting::number("variance_decay", 0.1, 0.0, 1e6)
    .slider(0.0, 1.0)
    .live_in(Category::Search)
    .help("How much less variance is added with each generation");

#[derive(Clone, Serialize, Deserialize)]
pub struct CrossEntropy {
    mean: Vec<f64>,
    deviations: Vec<f64>,
}

impl Distribution for CrossEntropy {
    const NAME: &'static str = "cross-entropy";
    const ABOUT: &'static str = "Each generation is drawn at random around a mean set of weights. \
        The best few are kept, and their mean and spread give the next generation.";

    fn settings() -> Vec<Declaration> {
        vec![KEPT.declared(), NOISE.declared(), DECAY.declared()]
    }

    fn new(dimensions: usize, variance: f64) -> Self {
        Self { mean: vec![0.0; dimensions], deviations: vec![variance.sqrt(); dimensions] }
    }

    fn is_sound(&self, dimensions: usize) -> bool {
        self.mean.len() == dimensions && self.deviations.len() == dimensions
    }

    fn mean(&self) -> &[f64] {
        &self.mean
    }

    fn move_to(&mut self, mean: Vec<f64>) {
        self.mean = mean;
    }

    fn deviations(&self) -> Vec<f64> {
        self.deviations.clone()
    }

    fn sample(&self, rng: &mut Rng) -> Vec<f32> {
        let draw = |(mean, deviation): (&f64, &f64)| (mean + deviation * rng.sample::<f64, _>(StandardNormal)) as f32;
        self.mean.iter().zip(&self.deviations).map(draw).collect()
    }

    fn update(&mut self, kept: &[&[f32]], generation: u64, settings: &Settings) {
        let noise = (settings.get(&NOISE) - generation as f64 * settings.get(&DECAY)).max(0.0);
        let (mean, deviations) = moments(kept);
        self.mean = mean;
        self.deviations = deviations.iter().map(|deviation| (deviation.powi(2) + noise).sqrt()).collect();
    }
}

#[cfg(test)]
mod tests {
    use super::{super::search::tests::*, *};

    #[test]
    fn it_fits_the_kept_samples_and_adds_the_published_noise() {
        for (generation, noise) in [(10, 4.0), (50, 0.0), (80, 0.0)] {
            let mut search = CrossEntropy::new(1, 100.0);
            search.update(&[&[1.0], &[7.0]], generation, &Settings::defaults(CrossEntropy::settings()));
            assert_eq!((search.mean[0], search.deviations[0]), (4.0, f64::sqrt(9.0 + noise)));
        }
    }

    #[test]
    fn it_finds_the_optimum_of_standard_functions() {
        assert_at_optimum(minimise(CrossEntropy::new(9, 100.0), sphere, (10, 100), 70).mean, 0.05);
        assert_at_optimum(minimise(CrossEntropy::new(3, 100.0), rastrigin, (30, 300), 70).mean, 0.01);
    }
}
