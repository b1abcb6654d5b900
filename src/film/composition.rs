//! One frame of a shot: its picture through the camera, the way that it comes in, its words and its pointers.

use emath::easing::{cubic_in_out, cubic_out};

use super::{
    camera,
    footage::Footage,
    framing::{self, SMALLEST_TEXT},
    overlays,
};
use crate::{
    base::{Result, Stop},
    scene::{Placing, Rect, SMALL_PRINT, Scene, TSTransform, Target},
    view::{
        ViewKind,
        shot::{Entrance, Flow, Moment, Shot},
    },
};

const TRANSITION_SECONDS: f64 = 0.25;
pub(super) const FLOW_SECONDS: f64 = 0.8;

pub(super) struct Composition<'a> {
    footage: &'a [Footage],
    room: Rect,
    /// Whether the words have a band of their own. A film in which any picture moves or any words change has it
    /// in every shot, so that the words keep their place.
    has_band: bool,
}

/// A shot's view at one time.
struct Picture<'a> {
    footage: &'a Footage,
    moment: Moment<'a>,
    /// The room that the words leave it.
    stage: Rect,
}

impl<'a> Composition<'a> {
    pub fn new(footage: &'a [Footage], room: Rect) -> Self {
        let has_cues = |shot: &Shot| !shot.camera.is_empty() || !shot.captions.is_empty() || shot.flow.is_some();
        Self { footage, room, has_band: footage.iter().any(|it| has_cues(&it.shot)) }
    }

    /// The shot has been played to `time`, and if it is still flowing in, the one before it to its end.
    pub fn draw(&self, scene: &mut Scene, index: usize, time: f64) {
        let Footage { shot, seconds, view, .. } = &self.footage[index];
        let eased = |seconds: f64| cubic_out((seconds / TRANSITION_SECONDS).clamp(0.0, 1.0) as f32);
        let entrance = |shot: &Shot| if shot.flow.is_some() { Entrance::Cut } else { shot.transition };
        let fades_out = self.footage.get(index + 1).is_some_and(|next| entrance(&next.shot) == Entrance::Fade);
        let fade_in = if entrance(shot) == Entrance::Cut { 1.0 } else { eased(time + 0.02) };
        let opacity = fade_in * if fades_out { eased(seconds - time) } else { 1.0 };
        let zoom = if entrance(shot) == Entrance::Zoom { 1.12 - 0.12 * eased(time / 2.0) } else { 1.0 };

        let picture = self.picture(index, time);
        scene.group(Placing { transform: framing::zoomed(self.room, zoom), opacity, ..Placing::default() }, |scene| {
            let survey = if shot.targets().next().is_some() { picture.survey() } else { Scene::default() };
            let mut placing = Placing { transform: picture.camera(&survey), ..Placing::default() };
            if let Some(flow) = shot.flow.filter(|_| index > 0 && time < FLOW_SECONDS) {
                placing = self.draw_outflow(scene, index - 1, flow, &picture, &survey);
            }
            picture.draw(scene, placing);
            for pointer in &shot.pointers {
                if let Some(shape) = camera::locate(&survey, picture.stage, pointer.on) {
                    overlays::draw_pointer(scene, picture.stage, pointer, placing.transform * shape, time);
                }
            }
            if self.is_banded(shot) {
                overlays::draw_words(scene, self.room, shot, time);
            }
            if let Some(speed) = view.hurry(time, *seconds) {
                overlays::draw_speed(scene, picture.stage, speed);
            }
        });
    }

    /// A title card is nothing but its words.
    fn is_banded(&self, shot: &Shot) -> bool {
        self.has_band && shot.view != ViewKind::Title
    }

