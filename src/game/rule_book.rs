//! Rules as users write them.

use std::{fmt, ops::RangeInclusive};

use serde::{Deserialize, Deserializer, Serialize, de};

use super::{Bonuses, Garbage, Hands, Kicks, PieceSpec, Timing};
use crate::{
    base::{Result, files::Format, is_default},
    choices, require,
};

pub const WIDTHS: RangeInclusive<i64> = 3..=16;
pub const HEIGHTS: RangeInclusive<i64> = 2..=40;
/// Hidden rows included. What is left of a well's 64 rows is room for a piece above it.
pub(super) const MAX_TOTAL_HEIGHT: u8 = 56;
pub(super) const MAX_PIECES: usize = 64;

choices! {
    pub enum Randomizer as "randomizer" {
        /// Independent draws by weight.
        Weighted = "weighted",
        /// Every piece once, in a random order, and again.
        Bag = "bag",
        /// The rules' own `sequence`, once through.
        Sequence = "sequence",
        /// Draws whose odds depend on the piece before.
        Chain = "chain",
    }
}

choices! {
    pub enum Movement as "movement" {
        /// Any turn and column, straight down from above the stack.
        Drop = "drop",
        /// One key a frame, then one row of gravity.
        Keys = "keys",
        /// Any resting place that shifts, turns and soft drops lead to from the spawn.
        Reach = "reach",
        /// Any resting place that the rules' hands can reach before gravity locks the piece.
        Frames = "frames",
    }
}

choices! {
    /// What happens to a drop that leaves a cell above the top row.
    pub enum Overflow as "overflow rule" {
        Refuse = "refuse",
        /// It is refused only if the cell is still there after lines clear.
        ClearFirst = "clear-first",
        /// Bottom rows are thrown away until the stack fits.
        Discard = "discard",
    }
}

choices! {
    /// When a game is lost. One with no move left always is.
    pub enum Ending as "ending" {
        NoMove = "no-move",
        /// The new piece overlaps the stack.
        Overlap = "overlap",
        /// The new piece overlaps the stack, or cannot fall one row.
        CannotFall = "cannot-fall",
        /// The new piece overlaps the stack, or a piece locks wholly in the hidden rows and clears nothing.
        LockOut = "lock-out",
    }
}

/// Where the top-left corner of a new piece appears.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Spawn {
    pub column: u8,
    pub below_top: u8,
}

/// Rules as a file gives them. What is left out is as in `classic`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RuleBook {
    pub format: Format,
    pub name: String,
    pub about: String,
    #[serde(deserialize_with = "width")]
    pub width: u8,
    #[serde(deserialize_with = "height")]
    pub height: u8,
    pub hidden_rows: u8,
    #[serde(deserialize_with = "few_pieces")]
    pub pieces: Vec<PieceSpec>,
    pub randomizer: Randomizer,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub sequence: String,
    pub movement: Movement,
    pub kicks: Kicks,
    pub hold: bool,
    pub previews: u8,
    /// For 1, 2, 3… lines at once. The last also pays for more.
    pub points: Vec<u32>,
    #[serde(skip_serializing_if = "Bonuses::is_none")]
    pub bonuses: Bonuses,
    #[serde(skip_serializing_if = "Garbage::is_default")]
    pub garbage: Garbage,
    pub overflow: Overflow,
    pub ending: Ending,
    /// Unless given: centred against the top, or under reach rules standing on the top visible row.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spawn: Option<Spawn>,
    /// A new piece that has no room tries up to this many rows higher.
    #[serde(skip_serializing_if = "is_default")]
    pub spawn_lift: u8,
    /// The game is over, and not lost, after this many pieces.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub length: Option<u64>,
    /// The rules for duels. With these, it is a game for two.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub versus: Option<super::Versus>,
    /// Under "frames" movement: the levels and delays, and what a player's hands can do.
    #[serde(skip_serializing_if = "Timing::is_default")]
    pub timing: Timing,
    #[serde(skip_serializing_if = "is_default")]
    pub hands: Hands,
}

impl Default for RuleBook {
    fn default() -> Self {
        let tetrominoes = [
            ("I", "####"),
            ("O", "##/##"),
            ("T", ".#./###"),
            ("S", ".##/##."),
            ("Z", "##./.##"),
            ("J", "#../###"),
            ("L", "..#/###"),
        ];
        let piece = |(letter, shape): (&str, &str)| {
            PieceSpec::new(letter.into(), String::from(shape).try_into().expect("a tetromino is a valid drawing"))
        };
        Self {
            format: Format,
            name: "custom".into(),
            about: String::new(),
            width: 10,
            height: 20,
            hidden_rows: 0,
            pieces: tetrominoes.map(piece).into(),
            randomizer: Randomizer::Weighted,
            sequence: String::new(),
            movement: Movement::Drop,
            kicks: Kicks::None,
            hold: false,
            previews: 0,
            points: vec![1, 2, 3, 4],
            bonuses: Bonuses::NONE,
            garbage: Garbage::default(),
            overflow: Overflow::Refuse,
            ending: Ending::NoMove,
            spawn: None,
            spawn_lift: 0,
            length: None,
            versus: None,
            timing: Timing::default(),
            hands: Hands::default(),
        }
    }
}

impl RuleBook {
    /// After any piece, it is as likely as that piece's followers are on average.
    pub fn add_piece(&mut self, piece: PieceSpec) {
        for next in self.pieces.iter_mut().map(|other| &mut other.next).filter(|next| !next.is_empty()) {
            next.push(next.iter().sum::<f64>() / next.len() as f64);
        }
        self.pieces.push(piece);
    }

    pub fn remove_piece(&mut self, index: usize) {
        self.pieces.remove(index);
        self.pieces.iter_mut().filter(|other| index < other.next.len()).for_each(|other| _ = other.next.remove(index));
    }
}

pub(super) fn within(name: &str, value: i64, range: RangeInclusive<i64>) -> Result<u8> {
    require!(range.contains(&value), "{name} must be from {} to {}, not {value}", range.start(), range.end());
    Ok(value as u8)
}

fn width<'de, D: Deserializer<'de>>(from: D) -> Result<u8, D::Error> {
    within("width", i64::deserialize(from)?, WIDTHS).map_err(de::Error::custom)
}

fn height<'de, D: Deserializer<'de>>(from: D) -> Result<u8, D::Error> {
    within("height", i64::deserialize(from)?, HEIGHTS).map_err(de::Error::custom)
}

/// Gives up at the first piece too many, however many follow.
fn few_pieces<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<PieceSpec>, D::Error> {
    struct Few;

    impl<'de> de::Visitor<'de> for Few {
        type Value = Vec<PieceSpec>;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a list of pieces")
        }

        fn visit_seq<A: de::SeqAccess<'de>>(self, mut list: A) -> Result<Self::Value, A::Error> {
            let mut pieces = Vec::new();
            while let Some(piece) = list.next_element()? {
                if pieces.len() == MAX_PIECES {
                    return Err(de::Error::custom(format_args!("the number of pieces must be from 1 to {MAX_PIECES}")));
                }
                pieces.push(piece);
            }
            Ok(pieces)
        }
    }

    from.deserialize_seq(Few)
}
