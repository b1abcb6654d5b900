//! The Tetris Bot Protocol, both ways: one JSON message a line, over standard input and output.

mod link;
mod messages;
mod outside;
mod serve;
mod session;

pub use outside::Outside;
pub use serve::serve;

use crate::{
    base::Result,
    game::{Kicks, Movement, RuleBook, Rules},
    require,
};

const COLUMNS: usize = 10;
const ROWS: usize = 40;

/// Refuses rules that the protocol has no way to describe.
pub fn check_rules(rules: &Rules) -> Result<()> {
    let usual = RuleBook::default().pieces;
    let is_there = |usual: &crate::game::PieceSpec| {
        rules.pieces.iter().any(|it| it.letter == usual.letter && it.shape == usual.shape && it.orientations.is_empty())
    };
    let tetrominoes = rules.pieces.len() == usual.len() && usual.iter().all(is_there);
    let fits = usize::from(rules.width) == COLUMNS && rules.empty_well().height() <= ROWS;
    require!(
        tetrominoes && fits && rules.movement == Movement::Reach && rules.kicks == Kicks::Srs,
        "the Tetris Bot Protocol needs the seven tetrominoes, SRS moves and a well 10 wide and at most 40 high, as in `guideline` and `modern`; the rules `{}` differ",
        rules.name
    );
    Ok(())
}
