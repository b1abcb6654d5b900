use egui::Ui;

use crate::{
    scene::chart::draw_histogram,
    window::{App, canvas, widgets},
};

pub fn show(app: &mut App, ui: &mut Ui) {
    let Some(session) = &app.session else { return };
    let record = session.record();
    let method = record.experiment.method;
    widgets::header(ui, &format!("This {}", method.step), |ui| _ = widgets::quiet(ui, method.measure));
    if let Some(histogram) = &session.histogram {
        let best = record.history.rows().last().map(|row| row.best);
        let area = ui.available_rect_before_wrap();
        canvas::show(ui, area, 1.0, |scene, room| draw_histogram(scene, room, histogram, best));
    } else if !session.is_busy() {
        widgets::quiet(ui, format!("Shown after the next {}.", method.step));
    }
}
