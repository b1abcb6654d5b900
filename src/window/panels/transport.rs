use egui::{Button, Ui, WidgetInfo, WidgetType, vec2};

use crate::{
    base::numbers::count,
    play::Playback,
    scene::theme,
    window::{
        App, Mode,
        style::styled,
        widgets::{self, entry, menu, primary},
    },
};

/// Times the normal speed, which is about three pieces a second.
pub const SPEEDS: [f64; 10] = [0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 32.0, 128.0, 512.0, 2_048.0];
pub const USUAL_SPEED: usize = 3;
/// One that a person can keep up with.
pub const HUMAN_SPEED: usize = 1;
/// How far the jump to the end goes at once in a game of unknown length.
const LONGEST_JUMP: u64 = 1_000_000;

pub fn show(app: &mut App, ui: &mut Ui) {
    let person = app.person_is_playing();
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        ui.spacing_mut().button_padding.x = 4.0;
        if !person {
            if icon(ui, Button::new("⏪"), "Previous piece") {
                step(app, false, true)
            }
            if icon(ui, Button::new("⏴"), "Previous frame") {
                step(app, false, false)
            }
        }
        if icon(ui, primary(if app.playing { "⏸" } else { "▶" }), if app.playing { "Pause" } else { "Resume" }) {
            toggle(app);
        }
        if !person {
            if icon(ui, Button::new("⏵"), "Next frame") {
                step(app, true, false)
            }
            if icon(ui, Button::new("⏩"), "Next piece") {
                step(app, true, true)
            }
        }
        if app.mode == Mode::Watch && icon(ui, Button::new("⏭"), "End of the game") {
            let end = |playback: &Playback| playback.length().unwrap_or(playback.furthest() + LONGEST_JUMP);
            seek(app, app.watch.actor.as_ref().map(|actor| end(&actor.playback)));
        }
        ui.spacing_mut().item_spacing.x = 10.0;
        ui.spacing_mut().button_padding.x = 10.0;
        ui.add_space(6.0);
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            if !person || app.mode == Mode::Race {
                speed(app, ui);
            }
            if person {
                let keys = "←→ shift · ↑ Z turn · ↓ down · Space drop · C hold · P pause";
                ui.add(egui::Label::new(styled(keys, theme::QUIET_TEXT)).truncate());
            } else if app.mode == Mode::Watch {
                scrubber(app, ui);
            }
        });
    });
}

/// Returns whether it was clicked.
fn icon(ui: &mut Ui, button: Button, name: &str) -> bool {
    let response = ui.add_sized(vec2(32.0, 26.0), button).on_hover_text(name);
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, name));
    response.clicked()
}

fn speed(app: &mut App, ui: &mut Ui) {
    let name = |speed: f64| match speed {
        0.25 => "¼×".into(),
        0.5 => "½×".into(),
        _ => format!("{}×", count(speed as u64)),
    };
    menu(ui, &format!("speed {}", name(SPEEDS[app.speed])), |ui| {
        for (index, speed) in SPEEDS.into_iter().enumerate() {
            if entry(ui, name(speed), index == app.speed) {
                app.speed = index;
            }
        }
    });
}

fn scrubber(app: &mut App, ui: &mut Ui) {
    let Some(playback) = app.watch.actor.as_ref().map(|actor| &actor.playback) else { return };
    let (at, end) = (playback.game().tally.pieces, playback.furthest());
    let total = count(end) + if playback.length().is_some() { "" } else { "+" };
    ui.label(styled(format!("{:>1$} / {total}", count(at), count(end).len()), theme::FIGURE.sized(12.0)));
    let (_, moved) = widgets::slider(ui, "piece", at as f32 / end.max(1) as f32);
    seek(app, moved.map(|share| (f64::from(share) * end as f64).round() as u64));
}

fn seek(app: &mut App, piece: Option<u64>) {
    if piece.is_some() {
        (app.watch.seeking, app.playing) = (piece, false);
    }
}

pub fn toggle(app: &mut App) {
    app.playing ^= true;
    let at_the_end = app.watch.actor.as_ref().is_some_and(|actor| actor.playback.is_over());
    app.watch.seeking = (app.mode == Mode::Watch && app.playing && at_the_end && !app.watch.following).then_some(0);
}

/// Pauses, and steps the games on view by a frame or a piece.
pub fn step(app: &mut App, forwards: bool, piece: bool) {
    (app.playing, app.watch.seeking) = (false, None);
    let lanes = match app.mode {
        Mode::Race => app.race.iter_mut().flat_map(|race| &mut race.lanes).collect(),
        Mode::Play => Vec::from_iter(&mut app.play),
        _ => Vec::new(),
    };
    let unsteered = lanes.into_iter().filter(|lane| lane.pilot.is_none()).map(|lane| &mut lane.actor);
    for actor in unsteered.chain(app.watch.actor.iter_mut().filter(|_| app.mode == Mode::Watch)) {
        match (forwards, piece) {
            (true, true) => actor.playback.next_piece(),
            (true, false) => actor.playback.next_frame(),
            (false, true) => actor.playback.previous_piece(),
            (false, false) => actor.playback.previous_frame(),
        }
    }
}
