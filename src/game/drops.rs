//! A piece's drops laid out one to a lane, so that vector code can land them all at once.

use std::{cmp::Reverse, ops::Range};

use super::{MAX_PIECE_SIZE, MAX_WIDTH, PieceShape, Pose};

pub const LANES: usize = 16;
pub const NOWHERE: u16 = u16::MAX;
/// A byte shuffle looks up within one 16-byte block, which is eight lanes.
const BLOCK_BYTES: usize = 16;
const BLOCK_LANES: usize = 8;

type PerLane = [u16; LANES];

/// Up to sixteen drops of one piece. A lane that holds none has the place [`NOWHERE`].
#[derive(Clone, Debug, Default)]
#[repr(align(32))]
pub struct DropBatch {
    /// For each column of the piece: the well's column under it, the rows from its lowest cell up to the
    /// largest size of a piece, and 255 if the piece has a cell there at all.
    pub under: [PerLane; MAX_PIECE_SIZE],
    pub lifts: [PerLane; MAX_PIECE_SIZE],
    pub present: [PerLane; MAX_PIECE_SIZE],
    /// How many columns it has cells in.
    pub columns: PerLane,
    /// The holes that it makes on a flat floor, and the overhangs between its own cells.
    pub holes: PerLane,
    pub inner_overhangs: PerLane,
    pub height: PerLane,
    /// For each row of the piece: its cells, in place, and their number.
    pub rows: [PerLane; MAX_PIECE_SIZE],
    pub cells: [PerLane; MAX_PIECE_SIZE],
    /// Its cells in all.
    pub size: PerLane,
    /// For each column of the well, the piece's rows up to its highest cell there, or far below 0.
    pub tops: [[i16; LANES]; MAX_WIDTH],
    /// The least of those, and the steps between them.
    pub lowest_top: PerLane,
    pub inner_bumps: PerLane,
    /// Left and right.
    pub sides: [Side; 2],
    /// 2 to the power of the column: multiplying by it moves a row of the piece into place.
    pub shift: PerLane,
    /// For each block, the rows of the orientations in it from the bottom up, each run between zeros.
    pub patterns: [u8; 2 * BLOCK_BYTES],
    /// The number of cells in each of those rows.
    pub pattern_cells: [u8; 2 * BLOCK_BYTES],
    /// Where the lane's own rows start in its block of `patterns`.
    pub first_pattern: PerLane,
    /// The rotation and the column, with the low byte left for the row.
    pub place: PerLane,
    /// The greatest height and width of its pieces.
    pub tallest: u8,
    pub widest: u8,
    /// The lanes up to its last drop.
    pub used: u8,
}

/// Where a piece meets the column beside it.
#[derive(Clone, Debug, Default)]
#[repr(align(32))]
pub struct Side {
    /// That column, and 255 unless it is the wall.
    pub neighbour: PerLane,
    pub present: PerLane,
    /// The piece's rows up to its highest cell on this side.
    pub top: PerLane,
}

impl DropBatch {
    /// From a lane of `place` with the row in it.
    #[inline(always)]
    pub fn pose(piece: u8, place: u16) -> Pose {
        let [turn_and_column, row] = place.to_be_bytes();
        Pose { piece, rotation: turn_and_column >> 4, column: turn_and_column & 15, row }
    }

    pub(super) fn pack(shapes: &[PieceShape], columns: &[Range<u8>], width: u8) -> Vec<Self> {
        let mut batches: Vec<Self> = Vec::new();
        // Lanes are counted on from one batch to the next.
        let mut lane = 0usize;
        let mut first_pattern = 0;
        let mut free = 0;
        // Tallest first: the last batch is often nearly empty, and flat drops give it fewer rows to count.
        let mut orientations: Vec<_> = shapes.iter().zip(columns).enumerate().collect();
        orientations.sort_by_key(|(_, (shape, _))| Reverse(shape.height));
        for (rotation, (shape, columns)) in orientations {
            let bytes = usize::from(shape.height) + 1;
            for column in columns.clone() {
                let new_shape = column == columns.start;
                if new_shape && free + bytes > BLOCK_BYTES {
                    lane = lane.next_multiple_of(BLOCK_LANES);
                }
                if lane.is_multiple_of(BLOCK_LANES) {
                    (first_pattern, free) = (1, 1 + bytes);
                } else if new_shape {
                    (first_pattern, free) = (free, free + bytes);
                }
                batches.resize_with(lane / LANES + 1, || Self { place: [NOWHERE; LANES], ..Self::default() });
                batches[lane / LANES].fill(lane % LANES, shape, rotation as u8, column, first_pattern);
                batches[lane / LANES].outline(lane % LANES, column..column + shape.width, width);
                lane += 1;
            }
        }
        batches
    }

    fn fill(&mut self, lane: usize, shape: &PieceShape, rotation: u8, column: u8, first_pattern: usize) {
        self.tops.iter_mut().for_each(|tops| tops[lane] = i16::MIN);
        for x in 0..MAX_PIECE_SIZE {
            self.under[x][lane] = u16::from(column + (x as u8).min(shape.width - 1));
            let cells = shape.rows.iter().rev().fold(0u16, |cells, row| cells << 1 | row >> x & 1);
            if cells != 0 {
                self.lifts[x][lane] = MAX_PIECE_SIZE as u16 - u16::from(shape.bottoms[x]);
                self.present[x][lane] = 0xff;
                self.tops[usize::from(column) + x][lane] = cells.ilog2() as i16 + 1;
                self.columns[lane] += 1;
                self.holes[lane] += (cells.ilog2() + 1 - cells.count_ones()) as u16;
                self.inner_overhangs[lane] += (cells & !(cells << 1)).count_ones() as u16 - 1;
            }
        }
        let start = lane / BLOCK_LANES * BLOCK_BYTES + first_pattern;
        for (y, row) in shape.rows().iter().enumerate() {
            self.rows[y][lane] = row << column;
            self.cells[y][lane] = row.count_ones() as u16;
            self.patterns[start + y] = *row as u8;
            self.pattern_cells[start + y] = row.count_ones() as u8;
        }
        self.height[lane] = shape.height.into();
        self.size[lane] = shape.size.into();
        self.shift[lane] = 1 << column;
        self.first_pattern[lane] = first_pattern as u16;
        self.place[lane] = u16::from_be_bytes([rotation << 4 | column, 0]);
        self.used = lane as u8 + 1;
        self.tallest = self.tallest.max(shape.height);
        self.widest = self.widest.max(shape.width);
    }

    fn outline(&mut self, lane: usize, columns: Range<u8>, width: u8) {
        let tops: Vec<u16> = columns.clone().map(|x| self.tops[usize::from(x)][lane] as u16).collect();
        self.lowest_top[lane] = tops.iter().copied().min().unwrap_or(0);
        self.inner_bumps[lane] = tops.windows(2).map(|pair| pair[0].abs_diff(pair[1])).sum();
        let neighbours = [columns.start.checked_sub(1), Some(columns.end).filter(|&x| x < width)];
        for ((side, neighbour), top) in self.sides.iter_mut().zip(neighbours).zip([tops[0], tops[tops.len() - 1]]) {
            side.neighbour[lane] = neighbour.unwrap_or(0).into();
            side.present[lane] = if neighbour.is_some() { 0xff } else { 0 };
            side.top[lane] = top;
        }
    }
}
