//! Where sixteen drops come to rest, and what follows from the columns' heights alone.

use fearless_simd::{i16x16, mask16x16, prelude::*, u8x16, u8x32};

use super::tallies::Bits;
use crate::game::{DropBatch, LANES, MAX_PIECE_SIZE, Overflow, Well};

pub struct Touchdown<S: Simd> {
    /// The row of the piece's lowest cell.
    pub row: Bits<S>,
    /// The height of the piece.
    pub height: Bits<S>,
    /// The heights under the piece, summed.
    under: Bits<S>,
    /// The row at which each column of the piece would touch, plus the largest size so that none is negative.
    touches: [Bits<S>; MAX_PIECE_SIZE],
}

impl<S: Simd> Touchdown<S> {
    #[inline(always)]
    pub fn new(simd: S, well: &Well, batch: &DropBatch) -> Self {
        let zero = Bits::splat(simd, 0);
        let heights = u8x32::block_splat(u8x16::load_array_ref(simd, well.padded_heights()));
        let mut row = zero;
        let mut under = zero;
        let mut touches = [zero; MAX_PIECE_SIZE];
        for (x, touch) in touches.iter_mut().enumerate() {
            // Hardly any piece is that wide.
            if x == MAX_PIECE_SIZE - 1 && usize::from(batch.widest) < MAX_PIECE_SIZE {
                break;
            }
            let height = look_up(heights, load(simd, &batch.under[x])) & load(simd, &batch.present[x]);
            under += height;
            *touch = height + load(simd, &batch.lifts[x]);
            row = row.max(*touch);
        }
        let row = row.saturating_sub(MAX_PIECE_SIZE as u16);
        Self { row, height: load(simd, &batch.height), under, touches }
    }

    /// After the drop and before any clear, given those before it.
    #[inline(always)]
    pub fn holes(&self, batch: &DropBatch, before: Bits<S>) -> Bits<S> {
        let simd = self.row.simd;
        self.row * load(simd, &batch.columns) + load(simd, &batch.holes) + before - self.under
    }

    /// Likewise. Each column of the piece makes one, unless it touches.
    #[inline(always)]
    pub fn overhangs(&self, batch: &DropBatch, before: Bits<S>) -> Bits<S> {
        let simd = self.row.simd;
        let mut overhangs = load(simd, &batch.columns) + load(simd, &batch.inner_overhangs) + before;
        for touch in self.touches {
            overhangs += ones(touch.simd_eq(self.row + MAX_PIECE_SIZE as u16));
        }
        overhangs
    }

    /// `landing_height`, in halves.
    #[inline(always)]
    pub fn doubled_middle(&self) -> Bits<S> {
        (self.row << 1) + self.height - 1
    }

    /// Each drop as [`DropBatch::pose`] reads it, or [`NOWHERE`] if it does not fit. A drop that is
    /// offered earlier has a lower number.
    #[inline(always)]
    pub fn places(&self, well: &Well, batch: &DropBatch, overflow: Overflow, lines: Bits<S>) -> Bits<S> {
        let reach = self.row + self.height;
        let reach = if overflow == Overflow::ClearFirst { reach - lines } else { reach };
        let too_high = reach.bitcast::<i16x16<S>>().simd_gt(well.height() as i16);
        load(self.row.simd, &batch.place) | self.row | ones(too_high)
    }
}

#[inline(always)]
pub fn load<S: Simd>(simd: S, lanes: &[u16; LANES]) -> Bits<S> {
    Bits::load_array_ref(simd, lanes)
}

/// Each lane's low byte from `table` at its index. The high byte, whose index is 0, is the table's first.
#[inline(always)]
pub fn look_up<S: Simd>(table: u8x32<S>, indices: Bits<S>) -> Bits<S> {
    table.swizzle_dyn_within_blocks(indices.bitcast::<u8x32<S>>()).bitcast()
}

/// All bits set, which is also -1, where the mask is.
#[inline(always)]
pub fn ones<S: Simd>(mask: mask16x16<S>) -> Bits<S> {
    mask.select(Bits::splat(mask.token(), u16::MAX), Bits::splat(mask.token(), 0))
}
