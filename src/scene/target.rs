//! A named shape as a script writes it, such as `well` or `face 2`.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Name;
use crate::base::{Error, Result};

/// The word for each kind of shape, and its name by an index from 0.
type Kind = (&'static str, fn(usize) -> Name);

const KINDS: [Kind; 9] = [
    ("all", |_| Name::Picture),
    ("well", Name::Well),
    ("stack", |_| Name::Stack),
    ("tip", |_| Name::Tip),
    ("face", Name::Face),
    ("network", |_| Name::Diagram),
    ("node", Name::Node),
    ("weight", |gene| Name::Edge { gene }),
    ("chart", |_| Name::Chart),
];

/// Scripts count from 1, and may leave out a 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Target(pub Name);

impl Target {
    pub const ALL: Self = Self(Name::Picture);

    /// Its word and its index, if a script can name it.
    pub fn parts(self) -> Option<(&'static str, usize)> {
        let index = match self.0 {
            Name::Well(index) | Name::Face(index) | Name::Node(index) => index,
            Name::Edge { gene } => gene,
            _ => 0,
        };
        KINDS.iter().find(|(_, name)| name(index) == self.0).map(|(word, _)| (*word, index))
    }
}

impl TryFrom<String> for Target {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        let (word, number) = text.trim().split_once(' ').unwrap_or((text.trim(), "1"));
        let index = number.trim().parse::<u32>().ok().and_then(|number| number.checked_sub(1));
        let kind = KINDS.iter().find(|(known, _)| *known == word);
        kind.zip(index).map(|((_, name), index)| Self(name(index as usize))).ok_or_else(|| {
            let words = KINDS.map(|(word, _)| word).join(", ");
            Error::Input(format!(
                "`{text}` is not a shape. Write one of {words}, with a number from 1 if there are several"
            ))
        })
    }
}

impl From<Target> for String {
    fn from(target: Target) -> Self {
        target.to_string()
    }
}

impl fmt::Display for Target {
    fn fmt(&self, to: &mut fmt::Formatter) -> fmt::Result {
        match self.parts().unwrap_or(("all", 0)) {
            (word, 0) => write!(to, "{word}"),
            (word, index) => write!(to, "{word} {}", index + 1),
        }
    }
}
