//! The last round of a generation's tournament, played again to be shown.

use rayon::prelude::*;

use super::{
    Still,
    played_generation::{MOST_STILLS, runs},
};
use crate::{
    base::{Result, Seed, Stop, numbers::spread},
    game::DuelResult,
    lab::{RunRecord, lineage::Population},
    learn::{GAMES, Stream, Tournament},
    play::DuelPlayback,
};

/// Where a player fights.
#[derive(Clone, Copy, Debug)]
pub struct Board {
    /// Twice the board's number from the top, plus the player's side.
    pub seat: usize,
    /// The two sides, by their places in the population.
    pub sides: [usize; 2],
    pub seed: Seed,
}

/// Each duel with its sides, from the top board down.
pub(super) struct Round(Vec<([usize; 2], DuelPlayback)>);

impl Round {
    /// If `population` is only a sample, they play a tournament of their own.
    pub fn last(record: &RunRecord, population: &Population, stop: &Stop) -> Result<Self> {
        let rules = &record.experiment.rules_of(&population.judging);
        let entrants: Vec<_> = population.individuals.iter().map(|(_, individual)| individual).collect();
        let seed = Stream::Games.of(record.luck(population.step, 0)).child(population.step);
        let rounds = record.experiment.settings_at(population.step).get(&GAMES);
        let pairings = Tournament::play(&entrants, rules, seed, rounds, stop)?.last_round;
        let duels = pairings.into_par_iter().map(|pairing| {
            let duel = DuelPlayback::new(rules.clone(), pairing.seed, Default::default())?;
            Ok((pairing.sides, duel.fought(pairing.sides.map(|entrant| &*entrants[entrant].player), stop)?))
        });
        duels.collect::<Result<_>>().map(Self)
    }

    /// In ticks.
    pub fn marks(&self) -> Vec<u64> {
        let longest = self.0.iter().map(|(_, duel)| duel.duel().now).max().unwrap_or(0);
        spread(longest as usize + 1, MOST_STILLS).map(|tick| tick as u64).collect()
    }

    /// `None` for the one who is left over.
    pub fn board(&self, entrant: usize) -> Option<Board> {
        let seat = self.0.iter().flat_map(|(sides, _)| sides).position(|&other| other == entrant)?;
        let (sides, duel) = &self.0[seat / 2];
        Some(Board { seat, sides: *sides, seed: duel.seed })
    }

    /// One side's stills, and whether it lost.
    pub fn stills(&self, entrant: usize, marks: &[u64]) -> (Vec<Still>, bool) {
        let Some(Board { seat, .. }) = self.board(entrant) else { return (vec![Still::default()], false) };
        let side = seat % 2;
        let duel = &self.0[seat / 2].1;
        let until_over = marks.partition_point(|&tick| tick < duel.duel().now) + 1;
        let still = |&tick: &u64| {
            let tick = tick as f64;
            let moves = duel.moves(side, tick);
            let outcome = moves.iter().rfind(|made| made.locks as f64 <= tick).and_then(|made| made.outcome);
            let tally = duel.game_at(side, tick).tally;
            let cells = runs(duel.frame(side, tick).paint);
            let cleared = outcome.map_or(0, |outcome| outcome.landing.lines);
            Still { cells, lines: tally.attack, pieces: tally.pieces, cleared, next: None }
        };
        (marks.iter().take(until_over).map(still).collect(), duel.duel().result() != Some(DuelResult::WonBy(side)))
    }
}
