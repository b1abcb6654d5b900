//! The features that can be counted in one pass down the rows, for sixteen wells at once. A pair of
//! counters is a counter, so several can share a pass. A set bit is an *empty* cell.

use fearless_simd::{prelude::*, u8x32, u16x16};

/// A row, or a count, for each of sixteen wells.
pub type Bits<S> = u16x16<S>;

#[derive(Clone, Copy)]
pub struct RowMasks<S: Simd> {
    pub gaps: Bits<S>,
    /// The gaps that are open to the sky.
    pub open: Bits<S>,
}

pub trait RowCounter<S: Simd> {
    fn add(&mut self, row: RowMasks<S>);
}

impl<S: Simd, A: RowCounter<S>, B: RowCounter<S>> RowCounter<S> for (A, B) {
    #[inline(always)]
    fn add(&mut self, row: RowMasks<S>) {
        self.0.add(row);
        self.1.add(row);
    }
}

/// Counts set bits for each byte, and joins the bytes only at the end. No byte may have more than
/// four a row on average, or the tallest well would overflow it.
#[derive(Clone, Copy)]
pub struct Sparse<S: Simd>(u8x32<S>);

impl<S: Simd> Sparse<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Self(u8x32::splat(simd, 0))
    }

    #[inline(always)]
    pub fn count(&mut self, bits: Bits<S>) {
        self.0 += bits.bitcast::<u8x32<S>>().count_ones();
    }

    #[inline(always)]
    pub fn total(self) -> Bits<S> {
        self.0.pairwise_widening_add()
    }
}

/// Runs of empty cells along the rows.
pub struct Runs<S: Simd>(pub Sparse<S>);

impl<S: Simd> RowCounter<S> for Runs<S> {
    #[inline(always)]
    fn add(&mut self, RowMasks { gaps, .. }: RowMasks<S>) {
        self.0.count(gaps & !(gaps << 1));
    }
}

pub struct Overhangs<S: Simd> {
    pub found: Sparse<S>,
    pub gaps_above: Bits<S>,
}

impl<S: Simd> RowCounter<S> for Overhangs<S> {
    #[inline(always)]
    fn add(&mut self, RowMasks { gaps, .. }: RowMasks<S>) {
        self.found.count(gaps & !self.gaps_above);
        self.gaps_above = gaps;
    }
}

/// Seen from above, each empty cell adds the number of well cells at or over it in its own run of
/// empty cells. Those counts are kept in binary, one vector a digit and one bit a column. Two
/// neighbouring columns never both have one, as each would have to wall in the other from above.
pub struct WellDepths<S: Simd, const DIGITS: usize> {
    digits: [Bits<S>; DIGITS],
    sums: [Sparse<S>; DIGITS],
    overflow: Bits<S>,
}

impl<S: Simd, const DIGITS: usize> WellDepths<S, DIGITS> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        let zero = Bits::splat(simd, 0);
        Self { digits: [zero; DIGITS], sums: [Sparse::new(simd); DIGITS], overflow: zero }
    }

    /// `None` if a well was too deep for the digits.
    #[inline(always)]
    pub fn total(&self) -> Option<Bits<S>> {
        let mut total = self.sums[DIGITS - 1].total();
        for sum in self.sums[..DIGITS - 1].iter().rev() {
            total = (total << 1) + sum.total();
        }
        self.overflow.simd_eq(0).all_true().then_some(total)
    }
}

impl<S: Simd, const DIGITS: usize> RowCounter<S> for WellDepths<S, DIGITS> {
    #[inline(always)]
    fn add(&mut self, RowMasks { gaps, .. }: RowMasks<S>) {
        let mut carry = gaps & !(gaps << 1) & !(gaps >> 1);
        for (digit, sum) in self.digits.iter_mut().zip(&mut self.sums) {
            let kept = *digit & gaps;
            (*digit, carry) = (kept ^ carry, kept & carry);
            sum.count(*digit);
        }
        self.overflow |= carry;
    }
}

/// Open cells with both neighbours covered, but for the highest of each column.
pub struct DeepWells<S: Simd> {
    pub above: Bits<S>,
    pub total: Bits<S>,
}

impl<S: Simd> RowCounter<S> for DeepWells<S> {
    #[inline(always)]
    fn add(&mut self, RowMasks { open, .. }: RowMasks<S>) {
        let walled = open & !(open << 1) & !(open >> 1);
        self.total += (walled & self.above).count_ones();
        self.above = walled;
    }
}

/// Which of the steps -2 to 2 occur between neighbouring columns.
pub struct Steps<S: Simd> {
    open: Bits<S>,
    /// The columns whose highest cell is one row up, and two.
    higher: [Bits<S>; 2],
    seen: [Bits<S>; 5],
}

impl<S: Simd> Steps<S> {
    #[inline(always)]
    pub fn new(empty_row: Bits<S>) -> Self {
        let zero = Bits::splat(empty_row.simd, 0);
        Self { open: empty_row, higher: [zero; 2], seen: [zero; 5] }
    }

    #[inline(always)]
    pub fn total(mut self) -> Bits<S> {
        let zero = Bits::splat(self.open.simd, 0);
        // The floor is the top of the columns that are empty.
        self.add(RowMasks { gaps: zero, open: zero });
        let mut kinds = zero;
        for pairs in self.seen {
            kinds += pairs.min(1);
        }
        kinds
    }
}

impl<S: Simd> RowCounter<S> for Steps<S> {
    #[inline(always)]
    fn add(&mut self, RowMasks { open, .. }: RowMasks<S>) {
        let tops = self.open ^ open;
        self.seen[0] |= tops & (tops >> 1);
        for rise in 0..2 {
            self.seen[1 + rise] |= self.higher[rise] & (tops >> 1);
            self.seen[3 + rise] |= self.higher[rise] & (tops << 1);
        }
        (self.open, self.higher) = (open, [tops, self.higher[0]]);
    }
}

/// Declares tallies that add up a term of each row, given a set of columns.
macro_rules! sums {
    ($($(#[$doc:meta])* $name:ident = |$row:ident, $columns:pat_param| $term:expr;)+) => {$(
        $(#[$doc])*
        pub struct $name<S: Simd> {
            columns: Bits<S>,
            pub total: Bits<S>,
        }

        impl<S: Simd> $name<S> {
            #[inline(always)]
            pub fn new(columns: Bits<S>) -> Self {
                Self { columns, total: Bits::splat(columns.simd, 0) }
            }
        }

        impl<S: Simd> RowCounter<S> for $name<S> {
            #[inline(always)]
            fn add(&mut self, $row: RowMasks<S>) {
                let $columns = self.columns;
                self.total += $term;
            }
        }
    )+};
}

sums! {
    Holes = |row, _| (row.gaps ^ row.open).count_ones();
    RowsWithHoles = |row, _| (row.gaps ^ row.open).min(1);
    /// Rows in which other columns than these are open.
    OpenIsNot = |row, columns| (row.open ^ columns).min(1);
    /// Rows whose only gaps are these columns, with nothing over them.
    OpenOnlyAt = |row, columns| !((row.gaps ^ columns) | (row.open ^ columns)).min(1) & 1;
    /// How many of these columns reach each row.
    Covered = |row, columns| (columns & !row.open).count_ones();
    /// How many of these columns differ from their right neighbour in reaching each row.
    Cliffs = |row, columns| ((row.open ^ (row.open >> 1)) & columns).count_ones();
}
