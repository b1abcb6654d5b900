use std::{
    fmt,
    hash::{Hash, Hasher},
    str::FromStr,
};

use super::Spin;
use crate::{
    base::{Error, Result, names::Choice},
    choices,
};

/// A piece at a place: `column` and `row` are those of its leftmost and its lowest cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Pose {
    pub piece: u8,
    pub rotation: u8,
    pub column: u8,
    pub row: u8,
}

/// How a piece gets to its place, under rules that count frames.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Travel {
    #[default]
    Direct,
    /// By way of a premove, which is made before the next piece is taken into account.
    Via(u8),
    /// A person took so many frames, and pushed it down the last so many rows.
    ByHand { frames: u16, pushed: u8 },
}

/// Where a piece is to come to rest. Two are equal however the piece travels.
#[derive(Clone, Copy, Debug, Default, Eq)]
pub struct Placement {
    pub pose: Pose,
    /// Whether the current piece goes to the hold, and `pose` is of the one that comes out.
    pub hold: bool,
    pub spin: Spin,
    pub travel: Travel,
}

impl PartialEq for Placement {
    fn eq(&self, other: &Self) -> bool {
        (self.pose, self.hold, self.spin) == (other.pose, other.hold, other.spin)
    }
}

impl Hash for Placement {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.pose, self.hold, self.spin).hash(hasher);
    }
}

impl Placement {
    /// A placement with no spin.
    #[inline]
    pub fn new(pose: Pose, hold: bool) -> Self {
        Self { pose, hold, spin: Spin::None, travel: Travel::Direct }
    }
}

choices! {
    pub enum Key as "key" {
        None = "none",
        Down = "down",
        HardDrop = "drop",
        Left = "left",
        Right = "right",
        Clockwise = "clockwise",
        Anticlockwise = "anticlockwise",
    }
}

/// One decision: a whole piece under drop and reach rules, one frame under key rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Move {
    #[doc(hidden)]
    Place(Placement),
    #[doc(hidden)]
    Press(Key),
}

/// As replays store it: a key's name, or `piece.rotation.column.row` with `h` in front after a hold,
/// and `s` behind for a spin or `m` for a mini spin. `:premove` or `:frames:pushed` may follow.
impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Press(key) => f.write_str(key.name()),
            Self::Place(Placement { pose, hold, spin, travel }) => {
                let Pose { piece, rotation, column, row } = pose;
                let spin = ["", "m", "s"][*spin as usize];
                write!(f, "{}{piece}.{rotation}.{column}.{row}{spin}", if *hold { "h" } else { "" })?;
                match travel {
                    Travel::Direct => Ok(()),
                    Travel::Via(premove) => write!(f, ":{premove}"),
                    Travel::ByHand { frames, pushed } => write!(f, ":{frames}:{pushed}"),
                }
            }
        }
    }
}

impl FromStr for Move {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if !text.contains('.') {
            return Key::named(text).map(Self::Press);
        }
        let after_hold = text.strip_prefix(['h', 'H']);
        let hold = after_hold.is_some();
        let mut parts = after_hold.unwrap_or(text).splitn(3, ':');
        let place = parts.next().unwrap_or_default();
        let travel = match (parts.next(), parts.next()) {
            (None, _) => Ok(Travel::Direct),
            (Some(premove), None) => premove.parse().map(Travel::Via),
            (Some(frames), Some(pushed)) => {
                frames.parse().and_then(|frames| Ok(Travel::ByHand { frames, pushed: pushed.parse()? }))
            }
        };
        let marked = |marks: [char; 2], spin| place.strip_suffix(marks).map(|place| (place, spin));
        let (place, spin) =
            marked(['s', 'S'], Spin::Full).or(marked(['m', 'M'], Spin::Mini)).unwrap_or((place, Spin::None));
        let numbers: Result<Vec<u8>, _> = place.splitn(5, '.').map(str::parse::<u8>).collect();
        match (numbers.as_deref(), travel) {
            (Ok(&[piece, rotation, column, row]), Ok(travel)) => {
                Ok(Self::Place(Placement { pose: Pose { piece, rotation, column, row }, hold, spin, travel }))
            }
            _ => Err(Error::Input(format!("`{text:.40}` is not a move: write piece.rotation.column.row"))),
        }
    }
}

impl Move {
    /// Where a placement rests, or where the piece is as a key is pressed.
    pub(crate) fn pose(self, game: &super::Game) -> Pose {
        match self {
            Self::Place(placement) => placement.pose,
            Self::Press(_) => game.falling.pose,
        }
    }
}
