//! Looking up a name as people type it.

use super::{Error, Result};
use std::borrow::Borrow;

/// Letter case and the choice of `-`, `_` or space never tell two names apart.
fn plain(name: &str) -> String {
    name.trim().to_lowercase().replace(['_', ' '], "-")
}

pub fn same(one: &str, other: &str) -> bool {
    plain(one) == plain(other)
}

/// Where `name` stands among `known`. `what` says what kind of thing was asked for.
pub fn position<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Result<usize> {
    let known: Vec<&str> = known.into_iter().collect();
    let exact = known.iter().position(|known| *known == name);
    let found = exact.or_else(|| known.iter().position(|known| same(known, name)));
    found.ok_or_else(|| unknown(what, name, &known))
}

/// The error for a name that is not among `known`, with the nearest right one.
pub fn unknown(what: &str, name: &str, known: &[&str]) -> Error {
    let shown: String = name.chars().take(80).collect();
    let typed = plain(&shown);
    let nearest = known
        .iter()
        .map(|known| (strsim::jaro_winkler(&typed, &plain(known)), known))
        .filter(|(likeness, _)| *likeness > 0.75)
        .max_by(|a, b| a.0.total_cmp(&b.0));
    Error::Input(match nearest {
        Some((_, nearest)) => format!("unknown {what} `{shown}`; did you mean `{nearest}`?"),
        None => format!("unknown {what} `{shown}`; choose from {}", known.join(", ")),
    })
}

/// `max_height` as "max height".
pub fn spoken(name: &str) -> String {
    name.replace(['_', '-'], " ")
}

/// `max_height` as "Max height".
pub fn title(name: &str) -> String {
    capitalised(&spoken(name))
}

/// "a, b and c", where `joint` is "and".
pub fn listed(items: &[impl Borrow<str>], joint: &str) -> String {
    match items {
        [first @ .., last] if !first.is_empty() => format!("{} {joint} {}", first.join(", "), last.borrow()),
        _ => items.concat(),
    }
}

pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    let first = letters.next().into_iter().flat_map(char::to_uppercase);
    first.chain(letters).collect()
}

/// For a sentence that goes on after a colon. Only its first letter changes.
pub fn uncapitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect()
}

/// An enum whose variants users pick by name. Declare one with `choices!`.
pub trait Choice: Copy + PartialEq + 'static {
    const WHAT: &'static str;
    const ALL: &'static [Self];
    const NAMES: &'static [&'static str];
    const LABELS: &'static [&'static str];

    /// How it is written in files and typed.
    fn name(self) -> &'static str;

    /// How it is shown on screen.
    fn label(self) -> String;

    fn named(name: &str) -> Result<Self> {
        position(Self::WHAT, name, Self::NAMES.iter().copied()).map(|index| Self::ALL[index])
    }
}

/// Declares an enum that is written by name in files, on the command line and in menus. `as "words"` after a name
/// gives a variant another label on screen.
macro_rules! choices {
    ($(#[$meta:meta])* $visibility:vis enum $type:ident as $what:literal {
        $($(#[$variant_meta:meta])* $variant:ident = $name:literal $(as $label:literal)?,)+
    }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
        #[serde(try_from = "String", into = "String")]
        $visibility enum $type {
            $($(#[$variant_meta])* $variant,)+
        }

        impl $crate::base::names::Choice for $type {
            const WHAT: &'static str = $what;
            const ALL: &'static [Self] = &[$(Self::$variant),+];
            const NAMES: &'static [&'static str] = &[$($name),+];
            const LABELS: &'static [&'static str] = &[$([$($label,)? $name][0]),+];

            fn label(self) -> String {
                $crate::base::names::spoken(Self::LABELS[self as usize])
            }

            fn name(self) -> &'static str {
                Self::NAMES[self as usize]
            }
        }

        impl TryFrom<String> for $type {
            type Error = $crate::base::Error;

            fn try_from(name: String) -> $crate::base::Result<Self> {
                $crate::base::names::Choice::named(&name)
            }
        }

        impl From<$type> for String {
            fn from(choice: $type) -> Self {
                $crate::base::names::Choice::name(choice).into()
            }
        }
    };
}
pub(crate) use choices;

#[cfg(test)]
mod tests {
    use super::*;

    const KNOWN: [&str; 2] = ["population", "mutation_rate"];

    #[test]
    fn case_and_separators_do_not_matter() {
        assert_eq!(position("setting", " Mutation-Rate", KNOWN), Ok(1));
    }

    #[test]
    fn a_slip_gets_the_nearest_name_and_nonsense_gets_the_list() {
        let message = |name| position("setting", name, KNOWN).unwrap_err().to_string();
        assert!(message("popultion").ends_with("did you mean `population`?"));
        assert!(message("xyz").ends_with("population, mutation_rate"));
    }
}
