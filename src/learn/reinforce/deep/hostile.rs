//! The risk learner's practice games, which are dealt dangerous pieces more often.

use fearless_simd::{Level, prelude::*};
use rand::RngExt;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::{
    base::{Rng, Seed, maths},
    dispatch,
    game::{Ending, Game, Rules, Status, Well},
    learn::reinforce::exploration::draw,
    player::risk::{Risk, RiskEvaluator, Shortlisted, afterstate::Counts},
};

/// Games that one thread takes at a time.
const CHUNK: usize = 16;

/// A well between two pieces. The default is an empty one.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct StoredWell {
    rows: Vec<u16>,
    pub counts: Counts,
}

impl StoredWell {
    pub fn well(&self, empty: &Well) -> Well {
        empty.with_rows(&self.rows[..self.rows.len().min(empty.height())])
    }
}

/// What the network should say of an afterstate.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RiskTarget {
    pub after: StoredWell,
    pub risk: f32,
}

/// What one piece would bring.
struct PieceRisk {
    odds: f64,
    /// The discounted chance of losing after its safest drop.
    danger: f64,
    /// The drop to make, if there is one.
    drop: Option<Shortlisted>,
}

pub struct HostileGames<'a> {
    pub rules: &'a Rules,
    pub player: &'a Risk,
    pub discount: f32,
    pub hostility: f32,
    pub epsilon: f64,
}

impl HostileGames<'_> {
    /// For each game: its target, and where one more piece takes it, unless that piece ends it.
    pub fn advance(&self, games: &[StoredWell], seed: Seed) -> Vec<(f32, Option<StoredWell>)> {
        let some = |(chunk, games): (usize, &[StoredWell])| {
            let mut rng = seed.child(chunk as u64).rng();
            let mut moves = Vec::with_capacity(games.len());
            dispatch!(Level::new(), simd => {
                let mut evaluator = RiskEvaluator::new(simd, self.player, self.rules);
                for game in games {
                    moves.push(self.back_up(&mut evaluator, game, &mut rng));
                }
            });
            moves
        };
        games.par_chunks(CHUNK).with_max_len(1).enumerate().flat_map_iter(some).collect()
    }

    /// The target is log E[min(1, γ exp z)] over the next piece's safest drop. The mean is over every
    /// piece by its true odds, so the target has no noise, and no trace of how unfairly the game is dealt.
    #[inline(always)]
    fn back_up<S: Simd>(
        &self,
        evaluator: &mut RiskEvaluator<S>,
        game: &StoredWell,
        rng: &mut Rng,
    ) -> (f32, Option<StoredWell>) {
        let rules = self.rules;
        let mut well = game.well(&self.rules.empty_well());
        let mut risks: SmallVec<[PieceRisk; 7]> = SmallVec::new();
        let explores = rng.random_bool(self.epsilon);
        for (spec, piece) in rules.pieces.iter().zip(0..) {
            evaluator.shortlist(&well, piece, self.player.margin);
            let blocked = rules.ending != Ending::NoMove && Game::posed(rules, well, piece).status == Status::Lost;
            risks.push(match evaluator.safest(&well).filter(|_| !blocked) {
                Some((safest, risk)) => {
                    let drop = if explores {
                        let listed = evaluator.listed();
                        listed[rng.random_range(0..listed.len())]
                    } else {
                        safest
                    };
                    let danger = (f64::from(self.discount) * maths::exp(f64::from(risk))).clamp(1e-60, 1.0);
                    PieceRisk { odds: spec.weight, danger, drop: Some(drop) }
                }
                None => PieceRisk { odds: spec.weight, danger: 1.0, drop: None },
            });
        }
        let total: f64 = risks.iter().map(|piece| piece.odds).sum();
        let target = maths::ln(risks.iter().map(|piece| piece.odds * piece.danger).sum::<f64>() / total) as f32;

        let next = self.deal(&risks, rng).map(|Shortlisted { pose, counts }| {
            rules.land(&mut well, pose);
            StoredWell { rows: well.rows().to_vec(), counts }
        });
        (target, next)
    }

    /// Tilts the odds towards danger, draws a piece by them, and gives its drop.
    fn deal(&self, risks: &[PieceRisk], rng: &mut Rng) -> Option<Shortlisted> {
        let worst = risks.iter().map(|piece| piece.danger).fold(0.0, f64::max);
        let tilted =
            |piece: &PieceRisk| piece.odds * f64::from(maths::powf((piece.danger / worst) as f32, self.hostility));
        risks[draw(risks.iter().map(tilted), rng)?].drop
    }
}
