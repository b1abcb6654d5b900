//! The settings that were changed during a run, one after another.

use std::ops::{Range, RangeInclusive};

use emath::easing::cubic_in_out;

use super::{
    About, View,
    shot::{CAPTION, Cast, Field, Moment, Notes, Shot, Words},
};
use crate::{
    base::{Result, Stop, names::capitalised},
    lab::{RunRecord, SliderMove},
    play::{Event, EventKind, FRAMES_PER_SECOND},
    require,
    scene::{Align2, Colour, Font, Rect, Scene, Stroke, Style, theme, vec2},
    settings::Value,
};

/// The part of its turn in which a handle slides.
const SLIDES: RangeInclusive<f64> = 0.1..=0.75;

/// Each change with the title of its step.
pub struct SlidersView(Vec<(String, SliderMove)>);

impl View for SlidersView {
    fn about() -> About {
        About {
            text: "The settings that were changed during a run",
            fields: &[Field::Of, Field::From, Field::To],
            small_print: false,
        }
    }

    fn prepare(shot: &Shot, cast: &mut Cast, notes: &mut Notes, _: &Stop) -> Result<Self> {
        let (record, step) = cast.run(cast.names(shot)?.first().map_or("", String::as_str))?;
        let moves = slider_moves(&record, shot.from.unwrap_or(0)..=shot.to.or(step).unwrap_or(u64::MAX));
        require!(!moves.is_empty(), "no setting was changed in these steps");
        if shot.of.len() > 1 {
            notes.warnings.push("a `sliders` shot shows only the first run that it is `of`".into());
        }
        Ok(Self(moves.into_iter().map(|moved| (record.step_title(moved.step), moved)).collect()))
    }

    fn play(&mut self, times: Range<f64>, seconds: f64, _: &Stop) -> Result<Vec<Event>> {
        let frames = seconds * FRAMES_PER_SECOND / self.0.len() as f64;
        let change =
            |turn: usize| Event { frame: (turn as f64 + SLIDES.end()) * frames, game: 0, kind: EventKind::Change };
        Ok(Event::within(
            &(times.start * FRAMES_PER_SECOND..times.end * FRAMES_PER_SECOND),
            (0..self.0.len()).map(change),
        ))
    }

    fn draw(&self, scene: &mut Scene, room: Rect, moment: &Moment) {
        let room = moment.below_words(scene, room);
        let turn = (moment.share() * self.0.len() as f64).min(self.0.len() as f64 - 1e-3);
        let (when, moved @ SliderMove { setting, old, new, .. }) = &self.0[turn as usize];
        let width = room.width().min(400.0);
        let mut words = Words::at(moment.time);
        words.add(scene, when, CAPTION, vec2(width, 14.0));
        words.add(scene, &capitalised(&moved.subject()), Style::new(Font::Bold, 22.0, theme::TEXT), vec2(width, 30.0));
        let values = format!("{} → {}", setting.label(old), setting.label(new));
        words.add(scene, &values, Style::new(Font::Mono, 30.0, theme::ACCENT), vec2(width, 40.0));
        let (above, below) = room.split_top_bottom_at_fraction(0.62);
        words.draw(scene, above, Align2::CENTER_BOTTOM);

        let place = |value: &Value, end: f32| {
            setting.slider_scale().zip(value.number()).map_or(end, |(scale, number)| scale.share_of(number) as f32)
        };
        let rail = Rect::from_center_size(below.center_top() + vec2(0.0, 28.0), vec2(width - 28.0, 9.0));
        let [start, end] = [place(old, 0.0), place(new, 1.0)].map(|share| rail.lerp_inside(vec2(share, 0.5)));
        let handle = start.lerp(end, cubic_in_out(emath::remap_clamp(turn.fract(), SLIDES, 0.0..=1.0) as f32));
        scene.fill(rail, 4.5, theme::LINE);
        scene.fill(rail.with_max_x(handle.x), 4.5, theme::ACCENT);
        scene.circle(start, 12.0, Colour::CLEAR, Stroke::new(1.0, theme::QUIET));
        scene.circle(handle, 13.0, theme::TEXT, Stroke::NONE);
    }
}

/// The changes in these steps that have taken effect.
pub fn slider_moves(record: &RunRecord, steps: RangeInclusive<u64>) -> Vec<SliderMove> {
    let all = record.experiment.slider_moves().into_iter();
    all.filter(|moved| moved.step <= record.progress.step && steps.contains(&moved.step)).collect()
}
