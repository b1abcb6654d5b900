//! Hansen's CMA-ES, with positive weights only: a Gaussian that learns its shape from the steps that
//! paid, and its size from whether they line up.

use nalgebra::{DMatrix, DVector, Dyn, SymmetricEigen};
use rand::RngExt;
use rand_distr::StandardNormal;
use serde::{Deserialize, Serialize};

use super::search::{Distribution, KEPT};
use crate::{
    base::{Rng, maths},
    settings::{Declaration, Settings},
};

/// Keeps samples well inside what an `f32` holds, however long the run.
const SIZES: (f64, f64) = (1e-12, 1e12);
/// Axes whose variances differ by more would be lost to rounding.
const WORST_CONDITION: f64 = 1e14;

#[derive(Clone, Serialize, Deserialize)]
pub struct Cma {
    mean: Vec<f64>,
    sigma: f64,
    /// The symmetric square root of the covariance C, and its inverse.
    root: Vec<f64>,
    inverse_root: Vec<f64>,
    /// The evolution paths: fading sums of the mean's steps.
    sigma_path: Vec<f64>,
    shape_path: Vec<f64>,
}

/// The standard constants, under their usual names.
struct Rates {
    weights: DVector<f64>,
    mu_eff: f64,
    c_sigma: f64,
    d_sigma: f64,
    c_c: f64,
    c_1: f64,
    c_mu: f64,
}

impl Rates {
    fn new(n: f64, mu: usize) -> Self {
        let weights = DVector::from_fn(mu, |rank, _| maths::ln((mu as f64 + 0.5) / (rank + 1) as f64));
        let weights = &weights / weights.sum();
        let mu_eff = 1.0 / weights.norm_squared();
        let c_sigma = (mu_eff + 2.0) / (n + mu_eff + 5.0);
        let c_1 = 2.0 / ((n + 1.3).powi(2) + mu_eff);
        Self {
            d_sigma: 1.0 + c_sigma + 2.0 * (((mu_eff - 1.0) / (n + 1.0)).sqrt() - 1.0).max(0.0),
            c_c: (4.0 + mu_eff / n) / (n + 4.0 + 2.0 * mu_eff / n),
            c_mu: (2.0 * (mu_eff - 2.0 + 1.0 / mu_eff) / ((n + 2.0).powi(2) + mu_eff)).min(1.0 - c_1),
            weights,
            mu_eff,
            c_sigma,
            c_1,
        }
    }

    /// Fades `path` at the given rate and adds `step`, so that random steps leave it of standard length.
    fn follow(&self, path: &mut [f64], rate: f64, step: &DVector<f64>) -> DVector<f64> {
        let next = vector(path) * (1.0 - rate) + step * (rate * (2.0 - rate) * self.mu_eff).sqrt();
        path.copy_from_slice(next.as_slice());
        next
    }
}

fn vector(values: &[f64]) -> DVector<f64> {
    DVector::from_column_slice(values)
}

impl Cma {
    fn square(&self, values: &[f64]) -> DMatrix<f64> {
        DMatrix::from_column_slice(self.mean.len(), self.mean.len(), values)
    }

    /// A covariance that has no decomposition leaves the shape as it was.
    fn reshape(&mut self, covariance: DMatrix<f64>) {
        let finite = |eigen: &SymmetricEigen<f64, Dyn>| eigen.eigenvalues.iter().all(|variance| variance.is_finite());
        let Some(eigen) = SymmetricEigen::try_new(covariance, f64::EPSILON, 10_000).filter(finite) else { return };
        let widest = eigen.eigenvalues.max().clamp(SIZES.0, SIZES.1);
        let lengths = eigen.eigenvalues.map(|variance| variance.clamp(widest / WORST_CONDITION, widest).sqrt());
        let with_axes = |lengths: &DVector<f64>| {
            let matrix = &eigen.eigenvectors * DMatrix::from_diagonal(lengths) * eigen.eigenvectors.transpose();
            matrix.as_slice().to_vec()
        };
        (self.root, self.inverse_root) = (with_axes(&lengths), with_axes(&lengths.map(f64::recip)));
    }
}

impl Distribution for Cma {
    const NAME: &'static str = "cma-es";
    const ABOUT: &'static str = "Each generation is drawn from a cloud around a mean set of weights. \
        The cloud moves to the best samples, and stretches along the directions that have paid.";

    fn settings() -> Vec<Declaration> {
        vec![KEPT.starting_at(0.5).declared()]
    }

