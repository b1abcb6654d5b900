//! One wide layer of sigmoids over inputs that are mostly zero.

use std::ops::Range;

use fearless_simd::{f32x16, prelude::*};
use serde::{Deserialize, Serialize};

use crate::{base::Result, require};

const LANES: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WideShape {
    pub inputs: u16,
    pub hidden: u16,
    pub outputs: u16,
    /// A hidden node gives 1 / (1 + exp(-steepness × its sum)).
    pub steepness: f32,
}

impl WideShape {
    pub fn weight_count(self) -> usize {
        self.blocks()[3].end
    }

    /// Where the weights lie: a row over the hidden nodes for each input, the hidden biases, a row
    /// over the hidden nodes for each output, and the output biases.
    pub fn blocks(self) -> [Range<usize>; 4] {
        let [inputs, hidden, outputs] = [self.inputs, self.hidden, self.outputs].map(usize::from);
        let mut end = 0;
        [inputs * hidden, hidden, outputs * hidden, outputs].map(|size| {
            end += size;
            end - size..end
        })
    }
}

/// The caller builds up the hidden sums one input at a time, so it can skip the inputs that are
/// zero and keep the sum of those that have not changed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WideNetwork {
    pub shape: WideShape,
    #[serde(with = "super::packed")]
    pub weights: Vec<f32>,
}

impl WideNetwork {
    pub fn check(&self) -> Result<()> {
        let (needed, found) = (self.shape.weight_count(), self.weights.len());
        require!(self.shape.hidden > 0, "the hidden layer may not be empty");
        require!(needed == found, "a network of this shape takes {needed} weights, not {found}");
        require!(
            self.weights.iter().chain([&self.shape.steepness]).all(|weight| weight.is_finite()),
            "every weight must be a finite number"
        );
        Ok(())
    }

    /// The hidden sums when every input is zero.
    #[inline(always)]
    pub fn biases(&self) -> &[f32] {
        self.row(self.shape.inputs.into())
    }

    #[inline(always)]
    pub fn add_input(&self, sums: &mut [f32], input: usize, value: f32) {
        for (sum, weight) in sums.iter_mut().zip(self.row(input)) {
            *sum += weight * value;
        }
    }

    /// Turns the hidden sums into activations, and fills in the outputs' own sums.
    #[inline(always)]
    pub fn finish<S: Simd>(&self, simd: S, hidden: &mut [f32], outputs: &mut [f32]) {
        for node in hidden.iter_mut() {
            *node = sigmoid(*node * self.shape.steepness);
        }
        let biases = &self.weights[self.weights.len() - outputs.len()..];
        for (index, output) in outputs.iter_mut().enumerate() {
            *output = dot(simd, hidden, self.row(usize::from(self.shape.inputs) + 1 + index)) + biases[index];
        }
    }

    #[inline(always)]
    fn row(&self, index: usize) -> &[f32] {
        let hidden = usize::from(self.shape.hidden);
        &self.weights[index * hidden..][..hidden]
    }
}

/// Sums in a fixed order, whatever the width of the CPU's vectors.
#[inline(always)]
fn dot<S: Simd>(simd: S, left: &[f32], right: &[f32]) -> f32 {
    let ((left, left_rest), (right, right_rest)) = (left.as_chunks::<LANES>(), right.as_chunks::<LANES>());
    let mut lanes = f32x16::splat(simd, 0.0);
    for (left, right) in left.iter().zip(right) {
        lanes += f32x16::load_array_ref(simd, left) * f32x16::load_array_ref(simd, right);
    }
    let mut sum = 0.0;
    for lane in 0..LANES {
        sum += lanes[lane];
    }
    for (left, right) in left_rest.iter().zip(right_rest) {
        sum += left * right;
    }
    sum
}

/// Within a millionth of the logistic function, in plain arithmetic that the compiler vectorises.
#[inline(always)]
fn sigmoid(x: f32) -> f32 {
    // Adding this rounds to a whole number, and leaves that number in the low bits.
    const ROUNDER: f32 = 1.5 * (1 << 23) as f32;
    let power = (x * -std::f32::consts::LOG2_E).clamp(-24.0, 24.0);
    let rounded = power + ROUNDER;
    let rest = power - (rounded - ROUNDER);
    // The Taylor series of 2^rest.
    let series = [0.009_618_129, 0.055_504_11, 0.240_226_5, std::f32::consts::LN_2, 1.0];
    let fraction = series.into_iter().fold(0.001_333_356, |sum, term| sum * rest + term);
    1.0 / (1.0 + f32::from_bits(f32::to_bits(fraction).wrapping_add(rounded.to_bits() << 23)))
}

#[cfg(test)]
mod tests {
    use crate::dispatch;
    use fearless_simd::Level;

    use super::*;

    fn logistic(x: f32) -> f32 {
        1.0 / (1.0 + (-x).exp())
    }

    #[test]
    fn the_sigmoid_is_the_logistic_function() {
        for x in (-4_000..4_000).map(|x| x as f32 / 100.0).chain([f32::MIN, f32::MAX]) {
            assert!((sigmoid(x) - logistic(x)).abs() < 1e-6, "{x}");
        }
    }

    #[test]
    fn the_outputs_are_those_of_the_textbook_formula() {
        let shape = WideShape { inputs: 3, hidden: 21, outputs: 2, steepness: 2.0 };
        let weights: Vec<f32> = (0..shape.weight_count()).map(|index| (index as f32).sin()).collect();
        let network = WideNetwork { shape, weights: weights.clone() };
        let (mut sums, mut outputs) = (network.biases().to_vec(), [0.0; 2]);
        network.add_input(&mut sums, 0, 1.0);
        network.add_input(&mut sums, 2, -0.5);
        dispatch!(Level::new(), simd => network.finish(simd, &mut sums, &mut outputs));

        let hidden = |node: usize| logistic(2.0 * (weights[node] - 0.5 * weights[42 + node] + weights[63 + node]));
        for (index, output) in outputs.into_iter().enumerate() {
            let sum: f32 = (0..21).map(|node| hidden(node) * weights[84 + 21 * index + node]).sum();
            assert!((output - sum - weights[126 + index]).abs() < 1e-4);
        }
    }
}
