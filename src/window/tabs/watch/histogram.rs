//! How the scores of one step are spread.

use egui::Ui;

use super::{WatchTab, wall::Roster};
use crate::{
    scene::{
        chart::{Histogram, draw_histogram},
        range,
    },
    window::{
        shell::LiveRun,
        toolkit::{canvas, widgets},
    },
};

/// Of the generation that the wall shows.
pub fn show(ui: &mut Ui, run: &LiveRun, watch: &WatchTab) {
    let record = run.record();
    let method = record.experiment.method;
    let population = match &watch.wall.roster {
        Some(Roster::Population(population)) => Some(population),
        _ => run.status.last_step.as_ref().map(|last| &last.population),
    };
    let title = population.map_or(format!("This {}", method.step), |it| record.step_title(it.step));
    widgets::header(ui, &title, |ui| _ = widgets::quiet(ui, method.measure));
    if let Some(population) = population {
        let (low, high) = range(population.scores.iter().copied());
        let best = if method.lower_is_better { low } else { high };
        let area = ui.available_rect_before_wrap();
        canvas::show(ui, area, 1.0, |scene, room| {
            draw_histogram(scene, room, &Histogram::of(&population.scores), Some(best))
        });
    } else if !run.is_busy() {
        widgets::quiet(ui, format!("Shown after the next {}.", method.step));
    }
}
