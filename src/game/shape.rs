use serde::{Deserialize, Serialize};

use crate::{
    base::{Error, Result},
    require,
};

pub const MAX_PIECE_SIZE: usize = 5;
pub(super) const MARGIN: usize = 16;

/// Reads one row of a picture: `.` is empty, `#` or a letter is filled. Bit 0 is the leftmost cell.
pub(super) fn parse_row(text: &str, max_width: usize) -> Result<(u16, usize)> {
    let mut bits = 0;
    let mut width = 0;
    for cell in text.chars().filter(|cell| !cell.is_whitespace()) {
        require!(width < max_width, "the row has more than {max_width} cells");
        require!(
            cell == '.' || cell == '#' || cell.is_alphabetic(),
            "`{}` is not a cell: write `.` for empty, and `#` or a letter for filled",
            cell.escape_debug()
        );
        bits |= u16::from(cell != '.') << width;
        width += 1;
    }
    Ok((bits, width))
}

pub(super) fn row_text(bits: u16, width: usize) -> String {
    (0..width).map(|x| if bits >> x & 1 == 1 { '#' } else { '.' }).collect()
}

/// A piece as users draw it: rows from the top, parted by `/` or line breaks, such as `.#./###`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Drawing {
    /// From the top.
    rows: Vec<u16>,
    width: usize,
}

impl Drawing {
    pub fn shape(&self) -> PieceShape {
        let rows = self.rows.iter().rev().zip(0..);
        PieceShape::new(
            rows.flat_map(|(row, y)| (0..self.width as i32).filter(move |x| row >> x & 1 == 1).map(move |x| (x, y))),
        )
    }

    /// The side of the drawing if it is a square, and the empty columns and rows at its lower left.
    pub(super) fn square(&self) -> Option<(u8, (i8, i8))> {
        let below = self.rows.iter().rev().take_while(|&&row| row == 0).count();
        (self.rows.len() == self.width).then_some((self.width as u8, (self.margins().0 as i8, below as i8)))
    }

    /// The empty columns drawn to the left and to the right of the cells.
    pub(super) fn margins(&self) -> (u8, u8) {
        let columns = self.rows.iter().fold(0, |all, row| all | row);
        (columns.trailing_zeros() as u8, (self.width - 1 - columns.ilog2() as usize) as u8)
    }
}

impl TryFrom<String> for Drawing {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        let lines = text.split(['/', '\n', '\r']).filter(|line| !line.trim().is_empty());
        let rows = lines.take(MAX_PIECE_SIZE + 1).map(|line| parse_row(line, MAX_PIECE_SIZE));
        let rows = rows.collect::<Result<Vec<_>>>().map_err(|error| error.at("in a piece of at most 5x5"))?;
        require!(rows.len() <= MAX_PIECE_SIZE, "a piece is at most 5x5, and this one has more than 5 rows");
        require!(rows.iter().any(|(bits, _)| *bits != 0), "a piece needs at least one filled cell");
        let width = rows[0].1;
        require!(rows.iter().all(|row| row.1 == width), "the rows of the piece `{}` differ in length", text.trim());
        let drawing = Self { rows: rows.into_iter().map(|row| row.0).collect(), width };
        let shape = drawing.shape();
        let columns = shape.rows().iter().fold(0u16, |all, row| all | row);
        let gapless = !shape.rows().contains(&0) && columns.count_ones() == u32::from(shape.width);
        require!(gapless, "the piece `{}` has an empty row or column through its middle", text.trim());
        Ok(drawing)
    }
}

impl From<Drawing> for String {
    fn from(drawing: Drawing) -> Self {
        drawing.rows.iter().map(|&row| row_text(row, drawing.width)).collect::<Vec<_>>().join("/")
    }
}

/// One orientation of a piece, cut to its cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PieceShape {
    /// From the bottom; bit 0 is the leftmost column.
    pub(super) rows: [u16; MAX_PIECE_SIZE],
    /// For each column, the row of its lowest cell.
    pub(super) bottoms: [u8; MAX_PIECE_SIZE],
    /// `rows`, and each column's rows up to its highest cell, with [`MARGIN`] empty places before them and
    /// more after. Sixteen in a run, from the right start, line up with those of the well.
    pub(super) sliding_rows: [u16; 2 * MARGIN],
    pub(super) sliding_tops: [i8; 2 * MARGIN],
    pub width: u8,
    pub height: u8,
    pub size: u8,
}

impl PieceShape {
    pub(super) fn new(cells: impl Iterator<Item = (i32, i32)> + Clone) -> Self {
        let (left, bottom) = lower_left(cells.clone());
        let mut shape = Self {
            rows: [0; 5],
            bottoms: [u8::MAX; 5],
            sliding_rows: [0; _],
            sliding_tops: [i8::MIN; _],
            width: 0,
            height: 0,
            size: 0,
        };

        for (x, y) in cells.map(|(x, y)| ((x - left) as usize, (y - bottom) as u8)) {
            shape.rows[usize::from(y)] |= 1 << x;
            shape.bottoms[x] = shape.bottoms[x].min(y);
            shape.sliding_rows[MARGIN + usize::from(y)] |= 1 << x;
            shape.sliding_tops[MARGIN + x] = shape.sliding_tops[MARGIN + x].max(y as i8 + 1);
            shape.width = shape.width.max(x as u8 + 1);
            shape.height = shape.height.max(y + 1);
            shape.size += 1;
        }
        shape
    }

    /// From the bottom; bit 0 is the leftmost column.
    pub fn rows(&self) -> &[u16] {
        &self.rows[..self.height.into()]
    }

    /// As (column, row).
    pub fn cells(&self) -> impl Iterator<Item = (usize, usize)> + Clone {
        let rows = self.rows().iter().enumerate();
        rows.flat_map(|(y, row)| (0..MAX_PIECE_SIZE).filter(move |x| row >> x & 1 == 1).map(move |x| (x, y)))
    }
}

pub(super) fn lower_left(cells: impl Iterator<Item = (i32, i32)>) -> (i32, i32) {
    cells.fold((i32::MAX, i32::MAX), |(left, bottom), (x, y)| (left.min(x), bottom.min(y)))
}
