//! How the lines of rivals share a population.

use std::ops::Range;

use super::{
    About, View,
    chart::ChartView,
    shot::{Cast, Field, Moment, Notes, Shot},
};
use crate::{
    base::{Result, Stop},
    play::Event,
    require,
    scene::{Chart, Rect, Scene},
};

pub struct SharesView(ChartView);

impl View for SharesView {
    fn about() -> About {
        About {
            text: "Each rival's share of a run's population",
            fields: &[Field::Of, Field::From, Field::To],
            small_print: false,
        }
    }

    fn prepare(shot: &Shot, cast: &mut Cast, notes: &mut Notes, _: &Stop) -> Result<Self> {
        let (record, _, step) = cast.history(shot)?;
        let mut chart = Chart::of_shares(&record.up_to(shot.to.unwrap_or(step).clamp(1, record.progress.step))?);
        require!(!chart.series.is_empty(), "no rival has been released into this run");
        chart.marks.iter_mut().for_each(|(_, caption)| caption.clear());
        notes.heading.clone_from(&chart.title);
        Ok(Self(ChartView::of(chart, shot)))
    }

    fn play(&mut self, times: Range<f64>, seconds: f64, stop: &Stop) -> Result<Vec<Event>> {
        self.0.play(times, seconds, stop)
    }

    fn draw(&self, scene: &mut Scene, room: Rect, moment: &Moment) {
        self.0.draw(scene, room, moment);
    }
}
