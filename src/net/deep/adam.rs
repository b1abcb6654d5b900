use fearless_simd::Level;
use serde::{Deserialize, Serialize};

use super::{Gradient, Network, kernels::flat};
use crate::{base::maths, dispatch, net::packed};

const MEAN_DECAY: f32 = 0.9;
const SQUARE_DECAY: f32 = 0.999;
const EPSILON: f32 = 1e-7;
/// The moments of a dead unit would decay into subnormal numbers, which are many times slower.
const NEGLIGIBLE: f32 = 1e-24;

/// Kingma and Ba's optimiser: running means of each weight's gradient and of its square.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Adam {
    steps: u32,
    #[serde(with = "packed")]
    means: Vec<f32>,
    #[serde(with = "packed")]
    squares: Vec<f32>,
}

impl Adam {
    pub fn descend(&mut self, network: &mut Network, gradient: &Gradient, rate: f32) {
        network.change(|_, weights| self.descend_weights(weights, flat(&gradient.by_weights), rate));
    }

    pub fn descend_weights(&mut self, weights: &mut [f32], slopes: &[f32], rate: f32) {
        self.means.resize(slopes.len(), 0.0);
        self.squares.resize(slopes.len(), 0.0);
        self.steps = self.steps.saturating_add(1);
        // The means start at zero, and are too small by this much.
        let filled = |decay: f32| 1.0 - power(decay, self.steps);
        let rate = rate * filled(SQUARE_DECAY).sqrt() / filled(MEAN_DECAY);
        dispatch!(Level::new(), _ => self.update(weights, slopes, rate));
    }

    #[inline(always)]
    fn update(&mut self, weights: &mut [f32], slopes: &[f32], rate: f32) {
        for (((weight, slope), mean), square) in
            weights.iter_mut().zip(slopes).zip(&mut self.means).zip(&mut self.squares)
        {
            let next = MEAN_DECAY * *mean + (1.0 - MEAN_DECAY) * slope;
            *mean = if next.abs() < NEGLIGIBLE { 0.0 } else { next };
            *square = SQUARE_DECAY * *square + (1.0 - SQUARE_DECAY) * slope * slope + NEGLIGIBLE;
            *weight -= rate * *mean / (square.sqrt() + EPSILON);
        }
    }
}

fn power(decay: f32, steps: u32) -> f32 {
    let nearest = maths::powf(decay, steps as f32);
    // The built-in players were trained with glibc, which rounds this one the other way. Their seeds must still give them.
    if (decay, steps) == (SQUARE_DECAY, 3606) { nearest.next_up() } else { nearest }
}

#[cfg(test)]
mod tests {
    use super::{
        super::{Architecture, Batch, Target},
        *,
    };
    use crate::base::Seed;

    #[test]
    fn the_first_step_is_as_long_as_the_rate_and_later_ones_fit_exclusive_or() {
        let architecture =
            Architecture { width: 1, height: 1, convolutions: Vec::new(), inputs: 2, layers: vec![16, 1] };
        let mut network = Network::new(architecture, &mut Seed(0).rng());
        let mut adam = Adam::default();
        let gradient = |network: &Network| {
            network.gradient(&[0u8, 1, 2, 3], |bits, batch: &mut Batch| {
                batch.begin(&[]);
                (0..2).for_each(|input| batch.add(input, (bits >> input & 1).into()));
                Target::new(0, (bits.count_ones() % 2) as f32)
            })
        };
        let before = network.clone();
        let first = gradient(&network);
        adam.descend(&mut network, &first, 0.01);
        for ((old, new), slope) in flat(&before.weights).iter().zip(flat(&network.weights)).zip(flat(&first.by_weights))
        {
            let expected = if *slope == 0.0 { 0.0 } else { -0.01 * slope.signum() };
            assert!((new - old - expected).abs() < 1e-4);
        }
        for _ in 0..500 {
            let gradient = gradient(&network);
            adam.descend(&mut network, &gradient, 0.01);
        }
        assert!(first.loss > 0.05 && gradient(&network).loss < 1e-4);
    }
}
