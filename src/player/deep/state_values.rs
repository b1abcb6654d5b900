use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Appraiser, Payoff, Position, Search, Senses, pictures};
use crate::{
    base::{Result, Stop},
    diagram::Diagram,
    game::{Cap, Game, Move, Rules},
    net::deep::{Batch, Network, Pass},
    player::{Candidate, Player, first_best, require_placements},
    require,
};

/// Takes the move with the largest reward plus value of the position that it leads to, r + V(s').
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StateValues {
    pub search: Search,
    pub discount: f32,
    pub payoff: Payoff,
    pub senses: Senses,
    /// Whether V is averaged over the pieces that the first unknown preview might be.
    pub average_preview: bool,
    /// V is the mean of the networks' outputs, times this.
    pub unit: f32,
    pub networks: Vec<Arc<Network>>,
}

impl StateValues {
    pub fn require_rules(rules: &Rules) -> Result<()> {
        require_placements(rules)?;
        require!(
            rules.previews > u8::from(rules.hold),
            "this player values a position with its next piece, so it needs a preview, or two if there is a hold; the rules `{}` have {}",
            rules.name,
            rules.previews
        );
        Ok(())
    }
}

#[typetag::serde(name = "state-values")]
impl Player for StateValues {
    fn check(&self, rules: &Rules) -> Result<()> {
        Self::require_rules(rules)?;
        require!(
            self.search.depth >= 1 && (1..=Search::MAX_WIDTH).contains(&self.search.width),
            "a search needs a depth of at least 1, and a width from 1 to 1,000"
        );
        require!((0.0..=1.0).contains(&self.discount), "the discount must be from 0 to 1");
        require!(self.payoff.is_finite() && self.unit.is_finite(), "the payoff and the unit must be finite numbers");
        require!(!self.networks.is_empty(), "this player needs a network");
        self.networks.iter().try_for_each(|network| {
            require!(network.layout().layers.ends_with(&[1]), "a network that values positions has one output");
            self.senses.check(rules, network)
        })
    }

    fn explain(&self, rules: &Rules, game: &Game) -> Vec<Candidate> {
        self.search.run(&mut Appraiser::new(self, rules), Position::of(rules, game), &Stop::default())
    }

    fn play(&self, rules: &Rules, game: &mut Game, cap: Cap, stop: &Stop) {
        let mut appraiser = Appraiser::new(self, rules);
        while !cap.ends(game) {
            let candidates = self.search.run(&mut appraiser, Position::of(rules, game), stop);
            if stop.requested() {
                return;
            }
            game.play(rules, first_best(candidates).choice);
        }
    }

    fn view(&self, rules: &Rules, game: &Game, choice: Move) -> Diagram {
        let Move::Place(chosen) = choice else { return Diagram::Nothing };
        let (from, network, mut appraiser) =
            (Position::of(rules, game), &self.networks[0], Appraiser::new(self, rules));
        appraiser.weigh(std::iter::once((&from, chosen)));
        let (mut batch, mut pass) = (Batch::default(), Pass::default());
        self.senses.write(rules, &from.after(rules, chosen), None, &mut batch);
        network.forward(&batch, &mut pass);

        let mut parts = pictures::convolutions(network, batch.example(0).0);
        if parts.is_empty() {
            parts.push((1.0, pictures::inputs(network, &batch)));
        }
        let (reward, value) = (appraiser.rewards[0], appraiser.values[0]);
        let sum =
            Diagram::labelled_bars("this move", &["r", "V", "r + V"].map(Into::into), &[reward, value - reward, value]);
        parts.push((0.8, Diagram::Down(vec![(4.0, pictures::hidden_layers(network, &pass)), (1.0, sum)])));
        Diagram::Across(parts)
    }

    fn safetensors(&self) -> Option<Vec<u8>> {
        Some(Network::safetensors(&self.networks.iter().map(|network| &**network).collect::<Vec<_>>()))
    }
}
