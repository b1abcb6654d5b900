use std::ops::{Add, Mul, Range};

use fearless_simd::{f32x8, prelude::*};
use serde::{Deserialize, Deserializer, Serialize, de};

use crate::{base::Result, choices, require};

choices! {
    /// What follows each hidden layer. The output is linear.
    pub enum Activation as "activation" {
        Relu = "relu",
        /// x / (1 + |x|): shaped like tanh, but the same to the last bit on every CPU.
        Softsign = "softsign",
    }
}

/// One number, or one for each lane of a vector. Both go through the same operations in the same
/// order, so they give the same bits.
pub trait Signal: Copy + Add<Output = Self> + Mul<f32, Output = Self> {
    /// Whether only the outputs are read, so that a hidden node which feeds none need not be worked out.
    const IS_UNSEEN: bool;

    /// `value`, in the form of `self`.
    fn constant(self, value: f32) -> Self;
    fn activate(self, activation: Activation) -> Self;
}

impl Signal for f32 {
    const IS_UNSEEN: bool = false;

    #[inline(always)]
    fn constant(self, value: f32) -> Self {
        value
    }

    #[inline(always)]
    fn activate(self, activation: Activation) -> Self {
        match activation {
            Activation::Relu => self.max(0.0),
            Activation::Softsign => self / (self.abs() + 1.0),
        }
    }
}

/// Several vectors of eight. Each weight is fetched once for all of them.
#[derive(Clone, Copy)]
pub struct Wide<S: Simd, const N: usize>(pub [f32x8<S>; N]);

impl<S: Simd, const N: usize> Wide<S, N> {
    #[inline(always)]
    pub fn splat(simd: S, value: f32) -> Self {
        Self([f32x8::splat(simd, value); N])
    }
}

impl<S: Simd, const N: usize> Add for Wide<S, N> {
    type Output = Self;

    #[inline(always)]
    fn add(mut self, other: Self) -> Self {
        for index in 0..N {
            self.0[index] += other.0[index];
        }
        self
    }
}

impl<S: Simd, const N: usize> Mul<f32> for Wide<S, N> {
    type Output = Self;

    #[inline(always)]
    fn mul(mut self, factor: f32) -> Self {
        for vector in &mut self.0 {
            *vector *= factor;
        }
        self
    }
}

impl<S: Simd, const N: usize> Signal for Wide<S, N> {
    const IS_UNSEEN: bool = true;

    #[inline(always)]
    fn constant(self, value: f32) -> Self {
        Self::splat(self.0[0].simd, value)
    }

    #[inline(always)]
    fn activate(mut self, activation: Activation) -> Self {
        for vector in &mut self.0 {
            *vector = match activation {
                // On ARM, plain `max` would pass a NaN on.
                Activation::Relu => vector.max_precise(0.0),
                Activation::Softsign => *vector / (vector.abs() + 1.0),
            };
        }
        self
    }
}

/// Fully connected layers, with all weights in one list so that evolution can treat it as a genome.
/// `A` is what follows each hidden layer. [`Sigmoid`](super::Sigmoid) has a kernel and an order of weights of its own.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Perceptron<A = Activation> {
    /// Inputs first, outputs last.
    sizes: Vec<usize>,
    activation: A,
    /// Layer by layer, a row for each node: a weight for each of its inputs, then its bias.
    weights: Vec<f32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Unchecked {
    sizes: Vec<u16>,
    activation: Activation,
    weights: Vec<f32>,
}

impl<'de> Deserialize<'de> for Perceptron {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let Unchecked { sizes, activation, weights } = Unchecked::deserialize(from)?;
        Self::checked(&sizes, activation, weights).map_err(de::Error::custom)
    }
}

impl<A: Copy> Perceptron<A> {
    pub fn new(sizes: Vec<usize>, activation: A, weight: impl FnMut() -> f32) -> Self {
        let weights = std::iter::repeat_with(weight).take(Perceptron::weight_count(&sizes)).collect();
        Self::of(sizes, activation, weights)
    }

    pub fn of(sizes: Vec<usize>, activation: A, weights: Vec<f32>) -> Self {
        assert_eq!(weights.len(), Perceptron::weight_count(&sizes));
        Self { sizes, activation, weights }
    }

