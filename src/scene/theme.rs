//! The roles that colours and text play, each with its look in the theme `night`. A [`Theme`] replaces those looks.

mod colour;
mod file;
mod scope;
#[cfg(test)]
mod tests;

pub use self::{
    colour::{Colour, Palette},
    file::THEMES,
    scope::{Theme, ThemeScope},
};
use super::{Font, Style};
use crate::game::Rules;

pub const BACKGROUND: Colour = Colour::role(0, 0x0e1117);
pub const PANEL: Colour = Colour::role(1, 0x161b24);
pub const LINE: Colour = Colour::role(2, 0x262d3a);
pub const TEXT: Colour = Colour::role(3, 0xe6e9ef);
/// Of a film's captions: between `TEXT` and `QUIET`.
pub const SOFT: Colour = Colour::role(4, 0xb4bccb);
pub const QUIET: Colour = Colour::role(5, 0x8b94a7);
pub const ACCENT: Colour = Colour::role(6, 0x5eead4);
/// Blue against orange, which colour-blind people can tell apart.
pub const POSITIVE: Colour = Colour::role(7, 0x60a5fa);
pub const NEGATIVE: Colour = Colour::role(8, 0xfb923c);
pub const ALERT: Colour = Colour::role(9, 0xf87171);
/// Marks a level to reach.
pub const GOAL: Colour = Colour::role(10, 0xfacc15);

/// What a piece turns to as it locks or clears. It is light on any ground.
pub const FLASH: Colour = Colour::hex(0xe6e9ef);

/// The colours of I, O, T, S, Z, J and L, then three more for other pieces.
pub const PIECES: [Colour; 10] = Colour::roles(
    11,
    [0x22d3ee, 0xfacc15, 0xc084fc, 0x4ade80, 0xf87171, 0x6385fa, 0xfb923c, 0xf472b6, 0xa3e635, 0x5eead4],
);

/// For other runs on a chart, beside the main one's `ACCENT` and `POSITIVE`.
const OVERLAYS: [Colour; 7] = [PIECES[2], PIECES[7], GOAL, PIECES[8], NEGATIVE, TEXT, ALERT];
const CASES: [Colour; 8] = [ACCENT, NEGATIVE, POSITIVE, GOAL, PIECES[2], PIECES[7], PIECES[8], TEXT];

pub const HEADING: Style = Style::new(Font::Bold, 14.0, TEXT);
pub const BODY: Style = Style::new(Font::Regular, 13.0, TEXT);
pub const QUIET_TEXT: Style = Style::new(Font::Regular, 12.0, QUIET);
pub const CAPTION: Style = Style::new(Font::Bold, 11.0, QUIET);
pub const FIGURE: Style = Style::new(Font::Mono, 11.0, QUIET);

/// A colour of its own for each further run on a chart.
pub fn overlay(index: usize) -> Colour {
    OVERLAYS.get(index).copied().unwrap_or_else(|| spare(index))
}

/// For the name and the curve of the island with this id.
pub fn island(id: u8) -> Colour {
    overlay(usize::from(id.saturating_sub(1)))
}

/// A colour of its own for each case of a study.
pub fn case(index: usize) -> Colour {
    CASES.get(index).copied().unwrap_or_else(|| spare(index))
}

/// Each hue is the golden angle on from the last, so it falls in a wide gap between those before it.
fn spare(index: usize) -> Colour {
    let hue = index as f32 * 2.399_963;
    let middle = [150.0, 185.0, 125.0][index % 3];
    let channel = |third: f32| (middle + 70.0 * (hue - third * std::f32::consts::TAU / 3.0).cos()) as u8;
    Colour::hex(u32::from_be_bytes([0, channel(0.0), channel(1.0), channel(2.0)]))
}

/// As many as `lab::lineage::HUES`, by which living families keep their colours apart.
pub const FAMILIES: [Colour; 12] = Colour::roles(
    21,
    [
        0x818cf8, 0x60a5fa, 0xf472b6, 0xfacc15, 0x4ade80, 0xfb923c, 0xc084fc, 0x5eead4, 0xf87171, 0xa3e635, 0xe879f9,
        0x38bdf8,
    ],
);
const NO_FAMILY: Colour = Colour::role(33, 0x9aa7bd);
const HEAT: [Colour; 5] = Colour::roles(34, [0x211d45, 0x2f4f86, 0x238a9c, 0x4cc38a, 0xe4f078]);

/// Family 0, which has discovered nothing, is grey.
pub fn family(family: u32) -> Colour {
    if family == 0 { NO_FAMILY } else { FAMILIES[family as usize % FAMILIES.len()] }
}

/// From faint at 0 to strong at 1, in even steps of lightness.
pub fn heat(share: f64) -> Colour {
    let position = share.clamp(0.0, 0.9999) as f32 * (HEAT.len() - 1) as f32;
    HEAT[position as usize].towards(HEAT[position as usize + 1], position.fract())
}

pub fn signed(value: f32) -> Colour {
    if value < 0.0 { NEGATIVE } else { POSITIVE }
}

/// A cell of no known piece is grey.
pub fn piece(rules: &Rules, piece: u8) -> Colour {
    if usize::from(piece) >= rules.pieces.len() {
        return QUIET;
    }
    lettered(rules.piece(piece).letter, piece.into())
}

/// A tetromino's letter gives its usual colour. Other pieces go by their place in the set.
pub fn lettered(letter: char, index: usize) -> Colour {
    PIECES["IOTSZJL".find(letter.to_ascii_uppercase()).unwrap_or(index % PIECES.len())]
}
