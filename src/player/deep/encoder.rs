//! What a network is told of a position, beside the picture of its well.

use fearless_simd::Level;
use serde::{Deserialize, Serialize};

use super::{Observation, surface};
use crate::{
    base::Result,
    choices, dispatch,
    game::{Game, Rules, Well},
    net::deep::{Architecture, Batch, Convolution, Network},
    player::reasons::InputRun,
    require,
};

choices! {
    /// A group of inputs.
    pub enum InputGroup as "group of inputs" {
        /// Each column's height, and the depth to its first gap.
        Columns = "columns",
        /// A flag for a hold just made, then the held piece, the current one and the previews, one-hot.
        Pieces = "pieces",
        /// One for each cell.
        Cells = "cells",
        /// One-hot heights, steps and holes.
        Surface = "surface",
        /// How near the stack is to a four-line clear and to a T-spin double.
        Slots = "slots",
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StateEncoder {
    pub groups: Vec<InputGroup>,
    /// The letters of the pieces that it knows, in order.
    pub pieces: String,
    /// How many previews it looks at.
    pub previews: u8,
}

/// Writes one group of an example's inputs, field after field.
pub(super) struct InputWriter<'a> {
    batch: &'a mut Batch,
    next: usize,
}

impl InputWriter<'_> {
    #[inline(always)]
    pub fn number(&mut self, value: f32) {
        if value != 0.0 {
            self.batch.add(self.next, value);
        }
        self.next += 1;
    }

    /// A field of `size` inputs. An index past its end counts as its last.
    #[inline(always)]
    pub fn one_hot(&mut self, index: usize, size: usize) {
        self.mark(index.min(size - 1));
        self.skip(size);
    }

    /// Adds 1 to an input of the field at hand.
    #[inline(always)]
    pub fn mark(&mut self, index: usize) {
        self.batch.add(self.next + index, 1.0);
    }

    #[inline(always)]
    pub fn skip(&mut self, size: usize) {
        self.next += size;
    }
}

fn letters(rules: &Rules) -> String {
    rules.pieces.iter().map(|piece| piece.letter.to_uppercase()).collect()
}

impl StateEncoder {
    pub fn new(rules: &Rules, groups: Vec<InputGroup>, previews: u8) -> Self {
        Self { groups, pieces: letters(rules), previews: previews.min(rules.previews) }
    }

    /// Of a network that takes these inputs.
    pub fn architecture(&self, rules: &Rules, convolutions: Vec<Convolution>, layers: Vec<usize>) -> Architecture {
        let empty = Observation::of(rules, &Game::posed(rules, rules.empty_well(), 0));
        let inputs = self.write_groups(rules, &empty, None, &mut Batch::default());
        Architecture { width: rules.width.into(), height: rules.height.into(), convolutions, inputs, layers }
    }

    /// Refuses rules whose positions the network cannot take in.
    pub fn check(&self, rules: &Rules, network: &Network) -> Result<()> {
        let (Architecture { width, height, inputs, .. }, needed) =
            (network.architecture(), self.architecture(rules, vec![], vec![]));
        require!(
            (*width, *height) == (needed.width, needed.height),
            "this player's network is for a well of {width}x{height}, not {}x{}",
            rules.width,
            rules.height
        );
        require!(
            !self.groups.contains(&InputGroup::Pieces) || self.pieces == letters(rules),
            "this player knows the pieces {}, not {}",
            self.pieces,
            letters(rules)
        );
        require!(
            *inputs == needed.inputs,
            "this player's network has {inputs} inputs, but its senses give {}",
            needed.inputs
        );
        require!(network.is_finite(), "every weight must be a finite number");
        Ok(())
    }

    /// Its inputs in runs, in order.
    pub fn runs(&self, rules: &Rules) -> Vec<InputRun> {
        let width = usize::from(rules.width);
        let height = usize::from(rules.height);
        let parts = self.groups.iter().flat_map(|group| match group {
            InputGroup::Columns => {
                vec![("columns", "Each column's height, and the depth to its first gap.", 2 * width)]
            }
            InputGroup::Pieces => vec![(
                "the pieces",
                "The held piece, the current one and the previews.",
                1 + (2 + usize::from(self.previews)) * rules.pieces.len(),
            )],
            InputGroup::Cells => vec![("the cells", "One input for each filled cell of the well.", width * height)],
            InputGroup::Surface => surface::shape_parts(width, height).into(),
            InputGroup::Slots => surface::SLOT_PARTS.into(),
        });
        let mut end = 0;
        let run = |(label, about, size): (&'static str, &'static str, usize)| {
            end += size;
            InputRun { label, about, end }
        };
        parts.map(run).collect()
    }

