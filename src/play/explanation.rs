//! Why a player prefers one move to another, as plain data.

use crate::{
    diagram::Diagram,
    game::{Game, Move, Pose, Rules},
    player::{Candidate, Player, Reason, sort_best_first},
};

#[derive(Clone, Debug)]
pub struct MoveExplanation {
    pub rules: Rules,
    pub game: Game,
    /// The move that was made in the game.
    pub made: Move,
    /// Best first.
    pub candidates: Vec<Candidate>,
    pub pair: [Candidate; 2],
    /// Their shares add up to the first's value less the second's.
    pub reasons: Vec<Reason>,
    /// The player's network, if it has a small one, with the difference in place of each value.
    pub difference: Diagram,
    /// Where it would rather put the piece, if its hands are too slow for that.
    pub missed: Option<Pose>,
}

impl MoveExplanation {
    /// Unless they are `picked`, the first move is the one that was made, and the second the best of the rest.
    pub fn new(player: &dyn Player, rules: &Rules, game: &Game, made: Move, picked: [Option<Move>; 2]) -> Self {
        let mut candidates = player.explain(rules, game);
        sort_best_first(&mut candidates);
        // A person's move may have less of a spin than the one on offer.
        let is_like = |one: Move, other: Move| match (one, other) {
            (Move::Place(one), Move::Place(other)) => (one.pose, one.hold) == (other.pose, other.hold),
            _ => one == other,
        };
        let find = |choice: Option<Move>| {
            candidates.iter().copied().find(|it| choice.is_some_and(|choice| is_like(it.choice, choice)))
        };
        let made = find(Some(made)).map_or(made, |candidate| candidate.choice);
        let first = find(picked[0]).or(find(Some(made))).unwrap_or(candidates[0]);
        // With a hold, the same piece in the same place can be on offer twice.
        let differs = |other: &Candidate| match (first.choice, other.choice) {
            (Move::Place(one), Move::Place(other)) => one.pose != other.pose,
            (one, other) => one != other,
        };

        let pair = [first, find(picked[1]).or(candidates.iter().copied().find(differs)).unwrap_or(first)];
        let [mut one, mut other] = pair.map(|candidate| player.view(rules, game, candidate.choice));
        let difference = one.graph_mut().zip(other.graph_mut()).map(|(one, other)| Diagram::Graph(one.less(other)));
        let reasons = player.reasons(rules, game, pair);
        Self {
            rules: rules.clone(),
            game: *game,
            made,
            candidates,
            pair,
            reasons,
            difference: difference.unwrap_or_default(),
            missed: missed(player, rules, game),
        }
    }

    /// False if only one move fits, or is on the player's shortlist.
    pub fn has_rival(&self) -> bool {
        self.candidates.len() > 1
    }
}

fn missed(player: &dyn Player, rules: &Rules, game: &Game) -> Option<Pose> {
    let too_far = Some(game.out_of_reach(rules)).filter(|poses| !poses.is_empty())?;
    let mut wishes = player.explain(&rules.unhurried(), game);
    // Of equals, one that can be reached comes first.
    wishes.sort_by_key(|wish| too_far.contains(&wish.choice.pose(game)));
    sort_best_first(&mut wishes);
    Some(wishes.first()?.choice.pose(game)).filter(|best| too_far.contains(best))
}
