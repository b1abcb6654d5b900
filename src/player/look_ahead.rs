//! Any player that places pieces, made to try the pieces to come before it moves.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{
    Beam, Candidate, Inspectable, Player, Reason, RecentMoves, Thinker,
    search::{Child, Evaluator, NextPiece, Searcher},
};
use crate::{
    base::{Result, Stop},
    diagram::Diagram,
    features::Feature,
    game::{Bag, Ending, Game, Move, Randomizer, Rules, Status},
    require,
};

/// Each further piece costs up to 160 times as much.
const DEEPEST: u8 = 2;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LookAhead {
    /// Pieces after the current one.
    pub pieces: u8,
    pub player: Arc<dyn Player>,
}

impl LookAhead {
    /// The pieces and the player's name in `ahead:NAME` or `ahead2:NAME`.
    pub fn named(name: &str) -> Option<(u8, &str)> {
        let (prefix, player) = name.split_once(':')?;
        let pieces = prefix.get(..5).filter(|word| word.eq_ignore_ascii_case("ahead")).map(|_| &prefix[5..])?;
        Some((if pieces.is_empty() { 1 } else { pieces.parse().ok()? }, player))
    }

    fn searcher<'a>(&'a self, rules: &'a Rules) -> Searcher<Expectation<'a>> {
        let player = &*self.player;
        let evaluator = Expectation { rules, player, thinker: player.thinker(rules), previews: Vec::new() };
        Searcher { beam: Beam { depth: self.pieces + 1, width: Beam::UNLIMITED }, evaluator }
    }
}

/// Evaluates by a player's own values, over the previews and then over every piece that may come.
struct Expectation<'a> {
    rules: &'a Rules,
    player: &'a dyn Player,
    thinker: Box<dyn Thinker + 'a>,
    previews: Vec<u8>,
}

#[derive(Clone, Copy)]
struct Deal {
    game: Game,
    previews_used: usize,
    /// The pieces that can come after the previews.
    bag: Bag,
}

impl Evaluator for Expectation<'_> {
    type State = Deal;

    fn root(&mut self, game: &Game) -> Deal {
        // Hands that take time to react cannot go by a preview from the first frame on.
        if self.rules.hands.reaction > 0 {
            return Deal { game: *game, previews_used: 0, bag: Bag::default() };
        }
        self.previews = game.previews(self.rules).collect();
        Deal { game: *game, previews_used: 0, bag: game.bag_after_previews(self.rules) }
    }

    fn expand(&mut self, deal: &Deal, mut take: impl FnMut(Child)) {
        for Candidate { choice, value } in self.player.explain(self.rules, &deal.game) {
            take(Child { choice: Some(choice), earned: 0.0, value });
        }
    }

    fn best_value(&mut self, deal: &Deal) -> f32 {
        self.thinker.best(&deal.game).value
    }

    fn successors(&self, deal: &Deal, child: &Child, successors: &mut Vec<(f32, Option<Deal>)>) {
        let rules = self.rules;
        let Some(choice) = child.choice else { return };
        let mut after = deal.game;
        after.imagine(rules, choice);
        // A first hold brings out the next piece, and so uses up a preview.
        let used = deal.previews_used + usize::from(deal.game.held.is_none() && after.held.is_some());
        let dealt = |piece: u8, bag: Bag| {
            // A posed game has none of the real one's pieces, so the player cannot peek. Nor can it by an empty hold.
            let mut game = Game::posed(rules, after.well, piece).after_lines(rules, after.tally.lines);
            game.held = rules.hold.then(|| after.held.unwrap_or(piece));
            game.streak = after.streak;
            let locked_out = rules.ending == Ending::LockOut
                && choice.pose(&deal.game).row >= rules.height
                && after.streak.combo == 0;
            (game.status == Status::Playing && !locked_out).then_some(Deal { game, previews_used: used + 1, bag })
        };

        if let Some(&piece) = self.previews.get(used) {
            return successors.push((1.0, dealt(piece, deal.bag)));
        }
        let follows =
            |piece: u8| rules.pieces[usize::from(deal.game.piece())].next.get(usize::from(piece)).unwrap_or(&1.0);
        let all = || (0u8..).zip(&rules.pieces).map(|(piece, spec)| (piece, spec.weight * follows(piece)));
        let odds = || all().filter(|&(piece, odds)| deal.bag.has(piece) && odds > 0.0);
        let total: f64 = odds().map(|(_, odds)| odds).sum();
        let left =
            |piece: u8| if rules.randomizer == Randomizer::Bag { deal.bag.after(rules, piece) } else { Bag::default() };
        successors.extend(odds().map(|(piece, odds)| ((odds / total) as f32, dealt(piece, left(piece)))));
    }

    fn back_up(&self, value: f32, branches: &[NextPiece]) -> f32 {
        self.thinker.back_up(value, branches)
    }
}

#[typetag::serde(name = "look-ahead")]
impl Player for LookAhead {
    fn check(&self, rules: &Rules) -> Result<()> {
        require!((1..=DEEPEST).contains(&self.pieces), "a player can look 1 or {DEEPEST} pieces ahead");
        require!(self.player.looks_ahead() == 0, "this player looks ahead already");
        super::require_placements(rules)?;
        self.player.check(rules)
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

impl Inspectable for LookAhead {
    fn first_impressions(&self, rules: &Rules, game: &Game) -> Option<Vec<Candidate>> {
        Some(self.player.first_impressions(rules, game))
    }

    fn features(&self) -> &[Feature] {
        self.player.features()
    }

    fn reasons(&self, rules: &Rules, game: &Game, pair: [Candidate; 2]) -> Vec<Reason> {
        let own = self.player.explain(rules, game);
        let unsearched =
            pair.map(|searched| own.iter().copied().find(|it| it.choice == searched.choice).unwrap_or(searched));
        Reason::with_search(self.player.reasons(rules, game, unsearched), pair)
    }

    fn view(&self, rules: &Rules, game: &Game, choice: Move) -> Diagram {
        let value = |all: Vec<Candidate>| all.iter().find(|it| it.choice == choice).map_or(f32::NAN, |it| it.value);
        let values = [value(self.player.explain(rules, game)), value(self.explain(rules, game))];
        let both = Diagram::labelled_bars("the drop's value", &["by itself".into(), "looking ahead".into()], &values);
        Diagram::Down(vec![(4.0, self.player.view(rules, game, choice)), (1.0, both)])
    }

    fn history(&self, rules: &Rules, recent: RecentMoves) -> Option<Diagram> {
        self.player.history(rules, recent)
    }
}

#[cfg(test)]
mod tests;
