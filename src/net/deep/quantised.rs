//! A dense network with up to eight outputs, rounded to 16-bit whole numbers, as chess engines run theirs.
//! A vector holds twice as many of those as of floats, and the sums are the same on every CPU.

use bytemuck::{Pod, Zeroable};
use fearless_simd::{Level, f32x8, i16x16, i32x8, i32x16, prelude::*};

use super::{
    Network,
    architecture::Matrix,
    kernels::{BLOCK, Block, flat},
};

use crate::dispatch;

/// Bits after the point. The first layer's signals reach 64, later ones 256, and weights ±16.
const FIRST_BITS: u32 = 9;
const LATER_BITS: u32 = 7;
const WEIGHT_BITS: u32 = 11;
/// The first layer's units are summed this many cache lines at a time, which fills half of AVX2's registers.
const LINES: usize = 4;
/// The units in a line, and those of a later layer that are summed at a time.
const UNITS: usize = 32;
pub const OUTPUTS: usize = 8;

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(64))]
struct CacheLine([[i16; 16]; 2]);

/// From two neighbouring signals to [`UNITS`] units, the two weights of each unit side by side.
type PairWeights = [CacheLine; 2];

#[derive(Clone, Debug)]
struct Layer {
    /// The bits after the point that its sums have too many.
    excess: u32,
    biases: Vec<[i32; UNITS]>,
    /// For each group of units, for each pair of signals.
    weights: Vec<PairWeights>,
}

#[derive(Clone, Debug)]
pub struct Quantised {
    /// For each group of the first layer's units: the weights of each input, then the biases.
    first: Vec<[CacheLine; LINES]>,
    inputs: usize,
    later: Vec<Layer>,
    /// For each pair of the last signals, the two weights of each output side by side.
    output: Vec<[[i16; 2]; OUTPUTS]>,
    output_unit: f32,
    output_biases: [f32; OUTPUTS],
}

/// Each hidden layer's signals. Keep one and reuse it.
pub struct Signals(Vec<Vec<CacheLine>>);

impl Quantised {
    /// The network has a hidden layer. Its first `counted` inputs are whole multiples
    /// of `unit`, and the others are 0 or 1.
    pub fn new(network: &Network, counted: usize, unit: f32) -> Self {
        dispatch!(Level::new(), simd => Self::round(simd, network, counted, unit))
    }

    #[inline(always)]
    fn round<S: Simd>(simd: S, network: &Network, counted: usize, unit: f32) -> Self {
        let dense = &network.map.dense;
        let weights = &network.weights[..];
        let matrix = dense[0].inputs.expect("the first layer has the inputs");
        let groups = matrix.columns.div_ceil(LINES * UNITS);
        let mut first = vec![[CacheLine::zeroed(); LINES]; groups * (matrix.rows + 1)];
        let rows = weights[matrix.range()].chunks(matrix.width()).chain([&weights[dense[0].bias.range()]]);
        for (input, row) in rows.enumerate() {
            let scale = one(FIRST_BITS) * if input < counted { unit } else { 1.0 };
            for (group, blocks) in row.chunks(2 * LINES).enumerate() {
                let halves: &mut [[i16; 16]] = bytemuck::cast_slice_mut(&mut first[group * (matrix.rows + 1) + input]);
                for (half, block) in halves.iter_mut().zip(blocks) {
                    rounded(simd, block, scale).store_array(half);
                }
            }
        }

        let mut later = Vec::new();
        let mut lines = groups * LINES;
        let mut bits = FIRST_BITS + WEIGHT_BITS;
        for layer in &dense[1..dense.len() - 1] {
            later.push(Layer::round(simd, weights, layer.links[0].1, layer.bias, lines * UNITS / 2, bits));
            (lines, bits) = (layer.bias.columns.div_ceil(UNITS), LATER_BITS + WEIGHT_BITS);
        }
        let last = &dense[dense.len() - 1];
        let mut output = vec![[[0; 2]; OUTPUTS]; lines * UNITS / 2];
        for (signal, row) in weights[last.links[0].1.range()].iter().enumerate() {
            for (slot, weight) in output[signal / 2].iter_mut().zip(rounded(simd, row, one(WEIGHT_BITS)).to_array()) {
                slot[signal % 2] = weight;
            }
        }
        let output_biases = std::array::from_fn(|output| weights[last.bias.range()][0].0[output]);
        Self { first, inputs: matrix.rows, later, output, output_unit: 1.0 / one(bits), output_biases }
    }

