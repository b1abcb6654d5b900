//! A frame's scale, and the part of a wide, a square or an upright one that a shot may use.

use super::{Size, logo};
use crate::scene::{Align2, Font, Rect, Scene, Style, TSTransform, Vec2, pos2, theme, vec2};

/// In units of the scene, so that the window's usual text is a thirtieth of it.
const SHORT_SIDE: f32 = 330.0;
pub const SMALLEST_TEXT: f32 = SHORT_SIDE / 30.0;
const MARGIN: f32 = 14.0;
/// The shares of an upright frame that phone apps cover with their own controls.
const PHONE_TOP: f32 = 0.12;
const PHONE_BOTTOM: f32 = 0.2;

/// The room of a wide frame with no title.
pub(super) const USUAL_ROOM: Rect =
    Rect { min: pos2(MARGIN, MARGIN), max: pos2(SHORT_SIDE * 16.0 / 9.0 - MARGIN, SHORT_SIDE - MARGIN) };

/// Pixels for each unit of the scene.
pub fn scale(size: Size) -> f32 {
    size.width.min(size.height) as f32 / SHORT_SIDE
}

/// The part of the frame that is clear of its edges, and of a phone's controls.
pub(super) fn safe_area(size: Size) -> Rect {
    let whole = Rect::from_min_size(Default::default(), vec2(size.width as f32, size.height as f32) / scale(size));
    let mut room = whole.shrink(MARGIN);
    if whole.aspect_ratio() < 0.9 {
        room.min.y = whole.height() * PHONE_TOP + 2.0;
        room.max.y = whole.height() * (1.0 - PHONE_BOTTOM) - 2.0;
    }
    room
}

/// The part of the frame that a shot may use, under the film's title and its logo.
pub fn safe_room(scene: &mut Scene, size: Size, title: &str) -> Rect {
    let mut room = safe_area(size);
    let logo = logo::place(size);
    if !title.is_empty() {
        let style = Style::new(Font::Bold, 13.0, theme::ACCENT);
        let head = room.with_max_y(room.top() + 26.0).shrink2(vec2(logo.map_or(0.0, |logo| logo.width() + 6.0), 0.0));
        room.min.y = scene.title(head, Align2::CENTER_TOP, title, style).bottom() + 7.0;
    }
    room.with_min_y(logo.map_or(room.top(), |logo| room.top().max(logo.bottom() + 4.0)))
}

/// What a picture in `stage` may cover when the camera moves it: the margins too, but no words.
pub(super) fn bleed(stage: Rect) -> Rect {
    let top = if stage.top() <= MARGIN { 0.0 } else { stage.top() };
    stage.expand2(vec2(MARGIN + 1.0, 0.0)).with_min_y(top)
}

/// Enlarged by `factor` about the middle of `room`.
pub(super) fn zoomed(room: Rect, factor: f32) -> TSTransform {
    let middle: Vec2 = room.center().to_vec2();
    TSTransform::new(middle * (1.0 - factor), factor)
}
