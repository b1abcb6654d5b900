//! A race, in the Compare tab.

use egui::Ui;

use crate::{
    base::{Seed, numbers::count},
    scene::{self, Rect, Scene, diagrams, split, theme},
    window::{
        action::{Action, Actions},
        live_run::LiveRun,
        race::{Lineup, Race},
        shelf::{NamedPlayer, ShelfKind, Shelves},
        watch::Watch,
        widgets::{self, button, entry, menu},
    },
};

/// The players at hand: the watched one, the champion and the pinned ones.
pub fn candidates(watch: &Watch, run: Option<&LiveRun>, shelves: &Shelves) -> Vec<NamedPlayer> {
    let champion = run.map(LiveRun::record).and_then(|record| {
        let saved = record.player(record.progress.champion.as_ref()?, "Champion");
        Some(NamedPlayer { name: "The champion".into(), saved })
    });
    let watched = watch.player.clone().filter(|watched| !shelves.pinned.iter().any(|pinned| pinned.is(watched)));
    watched.into_iter().chain(champion).chain(shelves.pinned.iter().cloned()).collect()
}

pub fn toolbar(ui: &mut Ui, lineup: &Lineup, candidates: impl Fn() -> Vec<NamedPlayer>, actions: &mut Actions) {
    let lineup = &Lineup { start: None, ..lineup.clone() };
    let menus = if lineup.mutant { 0 } else { (lineup.entrants.len() + 1).min(Lineup::MOST) };
    for lane in 0..menus {
        let name =
            lineup.entrants.get(lane).map_or("Add", |entrant| entrant.as_ref().map_or("You", |named| &named.name));
        menu(ui, &theme::BODY.fit(name, 110.0), |ui| entrants(ui, lineup, lane, candidates(), actions));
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
        actions.when(inspect, Action::Edit(parent.clone(), Some(mutant.saved.player.clone())));
        actions.when(ui.button("Pin the mutant").clicked(), Action::Shelve(ShelfKind::Pinned, mutant.clone()));
        actions.when(ui.button("Other players").clicked(), Lineup { mutant: false, ..lineup.clone() });
        actions.when(ui.button("Another mutant").clicked(), Action::RaceMutantOf(parent.clone()));
    }
}

/// Lists everyone who could take this lane.
fn entrants(ui: &mut Ui, lineup: &Lineup, lane: usize, candidates: Vec<NamedPlayer>, actions: &mut Actions) {
    actions.when(!lineup.has_person() && entry(ui, "You", false), lineup.clone().with(lane, None));
    for named in candidates {
        actions.when(entry(ui, &named.name, false), lineup.clone().with(lane, Some(named)));
    }
    if lineup.entrants.len() > 2 && lane < lineup.entrants.len() && entry(ui, "Leave the race", false) {
        let mut fewer = lineup.clone();
        fewer.entrants.remove(lane);
        actions.push(fewer);
    }
    widgets::section(ui, "Built-in players");
    actions.0.extend(widgets::built_in_players(ui).map(|name| Action::RaceWithBuiltIn(lineup.clone(), lane, name)));
}

pub fn draw(scene: &mut Scene, room: Rect, race: &Race) {
    let lanes: Vec<_> = race.lanes.iter().map(|lane| (&lane.actor, lane.steered_frame())).collect();
    if !race.lineup.mutant {
        return scene::race::draw(scene, room, &lanes);
    }
    let rooms = split(room, true, 10.0, &[0.55, 0.45]);
    scene::race::draw(scene, rooms[0], &lanes);
    diagrams::draw(scene, rooms[1], &race.lanes[1].analysis().view);
}
