//! The runs on disk, to open or delete.

use std::path::PathBuf;

use egui::{Button, Context, Frame, Id, Label, Modal, ScrollArea, Ui, WidgetInfo, WidgetType};

use crate::{
    base::{Seed, files},
    lab::Openable,
    scene::theme,
    window::{
        App,
        places::{StoredRun, same_folder},
        style::{colour, styled},
        widgets::{self, quiet},
    },
};

pub struct RecentRuns {
    pub runs: Vec<StoredRun>,
    /// The run whose deletion awaits a yes.
    pub doomed: Option<PathBuf>,
}

enum Wish {
    Open,
    Delete,
}

pub fn show(app: &mut App, context: &Context) {
    let Some(RecentRuns { runs, doomed }) = &mut app.recent else { return };
    let on_view = app.session.as_ref().map(|session| session.record().folder.clone());
    let mut wish = None;
    let modal =
        Modal::new(Id::new("recent")).frame(Frame::window(&context.style()).inner_margin(22)).show(context, |ui| {
            ui.set_width(640.0);
            let mut closed = false;
            widgets::header(ui, "Recent runs", |ui| closed = ui.button("Close").clicked());
            let total = indicatif::DecimalBytes(runs.iter().map(|run| run.bytes).sum());
            quiet(ui, format!("Every run is saved as it goes. These take {total}."));
            let height = context.screen_rect().height() * 0.6;
            ScrollArea::vertical().max_height(height).show(ui, |ui| {
                for run in runs.iter() {
                    ui.separator();
                    let open = on_view.as_ref().is_some_and(|folder| same_folder(folder, &run.folder));
                    wish = wish.take().or(entry(ui, run, open, doomed).map(|wish| (wish, run.folder.clone())));
                }
            });
            closed
        });
    if modal.inner || modal.should_close() {
        app.recent = None;
    }
    let outcome = match wish {
        Some((Wish::Open, folder)) => {
            app.recent = None;
            app.open(Openable::Run(folder.clone()), &folder, Seed(0))
        }
        Some((Wish::Delete, folder)) => {
            let deleted = app.delete_run(&folder);
            app.list_recent_runs();
            deleted
        }
        None => Ok(()),
    };
    app.messages.check(outcome);
}

fn entry(ui: &mut Ui, run: &StoredRun, open: bool, doomed: &mut Option<PathBuf>) -> Option<Wish> {
    let name = files::short_name(&run.folder);
    let mut wish = None;
    let button = |ui: &mut Ui, button: Button, verb: &str| {
        let response = ui.add(button);
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("{verb} {name}")));
        response.clicked()
    };
    let buttons = |ui: &mut Ui| {
        if open {
            quiet(ui, "open now");
        } else if doomed.as_ref() == Some(&run.folder) {
            // Under the pointer, so that a double click deletes nothing.
            if ui.button("Keep it").clicked() {
                *doomed = None;
            }
            let text = styled("Delete for good", theme::BODY.coloured(theme::BACKGROUND));
            wish = ui.add(Button::new(text).fill(colour(theme::ALERT))).clicked().then_some(Wish::Delete);
        } else {
            if button(ui, Button::new("Delete"), "Delete") {
                *doomed = Some(run.folder.clone());
            }
            wish = button(ui, Button::new("Open"), "Open").then_some(Wish::Open);
        }
    };
    widgets::row(ui, buttons, |ui| _ = ui.add(Label::new(styled(&name, theme::HEADING)).truncate()));
    ui.add_space(-6.0);
    let date = humantime::format_rfc3339(run.saved.max(std::time::UNIX_EPOCH)).to_string().replace('T', " ");
    let age = indicatif::HumanDuration(run.saved.elapsed().unwrap_or_default());
    let facts = format!("{age} ago ({date:.16} UTC) · {} · {}", run.size(), run.folder.display());
    ui.add(Label::new(styled(facts, theme::QUIET_TEXT)).truncate());
    wish
}
