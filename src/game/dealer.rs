use super::{Randomizer, Rules};
use crate::base::Seed;

/// Deals pieces. Each draw is a function of the seed and its own number, so the state is tiny.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Dealer {
    pub seed: Seed,
    dealt: u64,
    /// One bit for each piece still in the bag.
    pub bag: u64,
    last: Option<u8>,
}

impl Dealer {
    pub fn new(seed: Seed) -> Self {
        Self { seed, dealt: 0, bag: 0, last: None }
    }

    /// `None` when a fixed sequence has run out.
    #[inline(always)]
    pub fn deal(&mut self, rules: &Rules) -> Option<u8> {
        let draw = self.seed.child(self.dealt);
        self.dealt += 1;
        match rules.randomizer {
            Randomizer::Weighted => Some(rules.weighted_piece((draw.0 >> 32) as u32)),
            Randomizer::Chain => {
                let draw = (draw.0 >> 32) as u32;
                self.last =
                    Some(self.last.map_or_else(|| rules.weighted_piece(draw), |last| rules.piece_after(last, draw)));
                self.last
            }
            Randomizer::Sequence => rules.sequence_piece(self.dealt - 1),
            Randomizer::Bag => {
                if self.bag == 0 {
                    self.bag = u64::MAX >> (64 - rules.pieces.len());
                }
                let skipped = draw.below(self.bag.count_ones() as usize);
                // As many turns whatever the draw, or the loop's end would be mispredicted at every piece.
                let mut rest = self.bag;
                for turn in 1..rules.pieces.len() {
                    rest &= rest - u64::from(turn <= skipped);
                }
                let piece = rest.trailing_zeros();
                self.bag ^= 1 << piece;
                Some(piece as u8)
            }
        }
    }
}
