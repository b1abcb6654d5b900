//! The insides of a network, as views.

use crate::{
    diagram::{Diagram, HeatMap},
    net::deep::{Batch, Convolution, Network, Pass},
};

const FILTERS_SHOWN: usize = 12;
const ACROSS: usize = 4;

/// Tiles side by side, `across` to a row, with a blank line between. Each tile's rows run from the floor up.
fn sheet(title: String, tiles: &[Vec<f32>], width: usize, across: usize) -> Diagram {
    let height = tiles[0].len() / width;
    let across = across.min(tiles.len());
    let columns = across * (width + 1) - 1;
    let rows = tiles.len().div_ceil(across) * (height + 1) - 1;
    let mut values = vec![f32::NAN; columns * rows];
    for (index, tile) in tiles.iter().enumerate() {
        let left = index % across * (width + 1);
        let top = index / across * (height + 1);
        for (y, row) in tile.chunks(width).rev().enumerate() {
            values[(top + y) * columns + left..][..width].copy_from_slice(row);
        }
    }
    Diagram::HeatMap(HeatMap { title, columns, values, marked: Vec::new() })
}

/// For each convolution, the filters whose outputs vary most over the picture, above those outputs.
pub fn convolutions(network: &Network, picture: &[u16]) -> Vec<(f32, Diagram)> {
    let architecture = network.architecture();
    let part = |(index, convolution): (usize, &Convolution)| {
        let side = convolution.side;
        let maps = network.feature_maps(index, picture);
        let spread = |map: &[f32]| map.iter().copied().fold(0.0, f32::max) - map.iter().sum::<f32>() / map.len() as f32;
        let mut shown: Vec<usize> = (0..maps.len()).collect();
        shown.sort_by_cached_key(|&filter| std::cmp::Reverse(spread(&maps[filter]).max(0.0).to_bits()));
        shown.truncate(FILTERS_SHOWN);
        shown.sort_unstable();
        let filters: Vec<_> = shown.iter().map(|&filter| network.filter(index, filter)).collect();
        let maps: Vec<_> = shown.iter().map(|&filter| maps[filter].clone()).collect();
        let title = format!("{} of {} filters, {side}x{side}", shown.len(), convolution.filters);
        let maps = sheet("their feature maps".into(), &maps, architecture.width + 1 - side, ACROSS);
        (1.0, Diagram::Down(vec![(1.0, sheet(title, &filters, side, ACROSS)), (2.4, maps)]))
    };
    architecture.convolutions.iter().enumerate().map(part).collect()
}

pub fn cells(network: &Network, picture: &[u16]) -> Diagram {
    let width = network.architecture().width;
    let height = network.architecture().height;
    let cell = |index: usize| picture.get(index / width).map_or(0.0, |row| f32::from(row >> (index % width) & 1));
    sheet("cells".into(), &[(0..width * height).map(cell).collect()], width, 1)
}

pub fn inputs(network: &Network, batch: &Batch) -> Diagram {
    let mut values = vec![0.0; network.architecture().inputs];
    batch.example(0).1.iter().for_each(|&(input, value)| values[input as usize] += value);
    Diagram::HeatMap(HeatMap::folded(format!("{} inputs", values.len()), values))
}

pub fn hidden_layers(network: &Network, pass: &Pass) -> Diagram {
    let layer = |layer: usize| {
        let values = network.activations(pass, layer, 0).to_vec();
        let title = format!("dense {}", values.len());
        let columns = 1 << (values.len().ilog2() / 2);
        (
            values.len().div_ceil(columns) as f32,
            Diagram::HeatMap(HeatMap { title, columns, values, marked: Vec::new() }),
        )
    };
    Diagram::Down((0..network.architecture().layers.len() - 1).map(layer).collect())
}
