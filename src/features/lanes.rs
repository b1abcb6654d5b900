//! Features of sixteen drops at once. Each drop has one 16-bit lane, and a row of the well is one
//! vector. A set bit is an *empty* cell, so that the walls, which shifts fill with zeros, are solid.
//!
//! Everything is `#[inline(always)]`: it must become part of the function that `dispatch!`
//! compiles for the CPU in use. For the same reason there are loops here, and no closures.

use fearless_simd::{f32x16, i16x16, i32x16, prelude::*, u8x32};

use super::{
    Feature,
    tallies::{
        Bits, Cliffs, Covered, DeepWells, Holes, OpenIsNot, OpenOnlyAt, Overhangs, RowCounter, RowMasks, RowsWithHoles,
        Runs, Sparse, Steps, WellDepths,
    },
    touchdown::{Touchdown, look_up, ones},
};
use crate::game::{DropBatch, LANES, MAX_PIECE_SIZE, MAX_ROWS, Placement, Rules, Well};

/// The wells that a batch of drops leads to. Keep one and reuse it: it is 2 KiB.
pub struct AfterstateBatch<S: Simd> {
    simd: S,
    /// The empty cells of each row after lines clear. Only the first `top` rows are meant.
    gaps: [Bits<S>; MAX_ROWS],
    /// No lane has a filled cell in this row or above.
    top: usize,
    width: usize,
    height: usize,
    empty_row: Bits<S>,
    landing_row: Bits<S>,
    piece_height: Bits<S>,
    lines: Bits<S>,
    cleared_cells: Bits<S>,
    /// Holes and overhangs, which follow from the landing alone unless a lane cleared a line.
    buried: Option<(Bits<S>, Bits<S>)>,
}

impl<S: Simd> AfterstateBatch<S> {
    /// The features that [`Self::usual`] counts together.
    pub const USUAL: [Feature; 4] =
        [Feature::RowTransitions, Feature::ColumnTransitions, Feature::Holes, Feature::CumulativeWells];

    #[inline(always)]
    pub fn new(simd: S, well: &Well) -> Self {
        let zero = Bits::splat(simd, 0);
        Self {
            simd,
            gaps: [zero; MAX_ROWS],
            top: 0,
            width: well.width(),
            height: well.height(),
            empty_row: Bits::splat(simd, well.full_row()),
            landing_row: zero,
            piece_height: zero,
            lines: zero,
            cleared_cells: zero,
            buried: None,
        }
    }

    /// Lands every drop of the batch. Rows are never thrown away: rules that discard them are for [`Self::place`].
    #[inline(always)]
    pub fn land(&mut self, well: &Well, batch: &DropBatch, landed: &Touchdown<S>) {
        let simd = self.simd;
        let zero = self.all(0);
        (self.landing_row, self.piece_height) = (landed.row, landed.height);
        // Known before the landing is, so that the CPU can run ahead into the loops.
        self.top = (well.top() + usize::from(batch.tallest)).clamp(2, MAX_ROWS - 1);

        let patterns = u8x32::load_array_ref(simd, &batch.patterns);
        let shift = self.load(&batch.shift);
        let first_pattern = self.load(&batch.first_pattern);
        let mut row_of_piece = zero - landed.row;
        let mut fewest_gaps = self.empty_row;
        let piece_height = self.piece_height;
        let empty_row = self.empty_row;
        #[expect(clippy::explicit_counter_loop, reason = "the counter is a vector")]
        for (slot, &row) in self.gaps[..self.top].iter_mut().zip(well.padded_rows()) {
            // Below the piece this wraps round to a large number, so one `min` sends every row that
            // misses the piece to the zero after its patterns.
            let pattern = first_pattern + row_of_piece.min(piece_height);
            *slot = Bits::splat(simd, row) ^ empty_row ^ (look_up(patterns, pattern) * shift);
            fewest_gaps = fewest_gaps.min(*slot);
            row_of_piece += 1;
        }
        (self.lines, self.cleared_cells) = (zero, zero);
        self.buried = if fewest_gaps.simd_eq(zero).any_true() {
            self.clear_lines(batch);
            None
        } else {
            self.bury(well, batch, landed)
        };
    }

