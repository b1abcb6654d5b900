use super::{
    PieceShape,
    shape::{MARGIN, parse_row, row_text},
};
use crate::{
    base::{Error, Result, files::Source},
    require,
};

pub const MAX_WIDTH: usize = 16;
/// The tallest well, with room for a piece above it.
pub const MAX_ROWS: usize = 64;

/// The settled cells. Columns count from 0 at the left, and rows from 0 at the floor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(C, align(32))]
pub struct Well {
    /// One bit a cell, bit 0 at the left.
    rows: [u16; MAX_ROWS],
    heights: [u8; MAX_WIDTH],
    cells: u16,
    top: u8,
    width: u8,
    height: u8,
}

/// What a piece did when it came to rest.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Landing {
    pub lines: u8,
    /// Bit `y` is set if the piece's own row `y` was cleared.
    pub cleared: u8,
    /// The piece's own cells in the cleared rows.
    pub cleared_cells: u8,
    /// Rows thrown away to keep the stack in the well.
    pub discarded: u8,
    /// Rows of garbage that rose after it.
    pub raised: u8,
}

impl Well {
    /// In cells.
    #[inline]
    pub fn width(&self) -> usize {
        self.width.into()
    }

    /// In cells, hidden rows included.
    #[inline]
    pub fn height(&self) -> usize {
        self.height.into()
    }

    /// For each column, the rows up to its highest cell.
    #[inline]
    pub fn heights(&self) -> &[u8] {
        &self.heights[..self.width()]
    }

    /// Empty cells with a filled one anywhere above.
    #[inline]
    pub fn holes(&self) -> u32 {
        self.total_height() - self.cells()
    }

    /// False outside the well.
    pub fn filled(&self, x: usize, y: usize) -> bool {
        x < MAX_WIDTH && self.rows.get(y).is_some_and(|row| row >> x & 1 == 1)
    }
}

impl Well {
    pub(crate) fn new(width: u8, height: u8) -> Self {
        Self { rows: [0; MAX_ROWS], heights: [0; MAX_WIDTH], cells: 0, top: 0, width, height }
    }

    /// A well of this size that holds `rows`, from the floor up.
    pub(crate) fn with_rows(&self, rows: &[u16]) -> Self {
        let mut well = Self::new(self.width, self.height);
        for (slot, row) in well.rows.iter_mut().zip(rows) {
            *slot = row & self.full_row();
        }
        well.cells = well.rows.iter().map(|row| row.count_ones() as u16).sum();
        well.top = rows.len() as u8;
        well.measure();
        well
    }

    #[inline(always)]
    pub(crate) fn mirrored_row(row: u16, width: usize) -> u16 {
        row.reverse_bits() >> (MAX_WIDTH - width)
    }

    /// Left and right change places.
    #[inline(always)]
    pub(crate) fn mirrored(mut self) -> Self {
        let width = self.width();
        for row in &mut self.rows[..self.top.into()] {
            *row = Self::mirrored_row(*row, width);
        }
        self.heights[..width].reverse();
        self
    }

    /// A well of this size that holds the rows of a board file, top first.
    pub(crate) fn with_board(&self, board: &Source) -> Result<Self> {
        let mut rows = Vec::new();
        let text = board.text.replace("\r\n", "\n");
        for (line, number) in text.split(['\n', '\r']).zip(1..).filter(|(line, _)| !line.trim().is_empty()) {
            let row = self.board_row(line).map_err(|error| board.blame_line(number, error))?;
            if row != 0 || !rows.is_empty() {
                rows.push(row);
            }
            if rows.len() > self.height() {
                let error = Error::Input(format!("the board is higher than the well's {} rows", self.height));
                return Err(board.blame_line(number, error));
            }
        }
        rows.reverse();
        Ok(self.with_rows(&rows))
    }

    fn board_row(&self, line: &str) -> Result<u16> {
        let (row, width) = parse_row(line, MAX_WIDTH)?;
        require!(width == self.width(), "the row has {width} cells, but the well is {} wide", self.width);
        require!(row != self.full_row(), "the row is full, so it would have been cleared");
        Ok(row)
    }

    /// The occupied rows, top first.
    pub(crate) fn picture(&self) -> Vec<String> {
        self.rows().iter().rev().map(|&row| row_text(row, self.width())).collect()
    }

