//! The buttons under the stage, which run, step and scrub its games.

use egui::{Button, Label, Response, Ui, vec2};

use super::stage::{self, Picture};
use crate::{
    base::numbers::count,
    scene::theme,
    window::{
        shell::{Actions, Dialog, Pace, SPEEDS, Shell, ShellAction, Tab, TransportAction},
        toolkit::{
            controls,
            style::styled,
            widgets::{entry, menu, primary},
        },
    },
};

/// `own` adds what only this tab has, from the right.
pub fn show(
    ui: &mut Ui,
    picture: Picture,
    shell: &Shell,
    tab: &dyn Tab,
    actions: &mut Actions,
    own: impl FnOnce(&mut Ui, &mut Actions),
) {
    if shell.screen.presenting {
        return;
    }
    let person = tab.persons_rules();
    stage::footer(ui, picture).horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        ui.spacing_mut().button_padding.x = 4.0;
        let toggle = if shell.playing { ("⏸", "Pause the game") } else { ("▶", "Resume the game") };
        for ((sign, name), action) in [
            (("⏪", "Previous piece"), TransportAction::StepPiece { forwards: false }),
            (("⏴", "Previous frame"), TransportAction::StepFrame { forwards: false }),
            (toggle, TransportAction::Toggle),
            (("⏵", "Next frame"), TransportAction::StepFrame { forwards: true }),
            (("⏩", "Next piece"), TransportAction::StepPiece { forwards: true }),
        ] {
            let is_toggle = matches!(action, TransportAction::Toggle);
            let button = if is_toggle { primary(sign) } else { Button::new(sign) };
            let response = ui.add_enabled_ui(is_toggle || person.is_none(), |ui| icon(ui, button, name)).inner;
            actions.when(response.on_disabled_hover_text("Your own game cannot be stepped").clicked(), action);
        }
        ui.spacing_mut().item_spacing.x = 10.0;
        ui.spacing_mut().button_padding.x = 10.0;
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            let has_a_program = person.is_none() || tab.games().len() > 1;
            let menu = ui.add_enabled_ui(has_a_program, |ui| speed(ui, shell.speed, actions));
            menu.response.on_disabled_hover_text("You set the speed of your own game");
            if let Some(rules) = person {
                actions.when(ui.button("Keys…").clicked(), Dialog::Keys(None));
                ui.add(Label::new(styled(shell.keys.summary(rules), theme::QUIET_TEXT)).truncate());
            }
            own(ui, actions);
        });
    });
}

pub fn icon(ui: &mut Ui, button: Button, name: &str) -> Response {
    controls::name(ui.add_sized(vec2(32.0, 26.0), button), name).on_hover_text(name)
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

pub fn pace_entries(ui: &mut Ui, current: Pace, actions: &mut Actions) {
    for (pace, name) in Pace::ALL {
        actions.when(entry(ui, name, pace == current), ShellAction::Pace(pace));
    }
}
