//! The runs on disk, to open or delete.

use std::{path::PathBuf, time::UNIX_EPOCH};

use egui::{Button, Context, Label, ScrollArea, Ui};
use indicatif::{DecimalBytes, HumanDuration};

use crate::{
    base::{Seed, files},
    lab::{Openable, RunRecord},
    scene::theme,
    window::{
        action::{Action, Actions},
        controls,
        places::StoredRun,
        style::{colour, styled},
        widgets::{self, quiet},
    },
};

pub struct RecentRuns {
    pub runs: Vec<StoredRun>,
    /// The run whose deletion awaits a yes.
    pub doomed: Option<PathBuf>,
}

pub fn show(context: &Context, list: &RecentRuns, on_view: Option<&RunRecord>, actions: &mut Actions) {
    let on_view = on_view.and_then(|record| record.folder.canonicalize().ok());
    widgets::dialog(context, "Recent runs", 640.0, theme::PANEL, actions, |ui, actions| {
        let total = DecimalBytes(list.runs.iter().map(|run| run.bytes).sum());
        quiet(ui, format!("Every run is saved as it goes. These take {total}."));
        let height = context.screen_rect().height() * 0.6;
        ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
            for run in &list.runs {
                let name = files::short_name(&run.folder);
                let buttons = |ui: &mut Ui| match Some(&run.folder) {
                    folder if folder == on_view.as_ref() => _ = quiet(ui, "open now"),
                    folder if folder == list.doomed.as_ref() => confirmation(ui, run, actions),
                    _ => open_or_delete(ui, run, &name, actions),
                };
                ui.separator();
                widgets::row(ui, buttons, |ui| _ = ui.add(Label::new(styled(&name, theme::HEADING)).truncate()));
                ui.add_space(-6.0);
                ui.add(Label::new(styled(facts(run), theme::QUIET_TEXT)).truncate());
            }
        });
    });
}

fn open_or_delete(ui: &mut Ui, StoredRun { folder, .. }: &StoredRun, name: &str, actions: &mut Actions) {
    let delete = controls::name(ui.button("Delete"), &format!("Delete {name}"));
    actions.when(delete.clicked(), Action::AskToDelete(Some(folder.clone())));
    if controls::name(ui.button("Open"), &format!("Open {name}")).clicked() {
        actions.push(Action::CloseDialog);
        actions.push(Action::Open(Openable::Run(folder.clone()), folder.clone(), Seed(0)));
    }
}

fn confirmation(ui: &mut Ui, run: &StoredRun, actions: &mut Actions) {
    // This one comes under the pointer, so that a double click deletes nothing.
    actions.when(ui.button("Keep it").clicked(), Action::AskToDelete(None));
    let delete = Button::new(styled("Delete for good", theme::BODY.coloured(theme::BACKGROUND)));
    actions.when(ui.add(delete.fill(colour(theme::ALERT))).clicked(), Action::DeleteRun(run.folder.clone()));
}

fn facts(run: &StoredRun) -> String {
    let date = humantime::format_rfc3339(run.saved.max(UNIX_EPOCH)).to_string().replace('T', " ");
    let age = HumanDuration(run.saved.elapsed().unwrap_or_default());
    format!("{age} ago ({date:.16} UTC) · {} · {}", DecimalBytes(run.bytes), run.folder.display())
}
