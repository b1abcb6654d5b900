use egui::{Context, Grid};

use crate::{
    scene::theme,
    window::{
        action::Actions,
        shortcuts,
        style::styled,
        widgets::{self, quiet, section},
    },
};

const INTRODUCTION: &str = "Move a slider to change the next generation. Click a small well to watch that \
    individual. Click the chart to watch a past leader, the best individual of its generation. Point at a move, a \
    node or an edge to see its numbers. Closing the window saves the run.";

pub fn show(context: &Context, actions: &mut Actions) {
    widgets::dialog(context, "Tetrarium", 520.0, theme::PANEL, actions, |ui, _| {
        quiet(ui, INTRODUCTION);
        let lists = [("Watching", &shortcuts::WATCHING[..]), ("While you play", &shortcuts::PLAYING)];
        ui.columns(2, |columns| {
            for (ui, (title, keys)) in columns.iter_mut().zip(lists) {
                section(ui, title);
                Grid::new(title).min_row_height(20.0).min_col_width(78.0).show(ui, |ui| {
                    for (key, effect) in keys {
                        ui.label(styled(*key, theme::BODY.coloured(theme::ACCENT)));
                        ui.label(*effect);
                        ui.end_row();
                    }
                });
            }
        });
    });
}
