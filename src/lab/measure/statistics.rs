//! Means and their 95% intervals.
//!
//! Student's interval assumes a bell curve, and the results of games are nothing like one. Most games are short
//! and a few are very long, or most reach the cap and a few are lost, or most clear nothing. A small sample
//! often has none of the few, so each end of Student's interval is moved out to allow for them.

use statrs::distribution::{ChiSquared, ContinuousCDF, StudentsT};

pub use crate::base::numbers::quantile;
use crate::base::{maths, numbers::measure};

/// What a sample may have missed on one side of its mean.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Tail {
    /// For a long tail, the mean against which the margin is judged. Otherwise zero.
    scale: f64,
    /// How far from the mean lies a kind of result that may not have come up at all.
    unseen: f64,
}

impl Tail {
    /// The distance from the mean to this end of the interval.
    fn reach(self, margin: f64, chance_unseen: f64) -> f64 {
        // A sample that misses a long tail has too low a mean, and too low a spread with it.
        let stretch = if self.scale > 0.0 { margin / self.scale } else { 0.0 };
        margin * (1.0 + stretch) + self.unseen * chance_unseen
    }
}

/// A mean, and how well it is known.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub mean: f64,
    pub variance: f64,
    pub samples: u64,
    floor: f64,
    below: Tail,
    above: Tail,
}

impl Estimate {
    /// With fewer, luck can hide all the spread.
    pub const FEWEST_TO_JUDGE: u64 = 5;

    fn new(mean: f64, variance: f64, samples: u64) -> Self {
        Self { mean, variance, samples, floor: f64::NEG_INFINITY, below: Tail::default(), above: Tail::default() }
    }

    /// With Student's plain interval.
    pub fn of(values: &[f64]) -> Self {
        let count = values.len() as f64;
        let mean = values.iter().sum::<f64>() / count;
        let variance = values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / (count - 1.0);
        Self::new(mean, variance, values.len() as u64)
    }

    /// The same, from the sum of whole numbers and the sum of their squares.
    pub fn of_sums(sum: i128, squares: i128, samples: u64) -> Self {
        let count = i128::from(samples);
        let variance = (count * squares - sum * sum) as f64 / (count * (count - 1)) as f64;
        Self::new(sum as f64 / samples.max(1) as f64, variance, samples)
    }

    /// For results that are never negative. `unit` is the least above zero, such as one line. `survived` is the
    /// share of the games that were cut off, where another like them might have been lost at once.
    pub fn never_negative(self, unit: f64, survived: f64) -> Self {
        let below = Tail { scale: 0.0, unseen: self.mean * survived };
        let above = Tail { scale: self.mean, unseen: 2.0 * unit };
        Self { floor: 0.0, below, above, ..self }
    }

    /// For the differences of paired results, `first` less `second`, which inherit the tails of both.
    pub fn between(self, first: Self, second: Self) -> Self {
        let tail = |own: Self, other: Self| Tail {
            // The long tail is that of the larger results. Those of equals cancel.
            scale: if own.mean > other.mean { own.above.scale } else { 0.0 },
            unseen: own.above.unseen + other.below.unseen,
        };
        Self { below: tail(second, first), above: tail(first, second), ..self }
    }

    /// The 95% interval, widened as Bonferroni does so that `among` of them all hold at once. One sample has none.
    pub fn interval(self, among: usize) -> Option<(f64, f64)> {
        let samples = self.samples as f64;
        let risk = 0.025 / among.max(1) as f64;
        let student = StudentsT::new(0.0, 1.0, samples - 1.0).ok()?;
        let margin = student.inverse_cdf(1.0 - risk) * (self.variance / samples).sqrt();
        // The likeliest that something can be, and yet plausibly not come up in this many samples.
        let chance_unseen = 1.0 - maths::powf(risk, 1.0 / samples);
        let low = self.mean - self.below.reach(margin, chance_unseen);
        Some((low.max(self.floor), self.mean + self.above.reach(margin, chance_unseen)))
    }

    /// Whether it is beyond doubt not zero, as one of `among` differences that were looked at.
    pub fn is_real(self, among: usize) -> bool {
        self.samples >= Self::FEWEST_TO_JUDGE && self.interval(among).is_some_and(|(low, high)| low > 0.0 || high < 0.0)
    }

    /// "12.3 (10.1 to 14.5)".
    pub fn show(self, among: usize) -> String {
        let range = self.interval(among).map(|(low, high)| format!(" ({} to {})", measure(low), measure(high)));
        measure(self.mean) + &range.unwrap_or_default()
    }
}

/// Wilson's 95% interval for a share.
pub fn interval_of_share(hits: u64, tries: u64) -> (f64, f64) {
    const Z: f64 = 1.959_964;
    let hits = hits as f64;
    let tries = tries as f64;
    let margin = Z * (hits * (tries - hits) / tries.max(1.0) + Z * Z / 4.0).sqrt();
    let end = |margin: f64| ((hits + Z * Z / 2.0 + margin) / (tries + Z * Z)).clamp(0.0, 1.0);
    (end(-margin), end(margin))
}

/// The ways to pick two of `count`.
pub fn pairs(count: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..count).flat_map(move |one| (one + 1..count).map(move |other| (one, other)))
}

