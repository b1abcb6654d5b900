//! What a player makes of one decision, as plain data.

use std::sync::Arc;

use crate::{
    diagram::Diagram,
    game::{Game, Move, Pose, Rules},
    player::{Candidate, Player, sort_best_first},
};

#[derive(Clone, Default)]
pub struct Analysis {
    /// The position that was analysed.
    pub game: Option<Game>,
    /// Best first.
    pub candidates: Vec<Candidate>,
    /// The places that the hands are too slow for.
    pub out_of_reach: Vec<Pose>,
    pub view: Diagram,
    /// Of the game up to this move, if the player has such a diagram.
    pub history: Option<Diagram>,
}

/// A move, and all that is needed to analyse it.
pub(super) struct Decision {
    pub rules: Rules,
    pub player: Arc<dyn Player>,
    pub game: Game,
    pub made: Move,
    /// An earlier position, and the moves that lead from it to `game`.
    pub start: Game,
    pub since: Vec<Move>,
}

impl Decision {
    /// The most moves that a diagram of the game so far can look back on.
    pub const MOST_RECENT: u64 = 1_000;

    pub fn analyse(&self, shown: Move, parents: &[Arc<dyn Player>], earlier: Option<&Analysis>) -> Analysis {
        let Self { rules, player, game, .. } = self;
        let mut view = player.view(rules, game, shown);
        if !parents.is_empty() {
            view.mark_changes(&parents.iter().map(|parent| parent.view(rules, game, shown)).collect::<Vec<_>>());
        }
        let known = earlier.filter(|earlier| earlier.game == Some(*game)).map(|earlier| earlier.candidates.clone());
        let mut candidates = known.unwrap_or_else(|| player.explain(rules, game));
        sort_best_first(&mut candidates);
        Analysis {
            game: Some(*game),
            candidates,
            out_of_reach: game.out_of_reach(rules),
            view,
            history: player.history(rules, &|most| self.recent(most)),
        }
    }

    /// Up to `most` moves that end with this one, each with the game before it.
    fn recent(&self, most: usize) -> Vec<(Game, Move)> {
        let mut game = self.start;
        let mut recent = Vec::new();
        for (index, &made) in self.since.iter().enumerate() {
            recent.extend((self.since.len() - index < most).then_some((game, made)));
            game.play(&self.rules, made);
        }
        recent.push((self.game, self.made));
        recent
    }
}