    pub fn signals(&self) -> Signals {
        let first = self.first.len() / (self.inputs + 1) * LINES;
        let lines = [first].into_iter().chain(self.later.iter().map(|layer| layer.biases.len()));
        Signals(lines.map(|lines| vec![CacheLine::zeroed(); lines]).collect())
    }

    /// `counts` are the first inputs, in units. `ones` lists the others that are 1.
    #[inline(always)]
    pub fn values<S: Simd>(
        &self,
        simd: S,
        counts: &[i16],
        ones: &[u16],
        Signals(signals): &mut Signals,
    ) -> [f32; OUTPUTS] {
        let zero = i16x16::splat(simd, 0);
        for (rows, out) in self.first.chunks_exact(self.inputs + 1).zip(signals[0].as_chunks_mut::<LINES>().0) {
            let mut sums = [zero; 2 * LINES];
            for (index, sum) in sums.iter_mut().enumerate() {
                *sum = half(simd, &rows[self.inputs], index);
            }
            for (row, &count) in rows.iter().zip(counts) {
                for (index, sum) in sums.iter_mut().enumerate() {
                    *sum = sum.saturating_add(half(simd, row, index) * i16x16::splat(simd, count));
                }
            }
            for &input in ones {
                let row = &rows[usize::from(input)];
                for (index, sum) in sums.iter_mut().enumerate() {
                    *sum = sum.saturating_add(half(simd, row, index));
                }
            }
            for (index, sum) in sums.iter().enumerate() {
                sum.max(zero).store_array(&mut out[index / 2].0[index % 2]);
            }
        }
        for (index, layer) in self.later.iter().enumerate() {
            let (earlier, later) = signals.split_at_mut(index + 1);
            layer.forward(simd, &earlier[index], &mut later[0]);
        }
        let pairs: &[i32] = bytemuck::cast_slice(&signals[self.later.len()]);
        let mut sums = i32x8::splat(simd, 0);
        for (&pair, weights) in pairs.iter().zip(&self.output) {
            let weights = i16x16::load_array_ref(simd, bytemuck::cast_ref(weights));
            sums += i32x8::splat(simd, pair).bitcast::<i16x16<S>>().pairwise_dot_product(weights);
        }
        (sums.to_float::<f32x8<S>>() * self.output_unit + f32x8::load_array_ref(simd, &self.output_biases)).to_array()
    }
}

impl Layer {
    /// Its sums have `bits` after the point.
    #[inline(always)]
    fn round<S: Simd>(simd: S, weights: &[Block], matrix: Matrix, bias: Matrix, pairs: usize, bits: u32) -> Self {
        let groups = matrix.columns.div_ceil(UNITS);
        let mut layer = Self {
            excess: bits - LATER_BITS,
            biases: vec![[0; UNITS]; groups],
            weights: vec![[CacheLine::zeroed(); 2]; groups * pairs],
        };
        for (slot, bias) in layer.biases.as_flattened_mut().iter_mut().zip(flat(&weights[bias.range()])) {
            // Half a unit more makes the shift round to the nearest.
            *slot = (bias * one(bits) + one(layer.excess - 1)) as i32;
        }
        for (signal, row) in weights[matrix.range()].chunks(matrix.width()).enumerate() {
            for (index, block) in row.iter().enumerate() {
                let line = &mut layer.weights[index / 2 * pairs + signal / 2][index % 2];
                let slots: &mut [[i16; 2]; BLOCK] = bytemuck::cast_mut(line);
                for (slot, weight) in slots.iter_mut().zip(rounded(simd, block, one(WEIGHT_BITS)).to_array()) {
                    slot[signal % 2] = weight;
                }
            }
        }
        layer
    }