    /// From what a file holds.
    pub(super) fn checked(sizes: &[u16], activation: A, weights: Vec<f32>) -> Result<Self> {
        let sizes: Vec<usize> = sizes.iter().copied().map(usize::from).collect();
        require!(
            sizes.len() >= 2 && !sizes.contains(&0),
            "a network needs an input and an output layer, and none may be empty"
        );
        let needed = Perceptron::weight_count(&sizes);
        require!(weights.len() == needed, "layers of {sizes:?} take {needed} weights, not {}", weights.len());
        require!(weights.iter().all(|weight| weight.is_finite()), "every weight must be a finite number");
        Ok(Self { sizes, activation, weights })
    }

    pub fn sizes(&self) -> &[usize] {
        &self.sizes
    }

    pub fn activation(&self) -> A {
        self.activation
    }

    pub fn weights(&self) -> &[f32] {
        &self.weights
    }

    pub fn with_weights(&self, weights: Vec<f32>) -> Self {
        Self::of(self.sizes.clone(), self.activation, weights)
    }
}

impl Perceptron {
    pub fn weight_count(sizes: &[usize]) -> usize {
        sizes.windows(2).map(|pair| (pair[0] + 1) * pair[1]).sum()
    }

    /// Where each layer's matrix lies among the weights.
    pub fn matrices(&self) -> Vec<Range<usize>> {
        let start = |layer: usize| Self::weight_count(&self.sizes[..layer]);
        (1..self.sizes.len()).map(|layer| start(layer)..start(layer + 1)).collect()
    }

    /// For a network with one output. Hidden nodes count on from 1, through all the layers.
    pub fn weight_names(&self, mut sources: Vec<String>) -> Vec<String> {
        let mut hidden = (1..).map(|node| format!("node {node}"));
        let mut names = Vec::new();
        for (layer, &size) in self.sizes.iter().enumerate().skip(1) {
            let targets: Vec<String> =
                if layer + 1 == self.sizes.len() { vec!["value".into()] } else { hidden.by_ref().take(size).collect() };
            for target in &targets {
                names.extend(sources.iter().map(|source| format!("{source} → {target}")));
                names.push(format!("bias of {target}"));
            }
            sources = targets;
        }
        names
    }

    pub fn node_count(&self) -> usize {
        self.sizes.iter().sum()
    }

    /// `nodes` holds a value for each node, the inputs first. Fills in the rest.
    #[inline(always)]
    pub fn forward<V: Signal>(&self, mut nodes: &mut [V]) {
        let mut weights = self.weights.as_slice();
        for layer in 1..self.sizes.len() {
            let (inputs, rest) = nodes.split_at_mut(self.sizes[layer - 1]);
            // Players that evolve from a blank have many nodes with no link to the output.
            let feeds_output = V::IS_UNSEEN && matches!(self.sizes[layer..], [_, 1]);
            let links = if feeds_output { &self.weights[self.weights.len() - self.sizes[layer] - 1..] } else { &[] };
            for (node, output) in rest[..self.sizes[layer]].iter_mut().enumerate() {
                let row;
                (row, weights) = weights.split_at(inputs.len() + 1);
                if links.get(node) == Some(&0.0) {
                    *output = output.constant(0.0);
                    continue;
                }

                let mut sum = output.constant(row[inputs.len()]);
                for (&input, &weight) in inputs.iter().zip(row) {
                    sum = sum + input * weight;
                }
                *output = if layer + 1 < self.sizes.len() { sum.activate(self.activation) } else { sum };
            }
            nodes = rest;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_small_network_gives_the_value_worked_by_hand() {
        let mut weights = [1.0, 2.0, 0.5, -1.0, -1.0, 0.0, 2.0, 9.0, -20.0].into_iter();
        let network = Perceptron::new(vec![2, 2, 1], Activation::Relu, || weights.next().unwrap());
        let mut nodes = [3.0, 1.0, 0.0, 0.0, 0.0];
        network.forward(&mut nodes);
        assert_eq!(nodes[2..], [5.5, 0.0, -9.0]);
        assert_eq!(network.matrices(), [0..6, 6..9]);
    }

    #[test]
    fn the_published_network_has_29_weights() {
        assert_eq!(Perceptron::weight_count(&[5, 4, 1]), 29);
    }
}
