//! The best that any player can do in a well that throws rows away, by value iteration.

use foldhash::{HashMap, HashMapExt};

use crate::{
    base::{Result, Stop},
    game::{Randomizer, Rules},
};

/// Larger games are left unsolved.
const MOST_DROPS: usize = 2_000_000;
const MOST_SWEEPS: u64 = 1_000;

/// Every well that play can reach, the empty one first, and where each drop leads.
struct Mdp {
    /// The chance of each piece.
    odds: Vec<f64>,
    /// For each well and each piece, where its run of `drops` ends.
    ends: Vec<usize>,
    /// The well that follows, and the rows thrown away.
    drops: Vec<(u32, u8)>,
}

impl Mdp {
    fn explore(rules: &Rules, stop: &Stop) -> Result<Option<Self>> {
        let total: f64 = rules.pieces.iter().map(|piece| piece.weight).sum();
        let odds = rules.pieces.iter().map(|piece| piece.weight / total).collect();
        let mut mdp = Self { odds, ends: Vec::new(), drops: Vec::new() };
        let (mut wells, mut numbers) = (vec![Vec::new()], HashMap::<Vec<u16>, u32>::new());
        numbers.insert(Vec::new(), 0);
        while let Some(rows) = wells.get(mdp.wells()) {
            stop.check()?;
            let well = rules.empty_well().with_rows(rows);
            for piece in 0..rules.pieces.len() as u8 {
                for pose in rules.drops(&well, piece) {
                    let mut after = well;
                    let discarded = rules.land(&mut after, pose).discarded;
                    let number = numbers.get(after.rows()).copied().unwrap_or_else(|| {
                        numbers.insert(after.rows().into(), wells.len() as u32);
                        wells.push(after.rows().into());
                        wells.len() as u32 - 1
                    });
                    mdp.drops.push((number, discarded));
                }
                mdp.ends.push(mdp.drops.len());
            }
            // Every well has as many drops as any other, so a game too large shows early.
            if wells.len() * (mdp.drops.len() / mdp.wells()) > MOST_DROPS {
                return Ok(None);
            }
        }
        Ok(Some(mdp))
    }

    fn wells(&self) -> usize {
        self.ends.len() / self.odds.len()
    }

    /// From each well's least expected cost over some pieces, that over one piece more.
    fn sweep(&self, costs: &[f64]) -> Vec<f64> {
        let mut start = 0;
        let mut cheapest = |end: usize| {
            let drops = &self.drops[std::mem::replace(&mut start, end)..end];
            drops.iter().map(|&(next, rows)| f64::from(rows) + costs[next as usize]).fold(f64::INFINITY, f64::min)
        };
        let expected = |ends: &[usize]| ends.iter().zip(&self.odds).map(|(&end, odds)| odds * cheapest(end)).sum();
        self.ends.chunks(self.odds.len()).map(expected).collect()
    }
}

/// The fewest rows that a player can expect to throw away in a game of `pieces` pieces. `None` if
/// the game is too large, or if more than the well and the current piece bears on it.
pub fn least_overflow(rules: &Rules, pieces: u64, stop: &Stop) -> Result<Option<f64>> {
    if rules.randomizer != Randomizer::Weighted || rules.hold || rules.previews > 0 {
        return Ok(None);
    }
    let Some(mdp) = Mdp::explore(rules, stop)? else { return Ok(None) };
    let mut costs = vec![0.0; mdp.wells()];
    for left in (0..pieces).rev().take(MOST_SWEEPS as usize) {
        stop.check()?;
        let next = mdp.sweep(&costs);
        // Each further piece costs between the least and the most that this one added to any well.
        let added = next.iter().zip(&costs).map(|(next, cost)| next - cost);
        let (least, most) = added.fold((f64::MAX, f64::MIN), |(low, high), added| (low.min(added), high.max(added)));
        if left == 0 || most - least < 1e-8 {
            return Ok(Some(next[0] + left as f64 * (least + most) / 2.0));
        }
        costs = next;
    }
    Ok(None)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::files::Source;

    fn solved(fields: &str, pieces: u64) -> Option<f64> {
        let rules = Source::new("rules", &format!("(overflow: \"discard\", {fields})")).parse().unwrap();
        least_overflow(&rules, pieces, &Stop::default()).unwrap()
    }

    #[test]
    fn small_games_have_the_answers_worked_out_on_paper() {
        let block = r###"(letter: "O", shape: "##/##")"###;
        assert_eq!(solved(&format!("width: 4, height: 2, pieces: [{block}]"), 100), Some(0.0));
        // Blocks never fill a row of three, so each after the first pushes two rows out.
        assert_eq!(solved(&format!("width: 3, height: 2, pieces: [{block}]"), 1_000_000), Some(1_999_998.0));
        // Of two pieces, only two blocks overflow, and they come 9 times in 16.
        let mixed =
            r###"width: 3, height: 2, pieces: [(letter: "O", shape: "##/##", weight: 3), (letter: "A", shape: "#")]"###;
        assert_eq!(solved(mixed, 2), Some(2.0 * 9.0 / 16.0));
    }

    #[test]
    fn a_game_too_large_or_with_more_to_know_is_left_unsolved() {
        assert_eq!(solved("width: 10, height: 20", 100), None);
        assert_eq!(solved("width: 4, height: 2, previews: 1", 100), None);
    }
}
