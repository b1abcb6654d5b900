//! A moment of a shot: its time, its words, and where those go.

use std::ops::Range;

use emath::easing::{cubic_out, sin_in_out};

use crate::{
    play::{Event, EventKind, FRAMES_PER_SECOND},
    scene::{Align2, Font, Paragraph, Placing, Rect, Scene, Style, TSTransform, Vec2, theme, vec2},
};

const HEADING: Style = Style::new(Font::Bold, 25.0, theme::TEXT);
pub const CAPTION: Style = Style::new(Font::Regular, 14.0, theme::SOFT);
/// Two lines at full size, or three smaller ones.
const HEADING_HEIGHT: f32 = 57.0;
const GAP: f32 = 7.0;
/// What grows is whole this far into its shot.
const GROWN_AT: f64 = 0.88;

#[derive(Clone, Copy)]
pub struct Moment<'a> {
    /// Seconds since the shot began, and its whole length.
    pub time: f64,
    pub seconds: f64,
    pub heading: &'a str,
    pub caption: &'a str,
}

impl Moment<'_> {
    /// How much of the shot has passed, from 0 to 1.
    pub fn share(&self) -> f64 {
        (self.time / self.seconds).min(1.0)
    }

    /// The heading and the caption, wrapped for a part of `room`.
    pub fn words(&self, scene: &Scene, room: Vec2) -> Words {
        let mut words = Words::at(self.time);
        words.add(scene, self.heading, HEADING, vec2(room.x, HEADING_HEIGHT));
        words.add(scene, self.caption, CAPTION, vec2(room.x, room.y * 0.45));
        words
    }

    /// Draws the words at the top of `room`, and returns what is left for the picture.
    pub fn below_words(&self, scene: &mut Scene, room: Rect) -> Rect {
        self.words(scene, room.size()).above(scene, room)
    }
}

/// Paragraphs one under another, which glide in over the first moments of a shot.
pub struct Words {
    paragraphs: Vec<Paragraph>,
    time: f64,
}

impl Words {
    pub fn at(time: f64) -> Self {
        Self { paragraphs: Vec::new(), time }
    }

    pub fn add(&mut self, scene: &Scene, text: &str, style: Style, room: Vec2) {
        self.paragraphs.extend((!text.is_empty()).then(|| Paragraph::cut(scene, text, style, room).balanced()));
    }

    /// The same, set apart from the paragraphs above.
    pub fn add_apart(&mut self, scene: &Scene, text: &str, style: Style, room: Vec2) {
        self.paragraphs.extend((!self.is_empty()).then(|| Paragraph::cut(scene, "", style, room)));
        self.add(scene, text, style, room);
    }

    pub fn is_empty(&self) -> bool {
        self.paragraphs.is_empty()
    }

    /// With a gap after each paragraph.
    pub fn height(&self) -> f32 {
        self.paragraphs.iter().map(|paragraph| paragraph.size().y + GAP).sum()
    }

    pub fn draw(&self, scene: &mut Scene, room: Rect, align: Align2) {
        let mut rest = align.align_size_within_rect(vec2(room.width(), self.height()), room);
        rest.min.y += 5.0 * (1.0 - cubic_out((self.time as f32 / 0.4).min(1.0)));
        for paragraph in &self.paragraphs {
            rest.min.y = paragraph.draw(scene, rest, Align2([align.x(), emath::Align::Min])).bottom() + GAP;
        }
    }

    /// Draws them at the top of `room`, and returns what is left.
    pub fn above(&self, scene: &mut Scene, room: Rect) -> Rect {
        self.draw(scene, room, if is_wide(room) { Align2::LEFT_TOP } else { Align2::CENTER_TOP });
        room.with_min_y(room.top() + self.height() + if self.is_empty() { 0.0 } else { 4.0 })
    }
}

pub fn is_wide(room: Rect) -> bool {
    room.aspect_ratio() > 1.35
}

/// Draws something that is made for the window, at about the window's scale.
pub fn dashboard(scene: &mut Scene, room: Rect, draw: impl FnOnce(&mut Scene, Rect)) {
    let least = if room.height() > room.width() { vec2(496.0, 620.0) } else { vec2(876.0, 600.0) };
    let transform = TSTransform::new(room.min.to_vec2(), (room.size() / least).min_elem());
    scene.group(Placing { transform, ..Placing::default() }, |scene| draw(scene, transform.inverse() * room));
}

/// How far a picture that grows has come, from 0 to 1, at a share of its shot.
pub fn growth(share: f64) -> f64 {
    let share = (share / GROWN_AT).min(1.0);
    (share + f64::from(sin_in_out(share as f32))) / 2.0
}

/// An event if a picture that grows through `steps` reaches another of them between two times of its shot.
pub fn steps_passed(steps: Range<f64>, times: Range<f64>, seconds: f64, kind: EventKind) -> Vec<Event> {
    let reached = |time: f64| emath::lerp(steps.start..=steps.end, growth(time / seconds)) as u64;
    let event = Event { frame: times.end * FRAMES_PER_SECOND, game: 0, kind };
    (reached(times.end) > reached(times.start)).then_some(event).into_iter().collect()
}
