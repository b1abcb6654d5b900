//! Cuts a film into stretches, which threads can paint and code apart. In an MP4 each starts with a keyframe, which
//! is finer than the frames after it. So a new stretch starts when new words have come to rest.

use super::FrameRate;
use crate::scene::{Placing, Scene, Shape};

pub(super) const LONGEST_SECONDS: u32 = 4;
/// Keyframes are large, so they keep this far apart.
const SHORTEST_SECONDS: f64 = 0.5;
/// Fewer new letters than this can wait for the next keyframe.
const FEWEST_LETTERS: usize = 8;
/// A stretch waits in memory, so one of crowded scenes ends early.
const MOST_BYTES: usize = 48 << 20;

/// A text as it is shown. Its digits are left out, since a count may change all the time.
#[derive(Clone, PartialEq)]
struct Words {
    letters: String,
    shown: (Shape, Placing),
}

#[derive(Default)]
pub(super) struct Cutter {
    frames: u32,
    bytes: usize,
    in_keyframe: Vec<Words>,
    in_last_frame: Vec<Words>,
}

impl Cutter {
    /// Takes the next frame, and says whether it starts a stretch.
    pub fn cuts_before(&mut self, scene: &Scene, fps: FrameRate) -> bool {
        let mut words = Vec::new();
        let bytes = survey(&scene.shapes, Placing::default(), &mut words);
        let are_new = |it: &&Words| !self.in_keyframe.contains(it) && self.in_last_frame.contains(it);
        let seconds = f64::from(self.frames) / fps.per_second();
        let has_news = || words.iter().filter(are_new).map(|it| it.letters.len()).sum::<usize>() >= FEWEST_LETTERS;
        let is_due =
            seconds >= LONGEST_SECONDS.into() || self.bytes > MOST_BYTES || seconds >= SHORTEST_SECONDS && has_news();
        // The encoder gives all keyframes one number, so two must not be neighbours.
        let cuts = self.frames == 0 || self.frames > 1 && is_due;
        if cuts {
            (self.frames, self.bytes, self.in_keyframe) = (0, 0, words.clone());
        }
        (self.frames, self.bytes, self.in_last_frame) = (self.frames + 1, self.bytes + bytes, words);
        cuts
    }
}

/// Adds the words of some shapes, and gives roughly the bytes that those take.
fn survey(shapes: &[Shape], around: Placing, words: &mut Vec<Words>) -> usize {
    let held = |shape: &Shape| match shape {
        Shape::Group { placing, shapes } => survey(shapes, around.nested(*placing), words),
        Shape::Tiles(tiles) => size_of_val(&tiles[..]),
        Shape::Line { points, .. } => size_of_val(&points[..]),
        Shape::Band { pairs, .. } => size_of_val(&pairs[..]),
        &Shape::Text { at, align, ref text, style } if text.contains(char::is_alphabetic) => {
            let blank = Shape::Text { at, align, text: String::new(), style };
            words.push(Words { letters: text.matches(char::is_alphabetic).collect(), shown: (blank, around) });
            text.len()
        }
        _ => 0,
    };
    size_of_val(shapes) + shapes.iter().map(held).sum::<usize>()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::{Align2, Font, Style, pos2, theme};

    #[test]
    fn a_stretch_starts_when_new_words_come_to_rest_but_not_for_a_count() {
        let mut cutter = Cutter::default();
        let mut cuts = |frame: &u32| {
            let mut scene = Scene::default();
            let style = Style::new(Font::Regular, 20.0, theme::TEXT);
            scene.text(pos2(0.0, 0.0), Align2::LEFT_TOP, format!("{frame} lines cleared"), style);
            if *frame >= 20 {
                let sliding_in = 30u32.saturating_sub(*frame) as f32;
                scene.text(pos2(sliding_in, 50.0), Align2::LEFT_TOP, "It has learned to dig", style);
            }
            cutter.cuts_before(&scene, 25.into())
        };
        assert_eq!((0..200).filter(&mut cuts).collect::<Vec<_>>(), [0, 31, 131]);
    }
}
