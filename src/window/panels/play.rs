//! The Play tab.

use egui::{Button, Ui};

use crate::{
    game::Move,
    scene::{Rect, Scene, stage::Stage},
    window::{
        action::Actions,
        tabs::{PlayAction, PlayTab},
        widgets::{self, entry, menu},
    },
};

/// Rows a second.
const GRAVITIES: [f64; 6] = [0.5, 1.0, 2.0, 4.0, 8.0, 16.0];

pub fn toolbar(ui: &mut Ui, play: &PlayTab, actions: &mut Actions) {
    let Some(game) = &play.game else { return };
    let rules = &game.playback().rules;
    if let Some(picked) = widgets::pick_rules(ui, &rules.name) {
        actions.attempt(picked.map(PlayAction::NewGame));
    }
    actions.when(ui.button("New game").clicked(), PlayAction::NewGame(rules.clone()));
    menu(ui, &format!("{} rows a second", play.gravity), |ui| {
        for gravity in GRAVITIES {
            actions.when(entry(ui, gravity.to_string(), gravity == play.gravity), PlayAction::Gravity(gravity));
        }
    });
    if game.playback().player().is_some() {
        let hints = ui.add(Button::new("Hints").selected(play.hints));
        actions.when(hints.on_hover_text("Show what the player would do (H)").clicked(), PlayAction::ToggleHints);
        let swap = ui.button(if game.person.is_some() { "Hand back" } else { "Take over" });
        actions.when(swap.clicked(), PlayAction::SwapControl);
    }
}

/// Returns the move under the pointer.
pub fn draw(scene: &mut Scene, room: Rect, play: &PlayTab, playing: bool) -> Option<Move> {
    let game = play.game.as_ref()?;
    let hints = play.shows_hints();
    let placed = Stage { hints, workings: hints, ..game.stage() }.draw(scene, room);
    if !playing && game.person_is_playing() && !hints {
        placed.grid.banner(scene, "Press an arrow key");
    }
    placed.pointed
}
