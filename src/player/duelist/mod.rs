//! A player for duels. It is paid for the rows that it sends, and charged for the time that it takes.

mod evaluator;
mod inputs;
mod outlook;
mod view;

use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

pub use evaluator::{DuelEvaluator, MoveOutcome};
pub use inputs::{DuelInputs, QUEUE, Sight};

use super::{Beam, Candidate, Inspectable, Player, Thinker, patterns, search::Searcher};
use crate::{
    base::{Result, Stop},
    game::{Game, Rules},
    net::deep::{Network, Quantised},
    require,
};

/// Its values are in rows of garbage.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Duelist {
    pub search: Beam,
    pub discount: f32,
    pub tick_cost: f32,
    pub loss_cost: f32,
    /// For each line that a T-spin clears, beyond the rows that it sends.
    #[serde(default)]
    pub spin_bonus: f32,
    pub network: Arc<Network>,
    #[serde(skip)]
    pub quantised: OnceLock<Quantised>,
}

impl Duelist {
    /// The rows that an output of 1 stands for.
    pub const UNIT: f32 = 10.0;

    pub fn require_rules(rules: &Rules) -> Result<()> {
        require!(
            rules.versus.is_some(),
            "this player weighs attacks against time, so it needs rules such as `versus`, not `{}`",
            rules.name
        );
        require!(rules.width >= 4, "this player needs a well at least 4 wide");
        Ok(())
    }

    pub fn sight(&self) -> Sight {
        Sight::of(self.network.architecture())
    }

    #[inline]
    fn quantised(&self) -> &Quantised {
        self.quantised.get_or_init(|| Quantised::new(&self.network, patterns::COUNTS, patterns::UNIT))
    }

    fn searcher<'a>(&'a self, rules: &'a Rules) -> Searcher<DuelEvaluator<'a>> {
        Searcher { beam: self.search, evaluator: DuelEvaluator::new(self, rules) }
    }
}

#[typetag::serde(name = "duelist")]
impl Player for Duelist {
    fn check(&self, rules: &Rules) -> Result<()> {
        Self::require_rules(rules)?;
        self.search.check()?;
        require!((0.0..=1.0).contains(&self.discount), "the discount must be from 0 to 1");
        require!(
            [self.tick_cost, self.loss_cost, self.spin_bonus].iter().all(|cost| cost.is_finite()),
            "the costs must be finite numbers"
        );
        require!(self.network.is_finite(), "every weight must be a finite number");
        let architecture = self.network.architecture();
        let hidden = &architecture.layers[..architecture.layers.len() - 1];
        require!(
            !hidden.is_empty() && *architecture == DuelInputs::architecture(rules, self.sight(), hidden),
            "this player's network was made for other pieces, or for a well of {}x{}",
            architecture.width,
            architecture.height
        );
        Ok(())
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
