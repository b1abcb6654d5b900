use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{
    Drawing, DropBatch, Kicks, Movement, PieceShape, RuleBook, frames::Stencil, kicks::Tries, shape::lower_left,
};
use crate::{
    base::{Error, Result},
    require,
};

/// A piece as a rules file gives it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PieceSpec {
    /// One character, by which sequences name it.
    pub letter: String,
    /// Its shape as it appears.
    pub shape: Drawing,
    /// Its odds against the other pieces.
    #[serde(default = "one")]
    pub weight: f64,
    /// Its orientations outright, in place of the turns of `shape`. Empty columns drawn at the
    /// side of one must stay inside the well too.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub orientations: Vec<Drawing>,
    /// Under "frames" movement: its clockwise turns from the spawn on, each drawn in the square that it turns in.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub states: Vec<Drawing>,
    /// Under the "chain" randomizer: the odds of each piece after this one, which their weights multiply.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub next: Vec<f64>,
}

impl PieceSpec {
    pub fn new(letter: String, shape: Drawing) -> Self {
        Self { letter, shape, weight: 1.0, orientations: Vec::new(), states: Vec::new(), next: Vec::new() }
    }

    /// Its `states` as shapes and turns, and the side of their square.
    fn drawn_turns(&self) -> Result<(Vec<PieceShape>, Vec<QuarterTurn>, u8)> {
        let letter = &self.letter;
        require!(matches!(self.states.len(), 1 | 2 | 4), "piece {letter} must have 1, 2 or 4 states");
        let shapes: Vec<PieceShape> = self.states.iter().map(Drawing::shape).collect();
        require!(shapes[0] == self.shape.shape(), "the first state of piece {letter} must be its shape");
        let side = self.states[0].square().map_or(0, |(side, _)| side);
        let mut turns = Vec::new();
        for (state, rotation) in self.states.iter().zip(0..) {
            let square = state.square().filter(|&(own, _)| own == side);
            let Some((_, offset)) = square else {
                return Err(Error::Input(format!("the states of piece {letter} must be drawn in squares of one size")));
            };
            require!(
                shapes[rotation].size == shapes[0].size,
                "the states of piece {letter} must all have {} cells",
                shapes[0].size
            );
            require!(offset.0 <= 3, "a state of piece {letter} has more than 3 empty columns at its left");
            require!(
                !shapes[..rotation].contains(&shapes[rotation]),
                "two states of piece {letter} have the same shape"
            );
            turns.push(QuarterTurn { rotation: rotation as u8, offset, ..QuarterTurn::default() });
        }
        Ok((shapes, turns, side))
    }
}

fn one() -> f64 {
    1.0
}

/// One quarter turn: an orientation, and where it lies in the square that the piece turns in.
#[derive(Clone, Debug, Default)]
pub(super) struct QuarterTurn {
    pub rotation: u8,
    pub offset: (i8, i8),
    /// Its shape's cells, as (column, row).
    pub cells: Vec<(u8, u8)>,
    /// Clockwise, then anticlockwise.
    pub ways: [Way; 2],
}

/// The next turn in one direction, and the shifts of the pose that may take the piece there.
#[derive(Clone, Debug, Default)]
pub(super) struct Way {
    pub to: u8,
    pub tries: Tries,
}

/// A piece, worked out for one width of well.
#[derive(Clone, Debug)]
pub struct Piece {
    pub letter: char,
    /// Its distinct orientations, turning clockwise. A move's `rotation` indexes these.
    pub shapes: Vec<PieceShape>,
    /// For each orientation, the columns that its leftmost cell can be in.
    pub columns: Vec<Range<u8>>,
    pub(super) turns: Vec<QuarterTurn>,
    /// The side of the square that the piece turns in.
    pub(super) side: u8,
    /// Every drop.
    pub batches: Vec<DropBatch>,
    /// Only under "frames" movement.
    pub(super) stencil: Stencil,
}

