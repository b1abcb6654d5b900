//! The dialog that is open, and the frame that all have.

use egui::{Context, Frame, Id, Modal, Ui};

use super::{explainer, help, keys, limits, recent, study};
use crate::{
    scene::Colour,
    window::{
        shell::{Actions, Dialog, Shell, ShellAction},
        toolkit::{style::colour, widgets::header},
    },
};

pub fn show_open_one(context: &Context, shell: &mut Shell, actions: &mut Actions) {
    match &mut shell.screen.dialog {
        Some(Dialog::FilePicker(picker)) => picker.show(context, actions),
        Some(Dialog::Explainer(state)) => explainer::show(context, state, actions),
        _ => {}
    }
    match &shell.screen.dialog {
        Some(Dialog::Help) => help::show(context, &shell.keys, actions),
        Some(Dialog::Keys(awaited)) => keys::show(context, &shell.keys, *awaited, actions),
        Some(Dialog::Limits) => shell.run().into_iter().for_each(|run| limits::show(context, run, actions)),
        Some(Dialog::Study(findings)) => study::show(context, findings, actions),
        Some(Dialog::Recent(list, doomed)) => recent::show(context, list, doomed.as_deref(), shell, actions),
        Some(Dialog::FilePicker(_) | Dialog::Explainer(_)) | None => {}
    }
}

/// A box over the rest of the window. Its button, Escape and a click outside it all close it.
pub fn frame(
    context: &Context,
    title: &str,
    width: f32,
    fill: Colour,
    actions: &mut Actions,
    contents: impl FnOnce(&mut Ui, &mut Actions),
) {
    let frame = Frame::window(&context.style()).inner_margin(22).fill(colour(fill));
    let modal = Modal::new(Id::new(title)).frame(frame).show(context, |ui| {
        ui.set_width(width);
        header(ui, title, |ui| actions.when(ui.button("Close").clicked(), ShellAction::CloseDialog));
        contents(ui, actions);
    });
    actions.when(modal.should_close(), ShellAction::CloseDialog);
}
