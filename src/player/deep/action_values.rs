use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Observation, StateEncoder};
use crate::{
    base::{Result, numbers::measure},
    diagram::{Diagram, HeatMap, Ruler},
    game::{Game, Move, Movement, Pose, Rules},
    net::deep::{Batch, Network, Pass},
    player::{Candidate, Inspectable, Player, Reason, first_best, pictures, reasons},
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
        let offered = self.explain(rules, game);
        // The values lie close together, so their differences are what can be seen.
        let mean = offered.iter().map(|candidate| candidate.value).sum::<f32>() / offered.len() as f32;
        let turn = |rotation: u8| {
            let of_turn = offered.iter().filter(|it| it.choice.pose(game).rotation == rotation);
            let best = first_best(of_turn.clone().copied()).choice;
            let pose = best.pose(game);
            let rows = pictures::rows_to_show(rules, &game.well);
            // Each value hangs over the column of the piece's leftmost cell.
            let values = of_turn.map(|it| ((it.choice.pose(game).column.into(), rows), it.value - mean));
            let picture = pictures::well(format!("turn {rotation}"), &game.well, rows + 1).shaded(
                values,
                "above the mean Q",
                ["", ""],
            );
            let picture = match pose == choice.pose(game) {
                true => picture.with_piece(rules, pose.piece, "", rules.cells(pose)),
                false => picture.with("", rules.cells(pose)),
            };
            (1.0, Diagram::Well(picture))
        };
        let mut turns: Vec<u8> = offered.iter().map(|it| it.choice.pose(game).rotation).collect();
        turns.dedup();
        let wells = turns.into_iter().map(turn).collect();
        let mut values = vec![f32::NAN; Self::outputs(rules)];
        offered.iter().for_each(|it| values[Self::output_of(rules, it.choice.pose(game))] = it.value - mean);
        let outputs = HeatMap {
            title: format!("How far each Q is above their mean, {}", measure(mean.into())),
            columns: rules.width.into(),
            values,
            marked: vec![Self::output_of(rules, choice.pose(game))],
            unit: "points above the mean".into(),
            across: Ruler::new("column", 0..rules.width),
            down: Ruler::new("turn", 0..4),
        };
        Diagram::Across(vec![(1.0, Diagram::HeatMap(outputs)), (1.2, Diagram::Across(wells))])
    }

    fn reasons(&self, rules: &Rules, game: &Game, pair: [Candidate; 2]) -> Vec<Reason> {
        let [one, other] = pair.map(|it| Self::output_of(rules, it.choice.pose(game)));
        let (mut against_nothing, _) = self.think(rules, game);
        against_nothing.begin(&[]);
        let runs = self.encoder.runs(rules);
        Reason::with_leaning(
            reasons::of_runs(&self.network, &against_nothing, &runs, |outputs| outputs[one] - outputs[other]),
            pair,
        )
    }

    fn networks(&self) -> Vec<&Network> {
        vec![&self.network]
    }
}
