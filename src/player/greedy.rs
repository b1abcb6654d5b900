//! Players that score the features of every placement and take the best.

use fearless_simd::{Level, f32x16, i32x16, prelude::*};
use smallvec::{SmallVec, smallvec};

use super::{Candidate, Thinker, first_best, thinker::vectorized};
use crate::{
    dispatch,
    features::{Afterstate, AfterstateBatch, Floats, Inputs, Reader, widened},
    game::{DropBatch, Game, LANES, Move, Movement, Overflow, Placement, Placements, Pose, Rules},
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
        self.inputs().read(&Afterstate::new(rules, &game.well, pose), nodes);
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

    /// On the vector path, with the given instructions.
    fn thinker_at<'a>(&'a self, level: Level, rules: &'a Rules) -> Box<dyn Thinker + 'a> {
        dispatch!(level, simd => vectorized(simd, VectorThinker::new(simd, self, rules)))
    }

    /// By the scalar definition alone.
    fn scalar_thinker<'a>(&'a self, rules: &'a Rules) -> Box<dyn Thinker + 'a> {
        let mut nodes = Vec::new();
        Box::new(move |game: &Game| first_best(weigh_all(self, rules, game, &mut nodes)))
    }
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

/// The vector path, with the working memory that it keeps from piece to piece.
struct VectorThinker<'a, S: Simd, P> {
    simd: S,
    scorer: &'a P,
    rules: &'a Rules,
    lanes: AfterstateBatch<S>,
    reader: Reader<S>,
    nodes: SmallVec<[Floats<S>; 32]>,
    /// Whether the moves are listed first, since they are not the ready-made batches of drops.
    lists: bool,
}

impl<'a, S: Simd, P: Scorer> VectorThinker<'a, S, P> {
    #[inline(always)]
    fn new(simd: S, scorer: &'a P, rules: &'a Rules) -> Self {
        let well = rules.empty_well();
        let nodes = smallvec![f32x16::splat(simd, 0.0); scorer.inputs().count(well.width()) + scorer.scratch()];
        let reader = Reader::new(simd, scorer.inputs(), &well);
        Self {
            simd,
            scorer,
            rules,
            lanes: AfterstateBatch::new(simd, &well),
            reader,
            nodes,
            lists: rules.movement != Movement::Drop || rules.overflow == Overflow::Discard,
        }
    }

    #[inline(always)]
    fn best_listed(&mut self, game: &Game) -> Candidate {
        let mut placements = Placements::new();
        game.for_each_placement(self.rules, |placement| placements.push(placement));
        let mut best = Candidate { choice: Move::Place(placements[0]), value: f32::MIN };
        for batch in placements.chunks(LANES) {
            self.lanes.place(self.rules, &game.well, batch);
            let values = self.scorer.score_each(self.reader.read(&self.lanes), &mut self.nodes).to_array();
            for (&placement, value) in batch.iter().zip(values) {
                if value > best.value {
                    best = Candidate { choice: Move::Place(placement), value };
                }
            }
        }
        if best.value == f32::MIN { unvalued(self.scorer, self.rules, game) } else { best }
    }
}

impl<S: Simd, P: Scorer> Thinker for VectorThinker<'_, S, P> {
    #[inline(always)]
    fn best(&mut self, game: &Game) -> Candidate {
        /// Added to the place of a drop after a hold, which is offered later.
        const HELD: i32 = 1 << 16;
        if self.lists {
            return self.best_listed(game);
        }
        let rules = self.rules;
        let nowhere = i32x16::splat(self.simd, i32::MAX);
        // Each lane keeps the first of its best, and the lanes are compared only at the end.
        let mut best = f32x16::splat(self.simd, f32::MIN);
        let mut places = nowhere;
        let pieces = [Some(game.piece()), game.piece_after_hold(rules)];
        let nodes = &mut self.nodes[..];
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
macro_rules! plays_by_score {
    () => {
        fn explain(&self, rules: &Rules, game: &Game) -> Vec<$crate::player::Candidate> {
            self.candidates(rules, game)
        }

        fn thinker<'a>(&'a self, rules: &'a Rules) -> Box<dyn $crate::player::Thinker + 'a> {
            self.thinker_at(fearless_simd::Level::new(), rules)
        }

        fn as_evolvable(&self) -> Option<&dyn Evolvable> {
            Some(self)
        }

        fn as_inspectable(&self) -> Option<&dyn Inspectable> {
            Some(self)
        }
    };
}
pub(crate) use plays_by_score;
