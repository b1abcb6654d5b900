//! The runs and drafts on disk, to open or delete.

use std::{path::Path, time::UNIX_EPOCH};

use egui::{Button, Context, Label, ScrollArea, Ui};
use indicatif::{DecimalBytes, HumanDuration};

use super::dialog;
use crate::{
    base::Seed,
    lab::{Openable, original_of},
    scene::theme,
    window::{
        shell::{Action, Actions, Shell, ShellAction, Stored},
        toolkit::{
            controls,
            style::{colour, styled},
            widgets::{self, Available, only_if, quiet},
        },
    },
};

/// `doomed` is the one whose deletion awaits a yes.
pub fn show(context: &Context, list: &[Stored], doomed: Option<&Path>, shell: &Shell, actions: &mut Actions) {
    let on_view = shell.runs.record().and_then(|record| record.folder.canonicalize().ok());
    dialog::frame(context, "Recent runs and drafts", 640.0, theme::PANEL, actions, |ui, actions| {
        let total = DecimalBytes(list.iter().map(|stored| stored.bytes).sum());
        quiet(
            ui,
            format!(
                "Runs, comparisons, and the films and rules that you edit are saved as they go. These take {total}."
            ),
        );
        let height = context.screen_rect().height() * 0.6;
        ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
            for stored in list {
                let is_doomed = Some(&*stored.path) == doomed;
                let free = match &on_view {
                    Some(folder) if *folder == stored.path => Err("It is open now"),
                    Some(folder) if original_of(folder) == stored.path => Err("One of its branches is open now"),
                    _ => only_if(!shell.drafts.is_held(&stored.path), "It is open now"),
                };
                let buttons = |ui: &mut Ui| match is_doomed {
                    true => confirmation(ui, stored, actions),
                    false => open_or_delete(ui, stored, free, actions),
                };
                ui.separator();
                widgets::row(ui, buttons, |ui| _ = ui.add(Label::new(styled(&stored.name, theme::HEADING)).truncate()));
                ui.add_space(-6.0);
                ui.add(Label::new(styled(facts(stored), theme::QUIET_TEXT)).truncate());
                if is_doomed && !stored.branches.is_empty() {
                    let warning = format!("Its branches go with it: {}.", stored.branches.join(", "));
                    ui.label(styled(warning, theme::BODY.coloured(theme::ALERT)));
                }
            }
        });
    });
}

fn open_or_delete(ui: &mut Ui, Stored { path, name, .. }: &Stored, free: Available<()>, actions: &mut Actions) {
    let delete = controls::name(ui.add_enabled(free.is_ok(), Button::new("Delete")), &format!("Delete {name}"));
    let delete = delete.on_disabled_hover_text(free.err().unwrap_or_default());
    actions.when(delete.clicked(), ShellAction::AskToDelete(Some(path.clone())));
    if controls::name(ui.button("Open"), &format!("Open {name}")).clicked() {
        actions.push(ShellAction::CloseDialog);
        let path = path.clone();
        actions.push(Action::after(move || Ok(ShellAction::Open(Openable::read(&path)?, path, Seed(0)))));
    }
}

fn confirmation(ui: &mut Ui, stored: &Stored, actions: &mut Actions) {
    // This one comes under the pointer, so that a double click deletes nothing.
    actions.when(ui.button("Keep it").clicked(), ShellAction::AskToDelete(None));
    let delete = Button::new(styled("Delete for good", theme::BODY.coloured(theme::BACKGROUND)));
    actions.when(ui.add(delete.fill(colour(theme::ALERT))).clicked(), ShellAction::Delete(stored.clone()));
}

fn facts(run: &Stored) -> String {
    let date = humantime::format_rfc3339(run.saved.max(UNIX_EPOCH)).to_string().replace('T', " ");
    let age = HumanDuration(run.saved.elapsed().unwrap_or_default());
    format!("{age} ago ({date:.16} UTC) · {} · {}", DecimalBytes(run.bytes), run.path.display())
}