    fn new(dimensions: usize, variance: f64) -> Self {
        let (zeros, identity) = (vec![0.0; dimensions], DMatrix::identity(dimensions, dimensions).as_slice().to_vec());
        Self {
            mean: zeros.clone(),
            sigma: variance.sqrt(),
            root: identity.clone(),
            inverse_root: identity,
            sigma_path: zeros.clone(),
            shape_path: zeros,
        }
    }

    fn is_sound(&self, dimensions: usize) -> bool {
        [&self.mean, &self.sigma_path, &self.shape_path].iter().all(|vector| vector.len() == dimensions)
            && [&self.root, &self.inverse_root].iter().all(|matrix| matrix.len() == dimensions * dimensions)
    }

    fn mean(&self) -> &[f64] {
        &self.mean
    }

    fn move_to(&mut self, mean: Vec<f64>) {
        self.mean = mean;
    }

    fn deviations(&self) -> Vec<f64> {
        self.square(&self.root).row_iter().map(|row| self.sigma * row.norm()).collect()
    }

    fn sample(&self, rng: &mut Rng) -> Vec<f32> {
        let z = DVector::from_fn(self.mean.len(), |_, _| rng.sample::<f64, _>(StandardNormal));
        (vector(&self.mean) + self.square(&self.root) * z * self.sigma).iter().map(|&x| x as f32).collect()
    }

    fn update(&mut self, kept: &[&[f32]], generation: u64, _: &Settings) {
        let n = self.mean.len() as f64;
        let rates = Rates::new(n, kept.len());
        let Rates { c_sigma, d_sigma, c_c, c_1, c_mu, .. } = rates;

        let step_of = |x: usize, rank: usize| (f64::from(kept[rank][x]) - self.mean[x]) / self.sigma;
        let steps = DMatrix::from_fn(self.mean.len(), kept.len(), step_of);
        let step = &steps * &rates.weights;
        self.mean = (vector(&self.mean) + &step * self.sigma).as_slice().into();

        let whitened = self.square(&self.inverse_root) * &step;
        let expected_length = n.sqrt() * (1.0 - 1.0 / (4.0 * n) + 1.0 / (21.0 * n * n));
        let progress = rates.follow(&mut self.sigma_path, c_sigma, &whitened).norm() / expected_length;
        // While sigma is far too small, the shape must not stretch in its place.
        let warmed_up = (1.0 - maths::powf(1.0 - c_sigma, 2.0 * generation as f64)).sqrt();
        let h_sigma = f64::from(progress / warmed_up < 1.4 + 2.0 / (n + 1.0));
        let path = rates.follow(&mut self.shape_path, c_c, &(step * h_sigma));

        let root = self.square(&self.root);
        let old_share = 1.0 - c_1 - c_mu + (1.0 - h_sigma) * c_1 * c_c * (2.0 - c_c);
        let mut covariance = &root * &root * old_share + &path * path.transpose() * c_1;
        for (step, weight) in steps.column_iter().zip(&rates.weights) {
            covariance += step * step.transpose() * (c_mu * weight);
        }
        self.reshape(covariance);
        self.sigma = (self.sigma * maths::exp((c_sigma / d_sigma * (progress - 1.0)).min(1.0))).clamp(SIZES.0, SIZES.1);
    }
}

#[cfg(test)]
mod tests {
    use super::{super::search::tests::*, *};

    #[test]
    fn it_finds_the_optimum_of_standard_functions() {
        assert_at_optimum(minimise(Cma::new(9, 1e-6), sphere, (5, 10), 200).mean, 1e-3);
        assert_at_optimum(minimise(Cma::new(9, 0.25), rosenbrock, (5, 10), 700).mean, 1e-3);
        assert_at_optimum(minimise(Cma::new(5, 9.0), rastrigin, (100, 200), 100).mean, 1e-3);
    }

    #[test]
    fn it_learns_the_direction_of_a_valley() {
        let search = minimise(Cma::new(6, 1.0), cigar, (6, 12), 200);
        let root = search.square(&search.root);
        let covariance = &root * &root;
        assert!(covariance[(0, 5)] / (covariance[(0, 0)] * covariance[(5, 5)]).sqrt() > 0.99);
        assert_at_optimum(search.mean, 1e-2);
    }

    #[test]
    fn it_stays_finite_long_after_it_has_converged_or_with_nothing_to_find() {
        for function in [sphere, |_: &[f32]| 0.0, |point: &[f32]| point[0]] {
            let search = minimise(Cma::new(3, 1.0), function, (3, 6), 3_000);
            assert!(search.sample(&mut crate::base::Seed(0).rng()).iter().all(|x| x.is_finite()));
        }
    }
}
