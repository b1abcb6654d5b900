//! Players that score the features of every placement and take the best.

use fearless_simd::{Level, f32x16, i32x16, prelude::*};
use smallvec::{SmallVec, smallvec};

use super::{Candidate, first_best};
use crate::{
    base::Stop,
    dispatch,
    features::{Floats, Inputs, Lanes, Outcome, Reader, widened},
    game::{Cap, DropBatch, Game, Move, Movement, Overflow, Placement, Pose, Rules},
    net::Signal,
};

/// Turns features into a value. `score` serves the scalar path and the vector path alike; the
/// other methods are what a [`Player`](super::Player) built on it delegates to.
pub trait Scorer: Sized {
    fn inputs(&self) -> &Inputs;

    /// How many working values `score` needs after the inputs.
    fn scratch(&self) -> usize {
        0
    }

    /// `nodes` is the inputs, then the working values. Must be `#[inline(always)]`.
    fn score<V: Signal>(&self, nodes: &mut [V]) -> V;

    /// The same, from inputs that come one by one. Must be `#[inline(always)]`.
    #[inline(always)]
    fn score_each<V: Signal>(&self, inputs: impl Iterator<Item = V>, nodes: &mut [V]) -> V {
        for (input, node) in inputs.zip(&mut *nodes) {
            *node = input;
        }
        self.score(nodes)
    }

    /// The value of one placement by the scalar definition, with the inputs and working values.
    fn weigh(&self, rules: &Rules, game: &Game, pose: Pose, nodes: &mut Vec<f32>) -> f32 {
        self.inputs().read(&Outcome::new(rules, &game.well, pose), nodes);
        nodes.resize(nodes.len() + self.scratch(), 0.0);
        self.score(nodes)
    }

    /// The inputs and working values for a move.
    fn nodes(&self, rules: &Rules, game: &Game, choice: Move) -> Vec<f32> {
        let mut nodes = Vec::new();
        self.weigh(rules, game, choice.pose(game), &mut nodes);
        nodes
    }

    fn candidates(&self, rules: &Rules, game: &Game) -> Vec<Candidate> {
        weigh_all(self, rules, game, &mut Vec::new()).collect()
    }

    fn best_candidate(&self, rules: &Rules, game: &Game) -> Candidate {
        if !has_lanes(rules) {
            return first_best(weigh_all(self, rules, game, &mut Vec::new()));
        }
        dispatch!(Level::new(), simd => Chooser::new(simd, self, game).choose(rules, game))
    }

    fn play_best(&self, rules: &Rules, game: &mut Game, cap: Cap, stop: &Stop) {
        self.play_at(Level::new(), rules, game, cap, stop);
    }

    /// With the given vector instructions.
    fn play_at(&self, level: Level, rules: &Rules, game: &mut Game, cap: Cap, stop: &Stop) {
        if !has_lanes(rules) {
            return play_scalar(self, rules, game, cap, stop);
        }
        dispatch!(level, simd => Chooser::new(simd, self, game).play(rules, game, cap, stop));
    }
}

fn has_lanes(rules: &Rules) -> bool {
    rules.movement == Movement::Drop && rules.overflow != Overflow::Discard
}

fn weigh_all<'a>(
    scorer: &'a impl Scorer,
    rules: &'a Rules,
    game: &'a Game,
    nodes: &'a mut Vec<f32>,
) -> impl Iterator<Item = Candidate> + 'a {
    game.placements(rules).map(|placement| Candidate {
        choice: Move::Place(placement),
        value: scorer.weigh(rules, game, placement.pose, nodes),
    })
}

/// Plays by the scalar definition alone.
pub fn play_scalar(scorer: &impl Scorer, rules: &Rules, game: &mut Game, cap: Cap, stop: &Stop) {
    let mut nodes = Vec::new();
    while !cap.ends(game) && !stop.requested() {
        game.play(rules, first_best(weigh_all(scorer, rules, game, &mut nodes)).choice);
    }
}

/// The vector path, with the working memory that it keeps from piece to piece.
struct Chooser<'a, S: Simd, P> {
    simd: S,
    scorer: &'a P,
    lanes: Lanes<S>,
    reader: Reader<S>,
    nodes: SmallVec<[Floats<S>; 32]>,
}

impl<'a, S: Simd, P: Scorer> Chooser<'a, S, P> {
    #[inline(always)]
    fn new(simd: S, scorer: &'a P, game: &Game) -> Self {
        let nodes = smallvec![f32x16::splat(simd, 0.0); scorer.inputs().count(game.well.width()) + scorer.scratch()];
        let reader = Reader::new(simd, scorer.inputs(), &game.well);
        Self { simd, scorer, lanes: Lanes::new(simd, &game.well), reader, nodes }
    }

    #[inline(always)]
    fn play(&mut self, rules: &Rules, game: &mut Game, cap: Cap, stop: &Stop) {
        while !cap.ends(game) && !stop.requested() {
            let choice = self.choose(rules, game).choice;
            game.play(rules, choice);
        }
    }

    #[inline(always)]
    fn choose(&mut self, rules: &Rules, game: &Game) -> Candidate {
        /// Added to the place of a drop after a hold, which is offered later.
        const HELD: i32 = 1 << 16;
        let nowhere = i32x16::splat(self.simd, i32::MAX);
        // Each lane keeps the first of its best, and the lanes are compared only at the end.
        let (mut best, mut places) = (f32x16::splat(self.simd, f32::MIN), nowhere);
        let (pieces, nodes) = ([Some(game.piece()), game.piece_after_hold(rules)], &mut self.nodes[..]);
        for (piece, later) in pieces.into_iter().zip([0, HELD]) {
            let Some(piece) = piece else { break };
            for batch in &rules.piece(piece).batches {
                let fits = self.lanes.land(&game.well, batch, rules.overflow);
                let values = self.scorer.score_each(self.reader.read(&self.lanes), nodes);
                let place = widened(self.lanes.places(batch)) + later;
                let better = fits & (values.simd_gt(best) | (values.simd_eq(best) & place.simd_lt(places)));
                (best, places) = (better.select(values, best), better.select(place, places));
            }
        }
        let value = best.reduce_max();
        let place = best.simd_eq(value).select(places, nowhere).reduce_min();
        if value == f32::MIN {
            return unvalued(self.scorer, rules, game);
        }
        let hold = place >= HELD;
        let pose = DropBatch::pose(pieces[usize::from(hold)].unwrap_or_default(), place as u16);
        Candidate { choice: Move::Place(Placement::new(pose, hold)), value }
    }
}

/// For when every value is NaN or the least that there is.
#[cold]
fn unvalued(scorer: &impl Scorer, rules: &Rules, game: &Game) -> Candidate {
    first_best(weigh_all(scorer, rules, game, &mut Vec::new()))
}

/// The methods of a `Player` that is a [`Scorer`]. (A blanket implementation could not have a name in files.)
#[doc(hidden)]
#[macro_export]
macro_rules! plays_by_score {
    () => {
        fn explain(&self, rules: &Rules, game: &Game) -> Vec<$crate::player::Candidate> {
            self.candidates(rules, game)
        }

        fn best(&self, rules: &Rules, game: &Game) -> $crate::player::Candidate {
            self.best_candidate(rules, game)
        }

        fn play(&self, rules: &Rules, game: &mut Game, cap: $crate::game::Cap, stop: &$crate::base::Stop) {
            self.play_best(rules, game, cap, stop);
        }
    };
}
