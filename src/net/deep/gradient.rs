//! Backpropagation of the Huber loss. A name such as `by_table` means the loss's gradient by that thing.

use fearless_simd::{Level, f32x16, prelude::*};
use rayon::prelude::*;

use super::{
    Batch, Network, Pass,
    architecture::{Dense, Matrix},
    convolution::{Sweep, unrolled},
    kernels::{BLOCK, Block, Rows, add, flat, flat_mut, multiply, scatter},
};

use crate::dispatch;

/// What one output of an example should be.
#[derive(Clone, Copy, Debug)]
pub struct Target {
    pub output: usize,
    pub value: f32,
    /// An error larger than this pulls no harder.
    pub clip: f32,
}

impl Target {
    pub fn new(output: usize, value: f32) -> Self {
        Self { output, value, clip: 1.0 }
    }
}

/// The gradient of the mean loss over some examples.
pub struct Gradient {
    pub loss: f64,
    pub(super) by_weights: Vec<Block>,
}

/// Half the square of a small error, but only linear in a large one. Gives the loss and its slope.
fn huber(error: f32, clip: f32) -> (f32, f32) {
    let slope = error.clamp(-clip, clip);
    (slope * (error - slope / 2.0), slope)
}

impl Network {
    /// `write` adds an example to a batch. There is at least one. Threads take fixed chunks, which
    /// are summed in order, so their number changes nothing.
    pub fn gradient<E: Sync>(&self, examples: &[E], write: impl Fn(&E, &mut Batch) -> Target + Sync) -> Gradient {
        // Each chunk has a gradient of its own to clear and to add, so cheap examples come in larger ones.
        let chunk = if self.map.filters.is_empty() { 256 } else { 128 }.max(examples.len() / 16);
        let reversed = self.map.dense.iter().map(|dense| dense.links.iter().map(|link| self.transposed(link.1)));
        let reversed: Vec<Vec<_>> = reversed.map(Iterator::collect).collect();
        let part = |some: &[E]| {
            let mut batch = Batch::default();
            let mut pass = Pass::default();
            let targets: Vec<Target> = some.iter().map(|example| write(example, &mut batch)).collect();
            self.forward(&batch, &mut pass);
            let mut back = Backward::new(self, &pass, &targets, examples.len());
            dispatch!(Level::new(), simd => {
                back.through_dense(simd, &batch, &pass, &reversed);
                back.through_convolutions(simd, &batch, &mut pass);
            });
            back.gradient
        };
        let parts: Vec<Gradient> = examples.par_chunks(chunk).map(part).collect();
        let plus = |mut sum: Gradient, part: Gradient| {
            add(&mut sum.by_weights, &part.by_weights);
            Gradient { loss: sum.loss + part.loss, ..sum }
        };
        parts.into_iter().reduce(plus).expect("there is an example")
    }

    fn transposed(&self, matrix: Matrix) -> Vec<Block> {
        let width = matrix.rows.div_ceil(BLOCK);
        let weights = &self.weights[matrix.range()];
        let mut transposed = vec![Block::default(); matrix.columns * width];
        for (block, rows) in weights.chunks(BLOCK * matrix.width()).enumerate() {
            for (column, target) in transposed.chunks_mut(width).enumerate() {
                for (slot, row) in target[block].0.iter_mut().zip(rows.chunks_exact(matrix.width())) {
                    *slot = row[column / BLOCK].0[column % BLOCK];
                }
            }
        }
        transposed
    }
}

struct Backward<'a> {
    network: &'a Network,
    by_signals: Vec<Vec<Block>>,
    gradient: Gradient,
}

impl<'a> Backward<'a> {
    /// Starts at the outputs. The mean is over `count` examples, of which these are some.
    fn new(network: &'a Network, pass: &Pass, targets: &[Target], count: usize) -> Self {
        let mut by_signals: Vec<_> = pass.signals.iter().map(|signal| vec![Block::default(); signal.len()]).collect();
        let last = by_signals.len() - 1;
        let mut loss = 0.0;
        let outputs = pass.signals[last].chunks(network.map.width(last));
        for ((outputs, by_outputs), target) in
            outputs.zip(by_signals[last].chunks_mut(network.map.width(last))).zip(targets)
        {
            let (cost, slope) = huber(flat(outputs)[target.output] - target.value, target.clip);
            flat_mut(by_outputs)[target.output] = slope / count as f32;
            loss += f64::from(cost) / count as f64;
        }
        Self {
            network,
            by_signals,
            gradient: Gradient { loss, by_weights: vec![Block::default(); network.map.blocks] },
        }
    }

