use serde::{Deserialize, Serialize};

use super::{Afterstate, Feature};
use crate::{
    base::{Result, names::Choice},
    game::Well,
    require,
};

/// The features that a player looks at, in order.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Inputs {
    pub features: Vec<Feature>,
    /// Whether each is divided by its bound, to lie in 0..1.
    #[serde(default)]
    pub scaled: bool,
}

impl Inputs {
    /// How many numbers they come to in a well this wide.
    pub fn count(&self, width: usize) -> usize {
        self.features.iter().map(|feature| feature.count(width)).sum()
    }

    /// Refuses a well in which they do not come to the `expected` count.
    pub fn check(&self, expected: usize, width: usize) -> Result<()> {
        let count = self.count(width);
        require!(count > 0, "a player needs at least one feature");
        require!(
            count == expected,
            "this player has weights for {expected} inputs, but in a well {width} wide its features give {count}"
        );
        Ok(())
    }

    pub fn labels(&self, width: usize) -> Vec<String> {
        let label = |feature: Feature, column: usize| match feature {
            Feature::Heights => format!("height {column}"),
            Feature::HeightSteps => format!("step {column}"),
            _ => feature.label(),
        };
        self.each(width).map(|(feature, column)| label(feature, column)).collect()
    }

    /// Replaces the contents of `values`.
    pub fn read(&self, afterstate: &Afterstate, values: &mut Vec<f32>) {
        let value = |(feature, column)| afterstate.value(feature, column) * self.scale(feature, &afterstate.well);
        values.clear();
        values.extend(self.each(afterstate.well.width()).map(value));
    }

    /// Each number's feature and column.
    pub fn each(&self, width: usize) -> impl Iterator<Item = (Feature, usize)> {
        self.features.iter().flat_map(move |&feature| (0..feature.count(width)).map(move |column| (feature, column)))
    }

    pub(super) fn scale(&self, feature: Feature, well: &Well) -> f32 {
        if self.scaled { 1.0 / feature.bound(well.width(), well.height()) as f32 } else { 1.0 }
    }
}
