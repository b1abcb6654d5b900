use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Candidate, Evolvable, Inspectable, Linear, Player, Reason};
use crate::{
    base::Result,
    diagram::Diagram,
    features::Feature,
    game::{Game, Move, Rules},
};

/// A linear player that weighs the moves from last to first, so that of equals it takes the last.
/// With few features most moves tie, and the side on which the stack grows decides the game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct LastOfEquals(pub Linear);

#[typetag::serde(name = "linear-backwards")]
impl Player for LastOfEquals {
    fn check(&self, rules: &Rules) -> Result<()> {
        self.0.check(rules)
    }

    fn explain(&self, rules: &Rules, game: &Game) -> Vec<Candidate> {
        self.0.explain(rules, game).into_iter().rev().collect()
    }

    fn genes(&self) -> &[f32] {
        &self.0.weights
    }

    fn as_evolvable(&self) -> Option<&dyn Evolvable> {
        Some(self)
    }

    fn as_inspectable(&self) -> Option<&dyn Inspectable> {
        Some(self)
    }
}

impl Evolvable for LastOfEquals {
    fn gene_names(&self, rules: &Rules) -> Vec<String> {
        self.0.gene_names(rules)
    }

    fn with_genes(&self, weights: Vec<f32>) -> Option<Arc<dyn Player>> {
        Some(Arc::new(Self(Linear { weights, ..self.0.clone() })))
    }
}

impl Inspectable for LastOfEquals {
    fn features(&self) -> &[Feature] {
        self.0.features()
    }

    fn reasons(&self, rules: &Rules, game: &Game, pair: [Candidate; 2]) -> Vec<Reason> {
        self.0.reasons(rules, game, pair)
    }

    fn view(&self, rules: &Rules, game: &Game, choice: Move) -> Diagram {
        self.0.view(rules, game, choice)
    }
}
