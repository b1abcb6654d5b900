//! What the duelist's network sees: small patterns of cells, each with an input of its own.

use crate::{
    game::{Game, MAX_WIDTH, Rules, Streak, Well},
    net::deep::{Architecture, Batch},
    player::{deep::bits, reasons::InputRun},
};

/// The pieces to come that the network is told of.
pub const QUEUE: usize = 4;
/// Inputs that are counts, and the size of one.
pub const COUNTS: usize = 4;
pub const UNIT: f32 = 0.125;
/// Steps between neighbouring columns are told apart up to this many rows.
const STEEPEST: i32 = 3;
const STEPS: usize = 2 * STEEPEST as usize + 1;
/// Holes and rows are described one by one from the top, up to this many.
const HOLES_SEEN: usize = 6;
const ROWS_SEEN: usize = 6;
/// Columns are told apart up to this many rows over the visible ones.
const OVERHEAD: usize = 3;
/// Six lengths of combo, with and without a back-to-back.
const STREAKS: usize = 12;

/// A position between two pieces, as far as it is known.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DuelInputs {
    pub streak: Streak,
    pub held: Option<u8>,
    /// The current piece first. Only `known` of them are meant.
    pub queue: [u8; 8],
    pub known: u8,
    pub well: Well,
}

/// The inputs that are not zero.
pub struct Sensed {
    pub counts: [i16; COUNTS],
    ones: [u16; 3 * MAX_WIDTH + 2 * HOLES_SEEN + ROWS_SEEN + QUEUE + 8],
    length: usize,
    /// The first input of the next field.
    field: usize,
}

impl Sensed {
    pub const NOTHING: Self = Self { counts: [0; _], ones: [0; _], length: 0, field: 0 };

    pub fn ones(&self) -> &[u16] {
        &self.ones[..self.length]
    }

    #[inline(always)]
    fn mark(&mut self, input: usize) {
        self.ones[self.length] = (self.field + input) as u16;
        self.length += 1;
    }

    #[inline(always)]
    fn one_hot(&mut self, input: usize, size: usize) {
        self.mark(input.min(size - 1));
        self.field += size;
    }
}

impl DuelInputs {
    pub fn of(rules: &Rules, game: &Game) -> Self {
        let mut position = Self { streak: game.streak, held: game.held, queue: [0; _], known: 0, well: game.well };
        for (slot, piece) in position.queue.iter_mut().zip([game.piece()].into_iter().chain(game.previews(rules))) {
            *slot = piece;
            position.known += 1;
        }
        position
    }

    pub fn architecture(rules: &Rules, hidden: &[usize]) -> Architecture {
        let mut sensed = Sensed::NOTHING;
        Self::of(rules, &Game::posed(rules, rules.empty_well(), 0)).sense(rules, &mut sensed);
        Architecture {
            width: rules.width.into(),
            height: rules.height.into(),
            convolutions: Vec::new(),
            inputs: sensed.field,
            layers: [hidden, &[1]].concat(),
        }
    }

    /// Its inputs in runs, in order.
    pub fn runs(rules: &Rules) -> Vec<InputRun> {
        let well = rules.empty_well();
        let mut sensed = Sensed { field: COUNTS, ..Sensed::NOTHING };
        let mut after = |sense: &dyn Fn(&mut Sensed)| {
            sense(&mut sensed);
            sensed.field
        };
        let runs = [
            ("holes", "How many holes and overhangs there are, and how broken the rows are.", COUNTS),
            (
                "the skyline",
                "Each column's height, and the shape of every four in a row.",
                after(&|it| skyline(&well, usize::from(rules.height) + OVERHEAD, it)),
            ),
            (
                "slots for a T",
                "The cells around each notch, and how nearly full its rows are.",
                after(&|it| notches(&well, it)),
            ),
            (
                "digging",
                "The highest holes, what covers them, and the gaps in the top rows.",
                after(&|it| holes(&well, it)),
            ),
            (
                "ready for an I",
                "The rows that wait for an upright I, and whether the well could be emptied.",
                after(&|it| shaft(&well, it)),
            ),
            ("its streak", "Whether a back-to-back or a combo is alive.", after(&|it| it.field += STREAKS)),
            ("the pieces", "The held piece, and those to come.", usize::MAX),
        ];
        runs.map(|(label, about, end)| InputRun { label, about, end }).into()
    }