    /// Lands up to sixteen placements of any kind, one to a lane. It is slower than [`Self::land`].
    #[inline(always)]
    pub fn place(&mut self, rules: &Rules, well: &Well, placements: &[Placement]) {
        self.top = (well.top() + MAX_PIECE_SIZE).min(MAX_ROWS - 1);
        let mut gaps = [[0; LANES]; MAX_ROWS];
        for (slot, row) in gaps[..self.top].iter_mut().zip(well.padded_rows()) {
            *slot = [row ^ well.full_row(); LANES];
        }
        let mut landings = [[0; LANES]; 4];
        let mut top = well.top().max(2);
        for (lane, &Placement { pose, .. }) in placements.iter().enumerate().take(LANES) {
            let shape = rules.shape(pose);
            let reach = usize::from(pose.row + shape.height);
            let mut removes_rows = reach > self.height;
            for (slot, bits) in gaps[pose.row.into()..].iter_mut().zip(shape.rows()) {
                slot[lane] ^= bits << pose.column;
                removes_rows |= slot[lane] == 0;
            }
            top = top.max(reach);
            landings[0][lane] = pose.row.into();
            landings[1][lane] = shape.height.into();
            if removes_rows {
                let mut after = *well;
                let landing = rules.land(&mut after, pose);
                for (slot, row) in gaps[..self.top].iter_mut().zip(after.padded_rows()) {
                    slot[lane] = row ^ well.full_row();
                }
                landings[2][lane] = landing.lines.into();
                landings[3][lane] = landing.cleared_cells.into();
            }
        }
        self.top = top;
        for (slot, gaps) in self.gaps[..top].iter_mut().zip(&gaps) {
            *slot = Bits::load_array_ref(self.simd, gaps);
        }
        self.landing_row = self.load(&landings[0]);
        self.piece_height = self.load(&landings[1]);
        self.lines = self.load(&landings[2]);
        self.cleared_cells = self.load(&landings[3]);
        self.buried = None;
    }

    /// The well's holes and overhangs, and those that each drop adds.
    /// `None` if the stack is too high for its rows to fit one vector.
    #[inline(always)]
    fn bury(&self, well: &Well, batch: &DropBatch, landed: &Touchdown<S>) -> Option<(Bits<S>, Bits<S>)> {
        if well.top() > LANES {
            return None;
        }
        let rows = well.padded_rows();
        let lower = Bits::from_slice(self.simd, &rows[..LANES]);
        let upper = Bits::from_slice(self.simd, &rows[1..=LANES]);
        let overhangs = (upper & !lower).count_ones().reduce_sum();
        let holes = landed.holes(batch, self.all(well.holes() as usize));
        Some((holes, landed.overhangs(batch, self.all(overhangs.into()))))
    }

    /// Each pass takes out every lane's lowest full row.
    #[inline(always)]
    fn clear_lines(&mut self, batch: &DropBatch) {
        let pattern_cells = u8x32::load_array_ref(self.simd, &batch.pattern_cells);
        let zero = self.all(0);
        self.gaps[self.top] = self.empty_row;
        loop {
            let mut sinking = zero;
            let mut rows_sunk = zero;
            let mut fewest_gaps = self.empty_row;
            for y in 0..self.top {
                let gaps = self.gaps[y];
                sinking |= ones(gaps.simd_eq(zero));
                rows_sunk -= sinking;
                self.gaps[y] = gaps ^ ((gaps ^ self.gaps[y + 1]) & sinking);
                fewest_gaps = fewest_gaps.min(self.gaps[y]);
            }
            let row_of_piece = self.all(self.top) - rows_sunk + self.lines - self.landing_row;
            let pattern = self.load(&batch.first_pattern) + row_of_piece.min(self.piece_height);
            self.cleared_cells += look_up(pattern_cells, pattern) & sinking;
            self.lines -= sinking;
            if !fewest_gaps.simd_eq(zero).any_true() {
                return;
            }
        }
    }

    /// The twin of `Afterstate::value`, for the lanes that fit, in units of [`Feature::unit`].
    #[inline(always)]
    pub fn count(&self, feature: Feature, column: usize) -> Bits<S> {
        match feature {
            Feature::LandingHeight => (self.landing_row << 1) + self.piece_height - 1,
            Feature::Lines => self.lines,
            Feature::ErodedCells => self.lines * self.cleared_cells,
            Feature::RowTransitions => self.row_transitions(self.down(self.runs())),
            Feature::ColumnTransitions => self.column_transitions(self.holes_and_overhangs().1),
            Feature::Overhangs => self.holes_and_overhangs().1,
            Feature::CumulativeWells => self.cumulative_wells(self.down(WellDepths::new(self.simd))),
            Feature::HoleDepth => self.hole_depth(),
            Feature::Diversity => self.down(Steps::new(self.empty_row)).total(),
            Feature::Holes => self.holes_and_overhangs().0,
            Feature::RowsWithHoles => self.down(RowsWithHoles::new(self.empty_row)).total,
            Feature::MaxHeight => self.down(OpenIsNot::new(self.empty_row)).total,
            Feature::MinHeight => self.all(self.top) - self.down(OpenIsNot::new(self.all(0))).total,
            Feature::TotalHeight => self.down(Covered::new(self.empty_row)).total,
            Feature::Heights => self.down(Covered::new(self.all(1 << column))).total,
            Feature::RightHeight => self.down(Covered::new(self.all(1 << (self.width - 1)))).total,
            Feature::LeftHeight => self.down(Covered::new(self.all(1))).total,
            Feature::LeftHalf => self.down(Covered::new(self.all((1 << (self.width / 2)) - 1))).total,
            Feature::Four => four(self.lines),
            Feature::SmallClear => small_clear(self.lines),
            Feature::StackBumpiness => self.down(Cliffs::new(self.empty_row >> 2)).total,
            Feature::ReadyRows => self.down(OpenOnlyAt::new(self.all(1 << (self.width - 1)))).total.min(4),
            Feature::DeepWells => self.down(DeepWells { above: self.all(0), total: self.all(0) }).total,
            Feature::Bumpiness => self.down(Cliffs::new(self.empty_row >> 1)).total,
            Feature::HeightSteps => self.down(Cliffs::new(self.all(1 << column))).total,
        }
    }

