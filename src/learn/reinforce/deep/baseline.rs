//! The points that usually remain at each line of a game, from what practice scored and how often it lost.

use serde::{Deserialize, Serialize};

use crate::game::{Game, Rules, Status, Tally};

const STRETCH: u64 = 10;
/// A player that loses at once would see nothing at stake, so a line is never taken to be riskier than this.
const WORST_RISK: f64 = 0.1;
/// The sittings that count are about a twentieth of those so far, within these limits.
const MEMORY: (f64, f64) = (5.0, 200.0);

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Stretch {
    points: f64,
    lines: f64,
    losses: f64,
}

/// What happened in each ten lines of the game.
#[derive(Clone, Serialize, Deserialize)]
pub struct Stretches {
    each: Vec<Stretch>,
    sittings: u32,
}

fn last_line(rules: &Rules) -> u64 {
    rules.timing.last_line.unwrap_or(0)
}

impl Stretches {
    pub fn new(rules: &Rules) -> Self {
        Self { each: vec![Stretch::default(); last_line(rules).div_ceil(STRETCH) as usize], sittings: 0 }
    }

    pub fn fits(&self, rules: &Rules) -> bool {
        self.each.len() == Self::new(rules).each.len()
    }

    /// Counts one move.
    pub fn count(&mut self, before: &Tally, after: &Game) {
        let stretch = &mut self.each[(before.lines / STRETCH) as usize];
        stretch.points += (after.tally.score - before.score) as f64;
        stretch.lines += (after.tally.lines - before.lines) as f64;
        stretch.losses += f64::from(after.status == Status::Lost);
    }

    /// Adds one sitting's games, and lets the earlier ones fade.
    pub fn take_in<'a>(&mut self, parts: impl Iterator<Item = &'a Self>) {
        let kept = 1.0 - 1.0 / (f64::from(self.sittings) / 20.0).clamp(MEMORY.0, MEMORY.1);
        self.sittings = self.sittings.saturating_add(1);
        for Stretch { points, lines, losses } in &mut self.each {
            [points, lines, losses].into_iter().for_each(|sum| *sum *= kept);
        }
        for (sum, more) in parts.flat_map(|part| part.each.iter().enumerate()) {
            let sum = &mut self.each[sum];
            *sum = Stretch {
                points: sum.points + more.points,
                lines: sum.lines + more.lines,
                losses: sum.losses + more.losses,
            };
        }
    }

    /// For each number of lines before the last.
    pub fn baseline(&self, rules: &Rules) -> Vec<f32> {
        let mut baseline = vec![0.0; last_line(rules) as usize];
        let mut to_come = 0.0;
        for (line, slot) in baseline.iter_mut().enumerate().rev() {
            let Stretch { points, lines, losses } = self.each[line / STRETCH as usize];
            let single = rules.points_at(&rules.timing, 1, line as u64) as f64;
            let risk = (losses / (lines + losses).max(1.0)).min(WORST_RISK);
            to_come = (1.0 - risk) * (single.max(points / lines.max(1.0)) + to_come);
            *slot = to_come.round() as f32;
        }
        baseline
    }
}
