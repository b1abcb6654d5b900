//! What each feature is, in words and in cells.

use super::{Afterstate, Feature, scalar::is_ready};
use crate::game::{Pose, Rules};

impl Feature {
    pub(crate) fn about(self) -> &'static str {
        match self {
            Self::Lines => "The rows that the piece clears.",
            Self::LandingHeight => "How high the middle of the piece comes to rest.",
            Self::ErodedCells => "The rows cleared, times the piece's own cells in them.",
            Self::RowTransitions => "Changes between filled and empty along the rows. The walls count as filled.",
            Self::ColumnTransitions => "Changes between filled and empty up the columns. The floor counts as filled.",
            Self::Holes => "Empty cells with a filled one somewhere above.",
            Self::CumulativeWells => {
                "Empty cells between two filled ones, each counted more the deeper the gap under it."
            }
            Self::HoleDepth => "Filled cells that lie over a hole, and so must be cleared to open it.",
            Self::RowsWithHoles => "The rows that hold at least one hole.",
            Self::Diversity => "How many of the steps from 2 down to 2 up occur between neighbouring columns.",
            Self::MaxHeight => "The height of the highest column.",
            Self::MinHeight => "The height of the lowest column.",
            Self::TotalHeight => "The heights of all the columns, added up.",
            Self::Bumpiness => "The steps between neighbouring columns, added up.",
            Self::Overhangs => "Empty cells directly under a filled one.",
            Self::Heights => "The height of this column.",
            Self::HeightSteps => "The step from this column to the next.",
            Self::DeepWells => "The rows by which columns lie more than one below both their neighbours.",
            Self::RightHeight => "The height of the rightmost column.",
            Self::LeftHeight => "The height of the leftmost column.",
            Self::LeftHalf => "The heights of the columns in the left half, added up.",
            Self::Four => "1 if the piece clears four rows at once, and otherwise 0.",
            Self::SmallClear => "The rows that the piece clears, if they are fewer than four.",
            Self::StackBumpiness => "The steps between neighbouring columns, leaving out the rightmost column.",
            Self::ReadyRows => "Up to four rows that a long bar would complete in the rightmost column.",
        }
    }

    /// The cells that it counts once a piece has landed, numbered as before any rows clear.
    pub(crate) fn cells(
        self,
        column: usize,
        rules: &Rules,
        pose: Pose,
        afterstate: &Afterstate,
    ) -> Vec<(usize, usize)> {
        let well = &afterstate.well;
        let width = well.width();
        let removed = afterstate.landing.rows_removed(pose);
        let is_cleared = |y: usize| (u64::from(afterstate.landing.cleared) << pose.row) >> y & 1 == 1;
        let height = |x: usize| usize::from(well.heights()[x]);
        let empty = |x: usize, y: usize| !well.filled(x, y);
        let solid = |x: usize, y: usize| x >= width || well.filled(x, y);
        let hole = |x: usize, y: usize| empty(x, y) && y < height(x);
        let in_step = |x: usize, y: usize, other: usize| other < width && (height(x)..height(other)).contains(&y);
        let lowest = (0..width).min_by_key(|&x| height(x)).unwrap_or(0);
        let counts = |x: usize, y: usize| match self {
            Self::Lines | Self::Four | Self::SmallClear | Self::LandingHeight | Self::ErodedCells => false,
            Self::RowTransitions => empty(x, y) && (solid(x.wrapping_sub(1), y) || solid(x + 1, y)),
            Self::ColumnTransitions => empty(x, y) && (y == 0 || well.filled(x, y - 1) || well.filled(x, y + 1)),
            Self::Holes => hole(x, y),
            Self::CumulativeWells => empty(x, y) && solid(x.wrapping_sub(1), y) && solid(x + 1, y) && y < well.top(),
            Self::HoleDepth => !empty(x, y) && (0..y).any(|below| empty(x, below)),
            Self::RowsWithHoles => (0..width).any(|x| hole(x, y)),
            Self::Diversity => y == height(x) && x + 1 < width && height(x).abs_diff(height(x + 1)) <= 2,
            Self::MaxHeight => y < height(x) && Some(x) == (0..width).find(|&x| height(x) == well.top()),
            Self::MinHeight => y < height(x) && x == lowest,
            Self::TotalHeight => y < height(x),
            Self::Bumpiness => in_step(x, y, x.wrapping_sub(1)) || in_step(x, y, x + 1),
            Self::Overhangs => empty(x, y) && well.filled(x, y + 1),
            Self::Heights => y < height(x) && x == column,
            Self::HeightSteps => (x == column && in_step(x, y, x + 1)) || (x == column + 1 && in_step(x, y, column)),
            Self::DeepWells => {
                y >= height(x)
                    && [x.wrapping_sub(1), x + 1].iter().all(|&other| other >= width || y + 1 < height(other))
            }
            Self::RightHeight => y < height(x) && x + 1 == width,
            Self::LeftHeight => y < height(x) && x == 0,
            Self::LeftHalf => y < height(x) && x < width / 2,
            Self::StackBumpiness => {
                x + 1 < width && (in_step(x, y, x.wrapping_sub(1)) || (x + 2 < width && in_step(x, y, x + 1)))
            }
            Self::ReadyRows => x + 1 == width && is_ready(well, y),
        };
        match self {
            Self::Four | Self::SmallClear if afterstate.value(self, 0) == 0.0 => Vec::new(),
            Self::Lines | Self::Four | Self::SmallClear => {
                (0..64).filter(|&y| is_cleared(y)).flat_map(|y| (0..width).map(move |x| (x, y))).collect()
            }
            Self::LandingHeight => rules.cells(pose).collect(),
            Self::ErodedCells => rules.cells(pose).filter(|&(_, y)| is_cleared(y)).collect(),
            _ => {
                let rows = (0..64).filter(|y| removed >> y & 1 == 0).enumerate().take(well.top() + 1);
                let cells = rows.flat_map(|(y, before)| (0..width).map(move |x| (x, y, before)));
                cells.filter(|&(x, y, _)| counts(x, y)).map(|(x, _, before)| (x, before)).collect()
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_feature_that_counts_cells_lights_as_many() {
        let rules = crate::testing::rules("classic");
        let well =
            crate::testing::well(&rules, &["##...#....", "#.#..##.#.", "#########.", "##.######.", "#.########"]);
        for pose in (0..7).flat_map(|piece| rules.drops(&well, piece)) {
            let after = Afterstate::new(&rules, &well, pose);
            for feature in [
                Feature::Holes,
                Feature::HoleDepth,
                Feature::Overhangs,
                Feature::TotalHeight,
                Feature::MaxHeight,
                Feature::MinHeight,
                Feature::RightHeight,
            ] {
                assert_eq!(feature.cells(0, &rules, pose, &after).len() as f32, after.value(feature, 0), "{feature:?}");
            }
        }
    }
}