    /// [`Self::count`] for each of [`Self::USUAL`].
    #[inline(always)]
    pub fn usual(&self) -> [Bits<S>; 4] {
        let (runs, wells) = self.down((self.runs(), WellDepths::new(self.simd)));
        let (holes, overhangs) = self.holes_and_overhangs();
        [self.row_transitions(runs), self.column_transitions(overhangs), holes, self.cumulative_wells(wells)]
    }

    #[inline(always)]
    fn down<T: RowCounter<S>>(&self, mut counter: T) -> T {
        let [lower @ .., second, highest] = &self.gaps[..self.top] else { unreachable!("top is at least 2") };
        // Written out, these two cost half as much: the compiler sees that most tallies are still zero.
        counter.add(RowMasks { gaps: *highest, open: *highest });
        let mut open = *highest & *second;
        counter.add(RowMasks { gaps: *second, open });
        for &gaps in lower.iter().rev() {
            open &= gaps;
            counter.add(RowMasks { gaps, open });
        }
        counter
    }

    #[inline(always)]
    fn runs(&self) -> Runs<S> {
        Runs(Sparse::new(self.simd))
    }

    /// Between solid walls, each run of empty cells makes two transitions.
    #[inline(always)]
    fn row_transitions(&self, Runs(runs): Runs<S>) -> Bits<S> {
        (runs.total() + self.all(self.height.wrapping_sub(self.top))) << 1
    }

    #[inline(always)]
    fn holes_and_overhangs(&self) -> (Bits<S>, Bits<S>) {
        if let Some(known) = self.buried {
            return known;
        }
        let overhangs = Overhangs { found: Sparse::new(self.simd), gaps_above: self.all(usize::MAX) };
        let (holes, overhangs) = self.down((Holes::new(self.empty_row), overhangs));
        (holes.total, overhangs.found.total())
    }

    /// From floor to sky a column changes once, and twice more for each overhang.
    #[inline(always)]
    fn column_transitions(&self, overhangs: Bits<S>) -> Bits<S> {
        (overhangs << 1) + self.all(self.width)
    }

    /// Wells more than seven deep are rare, so `shallow` has only three digits.
    #[inline(always)]
    fn cumulative_wells(&self, shallow: WellDepths<S, 3>) -> Bits<S> {
        match shallow.total() {
            Some(total) => total,
            None => self.down(WellDepths::<S, 6>::new(self.simd)).total().expect("no well is 64 rows deep"),
        }
    }

    #[inline(always)]
    fn hole_depth(&self) -> Bits<S> {
        let mut depth = self.all(0);
        let mut gaps_below = self.all(0);
        for &gaps in &self.gaps[..self.top] {
            depth += (gaps_below & !gaps).count_ones();
            gaps_below |= gaps;
        }
        depth
    }

    #[inline(always)]
    fn all(&self, value: usize) -> Bits<S> {
        Bits::splat(self.simd, value as u16)
    }

    #[inline(always)]
    fn load(&self, lanes: &[u16; 16]) -> Bits<S> {
        Bits::load_array_ref(self.simd, lanes)
    }
}

#[inline(always)]
pub fn floats<S: Simd>(counts: Bits<S>) -> f32x16<S> {
    widened(counts).to_float()
}

#[inline(always)]
pub fn widened<S: Simd>(bits: Bits<S>) -> i32x16<S> {
    let (low, high) = bits.bitcast::<i16x16<S>>().widen();
    low.combine(high)
}

#[inline(always)]
pub(super) fn four<S: Simd>(lines: Bits<S>) -> Bits<S> {
    lines.min(4) >> 2
}

#[inline(always)]
pub(super) fn small_clear<S: Simd>(lines: Bits<S>) -> Bits<S> {
    lines.min(4) & 3
}
