use std::sync::LazyLock;

use fearless_simd::Level;
use rand::{Rng as _, RngExt};
use rand_distr::StandardNormal;
use statrs::distribution::{ContinuousCDF, Normal};

use crate::{
    base::Rng,
    choices, dispatch,
    settings::{Category, Declaration, Setting, Settings},
};

choices! {
    enum MutationKind as "mutation" {
        Adding = "adding",
        Scaling = "scaling",
    }
}

const KIND: Setting<MutationKind> = Setting::choice("mutation", "adding")
    .titled("Kind of mutation")
    .help("Whether a random r changes a weight w to w + r, or to w + w × r");
const MEAN: Setting<f64> = Setting::number("mutation_mean", 0.0, -100.0, 100.0)
    .slider(-1.0, 1.0)
    .live_in(Category::Mutation)
    .titled("Mutation bias")
    .help("The average change of a mutated weight (μ). At 0, up is as likely as down");
const RATE: Setting<f64> = Setting::share("mutation_rate", 0.05)
    .live_in(Category::Mutation)
    .help("The chance that each of a child's weights is changed at random (χ)");
const SIZE: Setting<f64> = Setting::number("mutation_size", 0.25, 0.0, 100.0)
    .slider(0.0, 1.0)
    .live_in(Category::Mutation)
    .help("How far a mutated weight typically moves: the standard deviation of the change (σ)");
const LIMIT: Setting<f64> =
    Setting::number("weight_limit", 1.0, 0.001, 1e6).help("A changed weight is clamped to plus or minus this");

/// Scaling drives weights towards zero, and arithmetic near the smallest floats is very slow.
const SMALLEST_WEIGHT: f32 = 1e-30;
const QUANTILE_BITS: u32 = 12;
const QUANTILES: usize = 1 << QUANTILE_BITS;

/// Equally likely values of a standard normal variable.
static NORMAL: LazyLock<[f32; QUANTILES]> = LazyLock::new(|| {
    std::array::from_fn(|index| Normal::standard().inverse_cdf((index as f64 + 0.5) / QUANTILES as f64) as f32)
});

/// Changes some of the genes by Gaussian noise.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mutation {
    kind: MutationKind,
    rate: f64,
    mean: f32,
    pub size: f32,
    limit: f32,
}

impl Mutation {
    pub const SETTINGS: [Declaration; 5] =
        [RATE.declared(), SIZE.declared(), MEAN.declared(), KIND.declared(), LIMIT.declared()];

    pub fn new(settings: &Settings) -> Self {
        let [mean, size, limit] = [MEAN, SIZE, LIMIT].map(|setting| settings.get(&setting) as f32);
        Self { kind: settings.get(&KIND), rate: settings.get(&RATE), mean, size, limit }
    }

    /// Hand-set weights may be far larger than evolved ones, and get changes in proportion.
    pub fn suited_to(self, genes: &[f32]) -> Self {
        let limit = genes.iter().fold(self.limit, |largest, gene| largest.max(gene.abs()));
        let factor = if self.kind == MutationKind::Adding { limit / self.limit } else { 1.0 };
        Self { mean: self.mean * factor, size: self.size * factor, limit, ..self }
    }

    pub fn apply(&self, mut genes: Vec<f32>, rng: &mut Rng) -> Vec<f32> {
        match self.kind {
            MutationKind::Adding => self.add(&mut genes, rng),
            MutationKind::Scaling => dispatch!(Level::new(), _simd => self.scale(&mut genes, rng)),
        }
        genes
    }

    pub fn limited(&self, mut genes: Vec<f32>) -> Vec<f32> {
        genes.iter_mut().for_each(|gene| *gene = gene.clamp(-self.limit, self.limit));
        genes
    }

    fn add(&self, genes: &mut [f32], rng: &mut Rng) {
        for gene in genes {
            if rng.random_bool(self.rate) {
                let change = self.mean + self.size * rng.sample::<f32, _>(StandardNormal);
                *gene = (*gene + change).clamp(-self.limit, self.limit);
            }
        }
    }

    /// This meets a hundred million genes a generation, so it has no branches: 32 random bits a gene
    /// say whether it changes, and look up by how much.
    #[inline(always)]
    fn scale(self, genes: &mut [f32], rng: &mut Rng) {
        const BLOCK: usize = 256;
        let chances = (self.rate * f64::from(1 << (32 - QUANTILE_BITS))).round() as u32;
        let (normal, mut draws) = (&*NORMAL, [[0; 2]; BLOCK / 2]);
        for block in genes.chunks_mut(BLOCK) {
            for pair in &mut draws {
                let bits = rng.next_u64();
                *pair = [bits as u32, (bits >> 32) as u32];
            }
            let mut noise = [0.0; BLOCK];
            for (noise, &draw) in noise.iter_mut().zip(draws.as_flattened()) {
                *noise = normal[draw as usize % QUANTILES];
            }
            for ((gene, &draw), noise) in block.iter_mut().zip(draws.as_flattened()).zip(&noise) {
                let scaled = (*gene * (1.0 + self.mean + self.size * noise)).clamp(-self.limit, self.limit);
                let scaled = if scaled.abs() < SMALLEST_WEIGHT { 0.0 } else { scaled };
                *gene = if draw >> QUANTILE_BITS < chances { scaled } else { *gene };
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Seed;

    fn mutation(kind: MutationKind) -> Mutation {
        Mutation { kind, rate: 0.1, mean: 0.5, size: 0.25, limit: 100.0 }
    }

    #[test]
    fn changes_are_as_frequent_as_the_rate_and_gaussian() {
        for (kind, unit) in [(MutationKind::Adding, 1.0), (MutationKind::Scaling, -4.0)] {
            let genes = mutation(kind).apply(vec![-4.0; 400_000], &mut Seed(3).rng());
            let changed = genes.into_iter().filter(|&gene| gene != -4.0);
            let deviations: Vec<f32> = changed.map(|gene| ((gene + 4.0) / unit - 0.5) / 0.25).collect();
            let share = |test: fn(f32) -> bool| {
                deviations.iter().filter(|&&deviation| test(deviation)).count() as f64 / deviations.len() as f64
            };
            assert!(deviations.len().abs_diff(40_000) < 700, "{kind:?}");
            assert!((share(|deviation| deviation > 0.0) - 0.5).abs() < 0.01, "{kind:?}");
            assert!((share(|deviation| deviation.abs() < 1.0) - 0.683).abs() < 0.01, "{kind:?}");
            assert!((share(|deviation| deviation.abs() < 2.0) - 0.954).abs() < 0.005, "{kind:?}");
            assert!((share(|deviation| deviation.abs() > 3.0) - 0.0027).abs() < 0.001, "{kind:?}");
        }
    }

    #[test]
    fn changed_weights_stay_within_the_limit() {
        for kind in [MutationKind::Adding, MutationKind::Scaling] {
            let wild = Mutation { rate: 1.0, size: 5.0, limit: 1.0, ..mutation(kind) };
            let genes = wild.apply(vec![0.9; 100], &mut Seed(4).rng());
            assert!(genes.iter().all(|gene| gene.abs() <= 1.0 && *gene != 0.9) && genes.contains(&-1.0));
        }
    }

    #[test]
    fn scaling_never_restores_a_missing_link() {
        let genes = Mutation { rate: 1.0, ..mutation(MutationKind::Scaling) }.apply(vec![0.0; 300], &mut Seed(4).rng());
        assert_eq!(genes, [0.0; 300]);
    }
}
