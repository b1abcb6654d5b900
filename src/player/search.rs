//! The one search. It grows a tree a piece at a time, expands the best nodes of each level, and backs
//! their values up to the moves on offer. With no limit on its width it is expectimax.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{Candidate, Thinker, first_best};
use crate::{
    base::Stop,
    game::{Game, Move, Placement},
};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Beam {
    /// Pieces placed in each line of play. 1 is no search.
    pub depth: u8,
    /// Lines kept from one piece to the next.
    pub width: usize,
}

impl Beam {
    pub const NONE: Self = Self { depth: 1, width: 1 };
    pub const MAX_WIDTH: usize = 1_000;
    pub const UNLIMITED: usize = usize::MAX;

    pub fn check(self) -> crate::base::Result<()> {
        crate::require!(
            self.depth >= 1 && (1..=Self::MAX_WIDTH).contains(&self.width),
            "a search needs a depth of at least 1, and a width from 1 to 1,000"
        );
        Ok(())
    }
}

/// A move from a state, with the value that it has before any search.
#[derive(Clone, Copy)]
pub struct Child {
    /// `None` carries on a line that can go no further, so that it keeps its place in the beam.
    pub choice: Option<Move>,
    /// The part of the value that is rewards already earned.
    pub earned: f32,
    pub value: f32,
}

/// One thing that may follow a move.
#[derive(Clone, Copy, Debug)]
pub struct NextPiece {
    pub chance: f32,
    /// The value of the best move there. `None` if the game is over.
    pub value: Option<f32>,
}

/// All that the search knows of the game and of the player.
pub trait Evaluator {
    type State: Copy;

    fn root(&mut self, game: &Game) -> Self::State;

    /// Gives `take` each child of a state. There is at least one.
    fn expand(&mut self, state: &Self::State, take: impl FnMut(Child));

    /// The value of a state's best child, for an evaluator that has a quicker way to it.
    fn best_value(&mut self, state: &Self::State) -> f32 {
        let mut best = f32::MIN;
        self.expand(state, |child| best = best.max(child.value));
        best
    }

    /// Adds the states that a child may lead to, with their chances. `None` ends the game.
    fn successors(&self, state: &Self::State, child: &Child, successors: &mut Vec<(f32, Option<Self::State>)>);

    /// What a child of this `value` is worth, given what may follow it.
    fn back_up(&self, value: f32, branches: &[NextPiece]) -> f32;

    /// Whether two states are one position, reached in different ways.
    fn is_transposition(_one: &Self::State, _other: &Self::State) -> bool {
        false
    }
}

struct SearchNode {
    /// The index of its parent among the states of its level.
    parent: usize,
    child: Child,
    /// The levels that were left to search where the best line through it fell out of the beam.
    unsearched: u8,
}

pub struct Searcher<E> {
    pub beam: Beam,
    pub evaluator: E,
}

impl<E: Evaluator> Searcher<E> {
    /// Each move on offer, with its backed-up value. A move whose lines all fell out of the beam never
    /// outranks one that went further. If it is stopped, the values mean nothing.
    pub fn candidates(&mut self, game: &Game, stop: &Stop) -> Vec<Candidate> {
        let root = self.evaluator.root(game);
        let left = self.beam.depth - 1;
        let mut nodes = Vec::new();
        self.evaluator.expand(&root, |child| nodes.push(SearchNode { parent: 0, child, unsearched: left }));
        self.deepen(&[root], &mut nodes, left, stop);

        let searched = nodes.iter().filter(|node| node.unsearched == 0);
        let bar = searched.map(|node| node.child.value).fold(f32::MAX, f32::min).next_down();
        let candidate = |SearchNode { child, unsearched, .. }: SearchNode| {
            Some(Candidate {
                choice: child.choice?,
                value: if unsearched == 0 { child.value } else { child.value.min(bar) },
            })
        };
        nodes.into_iter().filter_map(candidate).collect()
    }