    /// `reversed` has the transposed weights of each layer's links.
    #[inline(always)]
    fn through_dense<S: Simd>(&mut self, simd: S, batch: &Batch, pass: &Pass, reversed: &[Vec<Vec<Block>>]) {
        let map = &self.network.map;
        let by_weights = &mut self.gradient.by_weights;
        let zero = f32x16::splat(simd, 0.0);
        for (layer, Dense { bias, inputs, links }) in map.dense.iter().enumerate().rev() {
            let (by_earlier, by_later) = self.by_signals.split_at_mut(map.signal_of(layer));
            if layer + 1 < map.dense.len() {
                for (by_output, output) in by_later[0].iter_mut().zip(&pass.signals[map.signal_of(layer)]) {
                    by_output.store(output.load(simd).simd_gt(zero).select(by_output.load(simd), zero));
                }
            }
            let by_sums = Rows { blocks: &by_later[0], width: bias.width() };
            for (example, by_sums) in by_sums.blocks.chunks(bias.width()).enumerate() {
                add(&mut by_weights[bias.range()], by_sums);
                if let Some(inputs) = inputs {
                    scatter(simd, by_sums, &mut by_weights[inputs.range()], batch.example(example).1);
                }
            }
            for (&(source, matrix), blocks) in links.iter().zip(&reversed[layer]) {
                let width = map.width(source);
                multiply::<true>(
                    &mut by_weights[matrix.range()],
                    Rows { blocks: &pass.signals[source], width },
                    by_sums,
                );
                multiply::<false>(&mut by_earlier[source], by_sums, Rows { blocks, width });
            }
        }
    }

