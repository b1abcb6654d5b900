//! A Swiss tournament: each round pairs players with similar scores. It ranks many players in few duels.

use rayon::prelude::*;

use crate::{
    base::{Result, Seed, Stop},
    game::{Cap, Rules},
    learn::{Games, Individual},
};

/// Two entrants, by their places in the list that was given, and the seed of their duel.
#[derive(Clone, Copy, Debug)]
pub struct Pairing {
    pub sides: [usize; 2],
    pub seed: Seed,
}

pub struct Tournament {
    /// For each entrant: 1 for a win, and a half for a draw or a round with no opponent.
    pub points: Vec<f64>,
    /// The last round's pairs, highest scores first.
    pub last_round: Vec<Pairing>,
    pub games: u64,
    pub pieces: u64,
}

impl Tournament {
    /// The order of `entrants` makes no difference, so a ranked generation plays it again just as it was.
    pub fn play(entrants: &[&Individual], rules: &Rules, seed: Seed, rounds: u64, stop: &Stop) -> Result<Self> {
        let mut tournament = Self { points: vec![0.0; entrants.len()], last_round: Vec::new(), games: 0, pieces: 0 };
        stop.begin("duels", rounds * (entrants.len() / 2) as u64);
        for round in 0..rounds {
            let seed = seed.child(round);
            let lot = |entrant: usize| seed.child(entrants[entrant].id.step).child(entrants[entrant].id.index as u64).0;
            let points = &mut tournament.points;
            let mut order: Vec<usize> = (0..entrants.len()).collect();
            order.sort_by(|&one, &other| points[other].total_cmp(&points[one]).then(lot(one).cmp(&lot(other))));
            let (pairs, odd) = order.as_chunks::<2>();
            let pairing = |(board, &sides): (usize, &[usize; 2])| Pairing { sides, seed: seed.child(board as u64) };
            tournament.last_round = pairs.iter().enumerate().map(pairing).collect();
            let games = Games { rules, cap: Cap::NONE, seed, stop };
            let sides = |board: u64| pairs[board as usize].map(|entrant| &*entrants[entrant].player);
            let duels = games.numbered_duels(pairs.len() as u64, sides).inspect(|_| stop.advance(1));
            let played: Vec<_> = duels.map(|duel| (duel.result(), duel.pieces())).collect();
            stop.check()?;
            for (pair, (result, pieces)) in pairs.iter().zip(played) {
                (0..2).for_each(|side| points[pair[side]] += result.map_or(0.5, |result| result.points(side)));
                tournament.games += 1;
                tournament.pieces += pieces;
            }
            odd.iter().for_each(|&entrant| points[entrant] += 0.5);
        }
        Ok(tournament)
    }
}
