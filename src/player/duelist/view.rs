//! What the duelist shows of itself.

use super::{DuelEvaluator, DuelInputs, Duelist};
use crate::{
    base::Stop,
    diagram::Diagram,
    game::{Game, Move, Rules},
    net::deep::{Batch, Network},
    player::{Beam, Candidate, Inspectable, Reason, deep::slot_cells, pictures, reasons, search::Searcher},
};

impl Inspectable for Duelist {
    fn view(&self, rules: &Rules, game: &Game, choice: Move) -> Diagram {
        let Move::Place(placement) = choice else { return Diagram::Nothing };
        let mut evaluator = DuelEvaluator::new(self, rules);
        let outcome = evaluator.after(&DuelInputs::of(rules, game), placement);
        let Some(after) = outcome.position else { return Diagram::Note("This move loses the game.".into()) };
        let sum = [outcome.reward, self.discount * evaluator.value(Some(&after))];
        let worth = pictures::worth_of_cells(rules, &after.well, "rows of attack", |wells| {
            wells.iter().map(|&well| evaluator.value(Some(&DuelInputs { well, ..after }))).collect()
        });
        let inputs = pictures::inputs(rules, &after.well)
            .with("I gap", pictures::shaft(&after.well))
            .with("T slot", slot_cells(&after.well));
        let plan = pictures::plan(rules, game, &self.searcher(rules).plan(game, choice));
        pictures::of_values(rules, game, [Diagram::Well(inputs), worth, plan], sum, "rows")
    }

    fn reasons(&self, rules: &Rules, game: &Game, pair: [Candidate; 2]) -> Vec<Reason> {
        let [Move::Place(one), Move::Place(other)] = pair.map(|it| it.choice) else { return Vec::new() };
        let evaluator = DuelEvaluator::new(self, rules);
        let outcomes = [one, other].map(|placement| evaluator.after(&DuelInputs::of(rules, game), placement));
        let costs = outcomes.each_ref().map(|it| it.reward - it.attack as f32);
        let mut all = vec![
            Reason::term(
                "attack",
                "The rows that the move sends or cancels.",
                outcomes.each_ref().map(|it| it.attack as f32),
            ),
            Reason::term("time", "What its keys and its clear cost, with any bonus for a T-spin.", costs),
        ];
        let mut both = Batch::default();
        outcomes
            .iter()
            .filter_map(|it| it.position)
            .for_each(|position| position.write(rules, self.sight(), &mut both));
        if both.count() == 2 {
            all.extend(reasons::of_runs(&self.network, &both, &DuelInputs::runs(rules, self.sight()), |value| {
                self.discount * Self::UNIT * value[0]
            }));
        }
        Reason::with_remainder(all, pair, self.search)
    }

    fn first_impressions(&self, rules: &Rules, game: &Game) -> Option<Vec<Candidate>> {
        Some(Searcher { beam: Beam::NONE, ..self.searcher(rules) }.candidates(game, &Stop::default()))
    }

    fn networks(&self) -> Vec<&Network> {
        vec![&self.network]
    }
}
