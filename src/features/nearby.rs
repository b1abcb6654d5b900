//! A short cut to most features: a drop changes only the rows that it lands in, so the well is counted
//! once and each drop corrects those rows. Where that would not be exact, it declines and `lanes` counts.
//!
//! As there, each drop has a 16-bit lane, a set bit is an *empty* cell, and everything is inlined.

use fearless_simd::{prelude::*, u8x32};

use super::{
    Feature,
    lanes::{four, small_clear},
    reader::Slot,
    skyline::{Skyline, column_height, deep_wells},
    tallies::{Bits, Sparse},
    touchdown::{Touchdown, load, look_up, ones},
};
use crate::game::{DropBatch, LANES, Rules, Well};

/// A table has sixteen entries: the floor, the stack's rows, and an empty row for all those above.
const TALLEST_STACK: usize = LANES - 2;
/// A piece one column wide must fill any well to the brim, or rows above it would change too.
const DEEPEST_WELL: u8 = 4;

/// A row of cells for each of those entries, by its low and its high byte.
#[derive(Clone, Copy)]
struct RowTable<S: Simd>(u8x32<S>, u8x32<S>);

impl<S: Simd> RowTable<S> {
    #[inline(always)]
    fn new(rows: Bits<S>) -> Self {
        let bytes = rows.bitcast::<u8x32<S>>();
        Self(bytes.unzip_low(bytes), bytes.unzip_high(bytes))
    }

    /// The floor's entry must be 0.
    #[inline(always)]
    fn at(self, entries: Bits<S>) -> Bits<S> {
        look_up(self.0, entries) | look_up(self.1, entries) << 8
    }
}

/// For each empty cell of a row, how many empty cells reach down from it, itself included. They are
/// kept in binary, one vector a digit, and the last marks those that have passed seven.
#[derive(Clone, Copy)]
struct Depths<T>([T; 4]);

impl<S: Simd> Depths<Bits<S>> {
    #[inline(always)]
    fn climb(&mut self, gaps: Bits<S>) {
        let [ones, twos, fours, more] = self.0;
        self.0 =
            [gaps & !ones, gaps & (twos ^ ones), gaps & (fours ^ ones & twos), gaps & (more | ones & twos & fours)];
    }
}

/// What some rows add to `row_transitions` and `cumulative_wells`.
struct RowSums<S: Simd> {
    runs: Sparse<S>,
    wells: [Sparse<S>; 3],
    too_deep: Bits<S>,
}

impl<S: Simd> RowSums<S> {
    #[inline(always)]
    fn new(simd: S) -> Self {
        Self { runs: Sparse::new(simd), wells: [Sparse::new(simd); 3], too_deep: Bits::splat(simd, 0) }
    }

    #[inline(always)]
    fn add(&mut self, gaps: Bits<S>, Depths(digits): Depths<Bits<S>>) {
        let starts = gaps & !(gaps << 1);
        let walled = starts & !(gaps >> 1);
        self.runs.count(starts);
        for (sum, digit) in self.wells.iter_mut().zip(digits) {
            sum.count(walled & digit);
        }
        self.too_deep |= walled & digits[3];
    }

    #[inline(always)]
    fn wells(&self) -> Bits<S> {
        (((self.wells[2].total() << 1) + self.wells[1].total()) << 1) + self.wells[0].total()
    }
}

/// Most players need no more than these.
const MOST_USED: &[Feature] = {
    use Feature::*;
    &[Lines, Holes, LandingHeight, ErodedCells, Overhangs, ColumnTransitions, RowTransitions, CumulativeWells]
};
const OF_ROWS: &[Feature] = &[Feature::RowTransitions, Feature::CumulativeWells];
const OF_OVERHANGS: &[Feature] = &[Feature::Overhangs, Feature::ColumnTransitions];
const OF_SKYLINE: &[Feature] = &[Feature::MinHeight, Feature::Bumpiness, Feature::StackBumpiness];
const OF_CLEARS: &[Feature] = &[Feature::Four, Feature::SmallClear];
const OF_LEFT: &[Feature] = &[Feature::LeftHeight, Feature::LeftHalf];

/// A bit for each feature that is asked for. The others are not worth their time.
#[derive(Clone, Copy)]
struct Needed(u32);

impl Needed {
    #[inline(always)]
    fn of(features: &[Feature]) -> Self {
        Self(features.iter().fold(0, |bits, &feature| bits | 1 << feature as u32))
    }

    #[inline(always)]
    fn any(self, features: &[Feature]) -> bool {
        self.0 & Self::of(features).0 != 0
    }

    #[inline(always)]
    fn only(self, features: &[Feature]) -> bool {
        self.0 & !Self::of(features).0 == 0
    }
}

/// A well, made ready for the drops of any piece. Keep one and reuse it.
pub struct Survey<S: Simd> {
    needed: Needed,
    /// The lowest row in the tables.
    base: Bits<S>,
    gaps: RowTable<S>,
    depths: Depths<RowTable<S>>,
    /// Each row's runs of empty cells in the low byte, and its wells in the high one.
    row_sums: RowTable<S>,
    skyline: Skyline<S>,
    /// The runs of empty cells in the whole well.
    runs: Bits<S>,
    wells: Bits<S>,
    holes: Bits<S>,
    overhangs: Bits<S>,
    width: Bits<S>,
}

