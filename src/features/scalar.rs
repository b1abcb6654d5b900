//! The definition of every feature, cell by cell. It is written to be read: play uses `lanes`.

use super::Feature;
use crate::game::{Landing, Pose, Rules, Well};

/// What a placement leads to.
#[derive(Clone, Copy, Debug)]
pub struct Afterstate {
    pub well: Well,
    pub landing: Landing,
    landing_height: f32,
}

impl Afterstate {
    #[inline(always)]
    pub fn new(rules: &Rules, before: &Well, pose: Pose) -> Self {
        let mut well = *before;
        let landing = rules.land(&mut well, pose);
        Self { well, landing, landing_height: f32::from(pose.row) + f32::from(rules.shape(pose).height - 1) / 2.0 }
    }

    pub fn values(&self, feature: Feature) -> impl Iterator<Item = f32> {
        (0..feature.count(self.well.width())).map(move |column| self.value(feature, column))
    }

    /// `column` matters only to the features that have a value for each.
    pub fn value(&self, feature: Feature, column: usize) -> f32 {
        let well = &self.well;
        let width = well.width();
        let top = well.top();
        let height = |x: usize| usize::from(well.heights()[x]);
        let step = |x: usize| height(x).abs_diff(height(x + 1));
        let cells = || (0..top).flat_map(|y| (0..width).map(move |x| (x, y)));
        let empty = |x: usize, y: usize| !well.filled(x, y);
        let hole = |x: usize, y: usize| empty(x, y) && y < height(x);
        // Counts columns from the left wall, which is 0.
        let walled = |x: usize, y: usize| x == 0 || x > width || well.filled(x - 1, y);
        let count = match feature {
            Feature::LandingHeight => return self.landing_height,
            Feature::Lines => self.landing.lines.into(),
            Feature::ErodedCells => usize::from(self.landing.lines * self.landing.cleared_cells),
            Feature::RowTransitions => {
                let changes = |y| (0..=width).filter(|&x| walled(x, y) != walled(x + 1, y)).count();
                (0..top).map(changes).sum::<usize>() + 2 * well.height().saturating_sub(top)
            }
            Feature::ColumnTransitions => {
                let changes = |x| (0..=top).filter(|&y| well.filled(x, y) != (y == 0 || well.filled(x, y - 1))).count();
                (0..width).map(changes).sum()
            }
            Feature::Holes => cells().filter(|&(x, y)| hole(x, y)).count(),
            Feature::CumulativeWells => {
                let shafts = cells().filter(|&(x, y)| empty(x, y) && walled(x, y) && walled(x + 2, y));
                shafts.map(|(x, y)| (0..=y).rev().take_while(|&below| empty(x, below)).count()).sum()
            }
            Feature::HoleDepth => cells().filter(|&(x, y)| !empty(x, y) && (0..y).any(|below| empty(x, below))).count(),
            Feature::RowsWithHoles => (0..top).filter(|&y| (0..width).any(|x| hole(x, y))).count(),
            Feature::Diversity => {
                (0..5).filter(|rise| (1..width).any(|x| height(x) + 2 == height(x - 1) + rise)).count()
            }
            Feature::MaxHeight => top,
            Feature::MinHeight => (0..width).map(height).min().unwrap_or(0),
            Feature::TotalHeight => (0..width).map(height).sum(),
            Feature::Bumpiness => (0..width - 1).map(step).sum(),
            Feature::Overhangs => cells().filter(|&(x, y)| empty(x, y) && well.filled(x, y + 1)).count(),
            Feature::Heights => height(column),
            Feature::HeightSteps => step(column),
            Feature::DeepWells => {
                let beside = |x: usize| well.heights().get(x).map_or(usize::MAX, |&height| height.into());
                (0..width).map(|x| beside(x.wrapping_sub(1)).min(beside(x + 1)).saturating_sub(height(x) + 1)).sum()
            }
            Feature::RightHeight => height(width - 1),
            Feature::LeftHeight => height(0),
            Feature::LeftHalf => (0..width / 2).map(height).sum(),
            Feature::Four => usize::from(self.landing.lines >= 4),
            Feature::SmallClear => {
                if self.landing.lines < 4 {
                    self.landing.lines.into()
                } else {
                    0
                }
            }
            Feature::StackBumpiness => (0..width - 2).map(step).sum(),
            Feature::ReadyRows => (0..top).filter(|&y| is_ready(well, y)).count().min(4),
        };
        count as f32
    }
}

/// Whether a row lacks only its rightmost cell, and a long bar could fall into that.
pub(super) fn is_ready(well: &Well, y: usize) -> bool {
    well.row(y) == well.full_row() >> 1 && y >= well.heights()[well.width() - 1].into()
}
