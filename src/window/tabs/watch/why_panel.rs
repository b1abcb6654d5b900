//! "Why this move?", in place of the game.

use egui::Ui;

use super::why::{Why, WhyAction};
use crate::{
    play::MoveExplanation,
    scene::{Align2, Name, theme},
    view,
    window::{
        panels::{players, stage::Picture},
        shell::{Actions, Request, Shell},
        toolkit::{
            canvas,
            widgets::{self, entry, menu, primary},
        },
    },
};

pub fn toolbar(ui: &mut Ui, why: &Why, shell: &Shell, actions: &mut Actions) {
    actions.when(ui.add(primary("Back to the game")).clicked(), WhyAction::Open(false));
    menu(ui, "Ask another player", |ui| {
        actions.when(entry(ui, "The game's own", why.asked.is_none()), WhyAction::Ask(None));
        players::entries(ui, shell, actions, |named| WhyAction::Ask(Some(named)));
    });
    let hint = "Paint its cells, and see the move change";
    let explained = why.latest.answer().ok_or("There is no position here yet");
    if let Some((_, MoveExplanation { rules, game, .. })) =
        widgets::button_for(ui, "Edit this position", hint, explained)
    {
        actions.push(Request::EditPositions(rules.clone(), vec![(game.well, game.piece())], why.asked.clone()));
    }
}

pub fn title(why: &Why, game: &str) -> String {
    let stand_in = why.latest.answer().and_then(|(name, _)| *name);
    match why.asked.as_ref().map(|named| named.name.as_str()).or(stand_in) {
        Some(asked) => format!("What {asked} makes of this move"),
        None => format!("Why this move? {game}"),
    }
}

pub fn show(ui: &mut Ui, picture: Picture, why: &Why, actions: &mut Actions) {
    let clicked =
        canvas::clickable(ui, picture.area, picture.scale, "reasons", |scene, room| match why.latest.answer() {
            Some((_, explanation)) => view::why::draw(scene, room, explanation, true),
            None => {
                let text = if why.latest.is_busy() {
                    "Thinking…"
                } else {
                    "There is no move here that this player can weigh."
                };
                scene.label(room, Align2::CENTER_CENTER, text, theme::QUIET_TEXT.sized(15.0));
            }
        });
    if let Some(Name::Pick { side, choice }) = clicked {
        actions.push(WhyAction::Pick(side, choice));
    }
}
