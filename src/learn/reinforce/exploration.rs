//! How a learner strays from the move that it believes best.

use rand::RngExt;

use crate::{
    base::{Rng, maths},
    choices,
    settings::{Category, Declaration, Setting, Settings},
};

choices! {
    pub enum ExplorationKind as "exploration" {
        Greedy = "greedy",
        Epsilon = "epsilon-greedy",
        Softmax = "softmax",
    }
}

pub const EXPLORATION: Setting<ExplorationKind> = Setting::choice("exploration", "epsilon-greedy")
    .live_in(Category::Exploring)
    .help("How moves are picked in training: always the best, sometimes any at random, or each by its value");
pub const EPSILON: Setting<f64> = Setting::share("epsilon", 0.05)
    .live_in(Category::Exploring)
    .titled("Chance of a random move")
    .only_if(|settings| matches!(Exploration::new(settings), Exploration::Epsilon(_)))
    .help("ε: under epsilon-greedy, the chance of a random move");
pub const TEMPERATURE: Setting<f64> = Setting::number("temperature", 1.0, 0.0, 1e6)
    .slider(0.0, 100.0)
    .live_in(Category::Exploring)
    .only_if(|settings| matches!(Exploration::new(settings), Exploration::Softmax(_)))
    .help("Under softmax, a move worth this much less than another is picked 2.7 times less often");

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Exploration {
    Greedy,
    /// The chance of a uniformly random move, which may be the best one too.
    Epsilon(f64),
    /// The temperature.
    Softmax(f64),
}

impl Exploration {
    pub const SETTINGS: [Declaration; 3] = [EXPLORATION.declared(), EPSILON.declared(), TEMPERATURE.declared()];

    pub fn new(settings: &Settings) -> Self {
        match settings.get(&EXPLORATION) {
            ExplorationKind::Greedy => Self::Greedy,
            ExplorationKind::Epsilon => Self::Epsilon(settings.get(&EPSILON)),
            ExplorationKind::Softmax => Self::Softmax(settings.get(&TEMPERATURE)),
        }
    }

    /// An index into `values`, which is not empty.
    pub fn pick(self, values: &[f32], rng: &mut Rng) -> usize {
        match self {
            Self::Epsilon(chance) if rng.random::<f64>() < chance => rng.random_range(0..values.len()),
            Self::Softmax(temperature) if temperature > 0.0 => {
                // Measured from the best, so that no weight overflows.
                let best = greediest(values);
                let weight = |&value: &f32| maths::exp(f64::from(value - values[best]) / temperature).max(0.0);
                draw(values.iter().map(weight), rng).unwrap_or(best)
            }
            _ => greediest(values),
        }
    }
}

/// An index, with a chance in proportion to its weight. `None` if there is no weight, or rounding leaves none.
pub fn draw(mut weights: impl Iterator<Item = f64> + Clone, rng: &mut Rng) -> Option<usize> {
    let mut left = rng.random::<f64>() * weights.clone().sum::<f64>();
    weights.position(|weight| {
        left -= weight;
        left < 0.0
    })
}

/// The index of the first of the largest values, as players choose. NaN is the worst value.
pub fn greediest(values: &[f32]) -> usize {
    (1..values.len()).fold(0, |best, next| if values[next] > values[best].max(f32::MIN) { next } else { best })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Seed;

    fn assert_shares(exploration: Exploration, values: &[f32], expected: &[f64]) {
        let (mut shares, mut rng) = (vec![0.0; values.len()], Seed(1).rng());
        (0..100_000).for_each(|_| shares[exploration.pick(values, &mut rng)] += 1e-5);
        let close = shares.iter().zip(expected).all(|(share, expected)| (share - expected).abs() < 0.006);
        assert!(close, "{exploration:?}: {shares:?}");
    }

    #[test]
    fn each_exploration_has_its_distribution() {
        let values = [0.0, 2.0 * 3f32.ln(), 2.0 * 3f32.ln(), 0.0];
        assert_shares(Exploration::Greedy, &values, &[0.0, 1.0, 0.0, 0.0]);
        assert_shares(Exploration::Epsilon(0.4), &values, &[0.1, 0.7, 0.1, 0.1]);
        assert_shares(Exploration::Softmax(2.0), &values, &[0.125, 0.375, 0.375, 0.125]);
    }

    #[test]
    fn softmax_copes_with_extremes() {
        assert_shares(Exploration::Softmax(0.0), &[1.0, 2.0], &[0.0, 1.0]);
        assert_shares(Exploration::Softmax(1e-9), &[1e30, f32::NAN, 1e30, f32::NEG_INFINITY], &[0.5, 0.0, 0.5, 0.0]);
    }
}
