//! Dan Cohen's player: the well's cells and the falling piece go in, and a key comes out.

use std::{ops::Range, sync::Arc};

use fearless_simd::{Level, Simd};
use serde::{Deserialize, Serialize};

use super::{
    Candidate, Evolvable, Inspectable, Player, Thinker, first_best,
    keys::{KEYS, key_bars, require_keys},
    thinker::vectorized,
};
use crate::{
    base::{Result, names::Choice},
    diagram::{Diagram, HeatMap},
    dispatch,
    game::{Game, Key, Move, Rules},
    net::{Perceptron, Sigmoid, sparse},
    require,
};

/// The piece's column and row, then one input for each quarter turn.
const POSE_INPUTS: usize = 6;

/// Its inputs are the settled cells of the visible rows from the floor up, one for each kind of
/// piece, and the piece's pose. It presses the key with the largest output.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CellNetwork {
    pub width: u8,
    pub height: u8,
    #[serde(with = "sparse")]
    pub network: Perceptron<Sigmoid>,
}

impl CellNetwork {
    pub fn input_count(rules: &Rules) -> usize {
        usize::from(rules.width) * usize::from(rules.height) + rules.pieces.len() + POSE_INPUTS
    }

    /// The hidden sums of the inputs that stay the same while a piece falls.
    #[inline(always)]
    fn see_well(&self, game: &Game, sums: &mut [f32]) {
        let width = usize::from(self.width);
        let height = usize::from(self.height);
        sums.copy_from_slice(self.network.biases());
        for (y, mut row) in game.well.rows().iter().copied().enumerate().take(height) {
            while row != 0 {
                self.network.add_input(sums, y * width + row.trailing_zeros() as usize, 1.0);
                row &= row - 1;
            }
        }
        self.network.add_input(sums, width * height + usize::from(game.piece()), 1.0);
    }

    /// Adds the pose to the sums from [`Self::see_well`], and leaves the activations in their place.
    #[inline(always)]
    fn value_keys<S: Simd>(&self, simd: S, game: &Game, hidden: &mut [f32]) -> [f32; KEYS] {
        let first = self.network.sizes()[0] - POSE_INPUTS;
        let falling = game.falling;
        self.network.add_input(hidden, first, falling.pose.column.into());
        self.network.add_input(hidden, first + 1, falling.pose.row.into());
        self.network.add_input(hidden, first + 2 + usize::from(falling.turn), 1.0);
        let mut outputs = [0.0; KEYS];
        self.network.finish(simd, hidden, &mut outputs);
        outputs
    }

    /// The hidden activations and the outputs.
    fn think(&self, game: &Game) -> (Vec<f32>, [f32; KEYS]) {
        let mut hidden = self.network.biases().to_vec();
        let outputs = dispatch!(Level::new(), simd => {
            self.see_well(game, &mut hidden);
            self.value_keys(simd, game, &mut hidden)
        });
        (hidden, outputs)
    }

    fn well_view(&self, rules: &Rules, game: &Game) -> Diagram {
        let width = usize::from(self.width);
        let height = usize::from(self.height);
        let cells = (0..height).rev().flat_map(|y| (0..width).map(move |x| f32::from(game.well.filled(x, y))));
        let piece = rules.cells(game.falling.pose).filter(|&(_, y)| y < height);
        Diagram::HeatMap(HeatMap {
            title: "cells".into(),
            columns: width,
            values: cells.collect(),
            marked: piece.map(|(x, y)| (height - 1 - y) * width + x).collect(),
        })
    }
}

#[inline(always)]
fn candidates(outputs: [f32; KEYS]) -> impl Iterator<Item = Candidate> {
    Key::ALL.iter().zip(outputs).map(|(&key, value)| Candidate { choice: Move::Press(key), value })
}

fn piece_view(rules: &Rules, game: &Game) -> Diagram {
    let falling = game.falling;
    let labels = [
        format!("piece {}", rules.piece(game.piece()).letter),
        format!("turn {}", falling.turn),
        "column".into(),
        "row".into(),
    ];
    Diagram::labelled_bars("other inputs", &labels, &[1, 1, falling.pose.column, falling.pose.row].map(f32::from))
}

#[typetag::serde(name = "cell-network")]
impl Player for CellNetwork {
    fn check(&self, rules: &Rules) -> Result<()> {
        let Self { width, height, network } = self;
        require!(network.activation().steepness.is_finite(), "the steepness must be a finite number");
        require!(network.sizes()[2] == KEYS, "a network that presses keys has {KEYS} outputs");
        require_keys(rules)?;
        require!(
            (*width, *height) == (rules.width, rules.height),
            "this player sees the cells of a {width}x{height} well, not of a {}x{} one",
            rules.width,
            rules.height
        );
        let inputs = Self::input_count(rules);
        require!(
            network.sizes()[0] == inputs,
            "this player has {} inputs, but this well and its {} pieces give {inputs}",
            network.sizes()[0],
            rules.pieces.len()
        );
        Ok(())
    }

    fn explain(&self, _: &Rules, game: &Game) -> Vec<Candidate> {
        candidates(self.think(game).1).collect()
    }

    fn genes(&self) -> &[f32] {
        self.network.weights()
    }

    fn thinker<'a>(&'a self, _: &'a Rules) -> Box<dyn Thinker + 'a> {
        // The same sums in the same order as `think`, but the well's only once a piece.
        let mut well_sums = self.network.biases().to_vec();
        let mut hidden = well_sums.clone();
        let mut summed_at = None;
        dispatch!(Level::new(), simd => vectorized(simd, #[inline(always)] move |game: &Game| {
            if summed_at.replace(game.tally.pieces) != Some(game.tally.pieces) {
                self.see_well(game, &mut well_sums);
            }
            hidden.copy_from_slice(&well_sums);
            first_best(candidates(self.value_keys(simd, game, &mut hidden)))
        }))
    }

    fn as_evolvable(&self) -> Option<&dyn Evolvable> {
        Some(self)
    }

    fn as_inspectable(&self) -> Option<&dyn Inspectable> {
        Some(self)
    }
}

impl Evolvable for CellNetwork {
    fn with_genes(&self, weights: Vec<f32>) -> Option<Arc<dyn Player>> {
        Some(Arc::new(Self { network: self.network.with_weights(weights), ..*self }))
    }

    fn gene_blocks(&self) -> Vec<Range<usize>> {
        sparse::blocks(self.network.sizes()).into()
    }
}

impl Inspectable for CellNetwork {
    fn view(&self, rules: &Rules, game: &Game, choice: Move) -> Diagram {
        let (hidden, outputs) = self.think(game);
        let columns = (hidden.len() * 2 / 5).isqrt().max(1);
        let values = hidden.iter().map(|activation| activation - 0.5).collect();
        let hidden =
            HeatMap { title: "hidden layer: blue is on, orange is off".into(), columns, values, marked: Vec::new() };
        let keys = key_bars(candidates(outputs), choice);
        Diagram::Across(vec![
            (1.0, self.well_view(rules, game)),
            (1.0, Diagram::HeatMap(hidden)),
            (1.6, Diagram::Down(vec![(1.0, piece_view(rules, game)), (1.6, keys)])),
        ])
    }
}