    #[inline(always)]
    fn through_convolutions<S: Simd>(&mut self, simd: S, batch: &Batch, pass: &mut Pass) {
        let pooled = self.by_signals.as_chunks_mut().0;
        for (index, (filters, [by_maxima, by_means])) in self.network.map.filters.iter().zip(pooled).enumerate() {
            let width = filters.bias.width();
            let size = filters.table_size();
            let mut by_tables = vec![Block::default(); size * width];
            for example in 0..batch.count() {
                filters.cut(self.network.architecture(), batch.example(example).0, &mut pass.patches);
                for (block, by_table) in by_tables.chunks_mut(size).enumerate() {
                    let sweep = self.network.sweep(index, block, &pass.patches);
                    let at = example * width + block;
                    unrolled!(sweep.unpool(
                        simd,
                        &pass.signals[2 * index][at],
                        &by_maxima[at],
                        &by_means[at],
                        by_table
                    ));
                }
            }
            filters.fold(&mut by_tables, &mut self.gradient.by_weights);
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::{
        super::{Architecture, Convolution},
        *,
    };
    use crate::base::Seed;

    /// No size is a whole number of blocks, and one needs more than one panel.
    fn network() -> Network {
        let convolutions = vec![Convolution { side: 4, filters: 20 }, Convolution { side: 2, filters: 5 }];
        let architecture = Architecture { width: 5, height: 7, convolutions, inputs: 6, layers: vec![131, 9, 3] };
        let mut network = Network::new(architecture, &mut Seed(1).rng());
        let mut rng = Seed(2).rng();
        network.change(|map, weights| {
            let places = map.tensors.iter().flat_map(|tensor| tensor.matrix.places());
            places.for_each(|place| weights[place] += rng.random_range(-0.1..0.1));
        });
        network
    }

    /// The pictures have full, mixed and empty patches.
    fn write(&seed: &u64, batch: &mut Batch) -> Target {
        let mut rng = Seed(seed).rng();
        let rows = [0b01111, 0b11111, 0b11111, rng.random_range(0..32), rng.random_range(0..32), 1, 0b11000];
        batch.begin(&rows[rng.random_range(0..4)..rng.random_range(3..8)]);
        (0..3).for_each(|_| batch.add(rng.random_range(0..6), rng.random_range(-1.0..1.0)));
        Target::new(rng.random_range(0..3), rng.random_range(-2.0..2.0))
    }

    /// The loss by the definitions alone, in double precision.
    fn plain_loss(network: &Network, weights: &[f64], examples: &[u64]) -> f64 {
        let map = &network.map;
        let architecture = network.architecture();
        let at = |matrix: Matrix, row: usize, column: usize| {
            weights[(matrix.range().start + row * matrix.width()) * BLOCK + column]
        };
        let loss = |seed: &u64| {
            let mut batch = Batch::default();
            let (target, (picture, entries)) = (write(seed, &mut batch), batch.example(0));
            let mut signals: Vec<Vec<f64>> = Vec::new();
            for filters in &map.filters {
                let side = filters.side;
                let across = architecture.width + 1 - filters.side;
                let places = across * (architecture.height + 1 - side);
                let output = |filter: usize, place: usize| {
                    let filled = |cell: &usize| {
                        picture
                            .get(place / across + cell / side)
                            .is_some_and(|row| row >> (place % across + cell % side) & 1 == 1)
                    };
                    let sum: f64 = (0..side * side).filter(filled).map(|cell| at(filters.weights, cell, filter)).sum();
                    (sum + at(filters.bias, 0, filter)).max(0.0)
                };
                let maps: Vec<Vec<f64>> = (0..filters.bias.columns)
                    .map(|filter| (0..places).map(|place| output(filter, place)).collect())
                    .collect();
                signals.push(maps.iter().map(|map| map.iter().copied().fold(0.0, f64::max)).collect());
                signals.push(maps.iter().map(|map| map.iter().sum::<f64>() / places as f64).collect());
            }
            for (layer, Dense { bias, inputs, links }) in map.dense.iter().enumerate() {
                let unit = |unit: usize| {
                    let mut sum = at(*bias, 0, unit);
                    for &matrix in inputs.iter() {
                        entries
                            .iter()
                            .for_each(|&(row, value)| sum += f64::from(value) * at(matrix, row as usize, unit));
                    }
                    for &(source, matrix) in links {
                        signals[source]
                            .iter()
                            .enumerate()
                            .for_each(|(row, value)| sum += value * at(matrix, row, unit));
                    }
                    if layer + 1 < map.dense.len() { sum.max(0.0) } else { sum }
                };
                signals.push((0..bias.columns).map(unit).collect());
            }
            let error = (signals[signals.len() - 1][target.output] - f64::from(target.value)).abs();
            if error < 1.0 { error * error / 2.0 } else { error - 0.5 }
        };
        examples.iter().map(loss).sum::<f64>() / examples.len() as f64
    }

    #[test]
    fn loss_and_gradient_match_the_definitions_and_finite_differences() {
        let (network, examples): (_, Vec<u64>) = (network(), (0..139).map(|index| index % 11).collect());
        let gradient = network.gradient(&examples, write);
        let mut weights: Vec<f64> = flat(&network.weights).iter().map(|&weight| weight.into()).collect();
        let loss = |weights: &[f64]| {
            (plain_loss(&network, weights, &examples[..11]) * 132.0
                + plain_loss(&network, weights, &examples[132..]) * 7.0)
                / 139.0
        };
        let before = loss(&weights);
        assert!((gradient.loss - before).abs() < 1e-5, "{} against {before}", gradient.loss);
        for tensor in &network.map.tensors {
            let mut largest = 0f64;
            for place in tensor.matrix.places().step_by(tensor.matrix.rows * tensor.matrix.columns / 17 + 1) {
                let kept = weights[place];
                weights[place] += 1e-7;
                let slope = (loss(&weights) - before) / 1e-7;
                let found = f64::from(flat(&gradient.by_weights)[place]);
                weights[place] = kept;
                assert!((slope - found).abs() < 1e-6 + slope.abs() * 1e-3, "{}: {found} against {slope}", tensor.name);
                largest = largest.max(slope.abs());
            }
            assert!(largest > 1e-4, "{} was not put to the test", tensor.name);
        }
    }
}
