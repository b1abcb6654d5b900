//! The shape of the stack on either side of a falling piece, from the columns' heights alone.

use crate::game::{MAX_WIDTH, Well};

/// By the steps from each column to the next, left to right.
pub const GROUND_SHAPES: [&str; 15] = [
    "any column",
    "two down",
    "down",
    "flat",
    "up",
    "two up",
    "down, down",
    "down, flat",
    "down, up",
    "flat, down",
    "flat, flat",
    "flat, up",
    "up, down",
    "up, flat",
    "up, up",
];
/// A liking of 1 makes up for this many rows of height.
const ROWS_PER_LIKING: f32 = 4.0;
/// Ground that is this far over the mean height has no appeal, unless it is liked.
const HIGHEST: f32 = 3.0;

/// The appeal of the best ground that lies left of each column, and of the best from each column on.
#[derive(Clone, Copy, Default)]
pub struct Ground {
    pub left_of: [f32; MAX_WIDTH + 1],
    pub from: [f32; MAX_WIDTH + 1],
}

impl Ground {
    /// Ground appeals the more, the lower it lies and the more its shape is liked.
    pub fn new(well: &Well, likings: &[f32; GROUND_SHAPES.len()]) -> Self {
        let heights = well.heights();
        let level = HIGHEST + well.total_height() as f32 / heights.len() as f32;
        let mut ground = Self::default();
        for first in 0..heights.len() {
            for stretch in (first + 1..=heights.len()).take(3).map(|end| &heights[first..end]) {
                let Some(shape) = shape(stretch) else { break };
                let lowest = stretch.iter().copied().fold(u8::MAX, u8::min);
                let appeal = (level - f32::from(lowest) + ROWS_PER_LIKING * likings[shape]) / 4.0;
                let end = first + stretch.len();
                ground.left_of[end] = ground.left_of[end].max(appeal);
                ground.from[first] = ground.from[first].max(appeal);
            }
        }
        for x in 0..heights.len() {
            let mirrored = heights.len() - x;
            ground.left_of[x + 1] = ground.left_of[x + 1].max(ground.left_of[x]);
            ground.from[mirrored - 1] = ground.from[mirrored - 1].max(ground.from[mirrored]);
        }
        ground
    }
}

/// Its place in [`GROUND_SHAPES`].
fn shape(heights: &[u8]) -> Option<usize> {
    let step = |x: usize, steepest: u8| {
        (heights[x + 1] + steepest).checked_sub(heights[x]).filter(|&step| step <= 2 * steepest).map(usize::from)
    };
    Some(match heights.len() {
        1 => 0,
        2 => 1 + step(0, 2)?,
        _ => 6 + 3 * step(0, 1)? + step(1, 1)?,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{rules, well};

    #[test]
    fn each_shape_has_its_name() {
        let name = |heights: &[u8]| shape(heights).map(|shape| GROUND_SHAPES[shape]);
        let names = [&[4, 2][..], &[2, 3], &[1, 0, 1], &[0, 1, 1], &[5, 5, 4], &[0, 3], &[0, 0, 2]].map(name);
        let expected = ["two down", "up", "down, up", "up, flat", "flat, down"].map(Some);
        assert_eq!(names[..], [&expected[..], &[None, None]].concat());
    }

    #[test]
    fn a_liked_shape_outweighs_lower_ground_on_its_own_side_only() {
        let well = well(&rules("keypress"), &["#.##......", "####.#####"]);
        let mut likings = [0.0; 15];
        likings[GROUND_SHAPES.iter().position(|&shape| shape == "flat, flat").unwrap()] = 1.0;
        let ground = Ground::new(&well, &likings);
        // The mean height is 1.2, the lowest column 0, and the flat stretch 1 high from column 5 on.
        let appeal = |rows: f32| (4.2 + rows) / 4.0;
        let found = [ground.left_of[4], ground.left_of[7], ground.left_of[8], ground.from[7], ground.from[8]];
        for (found, rows) in found.into_iter().zip([-1.0, 0.0, 3.0, 3.0, -1.0]) {
            assert!((found - appeal(rows)).abs() < 1e-6, "{found} against {}", appeal(rows));
        }
    }
}
