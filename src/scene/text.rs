//! The fonts, and how much room text takes in them.

use std::sync::LazyLock;

use ab_glyph::{Font as _, FontRef, GlyphId, PxScale, PxScaleFont, ScaleFont};

use super::{Align2, Colour, Pos2, Rect, Vec2, vec2};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Font {
    Regular,
    Bold,
    /// For numbers that change: its digits keep their places.
    Mono,
}

impl Font {
    pub const ALL: [Self; 3] = [Self::Regular, Self::Bold, Self::Mono];

    pub fn bytes(self) -> &'static [u8] {
        match self {
            Self::Regular => include_bytes!("../../assets/fonts/Inter-Regular.otf"),
            Self::Bold => include_bytes!("../../assets/fonts/Inter-SemiBold.otf"),
            Self::Mono => include_bytes!("../../assets/fonts/JetBrainsMono-Regular.ttf"),
        }
    }

    pub fn has(self, letter: char) -> bool {
        self.sized(1.0).glyph_id(letter).0 != 0
    }

    /// With an em of `size`, which is how egui and SVG count too.
    pub fn sized(self, size: f32) -> PxScaleFont<&'static FontRef<'static>> {
        static FACES: LazyLock<[FontRef; 3]> = LazyLock::new(|| {
            Font::ALL.map(|font| FontRef::try_from_slice(font.bytes()).expect("the bundled fonts are valid"))
        });
        let face = &FACES[self as usize];
        let em = face.units_per_em().expect("the bundled fonts state their em");
        face.as_scaled(PxScale::from(size * face.height_unscaled() / em))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Style {
    pub font: Font,
    pub size: f32,
    pub colour: Colour,
}

impl Style {
    pub const fn new(font: Font, size: f32, colour: Colour) -> Self {
        Self { font, size, colour }
    }

    pub const fn coloured(self, colour: Colour) -> Self {
        Self { colour, ..self }
    }

    pub const fn sized(self, size: f32) -> Self {
        Self { size, ..self }
    }

    /// Each glyph of `text`, with where it starts and where it ends. Painters must put the glyphs just there.
    pub fn glyphs(self, text: &str) -> impl Iterator<Item = (GlyphId, f32, f32)> {
        let font = self.font.sized(self.size);
        text.chars().scan((None, 0.0), move |(previous, x), letter| {
            let glyph = font.glyph_id(letter);
            let start = *x + previous.replace(glyph).map_or(0.0, |previous| font.kern(previous, glyph));
            *x = start + font.h_advance(glyph);
            Some((glyph, start, *x))
        })
    }

    pub fn measure(self, text: &str) -> Vec2 {
        vec2(self.glyphs(text).last().map_or(0.0, |(_, _, end)| end), self.line_height())
    }

    pub fn widest(self, texts: impl IntoIterator<Item: AsRef<str>>) -> f32 {
        texts.into_iter().map(|text| self.measure(text.as_ref()).x).fold(0.0, f32::max)
    }

    pub fn line_height(self) -> f32 {
        self.font.sized(self.size).height()
    }

    /// The blank part of a line above its letters, and again below them.
    pub(super) fn leading(self) -> f32 {
        (self.line_height() - self.size) / 2.0
    }

    /// The area of a text's letters, which is one em high.
    pub(super) fn letters(self, at: Pos2, align: Align2, text: &str) -> Rect {
        align.anchor_size(at, self.measure(text)).shrink2(vec2(0.0, self.leading()))
    }

    /// `text`, cut short with an ellipsis if it is wider than `width`.
    pub fn fit(self, text: &str, width: f32) -> String {
        let within = |width: f32| self.glyphs(text).take_while(|&(_, _, end)| end <= width + 0.5).count();
        if within(width) == text.chars().count() {
            return text.into();
        }
        let room = width - self.measure("…").x;
        text.chars().take(within(room)).chain((room >= 0.0).then_some('…')).collect()
    }

    /// `text` in lines that are no wider than `width`, unless one word is.
    pub fn wrap(self, text: &str, width: f32) -> Vec<String> {
        let space = self.measure(" ").x;
        let mut lines: Vec<(String, f32)> = Vec::new();
        for word in text.split_whitespace() {
            let needed = self.measure(word).x;
            match lines.last_mut().filter(|(_, taken)| taken + space + needed <= width) {
                Some((line, taken)) => {
                    line.extend([" ", word]);
                    *taken += space + needed;
                }
                None => lines.push((word.into(), needed)),
            }
        }
        lines.into_iter().map(|(line, _)| line).collect()
    }

    /// This style, made smaller if `text` would be wider than `width`.
    pub fn shrunk_to(self, text: &str, width: f32) -> Self {
        self.sized((self.size * width / self.measure(text).x).floor().clamp(6.0_f32.min(self.size), self.size))
    }
}
