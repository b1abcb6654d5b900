use egui::Ui;

use crate::{
    base::Seed,
    game::Rules,
    lab::find_player,
    play::HumanInput,
    scene::{Rect, Scene, stage::Stage},
    window::{
        App, Mode,
        lanes::Lane,
        widgets::{self, entry, menu},
    },
};

/// Rows a second.
const GRAVITIES: [f64; 6] = [0.5, 1.0, 2.0, 4.0, 8.0, 16.0];

pub fn enter(app: &mut App) {
    match (
        &app.play,
        app.watch
            .actor
            .as_ref()
            .map(|actor| actor.playback.rules.clone())
            .or_else(|| Rules::find("rules/classic").ok()),
    ) {
        (None, Some(rules)) => new_game(app, &rules),
        _ => app.playing = false,
    }
}

/// It waits for the person's first key. Hints come from the player on the stage, if it can play these rules.
pub fn new_game(app: &mut App, rules: &Rules) {
    let advisers = app.watched().map(|watched| watched.saved).into_iter().chain(find_player("players/dt20"));
    let adviser = advisers.map(|saved| saved.player).find(|player| player.check(rules).is_ok());
    (app.play, app.mode, app.playing) = (Some(Lane::for_person(rules, adviser, Seed::fresh())), Mode::Play, false);
}

pub fn take_over(app: &mut App) {
    if let Some(actor) = &app.watch.actor {
        (app.play, app.mode, app.playing) = (Some(Lane::taken_over(actor.playback.clone())), Mode::Play, false);
    }
}

pub fn toolbar(app: &mut App, ui: &mut Ui) {
    let Some(lane) = &mut app.play else { return };
    let (rules, advised) = (lane.actor.playback.rules.clone(), lane.actor.playback.player().is_some());
    let picked = widgets::pick_rules(ui, &rules.name).and_then(Result::ok);
    let again = ui.button("New game").clicked().then_some(rules);
    menu(ui, &format!("{} rows a second", app.gravity), |ui| {
        for gravity in GRAVITIES {
            if entry(ui, gravity.to_string(), gravity == app.gravity) {
                app.gravity = gravity;
            }
        }
    });
    if advised {
        app.hints ^= ui
            .add(egui::Button::new("Hints").selected(app.hints))
            .on_hover_text("Show what the player would do (H)")
            .clicked();
        if ui.button(if lane.pilot.is_some() { "Hand back" } else { "Take over" }).clicked() {
            lane.pilot = lane.pilot.is_none().then(|| HumanInput::take_over(&mut lane.actor.playback));
            app.playing = lane.pilot.is_none();
        }
    }
    picked.or(again).into_iter().for_each(|rules| new_game(app, &rules));
}

pub fn draw(scene: &mut Scene, room: Rect, lane: &Lane, app: &App) {
    let hints = app.hints || lane.pilot.is_none();
    let placed =
        Stage { frame: lane.frame(), hints, workings: hints, ..Stage::of(&lane.actor.playback) }.draw(scene, room);
    if !app.playing && app.person_is_playing() && !hints {
        placed.grid.banner(scene, "Press an arrow key");
    }
}
