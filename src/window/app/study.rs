//! A study's runs on one chart, over the rest of the window.

use egui::{Context, Rect, vec2};

use super::dialog;
use crate::{
    lab::study::Findings,
    scene::theme,
    view,
    window::{
        shell::Actions,
        toolkit::{canvas, style::styled, widgets},
    },
};

pub fn show(context: &Context, study: &Findings, actions: &mut Actions) {
    let size = (context.screen_rect().size() - vec2(110.0, 230.0)).clamp(vec2(200.0, 120.0), vec2(1_400.0, 640.0));
    dialog::frame(context, &format!("Study: {}", study.title), size.x, theme::BACKGROUND, actions, |ui, _| {
        study.notes.iter().chain(&study.cap_warnings()).for_each(|note| drop(widgets::quiet(ui, note)));
        if let Some(note) = study.shortfall() {
            ui.label(styled(note, theme::QUIET_TEXT.coloured(theme::NEGATIVE)));
        }
        let area = Rect::from_min_size(ui.cursor().min + vec2(0.0, 6.0), size);
        canvas::show(ui, area, 1.0, |scene, room| view::comparison::draw(scene, room, study, true));
        ui.advance_cursor_after_rect(area);
    });
}
