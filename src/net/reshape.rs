//! Giving a perceptron other inputs and nodes. What is added has no effect, until its weights are changed.

use super::{Activation, Perceptron};

/// A row for each node: a weight for each of its inputs, then its bias.
type Layer = Vec<Vec<f32>>;

impl Activation {
    /// How many nodes a new layer needs to pass a value on. A ReLU passes only one sign.
    pub fn nodes_to_pass_on(self) -> usize {
        if self == Self::Relu { 2 } else { 1 }
    }
}

impl Perceptron {
    /// For a network with one output. `sources` has, for each new input, the old one that it is, if any. Nodes and
    /// layers are added and removed at the end. A new node listens by weights from `draw`, but no one listens to it.
    pub fn reshaped(&self, sources: &[Option<usize>], hidden: &[usize], mut draw: impl FnMut() -> f32) -> Self {
        let mut layers = self.layers();
        while layers.len() > hidden.len() + 1 {
            let (output, last) = (layers.remove(layers.len() - 1), layers.remove(layers.len() - 1));
            layers.push(vec![folded(&last, &output[0])]);
        }
        while layers.len() < hidden.len() + 1 {
            let value = layers.remove(layers.len() - 1).remove(0);
            let signs = &[1.0, -1.0][..self.activation().nodes_to_pass_on()];
            layers.push(signs.iter().map(|sign| value.iter().map(|weight| sign * weight).collect()).collect());
            layers.push(vec![[signs, &[0.0]].concat()]);
        }
        let sizes = [&[sources.len()], hidden, &[1]].concat();
        let mut sources = sources.to_vec();
        let mut weights = Vec::new();
        for (layer, &size) in layers.iter().zip(&sizes[1..]) {
            for node in 0..size {
                let Some(row) = layer.get(node) else {
                    weights.extend(std::iter::repeat_with(&mut draw).take(sources.len() + 1));
                    continue;
                };
                weights
                    .extend(sources.iter().map(|source| source.map_or(0.0, |old| row[old])).chain(row.last().copied()));
            }
            sources = (0..size).map(|node| (node < layer.len()).then_some(node)).collect();
        }
        Self::new(sizes, self.activation(), || 0.0).with_weights(weights)
    }

    /// With no one listening to these nodes of a layer. Layer 0 is the inputs.
    pub fn deaf_to(&self, layer: usize, nodes: &[usize]) -> Self {
        let mut layers = self.layers();
        layers[layer].iter_mut().for_each(|row| nodes.iter().for_each(|&node| row[node] = 0.0));
        self.with_weights(layers.concat().concat())
    }

    fn layers(&self) -> Vec<Layer> {
        let matrices = self.matrices().into_iter().zip(self.sizes());
        matrices.map(|(matrix, inputs)| self.weights()[matrix].chunks(inputs + 1).map(Vec::from).collect()).collect()
    }
}

/// The output's row once `last` is gone, as if those nodes had passed their sums on unchanged.
fn folded(last: &Layer, output: &[f32]) -> Vec<f32> {
    let through = |input: usize| last.iter().zip(output).map(|(row, weight)| row[input] * weight).sum();
    let mut row: Vec<f32> = (0..last[0].len()).map(through).collect();
    row[last[0].len() - 1] += output[last.len()];
    row
}

#[cfg(test)]
mod tests {
    use super::*;

    fn value(network: &Perceptron, inputs: &[f32]) -> f32 {
        let mut nodes = inputs.to_vec();
        nodes.resize(network.node_count(), 0.0);
        network.forward(&mut nodes);
        nodes[nodes.len() - 1]
    }

    #[test]
    fn what_is_added_changes_no_value_and_taking_it_away_gives_the_old_network() {
        let mut weights = [0.3, -0.7, 0.1, 0.9, 0.2, -0.4, -0.6, 0.8, 0.05].into_iter();
        let old = Perceptron::new(vec![2, 2, 1], Activation::Relu, || weights.next().unwrap());
        for hidden in [&[2][..], &[5], &[3, 2], &[2, 4, 3]] {
            let new = old.reshaped(&[Some(0), None, Some(1)], hidden, || 0.37);
            for [a, b] in [[1.0, 2.0], [7.0, -3.0], [-5.0, 0.5]] {
                assert_eq!(value(&new, &[a, 99.0, b]), value(&old, &[a, b]), "{hidden:?}");
            }
        }
        let wider = old.reshaped(&[Some(0), None, Some(1)], &[5], || 0.37);
        assert_eq!(wider.reshaped(&[Some(0), Some(2)], &[2], || 0.0), old);
    }

    #[test]
    fn a_layer_that_is_taken_away_leaves_its_sums() {
        let mut weights = [1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 10.0, 100.0, 7.0].into_iter();
        let old = Perceptron::new(vec![2, 2, 1], Activation::Relu, || weights.next().unwrap());
        assert_eq!(old.reshaped(&[Some(0), Some(1)], &[], || 0.0).weights(), [410.0, 520.0, 637.0]);
        assert_eq!(old.deaf_to(1, &[1]).weights()[6..], [10.0, 0.0, 7.0]);
    }
}
