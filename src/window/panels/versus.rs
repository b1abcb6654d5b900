//! The Versus tab.

use egui::Ui;

use crate::{
    base::Seed,
    scene::{Rect, Scene, theme, versus::Ring},
    window::{
        action::{Action, Actions},
        files::FileAction,
        shelf::NamedPlayer,
        versus::{LiveMatch, Matchup, VersusAction},
        widgets::{self, button, entry, menu},
    },
};

pub fn toolbar(ui: &mut Ui, live: &LiveMatch, candidates: impl Fn() -> Vec<NamedPlayer>, actions: &mut Actions) {
    if let Some(matchup) = &live.matchup {
        for side in 0..2 {
            let name = format!("{}: {}", ["Left", "Right"][side], theme::BODY.fit(&live.bout.names[side], 130.0));
            menu(ui, &name, |ui| fighters(ui, matchup, side, candidates(), actions));
            if matchup.sides[side].is_some() {
                handicap(ui, live, matchup, side, actions);
            }
        }
        if !matchup.has_person() && button(ui, "Fight it yourself", "Take the left side") {
            actions.push(VersusAction::Start(matchup.clone().with(0, None)));
        }
        actions.when(button(ui, "Next game", "The match goes on with new pieces"), VersusAction::NextGame);
        let anew = VersusAction::Start(Matchup { seed: Seed::fresh(), ..matchup.clone() });
        actions.when(button(ui, "New match", "From 0-0"), anew);
    } else if ui.button("Choose players").clicked() {
        actions.attempt(Matchup::first(None).map(VersusAction::Start));
    }
    if button(ui, "Save…", "This game, as a replay") {
        actions.push(Action::AskForPath(FileAction::SaveDuel(live.bout.replay())));
    }
}

fn fighters(ui: &mut Ui, matchup: &Matchup, side: usize, candidates: Vec<NamedPlayer>, actions: &mut Actions) {
    let start = |entrant| VersusAction::Start(matchup.clone().with(side, entrant));
    actions.when(!matchup.has_person() && entry(ui, "You", false), start(None));
    for named in candidates {
        actions.when(entry(ui, &named.name, false), start(Some(named)));
    }
    widgets::section(ui, "Built-in players");
    if let Some(name) = widgets::built_in_players(ui) {
        actions.push(VersusAction::StartWith(matchup.clone(), side, format!("players/{name}")));
    }
    widgets::section(ui, "An outside bot");
    ui.set_min_width(230.0);
    if let Some(command) = widgets::field(ui, "bot", "type its command").filter(|typed| !typed.trim().is_empty()) {
        let command = command.trim();
        let name =
            if command.starts_with("tbp") && command.contains(':') { command.into() } else { format!("tbp:{command}") };
        actions.push(VersusAction::StartWith(matchup.clone(), side, name));
        ui.close_menu();
    }
}

fn handicap(ui: &mut Ui, live: &LiveMatch, matchup: &Matchup, side: usize, actions: &mut Actions) {
    let name = |ticks: u64| match ticks {
        0 => "full speed".into(),
        _ => format!("waits {:.2} s a piece", live.bout.versus().seconds(ticks)),
    };
    menu(ui, &name(matchup.handicaps[side]), |ui| {
        for ticks in Matchup::HANDICAPS {
            if entry(ui, name(ticks), ticks == matchup.handicaps[side]) {
                let mut changed = matchup.clone();
                changed.handicaps[side] = ticks;
                actions.push(VersusAction::Start(changed));
            }
        }
    });
}

pub fn draw(scene: &mut Scene, room: Rect, live: &LiveMatch, playing: bool) {
    let frames = live.steered_frames();
    let waiting = frames.iter().position(Option::is_some).filter(|_| !playing);
    let score = live.matchup.as_ref().map(|_| live.score());
    let grids = Ring { bout: &live.bout, tick: live.tick, frames, views: live.views(), score }.draw(scene, room);
    waiting.into_iter().for_each(|side| grids[side].banner(scene, "Press a key to play"));
}
