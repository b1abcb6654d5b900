//! Things that choose a move, and can say why.

mod backwards;
mod cells;
pub mod deep;
mod file;
mod greedy;
mod grown;
mod keys;
mod linear;
mod look_ahead;
mod network;
mod random;
pub mod risk;
pub mod table;

use std::{any::Any, fmt::Debug, ops::Range, sync::Arc};

pub use backwards::Backwards;
pub use cells::CellNetwork;
pub use file::{PLAYERS, SavedPlayer};
pub use greedy::{Scorer, play_scalar};
pub use grown::GrownNetwork;
pub use keys::{KeyNetwork, require_keys};
pub use linear::Linear;
pub use look_ahead::{LookAhead, Prospect};
pub use network::FeatureNetwork;
pub use random::Random;

use crate::{
    base::{Result, Stop},
    diagram::Diagram,
    game::{Cap, Game, Move, Movement, Rules},
    require,
};

/// A move on offer, and what the player thinks of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Candidate {
    /// One of [`Game::moves`].
    pub choice: Move,
    /// Larger is better.
    pub value: f32,
}

/// Something that chooses a move, and can say why.
///
/// A player has no memory and no chance of its own: its move follows from the game's state, so any
/// game can be played again from its seed. `#[typetag::serde(name = "…")]` on an implementation
/// registers the name that it has in files.
///
/// All methods but `check` may assume that `check` passed and that the game is still on.
#[typetag::serde]
pub trait Player: Any + Debug + Send + Sync {
    /// Refuses, with the reason, rules that it cannot play.
    fn check(&self, rules: &Rules) -> Result<()>;

    /// The moves that it weighs, in the order offered. It makes the first of the best.
    fn explain(&self, rules: &Rules, game: &Game) -> Vec<Candidate>;

    /// What goes on inside it as it weighs one move.
    #[doc(hidden)]
    fn view(&self, _rules: &Rules, _game: &Game, _choice: Move) -> Diagram {
        Diagram::Nothing
    }

    /// A view of the game so far. `recent` gives up to so many of the last moves, each with the game before it.
    #[doc(hidden)]
    fn history(&self, _rules: &Rules, _recent: &dyn Fn(usize) -> Vec<(Game, Move)>) -> Option<Diagram> {
        None
    }

    /// The first of the best of [`Self::explain`], for a player that has a quicker way to it.
    #[doc(hidden)]
    fn best(&self, rules: &Rules, game: &Game) -> Candidate {
        first_best(self.explain(rules, game))
    }

    #[doc(hidden)]
    fn choose(&self, rules: &Rules, game: &Game) -> Move {
        self.best(rules, game).choice
    }

    /// For looking ahead: what a move of this `value` is worth, given what may follow it.
    #[doc(hidden)]
    fn foresee(&self, value: f32, prospects: &[Prospect]) -> f32 {
        // Far below any value, but on their scale, so that moves that lose as often still differ.
        let loss = -1e3 * (1.0 + value.abs());
        value + prospects.iter().map(|next| next.chance * next.value.unwrap_or(loss)).sum::<f32>()
    }

    /// How many pieces after the current one it was made to try, by [`LookAhead`].
    #[doc(hidden)]
    fn looks_ahead(&self) -> u8 {
        0
    }

    /// Plays on until the game ends, reaches the cap or is stopped.
    #[doc(hidden)]
    fn play(&self, rules: &Rules, game: &mut Game, cap: Cap, stop: &Stop) {
        while !cap.ends(game) && !stop.requested() {
            game.play(rules, self.choose(rules, game));
        }
    }

    /// Only a player that is another program can fail. Once this is an error, its moves mean nothing.
    #[doc(hidden)]
    fn fault(&self) -> Result<()> {
        Ok(())
    }

    /// Its networks' weights, for other programs to read.
    #[doc(hidden)]
    fn safetensors(&self) -> Option<Vec<u8>> {
        None
    }

    /// The numbers that evolution may change. Empty if there are none.
    fn genes(&self) -> &[f32] {
        &[]
    }

    /// The runs of genes that belong together, such as weight matrices.
    #[doc(hidden)]
    fn gene_blocks(&self) -> Vec<Range<usize>> {
        std::iter::once(0..self.genes().len()).collect()
    }

    /// A player of the same shape with as many other genes.
    #[doc(hidden)]
    fn with_genes(&self, _genes: Vec<f32>) -> Option<Arc<dyn Player>> {
        None
    }
}

#[doc(hidden)]
impl dyn Player {
    pub fn downcast<P: Player>(&self) -> Option<&P> {
        (self as &dyn Any).downcast_ref()
    }

    /// Its size in a checkpoint. A run keeps fewer past leaders if they are heavy.
    pub fn bytes(&self) -> usize {
        // A table is sorted as it is written, which would cost more than a step of its training.
        if let Some(player) = self.downcast::<table::TablePlayer>() {
            return player.table.size() * table::Table::ENTRY_BYTES;
        }
        let mut stored = Vec::new();
        ciborium::into_writer(self, &mut stored).map_or(0, |()| stored.len())
    }
}

/// The first of the candidates with the largest value. NaN is the worst value.
#[inline]
pub fn first_best(candidates: impl IntoIterator<Item = Candidate>) -> Candidate {
    let better = |best: Candidate, next: Candidate| if next.value > best.value.max(f32::MIN) { next } else { best };
    candidates.into_iter().reduce(better).expect("a game that is on offers a move")
}

/// For the `check` of a player that chooses among resting places.
pub fn require_placements(rules: &Rules) -> Result<()> {
    require!(
        rules.movement != Movement::Keys,
        "this player chooses where pieces land, but the rules `{}` ask for a key each frame",
        rules.name
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_player_weighs_at_least_as_much_as_its_weights() {
        for name in PLAYERS.names() {
            let player = SavedPlayer::parse(&PLAYERS.built_in(name).unwrap()).unwrap().player;
            let weights = player.safetensors().map_or(size_of_val(player.genes()), |file| file.len());
            let ahead: Arc<dyn Player> = Arc::new(LookAhead { pieces: 1, player: player.clone() });
            for bytes in [player.bytes(), ahead.bytes()] {
                assert!((weights..2 * weights + 500).contains(&bytes), "{name}: {bytes} for {weights}");
            }
        }
    }
}
