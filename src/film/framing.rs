//! Where the words and the picture go in a wide, a square and an upright frame.

use emath::easing::cubic_out;

use super::{Shot, Size};
use crate::scene::{Align2, Font, Placing, Rect, Scene, Shape, Style, TSTransform, Vec2, pos2, theme, vec2};

/// In units of the scene. The window's smallest text is then a thirtieth of it.
const SHORT_SIDE: f32 = 330.0;
pub(super) const SMALLEST_TEXT: f32 = SHORT_SIDE / 30.0;
const MARGIN: f32 = 14.0;
/// The shares of an upright frame that phone apps cover with their own controls.
const PHONE_TOP: f32 = 0.12;
const PHONE_BOTTOM: f32 = 0.2;

const HEADING: Style = Style::new(Font::Bold, 25.0, theme::TEXT);
pub(super) const CAPTION: Style = Style::new(Font::Regular, 14.0, theme::Colour::hex(0xb4bccb));

/// Pixels for each unit of the scene.
pub fn scale(size: Size) -> f32 {
    size.width.min(size.height) as f32 / SHORT_SIDE
}

/// The part of the frame that may be used, under the film's title.
pub(super) fn safe_room(scene: &mut Scene, size: Size, title: &str) -> Rect {
    let whole = Rect::from_min_size(Default::default(), vec2(size.width as f32, size.height as f32) / scale(size));
    let mut room = whole.shrink(MARGIN);
    if whole.aspect_ratio() < 0.9 {
        room.min.y = whole.height() * PHONE_TOP + 2.0;
        room.max.y = whole.height() * (1.0 - PHONE_BOTTOM) - 2.0;
    }
    if !title.is_empty() {
        let style = Style::new(Font::Bold, 13.0, theme::ACCENT);
        scene.text(room.center_top(), Align2::CENTER_TOP, style.fit(title, room.width()), style);
        room.min.y += 20.0;
    }
    room
}

pub(super) fn is_wide(room: Rect) -> bool {
    room.aspect_ratio() > 1.35
}

/// Lines of text, each in its style.
#[derive(Default)]
pub(super) struct Words(Vec<(String, Style)>);

impl Words {
    pub fn of(shot: &Shot, width: f32) -> Self {
        let mut words = Self::default();
        let longest = shot
            .heading
            .split_whitespace()
            .map(|word| HEADING.shrunk_to(word, width).size)
            .fold(HEADING.size, f32::min);
        let fits_two_lines = HEADING.shrunk_to(&shot.heading, width * 1.7).size;
        words.add(&shot.heading, HEADING.sized(longest.min(fits_two_lines).max(16.0)), width, 3);
        words.add(&shot.caption, CAPTION, width, 9);
        words
    }

    /// Wraps `text` into at most `most` lines.
    pub fn add(&mut self, text: &str, style: Style, width: f32, most: usize) {
        // The narrowest wrapping that takes no more lines leaves no word alone on the last.
        let widest = style.wrap(text, width);
        let mut narrower = (6..10).map(|tenths| style.wrap(text, width * tenths as f32 / 10.0));
        let mut lines = narrower.find(|lines| lines.len() == widest.len()).unwrap_or(widest);
        if lines.len() > most {
            let last = lines.split_off(most - 1).join(" ");
            lines.push(last);
        }
        self.0.extend(lines.iter().map(|line| (style.fit(line, width), style)));
    }

    pub fn gap(&mut self) {
        self.0.push((String::new(), CAPTION.sized(7.0)));
    }

    pub fn height(&self) -> f32 {
        self.0.iter().map(|(_, style)| style.size * 1.28).sum()
    }

    /// They glide in over the first moments of the shot.
    pub fn draw(&self, scene: &mut Scene, room: Rect, align: Align2, time: f64) {
        let block = align.align_size_within_rect(vec2(room.width(), self.height()), room);
        let x = block.left() + block.width() * align.x().to_factor();
        let drop = 5.0 * (1.0 - cubic_out((time as f32 / 0.4).min(1.0)));
        let mut y = block.top() + if align.y() == emath::Align::Max { -drop } else { drop };
        for (text, style) in &self.0 {
            if !text.is_empty() {
                scene.text(pos2(x, y), Align2([align.x(), emath::Align::Min]), text, *style);
            }
            y += style.size * 1.28;
        }
    }

    /// Draws them at the top of `room`, and returns what is left for the picture.
    pub fn above(&self, scene: &mut Scene, room: Rect, time: f64) -> Rect {
        self.draw(scene, room, if is_wide(room) { Align2::LEFT_TOP } else { Align2::CENTER_TOP }, time);
        room.with_min_y(room.top() + self.height() + if self.0.is_empty() { 0.0 } else { 9.0 })
    }
}

/// Draws something that is made for the window, at about the window's scale.
pub(super) fn dashboard(scene: &mut Scene, room: Rect, draw: impl FnOnce(&mut Scene, Rect)) {
    let least = if room.height() > room.width() { vec2(496.0, 620.0) } else { vec2(876.0, 600.0) };
    let transform = TSTransform::new(room.min.to_vec2(), (room.size() / least).min_elem());
    scene.group(Placing { transform, ..Placing::default() }, |scene| draw(scene, transform.inverse() * room));
}

/// Leaves out all text that is smaller than `size`.
pub(super) fn drop_text_below(shapes: &mut Vec<Shape>, size: f32) {
    shapes.retain_mut(|shape| match shape {
        Shape::Text { style, .. } => style.size >= size,
        Shape::Group { placing, shapes } => {
            drop_text_below(shapes, size / placing.transform.scaling);
            true
        }
        _ => true,
    });
}

/// Enlarged by `factor` about the middle of `room`.
pub(super) fn zoomed(room: Rect, factor: f32) -> TSTransform {
    let middle: Vec2 = room.center().to_vec2();
    TSTransform::new(middle * (1.0 - factor), factor)
}
