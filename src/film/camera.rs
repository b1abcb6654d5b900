//! Where the camera looks: the transform that brings a named shape to the middle of the picture.

use emath::{easing::cubic_in_out, lerp};

use crate::{
    scene::{Rect, Scene, TSTransform, Target},
    view::shot::CameraMove,
};

/// The share of the picture's width or height that a shape takes when the camera is on it.
const FILL: f32 = 0.92;
const MOST_ZOOM: f32 = 20.0;

/// Where `target` is in `survey`, which is a shot's picture as drawn in `stage` with no camera.
pub(super) fn locate(survey: &Scene, stage: Rect, target: Target) -> Option<Rect> {
    if target == Target::ALL { Some(stage) } else { survey.find(target.0) }
}

/// The camera at `time`. Each move aims at where its shape is now, so the camera follows it. While a shape is not
/// on view, the moves to it are passed over.
pub(super) fn at(moves: &[CameraMove], time: f64, survey: &Scene, stage: Rect) -> TSTransform {
    moves.iter().take_while(|next| next.at <= time).fold(TSTransform::IDENTITY, |camera, next| {
        let Some(shape) = locate(survey, stage, next.on) else { return camera };
        let zoom = next.zoom.unwrap_or((FILL * stage.size() / shape.size()).min_elem().clamp(1.0, MOST_ZOOM));
        let share = if next.seconds > 0.0 { ((time - next.at) / next.seconds).min(1.0) } else { 1.0 };
        between(camera, onto(shape, stage, zoom), cubic_in_out(share as f32))
    })
}

/// Enlarges by `zoom`, and puts the middle of `shape` on that of `place`.
pub(super) fn onto(shape: Rect, place: Rect, zoom: f32) -> TSTransform {
    TSTransform::new(place.center().to_vec2() - zoom * shape.center().to_vec2(), zoom)
}

/// The zoom grows by the same factor in each moment, as the eye expects, and every point moves in a straight line.
pub(super) fn between(from: TSTransform, to: TSTransform, share: f32) -> TSTransform {
    if share >= 1.0 {
        return to;
    }
    let scaling = from.scaling * (to.scaling / from.scaling).powf(share);
    let growth = to.scaling - from.scaling;
    let way = if growth.abs() > 1e-2 { (scaling - from.scaling) / growth } else { share };
    TSTransform::new(lerp(from.translation..=to.translation, way), scaling)
}
