use super::{Observation, StateValues};
use crate::{
    base::maths,
    game::{Game, Move, Placement, Rules},
    net::deep::{Batch, Pass},
    player::search::{Child, Evaluator, NextPiece},
};

/// Works out r + V for many positions in one batch, and keeps its memory from one batch to the next.
pub struct ValueEvaluator<'a> {
    player: &'a StateValues,
    rules: &'a Rules,
    batch: Batch,
    pass: Pass,
    /// For each example of the batch: the position that it stands for, and its share of that one's V.
    shares: Vec<(usize, f32)>,
    /// After [`Self::evaluate_moves`], the moves on offer.
    pub placements: Vec<Placement>,
    /// For each position, r and r + V.
    pub rewards: Vec<f32>,
    pub values: Vec<f32>,
}

impl<'a> ValueEvaluator<'a> {
    pub fn new(player: &'a StateValues, rules: &'a Rules) -> Self {
        Self {
            player,
            rules,
            batch: Batch::default(),
            pass: Pass::default(),
            shares: Vec::new(),
            placements: Vec::new(),
            rewards: Vec::new(),
            values: Vec::new(),
        }
    }

    pub fn evaluate_moves(&mut self, from: &Observation) {
        let mut placements = std::mem::take(&mut self.placements);
        placements.clear();
        from.game.for_each_placement(self.rules, |placement| placements.push(placement));
        self.evaluate(placements.iter().map(|&placement| (from, placement)));
        self.placements = placements;
    }

    /// Weighs given moves, each from its own position.
    pub fn evaluate<'p>(&mut self, moves: impl Iterator<Item = (&'p Observation, Placement)>) {
        self.clear();
        for (from, placement) in moves {
            let next = from.after(self.rules, placement);
            if !next.is_lost() {
                self.write(&next, self.rewards.len());
            }
            self.rewards.push(self.player.rewards.of_move(self.rules, &from.game, &next.game));
        }
        self.add_values();
    }

    fn add_values(&mut self) {
        self.values.clone_from(&self.rewards);
        let scale = self.player.unit / self.player.networks.len() as f32;
        for network in &self.player.networks {
            network.forward(&self.batch, &mut self.pass);
            for (example, &(observation, share)) in self.shares.iter().enumerate() {
                self.values[observation] += scale * share * network.outputs(&self.pass, example)[0];
            }
        }
    }

    /// V of positions that are not lost.
    pub fn values_of(&mut self, observations: impl Iterator<Item = Observation>) -> &[f32] {
        self.clear();
        for observation in observations {
            self.write(&observation, self.rewards.len());
            self.rewards.push(0.0);
        }
        self.add_values();
        &self.values
    }

    fn clear(&mut self) {
        self.batch.clear();
        self.shares.clear();
        self.rewards.clear();
    }

    fn write(&mut self, observation: &Observation, index: usize) {
        let encoder = &self.player.encoder;
        let pieces = &self.rules.pieces;
        if !(self.player.average_preview && encoder.lacks_preview(observation)) {
            encoder.write(self.rules, observation, None, &mut self.batch);
            return self.shares.push((index, 1.0));
        }
        let total: f64 = pieces.iter().map(|piece| piece.weight).sum();
        for (piece, guess) in pieces.iter().zip(0..) {
            encoder.write(self.rules, observation, Some(guess), &mut self.batch);
            self.shares.push((index, (piece.weight / total) as f32));
        }
    }
}

/// A line of play: where it ends, its discounted rewards, and those with the value of its end.
#[derive(Clone, Copy)]
pub struct Line {
    end: Observation,
    moves: u32,
    earned: f32,
    value: f32,
}

impl Evaluator for ValueEvaluator<'_> {
    type State = Line;

    fn root(&mut self, game: &Game) -> Line {
        Line { end: Observation::of(self.rules, game), moves: 0, earned: 0.0, value: 0.0 }
    }

    fn expand(&mut self, line: &Line, mut take: impl FnMut(Child)) {
        if line.moves > 0 && !line.end.can_search_on(self.rules) {
            return take(Child { choice: None, earned: line.earned, value: line.value });
        }
        self.evaluate_moves(&line.end);
        let weight = maths::powi(self.player.discount, line.moves);
        for ((&placement, reward), value) in self.placements.iter().zip(&self.rewards).zip(&self.values) {
            let choice = Some(Move::Place(placement));
            take(Child { choice, earned: line.earned + weight * reward, value: line.earned + weight * value });
        }
    }

    fn successors(&self, line: &Line, child: &Child, successors: &mut Vec<(f32, Option<Line>)>) {
        let end = match child.choice {
            Some(Move::Place(placement)) => line.end.after(self.rules, placement),
            _ => line.end,
        };
        successors.push((1.0, Some(Line { end, moves: line.moves + 1, earned: child.earned, value: child.value })));
    }

    /// A line's value already holds all its rewards, so the longer line's replaces it.
    fn back_up(&self, value: f32, branches: &[NextPiece]) -> f32 {
        branches[0].value.unwrap_or(value)
    }

    fn is_transposition(Line { end: one, .. }: &Line, Line { end: other, .. }: &Line) -> bool {
        (one.game.held, one.known, one.game.streak) == (other.game.held, other.known, other.game.streak)
            && one.game.well == other.game.well
    }
}
