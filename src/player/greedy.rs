//! Players that score the features of every placement and take the best.

use fearless_simd::{Level, f32x8, i32x8, prelude::*, u32x8};

use super::{Candidate, Thinker, first_best, thinker::vectorized};
use crate::{
    dispatch,
    features::{Afterstate, Inputs, MOST_READ, Reader},
    game::{DropBatch, Game, LANES, Move, Movement, Overflow, Placement, Placements, Pose, Rules},
    net::{Signal, Wide},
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
        let mut index = 0;
        #[expect(clippy::explicit_counter_loop, reason = "an adapter might not be inlined")]
        for input in inputs {
            nodes[index] = input;
            index += 1;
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
pub(super) struct VectorThinker<'a, S: Simd, P> {
    scorer: &'a P,
    rules: &'a Rules,
    reader: Reader<'a, S>,
    /// For up to 24 moves, and for up to [`MOST_READ`].
    few_nodes: Vec<Wide<S, 3>>,
    many_nodes: Vec<Wide<S, { MOST_READ / 8 }>>,
    /// Whether the moves are listed first, since they are not the ready-made batches of drops.
    lists: bool,
}

impl<'a, S: Simd, P: Scorer> VectorThinker<'a, S, P> {
    #[inline(always)]
    pub fn new(simd: S, scorer: &'a P, rules: &'a Rules) -> Self {
        let nodes = scorer.inputs().count(rules.width.into()) + scorer.scratch();
        Self {
            scorer,
            rules,
            reader: Reader::new(simd, scorer.inputs(), rules),
            few_nodes: vec![Wide::splat(simd, 0.0); nodes],
            many_nodes: vec![Wide::splat(simd, 0.0); nodes],
            lists: rules.movement != Movement::Drop || rules.overflow == Overflow::Discard,
        }
    }

    #[inline(always)]
    fn best_drop(&mut self, game: &Game) -> (f32, Placement) {
        let mut best = (f32::MIN, Placement::default());
        let mut piece = game.piece();
        for hold in [false, true] {
            if hold {
                let Some(other) = game.piece_after_hold(self.rules) else { break };
                piece = other;
            }
            let mut rest = &self.rules.piece(piece).batches[..];
            let mut found = (f32::MIN, 0);
            while !rest.is_empty() {
                let count = if lanes(rest) <= MOST_READ { lanes(rest) } else { MOST_READ / LANES * LANES };
                let batches;
                (batches, rest) = rest.split_at(count.div_ceil(LANES));
                self.reader.read_drops(&game.well, batches);
                let (value, place) = self.best_read(count);
                if value > found.0 || value == found.0 && place < found.1 {
                    found = (value, place);
                }
            }
            if found.0 > best.0 {
                best = (found.0, Placement::new(DropBatch::pose(piece, found.1), hold));
            }
        }
        best
    }

    /// For a piece with up to [`MOST_READ`] drops.
    #[inline(always)]
    pub fn read_drops(&mut self, game: &Game) {
        self.reader.read_drops(&game.well, &self.rules.piece(game.piece()).batches);
    }

    /// Which of those a player of the same shape takes.
    #[inline(always)]
    pub fn choice_of(&mut self, scorer: &'a P, game: &Game) -> Move {
        self.scorer = scorer;
        match self.best_read(lanes(&self.rules.piece(game.piece()).batches)) {
            (f32::MIN, _) => unvalued(scorer, self.rules, game).choice,
            (_, place) => Move::Place(Placement::new(DropBatch::pose(game.piece(), place), false)),
        }
    }

    #[inline(always)]
    fn best_listed(&mut self, game: &Game) -> (f32, Placement) {
        let mut placements = Placements::new();
        game.for_each_placement(self.rules, |placement| placements.push(placement));
        let mut best = (f32::MIN, Placement::default());
        for some in placements.chunks(MOST_READ) {
            self.reader.read_placements(&game.well, some);
            let (value, place) = self.best_read(some.len());
            if value > best.0 {
                best = (value, some[usize::from(place)]);
            }
        }
        best
    }

    /// The highest value among the `count` moves that were just read, and the first place that has it.
    #[inline(always)]
    fn best_read(&mut self, count: usize) -> (f32, u16) {
        if count <= 24 {
            best_of(self.scorer, &self.reader, &mut self.few_nodes)
        } else {
            best_of(self.scorer, &self.reader, &mut self.many_nodes)
        }
    }
}

/// Up to the last drop of the last batch.
#[inline(always)]
pub(super) fn lanes(batches: &[DropBatch]) -> usize {
    batches.split_last().map_or(0, |(last, full)| full.len() * LANES + usize::from(last.used))
}

#[inline(always)]
fn best_of<S: Simd, const N: usize>(scorer: &impl Scorer, reader: &Reader<S>, nodes: &mut [Wide<S, N>]) -> (f32, u16) {
    let Wide(mut values) = scorer.score_each(reader.inputs(), nodes);
    let places = reader.places::<N>();
    let mut best = f32x8::splat(values[0].simd, f32::MIN);
    for index in 0..N {
        // With every bit set, a lane that holds no move is NaN, which is neither greater than nor equal to any value.
        values[index] = (values[index].bitcast::<i32x8<S>>() | places[index] >> 31).bitcast();
        best = values[index].simd_gt(best).select(values[index], best);
    }
    let value = best.reduce_max();
    let mut first = u32x8::splat(best.simd, u32::MAX);
    for index in 0..N {
        first = first.min((places[index] | !values[index].simd_eq(value).to_vector()).bitcast::<u32x8<S>>());
    }
    (value, first.reduce_min() as u16)
}

impl<S: Simd, P: Scorer> Thinker for VectorThinker<'_, S, P> {
    #[inline(always)]
    fn best(&mut self, game: &Game) -> Candidate {
        let (value, placement) = if self.lists { self.best_listed(game) } else { self.best_drop(game) };
        if value == f32::MIN {
            return unvalued(self.scorer, self.rules, game);
        }
        Candidate { choice: Move::Place(placement), value }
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
