//! The Watch tab's dashboard: a game, its best moves, its player's workings and the run's chart.

use std::ops::Range;

use super::{
    About, ChartOptions, View,
    shot::{Cast, Field, Lanes, Moment, Notes, Shot, champion, dashboard},
};
use crate::{
    base::{Result, Stop},
    diagram::Diagram,
    play::Event,
    scene::{Chart, Rect, Scene, chart, split, stage::Stage, vec2},
};

pub struct LabView {
    pub(super) lanes: Lanes,
    /// If the player is of a run.
    chart: Option<Chart>,
}

impl View for LabView {
    fn about() -> About {
        About {
            text: "The Watch tab: a game, its best moves, its player's workings and the chart",
            fields: Field::SOLO_GAMES,
            small_print: true,
        }
    }

    fn prepare(shot: &Shot, cast: &mut Cast, notes: &mut Notes, stop: &Stop) -> Result<Self> {
        let lanes = Lanes::one(shot, cast, notes, stop)?;
        let Some((record, step)) = cast.names(shot)?.first().and_then(|name| cast.run(name).ok()) else {
            return Ok(Self { lanes, chart: None });
        };
        let options = ChartOptions::usual(record.experiment.method);
        let mut chart = Chart::of_run(record.curves(), options);
        chart.point_at(&record.history, options, step.unwrap_or(champion(&record)?.step));
        Ok(Self { lanes, chart: Some(chart) })
    }

    fn play(&mut self, times: Range<f64>, _: f64, stop: &Stop) -> Result<Vec<Event>> {
        self.lanes.play(times, stop)
    }

    fn hurry(&self, time: f64, _: f64) -> Option<f64> {
        self.lanes.hurry(time)
    }

    fn draw(&self, scene: &mut Scene, room: Rect, moment: &Moment) {
        self.draw_with(scene, room, moment, None);
    }
}

impl LabView {
    /// With `diagram` in place of the player's workings. The well gets the full height, so the chart goes under them.
    pub(super) fn draw_with(&self, scene: &mut Scene, room: Rect, moment: &Moment, diagram: Option<&Diagram>) {
        let playback = self.lanes.first();
        let room = Moment { heading: "", ..*moment }.below_words(scene, room);
        dashboard(scene, room, |scene, room| {
            let upright = room.height() > room.width() * 0.9;
            let rooms = split(room, false, 12.0, if upright && self.chart.is_some() { &[0.75, 0.25] } else { &[1.0] });
            let inner = scene.card(rooms[0], moment.heading, &playback.rules.name);
            let spare = if self.chart.is_some() && !upright { 0.42 } else { 0.0 };
            let placed = Stage { view: diagram, spare, ..Stage::of(playback) }.draw(scene, inner);
            let place =
                rooms.get(1).copied().unwrap_or(placed.spare.expand2(vec2(12.0, 4.0)).translate(vec2(4.0, 10.0)));
            self.chart.iter().for_each(|chart| chart::draw_card(scene, place, chart));
        });
    }
}
