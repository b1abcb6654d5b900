use egui::Ui;

use crate::{
    scene::chart::draw_histogram,
    window::{canvas, live_run::LiveRun, widgets},
};

pub fn show(ui: &mut Ui, run: &LiveRun) {
    let record = run.record();
    let method = record.experiment.method;
    widgets::header(ui, &format!("This {}", method.step), |ui| _ = widgets::quiet(ui, method.measure));
    if let Some(histogram) = &run.histogram {
        let best = record.history.rows().last().map(|row| row.best);
        let area = ui.available_rect_before_wrap();
        canvas::show(ui, area, 1.0, |scene, room| draw_histogram(scene, room, histogram, best));
    } else if !run.is_busy() {
        widgets::quiet(ui, format!("Shown after the next {}.", method.step));
    }
}
