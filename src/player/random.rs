use serde::{Deserialize, Serialize};

use super::{Candidate, Player};
use crate::{
    base::Result,
    game::{Game, Rules},
};

/// Picks uniformly among the moves offered, by rolling a number for each.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Random {}

#[typetag::serde(name = "random")]
impl Player for Random {
    fn check(&self, _: &Rules) -> Result<()> {
        Ok(())
    }

    fn explain(&self, rules: &Rules, game: &Game) -> Vec<Candidate> {
        const SIDES: usize = 1 << 24;
        let roll = |index: u64| game.luck().child(index).below(SIDES) as f32 / SIDES as f32;
        game.moves(rules).into_iter().zip(0..).map(|(choice, index)| Candidate { choice, value: roll(index) }).collect()
    }
}
