//! The buttons under the stage, which run, step and scrub its games.

use egui::{Button, Label, Ui, vec2};

use crate::{
    base::numbers::count,
    play::Playback,
    scene::theme,
    window::{
        action::Actions,
        controls,
        style::styled,
        tabs::{SPEEDS, Tab, Tabs, TransportAction},
        widgets::{self, entry, menu, primary},
    },
};

/// How far the jump to the end goes at once in a game of unknown length.
const LONGEST_JUMP: u64 = 1_000_000;

pub fn show(ui: &mut Ui, tabs: &Tabs, actions: &mut Actions) {
    let person = tabs.person_is_playing();
    let watched = tabs.watch.game.as_ref().filter(|_| tabs.tab() == Tab::Watch).map(|game| game.playback());
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        ui.spacing_mut().button_padding.x = 4.0;
        let mut icon = |button: Button, name: &str, action: TransportAction| {
            let response = controls::name(ui.add_sized(vec2(32.0, 26.0), button), name);
            actions.when(response.on_hover_text(name).clicked(), action);
        };
        if !person {
            icon(Button::new("⏪"), "Previous piece", TransportAction::StepPiece { forwards: false });
            icon(Button::new("⏴"), "Previous frame", TransportAction::StepFrame { forwards: false });
        }
        let (sign, name) = if tabs.is_playing() { ("⏸", "Pause the game") } else { ("▶", "Resume the game") };
        icon(primary(sign), name, TransportAction::Toggle);
        if !person {
            icon(Button::new("⏵"), "Next frame", TransportAction::StepFrame { forwards: true });
            icon(Button::new("⏩"), "Next piece", TransportAction::StepPiece { forwards: true });
        }
        if let Some(playback) = watched {
            let piece = playback.length().unwrap_or(playback.furthest() + LONGEST_JUMP);
            icon(Button::new("⏭"), "End of the game", TransportAction::Seek { piece });
        }
        ui.spacing_mut().item_spacing.x = 10.0;
        ui.spacing_mut().button_padding.x = 10.0;
        ui.add_space(6.0);
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            if !person || tabs.tab() == Tab::Race {
                speed(ui, tabs.speed, actions);
            }
            if person {
                let keys = "←→ shift · ↑ Z turn · ↓ down · Space drop · C hold · P pause";
                ui.add(Label::new(styled(keys, theme::QUIET_TEXT)).truncate());
            }
            watched.into_iter().for_each(|playback| scrubber(ui, playback, actions));
        });
    });
}

fn speed(ui: &mut Ui, current: usize, actions: &mut Actions) {
    let name = |speed: f64| match speed {
        0.25 => "¼×".into(),
        0.5 => "½×".into(),
        _ => format!("{}×", count(speed as u64)),
    };
    menu(ui, &format!("speed {}", name(SPEEDS[current])), |ui| {
        for (index, speed) in SPEEDS.into_iter().enumerate() {
            actions.when(entry(ui, name(speed), index == current), TransportAction::Speed(index));
        }
    });
}

fn scrubber(ui: &mut Ui, playback: &Playback, actions: &mut Actions) {
    let at = playback.game().tally.pieces;
    let end = playback.furthest();
    let total = count(end) + if playback.length().is_some() { "" } else { "+" };
    ui.label(styled(format!("{:>1$} / {total}", count(at), count(end).len()), theme::FIGURE.sized(12.0)));
    if let Some(share) = widgets::slider(ui, "piece", at as f32 / end.max(1) as f32) {
        actions.push(TransportAction::Seek { piece: (f64::from(share) * end as f64).round() as u64 });
    }
}
