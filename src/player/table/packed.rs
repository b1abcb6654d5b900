//! The fast path for Melax's kind of game: a well so small that it is one number, with room for a
//! piece above it. A test holds that it agrees with the rules' own drops.

use super::encoding::pack;
use crate::game::{Game, Landing, MAX_PIECE_SIZE, Movement, Overflow, Pose, Rules};

/// The well of a game, a row after a row from the lowest bit up.
#[derive(Clone, Copy)]
pub struct Packed {
    bits: u64,
    width: u8,
    height: u8,
}

impl Packed {
    /// `None` under any other kind of rules.
    #[inline(always)]
    pub fn new(rules: &Rules, game: &Game) -> Option<Self> {
        let width = game.well.width();
        let height = game.well.height();
        let small = width * height <= 32 && width * (height + MAX_PIECE_SIZE) < 64;
        let plain = rules.movement == Movement::Drop && rules.overflow == Overflow::Discard && !rules.hold;
        let bits = || pack(game.well.rows(), width, false).into();
        (small && plain).then(|| Self { bits: bits(), width: width as u8, height: height as u8 })
    }

    /// As [`Encoding::Well`](super::Encoding::Well) has it.
    #[inline(always)]
    pub fn state(self, flipped: bool) -> u32 {
        if !flipped {
            return self.bits as u32;
        }
        // Reversing all the bits mirrors each row, but also turns the rows upside down.
        let reversed = self.bits.reverse_bits() >> (64 - self.width * self.height);
        let append = |state: u64, y: u8| state << self.width | reversed >> (y * self.width) & self.full_row();
        (0..self.height).fold(0, append) as u32
    }

    /// Every drop of `piece` in the order offered, with the well that it leaves. Of the landing,
    /// only the lines and the rows thrown away are filled in.
    #[inline(always)]
    pub fn for_each_drop(self, rules: &Rules, piece: u8, mut take: impl FnMut(Pose, Self, Landing)) {
        let width = self.width;
        let top = (64 - self.bits.leading_zeros() as u8).div_ceil(self.width);
        for ((shape, columns), rotation) in rules.piece(piece).shapes.iter().zip(&rules.piece(piece).columns).zip(0..) {
            let cells = shape.rows().iter().rev().fold(0, |cells, &row| cells << width | u64::from(row));
            for column in columns.clone() {
                // It rests just above the highest row where it would overlap.
                let overlaps = |y: u8| self.bits >> (y * width) & cells << column != 0;
                let row = (0..self.height).fold(0, |row, y| row.max(u8::from(overlaps(y)) * (y + 1)));
                let mut bits = self.bits | cells << (row * width + column);
                let mut lines = 0;
                for start in (row..row + shape.height).rev().map(|y| y * width) {
                    let full = bits >> start & self.full_row() == self.full_row();
                    let without = bits >> (start + width) << start | bits & ((1 << start) - 1);
                    bits = std::hint::select_unpredictable(full, without, bits);
                    lines += u8::from(full);
                }
                let discarded = (top.max(row + shape.height) - lines).saturating_sub(self.height);
                let after = Self { bits: bits >> (discarded * width), ..self };
                take(Pose { piece, rotation, column, row }, after, Landing { lines, discarded, ..Landing::default() });
            }
        }
    }

    #[inline(always)]
    fn full_row(self) -> u64 {
        (1 << self.width) - 1
    }
}

#[cfg(test)]
mod tests {
    use super::{super::Encoding, *};
    use crate::{
        base::Seed,
        player::{Player, Random},
    };

    #[test]
    fn packed_drops_are_the_rules_own() {
        let melax = Rules::find("melax").unwrap();
        let tetrominoes = Rules::find("classic").unwrap().edited(|book| book.overflow = Overflow::Discard).unwrap();
        for (rules, width, height) in [(&melax, 6, 2), (&melax, 3, 10), (&melax, 9, 2), (&tetrominoes, 4, 8)] {
            let rules = rules.resized(Some(width), Some(height)).unwrap();
            let mut game = Game::new(&rules, Seed(1));
            let encoding = Encoding::Well { height: height as u8 };
            for _ in 0..3_000 {
                let mut packed = Vec::new();
                Packed::new(&rules, &game).unwrap().for_each_drop(&rules, game.piece(), |pose, after, landing| {
                    packed.push((pose, [false, true].map(|flip| after.state(flip)), landing.lines, landing.discarded));
                });
                let plain = rules.drops(&game.well, game.piece()).map(|pose| {
                    let mut after = game.well;
                    let landing = rules.land(&mut after, pose);
                    (pose, [false, true].map(|flip| encoding.state(&after, flip)), landing.lines, landing.discarded)
                });
                assert_eq!(packed, plain.collect::<Vec<_>>(), "{:?}", game.well.picture());
                game.play(&rules, <dyn Player>::choose(&Random {}, &rules, &game));
            }
        }
    }
}
