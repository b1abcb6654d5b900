use fearless_simd::prelude::*;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{Afterstate, AfterstateBatch, Feature, Floats, floats, tallies::Bits};
use crate::{
    base::{
        Result,
        names::{self, Choice},
    },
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
            _ => names::spoken(feature.name()),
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

    fn scale(&self, feature: Feature, well: &Well) -> f32 {
        if self.scaled { 1.0 / feature.bound(well.width(), well.height()) as f32 } else { 1.0 }
    }
}

/// The twin of [`Inputs::read`] for sixteen drops, with all that can be worked out beforehand.
pub struct Reader<S: Simd> {
    /// Whether to count [`AfterstateBatch::USUAL`] together.
    usual: bool,
    /// The features and columns that take a pass each.
    others: SmallVec<[(Feature, u8); 16]>,
    /// What comes with the landing, then the usual ones, then the others.
    counts: SmallVec<[Bits<S>; 16]>,
    /// For each input, its place in `counts` and its factor.
    inputs: SmallVec<[(usize, f32); 16]>,
}

impl<S: Simd> Reader<S> {
    const LANDED: [Feature; 3] = [Feature::Lines, Feature::LandingHeight, Feature::ErodedCells];
    const SHARED: usize = Self::LANDED.len() + AfterstateBatch::<S>::USUAL.len();

    #[inline(always)]
    pub fn new(simd: S, inputs: &Inputs, well: &Well) -> Self {
        // The wells take more than half of the usual pass, so without them it does not pay.
        let usual = inputs.features.contains(&Feature::CumulativeWells);
        let mut reader = Self { usual, others: SmallVec::new(), counts: SmallVec::new(), inputs: SmallVec::new() };
        for (feature, column) in inputs.each(well.width()) {
            let mut shared = Self::LANDED.iter().chain(AfterstateBatch::<S>::USUAL.iter().filter(|_| usual));
            let place = shared.position(|&other| other == feature).unwrap_or_else(|| {
                reader.others.push((feature, column as u8));
                Self::SHARED + reader.others.len() - 1
            });
            reader.inputs.push((place, feature.unit() * inputs.scale(feature, well)));
        }
        reader.counts.resize(Self::SHARED + reader.others.len(), Bits::splat(simd, 0));
        reader
    }

    #[inline(always)]
    pub fn read(&mut self, lanes: &AfterstateBatch<S>) -> Reading<'_, S> {
        let counts = &mut self.counts[..];
        let (shared, rest) = counts.split_at_mut(Self::SHARED);
        shared[0] = lanes.count(Self::LANDED[0], 0);
        shared[1] = lanes.count(Self::LANDED[1], 0);
        shared[2] = lanes.count(Self::LANDED[2], 0);
        if self.usual {
            shared[Self::LANDED.len()..].copy_from_slice(&lanes.usual());
        }
        for (count, &(feature, column)) in rest.iter_mut().zip(&self.others) {
            *count = lanes.count(feature, column.into());
        }
        Reading { counts, inputs: self.inputs.iter() }
    }
}

/// The inputs in order. (An adapter with a closure might not be inlined.)
pub struct Reading<'a, S: Simd> {
    counts: &'a [Bits<S>],
    inputs: std::slice::Iter<'a, (usize, f32)>,
}

impl<S: Simd> Iterator for Reading<'_, S> {
    type Item = Floats<S>;

    #[inline(always)]
    fn next(&mut self) -> Option<Floats<S>> {
        let &(place, factor) = self.inputs.next()?;
        Some(floats(self.counts[place]) * factor)
    }
}