    /// The height of the stack.
    #[inline]
    pub(crate) fn top(&self) -> usize {
        self.top.into()
    }

    /// The occupied rows, from the floor up.
    #[inline]
    pub(crate) fn rows(&self) -> &[u16] {
        &self.rows[..self.top()]
    }

    #[inline]
    pub(crate) fn row(&self, y: usize) -> u16 {
        self.rows[y % MAX_ROWS]
    }

    /// Every row, with zeros above the stack.
    #[inline]
    pub(crate) fn padded_rows(&self) -> &[u16; MAX_ROWS] {
        &self.rows
    }

    /// The heights, with zeros past the right wall.
    #[inline]
    pub(crate) fn padded_heights(&self) -> &[u8; MAX_WIDTH] {
        &self.heights
    }

    #[inline]
    pub(crate) fn total_height(&self) -> u32 {
        self.heights.iter().map(|&height| u32::from(height)).sum()
    }

    #[inline]
    pub(crate) fn cells(&self) -> u32 {
        self.cells.into()
    }

    #[inline]
    pub(crate) fn full_row(&self) -> u16 {
        u16::MAX >> (16 - self.width)
    }

    /// Whether the shape is clear of the walls, the floor and the stack. The sky is open.
    #[inline]
    pub(crate) fn has_room(&self, shape: &PieceShape, column: i32, row: i32) -> bool {
        let inside = column >= 0 && row >= 0 && column + i32::from(shape.width) <= self.width.into();
        inside && shape.rows().iter().zip(row as usize..).all(|(bits, y)| self.row(y) & bits << column == 0)
    }

    /// The row where the shape comes to rest when it falls straight from above the stack.
    #[inline]
    pub(crate) fn resting_row(&self, shape: &PieceShape, column: u8) -> u8 {
        let under = self.heights[column.into()..].iter().zip(shape.bottoms);
        under.map(|(height, bottom)| height.saturating_sub(bottom)).max().unwrap_or(0)
    }

    /// Adds the shape's cells and clears the rows that it fills.
    #[inline(always)]
    pub(crate) fn land(&mut self, shape: &PieceShape, column: u8, row: u8) -> Landing {
        let full = self.full_row();
        // Whole vectors are written, in the places that the next move reads them from. To read a
        // vector that was just written in parts stalls the CPU.
        let first = if usize::from(row) + shape.rows.len() <= MARGIN {
            0
        } else {
            std::hint::cold_path();
            usize::from(row).min(MAX_ROWS - MARGIN)
        };
        let cells = &shape.sliding_rows[MARGIN + first - usize::from(row)..][..MARGIN];
        let mut rows = [0; MARGIN];
        let mut clears = false;
        for y in 0..MARGIN {
            rows[y] = self.rows[first + y] | cells[y] << column;
            clears |= rows[y] == full;
        }
        self.rows[first..][..MARGIN].copy_from_slice(&rows);
        let tops = &shape.sliding_tops[MARGIN - usize::from(column)..][..MAX_WIDTH];
        let mut heights = self.heights;
        for x in 0..MAX_WIDTH {
            heights[x] = (heights[x] as i8).max(tops[x] + row as i8) as u8;
        }
        self.heights = heights;
        self.top = self.top.max(row + shape.height);
        self.cells += u16::from(shape.size);
        if clears { self.clear(shape, row) } else { Landing::default() }
    }

    #[inline(always)]
    fn clear(&mut self, shape: &PieceShape, row: u8) -> Landing {
        let mut landing = Landing::default();
        for y in 0..shape.rows.len() {
            landing.cleared |= u8::from(self.row(usize::from(row) + y) == self.full_row()) << y;
        }
        let mut cleared = landing.cleared;
        let mut joined_gaps = 0;
        while cleared != 0 {
            let y = cleared.ilog2() as usize;
            let at = usize::from(row) + y;
            self.remove_row(at);
            joined_gaps |= if at == 0 { 0 } else { !(self.row(at) | self.row(at - 1)) & self.full_row() };
            landing.lines += 1;
            landing.cleared_cells += shape.rows[y].count_ones() as u8;
            cleared ^= 1 << y;
        }
        // Unless a hole has come to light, every column has sunk alike.
        if joined_gaps == 0 {
            let mut heights = self.heights;
            for height in &mut heights {
                *height = height.saturating_sub(landing.lines);
            }
            self.heights = heights;
        } else {
            self.measure();
        }
        landing
    }

