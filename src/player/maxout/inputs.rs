//! What maxout's network sees: the well in small patterns, and how soon the speed will change.

use crate::{
    game::{Rules, Timing, Well},
    net::deep::Architecture,
    player::{
        deep::bits,
        patterns::{COUNTS, Sensed, gaps, holes, shaft},
        reasons::InputRun,
    },
};

/// Steps between neighbouring columns are told apart up to this many rows.
const STEEPEST: i32 = 4;
const STEPS: usize = 2 * STEEPEST as usize + 1;
/// Rows over the lowest column, and rows with holes from the top, that are described one by one.
const LOW_ROWS: usize = 5;
const HOLED_ROWS: usize = 3;
/// So many lines before a change of speed, it starts to count them, and to build for the new speed.
const COUNTDOWN: u64 = 24;
const PREPARATION: u64 = 12;
/// The game is told apart in so many parts.
const PARTS: u64 = 22;

type Sense<'a> = &'a dyn Fn(&Well, &mut Sensed);

/// How far a game has come.
#[derive(Clone, Copy, Debug)]
pub struct Stage {
    /// Counted from the game's first speed.
    speed: usize,
    speeds: usize,
    lines_to_change: u64,
    part: usize,
}

impl Stage {
    /// The timing has a last line, and `lines` is short of it.
    pub fn at(timing: &Timing, lines: u64) -> Self {
        let last = timing.last_line.unwrap_or(u64::MAX);
        let (first, now) = (timing.speed_at(0), timing.speed_at(lines));
        let change = timing.gravity.get(now + 1).map_or(last, |&(level, _)| timing.lines_to_reach(level.into()));
        Self {
            speed: now - first,
            speeds: timing.speed_at(last - 1) + 1 - first,
            lines_to_change: change.min(last) - lines,
            part: (lines * PARTS / last) as usize,
        }
    }

    #[inline(always)]
    pub fn sense(self, rules: &Rules, well: &Well, sensed: &mut Sensed) {
        sensed.begin();
        self.heights(rules, well, sensed);
        steps(well, sensed);
        holes(well, sensed);
        holed_rows(well, sensed);
        shaft(well, sensed);
        low_rows(well, sensed);
        let countdown = (self.lines_to_change - 1).min(COUNTDOWN) as usize;
        sensed.one_hot(self.speed * (COUNTDOWN as usize + 1) + countdown, self.speeds * (COUNTDOWN as usize + 1));
        sensed.one_hot(self.part, PARTS as usize);
    }

    /// What the hands can reach depends on each column's height, and differs at each speed.
    #[inline(always)]
    fn heights(self, rules: &Rules, well: &Well, sensed: &mut Sensed) {
        let levels = usize::from(rules.height) + 1;
        let size = well.width() * levels;
        for is_on in [true, self.lines_to_change <= PREPARATION] {
            for (x, &height) in well.heights().iter().enumerate().filter(|_| is_on) {
                sensed.mark(self.speed * size + x * levels + usize::from(height).min(levels - 1));
            }
            sensed.field += self.speeds * size;
        }
    }

    pub fn architecture(self, rules: &Rules, hidden: &[usize]) -> Architecture {
        let mut sensed = Sensed::NOTHING;
        self.sense(rules, &rules.empty_well(), &mut sensed);
        Architecture {
            width: rules.width.into(),
            height: rules.height.into(),
            convolutions: Vec::new(),
            inputs: sensed.field,
            layers: [hidden, &[rules.pieces.len()]].concat(),
        }
    }

    /// Its inputs in runs, in order.
    pub fn runs(self, rules: &Rules) -> Vec<InputRun> {
        let well = rules.empty_well();
        let mut sensed = Sensed::NOTHING;
        sensed.begin();
        let mut after = |parts: &[Sense]| {
            parts.iter().for_each(|sense| sense(&well, &mut sensed));
            sensed.field
        };
        let runs = [
            ("holes", "How many holes and overhangs there are, and how broken the rows are.", COUNTS),
            ("heights", "Each column's height, at this speed.", after(&[&|well, it| self.heights(rules, well, it)])),
            ("the surface", "The steps on both sides of each column.", after(&[&steps])),
            ("digging", "The highest holes, and what covers them.", after(&[&holes, &holed_rows])),
            (
                "ready for an I",
                "How nearly the lowest open rows are ready for an upright I.",
                after(&[&shaft, &low_rows]),
            ),
            ("the lines so far", "How far the game has come, and how soon it gets faster.", usize::MAX),
        ];
        runs.map(|(label, about, end)| InputRun { label, about, end }).into()
    }
}

#[inline(always)]
fn steps(well: &Well, sensed: &mut Sensed) {
    for &[left, own, right] in well.heights().array_windows() {
        let step = |other: u8| ((i32::from(other) - i32::from(own)).clamp(-STEEPEST, STEEPEST) + STEEPEST) as usize;
        sensed.one_hot(step(left) * STEPS + step(right), STEPS * STEPS);
    }
}

/// The column of the first hole in each of the highest rows that have one.
#[inline(always)]
fn holed_rows(well: &Well, sensed: &mut Sensed) {
    if well.holes() > 0 {
        let (mut covered, mut seen) = (0, 0);
        for &row in well.rows().iter().rev() {
            if let Some(x) = bits(covered & !row).next().filter(|_| seen < HOLED_ROWS) {
                sensed.mark(seen * well.width() + x);
                seen += 1;
            }
            covered |= row;
        }
    }
    sensed.field += HOLED_ROWS * well.width();
}

#[inline(always)]
fn low_rows(well: &Well, sensed: &mut Sensed) {
    let floor = well.heights().iter().copied().min().map_or(0, usize::from);
    for y in floor..floor + LOW_ROWS {
        sensed.one_hot(gaps(well, y) - 1, well.width());
    }
}
