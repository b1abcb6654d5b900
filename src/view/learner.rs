//! The dashboard, with the learner's own diagram in place of the player's.

use std::ops::Range;

use super::{
    About, View,
    lab::LabView,
    shot::{Cast, Field, Moment, Notes, Shot},
};
use crate::{
    base::{Error, Result, Stop},
    diagram::Diagram,
    play::Event,
    scene::{Rect, Scene},
};

pub struct LearnerView {
    lab: LabView,
    diagram: Diagram,
}

impl View for LearnerView {
    fn about() -> About {
        About {
            text: "How a run learns: its samples, species, updates, exploration or cycles",
            fields: Field::SOLO_GAMES,
            small_print: true,
        }
    }

    fn prepare(shot: &Shot, cast: &mut Cast, notes: &mut Notes, stop: &Stop) -> Result<Self> {
        let lab = LabView::prepare(shot, cast, notes, stop)?;
        let snapshot = match cast.names(shot)?.first().and_then(|name| cast.run(name).ok()) {
            Some((record, step)) => record.up_to(step.unwrap_or(record.progress.step))?.snapshot(stop)?,
            None => None,
        };
        let diagram = snapshot.map(|last| last.view).filter(|view| *view != Diagram::Nothing).ok_or_else(|| {
            Error::input(
                "the learner layout takes a run folder whose learner has a view of its own, such as cma-es or neat",
            )
        })?;
        Ok(Self { lab, diagram })
    }

    fn play(&mut self, times: Range<f64>, _: f64, stop: &Stop) -> Result<Vec<Event>> {
        self.lab.lanes.play(times, stop)
    }

    fn hurry(&self, time: f64, _: f64) -> Option<f64> {
        self.lab.lanes.hurry(time)
    }

    fn draw(&self, scene: &mut Scene, room: Rect, moment: &Moment) {
        self.lab.draw_with(scene, room, moment, Some(&self.diagram));
    }
}
