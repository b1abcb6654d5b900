//! The insides of a network, as views.

use crate::{
    diagram::{Diagram, HeatMap},
    net::deep::{Convolution, Network, Pass},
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
    Diagram::HeatMap(HeatMap { title, columns, values, ..HeatMap::default() })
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
        let maps = sheet("what they find".into(), &maps, architecture.width + 1 - side, ACROSS);
        (1.0, Diagram::Across(vec![(1.0, sheet(title, &filters, side, ACROSS)), (1.4, maps)]))
    };
    architecture.convolutions.iter().enumerate().map(part).collect()
}

pub fn hidden_layers(network: &Network, pass: &Pass) -> Diagram {
    let layer = |layer: usize| {
        let values = network.activations(pass, layer, 0).to_vec();
        let title = format!("dense {}", values.len());
        let columns = 1 << (values.len().ilog2() / 2);
        (
            values.len().div_ceil(columns) as f32,
            Diagram::HeatMap(HeatMap { title, columns, values, ..HeatMap::default() }),
        )
    };
    Diagram::Down((0..network.architecture().layers.len() - 1).map(layer).collect())
}