    /// The line of play that it would follow after `first`, with that move at its head.
    pub fn plan(&mut self, game: &Game, first: Move) -> Vec<Placement> {
        let mut state = self.evaluator.root(game);
        let mut line = Vec::new();
        for left in (0..self.beam.depth).rev() {
            let mut nodes = Vec::new();
            self.evaluator.expand(&state, |child| nodes.push(SearchNode { parent: 0, child, unsearched: left }));
            if line.is_empty() {
                nodes.retain(|node| node.child.choice == Some(first));
            } else {
                self.deepen(&[state], &mut nodes, left, &Stop::default());
            }
            let Some(&SearchNode { child: best @ Child { choice: Some(Move::Place(placement)), .. }, .. }) =
                best_of(&nodes)
            else {
                break;
            };
            line.push(placement);
            let mut successors = Vec::new();
            self.evaluator.successors(&state, &best, &mut successors);
            let [(_, Some(next))] = successors[..] else { break };
            state = next;
        }
        line
    }

    /// Improves the values of one level's nodes by searching `left` more levels.
    fn deepen(&mut self, parents: &[E::State], nodes: &mut [SearchNode], left: u8, stop: &Stop) {
        if left == 0 {
            return;
        }
        let prunes = self.beam.width != Beam::UNLIMITED;
        let mut states = Vec::new();
        let mut children = Vec::new();
        let mut successors = Vec::new();
        // For each successor: its node, its chance, and where its children lie.
        let mut expanded: Vec<(usize, f32, Range<usize>)> = Vec::new();
        for index in self.select(nodes) {
            if states.len() == self.beam.width || stop.requested() {
                break;
            }
            self.evaluator.successors(&parents[nodes[index].parent], &nodes[index].child, &mut successors);
            for (chance, state) in successors.drain(..) {
                let first = children.len();
                let node = |child| SearchNode { parent: states.len(), child, unsearched: left - 1 };
                match &state {
                    None => {}
                    Some(state) if prunes && states.iter().any(|seen| E::is_transposition(seen, state)) => continue,
                    Some(state) if left > 1 => self.evaluator.expand(state, |child| children.push(node(child))),
                    Some(state) => {
                        children.push(node(Child {
                            choice: None,
                            earned: 0.0,
                            value: self.evaluator.best_value(state),
                        }));
                    }
                }
                // The last level of a full search is large, and nothing reads its states.
                states.extend(state.filter(|_| prunes || left > 1));
                expanded.push((index, chance, first..children.len()));
            }
        }
        self.deepen(&states, &mut children, left - 1, stop);
        self.back_up(nodes, &expanded, &children);
    }

    /// The nodes to expand, best first. There are spares, since some will be transpositions.
    fn select(&self, nodes: &[SearchNode]) -> Vec<usize> {
        let mut order: Vec<usize> = (0..nodes.len()).collect();
        if self.beam.width != Beam::UNLIMITED {
            let better = |a: &usize, b: &usize| nodes[*b].child.value.total_cmp(&nodes[*a].child.value).then(a.cmp(b));
            if order.len() > 4 * self.beam.width {
                order.select_nth_unstable_by(4 * self.beam.width, better);
                order.truncate(4 * self.beam.width);
            }
            order.sort_unstable_by(better);
        }
        order
    }

    /// Gives each expanded node the value of its children.
    fn back_up(&self, nodes: &mut [SearchNode], expanded: &[(usize, f32, Range<usize>)], children: &[SearchNode]) {
        let mut branches = Vec::new();
        for successors in expanded.chunk_by(|one, other| one.0 == other.0) {
            let node = &mut nodes[successors[0].0];
            node.unsearched = 0;
            branches.clear();
            for (_, chance, range) in successors {
                let best = best_of(&children[range.clone()]);
                node.unsearched = node.unsearched.max(best.map_or(0, |best| best.unsearched));
                branches.push(NextPiece { chance: *chance, value: best.map(|best| best.child.value) });
            }
            node.child.value = self.evaluator.back_up(node.child.value, &branches);
        }
    }
}

/// Those that were searched furthest come first.
fn best_of(nodes: &[SearchNode]) -> Option<&SearchNode> {
    let value = |node: &SearchNode| node.child.value.max(f32::MIN);
    nodes.iter().min_by(|a, b| a.unsearched.cmp(&b.unsearched).then(value(b).total_cmp(&value(a))))
}

impl<E: Evaluator> Thinker for Searcher<E> {
    fn best(&mut self, game: &Game) -> Candidate {
        first_best(self.candidates(game, &Stop::default()))
    }

    fn choose(&mut self, game: &Game, stop: &Stop) -> Option<Move> {
        let best = first_best(self.candidates(game, stop));
        (!stop.requested()).then_some(best.choice)
    }
}
