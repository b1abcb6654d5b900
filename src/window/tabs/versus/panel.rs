//! The Versus tab.

use egui::Ui;

use super::{VersusAction, live_match::LiveMatch};
use crate::{
    base::Seed,
    lab::find_player,
    play::Actor,
    scene::{Rect, Scene, theme},
    view::versus::DuelScene,
    window::{
        panels::{players, stage, transport},
        shell::{Action, Actions, FileAction, Matchup, NamedPlayer, Pick, Request, Shell, Tab, TransportAction},
        toolkit::widgets::{self, button, button_for, entry, entry_for, menu, only_if},
    },
};

pub fn show(ui: &mut Ui, tab: &dyn Tab, live: &LiveMatch, shell: &Shell, actions: &mut Actions) {
    let title = "Clears send garbage to the other well. The last one standing wins";
    let picture = stage::frame(ui, shell, title, |ui| toolbar(ui, live, shell, actions));
    picture.show(ui, |scene, room| draw(scene, room, live, shell));
    transport::show(ui, picture, shell, tab, actions, |ui, actions| {
        if !live.person_is_playing() {
            let end = live.furthest().max(1.0);
            let moved = widgets::slider(ui, "tick", (live.duel.tick / end) as f32);
            actions.maybe(moved.map(|share| VersusAction::Seek(f64::from(share) * end)));
        }
    });
}

fn toolbar(ui: &mut Ui, live: &LiveMatch, shell: &Shell, actions: &mut Actions) {
    if let Some(matchup) = &live.matchup {
        for side in 0..2 {
            let name = format!("{}: {}", ["Left", "Right"][side], theme::BODY.fit(&live.duel.names[side], 130.0));
            menu(ui, &name, |ui| fighters(ui, matchup, side, shell, actions));
            if matchup.sides[side].is_some() {
                handicap(ui, live, matchup, side, actions);
            }
        }
        let free = only_if(!matchup.has_person(), "You are fighting already");
        actions.maybe(
            button_for(ui, "Fight it yourself", "Take the left side", free).map(|()| matchup.clone().with(0, None)),
        );
        actions.when(button(ui, "Next game", "The match goes on with new pieces"), VersusAction::NextGame);
        let anew = Matchup { seed: Seed::fresh(), ..matchup.clone() };
        actions.when(button(ui, "New match", "From 0-0"), anew);
    } else if ui.button("Choose players").clicked() {
        actions.attempt(Matchup::first(shell.champion()));
    }
    if !live.person_is_playing() {
        menu(ui, "Why this move?", |ui| questions(ui, live, actions));
    }
    if button(ui, "Save…", "This game, as a replay") {
        actions.push(FileAction::SaveDuel(live.duel.replay()));
    }
}

/// Each opens one side's game in the Watch tab.
fn questions(ui: &mut Ui, live: &LiveMatch, actions: &mut Actions) {
    let duel = &live.duel;
    for (side, place) in ["left", "right"].into_iter().enumerate() {
        widgets::section(ui, &theme::BODY.fit(&duel.names[side], 200.0));
        let has_moved = || only_if(!duel.moves(side, duel.tick).is_empty(), "It has not moved yet");
        let actor = || Actor::new(format!("{} against {}", duel.names[side], duel.names[1 - side]), duel.side(side));
        if entry_for(ui, &format!("Explain the move on the {place}"), has_moved()).is_some() {
            actions.push(Request::Why(actor(), live.matchup.as_ref().and_then(|matchup| matchup.sides[side].clone())));
        }
        if entry_for(ui, &format!("Review the {place} side's game"), has_moved()).is_some() {
            actions.push(Pick::Replay(actor()));
            actions.push(TransportAction::Seek { piece: 0 });
        }
    }
}

fn fighters(ui: &mut Ui, matchup: &Matchup, side: usize, shell: &Shell, actions: &mut Actions) {
    let free = only_if(!matchup.has_person(), "You are fighting already");
    actions.maybe(entry_for(ui, "You", free).map(|()| matchup.clone().with(side, None)));
    let matchup = matchup.clone();
    let take = move |named: NamedPlayer| matchup.with(side, Some(named));
    players::entries(ui, shell, actions, take.clone());
    widgets::section(ui, "An outside bot");
    ui.set_min_width(230.0);
    if let Some(command) = widgets::field(ui, "bot", "type its command").filter(|typed| !typed.trim().is_empty()) {
        let command = command.trim();
        let name =
            if command.starts_with("tbp") && command.contains(':') { command.into() } else { format!("tbp:{command}") };
        actions.push(Action::after(move || Ok(take(NamedPlayer { saved: find_player(&name)?, name }))));
        ui.close_menu();
    }
}

fn handicap(ui: &mut Ui, live: &LiveMatch, matchup: &Matchup, side: usize, actions: &mut Actions) {
    let name = |ticks: u64| match ticks {
        0 => "full speed".into(),
        _ => format!("waits {:.2} s a piece", live.duel.versus().seconds(ticks)),
    };
    menu(ui, &name(matchup.handicaps[side]), |ui| {
        for ticks in Matchup::HANDICAPS {
            if entry(ui, name(ticks), ticks == matchup.handicaps[side]) {
                let mut changed = matchup.clone();
                changed.handicaps[side] = ticks;
                actions.push(changed);
            }
        }
    });
}

fn draw(scene: &mut Scene, room: Rect, live: &LiveMatch, shell: &Shell) {
    let looks = [0, 1].map(|side| shell.faces.of(live.matchup.as_ref()?.sides[side].as_ref()?));
    let frames = live.steered_frames();
    let waiting = frames.iter().position(Option::is_some).filter(|_| !shell.playing);
    let score = live.matchup.as_ref().map(|_| live.score());
    let grids = DuelScene { duel: &live.duel, frames, views: live.views(), score, looks }.draw(scene, room);
    waiting.into_iter().for_each(|side| grids[side].banner(scene, "Press a key to play"));
}
