use super::{Randomizer, Rules};
use crate::base::Seed;

/// The pieces that are still to come from a bag, a bit for each. An empty bag is about to be refilled.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bag(u64);

impl FromIterator<u8> for Bag {
    fn from_iter<I: IntoIterator<Item = u8>>(pieces: I) -> Self {
        Self(pieces.into_iter().fold(0, |bits, piece| bits | 1 << piece))
    }
}

impl Bag {
    #[inline(always)]
    fn bits(self, rules: &Rules) -> u64 {
        if self.0 == 0 { u64::MAX >> (64 - rules.pieces.len()) } else { self.0 }
    }

    #[inline(always)]
    pub fn has(self, piece: u8) -> bool {
        self.0 == 0 || self.0 >> piece & 1 == 1
    }

    #[inline(always)]
    pub fn count(self, rules: &Rules) -> usize {
        self.bits(rules).count_ones() as usize
    }

    pub fn pieces(self, rules: &Rules) -> impl Iterator<Item = u8> + use<> {
        (0..rules.pieces.len() as u8).filter(move |&piece| self.has(piece))
    }

    /// The bag once `piece` has come out of it.
    pub fn after(self, rules: &Rules, piece: u8) -> Self {
        Self(self.bits(rules) & !(1 << piece))
    }

    /// The bag from which `piece` came, to leave this one.
    pub fn before(self, rules: &Rules, piece: u8) -> Self {
        let is_new = self.count(rules) == rules.pieces.len();
        Self(if is_new { 0 } else { self.0 } | 1 << piece)
    }
}

/// Deals pieces. Each draw is a function of the seed and its own number, so the state is tiny.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Dealer {
    pub seed: Seed,
    dealt: u64,
    pub bag: Bag,
    last: Option<u8>,
}

impl Dealer {
    pub fn new(seed: Seed) -> Self {
        Self { seed, dealt: 0, bag: Bag(0), last: None }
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
                let skipped = draw.below(self.bag.count(rules));
                // As many turns whatever the draw, or the loop's end would be mispredicted at every piece.
                let mut rest = self.bag.bits(rules);
                for turn in 1..rules.pieces.len() {
                    rest &= rest - u64::from(turn <= skipped);
                }
                let piece = rest.trailing_zeros() as u8;
                self.bag = self.bag.after(rules, piece);
                Some(piece)
            }
        }
    }
}
