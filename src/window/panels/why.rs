//! "Why this move?", in place of the game.

use egui::{Rect, Ui};

use crate::{
    scene::{self, Align2, theme},
    window::{
        action::Actions,
        canvas, controls,
        editor::EditorAction,
        shelf::NamedPlayer,
        why::{Why, WhyAction},
        widgets::{self, button, entry, menu, primary},
    },
};

/// `own` is the game's player.
pub fn toolbar(
    ui: &mut Ui,
    why: &Why,
    own: Option<&NamedPlayer>,
    candidates: impl Fn() -> Vec<NamedPlayer>,
    actions: &mut Actions,
) {
    actions.when(ui.add(primary("Back to the game")).clicked(), WhyAction::Open(false));
    menu(ui, "Ask another player", |ui| {
        actions.when(entry(ui, "The game's own", why.asked.is_none()), WhyAction::Ask(None));
        for named in candidates() {
            actions.when(entry(ui, &named.name, false), WhyAction::Ask(Some(named)));
        }
        widgets::section(ui, "Built-in players");
        actions.0.extend(widgets::built_in_players(ui).map(|name| WhyAction::AskBuiltIn(name).into()));
    });
    if button(ui, "Edit this position", "Paint its cells in the Rules tab, and see the move change")
        && let Some((_, inquiry)) = why.latest.answer()
    {
        actions.push(EditorAction::Study(inquiry.rules.clone(), inquiry.game.well, inquiry.game.piece()));
        why.asked.iter().chain(own).take(1).for_each(|named| actions.push(EditorAction::Consult(Some(named.clone()))));
    }
}

pub fn title(why: &Why, game: &str) -> String {
    let stand_in = why.latest.answer().and_then(|(name, _)| *name);
    match why.asked.as_ref().map(|named| named.name.as_str()).or(stand_in) {
        Some(asked) => format!("What {asked} makes of this move"),
        None => format!("Why this move? {game}"),
    }
}

pub fn show(ui: &mut Ui, area: Rect, scale: f32, why: &Why, actions: &mut Actions) {
    let (response, pointed) = canvas::show(ui, area, scale, |scene, room| {
        let Some((_, inquiry)) = why.latest.answer() else {
            let text =
                if why.latest.is_busy() { "Thinking…" } else { "There is no move here that this player can weigh." };
            scene.text(room.center(), Align2::CENTER_CENTER, text, theme::QUIET_TEXT.sized(15.0));
            return None;
        };
        scene::inquiry::draw(scene, room, inquiry, true)
    });
    if let Some((side, choice)) = pointed.filter(|_| controls::name(response, "reasons").clicked()) {
        actions.push(WhyAction::Pick(side, choice));
    }
}