/// The exact 95% interval for the amount between events that come at a steady rate, after `events`
/// of them in `amount`. With none, there is no upper end, and the lower is a one-sided 95% bound.
pub fn interval_between_events(amount: f64, events: u64) -> (f64, Option<f64>) {
    let bound =
        |events: u64, p: f64| ChiSquared::new(2.0 * events as f64).ok().map(|law| 2.0 * amount / law.inverse_cdf(p));
    let low = bound(events + 1, if events == 0 { 0.95 } else { 0.975 });
    (low.expect("there are degrees of freedom"), bound(events, 0.025))
}

#[cfg(test)]
mod tests {
    use rand::RngExt;
    use rand_distr::Exp1;

    use super::*;
    use crate::base::{Rng, Seed};

    /// Games that clear nothing, or else with `chance` an exponential number of lines, up to a cap.
    #[derive(Clone, Copy, Debug)]
    struct Law {
        chance: f64,
        scale: f64,
        cap: f64,
    }

    const EXPONENTIAL: Law = Law { chance: 1.0, scale: 5_000.0, cap: f64::INFINITY };
    const LAWS: [Law; 8] = [
        EXPONENTIAL,
        Law { cap: 10_000.0, ..EXPONENTIAL },
        Law { cap: 4_000.0, ..EXPONENTIAL },
        Law { cap: 1_000.0, ..EXPONENTIAL },
        Law { cap: 200.0, ..EXPONENTIAL },
        Law { chance: 0.5, scale: 2.0, ..EXPONENTIAL },
        Law { chance: 0.2, scale: 1.5, ..EXPONENTIAL },
        Law { chance: 0.02, scale: 0.5, ..EXPONENTIAL },
    ];

    impl Law {
        fn mean(self) -> f64 {
            self.chance * (-self.cap / self.scale).exp_m1() / (-1.0 / self.scale).exp_m1()
        }

        fn sample(self, games: usize, rng: &mut Rng) -> (Vec<f64>, Estimate) {
            let game = |_| {
                let lines = (self.scale * rng.sample::<f64, _>(Exp1)).ceil().min(self.cap);
                if rng.random_bool(self.chance) { lines } else { 0.0 }
            };
            let lines: Vec<f64> = (0..games).map(game).collect();
            let survived = lines.iter().filter(|&&lines| lines == self.cap).count() as f64 / games as f64;
            let estimate = Estimate::of(&lines).never_negative(1.0, survived);
            (lines, estimate)
        }
    }

    fn coverage(truth: f64, mut estimate: impl FnMut(&mut Rng) -> Estimate) -> f64 {
        const TRIALS: usize = 2_000;
        let mut rng = Seed(1).rng();
        let intervals = (0..TRIALS).map(|_| estimate(&mut rng).interval(1).unwrap());
        intervals.filter(|&(low, high)| (low..=high).contains(&truth)).count() as f64 / TRIALS as f64
    }

    #[test]
    fn intervals_hold_the_true_mean_from_five_games_up() {
        for law in LAWS {
            for games in [5, 7, 10, 20, 50, 100] {
                let held = coverage(law.mean(), |rng| law.sample(games, rng).1);
                assert!(held >= 0.93, "{held} with {games} games of {law:?}");
            }
        }
    }

    #[test]
    fn intervals_hold_the_true_difference_from_five_games_up() {
        for (one, other) in [(0, 0), (0, 2), (0, 6), (3, 3), (3, 4), (4, 7), (5, 6), (7, 7)] {
            for games in [5, 10, 30] {
                let held = coverage(LAWS[one].mean() - LAWS[other].mean(), |rng| {
                    let (ours, first) = LAWS[one].sample(games, rng);
                    let (theirs, second) = LAWS[other].sample(games, rng);
                    let gaps: Vec<f64> = ours.iter().zip(theirs).map(|(ours, theirs)| ours - theirs).collect();
                    Estimate::of(&gaps).between(first, second)
                });
                assert!(held >= 0.93, "{held} with {games} games of laws {one} and {other}");
            }
        }
    }

    #[test]
    fn intervals_agree_with_the_tables() {
        let (low, high) = interval_between_events(1.0, 10);
        assert!((1.0 / low - 18.39).abs() < 0.01 && (1.0 / high.unwrap() - 4.795).abs() < 0.01);
        let (low, high) = interval_between_events(1.0, 0);
        assert!((1.0 / low - 2.996).abs() < 0.01 && high.is_none());
    }

    #[test]
    fn a_difference_must_be_clearer_among_many() {
        // Student's own data on sleep: t = 4.06 with 9 degrees of freedom, p = 0.0028.
        let gain = Estimate::of(&[1.2, 2.4, 1.3, 1.3, 0.0, 1.0, 1.8, 0.8, 4.6, 1.4]);
        assert_eq!(gain.show(1), "1.58 (0.7 to 2.46)");
        assert!(gain.is_real(17) && !gain.is_real(18));
        assert!(!Estimate::of(&[1.0, 1.0]).is_real(1) && !Estimate::of(&[0.0; 9]).is_real(1));
        assert_eq!(Estimate::of(&[1.0]).interval(1), None);
    }

    #[test]
    fn quantiles_interpolate() {
        assert_eq!([0.0, 0.25, 1.0].map(|p| quantile(&[1.0, 2.0, 4.0], p)), [1.0, 1.5, 4.0]);
    }
}
