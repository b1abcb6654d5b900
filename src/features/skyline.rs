//! The features of the columns' heights after a drop. Outside the piece's own columns nothing changes, so those parts
//! are summed once for the well, and each drop looks them up.

use fearless_simd::{i16x16, prelude::*, u8x16, u8x32};

use super::{
    tallies::Bits,
    touchdown::{load, look_up},
};
use crate::game::{DropBatch, Well};

/// Tables with a byte for each column.
pub struct Skyline<S: Simd> {
    heights: u8x32<S>,
    /// The bumpiness from the left wall up to the column, and from it to the right wall.
    bumps_left: u8x32<S>,
    bumps_right: u8x32<S>,
    /// The least height in the same spans, with its bits inverted.
    lowest_left: u8x32<S>,
    lowest_right: u8x32<S>,
    /// 255 past the right wall.
    outside: u8x16<S>,
}

impl<S: Simd> Skyline<S> {
    #[inline(always)]
    pub fn new(simd: S, width: u8) -> Self {
        let zero = u8x32::splat(simd, 0);
        Self {
            heights: zero,
            bumps_left: zero,
            bumps_right: zero,
            lowest_left: zero,
            lowest_right: zero,
            outside: u8x16::from_fn(simd, |x| if x < width.into() { 0 } else { u8::MAX }),
        }
    }

    /// The sums wrap for a stack whose bumpiness does not fit in a byte, so they serve only for low ones.
    #[inline(always)]
    pub fn take(&mut self, well: &Well) {
        let heights = u8x16::load_array_ref(self.outside.simd, well.padded_heights());
        let before = heights.shift_elements_right::<1>(0);
        let inner = !(self.outside | u8x16::splat(heights.simd, 0).shift_elements_right::<1>(u8::MAX));
        let mut bumps = (heights.max(before) - heights.min(before)) & inner;
        // Inverted, the least height is the greatest, and the zeros that are shifted in lose.
        let mut left = !(heights | self.outside);
        let mut right = left;
        macro_rules! reach {
            ($($columns:literal),*) => {$(
                bumps += bumps.shift_elements_right::<$columns>(0);
                left = left.max(left.shift_elements_right::<$columns>(0));
                right = right.max(right.shift_elements_left::<$columns>(0));
            )*};
        }
        reach!(1, 2, 4, 8);
        self.heights = u8x32::block_splat(heights);
        self.bumps_left = u8x32::block_splat(bumps);
        self.bumps_right = u8x32::block_splat(u8x16::splat(bumps.simd, bumps[15]) - bumps);
        self.lowest_left = u8x32::block_splat(left);
        self.lowest_right = u8x32::block_splat(right);
    }

    /// Once the pieces rest at `row`, and before any clear.
    #[inline(always)]
    pub fn lowest_and_bumpiness(&self, batch: &DropBatch, row: Bits<S>) -> (Bits<S>, Bits<S>) {
        let simd = row.simd;
        let mut bumpiness = load(simd, &batch.inner_bumps);
        let mut lowest = (row + load(simd, &batch.lowest_top)) ^ 0xff;
        for (side, bumps, least) in [
            (&batch.sides[0], self.bumps_left, self.lowest_left),
            (&batch.sides[1], self.bumps_right, self.lowest_right),
        ] {
            let neighbour = load(simd, &side.neighbour);
            let present = load(simd, &side.present);
            let step = (look_up(self.heights, neighbour) & present) - row - load(simd, &side.top);
            bumpiness += (step.bitcast::<i16x16<S>>().unsigned_abs() + look_up(bumps, neighbour)) & present;
            lowest = lowest.max(look_up(least, neighbour) & present);
        }
        (lowest ^ 0xff, bumpiness)
    }
}

/// Once the pieces rest at `row`. A clear that lowers every column alike does not change it.
#[inline(always)]
pub fn deep_wells<S: Simd>(well: &Well, batch: &DropBatch, row: Bits<S>) -> Bits<S> {
    let mut here = column_height(well, 0, batch, row);
    let mut left = Bits::splat(row.simd, u16::MAX);
    let mut sum = Bits::splat(row.simd, 0);
    for x in 1..well.width() {
        let right = column_height(well, x, batch, row);
        sum += left.min(right).saturating_sub(here + 1);
        (left, here) = (here, right);
    }
    sum + left.saturating_sub(here + 1)
}

/// Once the pieces rest at `row`.
#[inline(always)]
pub fn column_height<S: Simd>(well: &Well, x: usize, batch: &DropBatch, row: Bits<S>) -> Bits<S> {
    let top = row.bitcast::<i16x16<S>>() + i16x16::load_array_ref(row.simd, &batch.tops[x]);
    top.max(i16::from(well.padded_heights()[x])).bitcast()
}
