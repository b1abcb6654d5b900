//! Duels between every two of some players, and their ratings.

use rayon::prelude::*;

use super::statistics::{interval_of_share, pairs};
use crate::{
    base::maths,
    game::{Duel, DuelResult, Rules},
    learn::Games,
    player::Player,
};

/// One player's totals. They are whole numbers, so the order of adding cannot change them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DuelRecord {
    pub games: u64,
    pub wins: u64,
    /// Games lost with a move still on offer, by an outside bot that named no legal one.
    pub forfeits: u64,
    draws: u64,
    attack: u64,
    pieces: u64,
    ticks: u64,
}

impl DuelRecord {
    fn of(duel: &Duel, result: DuelResult, side: usize) -> Self {
        let tally = duel.games[side].tally;
        let wins = (result == DuelResult::WonBy(side)).into();
        let draws = (result == DuelResult::Draw).into();
        Self {
            games: 1,
            wins,
            forfeits: duel.forfeited[side].into(),
            draws,
            attack: tally.attack,
            pieces: tally.pieces,
            ticks: tally.ticks,
        }
    }

    fn plus(self, other: Self) -> Self {
        Self {
            games: self.games + other.games,
            wins: self.wins + other.wins,
            forfeits: self.forfeits + other.forfeits,
            draws: self.draws + other.draws,
            attack: self.attack + other.attack,
            pieces: self.pieces + other.pieces,
            ticks: self.ticks + other.ticks,
        }
    }

    /// A draw is not a win.
    pub fn win_rate(&self) -> f64 {
        self.wins as f64 / self.games.max(1) as f64
    }

    pub fn interval(&self) -> (f64, f64) {
        interval_of_share(self.wins, self.games)
    }

    pub fn attack_per_piece(&self) -> f64 {
        self.attack as f64 / self.pieces.max(1) as f64
    }

    pub fn attack_per_minute(&self, rules: &Rules) -> f64 {
        rules.versus.as_ref().map_or(0.0, |versus| 60.0 * self.attack as f64 / versus.seconds(self.ticks.max(1)))
    }
}

/// For each player, its record against each other.
#[derive(Clone, Debug, PartialEq)]
pub struct League(Vec<Vec<DuelRecord>>);

impl League {
    /// Gives each pair `count` duels, and calls `finished` after each. After a stop, it has those that had ended.
    pub fn play(players: &[&dyn Player], games: Games, count: u64, finished: impl Fn() + Sync) -> Self {
        let mut records = vec![vec![DuelRecord::default(); players.len()]; players.len()];
        for (one, other) in pairs(players.len()) {
            let both_records = |duel: Duel| {
                finished();
                duel.result().map(|result| [0, 1].map(|side| DuelRecord::of(&duel, result, side)))
            };
            let duels = games.numbered_duels(count, |_| [players[one], players[other]]).map(both_records);
            // A duel has no result only after a stop.
            let sums = duels.while_some().reduce_with(|a, b| [a[0].plus(b[0]), a[1].plus(b[1])]);
            [records[one][other], records[other][one]] = sums.unwrap_or_default();
        }
        Self(records)
    }

    pub fn record(&self, player: usize) -> DuelRecord {
        self.0[player].iter().copied().fold(DuelRecord::default(), DuelRecord::plus)
    }

    pub fn games(&self) -> u64 {
        self.0.as_slice().iter().flatten().map(|record| record.games).sum::<u64>() / 2
    }

    pub fn draws(&self) -> u64 {
        self.0.as_slice().iter().flatten().map(|record| record.draws).sum::<u64>() / 2
    }

    /// Bradley and Terry's strengths on Elo's scale, with a mean of 0. Each pair is given one more game, a draw, so
    /// that a player that never lost has a rating too.
    pub fn ratings(&self) -> Vec<f64> {
        let mut strengths = vec![1.0; self.0.len()];
        for _ in 0..10_000 {
            for (player, records) in self.0.iter().enumerate() {
                let others = || records.iter().enumerate().filter(|&(other, _)| other != player);
                let points: f64 = others().map(|(_, it)| it.wins as f64 + (it.draws + 1) as f64 / 2.0).sum();
                let weight =
                    |(other, it): (usize, &DuelRecord)| (it.games + 1) as f64 / (strengths[player] + strengths[other]);
                strengths[player] = points / others().map(weight).sum::<f64>();
            }
        }
        let ratings: Vec<f64> = strengths.iter().map(|&strength: &f64| 400.0 * maths::log10(strength)).collect();
        let mean = ratings.iter().sum::<f64>() / ratings.len() as f64;
        ratings.iter().map(|rating| rating - mean).collect()
    }
}
