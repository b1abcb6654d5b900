//! How much room text takes, in the fonts of the theme that has been entered.

use ab_glyph::ScaleFont;

use super::{Align2, Colour, Font, Glyph, Pos2, Rect, Theme, Vec2, vec2};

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
    pub fn glyphs(self, text: &str) -> impl Iterator<Item = (Glyph, f32, f32)> {
        let theme = Theme::current();
        text.chars().scan((None, 0.0), move |(previous, x), letter| {
            let glyph = theme.fonts.glyph(self.font, letter);
            let font = theme.fonts.typefaces(self.font)[glyph.typeface].sized(self.size);
            let neighbour = previous.replace(glyph).filter(|previous| previous.typeface == glyph.typeface);
            let start = *x + neighbour.map_or(0.0, |previous| font.kern(previous.id, glyph.id));
            *x = start + font.h_advance(glyph.id);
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
        for (index, part) in text.split_whitespace().flat_map(|word| unbreakable_parts(word).enumerate()) {
            let needed = self.measure(part).x;
            let (gap, space) = if index == 0 { (" ", space) } else { ("", 0.0) };
            match lines.last_mut().filter(|(_, taken)| taken + space + needed <= width) {
                Some((line, taken)) => {
                    line.extend([gap, part]);
                    *taken += space + needed;
                }
                None => lines.push((part.into(), needed)),
            }
        }
        lines.into_iter().map(|(line, _)| line).collect()
    }

    /// This style, made smaller if `text` would be wider than `width`.
    pub fn shrunk_to(self, text: &str, width: f32) -> Self {
        self.sized((self.size * width / self.measure(text).x).floor().clamp(6.0_f32.min(self.size), self.size))
    }
}

/// Chinese and Japanese put no spaces between their words.
fn is_unspaced(letter: char) -> bool {
    matches!(letter, '\u{2e80}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{ff00}'..='\u{ffef}' | '\u{20000}'..='\u{3ffff}')
}

fn meet_unspaced(before: &str, after: &str) -> bool {
    before.ends_with(is_unspaced) || after.starts_with(is_unspaced)
}

/// A word is one part, unless it is a run of text with no spaces. That breaks by Unicode's rules.
fn unbreakable_parts(word: &str) -> impl Iterator<Item = &str> {
    let breaks = word.contains(is_unspaced).then(|| unicode_linebreak::linebreaks(word)).into_iter().flatten();
    let inner = breaks.map(|(at, _)| at).filter(|&at| at < word.len() && meet_unspaced(&word[..at], &word[at..]));
    inner.chain([word.len()]).scan(0, |start, end| Some(&word[std::mem::replace(start, end)..end]))
}

/// The text that [`Style::wrap`] made these lines of.
pub(super) fn unwrapped(lines: &[String]) -> String {
    lines.iter().fold(String::new(), |text, line| {
        let gap = if text.is_empty() || meet_unspaced(&text, line) { "" } else { " " };
        text + gap + line
    })
}
