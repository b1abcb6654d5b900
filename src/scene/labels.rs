//! Text that keeps to its room. It shrinks down to the scene's smallest size, and is left out if that is too large.

use super::{Align2, Colour, Pos2, Rect, Scene, Stroke, Style, Vec2, pos2, text::unwrapped, vec2};

/// Text gives way to a shorter wording before it shrinks below this size.
const COMFORTABLE: f32 = 9.0;
const LEGEND_GAP: f32 = 14.0;

impl Scene {
    /// `style`, enlarged if it is smaller than the scene allows.
    pub fn legible(&self, style: Style) -> Style {
        style.sized(style.size.max(self.smallest_text))
    }

    /// `style`, shrunk so that each of `texts` fits `room`. `None` if that would be too small.
    pub fn fitting(&self, style: Style, texts: impl IntoIterator<Item: AsRef<str>>, room: Vec2) -> Option<Style> {
        let style = self.legible(style);
        let largest = (style.size * room.x / style.widest(texts)).min(room.y) + 0.01;
        let size = if largest >= style.size { style.size } else { largest.floor() };
        (size >= self.smallest_text).then_some(style.sized(size))
    }

    /// Writes one line within `room`, if it fits. Returns the area that it takes.
    pub fn label(&mut self, room: Rect, align: Align2, text: &str, style: Style) -> Option<Rect> {
        self.label_any(room, align, [text], style)
    }

    /// The same with the first of several wordings that fits. They go from the longest to the shortest.
    pub fn label_any(
        &mut self,
        room: Rect,
        align: Align2,
        wordings: impl IntoIterator<Item: AsRef<str>>,
        style: Style,
    ) -> Option<Rect> {
        let mut best = None;
        for text in wordings {
            let Some(fitted) = self.fitting(style, [&text], room.size()) else { continue };
            best = Some((text, fitted));
            if fitted.size >= style.size.min(COMFORTABLE) {
                break;
            }
        }
        let (text, style) = best?;
        Some(self.text(align.pos_in_rect(&room.expand2(vec2(0.0, style.leading()))), align, text.as_ref(), style))
    }

    /// Whether no text has been written in `area`.
    pub fn is_clear(&self, area: Rect) -> bool {
        !self.written.iter().any(|other| other.intersects(area))
    }

    /// Writes text at a point, unless it would leave `room` or touch other text.
    pub fn annotate(&mut self, room: Rect, at: Pos2, align: Align2, text: &str, style: Style) -> Option<Rect> {
        let style = self.legible(style);
        let letters = style.letters(at, align, text);
        let is_free = room.expand(0.1).contains_rect(letters) && self.is_clear(letters.expand2(vec2(3.0, 0.0)));
        is_free.then(|| self.text(at, align, text, style))
    }

    /// Wraps text into `room`. If it does not fit, it is the room's tip instead.
    pub fn paragraph(&mut self, room: Rect, align: Align2, text: &str, style: Style) -> Option<Rect> {
        let paragraph = Paragraph::fitting(self, text, style, room.size());
        if paragraph.is_none() {
            self.tip(room, || style.wrap(text, 320.0).join("\n"));
        }
        paragraph.map(|paragraph| paragraph.draw(self, room, align))
    }

    /// Wraps a name or a title that a person gave, which may be of any length and is cut short as a last resort.
    pub fn title(&mut self, room: Rect, align: Align2, text: &str, style: Style) -> Rect {
        Paragraph::cut(self, text, style, room.size()).draw(self, room, align)
    }

    /// Text on a plate, so that it can be read over a picture. Returns the plate.
    pub fn plate(&mut self, room: Rect, align: Align2, text: &str, style: Style, fill: Colour) -> Option<Rect> {
        let padding = vec2(room.width() * 0.08, style.size * 0.5).min(Vec2::splat(16.0));
        let paragraph = Paragraph::fitting(self, text, style, room.size() - padding)?;
        let plate = align.align_size_within_rect(paragraph.size() + padding, room);
        self.framed(plate, 6.0, fill, Stroke::NONE);
        paragraph.draw(self, plate, Align2::CENTER_CENTER);
        Some(plate)
    }
}

/// Wrapped text that has been measured, but not yet placed.
pub struct Paragraph {
    lines: Vec<String>,
    style: Style,
}

impl Paragraph {
    /// In the largest size, up to that of `style`, at which it fits `room`.
    pub fn fitting(scene: &Scene, text: &str, style: Style, room: Vec2) -> Option<Self> {
        let sizes = std::iter::successors(Some(scene.legible(style).size), |size| Some(size.ceil() - 1.0));
        let sizes = sizes.take_while(|size| *size >= scene.smallest_text).map(|size| style.sized(size));
        let mut paragraphs = sizes.map(|style| Self { lines: style.wrap(text, room.x), style });
        paragraphs.find(|paragraph| (paragraph.size() - room).max_elem() <= 0.01)
    }

