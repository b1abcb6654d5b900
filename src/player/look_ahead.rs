//! Any drop player, made to try the pieces to come before it moves.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{Candidate, Player};
use crate::{
    base::Result,
    diagram::Diagram,
    features::Outcome,
    game::{Game, Move, Movement, Randomizer, Rules, Status, Well},
    require,
};

/// Each further piece costs up to 160 times as much.
const DEEPEST: u8 = 2;

/// A piece that may come next.
#[derive(Clone, Copy, Debug)]
pub struct Prospect {
    pub chance: f32,
    /// Of its best drop. `None` if it ends the game.
    pub value: Option<f32>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LookAhead {
    /// Pieces after the current one.
    pub pieces: u8,
    pub player: Arc<dyn Player>,
}

/// What is known of the pieces to come.
#[derive(Clone, Copy)]
struct Future<'a> {
    previews: &'a [u8],
    /// One bit for each piece that can come after the previews. With none set, any can.
    bag: u64,
}

impl LookAhead {
    /// The pieces and the player's name in `ahead:NAME` or `ahead2:NAME`.
    pub fn named(name: &str) -> Option<(u8, &str)> {
        let (prefix, player) = name.split_once(':')?;
        let pieces = prefix.get(..5).filter(|word| word.eq_ignore_ascii_case("ahead")).map(|_| &prefix[5..])?;
        Some((if pieces.is_empty() { 1 } else { pieces.parse().ok()? }, player))
    }

    /// Each of the player's own candidates, valued with `pieces` more placed after it.
    fn weigh(&self, rules: &Rules, game: &Game, future: Future, pieces: u8) -> Vec<Candidate> {
        let mut candidates = self.player.explain(rules, game);
        for Candidate { choice, value } in &mut candidates {
            let well = Outcome::new(rules, &game.well, choice.pose(game)).well;
            *value = self.player.foresee(*value, &self.prospects(rules, well, future, pieces));
        }
        candidates
    }

    fn prospects(&self, rules: &Rules, well: Well, future: Future, pieces: u8) -> SmallVec<[Prospect; 7]> {
        let prospect = |piece: u8, chance: f32, future: Future| {
            // A posed game has none of the real one's pieces, so the player cannot peek.
            let game = Game::posed(rules, well, piece);
            let value = (game.status == Status::Playing).then(|| match pieces {
                1 => self.player.best(rules, &game),
                _ => super::first_best(self.weigh(rules, &game, future, pieces - 1)),
            });
            Prospect { chance, value: value.map(|best| best.value) }
        };
        if let [piece, previews @ ..] = future.previews {
            return [prospect(*piece, 1.0, Future { previews, ..future })].into_iter().collect();
        }
        let bag = if future.bag == 0 { u64::MAX >> (64 - rules.pieces.len()) } else { future.bag };
        let odds = || (0u8..).zip(&rules.pieces).filter(|(piece, spec)| bag >> piece & 1 == 1 && spec.weight > 0.0);
        let total: f64 = odds().map(|(_, spec)| spec.weight).sum();
        let left = |piece: u8| if rules.randomizer == Randomizer::Bag { bag ^ 1 << piece } else { 0 };
        odds()
            .map(|(piece, spec)| prospect(piece, (spec.weight / total) as f32, Future { bag: left(piece), ..future }))
            .collect()
    }
}

#[typetag::serde(name = "look-ahead")]
impl Player for LookAhead {
    fn check(&self, rules: &Rules) -> Result<()> {
        require!((1..=DEEPEST).contains(&self.pieces), "a player can look 1 or {DEEPEST} pieces ahead");
        require!(self.player.looks_ahead() == 0, "this player looks ahead already");
        require!(
            rules.movement == Movement::Drop && !rules.hold,
            "looking ahead needs rules with \"drop\" movement and no hold, unlike `{}`",
            rules.name
        );
        self.player.check(rules)
    }

    fn explain(&self, rules: &Rules, game: &Game) -> Vec<Candidate> {
        let previews: SmallVec<[u8; 8]> = game.previews(rules).collect();
        let bag = game.bag_after_previews(rules).fold(0, |bag, piece| bag | 1 << piece);
        self.weigh(rules, game, Future { previews: &previews, bag }, self.pieces)
    }

    fn view(&self, rules: &Rules, game: &Game, choice: Move) -> Diagram {
        let value = |all: Vec<Candidate>| all.iter().find(|it| it.choice == choice).map_or(f32::NAN, |it| it.value);
        let values = [value(self.player.explain(rules, game)), value(self.explain(rules, game))];
        let both = Diagram::labelled_bars("the drop's value", &["by itself".into(), "looking ahead".into()], &values);
        Diagram::Down(vec![(4.0, self.player.view(rules, game, choice)), (1.0, both)])
    }

    fn history(&self, rules: &Rules, recent: &dyn Fn(usize) -> Vec<(Game, Move)>) -> Option<Diagram> {
        self.player.history(rules, recent)
    }

    fn looks_ahead(&self) -> u8 {
        self.pieces
    }

    fn fault(&self) -> Result<()> {
        self.player.fault()
    }
}
