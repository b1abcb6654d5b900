//! Finds the safest drop: a linear scout weighs all of them at once, and the network those that are close.

use fearless_simd::{f32x16, prelude::*};

use super::{
    Risk,
    afterstate::{self, COUNTED, Counts, NO_ONES, Ones},
};
use crate::{
    base::{Stop, maths},
    features::{AfterstateBatch, Feature, Touchdown, floats, widened},
    game::{DropBatch, Game, LANES, Move, Placement, Pose, Rules, Well},
    net::deep::Signals,
    player::{Candidate, Thinker, search::NextPiece},
};

/// A drop on the shortlist.
#[derive(Clone, Copy, Debug)]
pub struct Shortlisted {
    pub pose: Pose,
    pub counts: Counts,
}

impl Shortlisted {
    #[inline(always)]
    pub fn choice(&self) -> Move {
        Move::Place(Placement::new(self.pose, false))
    }

    #[inline(always)]
    fn order(&self) -> (u8, u8) {
        (self.pose.rotation, self.pose.column)
    }
}

/// What the scout found in one batch of drops.
#[derive(Clone, Copy, Default)]
struct Scouted {
    values: [f32; LANES],
    features: [[u16; LANES]; COUNTED.len()],
    places: [u16; LANES],
}

/// Holds the working memory, so keep one from piece to piece.
pub struct RiskEvaluator<'a, S: Simd> {
    simd: S,
    player: &'a Risk,
    rules: &'a Rules,
    lanes: AfterstateBatch<S>,
    scouted: Vec<Scouted>,
    listed: Vec<Shortlisted>,
    ones: Ones,
    signals: Signals,
}

impl<'a, S: Simd> RiskEvaluator<'a, S> {
    #[inline(always)]
    pub fn new(simd: S, player: &'a Risk, rules: &'a Rules) -> Self {
        let lanes = AfterstateBatch::new(simd, &rules.empty_well());
        let signals = player.quantised().signals();
        Self { simd, player, rules, lanes, scouted: Vec::new(), listed: Vec::new(), ones: NO_ONES, signals }
    }

    /// Lists the drops that the scout puts within `margin` of its best. None is listed only if none fits.
    #[inline(always)]
    pub fn shortlist(&mut self, well: &Well, piece: u8, margin: f32) {
        let simd = self.simd;
        let scout = &self.player.scout;
        let batches = &self.rules.piece(piece).batches;
        self.scouted.resize(self.scouted.len().max(batches.len()), Scouted::default());
        let unfit = f32x16::splat(simd, f32::NEG_INFINITY);
        let mut best = unfit;
        for (batch, scouted) in batches.iter().zip(&mut self.scouted) {
            let landed = Touchdown::new(simd, well, batch);
            self.lanes.land(well, batch, &landed);
            let places = landed.places(well, batch, self.rules.overflow, self.lanes.count(Feature::Lines, 0));
            let mut values = floats(self.lanes.count(Feature::LandingHeight, 0)) * (scout[0] * 0.5)
                + floats(self.lanes.count(Feature::ErodedCells, 0)) * scout[1];
            let [across, upwards, holes, wells] = self.lanes.usual();
            let depth = self.lanes.count(Feature::HoleDepth, 0);
            let rows = self.lanes.count(Feature::RowsWithHoles, 0);
            let counts = [across, upwards, holes, wells, depth, rows, self.lanes.count(Feature::Diversity, 0)];
            for ((count, weight), slot) in counts.into_iter().zip(&scout[2..]).zip(&mut scouted.features) {
                values += floats(count) * *weight;
                count.store_array(slot);
            }
            let values = widened(places).simd_lt(0).select(unfit, values);
            values.store_array(&mut scouted.values);
            places.store_array(&mut scouted.places);
            best = best.max(values);
        }

        self.listed.clear();
        let bar = (best.reduce_max() - margin).max(f32::MIN);
        for scouted in &self.scouted[..batches.len()] {
            let mut close = f32x16::load_array_ref(simd, &scouted.values).simd_ge(bar).to_bitmask();
            while close != 0 {
                let lane = close.trailing_zeros() as usize % LANES;
                let counts = Counts::new(well, std::array::from_fn(|feature| scouted.features[feature][lane]));
                self.listed.push(Shortlisted { pose: DropBatch::pose(piece, scouted.places[lane]), counts });
                close &= close - 1;
            }
        }
    }

    /// The last shortlist, in the order offered.
    #[inline(always)]
    pub fn listed(&mut self) -> &[Shortlisted] {
        self.listed.sort_unstable_by_key(Shortlisted::order);
        &self.listed
    }

    /// The logarithm of the discounted chance of losing after a drop into `well`.
    #[inline(always)]
    pub fn risk(&mut self, well: &Well, Shortlisted { pose, counts }: Shortlisted) -> f32 {
        let mut after = *well;
        self.rules.land(&mut after, pose);
        let mut sum = 0.0;
        let sides = 1 + u8::from(self.player.both_ways);
        for side in 0..sides {
            if side == 1 {
                after = after.mirrored();
            }
            let ones = afterstate::ones(&after, &mut self.ones);
            sum += self.player.quantised().values(self.simd, &counts.0, ones, &mut self.signals)[0];
        }
        sum / f32::from(sides)
    }

    /// The first of the listed drops with the least risk, and that risk.
    #[inline(always)]
    pub fn safest(&mut self, well: &Well) -> Option<(Shortlisted, f32)> {
        let mut safest = 0;
        let mut least = f32::INFINITY;
        for index in 0..self.listed.len() {
            let risk = self.risk(well, self.listed[index]);
            let better = (risk < least) | (risk == least && self.listed[index].order() < self.listed[safest].order());
            (safest, least) = std::hint::select_unpredictable(better, (index, risk), (safest, least));
        }
        Some((*self.listed.get(safest)?, least))
    }
}

impl<S: Simd> Thinker for RiskEvaluator<'_, S> {
    #[inline(always)]
    fn best(&mut self, game: &Game) -> Candidate {
        self.shortlist(&game.well, game.piece(), self.player.margin);
        let (drop, risk) = self.safest(&game.well).expect("a game that is on offers a move");
        Candidate { choice: drop.choice(), value: -risk }
    }

    /// A drop with no rival needs no value.
    #[inline(always)]
    fn choose(&mut self, game: &Game, _: &Stop) -> Option<Move> {
        self.shortlist(&game.well, game.piece(), self.player.margin);
        match self.listed[..] {
            [only] => Some(only.choice()),
            _ => Some(self.safest(&game.well)?.0.choice()),
        }
    }

    /// The chances are averaged, not their logarithms, and the deeper view replaces the first.
    fn back_up(&self, _: f32, branches: &[NextPiece]) -> f32 {
        let chance =
            |next: &NextPiece| f64::from(next.chance) * maths::exp(f64::from(-next.value.unwrap_or(0.0).max(0.0)));
        -maths::ln(branches.iter().map(chance).sum::<f64>().max(f64::MIN_POSITIVE)) as f32
    }
}
