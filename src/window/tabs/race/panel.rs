//! A race, in the Compare tab.

use egui::Ui;

use super::Race;
use crate::{
    base::{Seed, numbers::count},
    scene::{Rect, Scene, diagrams, split, theme},
    view::race,
    window::{
        panels::{players, stage, transport},
        shell::{Action, Actions, Lineup, Request, ShelfAction, Shell, Tab},
        tabs::{compare::CompareTab, workbench::WorkbenchTab},
        toolkit::widgets::{self, button, entry, entry_for, link, menu, only_if},
    },
};

pub fn show(ui: &mut Ui, tab: &dyn Tab, race: &Race, shell: &Shell, actions: &mut Actions) {
    let title = match race.lineup.start {
        Some(alike) => format!("They first disagree on piece {}: see the outlines", count(alike + 1)),
        None if let Some(news) = race.news.answer() => format!("A mutant beside its parent. {news}"),
        None => race.verdict().unwrap_or("Race on the same pieces".into()),
    };
    let picture = stage::frame(ui, shell, &title, |ui| {
        toolbar(ui, &race.lineup, shell, actions);
        let (text, back) = match race.lineup.start {
            Some(_) => ("back to the weights", Action::show::<WorkbenchTab>()),
            None => ("compare settings instead", Action::show::<CompareTab>()),
        };
        actions.when(link(ui, text, theme::ACCENT).clicked(), back);
    });
    picture.show(ui, |scene, room| draw(scene, room, race));
    transport::show(ui, picture, shell, tab, actions, |_, _| ());
}

fn toolbar(ui: &mut Ui, lineup: &Lineup, shell: &Shell, actions: &mut Actions) {
    let lineup = &Lineup { start: None, ..lineup.clone() };
    let menus = if lineup.mutant { 0 } else { (lineup.entrants.len() + 1).min(Lineup::MOST) };
    for lane in 0..menus {
        let name =
            lineup.entrants.get(lane).map_or("Add", |entrant| entrant.as_ref().map_or("You", |named| &named.name));
        menu(ui, &theme::BODY.fit(name, 110.0), |ui| entrants(ui, lineup, lane, shell, actions));
    }
    if let Some(rules) = widgets::pick_rules(ui, &lineup.rules.name) {
        actions.attempt(rules.map(|rules| Lineup { rules, ..lineup.clone() }));
    }
    menu(ui, &format!("To piece {}", count(lineup.finish)), |ui| {
        for finish in Lineup::FINISHES {
            actions.when(entry(ui, count(finish), finish == lineup.finish), Lineup { finish, ..lineup.clone() });
        }
    });
    if button(ui, "Again", "From the start, on the same pieces") {
        actions.push(lineup.clone());
    }
    if ui.button("New pieces").clicked() {
        actions.push(Lineup { seed: Seed::fresh(), ..lineup.clone() });
    }
    if let Some((parent, mutant)) = lineup.parent_and_mutant() {
        let inspect = button(ui, "Inspect", "List the weights that changed, and revert them one by one");
        actions.when(inspect, Request::Edit(parent.clone(), Some(mutant.saved.player.clone())));
        actions.when(ui.button("Pin the mutant").clicked(), ShelfAction::Pin(mutant.clone()));
        actions.when(ui.button("Other players").clicked(), Lineup { mutant: false, ..lineup.clone() });
        if ui.button("Another mutant").clicked() {
            actions.attempt(Lineup::against_mutant(parent.clone(), shell.run().map(|run| &run.settings)));
        }
    }
}

/// Lists everyone who could take this lane.
fn entrants(ui: &mut Ui, lineup: &Lineup, lane: usize, shell: &Shell, actions: &mut Actions) {
    let free = only_if(!lineup.has_person(), "You are in the race already");
    actions.maybe(entry_for(ui, "You", free).map(|()| lineup.clone().with(lane, None)));
    let spare = only_if(lineup.entrants.len() > 2, "A race needs two");
    if lane < lineup.entrants.len() && entry_for(ui, "Leave the race", spare).is_some() {
        let mut fewer = lineup.clone();
        fewer.entrants.remove(lane);
        actions.push(fewer);
    }
    let lineup = lineup.clone();
    players::entries(ui, shell, actions, move |named| lineup.with(lane, Some(named)));
}

fn draw(scene: &mut Scene, room: Rect, race: &Race) {
    let lanes: Vec<_> = race.lanes.iter().map(|lane| (&lane.actor, lane.steered_frame())).collect();
    if !race.lineup.mutant {
        return race::draw(scene, room, &lanes);
    }
    let rooms = split(room, true, 10.0, &[0.55, 0.45]);
    race::draw(scene, rooms[0], &lanes);
    diagrams::draw(scene, rooms[1], &race.lanes[1].analysis().view);
}
