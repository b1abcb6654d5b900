//! What can be opened and saved. What is saved is always what is on view.

use egui::Ui;

use crate::{
    bot::Outside,
    window::{
        shell::{Action, Actions, FileAction, Shell, ShellAction, Tab, copy_card, copy_chart, copy_fumen, paste_fumen},
        toolkit::widgets::{self, entry, entry_for, field, section, with_command_key},
    },
};

pub fn show(ui: &mut Ui, shell: &Shell, tab: &dyn Tab, actions: &mut Actions) {
    let run = shell.run().ok_or("No run is open");
    let game = match tab.games() {
        [game] => Ok(game),
        _ => Err("This tab has no single game on view"),
    };
    actions.when(entry(ui, "Recent runs and drafts…", false), ShellAction::ListRecent);
    section(ui, "Open");
    actions.when(entry(ui, "A preset, player, replay, duel, rules, lesson or script…", false), FileAction::OpenFile);
    actions.when(entry(ui, "A run or a study…", false), FileAction::OpenRun);
    actions.maybe(entry_for(ui, "A run to compare on the chart…", run).map(|_| FileAction::OverlayRun));
    ui.menu_button("A built-in player", |ui| {
        actions.maybe(widgets::built_in_players(ui).map(|name| Action::open_named(format!("players/{name}"))));
    });

    section(ui, "Share as a fumen");
    for (text, whole_game) in [("Copy the position (Ctrl+C)", false), ("Copy the game so far", true)] {
        if entry_for(ui, &with_command_key(text), tab.games().first().ok_or("This tab has no game on view")).is_some() {
            copy_fumen(ui.ctx(), tab, whole_game, actions);
        }
    }
    let pasted = ui.horizontal(|ui| {
        ui.add_space(8.0);
        ui.label(with_command_key("Open one (Ctrl+V)"));
        field(ui, "fumen", "paste here")
    });
    if let Some(text) = pasted.inner {
        actions.push(paste_fumen(text, tab));
        ui.close_menu();
    }

    let player = tab.player(shell).ok_or("Click a player to put it on the stage of the Watch tab");
    let figure = tab.figure(shell);
    let figure = figure.as_ref().ok_or("This tab has no chart on view");
    section(ui, "Share as a picture");
    let with_card = player.clone().and_then(|named| match named.saved.player.downcast::<Outside>() {
        Some(_) => Err("An outside bot would take too long to describe"),
        None => Ok(named.saved),
    });
    actions.maybe(entry_for(ui, "Copy the player's card", with_card).map(|it| copy_card(it, tab.card().cloned())));
    actions.maybe(entry_for(ui, "Copy the chart", figure).map(|figure| copy_chart(figure.chart.clone())));

    section(ui, "Save");
    if let Some(game) = entry_for(ui, "The game so far, as a replay…", game) {
        actions.attempt(game.playback().replay().map(FileAction::SaveReplay));
    }
    let champion = shell.champion().ok_or("No run has a champion yet");
    for (text, player) in [("The player on the stage…", player), ("The champion…", champion)] {
        actions.maybe(entry_for(ui, text, player).map(|named| FileAction::SavePlayer(named.saved)));
    }
    if let Some(run) = entry_for(ui, "The settings, as a preset…", run) {
        actions.attempt(run.as_experiment(None).map(FileAction::SavePreset));
    }
    actions.maybe(entry_for(ui, "A copy of the run…", run).map(|_| FileAction::SaveRun("my-run".into())));
    actions
        .maybe(entry_for(ui, "The chart, as CSV…", figure).map(|figure| FileAction::SaveTable(figure.table.clone())));
    actions
        .maybe(entry_for(ui, "The chart, as PNG…", figure).map(|figure| FileAction::SaveChart(figure.chart.clone())));
}
