use std::fmt;

use fearless_simd::{Level, prelude::*};
use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::{
    Architecture, Batch, Convolution,
    architecture::{Dense, WeightMap},
    convolution::{Patch, Sweep, unrolled},
    kernels::{BLOCK, Block, Rows, flat, flat_mut, gather, multiply, reset},
    tensors::Stored,
};
use crate::{base::Rng, dispatch};

#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "Stored", into = "Stored")]
pub struct Network {
    architecture: Architecture,
    pub(super) map: WeightMap,
    /// The padding is zero, and stays so since its gradient is.
    pub(super) weights: Vec<Block>,
    /// For each convolution, made from its weights.
    tables: Vec<Vec<Block>>,
}

/// Every signal of a network for each example of a batch. Keep one and reuse it.
#[derive(Clone, Debug, Default)]
pub struct Pass {
    pub(super) signals: Vec<Vec<Block>>,
    pub(super) patches: Vec<Patch>,
}

impl Network {
    /// With Glorot's uniform weights and zero biases. The architecture has passed its check.
    pub fn new(architecture: Architecture, rng: &mut Rng) -> Self {
        let mut network = Self::blank(architecture);
        network.change(|map, weights| {
            for tensor in &map.tensors {
                let limit = tensor.fans.map_or(0.0, |fans| (6.0 / fans as f32).sqrt());
                tensor.matrix.places().for_each(|place| weights[place] = limit * rng.random_range(-1.0..1.0));
            }
        });
        network
    }

    pub(super) fn blank(architecture: Architecture) -> Self {
        let map = WeightMap::new(&architecture);
        Self { architecture, weights: vec![Block::default(); map.blocks], map, tables: Vec::new() }
    }

    pub(super) fn change<R>(&mut self, edit: impl FnOnce(&WeightMap, &mut [f32]) -> R) -> R {
        let result = edit(&self.map, flat_mut(&mut self.weights));
        self.tables = self.map.filters.iter().map(|filters| filters.tables(&self.weights)).collect();
        result
    }

    pub fn architecture(&self) -> &Architecture {
        &self.architecture
    }

    pub fn is_finite(&self) -> bool {
        flat(&self.weights).iter().all(|weight| weight.is_finite())
    }

    pub fn forward(&self, batch: &Batch, pass: &mut Pass) {
        pass.signals.resize_with(self.map.signals.len(), Vec::new);
        for (signal, values) in pass.signals.iter_mut().enumerate() {
            reset(values, batch.count() * self.map.width(signal));
        }
        if batch.count() > 0 {
            dispatch!(Level::new(), simd => self.forward_with(simd, batch, pass));
        }
    }

    #[inline(always)]
    fn forward_with<S: Simd>(&self, simd: S, batch: &Batch, Pass { signals, patches }: &mut Pass) {
        for (index, [maxima, means]) in signals[..self.map.signal_of(0)].as_chunks_mut().0.iter_mut().enumerate() {
            let width = self.map.width(2 * index);
            for (example, (maxima, means)) in maxima.chunks_mut(width).zip(means.chunks_mut(width)).enumerate() {
                self.map.filters[index].cut(&self.architecture, batch.example(example).0, patches);
                for (block, (maximum, mean)) in maxima.iter_mut().zip(means).enumerate() {
                    let sweep = self.sweep(index, block, patches);
                    unrolled!(sweep.pool(simd, maximum, mean));
                }
            }
        }
        for (layer, Dense { bias, inputs, links }) in self.map.dense.iter().enumerate() {
            let (earlier, later) = signals.split_at_mut(self.map.signal_of(layer));
            for (example, sums) in later[0].chunks_mut(bias.width()).enumerate() {
                sums.copy_from_slice(&self.weights[bias.range()]);
                if let Some(inputs) = inputs {
                    gather(simd, sums, &self.weights[inputs.range()], batch.example(example).1);
                }
            }
            for &(source, matrix) in links {
                let source = Rows { blocks: &earlier[source], width: self.map.width(source) };
                multiply::<false>(&mut later[0], source, matrix.of(&self.weights));
            }
            if layer + 1 < self.map.dense.len() {
                for sums in &mut later[0] {
                    sums.store(sums.load(simd).max_precise(0.0));
                }
            }
        }
    }

    #[inline(always)]
    pub(super) fn sweep<'a>(&'a self, convolution: usize, block: usize, patches: &'a [Patch]) -> Sweep<'a> {
        let side = self.map.filters[convolution].side;
        let size = self.map.filters[convolution].table_size();
        Sweep { side, table: &self.tables[convolution][block * size..][..size], patches }
    }

    /// A dense layer's values for one example, as [`Self::forward`] left them.
    #[inline]
    pub fn activations<'a>(&self, pass: &'a Pass, layer: usize, example: usize) -> &'a [f32] {
        let signal = self.map.signal_of(layer);
        &flat(&pass.signals[signal])[example * self.map.width(signal) * BLOCK..][..self.map.signals[signal]]
    }

    #[inline]
    pub fn outputs<'a>(&self, pass: &'a Pass, example: usize) -> &'a [f32] {
        self.activations(pass, self.map.dense.len() - 1, example)
    }

    /// One filter's weights, from the first row of a patch on.
    pub fn filter(&self, convolution: usize, filter: usize) -> Vec<f32> {
        let matrix = self.map.filters[convolution].weights;
        matrix.places().skip(filter).step_by(matrix.columns).map(|place| flat(&self.weights)[place]).collect()
    }

    /// For each filter, its output at every place in the picture, from the first row on.
    pub fn feature_maps(&self, convolution: usize, picture: &[u16]) -> Vec<Vec<f32>> {
        let Convolution { side, filters } = self.architecture.convolutions[convolution];
        let mut maps = vec![Vec::new(); filters];
        for y in 0..=self.architecture.height - side {
            for x in 0..=self.architecture.width - side {
                let patch = Patch::at(picture, side, x, y, 1.0);
                for (block, maps) in maps.chunks_mut(BLOCK).enumerate() {
                    let table = self.sweep(convolution, block, &[]).table;
                    let sums = dispatch!(Level::new(), simd => patch.sum(simd, side, table).to_array());
                    maps.iter_mut().zip(sums).for_each(|(map, sum)| map.push(sum.max(0.0)));
                }
            }
        }
        maps
    }
}

impl fmt::Debug for Network {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.architecture.fmt(f)
    }
}