impl<S: Simd> Survey<S> {
    /// `None` if the short cut cannot give these features under these rules.
    #[inline(always)]
    pub fn new(simd: S, features: &[Feature], rules: &Rules) -> Option<Self> {
        use Feature::*;
        let needed = Needed::of(features);
        let mut shapes = (0..rules.pieces.len() as u8).flat_map(|piece| &rules.piece(piece).shapes);
        let declines = needed.any(&[HoleDepth, RowsWithHoles, Diversity, Heights, HeightSteps, ReadyRows])
            || needed.any(OF_ROWS) && shapes.any(|shape| shape.width == 1 && shape.height < DEEPEST_WELL);
        let zero = Bits::splat(simd, 0);
        let blank = RowTable::new(zero);
        (!declines).then_some(Self {
            needed,
            base: zero,
            gaps: blank,
            depths: Depths([blank; 4]),
            row_sums: blank,
            skyline: Skyline::new(simd, rules.width),
            runs: zero,
            wells: zero,
            holes: zero,
            overhangs: zero,
            width: Bits::splat(simd, rules.width.into()),
        })
    }

    /// Returns false if the stack is too high, or one of its wells too deep.
    #[inline(always)]
    pub fn take(&mut self, well: &Well) -> bool {
        let simd = self.gaps.0.simd;
        let base = well.top().saturating_sub(TALLEST_STACK);
        // The tables may leave out rows that no drop comes near, unless a feature counts those too.
        if base > 0
            && (self.needed.any(OF_ROWS)
                || self.needed.any(OF_OVERHANGS)
                || well.heights().iter().any(|&height| usize::from(height) <= base))
        {
            return false;
        }
        self.base = Bits::splat(simd, base as u16);
        let filled = Bits::from_slice(simd, &well.padded_rows()[base..][..LANES]);
        let gaps = (filled ^ well.full_row()).shift_elements_right::<1>(0);
        if self.needed.any(OF_SKYLINE) {
            self.skyline.take(well);
        }
        self.gaps = RowTable::new(gaps);
        self.holes = Bits::splat(simd, well.holes() as u16);
        if self.needed.any(OF_OVERHANGS) {
            self.overhangs = Bits::splat(simd, (filled & gaps).count_ones().reduce_sum());
        }
        !self.needed.any(OF_ROWS) || self.take_rows(gaps, well)
    }

    /// `gaps` has a lane for each entry of a table.
    #[inline(always)]
    fn take_rows(&mut self, gaps: Bits<S>, well: &Well) -> bool {
        // The cells that have at least so many empty cells down from them.
        let two = gaps & gaps.shift_elements_right::<1>(0);
        let three = two & gaps.shift_elements_right::<2>(0);
        let four = three & gaps.shift_elements_right::<3>(0);
        let five = four & gaps.shift_elements_right::<4>(0);
        let six = five & gaps.shift_elements_right::<5>(0);
        let seven = six & gaps.shift_elements_right::<6>(0);
        let eight = seven & gaps.shift_elements_right::<7>(0);
        let ones = gaps ^ two ^ three ^ four ^ five ^ six ^ seven;
        let twos = two ^ four ^ six;
        self.depths = Depths([RowTable::new(ones), RowTable::new(twos), RowTable::new(four), RowTable::new(eight)]);

        let mut sums = RowSums::new(gaps.simd);
        sums.add(gaps, Depths([ones, twos, four, five]));
        let runs = sums.runs.total();
        let wells = sums.wells();
        self.row_sums = RowTable::new(runs | wells << 8);
        // Every empty row has one run, whether the table has more of them than the well or fewer.
        self.runs = Bits::splat(gaps.simd, runs.reduce_sum() + well.height() as u16 - (LANES as u16 - 1));
        self.wells = Bits::splat(gaps.simd, wells.reduce_sum());
        sums.too_deep.simd_eq(0).all_true()
    }

    /// Writes each needed feature to `slot` of its row of `counts`, in units of [`Feature::unit`]. Returns
    /// false if in some lane a clear joins the gaps above and below it, or a well gets too deep.
    #[inline(always)]
    pub fn count(&self, well: &Well, batch: &DropBatch, landed: &Touchdown<S>, mut counts: Slot<S>) -> bool {
        let row = landed.row - self.base;
        // With a fixed number of rows, the loops unroll and their sums stay in registers.
        let (lines, inexact) = match batch.tallest {
            ..=2 => self.count_rows::<2>(batch, row, &mut counts),
            3 => self.count_rows::<3>(batch, row, &mut counts),
            4 => self.count_rows::<4>(batch, row, &mut counts),
            _ => return false,
        };
        let holes = landed.holes(batch, self.holes);
        counts.set(Feature::Holes, holes);
        if self.needed.any(&[Feature::LandingHeight]) {
            counts.set(Feature::LandingHeight, landed.doubled_middle());
        }
        if self.needed.any(OF_OVERHANGS) {
            let overhangs = landed.overhangs(batch, self.overhangs);
            counts.set(Feature::Overhangs, overhangs);
            counts.set(Feature::ColumnTransitions, (overhangs << 1) + self.width);
        }
        if !self.needed.only(MOST_USED) {
            self.count_others(well, batch, landed, [lines, holes], &mut counts);
        }
        inexact.simd_eq(0).all_true()
    }