    /// Adds an example for the unrounded network.
    pub fn write(&self, rules: &Rules, batch: &mut Batch) {
        let mut sensed = Sensed::NOTHING;
        self.sense(rules, &mut sensed);
        batch.begin(&[]);
        sensed.counts.iter().enumerate().for_each(|(input, &count)| batch.add(input, f32::from(count) * UNIT));
        sensed.ones().iter().for_each(|&input| batch.add(input.into(), 1.0));
    }

    #[inline(always)]
    pub fn sense(&self, rules: &Rules, sensed: &mut Sensed) {
        sensed.length = 0;
        sensed.field = COUNTS;
        let levels = usize::from(rules.height) + OVERHEAD;
        skyline(&self.well, levels, sensed);
        notches(&self.well, sensed);
        holes(&self.well, sensed);
        shaft(&self.well, sensed);
        sensed.one_hot(2 * usize::from(self.streak.combo.min(5)) + usize::from(self.streak.hard), STREAKS);
        let kinds = rules.pieces.len();
        sensed.one_hot(self.held.map_or(kinds, usize::from), kinds + 1);
        for (place, &piece) in self.queue[..QUEUE].iter().enumerate() {
            if place < self.known.into() {
                sensed.mark(piece.into());
            }
            sensed.field += kinds;
        }
    }
}

/// A row between its walls, so that the three cells around column `x` start at bit `x`.
#[inline(always)]
fn walled(well: &Well, y: usize) -> u32 {
    (u32::from(well.row(y)) | 1 << well.width()) << 1 | 1
}

#[inline(always)]
fn gaps(well: &Well, y: usize) -> usize {
    well.width() - well.row(y).count_ones() as usize
}

/// Each height, and each three steps in a row as one pattern. Mirror images of a place share their inputs.
#[inline(always)]
fn skyline(well: &Well, levels: usize, sensed: &mut Sensed) {
    let heights = well.heights();
    for &height in heights {
        sensed.one_hot(height.into(), levels);
    }
    sensed.one_hot(well.top(), levels);
    let places = heights.len() - 3;
    for (place, four) in heights.array_windows::<4>().enumerate() {
        let step =
            |x: usize| ((i32::from(four[x + 1]) - i32::from(four[x])).clamp(-STEEPEST, STEEPEST) + STEEPEST) as usize;
        let pattern = (step(0) * STEPS + step(1)) * STEPS + step(2);
        let mirrored = STEPS.pow(3) - 1 - ((step(2) * STEPS + step(1)) * STEPS + step(0));
        let from_right = places - 1 - place;
        sensed.mark(place.min(from_right) * STEPS.pow(3) + if place <= from_right { pattern } else { mirrored });
    }
    sensed.field += places.div_ceil(2) * STEPS.pow(3);
}

/// For each column that lies between two others: the cells beside the three over its top, and how nearly full
/// the lower two rows are. That is all that makes a slot for a T.
#[inline(always)]
fn notches(well: &Well, sensed: &mut Sensed) {
    for (x, &height) in well.heights().iter().enumerate() {
        let y = usize::from(height);
        let beside = |y: usize| (walled(well, y) >> x & 1 | walled(well, y) >> (x + 1) & 2) as usize;
        if beside(y) == 3 {
            let cells = beside(y + 1) << 2 | beside(y + 2);
            let missing = (gaps(well, y) - 1).min(3) * 6 + (gaps(well, y + 1) - 1).min(5);
            let at_wall = x == 0 || x + 1 == well.width();
            sensed.mark((usize::from(at_wall) * 16 + cells) * 24 + missing);
        }
    }
    sensed.field += 2 * 16 * 24;
}

/// The highest holes by their neighbours and by the cells that cover them, and the highest rows by their gaps.
#[inline(always)]
fn holes(well: &Well, sensed: &mut Sensed) {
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
fn shaft(well: &Well, sensed: &mut Sensed) {
    let floor = well.heights().iter().copied().min().map_or(0, usize::from);
    let ready = (floor..well.top()).take_while(|&y| gaps(well, y) == 1).count().min(8);
    let missing = (floor..floor + 4).map(|y| gaps(well, y)).sum::<usize>() - 4;
    sensed.one_hot(ready, 9);
    sensed.one_hot(missing, 16);
    let cells = well.cells() as usize;
    sensed.one_hot(if well.top() <= 4 { cells } else { usize::MAX }, 4 * well.width() + 1);
}
