use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Observation, StateEncoder, ValueEvaluator, diagrams};
use crate::{
    base::{Result, Stop},
    diagram::Diagram,
    game::{Game, Move, Rules},
    net::deep::{Batch, Network, Pass},
    player::{Beam, Candidate, Inspectable, Player, Rewards, Thinker, require_placements, rewards, search::Searcher},
    require,
};

/// Takes the move with the largest reward plus value of the position that it leads to, r + V(s').
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StateValues {
    pub search: Beam,
    pub discount: f32,
    #[serde(rename = "payoff", with = "rewards::as_payoff")]
    pub rewards: Rewards,
    #[serde(rename = "senses")]
    pub encoder: StateEncoder,
    /// Whether V is averaged over the pieces that the first unknown preview might be.
    pub average_preview: bool,
    /// V is the mean of the networks' outputs, times this.
    pub unit: f32,
    pub networks: Vec<Arc<Network>>,
}

impl StateValues {
    fn searcher<'a>(&'a self, rules: &'a Rules) -> Searcher<ValueEvaluator<'a>> {
        Searcher { beam: self.search, evaluator: ValueEvaluator::new(self, rules) }
    }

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
        self.search.check()?;
        require!((0.0..=1.0).contains(&self.discount), "the discount must be from 0 to 1");
        require!(self.rewards.is_finite() && self.unit.is_finite(), "the payoff and the unit must be finite numbers");
        require!(!self.networks.is_empty(), "this player needs a network");
        self.networks.iter().try_for_each(|network| {
            require!(network.architecture().layers.ends_with(&[1]), "a network that values positions has one output");
            self.encoder.check(rules, network)
        })
    }

    fn explain(&self, rules: &Rules, game: &Game) -> Vec<Candidate> {
        self.searcher(rules).candidates(game, &Stop::default())
    }

    fn thinker<'a>(&'a self, rules: &'a Rules) -> Box<dyn Thinker + 'a> {
        Box::new(self.searcher(rules))
    }

    fn as_inspectable(&self) -> Option<&dyn Inspectable> {
        Some(self)
    }
}

impl Inspectable for StateValues {
    fn view(&self, rules: &Rules, game: &Game, choice: Move) -> Diagram {
        let Move::Place(chosen) = choice else { return Diagram::Nothing };
        let from = Observation::of(rules, game);
        let network = &self.networks[0];
        let mut evaluator = ValueEvaluator::new(self, rules);
        evaluator.evaluate(std::iter::once((&from, chosen)));
        let mut batch = Batch::default();
        let mut pass = Pass::default();
        self.encoder.write(rules, &from.after(rules, chosen), None, &mut batch);
        network.forward(&batch, &mut pass);

        let mut parts = diagrams::convolutions(network, batch.example(0).0);
        if parts.is_empty() {
            parts.push((1.0, diagrams::inputs(network, &batch)));
        }
        let reward = evaluator.rewards[0];
        let value = evaluator.values[0];
        let sum =
            Diagram::labelled_bars("this move", &["r", "V", "r + V"].map(Into::into), &[reward, value - reward, value]);
        parts.push((0.8, Diagram::Down(vec![(4.0, diagrams::hidden_layers(network, &pass)), (1.0, sum)])));
        Diagram::Across(parts)
    }

    fn networks(&self) -> Vec<&Network> {
        self.networks.iter().map(Arc::as_ref).collect()
    }
}