    /// As no gaps were joined, a clear has lowered every column alike.
    #[inline(always)]
    fn count_others(
        &self,
        well: &Well,
        batch: &DropBatch,
        landed: &Touchdown<S>,
        [lines, holes]: [Bits<S>; 2],
        counts: &mut Slot<S>,
    ) {
        if self.needed.any(&[Feature::MaxHeight]) {
            counts.set(Feature::MaxHeight, (landed.row + landed.height).max(well.top() as u16) - lines);
        }
        if self.needed.any(OF_SKYLINE) {
            let (lowest, bumpiness) = self.skyline.lowest_and_bumpiness(batch, landed.row);
            counts.set(Feature::MinHeight, lowest - lines);
            counts.set(Feature::Bumpiness, bumpiness);
            if self.needed.any(&[Feature::StackBumpiness]) {
                let last = column_height(well, well.width() - 1, batch, landed.row);
                let beside = column_height(well, well.width() - 2, batch, landed.row);
                counts.set(Feature::StackBumpiness, bumpiness + last.min(beside) - last.max(beside));
            }
        }
        if self.needed.any(&[Feature::TotalHeight]) {
            let cells = load(lines.simd, &batch.size) + well.cells() as u16 - lines * self.width;
            counts.set(Feature::TotalHeight, holes + cells);
        }
        if self.needed.any(&[Feature::RightHeight]) {
            counts.set(Feature::RightHeight, column_height(well, well.width() - 1, batch, landed.row) - lines);
        }
        if self.needed.any(OF_CLEARS) {
            counts.set(Feature::Four, four(lines));
            counts.set(Feature::SmallClear, small_clear(lines));
        }
        if self.needed.any(OF_LEFT) {
            let mut sum = column_height(well, 0, batch, landed.row) - lines;
            counts.set(Feature::LeftHeight, sum);
            for x in 1..well.width() / 2 {
                sum += column_height(well, x, batch, landed.row) - lines;
            }
            counts.set(Feature::LeftHalf, sum);
        }
        if self.needed.any(&[Feature::DeepWells]) {
            counts.set(Feature::DeepWells, deep_wells(well, batch, landed.row));
        }
    }

    /// Goes up the `ROWS` rows from where each piece lands. Gives the lines, and bits in each lane that is not exact.
    #[inline(always)]
    fn count_rows<const ROWS: usize>(
        &self,
        batch: &DropBatch,
        row: Bits<S>,
        counts: &mut Slot<S>,
    ) -> (Bits<S>, Bits<S>) {
        let simd = row.simd;
        let zero = Bits::splat(simd, 0);
        let mut window = [zero; ROWS];
        let mut below = self.gaps.at(row);
        let mut lines = zero;
        // The gaps under the rows that have just cleared.
        let mut bared = zero;
        let mut inexact = zero;
        for (y, kept) in window.iter_mut().enumerate() {
            let gaps = self.gaps.at(entry(row, y)) ^ load(simd, &batch.rows[y]);
            let full = ones(gaps.simd_eq(zero));
            inexact |= bared & gaps;
            bared = (bared | below) & full;
            lines -= full;
            (below, *kept) = (gaps, gaps);
        }
        inexact |= bared & self.gaps.at(entry(row, ROWS));
        counts.set(Feature::Lines, lines);
        if self.needed.any(&[Feature::ErodedCells]) {
            let mut cleared_cells = zero;
            for (y, gaps) in window.iter().enumerate() {
                cleared_cells += load(simd, &batch.cells[y]) & ones(gaps.simd_eq(zero));
            }
            counts.set(Feature::ErodedCells, lines * cleared_cells);
        }

        if self.needed.any(OF_ROWS) {
            let Depths([ones, twos, fours, more]) = self.depths;
            let mut depths = Depths([ones.at(row), twos.at(row), fours.at(row), more.at(row)]);
            let mut sums = RowSums::new(simd);
            let mut runs = self.runs;
            let mut wells = self.wells;
            for (y, &gaps) in window.iter().enumerate() {
                depths.climb(gaps);
                sums.add(gaps, depths);
                runs -= look_up(self.row_sums.0, entry(row, y));
                wells -= look_up(self.row_sums.1, entry(row, y));
            }
            inexact |= sums.too_deep;
            // An empty row, with its one run, comes in at the top for each that clears.
            counts.set(Feature::RowTransitions, (runs + sums.runs.total() + lines) << 1);
            counts.set(Feature::CumulativeWells, wells + sums.wells());
        }
        (lines, inexact)
    }
}

/// A table's entry for the row that is `y` above `row`.
#[inline(always)]
fn entry<S: Simd>(row: Bits<S>, y: usize) -> Bits<S> {
    (row + (y as u16 + 1)).min(LANES as u16 - 1)
}