    /// Whether it looks at a preview that is not known.
    pub fn lacks_preview(&self, observation: &Observation) -> bool {
        observation.known < self.previews && self.groups.contains(&InputGroup::Pieces)
    }

    /// Adds an example. Unknown previews are all zeros, but `guess` stands in for the first of them.
    #[inline]
    pub fn write(&self, rules: &Rules, observation: &Observation, guess: Option<u8>, batch: &mut Batch) {
        dispatch!(Level::new(), _ => self.write_groups(rules, observation, guess, batch));
    }

    /// Gives the number of inputs.
    #[inline(always)]
    fn write_groups(&self, rules: &Rules, observation: &Observation, guess: Option<u8>, batch: &mut Batch) -> usize {
        let well = &observation.game.well;
        let height = usize::from(rules.height);
        batch.begin(&well.rows()[..well.top().min(height)]);
        let mut inputs = InputWriter { batch, next: 0 };
        for group in &self.groups {
            match group {
                InputGroup::Columns => columns(well, &mut inputs),
                InputGroup::Pieces => self.pieces(rules, observation, guess, &mut inputs),
                InputGroup::Cells => cells(well, height, &mut inputs),
                InputGroup::Surface => surface::shape(well, height, &mut inputs),
                InputGroup::Slots => surface::slots(well, &mut inputs),
            }
        }
        inputs.next
    }

    #[inline(always)]
    fn pieces(&self, rules: &Rules, observation: &Observation, guess: Option<u8>, inputs: &mut InputWriter) {
        let game = &observation.game;
        inputs.number(f32::from(observation.just_held));
        let previews = game.previews(rules).take(observation.known.into()).chain(guess);
        let mut pieces = [game.held, Some(game.piece())].into_iter().chain(previews.map(Some));
        for _ in 0..2 + usize::from(self.previews) {
            if let Some(piece) = pieces.next().flatten() {
                inputs.mark(piece.into());
            }
            inputs.skip(rules.pieces.len());
        }
    }
}

fn columns(well: &Well, inputs: &mut InputWriter) {
    for (x, &height) in well.heights().iter().enumerate() {
        inputs.number(height.into());
        inputs.number((0..height).rev().position(|y| !well.filled(x, y.into())).unwrap_or(0) as f32);
    }
}

fn cells(well: &Well, height: usize, inputs: &mut InputWriter) {
    for y in 0..height {
        surface::bits(well.row(y)).for_each(|x| inputs.mark(x));
        inputs.skip(well.width());
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::{Seed, files::Source};

    #[test]
    fn the_published_network_has_its_inputs_and_weights() {
        let architecture = |name| {
            let rules = Rules::find(name).unwrap();
            let convolutions = vec![Convolution { side: 6, filters: 64 }, Convolution { side: 4, filters: 256 }];
            StateEncoder::new(&rules, vec![InputGroup::Columns, InputGroup::Pieces], 4).architecture(
                &rules,
                convolutions,
                vec![128, 64, 1],
            )
        };
        assert_eq!((architecture("modern").inputs, architecture("odd-pieces").inputs), (63, 99));
        assert_eq!(architecture("modern").weight_count(), 105_153);
    }

    #[test]
    fn columns_and_known_pieces_are_written_and_the_rest_are_not() {
        let rules = Rules::find("modern").unwrap().resized(Some(4), None).unwrap();
        let rules = rules.with_sequence(&Source::new("pieces", "TIOLS")).unwrap();
        let mut game = Game::new(&rules, Seed(0));
        game.well = game.well.with_board(&Source::new("board", "#...\n#...\n.#..")).unwrap();
        let observation = Observation { game, known: 1, just_held: true };
        let mut batch = Batch::default();
        StateEncoder::new(&rules, vec![InputGroup::Columns, InputGroup::Pieces], 4).write(
            &rules,
            &observation,
            Some(5),
            &mut batch,
        );
        let pieces = [(8, 1.0), (9 + 7 + 2, 1.0), (9 + 14, 1.0), (9 + 21 + 5, 1.0)];
        assert_eq!(batch.example(0).1, [&[(0, 3.0), (1, 2.0), (2, 1.0)][..], &pieces].concat());
    }
}
