//! The list from which a player is picked for a race, a duel or a question.

use egui::Ui;

use crate::window::{
    shell::{Action, Actions, NamedPlayer, Shell},
    toolkit::widgets::{self, entry},
};

/// The entries of a menu: the chosen player, the champion, the pinned ones and the built-in ones.
pub fn entries<A: Into<Action>>(
    ui: &mut Ui,
    shell: &Shell,
    actions: &mut Actions,
    take: impl FnOnce(NamedPlayer) -> A + Send + 'static,
) {
    let chosen = shell.chosen.clone().filter(|chosen| !shell.shelf.players().any(|pinned| pinned.is(chosen)));
    let at_hand = chosen.into_iter().chain(shell.champion()).chain(shell.shelf.players().cloned());
    let picked = at_hand.fold(None, |picked, named| entry(ui, &named.name, false).then_some(named).or(picked));
    widgets::section(ui, "Built-in players");
    match (picked, widgets::built_in_players(ui)) {
        (Some(named), _) => actions.push(take(named)),
        (None, Some(name)) => actions.push(Action::after(move || NamedPlayer::built_in(name).map(take))),
        (None, None) => {}
    }
}
