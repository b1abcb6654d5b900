use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Candidate, Evolvable, Inspectable, Player, Reason, Scorer, reasons, require_placements};
use crate::{
    base::{Result, numbers},
    diagram::{Bar, Bars, Diagram},
    features::{Feature, Inputs},
    game::{Game, Move, Rules},
    net::Signal,
    plays_by_score, require,
};

/// Takes the placement with the largest weighted sum of features.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Linear {
    pub(crate) inputs: Inputs,
    pub(crate) weights: Vec<f32>,
}

#[doc(hidden)]
impl Scorer for Linear {
    fn inputs(&self) -> &Inputs {
        &self.inputs
    }

    #[inline(always)]
    fn score<V: Signal>(&self, nodes: &mut [V]) -> V {
        self.sum(nodes.iter().copied(), nodes[0].constant(0.0))
    }

    #[inline(always)]
    fn score_each<V: Signal>(&self, inputs: impl Iterator<Item = V>, nodes: &mut [V]) -> V {
        self.sum(inputs, nodes[0].constant(0.0))
    }
}

impl Linear {
    /// There is a weight for each number that the features give. They are also its [`Player::genes`].
    pub fn new(features: Vec<Feature>, weights: Vec<f32>) -> Self {
        Self { inputs: Inputs { features, scaled: false }, weights }
    }

    #[inline(always)]
    fn sum<V: Signal>(&self, mut inputs: impl Iterator<Item = V>, mut sum: V) -> V {
        // `zip` might not be inlined.
        for &weight in &self.weights {
            let Some(input) = inputs.next() else { break };
            sum = sum + input * weight;
        }
        sum
    }
}

#[typetag::serde(name = "linear")]
impl Player for Linear {
    plays_by_score!();

    fn check(&self, rules: &Rules) -> Result<()> {
        require!(self.weights.iter().all(|weight| weight.is_finite()), "every weight must be a finite number");
        require_placements(rules)?;
        self.inputs.check(self.weights.len(), rules.width.into())
    }

    fn genes(&self) -> &[f32] {
        &self.weights
    }
}

#[doc(hidden)]
impl Evolvable for Linear {
    fn gene_names(&self, rules: &Rules) -> Vec<String> {
        self.inputs.labels(rules.width.into())
    }

    fn with_genes(&self, weights: Vec<f32>) -> Option<Arc<dyn Player>> {
        Some(Arc::new(Self { inputs: self.inputs.clone(), weights }))
    }
}

#[doc(hidden)]
impl Inspectable for Linear {
    fn features(&self) -> &[Feature] {
        &self.inputs.features
    }

    fn reasons(&self, rules: &Rules, game: &Game, pair: [Candidate; 2]) -> Vec<Reason> {
        reasons::of_features(self, rules, game, pair)
    }

    fn view(&self, rules: &Rules, game: &Game, choice: Move) -> Diagram {
        let terms = self.nodes(rules, game, choice).into_iter().zip(&self.weights);
        let bars = terms.zip(self.inputs.labels(rules.width.into())).map(|((input, &weight), label)| Bar {
            label,
            value: input * weight,
            detail: format!("{} × weight {}", numbers::measure(input.into()), numbers::measure(weight.into())),
            highlighted: false,
        });
        Diagram::Bars(Bars { title: "each feature's share of the value".into(), bars: bars.collect() })
    }
}
