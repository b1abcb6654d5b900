//! What maxout shows of itself.

use super::{Maxout, MaxoutEvaluator, Position};
use crate::{
    diagram::Diagram,
    game::{Game, Move, Rules},
    net::deep::{Batch, Network},
    player::{Beam, Candidate, Inspectable, Reason, pictures, reasons, search::Searcher},
};

impl Maxout {
    fn searcher_in<'a>(&'a self, rules: &'a Rules, game: &Game) -> Searcher<MaxoutEvaluator<'a>> {
        let mut searcher = self.searcher(rules, self.search);
        searcher.evaluator.next = game.previews(rules).next();
        searcher.evaluator.meet(game);
        searcher
    }
}

/// The position that a move leaves, and the lines that it clears.
fn after(rules: &Rules, game: &Game, choice: Move) -> (Position, u8) {
    let mut position = Position::of(game);
    let lines = rules.land(&mut position.well, choice.pose(game)).lines;
    (Position { lines: position.lines + u64::from(lines), ..position }, lines)
}

impl Inspectable for Maxout {
    fn view(&self, rules: &Rules, game: &Game, choice: Move) -> Diagram {
        let mut searcher = self.searcher_in(rules, game);
        let (from, (Position { well, .. }, lines)) = (Position::of(game), after(rules, game, choice));
        let sum = searcher.evaluator.value(&from, &well, lines);
        let worth = pictures::worth_of_cells(rules, &well, "points to come", |wells| {
            wells.iter().map(|well| searcher.evaluator.value(&from, well, lines)[1]).collect()
        });
        let inputs = pictures::inputs(rules, &well).with("I gap", pictures::shaft(&well));
        let plan = pictures::plan(rules, game, &searcher.plan(game, choice));
        pictures::of_values(rules, game, [Diagram::Well(inputs), worth, plan], sum, "points over par")
    }

    fn reasons(&self, rules: &Rules, game: &Game, pair: [Candidate; 2]) -> Vec<Reason> {
        let mut evaluator = self.searcher_in(rules, game).evaluator;
        let afters = pair.map(|it| after(rules, game, it.choice));
        let rewards = afters.map(|(position, lines)| evaluator.value(&Position::of(game), &position.well, lines)[0]);
        let about =
            "The move's points, less what so many lines usually bring. A single wastes a line that a four could use.";
        let mut all = vec![Reason::term("points over par", about, rewards)];
        if let ([Some(stage), Some(_)], Some(next)) = (afters.map(|it| evaluator.stage(it.0.lines)), evaluator.next) {
            let mut both = Batch::default();
            afters.iter().for_each(|(position, _)| _ = evaluator.write(position, 0.0, &mut both));
            all.extend(reasons::of_runs(&self.style_for(rules).network, &both, &stage.runs(rules), |outputs| {
                self.discount * evaluator.to_points(outputs[usize::from(next)])
            }));
        }
        Reason::with_remainder(all, pair, self.search)
    }

    fn first_impressions(&self, rules: &Rules, game: &Game) -> Option<Vec<Candidate>> {
        let mut searcher = Searcher { beam: Beam::NONE, ..self.searcher_in(rules, game) };
        Some(searcher.candidates(game, &Default::default()))
    }

    fn networks(&self) -> Vec<&Network> {
        self.styles.iter().map(|style| &*style.network).collect()
    }
}
