//! Small patterns of cells, each with an input of its own, as the rounded networks see them.

use super::deep::bits;
use crate::{
    game::{MAX_WIDTH, Well},
    net::deep::Batch,
};

/// Inputs that are counts, and the size of one.
pub const COUNTS: usize = 4;
pub const UNIT: f32 = 0.125;
/// Holes and rows are described one by one from the top, up to this many.
const HOLES_SEEN: usize = 6;
const ROWS_SEEN: usize = 6;

/// The inputs that are not zero.
pub struct Sensed {
    pub counts: [i16; COUNTS],
    ones: [u16; 3 * MAX_WIDTH + 2 * HOLES_SEEN + ROWS_SEEN + 30],
    length: usize,
    /// The first input of the next field.
    pub field: usize,
}

impl Sensed {
    pub const NOTHING: Self = Self { counts: [0; _], ones: [0; _], length: 0, field: 0 };

    /// Forgets the last position.
    #[inline(always)]
    pub fn begin(&mut self) {
        (self.length, self.field) = (0, COUNTS);
    }

    /// Adds an example for the unrounded network.
    pub fn write(&self, batch: &mut Batch) {
        batch.begin(&[]);
        self.counts.iter().enumerate().for_each(|(input, &count)| batch.add(input, f32::from(count) * UNIT));
        self.ones().iter().for_each(|&input| batch.add(input.into(), 1.0));
    }

    pub fn ones(&self) -> &[u16] {
        &self.ones[..self.length]
    }

    #[inline(always)]
    pub fn mark(&mut self, input: usize) {
        self.ones[self.length] = (self.field + input) as u16;
        self.length += 1;
    }

    #[inline(always)]
    pub fn one_hot(&mut self, input: usize, size: usize) {
        self.mark(input.min(size - 1));
        self.field += size;
    }
}

/// A row between its walls, so that the three cells around column `x` start at bit `x`.
#[inline(always)]
pub fn walled(well: &Well, y: usize) -> u32 {
    (u32::from(well.row(y)) | 1 << well.width()) << 1 | 1
}

#[inline(always)]
pub fn gaps(well: &Well, y: usize) -> usize {
    well.width() - well.row(y).count_ones() as usize
}

/// The highest holes by their neighbours and by the cells that cover them, and the highest rows by their gaps.
#[inline(always)]
pub fn holes(well: &Well, sensed: &mut Sensed) {
    const BY_NEIGHBOURS: usize = 3 * 256;
    const BY_COVER: usize = 4 * 8 * 2;
    const BY_ROW: usize = 3 * 8;
    let mut covered = 0;
    let mut above = 0;
    let mut seen = 0;
    let mut rows_with_holes = 0;
    let mut overhangs = 0;
    let mut transitions = 0;
    for (depth, (y, &row)) in well.rows().iter().enumerate().rev().enumerate() {
        let holes = covered & !row;
        // Under a roof, a shaft is one hole to dig out, however deep. Only its mouth is described.
        let mouths = holes & (above | if gaps(well, y) > 1 { u16::MAX } else { 0 });
        for x in bits(mouths).take(HOLES_SEEN - seen) {
            let below = if y == 0 { 7 } else { walled(well, y - 1) >> x & 7 };
            let level = walled(well, y) >> x;
            let around = (walled(well, y + 1) >> x & 7) << 5 | below << 2 | level >> 1 & 2 | level & 1;
            sensed.mark((gaps(well, y) - 1).min(2) * 256 + around as usize);
            let cover = (usize::from(well.heights()[x]) - y - 2).min(7);
            let sky = !(covered | row) & well.full_row();
            let is_open = (sky << 1 | sky >> 1) >> x & 1;
            sensed.mark(BY_NEIGHBOURS + (rows_with_holes.min(3) * 8 + cover) * 2 + usize::from(is_open));
            seen += 1;
        }
        if depth < ROWS_SEEN {
            let pattern = (holes.count_ones() as usize).min(2) * 8 + (gaps(well, y) - 1).min(7);
            sensed.mark(BY_NEIGHBOURS + BY_COVER + depth * BY_ROW + pattern);
        }
        rows_with_holes += usize::from(mouths != 0);
        overhangs += (above & !row).count_ones();
        transitions += ((walled(well, y) ^ walled(well, y) >> 1).count_ones() - 3) / 2;
        covered |= row;
        above = row;
    }
    sensed.field += BY_NEIGHBOURS + BY_COVER + ROWS_SEEN * BY_ROW;
    sensed.counts = [well.holes(), overhangs, transitions, rows_with_holes as u32].map(|count| count as i16);
}

/// The rows that wait for an upright I, and in a low well the cells, which say whether it could be emptied.
#[inline(always)]
pub fn shaft(well: &Well, sensed: &mut Sensed) {
    let floor = well.heights().iter().copied().min().map_or(0, usize::from);
    let ready = (floor..well.top()).take_while(|&y| gaps(well, y) == 1).count().min(8);
    let missing = (floor..floor + 4).map(|y| gaps(well, y)).sum::<usize>() - 4;
    sensed.one_hot(ready, 9);
    sensed.one_hot(missing, 16);
    let cells = well.cells() as usize;
    sensed.one_hot(if well.top() <= 4 { cells } else { usize::MAX }, 4 * well.width() + 1);
}