    /// Throws bottom rows away until the stack is inside the well, and counts them.
    pub(super) fn discard_overflow(&mut self) -> u8 {
        let excess = self.top.saturating_sub(self.height);
        (0..excess).for_each(|_| self.remove_row(0));
        self.measure();
        excess
    }

    /// Pushes the stack up by a row that is full but for one hole.
    pub(super) fn raise(&mut self, hole: u8) {
        self.rows.copy_within(..MAX_ROWS - 1, 1);
        self.rows[0] = self.full_row() ^ 1 << hole;
        self.cells += u16::from(self.width) - 1;
        self.top += 1;
        let mut heights = self.heights;
        for (height, x) in heights.iter_mut().zip(0..) {
            *height += u8::from(x < self.width && (x != hole || *height > 0));
        }
        self.heights = heights;
    }

    #[inline(always)]
    fn remove_row(&mut self, y: usize) {
        self.cells -= self.rows[y].count_ones() as u16;
        // A copy of a fixed length is a few instructions, and the rows above the stack are all zero.
        match self.rows[y..].first_chunk_mut::<17>() {
            Some(near) if usize::from(self.top) <= y + 16 => near.copy_within(1.., 0),
            _ => self.rows.copy_within(y + 1..=self.top.into(), y),
        }
        self.top -= 1;
    }

    /// Brings `heights` and `top` into line with the rows.
    #[inline(never)]
    fn measure(&mut self) {
        const COLUMNS: [u16; MAX_WIDTH] = [1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768];
        let (mut heights, mut covered) = ([0u16; MAX_WIDTH], 0);
        for row in self.rows().iter().rev() {
            covered |= row;
            heights = std::array::from_fn(|x| heights[x] + u16::from(covered & COLUMNS[x] == COLUMNS[x]));
        }
        self.heights = heights.map(|height| height as u8);
        while self.top > 0 && self.row(self.top() - 1) == 0 {
            self.top -= 1;
        }
    }
}

impl Well {
    /// The summed heights of the left half's columns, and of the right's. A middle column is in neither.
    #[inline(always)]
    pub(crate) fn halves(&self) -> [u32; 2] {
        // Every lock counts this, so the bytes are added within one number.
        const EVEN: u64 = 0x00ff_00ff_00ff_00ff;
        let sum =
            |bytes: u64| (((bytes & EVEN) + (bytes >> 8 & EVEN)).wrapping_mul(0x0001_0001_0001_0001) >> 48) as u32;
        let eight_from = |x: usize| self.heights[x..].first_chunk().copied().map_or(0, u64::from_le_bytes);
        let half = self.width() / 2;
        // Columns past the wall have no height.
        [sum(eight_from(0) << (64 - 8 * half)), sum(eight_from(self.width() - half))]
    }
}

#[cfg(test)]
mod tests {
    use super::{super::Drawing, *};

    fn well(rows: &[&str]) -> Well {
        Well::new(4, 8).with_board(&Source::new("board", &rows.join("\n"))).unwrap()
    }

    #[test]
    fn rows_that_are_not_adjacent_clear_together() {
        let mut landed = well(&["###.", "#.#.", "###."]);
        let upright_i = Drawing::try_from("#/#/#/#".to_string()).unwrap().shape();
        let landing = landed.land(&upright_i, 3, landed.resting_row(&upright_i, 3));
        assert_eq!((landing.lines, landing.cleared), (2, 0b101));
        assert_eq!(landed, well(&["...#", "#.##"]));
    }

    #[test]
    fn a_board_reads_the_same_however_it_was_typed() {
        assert_eq!(well(&["", "....\r", " t . . .\r", "", "T#z.\r", ""]), well(&["#...", "###."]));
    }

    #[test]
    fn a_bad_board_names_its_line() {
        for (text, cause) in [("#...\n##.", "3 cells"), ("#...\n####", "full"), ("#...\n#0..", "`0`")] {
            let message = Well::new(4, 8).with_board(&Source::new("b.txt", text)).unwrap_err().to_string();
            assert!(message.starts_with("b.txt, line 2") && message.contains(cause), "{message}");
        }
    }
}
