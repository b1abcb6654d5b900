use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Candidate, Evolvable, Inspectable, Player, Reason, Scorer, diagrams, reasons, require_placements};
use crate::{
    base::Result,
    diagram::Diagram,
    features::{Feature, Inputs},
    game::{Game, Move, Rules},
    net::{Signal, topology::Topology},
    plays_by_score,
};

/// Takes the placement whose features are valued most by a network that grew its own shape.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GrownNetwork {
    pub inputs: Inputs,
    pub network: Topology,
}

impl Scorer for GrownNetwork {
    fn inputs(&self) -> &Inputs {
        &self.inputs
    }

    fn scratch(&self) -> usize {
        self.network.hidden_count() + 2
    }

    #[inline(always)]
    fn score<V: Signal>(&self, nodes: &mut [V]) -> V {
        self.network.forward(nodes)
    }
}

#[typetag::serde(name = "grown-network")]
impl Player for GrownNetwork {
    plays_by_score!();

    fn check(&self, rules: &Rules) -> Result<()> {
        require_placements(rules)?;
        self.inputs.check(self.network.inputs().into(), rules.width.into())
    }

    fn genes(&self) -> &[f32] {
        self.network.weights()
    }
}

impl Evolvable for GrownNetwork {
    fn gene_names(&self, rules: &Rules) -> Vec<String> {
        self.network.weight_names(&self.inputs.labels(rules.width.into()))
    }

    fn with_genes(&self, genes: Vec<f32>) -> Option<Arc<dyn Player>> {
        Some(Arc::new(Self { inputs: self.inputs.clone(), network: self.network.with_weights(genes).ok()? }))
    }
}

impl Inspectable for GrownNetwork {
    fn features(&self) -> &[Feature] {
        &self.inputs.features
    }

    fn reasons(&self, rules: &Rules, game: &Game, pair: [Candidate; 2]) -> Vec<Reason> {
        reasons::of_features(self, rules, game, pair)
    }

    fn view(&self, rules: &Rules, game: &Game, choice: Move) -> Diagram {
        let labels = self.inputs.labels(rules.width.into());
        diagrams::topology(&self.network, &self.nodes(rules, game, choice), labels)
    }
}
