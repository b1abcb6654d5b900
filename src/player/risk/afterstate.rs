//! What the risk network sees of the well that a drop leaves.

use serde::{Deserialize, Serialize};

use crate::{
    base::names::Choice,
    features::Feature,
    game::{MAX_ROWS, MAX_WIDTH, Well},
    net::deep::{Architecture, Batch},
    player::reasons::InputRun,
};

/// The features among the inputs. All are the same in a mirror.
pub const COUNTED: [Feature; 7] = [
    Feature::RowTransitions,
    Feature::ColumnTransitions,
    Feature::Holes,
    Feature::CumulativeWells,
    Feature::HoleDepth,
    Feature::RowsWithHoles,
    Feature::Diversity,
];
/// One count is an input of this size.
pub const UNIT: f32 = 0.125;
/// Steps between neighbouring columns are told apart up to this many rows.
const STEEPEST: i32 = 3;
const STEPS: usize = 2 * STEEPEST as usize + 1;
/// A row's holes are told apart up to this many.
const MOST_HOLES: usize = 2;

/// Each of [`COUNTED`], from its value in an empty well and in steps of one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Counts(pub [i16; COUNTED.len()]);

impl Counts {
    #[inline(always)]
    pub fn new(well: &Well, features: [u16; COUNTED.len()]) -> Self {
        let mut counts = features.map(|count| count as i16);
        counts[0] = counts[0] / 2 - well.height() as i16;
        counts[1] = (counts[1] - well.width() as i16) / 2;
        Self(counts)
    }
}

/// Room for the inputs that are 1: two a column, one a row, and one a hole.
pub type Ones = [u16; 2 * MAX_WIDTH + MAX_ROWS + MAX_WIDTH * MAX_ROWS];
pub const NO_ONES: Ones = [0; _];

pub fn architecture(well: &Well, hidden: &[usize]) -> Architecture {
    let width = well.width();
    let height = well.height();
    let inputs = COUNTED.len() + width * (height + 1 + STEPS * STEPS) + height * width * (MOST_HOLES + 2);
    Architecture { width, height, convolutions: Vec::new(), inputs, layers: [hidden, &[1]].concat() }
}

/// The inputs in runs: first each of [`COUNTED`].
pub fn runs(well: &Well) -> Vec<InputRun> {
    let counted =
        COUNTED.iter().zip(1..).map(|(feature, end)| InputRun { label: feature.name(), about: feature.about(), end });
    let end = COUNTED.len() + well.width() * (well.height() + 1 + STEPS * STEPS);
    let skyline =
        InputRun { label: "the skyline", about: "Each column's height, and its steps to both neighbours.", end };
    let rows = InputRun { label: "the rows", about: "How full each row is, and where its holes are.", end: usize::MAX };
    counted.chain([skyline, rows]).collect()
}

/// For each column its height, and the steps to both neighbours as one pattern; for each row its
/// cells and its holes as one pattern; and the place of each hole.
#[inline(always)]
pub fn ones<'a>(well: &Well, room: &'a mut Ones) -> &'a [u16] {
    let width = well.width();
    let height = well.height();
    let heights = well.heights();
    let mut count = 0;
    let mut first = COUNTED.len();
    let mut set = |input: usize| {
        room[count] = input as u16;
        count += 1;
    };
    // A wall is as steep as can be.
    let mut left = 0;
    for (x, &column) in heights.iter().enumerate() {
        let rise = heights.get(x + 1).map_or(STEEPEST, |&next| i32::from(next) - i32::from(column));
        let right = (rise.clamp(-STEEPEST, STEEPEST) + STEEPEST) as usize;
        set(first + usize::from(column));
        set(first + height + 1 + left * STEPS + right);
        (left, first) = (right, first + height + 1 + STEPS * STEPS);
    }
    let mut covered = 0;
    for (y, &row) in well.rows().iter().enumerate().rev() {
        let first = first + y * width * (MOST_HOLES + 2);
        let mut holes = covered & !row;
        set(first + width * (1 + MOST_HOLES.min(holes.count_ones() as usize)) + row.count_ones() as usize);
        while holes != 0 {
            set(first + holes.trailing_zeros() as usize);
            holes &= holes - 1;
        }
        covered |= row;
    }
    &room[..count]
}

/// Adds the same inputs to a batch for the unrounded network.
pub fn write(well: &Well, Counts(counts): Counts, batch: &mut Batch) {
    batch.begin(&[]);
    for (input, count) in counts.into_iter().enumerate().filter(|(_, count)| *count != 0) {
        batch.add(input, f32::from(count) * UNIT);
    }
    ones(well, &mut { NO_ONES }).iter().for_each(|&input| batch.add(input.into(), 1.0));
}
