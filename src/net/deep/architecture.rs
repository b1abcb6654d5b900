use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::kernels::{BLOCK, Block, Rows};
use crate::{base::Result, require};

/// Unpadded square filters with ReLU, each pooled over the whole picture by maximum and by mean.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Convolution {
    pub side: usize,
    pub filters: usize,
}

impl Convolution {
    pub const MAX_SIDE: usize = 8;
}

/// The shape of a network.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Architecture {
    /// The picture's width.
    pub width: usize,
    pub height: usize,
    pub convolutions: Vec<Convolution>,
    /// The number of inputs beside the picture.
    pub inputs: usize,
    /// The dense layers, the output last.
    pub layers: Vec<usize>,
}

impl Architecture {
    pub const MAX_UNITS: usize = 1_024;

    pub fn check(&self) -> Result<()> {
        require!(
            (1..=16).contains(&self.width) && (1..=64).contains(&self.height) && (1..=1 << 16).contains(&self.inputs),
            "a network takes a picture of 1x1 to 16x64, and 1 to 65,536 other inputs"
        );
        require!(
            (1..=9).contains(&self.layers.len()) && self.convolutions.len() <= 8,
            "a network has 1 to 9 dense layers, and up to 8 convolutions"
        );
        let mut units = self.layers.iter().chain(self.convolutions.iter().map(|convolution| &convolution.filters));
        require!(units.all(|units| (1..=Self::MAX_UNITS).contains(units)), "a layer has 1 to 1,024 units or filters");
        let largest = Convolution::MAX_SIDE.min(self.width).min(self.height);
        require!(
            self.convolutions.iter().all(|convolution| (1..=largest).contains(&convolution.side)),
            "filter_sizes must be from 1 to {largest} in a well of {}x{}",
            self.width,
            self.height
        );
        Ok(())
    }

    pub fn weight_count(&self) -> usize {
        WeightMap::new(self).tensors.iter().map(|tensor| tensor.matrix.rows * tensor.matrix.columns).sum()
    }
}

/// Where a matrix lies among a network's blocks. It has a row for each input.
#[derive(Clone, Copy, Debug)]
pub(super) struct Matrix {
    start: usize,
    pub rows: usize,
    pub columns: usize,
}

impl Matrix {
    /// In blocks.
    pub fn width(self) -> usize {
        self.columns.div_ceil(BLOCK)
    }

    pub fn range(self) -> Range<usize> {
        self.start..self.start + self.rows * self.width()
    }

    pub fn of(self, weights: &[Block]) -> Rows<'_> {
        Rows { blocks: &weights[self.range()], width: self.width() }
    }

    /// Where each of its numbers lies among all the numbers, row by row and without the padding.
    pub fn places(self) -> impl Iterator<Item = usize> {
        let firsts = self.range().step_by(self.width()).map(|block| block * BLOCK);
        firsts.flat_map(move |first| first..first + self.columns)
    }
}

#[derive(Clone, Debug)]
pub(super) struct Tensor {
    pub name: String,
    pub matrix: Matrix,
    /// The inputs and outputs of its whole layer, or `None` for biases.
    pub fans: Option<usize>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Filters {
    pub side: usize,
    pub weights: Matrix,
    pub bias: Matrix,
}

#[derive(Clone, Debug)]
pub(super) struct Dense {
    pub bias: Matrix,
    /// From the sparse inputs. Only the first layer has it.
    pub inputs: Option<Matrix>,
    /// Each signal that feeds it, with its weights.
    pub links: Vec<(usize, Matrix)>,
}

/// An architecture worked out. Its signals are numbered: each convolution's maxima and means, then each
/// dense layer's outputs.
#[derive(Clone, Debug, Default)]
pub(super) struct WeightMap {
    pub filters: Vec<Filters>,
    pub dense: Vec<Dense>,
    pub tensors: Vec<Tensor>,
    /// The number of values in each signal.
    pub signals: Vec<usize>,
    pub blocks: usize,
}

impl WeightMap {
    pub fn new(architecture: &Architecture) -> Self {
        let mut map = Self::default();
        let mut sources = Vec::new();
        for (index, &Convolution { side, filters }) in architecture.convolutions.iter().enumerate() {
            let cells = side * side;
            let weights = map.place(format!("conv{index}.weight"), cells, filters, Some(cells * (1 + filters)));
            let bias = map.place(format!("conv{index}.bias"), 1, filters, None);
            map.filters.push(Filters { side, weights, bias });
            for pool in ["max", "mean"] {
                sources.push((map.signals.len(), format!("conv{index}_{pool}")));
                map.signals.push(filters);
            }
        }
        for (index, &units) in architecture.layers.iter().enumerate() {
            let sparse = (index == 0).then_some(architecture.inputs);
            let fed: usize = sources.iter().map(|(signal, _)| map.signals[*signal]).chain(sparse).sum();
            let weights = |map: &mut Self, name: &str, rows: usize| {
                map.place(format!("dense{index}.{name}"), rows, units, Some(fed + units))
            };
            let inputs = sparse.map(|rows| weights(&mut map, "inputs", rows));
            let links = sources.iter().map(|(signal, name)| {
                let rows = map.signals[*signal];
                (*signal, weights(&mut map, name, rows))
            });
            let links = links.collect();
            let bias = map.place(format!("dense{index}.bias"), 1, units, None);
            map.dense.push(Dense { bias, inputs, links });
            sources = vec![(map.signals.len(), "weight".into())];
            map.signals.push(units);
        }
        map
    }

    fn place(&mut self, name: String, rows: usize, columns: usize, fans: Option<usize>) -> Matrix {
        let matrix = Matrix { start: self.blocks, rows, columns };
        self.blocks = matrix.range().end;
        self.tensors.push(Tensor { name, matrix, fans });
        matrix
    }

    /// The signal of a dense layer.
    pub fn signal_of(&self, layer: usize) -> usize {
        2 * self.filters.len() + layer
    }

    /// In blocks.
    pub fn width(&self, signal: usize) -> usize {
        self.signals[signal].div_ceil(BLOCK)
    }
}