    /// The same, or else as much as fits, with an ellipsis.
    pub fn cut(scene: &Scene, text: &str, style: Style, room: Vec2) -> Self {
        let least = scene.legible(style.sized(style.size.min(COMFORTABLE)));
        Self::fitting(scene, text, style, room).filter(|it| it.style.size >= least.size).unwrap_or_else(|| {
            let most = ((room.y + 2.0 * least.leading()) / least.line_height()) as usize;
            let mut lines = least.wrap(text, room.x);
            let rest = unwrapped(&lines.split_off(most.saturating_sub(1).min(lines.len())));
            Self {
                lines: lines
                    .iter()
                    .chain([&rest])
                    .take(most)
                    .filter(|it| !it.is_empty())
                    .map(|line| least.fit(line, room.x))
                    .collect(),
                style: least,
            }
        })
    }

    /// With lines of about one length, so that no word is left alone on the last.
    pub fn balanced(self) -> Self {
        let (text, width) = (unwrapped(&self.lines), self.size().x);
        let mut narrower = (6..10).map(|tenths| self.style.wrap(&text, width * tenths as f32 / 10.0));
        Self { lines: narrower.find(|lines| lines.len() == self.lines.len()).unwrap_or(self.lines), ..self }
    }

    pub fn size(&self) -> Vec2 {
        let height = self.lines.len() as f32 * self.style.line_height() - 2.0 * self.style.leading();
        vec2(self.style.widest(&self.lines), height.max(0.0))
    }

    /// Returns the area that it takes.
    pub fn draw(&self, scene: &mut Scene, room: Rect, align: Align2) -> Rect {
        let block = align.align_size_within_rect(self.size(), room);
        for (index, line) in self.lines.iter().enumerate() {
            let y = block.top() - self.style.leading() + self.style.line_height() * index as f32;
            scene.text(pos2(align.pos_in_rect(&block).x, y), Align2([align.x(), emath::Align::Min]), line, self.style);
        }
        block
    }
}

/// Coloured words that say what a picture's colours mean, as many on a line as fit.
pub struct Legend<'a> {
    /// Each line's entries, and its width.
    lines: Vec<(Vec<(&'a str, Colour)>, f32)>,
    style: Style,
}

impl<'a> Legend<'a> {
    /// The entries for which `room` has no place are left out.
    pub fn new(scene: &Scene, entries: impl IntoIterator<Item = (&'a str, Colour)>, style: Style, room: Vec2) -> Self {
        let mut legend = Self { lines: Vec::new(), style: scene.legible(style) };
        for (text, colour) in entries.into_iter().filter(|(text, _)| !text.is_empty()) {
            let width = legend.style.measure(text).x;
            let has_room_below = legend.height() + legend.style.line_height() <= room.y;
            match legend.lines.last_mut().filter(|(_, taken)| taken + LEGEND_GAP + width <= room.x) {
                Some((line, taken)) => {
                    line.push((text, colour));
                    *taken += LEGEND_GAP + width;
                }
                None if has_room_below && width <= room.x => legend.lines.push((vec![(text, colour)], width)),
                None => {}
            }
        }
        legend
    }

    pub fn width(&self) -> f32 {
        self.lines.iter().map(|(_, width)| *width).fold(0.0, f32::max)
    }

    pub fn height(&self) -> f32 {
        self.lines.len() as f32 * self.style.line_height()
    }

    pub fn draw(&self, scene: &mut Scene, room: Rect, align: Align2) {
        for (index, (line, width)) in self.lines.iter().enumerate() {
            let mut at = align.align_size_within_rect(vec2(*width, self.height()), room).min;
            at.y += self.style.line_height() * index as f32;
            for &(text, colour) in line {
                at.x = scene.text(at, Align2::LEFT_TOP, text, self.style.coloured(colour)).right() + LEGEND_GAP;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::theme;

    #[test]
    fn a_label_shrinks_then_takes_a_shorter_wording_and_then_is_left_out() {
        let written = |width: f32| {
            let mut scene = Scene::with_smallest_text(10.0);
            let room = Rect::from_min_size(Pos2::ZERO, vec2(width, 20.0));
            scene.label_any(room, Align2::LEFT_TOP, ["3,141", "3k"], theme::FIGURE);
            scene.texts().pop().map(|written| (written.text, written.size))
        };
        let expected = [Some(("3,141", 11.0)), Some(("3,141", 10.0)), Some(("3k", 11.0)), None];
        assert_eq!(
            [40.0, 31.0, 20.0, 10.0].map(written),
            expected.map(|it| it.map(|(text, size)| (text.into(), size)))
        );
    }
}
