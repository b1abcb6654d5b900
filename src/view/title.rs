//! Only words.

use super::{
    About, View,
    shot::{Cast, Moment, Notes, Shot},
};
use crate::{
    base::{Result, Stop},
    scene::{Align2, Rect, Scene},
};

pub struct TitleView;

impl View for TitleView {
    fn about() -> About {
        About { text: "Only words", fields: &[], small_print: false }
    }

    fn prepare(_: &Shot, _: &mut Cast, notes: &mut Notes, _: &Stop) -> Result<Self> {
        notes.summary = Some(String::new());
        Ok(Self)
    }

    fn draw(&self, scene: &mut Scene, room: Rect, moment: &Moment) {
        moment.words(scene, room.size()).draw(scene, room, Align2::CENTER_CENTER);
    }
}
