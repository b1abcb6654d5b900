//! What can be opened and saved.

use egui::Ui;

use crate::{
    lab::METRICS,
    scene::Chart,
    window::{
        action::{Action, Actions},
        files::FileAction,
        live_run::LiveRun,
        sharing,
        shortcuts::with_command_key,
        tabs::{Tab, Tabs},
        widgets::{self, entry, field, section},
    },
};

pub fn show(ui: &mut Ui, run: Option<&LiveRun>, tabs: &Tabs, chart: Option<&Chart>, actions: &mut Actions) {
    actions.when(entry(ui, "Recent runs…", false), Action::ListRecentRuns);
    section(ui, "Open");
    actions.when(
        entry(ui, "A preset, player, replay, duel, rules, lesson or script…", false),
        Action::AskForPath(FileAction::OpenFile),
    );
    actions.when(entry(ui, "A run or a study…", false), Action::AskForPath(FileAction::OpenRun));
    if run.is_some() {
        actions.when(entry(ui, "A run to compare on the chart…", false), Action::AskForPath(FileAction::OverlayRun));
    }
    ui.menu_button("A built-in player", |ui| {
        actions.0.extend(widgets::built_in_players(ui).map(|name| Action::OpenNamed(format!("players/{name}"))));
    });

    section(ui, "Share as a fumen");
    for (text, whole_game) in [("Copy the position (Ctrl+C)", false), ("Copy the game so far", true)] {
        if entry(ui, with_command_key(text), false) {
            sharing::copy(&ui.ctx().clone(), tabs, whole_game, actions);
        }
    }
    if let Some(text) = ui
        .horizontal(|ui| {
            ui.add_space(8.0);
            ui.label(with_command_key("Open one (Ctrl+V)"));
            field(ui, "fumen", "paste it here")
        })
        .inner
    {
        actions.push(Action::Paste(text));
        ui.close_menu();
    }
    section(ui, "Save");
    let game = if tabs.tab() == Tab::Play { &tabs.play.game } else { &tabs.watch.game };
    if let Some(game) = game
        && entry(ui, "The game so far, as a replay…", false)
    {
        actions.attempt(game.playback().replay().map(|replay| Action::AskForPath(FileAction::SaveReplay(replay))));
    }
    let mut offer = |text: &str, purpose: &dyn Fn() -> FileAction| {
        if entry(ui, text, false) {
            actions.push(Action::AskForPath(purpose()));
        }
    };
    if let Some(watched) = &tabs.watch.player {
        offer("The player on the stage…", &|| FileAction::SavePlayer(watched.saved.clone()));
    }
    let Some((run, chart)) = run.zip(chart) else { return };
    let record = run.record();
    if let Some(champion) = &record.progress.champion {
        offer("The champion…", &|| FileAction::SavePlayer(record.player(champion, "Champion")));
    }
    offer("The settings, as a preset…", &|| FileAction::SavePreset(run.as_experiment(None)));
    offer("A copy of the run…", &|| FileAction::SaveRun);
    offer("The chart, as CSV…", &|| FileAction::SaveMetrics(record.folder.join(METRICS)));
    offer("The chart, as PNG…", &|| FileAction::SaveChart(chart.clone()));
}
