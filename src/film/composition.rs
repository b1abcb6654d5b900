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

#[cfg(test)]
mod tests {
    use crate::{
        base::Stop,
        film::{
            Reel,
            tests::{WIDE, read},
        },
        scene::{Name, Rect, Scene, Shape, theme},
    };

    fn film(shots: &str) -> Reel {
        read(&format!(r#"(kind: "film", seed: 1, shots: [{shots}])"#)).unwrap()
    }

    fn frame(reel: &mut Reel, time: f64) -> Scene {
        reel.frame(time, WIDE, &Stop::default()).unwrap().scene
    }

    fn place_of(scene: &Scene, text: &str) -> Option<Rect> {
        scene.texts().into_iter().find(|written| written.text == text).map(|written| written.area)
    }

    #[test]
    fn the_camera_moves_to_a_shape_and_leaves_the_words_where_they_are() {
        let camera = r#"[(at: 1, on: "face 2", zoom: 4), (at: 3, on: "all")]"#;
        let mut reel = film(&format!(r#"(view: "race", of: ["dt10", "dt20"], heading: "Look", camera: {camera})"#));
        let [before, moving, close, after] = [0.9, 1.5, 2.5, 4.5].map(|time| frame(&mut reel, time));
        let [small, middling, large, again] =
            [&before, &moving, &close, &after].map(|it| it.find(Name::Face(1)).unwrap());
        assert!(
            (large.width() / small.width() - 4.0).abs() < 0.01 && (middling.width() / small.width() - 2.0).abs() < 0.01
        );
        assert!((large.center().x - 330.0 * 8.0 / 9.0).abs() < 0.1 && again == small, "{large:?}");
        assert_eq!(place_of(&before, "Look").unwrap(), place_of(&close, "Look").unwrap());
    }

    #[test]
    fn the_camera_follows_a_shape_that_moves() {
        // The first well shrinks into its place among the landings.
        let mut reel = film(r#"(view: "landings", of: ["dt10"], camera: [(on: "well", seconds: 0, zoom: 1)])"#);
        let [large, small] = [0.5, 4.0].map(|time| frame(&mut reel, time).find(Name::Well(0)).unwrap());
        assert!(small.width() < large.width() / 2.0 && small.center().distance(large.center()) < 0.1);
    }

    #[test]
    fn a_flow_starts_where_the_shot_before_left_its_shape() {
        let race = r#"(view: "race", of: ["dt10", "dt20"], seconds: 2)"#;
        let mut reel = film(&format!(r#"{race}, (view: "well", of: ["dt20"], flow: (from: "face 2", into: "face"))"#));
        let old = frame(&mut reel, 1.99).find(Name::Face(1)).unwrap();
        let [leaving, arriving] = [2.01, 2.79].map(|time| frame(&mut reel, time).find(Name::Face(1)).unwrap());
        let new = frame(&mut reel, 3.0).find(Name::Face(0)).unwrap();
        let is_near = |one: Rect, other: Rect| one.min.distance(other.min) + one.max.distance(other.max) < 1.0;
        assert!(is_near(leaving, old) && is_near(arriving, new) && !is_near(old, new), "{arriving:?} {new:?}");
    }

    #[test]
    fn words_and_pointers_keep_their_times() {
        fn rings(shapes: &[Shape]) -> Vec<Rect> {
            let found = |shape: &Shape| match shape {
                Shape::Group { shapes, .. } => rings(shapes),
                Shape::Box { rect, stroke, .. } if stroke.colour == theme::GOAL && stroke.width == 2.5 => vec![*rect],
                _ => Vec::new(),
            };
            shapes.iter().flat_map(found).collect()
        }
        let cues = r#"captions: [(at: 2, heading: "Two")], pointers: [(at: 1, until: 3, on: "face")]"#;
        let mut reel = film(&format!(r#"(view: "well", of: ["dt10"], heading: "One", {cues})"#));
        for (time, heading, gone, ringed) in [(0.5, "One", "Two", 0), (2.5, "Two", "One", 1), (3.5, "Two", "One", 0)] {
            let scene = frame(&mut reel, time);
            assert!(place_of(&scene, heading).is_some() && place_of(&scene, gone).is_none());
            let face = scene.find(Name::Face(0)).unwrap();
            assert_eq!(rings(&scene.shapes).iter().filter(|ring| ring.contains_rect(face)).count(), ringed);
        }
    }

    #[test]
    fn a_shape_that_is_not_there_is_warned_of_and_a_cue_past_the_end_is_refused() {
        let warnings = film(r#"(view: "well", of: ["dt10"], camera: [(on: "face 3"), (on: "well")])"#).warnings;
        assert!(matches!(&warnings[..], [only] if only.contains("line 1") && only.contains("no shape `face 3`")));
        for (cue, cause) in [(r#"(at: 6, on: "well")"#, "lasts from 0 to 5"), (r#"(on: "nose")"#, "not a shape")] {
            let script = format!(r#"(kind: "film", shots: [(view: "well", of: ["dt10"], camera: [{cue}])])"#);
            assert!(read(&script).err().unwrap().to_string().contains(cause), "{cause}");
        }
    }

    #[test]
    fn only_play_that_is_too_fast_to_follow_carries_its_speed() {
        for (view, speed, is_told) in [("well", 2, false), ("well", 40, true), ("network", 3, true), ("wall", 5, true)]
        {
            let scene = frame(&mut film(&format!(r#"(view: "{view}", of: ["dt10"], speed: {speed})"#)), 0.5);
            assert_eq!(place_of(&scene, &format!("{speed}× speed")).is_some(), is_told, "{view} at {speed}");
        }
    }
}
