use std::{ops::Range, sync::Arc};

use serde::{Deserialize, Serialize};

use super::{Candidate, Evolvable, Inspectable, Player, Reason, Scorer, diagrams, reasons, require_placements};
use crate::{
    base::Result,
    diagram::Diagram,
    features::{Feature, Inputs},
    game::{Game, Move, Rules},
    net::{Perceptron, Signal},
    plays_by_score, require,
};

/// Takes the placement whose features a small network values most.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FeatureNetwork {
    pub inputs: Inputs,
    pub network: Perceptron,
}

impl Scorer for FeatureNetwork {
    fn inputs(&self) -> &Inputs {
        &self.inputs
    }

    fn scratch(&self) -> usize {
        self.network.node_count() - self.network.sizes()[0]
    }

    #[inline(always)]
    fn score<V: Signal>(&self, nodes: &mut [V]) -> V {
        self.network.forward(nodes);
        nodes[nodes.len() - 1]
    }
}

#[typetag::serde(name = "network")]
impl Player for FeatureNetwork {
    plays_by_score!();

    fn check(&self, rules: &Rules) -> Result<()> {
        require!(self.network.sizes().ends_with(&[1]), "a network that values placements has one output");
        require_placements(rules)?;
        self.inputs.check(self.network.sizes()[0], rules.width.into())
    }

    fn genes(&self) -> &[f32] {
        self.network.weights()
    }
}

impl Evolvable for FeatureNetwork {
    fn gene_names(&self, rules: &Rules) -> Vec<String> {
        self.network.weight_names(self.inputs.labels(rules.width.into()))
    }

    fn with_genes(&self, genes: Vec<f32>) -> Option<Arc<dyn Player>> {
        Some(Arc::new(Self { inputs: self.inputs.clone(), network: self.network.with_weights(genes) }))
    }

    fn gene_blocks(&self) -> Vec<Range<usize>> {
        self.network.matrices()
    }
}

impl Inspectable for FeatureNetwork {
    fn features(&self) -> &[Feature] {
        &self.inputs.features
    }

    fn reasons(&self, rules: &Rules, game: &Game, pair: [Candidate; 2]) -> Vec<Reason> {
        reasons::of_features(self, rules, game, pair)
    }

    fn view(&self, rules: &Rules, game: &Game, choice: Move) -> Diagram {
        diagrams::perceptron(
            &self.network,
            &self.nodes(rules, game, choice),
            self.inputs.labels(rules.width.into()),
            vec!["value".into()],
        )
    }
}
