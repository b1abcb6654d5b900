//! The menus of lessons and of challenges: the built-in ones, and then the user's own.

use egui::Ui;

use crate::{
    base::Seed,
    lab::{CHALLENGES, LESSONS, Openable},
    window::{
        shell::{Action, Actions, FileAction, Shell, ShellAction},
        toolkit::widgets::{self, entry, section},
    },
};

pub fn lessons(ui: &mut Ui, shell: &Shell, actions: &mut Actions) {
    for name in LESSONS.names() {
        actions
            .when(entry(ui, widgets::about(ui, &LESSONS, name), false), Action::open_named(format!("lessons/{name}")));
    }
    own(ui, shell, false, actions);
}

pub fn challenges(ui: &mut Ui, shell: &Shell, actions: &mut Actions) {
    for name in CHALLENGES.names() {
        let id = format!("challenges/{name}");
        let text = starred(shell, &id, 3, &widgets::about(ui, &CHALLENGES, name));
        actions.when(entry(ui, text, false), Action::open_named(id));
    }
    own(ui, shell, true, actions);
}

fn starred(shell: &Shell, challenge: &str, most: usize, title: &str) -> String {
    let stars = shell.library.stars.get(challenge).map_or(0, |stars| most.min(*stars));
    format!("{}{}  {title}", "★".repeat(stars), "☆".repeat(most - stars))
}

fn own(ui: &mut Ui, shell: &Shell, has_a_goal: bool, actions: &mut Actions) {
    section(ui, "Your own");
    for lesson in shell.library.own.iter().filter(|lesson| lesson.challenge.is_some() == has_a_goal) {
        let title = format!("{:.80}", lesson.title);
        let text = lesson.challenge.as_ref().map_or(title.clone(), |(name, most)| starred(shell, name, *most, &title));
        let path = lesson.path.clone();
        let open = move || Ok(ShellAction::Open(Openable::read(&path)?, path, Seed(0)));
        actions.when(entry(ui, text, false), Action::after(open));
    }
    let hint = format!("It then stays in this menu, as does any lesson in {}", shell.disk.places.lessons().display());
    if ui.button("Open a file…").on_hover_text(hint).clicked() {
        actions.push(FileAction::OpenFile);
        ui.close_menu();
    }
}
