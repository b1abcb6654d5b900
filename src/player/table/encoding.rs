//! The ways to reduce a well to a table's state.

use serde::{Deserialize, Serialize};

use crate::{base::Result, game::Well, require};

/// The steepest step between neighbouring columns that a contour tells apart.
const STEEPEST: i32 = 3;
/// The steps from -3 to 3.
pub const SLOPES: u32 = 2 * STEEPEST as u32 + 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Encoding {
    /// Every cell of a well this high.
    Well { height: u8 },
    /// The differences of neighbouring heights.
    Contour,
    /// The cells of the highest occupied rows.
    TopRows { rows: u8 },
}

impl Encoding {
    /// How many states there are at this width, if they fit in 32 bits.
    pub fn states(self, width: usize) -> Result<u64> {
        let (states, what) = match self {
            Self::Well { height } => (2f64.powi(i32::from(height) * width as i32), format!("a {width}x{height} well")),
            Self::Contour => (f64::from(SLOPES).powi(width as i32 - 1), format!("a contour {width} wide")),
            Self::TopRows { rows } => {
                (2f64.powi(i32::from(rows) * width as i32), format!("{rows} top_rows of {width} cells"))
            }
        };
        require!(states <= 2f64.powi(32), "{what} has more than the 2^32 states that a table can tell apart");
        Ok(states as u64)
    }

    /// The state of the well, or of its mirror image.
    #[inline(always)]
    pub fn state(self, well: &Well, flipped: bool) -> u32 {
        let rows = match self {
            Self::Contour if flipped => return contour(well.heights().iter().rev()),
            Self::Contour => return contour(well.heights()),
            Self::Well { .. } => well.rows(),
            Self::TopRows { rows } => &well.rows()[well.top().saturating_sub(rows.into())..],
        };
        pack(rows, well.width(), flipped)
    }
}

/// Rows side by side in one number, the lowest in the lowest bits.
#[inline(always)]
pub fn pack(rows: &[u16], width: usize, flipped: bool) -> u32 {
    let facing = |row: u16| if flipped { Well::mirrored_row(row, width) } else { row };
    rows.iter().rev().fold(0, |bits, &row| bits << width | u32::from(facing(row)))
}

/// The steps between neighbouring heights as the digits of one number, the leftmost first.
#[inline(always)]
pub fn contour<'a>(heights: impl IntoIterator<Item = &'a u8>) -> u32 {
    let mut heights = heights.into_iter().map(|&height| i32::from(height));
    let first = heights.next().unwrap_or(0);
    let append = |(state, left): (u32, i32), right: i32| {
        (state * SLOPES + ((right - left).clamp(-STEEPEST, STEEPEST) + STEEPEST) as u32, right)
    };
    heights.fold((0, first), append).0
}

/// The lowest heights that have this contour.
pub fn heights_of(state: u32, width: usize) -> Vec<u8> {
    let steps = (0..width as u32 - 1).rev().map(|place| (state / SLOPES.pow(place) % SLOPES) as i32 - STEEPEST);
    let mut heights = vec![0];
    steps.for_each(|step| heights.push(heights[heights.len() - 1] + step));
    let lowest = heights.iter().copied().min().unwrap_or(0);
    heights.iter().map(|height| (height - lowest) as u8).collect()
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::base::files::Source;

    fn well(rows: &[&str]) -> Well {
        Well::new(4, 8).with_board(&Source::new("board", &rows.join("\n"))).unwrap()
    }

    #[test]
    fn each_encoding_keeps_its_own_part_of_the_well() {
        let tower = well(&["#...", "#...", "#...", "#..#", "#.##"]);
        assert_eq!(Encoding::Well { height: 8 }.state(&tower, false), 0b0001_0001_0001_1001_1101);
        assert_eq!(Encoding::TopRows { rows: 4 }.state(&tower, false), 0b0001_0001_0001_1001);
        assert_eq!(Encoding::TopRows { rows: 1 }.state(&tower, true), 0b1000);
        assert_eq!(heights_of(Encoding::Contour.state(&tower, false), 4), [3, 0, 1, 2], "a drop of 5 counts as 3");
        assert_eq!(heights_of(Encoding::Contour.state(&tower, true), 4), [2, 1, 0, 3]);
    }

    #[test]
    fn width_four_has_343_contours_and_175_up_to_mirroring() {
        assert_eq!(Encoding::Contour.states(4), Ok(343));
        let folded = (0..343).map(|state| state.min(contour(heights_of(state, 4).iter().rev())));
        assert_eq!(folded.collect::<HashSet<_>>().len(), 175);
    }
}
