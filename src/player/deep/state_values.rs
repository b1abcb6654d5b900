use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{InputGroup, Observation, StateEncoder, ValueEvaluator, diagrams, slot_cells};
use crate::{
    base::{Result, Stop},
    diagram::Diagram,
    game::{Game, Move, Rules},
    net::deep::{Batch, Network},
    player::{
        Beam, Candidate, Inspectable, Player, Reason, Rewards, Thinker, pictures, reasons, require_placements, rewards,
        search::Searcher,
    },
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
            rules.hands.reaction == 0,
            "this player goes by the next piece at once, so its hands can have no reaction time"
        );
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
        let after = from.after(rules, chosen);
        let well = after.game.well;
        let mut evaluator = ValueEvaluator::new(self, rules);
        evaluator.evaluate(std::iter::once((&from, chosen)));
        let sum = [evaluator.rewards[0], evaluator.values[0] - evaluator.rewards[0]];
        let worth = pictures::worth_of_cells(rules, &well, "points", |wells| {
            let varied = |&well| {
                let mut varied = after;
                varied.game.well = well;
                varied
            };
            evaluator.values_of(wells.iter().map(varied)).into()
        });
        let mut inputs = pictures::inputs(rules, &well);
        if self.encoder.groups.contains(&InputGroup::Slots) {
            inputs = inputs.with("I gap", pictures::shaft(&well)).with("T slot", slot_cells(&well));
        }
        let plan = pictures::plan(rules, game, &self.searcher(rules).plan(game, choice));
        let view = pictures::of_values(rules, game, [Diagram::Well(inputs), worth, plan], sum, "points");
        let filters = diagrams::convolutions(&self.networks[0], &well.rows()[..well.top().min(rules.height.into())]);
        if filters.is_empty() { view } else { Diagram::Down(vec![(2.2, view), (1.0, Diagram::Across(filters))]) }
    }

    fn reasons(&self, rules: &Rules, game: &Game, pair: [Candidate; 2]) -> Vec<Reason> {
        let [Move::Place(one), Move::Place(other)] = pair.map(|it| it.choice) else { return Vec::new() };
        let afters = [one, other].map(|placement| Observation::of(rules, game).after(rules, placement));
        let mut both = Batch::default();
        afters.iter().for_each(|after| self.encoder.write(rules, after, None, &mut both));
        let runs = self.encoder.runs(rules);
        let scale = self.unit / self.networks.len() as f32;
        let each =
            self.networks.iter().map(|network| reasons::of_runs(network, &both, &runs, |outputs| scale * outputs[0]));
        let summed = each.reduce(|mut sums, more| {
            sums.iter_mut().zip(more).for_each(|(sum, reason)| sum.share += reason.share);
            sums
        });
        let rewards = afters.map(|after| self.rewards.of_move(rules, game, &after.game));
        let reward = Reason::term("reward now", "What the move itself earns or costs.", rewards);
        Reason::with_remainder(summed.into_iter().flatten().chain([reward]).collect(), pair, self.search)
    }

    fn first_impressions(&self, rules: &Rules, game: &Game) -> Option<Vec<Candidate>> {
        Some(Searcher { beam: Beam::NONE, ..self.searcher(rules) }.candidates(game, &Stop::default()))
    }

    fn networks(&self) -> Vec<&Network> {
        self.networks.iter().map(Arc::as_ref).collect()
    }
}