impl Piece {
    pub(super) fn new(spec: &PieceSpec, book: &RuleBook) -> Result<Self> {
        let (well_width, counts_frames) = (book.width, book.movement == Movement::Frames);
        let Ok(letter) = spec.letter.parse::<char>() else {
            return Err(Error::Input(format!("a piece's letter must be one character, not `{}`", spec.letter)));
        };
        require!(!is_separator(letter), "`{letter}` parts the pieces of a sequence, so it cannot be a letter");
        require!((0.0..=1e6).contains(&spec.weight), "the weight of piece {letter} must be from 0 to 1,000,000");
        require!(spec.orientations.len() <= 4, "piece {letter} lists more than 4 orientations");

        let (mut shapes, mut turns) = if spec.orientations.is_empty() {
            quarter_turns(spec.shape.shape())
        } else {
            let listed = spec.orientations.iter().zip(0..);
            listed
                .map(|(drawing, rotation)| (drawing.shape(), QuarterTurn { rotation, ..QuarterTurn::default() }))
                .unzip()
        };
        let mut side = shapes.iter().map(|shape| shape.width.max(shape.height)).max().unwrap_or(0);
        if !spec.states.is_empty() {
            (shapes, turns, side) = spec.drawn_turns()?;
        }
        if counts_frames {
            // A shape has one place in its square, as on the cartridge.
            turns.truncate(shapes.len());
        }
        link(&mut turns, &shapes, side, book.kicks);
        let columns = shapes.iter().enumerate().map(|(rotation, shape)| {
            let (left, right) = spec.orientations.get(rotation).map_or((0, 0), Drawing::margins);
            left..(well_width + 1).saturating_sub(shape.width + right)
        });
        let columns: Vec<_> = columns.collect();
        let batches = DropBatch::pack(&shapes, &columns, well_width);
        require!(!batches.is_empty(), "piece {letter} does not fit a well {well_width} wide");
        let piece = Self { letter, shapes, columns, turns, side, batches, stencil: Stencil::default() };
        let fits_lanes = counts_frames && well_width <= super::frames::WIDEST;
        Ok(if fits_lanes { Self { stencil: Stencil::new(&piece), ..piece } } else { piece })
    }

    pub(super) fn answers_to(&self, letter: char) -> bool {
        self.letter.to_lowercase().eq(letter.to_lowercase())
    }
}

pub(super) fn is_separator(character: char) -> bool {
    character.is_whitespace() || character == ',' || character == ';'
}

/// Fills in each turn's cells and its ways to the turns on either side.
fn link(turns: &mut [QuarterTurn], shapes: &[PieceShape], side: u8, kicks: Kicks) {
    for from in 0..turns.len() {
        let way = |clockwise: bool| {
            let to = (from + if clockwise { 1 } else { turns.len() - 1 }) % turns.len();
            let old = turns[from].offset;
            let new = turns[to].offset;
            let tries = kicks.tries(side, from, clockwise).into_iter();
            Way { to: to as u8, tries: tries.map(|(x, y)| (x + new.0 - old.0, y + new.1 - old.1)).collect() }
        };
        turns[from].ways = [true, false].map(way);
        turns[from].cells =
            shapes[usize::from(turns[from].rotation)].cells().map(|(x, y)| (x as u8, y as u8)).collect();
    }
}

/// Turns the shape in the smallest square that holds it, which for tetrominoes is the usual box.
fn quarter_turns(first: PieceShape) -> (Vec<PieceShape>, Vec<QuarterTurn>) {
    let width = i32::from(first.width);
    let height = i32::from(first.height);
    let side = width.max(height);
    let left = (side - width) / 2;
    let bottom = (side - height + 1) / 2;
    let mut cells: Vec<_> = first.cells().map(|(x, y)| (x as i32 + left, y as i32 + bottom)).collect();
    let mut shapes = Vec::new();
    let mut turns = Vec::new();
    for _ in 0..4 {
        let shape = PieceShape::new(cells.iter().copied());
        let rotation = shapes.iter().position(|seen| *seen == shape).unwrap_or_else(|| {
            shapes.push(shape);
            shapes.len() - 1
        });
        let (x, y) = lower_left(cells.iter().copied());
        turns.push(QuarterTurn { rotation: rotation as u8, offset: (x as i8, y as i8), ..QuarterTurn::default() });
        cells = cells.into_iter().map(|(x, y)| (y, side - 1 - x)).collect();
    }
    (shapes, turns)
}