    fn picture(&self, index: usize, time: f64) -> Picture<'a> {
        let footage @ Footage { shot, seconds, .. } = &self.footage[index];
        let (_, heading, caption) = shot.words_at(time);
        let (stage, heading, caption) = match self.is_banded(shot) {
            true => (overlays::beside_words(self.room, shot), "", ""),
            false => (self.room, heading, caption),
        };
        Picture { footage, moment: Moment { time, seconds: *seconds, heading, caption }, stage }
    }

    /// Draws the last picture of the shot `before` as it gives way to `new`, and returns how that is placed. The two
    /// shapes of the flow lie on each other all the way.
    fn draw_outflow(&self, scene: &mut Scene, before: usize, flow: Flow, new: &Picture, survey: &Scene) -> Placing {
        let old = self.picture(before, self.footage[before].seconds);
        let old_survey = old.survey();
        let [old_camera, new_camera] = [old.camera(&old_survey), new.camera(survey)];
        let from = camera::locate(&old_survey, old.stage, flow.from).map(|shape| old_camera * shape);
        let into = camera::locate(survey, new.stage, flow.into).map(|shape| new_camera * shape);
        let shapes = from.zip(into).filter(|(from, into)| from.is_positive() && into.is_positive());
        let whole_way =
            shapes.map_or(TSTransform::IDENTITY, |(from, into)| camera::onto(from, into, into.width() / from.width()));
        let share = cubic_in_out((new.moment.time / FLOW_SECONDS) as f32);
        let so_far = camera::between(TSTransform::IDENTITY, whole_way, share);
        old.draw(scene, Placing { transform: so_far * old_camera, opacity: 1.0 - share, ..Placing::default() });
        Placing { transform: so_far * whole_way.inverse() * new_camera, opacity: share, ..Placing::default() }
    }
}

impl Picture<'_> {
    fn smallest_text(&self) -> f32 {
        if self.footage.shot.view.about().small_print { SMALL_PRINT } else { SMALLEST_TEXT }
    }

    /// The picture with no camera, in which to find shapes by name.
    fn survey(&self) -> Scene {
        let mut survey = Scene::with_smallest_text(self.smallest_text());
        self.footage.view.draw(&mut survey, self.stage, &self.moment);
        survey
    }

    fn camera(&self, survey: &Scene) -> TSTransform {
        camera::at(&self.footage.shot.camera, self.moment.time, survey, self.stage)
    }

    fn draw(&self, scene: &mut Scene, placing: Placing) {
        // Clipping slows the painter, and a picture that has not moved keeps to its stage by itself.
        let has_moved = placing.transform != TSTransform::IDENTITY;
        let clip = if has_moved { framing::bleed(self.stage) } else { Rect::EVERYTHING };
        scene.group(Placing { clip, ..placing }, |scene| {
            (scene.smallest_text, scene.zoom) = (self.smallest_text(), placing.transform.scaling.max(1.0));
            self.footage.view.draw(scene, self.stage, &self.moment);
        });
    }
}

/// Adds a warning for each shape that a shot's camera, pointers or flow name, and that is never on view.
pub(super) fn warn_of_missing_shapes(footage: &mut [Footage], stop: &Stop) -> Result<()> {
    const LOOKS: u8 = 8;
    for index in 0..footage.len() {
        let outflow = footage.get(index + 1).and_then(|next| next.shot.flow).map(|flow| flow.from);
        let mut missing: Vec<Target> = footage[index].shot.targets().chain(outflow).collect();
        missing.dedup();
        for look in 0..=LOOKS {
            if missing.is_empty() {
                break;
            }
            let Footage { view, seconds, .. } = &mut footage[index];
            let time = *seconds * f64::from(look) / f64::from(LOOKS);
            view.play(time..time, *seconds, stop)?;
            let picture = Composition::new(footage, framing::USUAL_ROOM).picture(index, time);
            let survey = picture.survey();
            missing.retain(|target| camera::locate(&survey, picture.stage, *target).is_none());
        }
        let Footage { shot, warnings, .. } = &mut footage[index];
        warnings.extend(missing.iter().map(|target| format!("this shot has no shape `{target}`")));
        if index == 0 && shot.flow.is_some() {
            warnings.push("`flow` has no effect on the first shot".into());
        }
    }
    Ok(())
}
