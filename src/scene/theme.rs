use super::{Font, Style};
use crate::game::Rules;

/// sRGB with straight alpha.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Colour(pub [u8; 4]);

impl Colour {
    pub const CLEAR: Self = Self([0; 4]);

    pub const fn hex(rgb: u32) -> Self {
        Self((rgb << 8 | 0xff).to_be_bytes())
    }

    pub fn faded(mut self, opacity: f32) -> Self {
        self.0[3] = (f32::from(self.0[3]) * opacity.clamp(0.0, 1.0)).round() as u8;
        self
    }

    /// Itself at 0, `other` at 1.
    pub fn towards(self, other: Self, share: f32) -> Self {
        let mix =
            |index: usize| emath::lerp(f32::from(self.0[index])..=f32::from(other.0[index]), share.clamp(0.0, 1.0));
        Self(std::array::from_fn(|index| mix(index).round() as u8))
    }
}

pub const BACKGROUND: Colour = Colour::hex(0x0e1117);
pub const PANEL: Colour = Colour::hex(0x161b24);
pub const LINE: Colour = Colour::hex(0x262d3a);
pub const TEXT: Colour = Colour::hex(0xe6e9ef);
pub const QUIET: Colour = Colour::hex(0x8b94a7);
pub const ACCENT: Colour = Colour::hex(0x5eead4);
/// Blue against orange, which colour-blind people can tell apart.
pub const POSITIVE: Colour = Colour::hex(0x60a5fa);
pub const NEGATIVE: Colour = Colour::hex(0xfb923c);
pub const ALERT: Colour = Colour::hex(0xf87171);
/// Marks a level to reach.
pub const GOAL: Colour = Colour::hex(0xfacc15);

/// The colours of I, O, T, S, Z, J and L, then three more for other pieces.
pub const PIECES: [Colour; 10] = [
    Colour::hex(0x22d3ee),
    GOAL,
    Colour::hex(0xc084fc),
    Colour::hex(0x4ade80),
    ALERT,
    Colour::hex(0x6385fa),
    NEGATIVE,
    Colour::hex(0xf472b6),
    Colour::hex(0xa3e635),
    ACCENT,
];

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
    Colour([channel(0.0), channel(1.0), channel(2.0), u8::MAX])
}

/// As many as `lab::lineage::HUES`, by which living families keep their colours apart.
pub const FAMILIES: [u32; 12] = [
    0x818cf8, 0x60a5fa, 0xf472b6, 0xfacc15, 0x4ade80, 0xfb923c, 0xc084fc, 0x5eead4, 0xf87171, 0xa3e635, 0xe879f9,
    0x38bdf8,
];

/// Family 0, which has discovered nothing, is grey.
pub fn family(family: u32) -> Colour {
    Colour::hex(if family == 0 { 0x9aa7bd } else { FAMILIES[family as usize % FAMILIES.len()] })
}

/// From dark at 0 to bright at 1, in even steps of lightness.
pub fn heat(share: f64) -> Colour {
    const STOPS: [u32; 5] = [0x211d45, 0x2f4f86, 0x238a9c, 0x4cc38a, 0xe4f078];
    let position = share.clamp(0.0, 0.9999) as f32 * (STOPS.len() - 1) as f32;
    Colour::hex(STOPS[position as usize]).towards(Colour::hex(STOPS[position as usize + 1]), position.fract())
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

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn no_two_curves_share_a_colour() {
        assert_eq!((0..256).map(case).collect::<HashSet<_>>().len(), 256);
        assert_eq!((0..64).map(overlay).chain([ACCENT, POSITIVE, QUIET]).collect::<HashSet<_>>().len(), 67);
    }
}
