//! What lies over a shot's picture and does not move with the camera: its band of words, pointers and its speed.

use emath::easing::cubic_out;

use super::framing::SMALLEST_TEXT;
use crate::{
    base::numbers::brief,
    scene::{Align2, Colour, Font, Rect, Scene, Stroke, Style, Vec2, theme, vec2},
    view::shot::{CAPTION, Mark, Pointer, Shot, Words},
};

const HEADING: Style = Style::new(Font::Bold, 21.0, theme::TEXT);
/// One line of heading and one of caption, so that most shots have a stage of one size.
const LOWEST_BAND: f32 = 49.0;
const GAP: f32 = 11.0;
const ARROW: f32 = 34.0;

/// The lower part of a phone's screen is near its buttons, so there the words go on top.
fn is_upright(room: Rect) -> bool {
    room.aspect_ratio() < 0.9
}

fn words(room: Rect, heading: &str, caption: &str, age: f64) -> Words {
    let (scene, mut words) = (Scene::with_smallest_text(SMALLEST_TEXT), Words::at(age));
    words.add(&scene, heading, HEADING, vec2(room.width(), 50.0));
    words.add(&scene, caption, CAPTION, vec2(room.width(), 50.0));
    words
}

/// What is left of `room` beside a band that can hold any of the shot's words.
pub(super) fn beside_words(room: Rect, shot: &Shot) -> Rect {
    let heights = shot.wordings().map(|(_, heading, caption)| words(room, heading, caption, 0.0).height());
    let band = heights.fold(LOWEST_BAND, f32::max) + GAP - 4.0;
    if is_upright(room) { room.with_min_y(room.top() + band) } else { room.with_max_y(room.bottom() - band) }
}

pub(super) fn draw_words(scene: &mut Scene, room: Rect, shot: &Shot, time: f64) {
    let (since, heading, caption) = shot.words_at(time);
    let band = if is_upright(room) { room } else { room.with_min_y(beside_words(room, shot).bottom() + GAP) };
    words(room, heading, caption, time - since).draw(scene, band, Align2::CENTER_TOP);
}

/// `shape` is where the thing pointed at is in the frame.
pub(super) fn draw_pointer(scene: &mut Scene, stage: Rect, pointer: &Pointer, shape: Rect, time: f64) {
    if !(pointer.at..pointer.until.unwrap_or(f64::INFINITY)).contains(&time) || !stage.intersects(shape) {
        return;
    }
    let age = (time - pointer.at) as f32;
    let arrived = cubic_out((age / 0.35).min(1.0));
    let stroke = Stroke::new(2.5, theme::GOAL.faded(arrived));
    let gap = 5.0 + 14.0 * (1.0 - arrived) + 1.5 * (5.0 * age).sin();
    match pointer.mark {
        Mark::Ring => {
            let ring = shape.expand(gap);
            scene.framed(ring, (ring.size().min_elem() / 2.0).min(20.0), Colour::CLEAR, stroke);
        }
        Mark::Arrow => {
            // It comes from the side that has more room, and from above if there is room there too.
            let side = if shape.center().x > stage.center().x { -1.0 } else { 1.0 };
            let way = vec2(side, if shape.top() - stage.top() > ARROW { -1.0 } else { 0.0 });
            let back = way.normalized();
            let tip = shape.center() + way * shape.size() / 2.0 + back * gap;
            let barb = |side: f32| tip + (back + back.rot90() * 0.6 * side) * 10.0;
            scene.line([tip + back * ARROW, tip], stroke);
            scene.line([barb(-1.0), tip, barb(1.0)], stroke);
        }
    }
}

/// In the first corner of the stage that has no text.
pub(super) fn draw_speed(scene: &mut Scene, stage: Rect, speed: f64) {
    let text = format!("{}× speed", brief(speed));
    let style = Style::new(Font::Bold, 13.0, theme::GOAL);
    let size = style.measure(&text) + Vec2::new(10.0, 2.0);
    let corners =
        [Align2::RIGHT_TOP, Align2::LEFT_TOP, Align2::RIGHT_BOTTOM, Align2::LEFT_BOTTOM, Align2::CENTER_CENTER];
    let mut plates = corners.into_iter().map(|corner| corner.align_size_within_rect(size, stage));
    if let Some(plate) = plates.find(|plate| scene.is_clear(*plate)) {
        scene.fill(plate, 6.0, theme::PANEL);
        scene.text(plate.center(), Align2::CENTER_CENTER, text, style);
    }
}
