//! The rules of play. Columns count from 0 at the left, rows from 0 at the floor.

mod bitboard;
mod bonuses;
mod dealer;
mod differences;
mod drops;
mod duel;
mod duel_replay;
mod falling;
mod frames;
pub mod fumen;
mod garbage;
mod kicks;
mod moves;
mod paint;
mod piece;
mod reach;
mod replay;
mod route;
mod rule_book;
mod rules;
mod shape;
mod state;
#[cfg(test)]
mod tests;
mod versus;
mod well;

pub use bonuses::{Bonuses, Spin, SpinRule, Streak};
pub use dealer::Bag;
pub use drops::{DropBatch, LANES, NOWHERE};
pub use duel::{Duel, DuelEvent, DuelResult, Turn};
pub use duel_replay::DuelReplay;
pub use falling::Falling;
pub use frames::{Buttons, Descent, Field, Hands, Landings, Spot, Timing, WIDEST};
pub use garbage::Garbage;
pub use kicks::Kicks;
pub use moves::{Key, Move, Placement, Pose, Travel};
pub use paint::Paint;
pub use piece::{Piece, PieceSpec};
pub use reach::{Placements, perft};
pub use replay::Replay;
pub use rule_book::{Ending, HEIGHTS, Movement, Overflow, Randomizer, RuleBook, WIDTHS};
pub use rules::{RULES, Rules, name_or_rules};
pub use shape::{Drawing, MAX_PIECE_SIZE, PieceShape};
pub use state::{Cap, Game, Status, Tally};
pub use versus::{Incoming, LockResult, Versus};
pub use well::{Landing, MAX_ROWS, MAX_WIDTH, Well};
