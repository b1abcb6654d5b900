//! The one mapping between values and places along an axis.

use std::ops::RangeInclusive;

use emath::{remap, remap_clamp};

#[derive(Clone, Debug)]
pub struct Scale {
    pub values: RangeInclusive<f64>,
    places: RangeInclusive<f64>,
}

impl Scale {
    /// The places may run backwards, as they do up a chart.
    pub fn new(values: RangeInclusive<impl Into<f64>>, places: impl Into<RangeInclusive<f32>>) -> Self {
        let (low, high) = values.into_inner();
        let (start, end) = places.into().into_inner();
        Self { values: low.into()..=high.into(), places: start.into()..=end.into() }
    }

    /// A value beyond an end is put at that end.
    pub fn place(&self, value: impl Into<f64>) -> f32 {
        remap_clamp(value.into(), self.values.clone(), self.places.clone()) as f32
    }

    pub fn value(&self, place: f32) -> f64 {
        remap(place.into(), self.places.clone(), self.values.clone())
    }

    /// How many ticks fit, if they are to be `gap` apart.
    pub fn room_for(&self, gap: f64) -> f64 {
        (self.places.end() - self.places.start()).abs() / gap
    }
}

/// The lowest and the highest.
pub fn range(values: impl Iterator<Item = f64>) -> (f64, f64) {
    values.fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), value| (low.min(value), high.max(value)))
}

/// Makes room for the ends of intervals, but not so much that those of a few seeds squash the data.
pub fn widened((low, high): (f64, f64), ends: impl Iterator<Item = f64>) -> (f64, f64) {
    let most = (high - low) / 2.0;
    range(ends.map(|end| end.clamp(low - most, high + most)).chain([low, high]))
}

/// At most about `count` evenly spaced round numbers from `low` to `high`.
pub fn round_numbers(low: f64, high: f64, count: f64) -> Vec<f64> {
    let rough = (high - low) / count.max(1.0);
    let power = 10f64.powf(rough.log10().floor());
    let Some(step) =
        [1.0, 2.0, 5.0, 10.0].map(|digit| digit * power).into_iter().find(|step| *step >= rough && *step > 0.0)
    else {
        return Vec::new();
    };
    (0..100).map(|index| ((low / step).ceil() + f64::from(index)) * step).take_while(|value| *value <= high).collect()
}
