//! What the duelist's network sees: small patterns of cells, each with an input of its own.

use crate::{
    game::{Game, Rules, Streak, Well},
    net::deep::{Architecture, Batch},
    player::{
        patterns::{COUNTS, Sensed, gaps, holes, shaft, walled},
        reasons::InputRun,
    },
};

/// The pieces to come that the network is told of.
pub const QUEUE: usize = 4;
/// Steps between neighbouring columns are told apart up to this many rows.
const STEEPEST: i32 = 3;
const STEPS: usize = 2 * STEEPEST as usize + 1;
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
        let mut sensed = Sensed::NOTHING;
        sensed.begin();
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
        sensed.write(batch);
    }

    #[inline(always)]
    pub fn sense(&self, rules: &Rules, sensed: &mut Sensed) {
        sensed.begin();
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
