//! Dan Cohen's player: the well's cells and the falling piece go in, and a key comes out.

use std::{ops::Range, sync::Arc};

use fearless_simd::{Level, Simd};
use serde::{Deserialize, Serialize};

use super::{
    Candidate, Evolvable, Inspectable, Player, Reason, Thinker, first_best,
    keys::{KEYS, lane_of, require_keys},
    pictures::{self, KeyPictures},
    reasons,
    thinker::vectorized,
};
use crate::{
    base::{Result, names::Choice},
    diagram::Diagram,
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

    /// The keys' values, from the sums that [`Self::see_well`] gives.
    fn keys_from(&self, game: &Game, mut sums: Vec<f32>) -> Vec<Candidate> {
        candidates(dispatch!(Level::new(), simd => self.value_keys(simd, game, &mut sums))).collect()
    }

    fn well_sums(&self, game: &Game) -> Vec<f32> {
        let mut sums = self.network.biases().to_vec();
        dispatch!(Level::new(), _ => self.see_well(game, &mut sums));
        sums
    }

    /// What these inputs, at these values, add to each hidden node.
    fn signals(&self, inputs: impl IntoIterator<Item = (usize, f32)>) -> Vec<f32> {
        let mut sums = vec![0.0; self.network.biases().len()];
        inputs.into_iter().for_each(|(input, value)| self.network.add_input(&mut sums, input, value));
        sums
    }

    /// Each cell's input, and its (column, row).
    fn cells(&self) -> impl Iterator<Item = (usize, (usize, usize))> + use<> {
        let width = usize::from(self.width);
        (0..width * usize::from(self.height)).map(move |input| (input, (input % width, input / width)))
    }
}

#[inline(always)]
fn candidates(outputs: [f32; KEYS]) -> impl Iterator<Item = Candidate> {
    Key::ALL.iter().zip(outputs).map(|(&key, value)| Candidate { choice: Move::Press(key), value })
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
        self.keys_from(game, self.well_sums(game))
    }

    fn genes(&self) -> &[f32] {
        self.network.weights()
    }

    fn thinker<'a>(&'a self, _: &'a Rules) -> Box<dyn Thinker + 'a> {
        // The same sums in the same order as `explain`, but the well's only once a piece.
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
        let sums = self.well_sums(game);
        let candidates = self.keys_from(game, sums.clone());
        let rival = pictures::runner_up(&candidates, choice);
        let without = |(input, cell): (usize, (usize, usize))| {
            let mut sums = sums.clone();
            self.network.add_input(&mut sums, input, -1.0);
            let then = pictures::lead(&self.keys_from(game, sums), choice, rival)?;
            Some((cell, pictures::lead(&candidates, choice, rival)? - then))
        };
        let drove = self.cells().filter(|&(_, (x, y))| game.well.filled(x, y)).filter_map(without).collect();
        let mut nodes: Vec<_> = KeyPictures::busiest(&sums).into_iter().map(|node| (node, Vec::new())).collect();
        for (input, cell) in self.cells() {
            let weights = self.signals([(input, 1.0)]);
            nodes.iter_mut().for_each(|(node, values)| values.push((cell, weights[*node])));
        }
        let pictures = KeyPictures::new(rules, game, &candidates, choice, drove, nodes);
        Diagram::Across(vec![
            (1.1, pictures.wells),
            (1.0, Diagram::Down(vec![(0.9, pictures.keypad), (1.0, pictures.nodes)])),
        ])
    }

    fn reasons(&self, _: &Rules, game: &Game, pair: [Candidate; 2]) -> Vec<Reason> {
        let falling = game.falling;
        let pose = self.network.sizes()[0] - POSE_INPUTS;
        let cells = self.cells().filter(|&(_, (x, y))| game.well.filled(x, y)).map(|(input, _)| (input, 1.0));
        let groups = [
            ("the cells", "One input for each filled cell of the well.", self.signals(cells)),
            (
                "the piece",
                "Which piece is falling.",
                self.signals([(self.cells().count() + usize::from(game.piece()), 1.0)]),
            ),
            ("its column", "How far right the piece is.", self.signals([(pose, falling.pose.column.into())])),
            ("its row", "How high the piece is.", self.signals([(pose + 1, falling.pose.row.into())])),
            ("its turn", "Which way the piece faces.", self.signals([(pose + 2 + usize::from(falling.turn), 1.0)])),
        ];
        let shares = reasons::shares(groups.len(), |mix| {
            let mut hidden = self.network.biases().to_vec();
            for ((.., signals), share) in groups.iter().zip(mix) {
                hidden.iter_mut().zip(signals).for_each(|(sum, signal)| *sum += share * signal);
            }
            let mut outputs = [0.0; KEYS];
            dispatch!(Level::new(), simd => self.network.finish(simd, &mut hidden, &mut outputs));
            outputs[lane_of(pair[0].choice)] - outputs[lane_of(pair[1].choice)]
        });
        let reasons = groups.iter().zip(shares).map(|((label, about, _), share)| Reason::new(label, about, share));
        Reason::with_leaning(reasons.collect(), pair)
    }
}
