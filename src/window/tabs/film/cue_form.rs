//! The part of a shot's form for how it comes in, and for what happens at its seconds.

use super::fields::Form;
use crate::{
    scene::{Name, Target},
    view::shot::{CameraMove, Entrance, Flow, LONGEST_TEXT, Pointer, Shot, TimedCaption},
    window::toolkit::widgets::section,
};

const WELL: Target = Target(Name::Well(0));

/// A new cue starts at second `at`, which is on view.
pub fn show(form: &mut Form, shot: &mut Shot, at: f64) {
    entrance(form, shot);

    section(form.ui, "Camera");
    form.list("camera move", &mut shot.camera, Some(CameraMove::to(WELL, at)), |form, cue| {
        form.number("At second", &mut cue.at);
        form.target("On", &mut cue.on);
        form.number("Takes seconds", &mut cue.seconds);
        form.optional("Zoom", &mut cue.zoom);
    });
    shot.camera.sort_by(|one, other| one.at.total_cmp(&other.at));

    section(form.ui, "Later words");
    let words = TimedCaption { at, heading: shot.heading.clone(), caption: shot.caption.clone() };
    form.list("timed caption", &mut shot.captions, Some(words), |form, cue| {
        form.number("At second", &mut cue.at);
        form.words("Heading", &mut cue.heading, LONGEST_TEXT);
        form.words("Caption", &mut cue.caption, LONGEST_TEXT);
    });
    shot.captions.sort_by(|one, other| one.at.total_cmp(&other.at));

    section(form.ui, "Pointers");
    let pointer = Pointer { at, until: None, on: WELL, mark: Default::default() };
    form.list("pointer", &mut shot.pointers, Some(pointer), |form, cue| {
        form.number("At second", &mut cue.at);
        form.optional("Until second", &mut cue.until);
        form.target("On", &mut cue.on);
        form.choice("Mark", &mut cue.mark);
    });
}

/// A shot has a transition or a flow, and the newer takes the other's place.
fn entrance(form: &mut Form, shot: &mut Shot) {
    section(form.ui, "How it comes in");
    let before = shot.transition;
    form.choice("Comes in by", &mut shot.transition);
    let mut flows = shot.flow.is_some() && shot.transition == before;
    form.switch("Flows from the shot before", &mut flows);
    if flows && shot.flow.is_none() {
        shot.transition = Entrance::Cut;
    }
    shot.flow = flows.then(|| shot.flow.unwrap_or(Flow { from: WELL, into: WELL }));
    if let Some(flow) = &mut shot.flow {
        form.target("Flows from", &mut flow.from);
        form.target("Flows into", &mut flow.into);
    }
    form.switch("Chime", &mut shot.chime);
}
