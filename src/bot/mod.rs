//! The Tetris Bot Protocol, both ways: one JSON message a line, over standard input and output.

mod connection;
mod frontend;
mod messages;
mod outside;
mod pool;
mod serve;
#[cfg(test)]
mod tests;

pub use connection::quit_all;
pub use outside::Outside;
pub use serve::serve;

use crate::{
    base::Result,
    game::{Ending, Game, Kicks, Movement, PieceSpec, RuleBook, Rules},
    require,
};

const COLUMNS: usize = 10;
const ROWS: usize = 40;
const VISIBLE_ROWS: u8 = 20;
/// Room for any piece that locks partly in view.
const FEWEST_HIDDEN_ROWS: u8 = 4;

/// Refuses rules whose pieces move in other ways than the protocol takes for granted.
pub fn check_moves(rules: &Rules) -> Result<()> {
    let usual = RuleBook::default().pieces;
    let is_there = |usual: &PieceSpec| {
        rules.pieces.iter().any(|it| it.letter == usual.letter && it.shape == usual.shape && it.orientations.is_empty())
    };
    let rows = VISIBLE_ROWS + FEWEST_HIDDEN_ROWS..=ROWS as u8;
    needs(rules, rules.pieces.len() == usual.len() && usual.iter().all(is_there), "the seven tetrominoes")?;
    needs(rules, rules.movement == Movement::Reach && rules.kicks == Kicks::Srs, "SRS moves")?;
    needs(rules, usize::from(rules.width) == COLUMNS && rules.height == VISIBLE_ROWS, "a well of 10x20")?;
    needs(rules, rows.contains(&(rules.height + rules.hidden_rows)), "4 to 20 hidden rows")?;
    needs(rules, !rules.garbage.rises(), "a floor with no rising garbage")?;
    needs(rules, rules.spawn.is_none() && rules.spawn_lift <= 1, "the usual spawn")?;
    needs(rules, rules.ending != Ending::CannotFall, "a game that goes on while a new piece has room")
}

/// As [`check_moves`], and also refuses rules with no hold or preview, which outside bots assume.
fn check_rules(rules: &Rules) -> Result<()> {
    check_moves(rules)?;
    needs(rules, rules.hold, "a hold")?;
    needs(rules, rules.previews > 0, "at least one preview")
}

fn needs(rules: &Rules, holds: bool, what: &str) -> Result<()> {
    require!(
        holds,
        "the Tetris Bot Protocol needs {what}, as in `guideline` and `modern`; these rules (`{}`) differ",
        rules.name
    );
    Ok(())
}

/// The same game with all the room that bots and frontends assume: 40 rows, and a second try at the spawn.
fn with_full_room(rules: &Rules, game: &Game) -> Result<(Rules, Game)> {
    let rules = rules.edited(|book| {
        book.hidden_rows = ROWS as u8 - book.height;
        book.spawn_lift = 1;
    })?;
    let mut game = *game;
    game.well = rules.empty_well().with_rows(game.well.rows());
    Ok((rules, game))
}
