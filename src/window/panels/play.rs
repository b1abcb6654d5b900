//! The Play tab.

use egui::{Button, Ui};

use crate::{
    base::numbers::counted,
    game::Move,
    play::Actor,
    scene::{Rect, Scene, stage::Stage},
    window::{
        action::Actions,
        tabs::{PlayAction, PlayTab, TransportAction},
        watch::Pick,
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
    menu(ui, &format!("Gravity {}", play.gravity), |ui| {
        for gravity in GRAVITIES {
            actions.when(
                entry(
                    ui,
                    format!("{gravity} {} a second", if gravity == 1.0 { "row" } else { "rows" }),
                    gravity == play.gravity,
                ),
                PlayAction::Gravity(gravity),
            );
        }
    });
    if game.playback().player().is_some() {
        let hints = ui.add(Button::new("Hints").selected(play.hints));
        actions.when(hints.on_hover_text("Show what the player would do (H)").clicked(), PlayAction::ToggleHints);
        let swap = ui.button(if game.person.is_some() { "Hand back" } else { "Take over" });
        actions.when(swap.clicked(), PlayAction::SwapControl);
    }
    if game.playback().known_moves() > 0 {
        let blunders = game.blunders().map_or(0, |review| review.blunders.len() as u64);
        if widgets::button(
            ui,
            &format!("Review: {}", counted(blunders, "blunder")),
            "Step through your game in the Watch tab, with a strong player's opinion",
        ) {
            let mut playback = game.playback().recording();
            playback.seek_piece(u64::MAX, None);
            actions.push(Pick::Replay(Actor { title: "Your game".into(), playback }));
            let first = game.blunders().and_then(|review| review.blunders.first());
            actions.push(TransportAction::Seek { piece: first.copied().unwrap_or(0) });
        }
    }
}

/// Returns the move under the pointer.
pub fn draw(scene: &mut Scene, room: Rect, play: &PlayTab, playing: bool) -> Option<Move> {
    let game = play.game.as_ref()?;
    let hints = play.shows_hints();
    let placed = Stage { hints, workings: hints, ..game.stage() }.draw(scene, room);
    if !playing && game.person_is_playing() && !hints {
        placed.grid.banner(scene, "Press a key to play");
    }
    placed.pointed
}
