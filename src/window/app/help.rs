//! The help that F1 opens.

use egui::{Context, Grid};

use super::{dialog, shortcuts};
use crate::{
    base::names::Choice,
    scene::theme,
    window::{
        shell::{Actions, Dialog, KeyAction, KeyMap, ShellAction},
        toolkit::{
            style::styled,
            widgets::{primary, quiet, section, with_command_key},
        },
    },
};

const INTRODUCTION: &str = "Each generation plays, is ranked by fitness, and has children that differ a little from \
their parents. Move a slider to change the next one. The faces under the sliders show at once what that would do. A generation's leader is its fittest player, and the champion is the best of the whole run. \
A face is drawn from what its player does: click one for its card, or a well to watch it. Drag along the chart to go back \
to any generation, and branch from there. The Family tab shows who descends from whom. Closing the window saves the run.";

pub fn show(context: &Context, keys: &KeyMap, actions: &mut Actions) {
    dialog::frame(context, "Tetrarium", 520.0, theme::PANEL, actions, |ui, actions| {
        quiet(ui, INTRODUCTION);
        actions.when(ui.add(primary("Show me how it works")).clicked(), ShellAction::Explain);
        let watching = shortcuts::WATCHING.map(|(key, effect)| (with_command_key(key), effect));
        let others = [("H", "Hints"), ("P", "Pause")].map(|(key, effect)| (key.to_owned(), effect));
        let playing = KeyAction::ALL.iter().map(|&action| (keys.keys_of(action), action.label())).chain(others);
        let lists = [("Watching", watching.into()), ("While you play", playing.collect::<Vec<_>>())];
        ui.columns(2, |columns| {
            for (ui, (title, keys)) in columns.iter_mut().zip(lists) {
                section(ui, title);
                Grid::new(title).min_row_height(20.0).min_col_width(78.0).show(ui, |ui| {
                    for (key, effect) in keys {
                        ui.label(styled(key, theme::BODY.coloured(theme::ACCENT)));
                        ui.label(effect);
                        ui.end_row();
                    }
                });
            }
            actions.when(columns[1].button("Change these keys…").clicked(), Dialog::Keys(None));
        });
    });
}
