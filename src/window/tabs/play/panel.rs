//! The Play tab.

use egui::{Button, Ui};

use super::{PlayAction, PlayTab};
use crate::{
    base::numbers::counted,
    play::Actor,
    scene::stage::Stage,
    window::{
        live_game::LiveGame,
        panels::{stage, transport},
        shell::{Actions, Pick, Request, Shell, TransportAction},
        toolkit::widgets::{self, button_for, entry, menu, only_if},
    },
};

/// Rows a second.
const GRAVITIES: [f64; 6] = [0.5, 1.0, 2.0, 4.0, 8.0, 16.0];

const LEVELS: [u8; 10] = [0, 3, 5, 7, 9, 12, 15, 18, 19, 29];

pub fn show(ui: &mut Ui, play: &PlayTab, game: &LiveGame, shell: &Shell, actions: &mut Actions) {
    let title = if play.is_handed_back() { "The player has your game" } else { "Your game" };
    let picture = stage::frame(ui, shell, title, |ui| toolbar(ui, play, game, shell.gravity, actions));
    let hints = play.shows_hints();
    let (_, pointed) = picture.show(ui, |scene, room| {
        let placed = Stage { hints, workings: hints, ..game.stage() }.draw(scene, room);
        if !shell.playing && game.person_is_playing() && !hints {
            placed.grid.banner(scene, "Press a key to play");
        }
        placed.pointed
    });
    stage::point_at(game, pointed, actions);
    transport::show(ui, picture, shell, play, actions, |_, _| ());
}

fn toolbar(ui: &mut Ui, play: &PlayTab, game: &LiveGame, current: f64, actions: &mut Actions) {
    let rules = &game.playback().rules;
    if let Some(picked) = widgets::pick_rules(ui, &rules.name) {
        actions.attempt(picked.map(Request::Play));
    }
    actions.when(ui.button("New game").clicked(), Request::Play(rules.clone()));
    if rules.counts_frames() {
        menu(ui, &format!("From level {}", rules.timing.level), |ui| {
            for level in LEVELS {
                if entry(ui, format!("A new game at level {level}"), level == rules.timing.level) {
                    actions.attempt(rules.edited(|book| book.timing.level = level).map(Request::Play));
                }
            }
        });
    } else {
        menu(ui, &format!("Gravity {current}"), |ui| {
            for gravity in GRAVITIES {
                let text = format!("{gravity} {} a second", if gravity == 1.0 { "row" } else { "rows" });
                actions.when(entry(ui, text, gravity == current), PlayAction::Gravity(gravity));
            }
        });
    }
    let adviser = game.playback().player().ok_or("No player at hand can play these rules");
    let hints = Button::new("Hints").selected(play.hints);
    actions.maybe(
        widgets::add_for(ui, hints, "Show what the player would do (H)", adviser).map(|_| PlayAction::ToggleHints),
    );
    let swap = if game.person.is_some() { "Hand back" } else { "Take over" };
    actions.maybe(button_for(ui, swap, "", adviser).map(|_| PlayAction::SwapControl));

    let blunders = game.blunders().map_or(&[][..], |review| &review.blunders);
    let text = format!("Review: {}", counted(blunders.len() as u64, "blunder"));
    let hint = "Step through your game in the Watch tab, with a strong player's opinion";
    if button_for(ui, &text, hint, only_if(game.playback().known_moves() > 0, "Place a piece first")).is_some() {
        let mut playback = game.playback().recording();
        playback.seek_piece(u64::MAX, None);
        actions.push(Pick::Replay(Actor::new("Your game", playback)));
        actions.push(TransportAction::Seek { piece: blunders.first().copied().unwrap_or(0) });
    }
}
