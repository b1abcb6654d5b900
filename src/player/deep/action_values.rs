use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Observation, StateEncoder, diagrams};
use crate::{
    base::Result,
    diagram::{Diagram, HeatMap},
    game::{Game, Move, Movement, Pose, Rules},
    net::deep::{Batch, Network, Pass},
    player::{Candidate, Inspectable, Player},
    require,
};

/// Takes the drop with the largest Q. Its network has an output for each rotation and column.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ActionValues {
    #[serde(rename = "senses")]
    pub encoder: StateEncoder,
    pub network: Arc<Network>,
}

impl ActionValues {
    pub fn require_rules(rules: &Rules) -> Result<()> {
        require!(
            rules.movement == Movement::Drop && !rules.hold,
            "this player names a rotation and a column, so it needs drop rules with no hold, which `{}` are not",
            rules.name
        );
        Ok(())
    }

    pub fn outputs(rules: &Rules) -> usize {
        4 * usize::from(rules.width)
    }

    pub fn output_of(rules: &Rules, pose: Pose) -> usize {
        usize::from(pose.rotation * rules.width + pose.column)
    }

    fn think(&self, rules: &Rules, game: &Game) -> (Batch, Pass) {
        let mut batch = Batch::default();
        let mut pass = Pass::default();
        self.encoder.write(rules, &Observation::of(rules, game), None, &mut batch);
        self.network.forward(&batch, &mut pass);
        (batch, pass)
    }
}

#[typetag::serde(name = "action-values")]
impl Player for ActionValues {
    fn check(&self, rules: &Rules) -> Result<()> {
        Self::require_rules(rules)?;
        self.encoder.check(rules, &self.network)?;
        let needed = Self::outputs(rules);
        require!(
            self.network.architecture().layers.ends_with(&[needed]),
            "this player's network needs {needed} outputs"
        );
        Ok(())
    }

    fn explain(&self, rules: &Rules, game: &Game) -> Vec<Candidate> {
        let (_, pass) = self.think(rules, game);
        let value = |pose| self.network.outputs(&pass, 0)[Self::output_of(rules, pose)];
        game.placements(rules).map(|drop| Candidate { choice: Move::Place(drop), value: value(drop.pose) }).collect()
    }

    fn as_inspectable(&self) -> Option<&dyn Inspectable> {
        Some(self)
    }
}

impl Inspectable for ActionValues {
    fn view(&self, rules: &Rules, game: &Game, choice: Move) -> Diagram {
        let ((batch, pass), offered) = (self.think(rules, game), self.explain(rules, game));
        // The values lie close together, so their differences are what can be seen.
        let mean = offered.iter().map(|candidate| candidate.value).sum::<f32>() / offered.len() as f32;
        let mut values = vec![f32::NAN; Self::outputs(rules)];
        for Candidate { choice, value } in offered {
            values[Self::output_of(rules, choice.pose(game))] = value - mean;
        }
        let columns = rules.width.into();
        let marked = vec![Self::output_of(rules, choice.pose(game))];
        let outputs = HeatMap { title: "Q less its mean, by turn and column".into(), columns, values, marked };
        Diagram::Across(vec![
            (0.7, diagrams::cells(&self.network, batch.example(0).0)),
            (1.0, diagrams::hidden_layers(&self.network, &pass)),
            (1.2, Diagram::HeatMap(outputs)),
        ])
    }

    fn networks(&self) -> Vec<&Network> {
        vec![&self.network]
    }
}
