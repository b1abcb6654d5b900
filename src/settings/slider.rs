//! Where a number lies on its slider, and which values are worth trying side by side.

use super::{Declaration, Kind, Range, Value};
use crate::base::maths;

/// A logarithmic slider that reaches 0 spans this factor, and gives this much of its length to 0 itself.
const SPAN: f64 = 1_000.0;
const ZERO: f64 = 0.04;
const TRIED: usize = 5;

#[derive(Clone, Copy)]
pub struct SliderScale {
    range: Range,
    /// The smallest value above 0, if the scale is logarithmic.
    smallest: Option<f64>,
}

impl SliderScale {
    pub fn share_of(self, number: f64) -> f64 {
        let (low, high) = self.range.slider;
        match self.smallest {
            None => (number.clamp(low, high) - low) / (high - low),
            Some(_) if number <= low => 0.0,
            Some(smallest) => {
                self.start()
                    + (1.0 - self.start()) * maths::ln(number.clamp(smallest, high) / smallest)
                        / maths::ln(high / smallest)
            }
        }
    }

    /// Rounded to two digits, so that what is logged is what is shown.
    pub fn number_at(self, share: f64) -> f64 {
        let (low, high) = self.range.slider;
        let exact = match self.smallest {
            None => low + (high - low) * share,
            Some(_) if share < self.start() / 2.0 => low,
            Some(smallest) => {
                smallest * maths::powf(high / smallest, (share - self.start()).max(0.0) / (1.0 - self.start()))
            }
        };
        let rounded = format!("{exact:.1e}").parse().unwrap_or(exact).clamp(low, high);
        if self.range.whole { rounded.round() } else { rounded }
    }

    fn start(self) -> f64 {
        if self.range.slider.0 == 0.0 { ZERO } else { 0.0 }
    }
}

impl Declaration {
    /// Rates and wide ranges are logarithmic, since a step matters more among small values.
    pub(crate) fn slider_scale(&self) -> Option<SliderScale> {
        let Kind::Number { range, .. } = self.kind else { return None };
        let (low, high) = range.slider;
        let is_rate = low == 0.0 && range.rate;
        let smallest = if is_rate { Some(high / SPAN) } else { (low > 0.0 && high >= 20.0 * low).then_some(low) };
        Some(SliderScale { range, smallest })
    }

    /// The value as the heading of a column.
    pub(crate) fn label(&self, value: &Value) -> String {
        match value {
            Value::Flag(on) => if *on { "on" } else { "off" }.into(),
            _ => self.show(value),
        }
    }

    /// Up to five values, spread over its slider or taken from its choices. `current` is one of them.
    pub(crate) fn values_to_try(&self, current: &Value) -> Vec<Value> {
        let mut values: Vec<Value> = match (self.kind, self.slider_scale().zip(current.number())) {
            (_, Some((scale, current))) => {
                let last = (TRIED - 1) as f64;
                let nearest = (scale.share_of(current) * last).round() as usize;
                let number =
                    |place: usize| if place == nearest { current } else { scale.number_at(place as f64 / last) };
                (0..TRIED).map(number).map(Value::Number).collect()
            }
            (Kind::Flag { .. }, _) => vec![Value::Flag(false), Value::Flag(true)],
            (Kind::Choice { options, .. }, _) => {
                options.iter().take(TRIED).map(|name| Value::Name((*name).into())).collect()
            }
            (Kind::Sizes { max, .. }, _) => {
                [1, 2, 4, 8, 16].map(|size: u32| Value::List(vec![Value::Number(size.min(max).into())])).into()
            }
            _ => return Vec::new(),
        };
        values.dedup();
        if !values.contains(current) {
            values.pop();
            values.insert(0, current.clone());
        }
        values
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::settings::Setting;

    #[test]
    fn a_rate_is_logarithmic_and_reaches_zero() {
        let rate = Setting::share("rate", 0.0).declared();
        let scale = rate.slider_scale().unwrap();
        assert_eq!([0.0, 0.04, 0.36, 0.68, 1.0].map(|share| scale.number_at(share)), [0.0, 0.001, 0.01, 0.1, 1.0]);
        assert!([0.0, 0.002, 0.015, 0.5].iter().all(|&rate| scale.number_at(scale.share_of(rate)) == rate));
        assert_eq!(rate.values_to_try(&Value::Number(0.015)), [0.0, 0.0045, 0.015, 0.17, 1.0].map(Value::Number));
    }
}
