//! Things that choose a move, and can say why.

mod cells;
pub mod deep;
mod diagrams;
pub mod duelist;
mod file;
mod greedy;
mod grown;
mod keys;
mod last_of_equals;
mod linear;
mod look_ahead;
pub mod maxout;
mod network;
mod patterns;
pub mod pictures;
mod random;
mod reasons;
pub mod rewards;
pub mod risk;
mod search;
pub mod table;
mod thinker;
mod together;

use std::{any::Any, fmt::Debug, ops::Range, sync::Arc};

pub use cells::CellNetwork;
pub use file::{PLAYERS, SavedPlayer};
pub use greedy::Scorer;
pub(crate) use greedy::plays_by_score;
pub use grown::GrownNetwork;
pub use keys::{KeyNetwork, require_keys};
pub use last_of_equals::LastOfEquals;
pub use linear::Linear;
pub use look_ahead::LookAhead;
pub use network::FeatureNetwork;
#[cfg(test)]
pub use random::Random;
pub use reasons::Reason;
pub use rewards::Rewards;
pub use search::Beam;
pub use thinker::Thinker;
pub use together::Relatives;

use crate::{
    base::{Result, Stop},
    diagram::Diagram,
    features::Feature,
    game::{Cap, Game, Move, Movement, Rules},
    net::deep::Network,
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
/// A player's move must depend only on the game's state, so that any game can be played again from
/// its seed. Put `#[typetag::serde(name = "…")]` on an implementation to give it a name in files.
///
/// All methods but `check` may assume that `check` passed and that the game is still on.
#[typetag::serde]
pub trait Player: Any + Debug + Send + Sync {
    /// Returns an error, with the reason, if it cannot play under these rules.
    fn check(&self, rules: &Rules) -> Result<()>;

    /// The moves that it considers, in the order offered, each with its value. The move with the
    /// highest value is played; of equal ones, the first.
    fn explain(&self, rules: &Rules, game: &Game) -> Vec<Candidate>;

    /// The numbers that evolution may change. Empty if there are none.
    fn genes(&self) -> &[f32] {
        &[]
    }

    /// Starts what chooses its moves in one game. It must make the first of the best of [`Self::explain`].
    #[doc(hidden)]
    fn thinker<'a>(&'a self, rules: &'a Rules) -> Box<dyn Thinker + 'a> {
        Box::new(move |game: &Game| first_best(self.explain(rules, game)))
    }

    #[doc(hidden)]
    fn as_evolvable(&self) -> Option<&dyn Evolvable> {
        None
    }

    #[doc(hidden)]
    fn as_inspectable(&self) -> Option<&dyn Inspectable> {
        None
    }

    /// Only a player that is another program can fail. Once this is an error, its moves mean nothing.
    #[doc(hidden)]
    fn fault(&self) -> Result<()> {
        Ok(())
    }

    /// A sentence on the games that it has lost by naming no legal move, as only another program can.
    #[doc(hidden)]
    fn forfeits(&self) -> Option<String> {
        None
    }
}

/// A player that can be rebuilt with other genes.
pub trait Evolvable: Player {
    /// A player of the same shape with as many other genes.
    fn with_genes(&self, genes: Vec<f32>) -> Option<Arc<dyn Player>>;

    /// The runs of genes that belong together, such as weight matrices.
    fn gene_blocks(&self) -> Vec<Range<usize>> {
        std::iter::once(0..self.genes().len()).collect()
    }

    /// What to call each gene, such as "holes → node 3". No two are alike.
    fn gene_names(&self, _rules: &Rules) -> Vec<String> {
        (1..=self.genes().len()).map(|gene| format!("weight {gene}")).collect()
    }
}

/// Gives up to so many of a game's last moves, each with the game before it.
pub type RecentMoves<'a> = &'a dyn Fn(usize) -> Vec<(Game, Move)>;

/// A player that can show its workings.
pub trait Inspectable {
    /// What goes on inside it as it values one move.
    fn view(&self, rules: &Rules, game: &Game, choice: Move) -> Diagram;

    /// Shares out the first move's value less the second's.
    fn reasons(&self, rules: &Rules, game: &Game, pair: [Candidate; 2]) -> Vec<Reason>;

    /// The features that it looks at.
    fn features(&self) -> &[Feature] {
        &[]
    }

    /// For a player that searches, what it thinks of each move before it does.
    fn first_impressions(&self, _rules: &Rules, _game: &Game) -> Option<Vec<Candidate>> {
        None
    }

    /// A view of the game so far.
    fn history(&self, _rules: &Rules, _recent: RecentMoves) -> Option<Diagram> {
        None
    }

    /// Its networks as a safetensors file, if they were trained by gradient descent.
    fn networks(&self) -> Vec<&Network> {
        Vec::new()
    }
}

// Shortcuts to a player's abilities, with the answer for a player that lacks one.
impl dyn Player {
    pub(crate) fn choose(&self, rules: &Rules, game: &Game) -> Move {
        self.thinker(rules).best(game).choice
    }

    pub(crate) fn play(&self, rules: &Rules, game: &mut Game, cap: Cap, stop: &Stop) {
        self.thinker(rules).play(rules, game, cap, stop);
    }

    pub(crate) fn with_genes(&self, genes: Vec<f32>) -> Option<Arc<dyn Player>> {
        self.as_evolvable()?.with_genes(genes)
    }

    pub(crate) fn gene_blocks(&self) -> Vec<Range<usize>> {
        self.as_evolvable().map(Evolvable::gene_blocks).unwrap_or_default()
    }

    pub(crate) fn gene_names(&self, rules: &Rules) -> Vec<String> {
        self.as_evolvable().map(|player| player.gene_names(rules)).unwrap_or_default()
    }

    pub(crate) fn view(&self, rules: &Rules, game: &Game, choice: Move) -> Diagram {
        self.as_inspectable().map(|player| player.view(rules, game, choice)).unwrap_or_default()
    }

    pub(crate) fn reasons(&self, rules: &Rules, game: &Game, pair: [Candidate; 2]) -> Vec<Reason> {
        self.as_inspectable().map(|player| player.reasons(rules, game, pair)).unwrap_or_default()
    }

    pub(crate) fn features(&self) -> &[Feature] {
        self.as_inspectable().map_or(&[], Inspectable::features)
    }

    pub(crate) fn first_impressions(&self, rules: &Rules, game: &Game) -> Vec<Candidate> {
        let unsearched = self.as_inspectable().and_then(|player| player.first_impressions(rules, game));
        unsearched.unwrap_or_else(|| self.explain(rules, game))
    }

    pub(crate) fn history(&self, rules: &Rules, recent: RecentMoves) -> Option<Diagram> {
        self.as_inspectable()?.history(rules, recent)
    }

    pub(crate) fn safetensors(&self) -> Option<Vec<u8>> {
        let networks = self.as_inspectable()?.networks();
        (!networks.is_empty()).then(|| Network::safetensors(&networks))
    }

    /// How many pieces after the current one [`LookAhead`] makes it try.
    pub(crate) fn looks_ahead(&self) -> u8 {
        self.downcast::<LookAhead>().map_or(0, |player| player.pieces)
    }

    pub(crate) fn downcast<P: Player>(&self) -> Option<&P> {
        (self as &dyn Any).downcast_ref()
    }

    /// Its size in a checkpoint. A run keeps fewer past leaders if they are heavy.
    pub(crate) fn bytes(&self) -> usize {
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

/// Equals keep their order, and NaN comes last.
pub fn sort_best_first(candidates: &mut [Candidate]) {
    candidates.sort_by(|a, b| b.value.max(f32::MIN).partial_cmp(&a.value.max(f32::MIN)).expect("max has removed NaN"));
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
