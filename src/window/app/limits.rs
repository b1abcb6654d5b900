//! The dialog for how much memory and disk a run may take.

use egui::Context;

use super::dialog;
use crate::{
    scene::theme,
    settings::Category,
    window::{
        panels::setting_row,
        shell::{Actions, LiveRun},
        toolkit::widgets::quiet,
    },
};

pub fn show(context: &Context, run: &LiveRun, actions: &mut Actions) {
    dialog::frame(context, "Memory and disk", 380.0, theme::PANEL, actions, |ui, actions| {
        for declared in run.applying().filter(|declared| declared.category == Category::Limits) {
            ui.push_id(declared.name, |ui| setting_row::show(ui, run, declared, false, actions));
            quiet(ui, format!("{}.", declared.help));
        }
    });
}
