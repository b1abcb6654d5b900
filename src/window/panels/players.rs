//! A player's small face, and the list from which one is picked for a race, a duel or a question.

use egui::{Sense, Ui, Vec2};

use crate::{
    behaviour::Looks,
    scene::face::{Face, Mood},
    window::{
        shell::{Action, Actions, NamedPlayer, Shell},
        toolkit::{
            canvas,
            widgets::{self, entry},
        },
    },
};

/// The entries of a menu: the chosen player, the champion, the pinned ones and the built-in ones.
pub fn entries<A: Into<Action>>(
    ui: &mut Ui,
    shell: &Shell,
    actions: &mut Actions,
    take: impl FnOnce(NamedPlayer) -> A + Send + 'static,
) {
    let picked = at_hand(ui, shell);
    widgets::section(ui, "Built-in players");
    match (picked, widgets::built_in_players(ui)) {
        (Some(named), _) => actions.push(take(named)),
        (None, Some(name)) => actions.push(Action::after(move || NamedPlayer::built_in(name).map(take))),
        (None, None) => {}
    }
}

/// The entries of those that are not built in. Returns the one picked.
pub fn at_hand(ui: &mut Ui, shell: &Shell) -> Option<NamedPlayer> {
    let chosen = shell.chosen.clone().filter(|chosen| !shell.shelf.players().any(|pinned| pinned.is(chosen)));
    let roles = [(chosen, "on the stage"), (shell.champion(), "your champion")];
    let at_hand = roles.into_iter().filter_map(|(named, role)| Some((named?, role)));
    let at_hand = at_hand.chain(shell.shelf.players().map(|named| (named.clone(), "pinned")));
    at_hand.fold(None, |picked, (named, role)| {
        let row = ui.horizontal(|ui| {
            face(ui, shell.faces.of(&named), Mood::Calm, 22.0);
            entry(ui, format!("{}, {role}", named.name), false)
        });
        row.inner.then_some(named).or(picked)
    })
}

/// It takes its room even while the face is not known.
pub fn face(ui: &mut Ui, looks: Option<Looks>, mood: Mood, size: f32) {
    let (_, response) = ui.allocate_exact_size(Vec2::splat(size), Sense::hover());
    if let Some(looks) = looks {
        canvas::paint(ui, &response, 1.0, |scene, room| {
            Face { mood, ..Face::of(looks) }.draw(scene, room);
            scene.tip(room, || looks.profile.says().join("\n"));
        });
    }
}
