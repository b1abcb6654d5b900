//! The protocol's messages, and how its coordinates map to ours. Unknown messages and fields are ignored.

use std::{
    fmt,
    io::{BufRead, Read},
};

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{COLUMNS, ROWS};
use crate::{
    base::{Error, Result, names::Choice},
    choices,
    game::{Placement, Pose, Rules, Spin, Well},
    require,
};

const LONGEST_LINE: u64 = 1 << 20;

#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum ToBot {
    Rules {
        #[serde(skip_deserializing)]
        randomizer: &'static str,
    },
    Start(Start),
    Suggest,
    Play {
        #[serde(rename = "move")]
        made: BotMove,
    },
    NewPiece {
        piece: char,
    },
    Stop,
    Quit,
    #[serde(other)]
    Unknown,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Start {
    pub hold: Option<char>,
    /// The current piece first.
    pub queue: Vec<char>,
    pub combo: u32,
    pub back_to_back: bool,
    /// From the floor up.
    pub board: Vec<[Option<char>; COLUMNS]>,
    #[serde(default)]
    pub randomizer: serde_json::Value,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum FromBot {
    Info {
        #[serde(skip_deserializing)]
        name: String,
        #[serde(skip_deserializing)]
        version: String,
        #[serde(skip_deserializing)]
        author: String,
        #[serde(skip_deserializing)]
        features: Vec<String>,
    },
    Ready,
    Error {
        reason: String,
    },
    Suggestion {
        moves: Vec<BotMove>,
    },
    #[serde(other)]
    Unknown,
}

/// The next message, or `None` at the end of the stream.
pub fn read<M: DeserializeOwned>(from: &mut impl BufRead) -> Result<Option<M>> {
    loop {
        let mut line = Vec::new();
        let length = from.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line).map_err(Error::failure)?;
        require!((length as u64) < LONGEST_LINE, "a line of over 1 MiB is not a message of the protocol");
        let text = String::from_utf8_lossy(&line);
        let text = text.trim_start_matches('\u{feff}').trim();
        if length == 0 {
            return Ok(None);
        } else if !text.is_empty() {
            let blame = |cause| Error::Input(format!("`{text:.60}` is not a message of the protocol: {cause}"));
            return serde_json::from_str(text).map_err(blame);
        }
    }
}

pub fn line(message: &impl Serialize) -> String {
    serde_json::to_string(message).expect("messages are plain data") + "\n"
}

/// All 40 rows, whatever the well's height. It keeps no colours, so every cell is garbage.
pub fn board(well: &Well) -> Vec<[Option<char>; COLUMNS]> {
    (0..ROWS).map(|y| std::array::from_fn(|x| well.filled(x, y).then_some('G'))).collect()
}

choices! {
    /// In clockwise order.
    enum Orientation as "orientation" {
        North = "north",
        East = "east",
        South = "south",
        West = "west",
    }
}

choices! {
    enum SpinName as "spin" {
        None = "none",
        Mini = "mini",
        Full = "full",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct BotMove {
    location: Location,
    spin: SpinName,
}

/// `x` and `y` are of the cell that the piece turns about.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Location {
    #[serde(rename = "type")]
    letter: char,
    orientation: Orientation,
    x: i16,
    y: i16,
}

impl BotMove {
    pub fn of(rules: &Rules, Placement { pose, spin, .. }: Placement) -> Self {
        let place = |&orientation: &Orientation| {
            let (rotation, (left, bottom)) = footprint(rules, pose.piece, orientation);
            let x = i16::from(pose.column) - left;
            let y = i16::from(pose.row) - bottom;
            (rotation == pose.rotation).then_some(Location {
                letter: rules.piece(pose.piece).letter,
                orientation,
                x,
                y,
            })
        };
        let location = Orientation::ALL.iter().find_map(place).expect("every shape is one of the four turns");
        Self { location, spin: SpinName::ALL[spin as usize] }
    }

    /// `None` if there is no such piece, or it is not inside the well.
    pub fn pose(self, rules: &Rules) -> Option<Pose> {
        let Location { letter, orientation, x, y } = self.location;
        let piece = rules.piece_lettered(letter).ok()?;
        let (rotation, (left, bottom)) = footprint(rules, piece, orientation);
        let column = x.saturating_add(left).try_into().ok()?;
        let row = y.saturating_add(bottom).try_into().ok()?;
        let pose = Pose { piece, rotation, column, row };
        rules.cells(pose).all(|(x, y)| x < COLUMNS && y < ROWS).then_some(pose)
    }

    pub fn spin(self) -> Spin {
        [Spin::None, Spin::Mini, Spin::Full][self.spin as usize]
    }
}

impl fmt::Display for BotMove {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Location { letter, orientation, x, y } = self.location;
        write!(f, "{} facing {} at x {x}, y {y}", letter.escape_debug(), orientation.name())
    }
}

/// Our rotation for an orientation, and where its lower left corner lies from the centre.
fn footprint(rules: &Rules, piece: u8, orientation: Orientation) -> (u8, (i16, i16)) {
    let shapes = &rules.piece(piece).shapes;
    // Facing north, the centre is in the bottom row: the first cell of an O, the second column of the rest.
    let centre = i16::from(shapes[0].width > 2);
    let turned =
        |(x, y): (usize, usize)| (0..orientation as u8).fold((x as i16 - centre, y as i16), |(x, y), _| (y, -x));
    let corner = shapes[0].cells().map(turned).fold((0, 0), |(left, bottom), (x, y)| (x.min(left), y.min(bottom)));
    // Our rotations go clockwise too, but leave out those that repeat.
    (orientation as u8 % shapes.len() as u8, corner)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn centres_are_those_of_the_specification() {
        let rules = Rules::find("guideline").unwrap();
        let cases = [
            ("I", "north", [(3, 5), (4, 5), (5, 5), (6, 5)]),
            ("I", "east", [(4, 3), (4, 4), (4, 5), (4, 6)]),
            ("I", "south", [(2, 5), (3, 5), (4, 5), (5, 5)]),
            ("I", "west", [(4, 4), (4, 5), (4, 6), (4, 7)]),
            ("O", "north", [(4, 5), (5, 5), (4, 6), (5, 6)]),
            ("O", "east", [(4, 4), (5, 4), (4, 5), (5, 5)]),
            ("O", "south", [(3, 4), (4, 4), (3, 5), (4, 5)]),
            ("O", "west", [(3, 5), (4, 5), (3, 6), (4, 6)]),
            ("T", "east", [(4, 4), (4, 5), (5, 5), (4, 6)]),
            ("L", "west", [(4, 4), (4, 5), (3, 6), (4, 6)]),
            ("J", "south", [(5, 4), (3, 5), (4, 5), (5, 5)]),
            ("S", "west", [(4, 4), (3, 5), (4, 5), (3, 6)]),
            ("Z", "north", [(4, 5), (5, 5), (3, 6), (4, 6)]),
        ];
        for (letter, orientation, cells) in cases {
            let location = serde_json::json!({ "type": letter, "orientation": orientation, "x": 4, "y": 5 });
            let made = BotMove { location: serde_json::from_value(location).unwrap(), spin: SpinName::None };
            let pose = made.pose(&rules).unwrap();
            assert_eq!(rules.cells(pose).collect::<Vec<_>>(), cells, "{made}");
            assert_eq!(BotMove::of(&rules, Placement::new(pose, false)).pose(&rules), Some(pose), "{made}");
        }
    }
}
