//! Frames a second, which need not be a whole number.

use std::str::FromStr;

use crate::base::{Error, Result};

const MOST: f64 = 120.0;

/// So many frames in so many seconds. The fraction is exact, so that a long film does not drift.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FrameRate {
    pub(super) frames: u32,
    pub(super) seconds: u32,
}

impl FrameRate {
    pub fn per_second(self) -> f64 {
        f64::from(self.frames) / f64::from(self.seconds)
    }

    /// In seconds: when the frame with this number begins.
    pub fn time_of(self, frame: u64) -> f64 {
        (frame * u64::from(self.seconds)) as f64 / f64::from(self.frames)
    }
}

impl From<u32> for FrameRate {
    fn from(frames: u32) -> Self {
        Self { frames, seconds: 1 }
    }
}

impl FromStr for FrameRate {
    type Err = Error;

    /// A number or a fraction. Television's rates are taken as meant, so 29.97 is 30000/1001.
    fn from_str(text: &str) -> Result<Self> {
        let (above, below) = text.split_once('/').unwrap_or((text, "1"));
        let number = |text: &str| text.trim().parse::<f64>().ok();
        let rate = number(above).zip(number(below)).map(|(above, below)| above / below);
        let rate = rate.filter(|rate| (1.0..=MOST).contains(rate)).ok_or_else(|| {
            Error::input("frames a second must be from 1 to 120, written like 30, 29.97 or 30000/1001")
        })?;
        let television = [24, 30, 48, 60, 120].map(|whole| Self { frames: whole * 1_000, seconds: 1_001 });
        let over = |seconds: u32| Self { frames: (rate * f64::from(seconds)).round() as u32, seconds };
        let near = television.into_iter().find(|it| (it.per_second() - rate).abs() < 0.005);
        let exact = || (1..1_000).map(over).find(|it| (it.per_second() - rate).abs() < 1e-9);
        Ok(near.or_else(exact).unwrap_or(over(1_000)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rate_is_an_exact_fraction() {
        for (text, frames, seconds) in [
            ("30", 30, 1),
            ("29.97", 30_000, 1_001),
            ("23.98", 24_000, 1_001),
            ("60000/1001", 60_000, 1_001),
            ("12.5", 25, 2),
            ("100/3", 100, 3),
        ] {
            assert_eq!(text.parse(), Ok(FrameRate { frames, seconds }), "{text}");
        }
        for text in ["0", "0.5", "121", "nan", "1/0", "fast", ""] {
            assert!(text.parse::<FrameRate>().is_err(), "{text}");
        }
    }
}
