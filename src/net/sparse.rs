//! The kernel for a perceptron with one wide layer of sigmoids, over inputs that are mostly zero. The
//! caller builds up the hidden sums one input at a time, so it can skip the inputs that are zero and
//! keep the sum of those that have not changed. This module also serves `#[serde(with)]`.

use std::{borrow::Cow, ops::Range};

use fearless_simd::{f32x16, prelude::*};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::Perceptron;

const LANES: usize = 16;

/// A hidden node gives 1 / (1 + exp(-steepness × its sum)).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sigmoid {
    pub steepness: f32,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredShape {
    inputs: u16,
    hidden: u16,
    outputs: u16,
    steepness: f32,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredSparse<'a> {
    shape: StoredShape,
    #[serde(with = "super::packed")]
    weights: Cow<'a, [f32]>,
}

pub fn serialize<S: Serializer>(network: &Perceptron<Sigmoid>, to: S) -> Result<S::Ok, S::Error> {
    let [inputs, hidden, outputs] = [0, 1, 2].map(|layer| network.sizes()[layer] as u16);
    let shape = StoredShape { inputs, hidden, outputs, steepness: network.activation().steepness };
    StoredSparse { shape, weights: network.weights().into() }.serialize(to)
}

pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Perceptron<Sigmoid>, D::Error> {
    let StoredSparse { shape, weights } = StoredSparse::deserialize(from)?;
    let sigmoid = Sigmoid { steepness: shape.steepness };
    Perceptron::checked(&[shape.inputs, shape.hidden, shape.outputs], sigmoid, weights.into())
        .map_err(de::Error::custom)
}

/// Where the weights lie: a row over the hidden nodes for each input, the hidden biases, a row over the
/// hidden nodes for each output, and the output biases.
pub fn blocks(sizes: &[usize]) -> [Range<usize>; 4] {
    let mut end = 0;
    [sizes[0] * sizes[1], sizes[1], sizes[2] * sizes[1], sizes[2]].map(|size| {
        end += size;
        end - size..end
    })
}

impl Perceptron<Sigmoid> {
    /// The hidden sums when every input is zero.
    #[inline(always)]
    pub fn biases(&self) -> &[f32] {
        self.row(self.sizes()[0])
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
            *node = sigmoid(*node * self.activation().steepness);
        }
        let biases = &self.weights()[self.weights().len() - outputs.len()..];
        for (index, output) in outputs.iter_mut().enumerate() {
            *output = dot(simd, hidden, self.row(self.sizes()[0] + 1 + index)) + biases[index];
        }
    }

    #[inline(always)]
    fn row(&self, index: usize) -> &[f32] {
        let hidden = self.sizes()[1];
        &self.weights()[index * hidden..][..hidden]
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
        let zeros = Perceptron::new(vec![3, 21, 2], Sigmoid { steepness: 2.0 }, || 0.0);
        let weights: Vec<f32> = (0..zeros.weights().len()).map(|index| (index as f32).sin()).collect();
        let network = zeros.with_weights(weights.clone());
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
