//! Numbers that describe a placement. `scalar` defines them; `lanes` computes the same numbers for
//! sixteen drops at once, and `nearby` gets most of them with less work.

mod ground;
mod inputs;
mod keys;
mod lanes;
mod meaning;
mod nearby;
mod reader;
mod scalar;
mod skyline;
mod tallies;
#[cfg(test)]
mod tests;
mod touchdown;

pub use ground::GROUND_SHAPES;
pub use inputs::Inputs;
pub use keys::{KeyFeatures, KeyInput, LandingCache};
pub use lanes::{AfterstateBatch, floats, widened};
pub use reader::{MOST_READ, Reader};
pub use scalar::Afterstate;
pub use touchdown::Touchdown;

crate::choices! {
    /// A number that describes a placement. Those of the well are taken after lines clear.
    /// `docs/rules.md` defines each.
    #[non_exhaustive]
    pub enum Feature as "feature" {
        Lines = "lines",
        LandingHeight = "landing_height",
        ErodedCells = "eroded_cells",
        RowTransitions = "row_transitions",
        ColumnTransitions = "column_transitions",
        Holes = "holes",
        CumulativeWells = "cumulative_wells",
        HoleDepth = "hole_depth",
        RowsWithHoles = "rows_with_holes",
        Diversity = "diversity" as "step variety",
        MaxHeight = "max_height",
        MinHeight = "min_height",
        TotalHeight = "total_height",
        Bumpiness = "bumpiness",
        Overhangs = "overhangs",
        Heights = "heights",
        HeightSteps = "height_steps",
        DeepWells = "deep_wells",
        RightHeight = "right_height",
        LeftHeight = "left_height",
        LeftHalf = "left_half",
        Four = "four" as "four at once",
        SmallClear = "small_clear",
        StackBumpiness = "stack_bumpiness",
        ReadyRows = "ready_rows",
    }
}

impl Feature {
    const COUNT: usize = <Self as crate::base::names::Choice>::ALL.len();

    /// How many numbers it gives in a well this wide.
    #[inline]
    pub(crate) fn count(self, width: usize) -> usize {
        match self {
            Self::Heights => width,
            Self::HeightSteps => width - 1,
            _ => 1,
        }
    }

    /// It is always a whole multiple of this.
    #[inline(always)]
    pub(crate) fn unit(self) -> f32 {
        if self == Self::LandingHeight { 0.5 } else { 1.0 }
    }

    /// A bound on its value with pieces of tetromino size, for scaling to 0..1.
    fn bound(self, width: usize, height: usize) -> usize {
        match self {
            Self::Four => 1,
            Self::SmallClear => 3,
            Self::Lines | Self::ReadyRows => 4,
            Self::ErodedCells => 16,
            Self::Diversity => 5,
            Self::LandingHeight
            | Self::RowsWithHoles
            | Self::MaxHeight
            | Self::MinHeight
            | Self::RightHeight
            | Self::LeftHeight
            | Self::Heights
            | Self::HeightSteps => height,
            Self::RowTransitions | Self::ColumnTransitions => (width + 1) * (height + 1),
            Self::Holes
            | Self::HoleDepth
            | Self::TotalHeight
            | Self::Bumpiness
            | Self::StackBumpiness
            | Self::Overhangs => width * height,
            Self::LeftHalf => width / 2 * height,
            Self::DeepWells => width.div_ceil(2) * height,
            Self::CumulativeWells => width.div_ceil(2) * height * (height + 1) / 2,
        }
    }
}
