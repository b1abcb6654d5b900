//! The dialog in which a person sets their keys.

use egui::{Button, Context, Ui, vec2};

use super::dialog;
use crate::{
    base::names::Choice,
    scene::theme,
    window::{
        shell::{Actions, Dialog, KeyAction, KeyMap, LONGEST_WAIT, ShellAction},
        toolkit::{
            controls,
            widgets::{self, labelled, quiet},
        },
    },
};

/// `awaited` is what the next key that is pressed will do.
pub fn show(context: &Context, map: &KeyMap, awaited: Option<KeyAction>, actions: &mut Actions) {
    dialog::frame(context, "Your keys", 380.0, theme::PANEL, actions, |ui, actions| {
        quiet(ui, "Click one, then press the key that you want. They are kept for next time.");
        for &action in KeyAction::ALL {
            let text = if awaited == Some(action) { "Press a key…".into() } else { map.keys_of(action) };
            let button = Button::new(text).selected(awaited == Some(action)).min_size(vec2(120.0, 0.0));
            let response =
                labelled(ui, action.label(), |ui| controls::name(ui.add(button), &format!("{} key", action.name())));
            actions.when(response.clicked(), Dialog::Keys(Some(action)));
        }
        let mut changed = map.clone();
        widgets::section(ui, "A key that is held down");
        wait(ui, "Wait before a shift repeats (DAS)", &mut changed.delay);
        wait(ui, "Between shifts (ARR)", &mut changed.repeat);
        wait(ui, "Between rows of a soft drop", &mut changed.soft_drop);
        changed.preview ^= labelled(ui, "Always show the next piece", |ui| widgets::switch(ui, "preview", map.preview));
        if ui.button("Back to the usual").clicked() {
            changed = KeyMap::default();
        }
        actions.when(changed != *map, ShellAction::SetKeys(changed));
    });
}

fn wait(ui: &mut Ui, name: &str, milliseconds: &mut u16) {
    labelled(ui, name, |ui| quiet(ui, format!("{milliseconds} ms")));
    if let Some(share) = widgets::slider(ui, name, (f32::from(*milliseconds) / f32::from(LONGEST_WAIT)).sqrt()) {
        *milliseconds = (share * share * f32::from(LONGEST_WAIT)).round() as u16;
    }
}