    /// Most signals are zero after a ReLU, so only the pairs that are not are multiplied.
    #[inline(always)]
    fn forward<S: Simd>(&self, simd: S, signals: &[CacheLine], outputs: &mut [CacheLine]) {
        let all_pairs: &[i32] = bytemuck::cast_slice(signals);
        for ((weights, biases), output) in self.weights.chunks_exact(all_pairs.len()).zip(&self.biases).zip(outputs) {
            let mut sums = [i32x8::splat(simd, 0); 4];
            for (sum, biases) in sums.iter_mut().zip(biases.as_chunks().0) {
                *sum = i32x8::load_array_ref(simd, biases);
            }
            for (pairs, weights) in all_pairs.chunks(64).zip(weights.chunks(64)) {
                let mut live = 0;
                for (index, eight) in pairs.as_chunks().0.iter().enumerate() {
                    live |= i32x8::load_array_ref(simd, eight).simd_gt(0).to_bitmask() << (8 * index);
                }
                while live != 0 {
                    let index = live.trailing_zeros() as usize;
                    let pair = i32x8::splat(simd, pairs[index]).bitcast::<i16x16<S>>();
                    let weights = &weights[index];
                    for (index, sum) in sums.iter_mut().enumerate() {
                        *sum += pair.pairwise_dot_product(half(simd, weights, index));
                    }
                    live &= live - 1;
                }
            }
            for (index, half) in output.0.iter_mut().enumerate() {
                let low = sums[2 * index] >> self.excess;
                let high = sums[2 * index + 1] >> self.excess;
                low.saturating_narrow(high).max(0).store_array(half);
            }
        }
    }
}

#[inline(always)]
fn one(bits: u32) -> f32 {
    (1 << bits) as f32
}

#[inline(always)]
fn half<S: Simd>(simd: S, lines: &[CacheLine], index: usize) -> i16x16<S> {
    i16x16::load_array_ref(simd, &lines[index / 2].0[index % 2])
}

#[inline(always)]
fn rounded<S: Simd>(simd: S, block: &Block, scale: f32) -> i16x16<S> {
    let whole = (block.load(simd) * scale).round_ties_even().max_precise(-32_767.0).min(32_767.0);
    let (low, high) = whole.to_int::<i32x16<S>>().split();
    low.saturating_narrow(high)
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::{
        super::{Architecture, Batch, Pass},
        *,
    };
    use crate::base::Seed;

    #[test]
    fn it_agrees_with_the_network_that_it_copies_on_every_instruction_set() {
        for layers in [vec![5, 1], vec![256, 32, 7], vec![131, 70, 9, 1]] {
            let architecture = Architecture { width: 1, height: 1, convolutions: Vec::new(), inputs: 40, layers };
            let mut rng = Seed(0).rng();
            let mut network = Network::new(architecture, &mut rng);
            network.change(|map, weights| {
                let places = map.tensors.iter().flat_map(|tensor| tensor.matrix.places());
                places.for_each(|place| weights[place] += rng.random_range(-0.2..0.2));
            });
            let quantised = Quantised::new(&network, 3, 0.125);
            let mut largest = 0f32;
            for _ in 0..50 {
                let counts = [0; 3].map(|_| rng.random_range(0..12));
                let ones = [0; 9].map(|_| rng.random_range(3..40));
                let mut batch = Batch::default();
                let mut pass = Pass::default();
                let mut signals = quantised.signals();
                batch.begin(&[]);
                (0..3).for_each(|input| batch.add(input, f32::from(counts[input]) / 8.0));
                ones.iter().for_each(|&input| batch.add(input.into(), 1.0));
                network.forward(&batch, &mut pass);
                let [best, plainest] = [Level::new(), Level::baseline()]
                    .map(|level| dispatch!(level, simd => quantised.values(simd, &counts, &ones, &mut signals)));
                for ((best, plainest), exact) in best.iter().zip(&plainest).zip(network.outputs(&pass, 0)) {
                    assert!(best == plainest && (best - exact).abs() < 0.04, "{best} and {plainest} against {exact}");
                    largest = largest.max(exact.abs());
                }
            }
            assert!(largest > 0.5);
        }
    }
}
