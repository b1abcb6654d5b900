use egui::Ui;

use super::transport::HUMAN_SPEED;
use crate::{
    base::Seed,
    game::Rules,
    lab::find_player,
    learn::Mutation,
    player::{PLAYERS, SavedPlayer},
    scene::{self, Rect, Scene, diagrams, split, stage::compared_view, theme},
    settings::Settings,
    window::{
        App, Mode,
        lanes::{Named, Race},
        widgets::{self, entry, menu},
    },
};

/// Mutation can leave every gene as it was; a race against a twin would show nothing.
const MUTATION_TRIES: u64 = 1_000;

/// The first race sets the player on the stage against a strong one, or against the person.
pub fn enter(app: &mut App) {
    if app.race.is_some() {
        return;
    }
    let Some(first) = app.watched().or_else(|| built_in("dt20")) else { return };
    let rules = first.saved.rules.clone();
    let rival = built_in("dellacherie").filter(|rival| rival.saved.player.check(&rules).is_ok());
    start(app, vec![Some(first), rival], rules, Seed::fresh());
}

pub fn against_mutant(app: &mut App, parent: Named) {
    let defaults = Settings::defaults(Mutation::SETTINGS.into());
    let mutation = Mutation::new(app.session.as_ref().map_or(&defaults, |session| &session.settings));
    let (player, seed) = (&parent.saved.player, Seed::fresh());
    let mutation = mutation.suited_to(player.genes());
    let mut tries =
        (0..MUTATION_TRIES).map(|attempt| mutation.apply(player.genes().to_vec(), &mut seed.child(attempt).rng()));
    let Some((genes, child)) =
        tries.find(|genes| genes != player.genes()).and_then(|genes| Some((genes.clone(), player.with_genes(genes)?)))
    else {
        return app.messages.tell("Mutation changed nothing: raise its rate or its size.");
    };
    let changed = genes.iter().zip(player.genes()).filter(|(new, old)| new != old).count();
    let saved = SavedPlayer::new(format!("A mutant of {}", parent.name), parent.saved.rules.clone(), child);
    let child = Named { name: format!("Mutant, {changed} changed"), saved };
    let rules = parent.saved.rules.clone();
    start(app, vec![Some(parent), Some(child)], rules, seed);
    app.race.iter_mut().for_each(|race| race.mutant = true);
    app.mode = Mode::Race;
}

fn start(app: &mut App, entrants: Vec<Option<Named>>, rules: Rules, seed: Seed) {
    let had_person = app.race.as_ref().is_some_and(|race| race.entrants.iter().any(Option::is_none));
    let has_person = entrants.iter().any(Option::is_none);
    if let Some(race) = app.messages.check(Race::new(entrants, rules, seed)) {
        // A person starts the race with their first key.
        (app.race, app.playing) = (Some(race), !has_person);
        if has_person && !had_person {
            app.speed = HUMAN_SPEED;
        }
    }
}

fn built_in(name: &str) -> Option<Named> {
    Some(Named { name: name.into(), saved: find_player(&format!("players/{name}")).ok()? })
}

pub fn toolbar(app: &mut App, ui: &mut Ui) {
    let Some(race) = &app.race else { return };
    let (mut entrants, mut rules, mut seed, mutant) =
        (race.entrants.clone(), race.rules.clone(), race.seed, race.mutant);
    let mut changed = false;
    let menus = if mutant { 0 } else { (entrants.len() + 1).min(Race::MOST) };
    for index in 0..menus {
        let name = entrants.get(index).map_or("Add", |entrant| entrant.as_ref().map_or("You", |named| &named.name));
        menu(ui, &theme::BODY.fit(name, 110.0), |ui| {
            if let Some(entrant) = choose(app, ui, !entrants.iter().any(Option::is_none)) {
                entrants.splice(index..(index + 1).min(entrants.len()), [entrant]);
                changed = true;
            } else if entrants.len() > 2 && index < entrants.len() && entry(ui, "Leave the race", false) {
                entrants.remove(index);
                changed = true;
            }
        });
    }
    if let Some(picked) = widgets::pick_rules(ui, &rules.name).and_then(Result::ok) {
        (rules, changed) = (picked, true);
    }
    let again = ui.button("Again").on_hover_text("From the start, on the same pieces").clicked();
    let reshuffled = ui.button("New pieces").clicked();
    if reshuffled {
        seed = Seed::fresh();
    }
    if let (true, [Some(parent), Some(child)]) = (mutant, &entrants[..]) {
        if ui.button("Pin the mutant").clicked() {
            app.pin(child.clone());
        }
        changed |= ui.button("Other players").clicked();
        if ui.button("Another mutant").clicked() {
            return against_mutant(app, parent.clone());
        }
    }
    if changed || again || reshuffled {
        start(app, entrants, rules, seed);
        app.race.iter_mut().for_each(|race| race.mutant = mutant && !changed);
    }
}

/// Lists everyone who could race. Returns the one picked, in which `None` is the person.
fn choose(app: &App, ui: &mut Ui, person: bool) -> Option<Option<Named>> {
    let record = app.session.as_ref().map(|session| session.record());
    let champion = record.and_then(|record| {
        Some(Named {
            name: "The champion".into(),
            saved: record.player(record.progress.champion.as_ref()?, "Champion"),
        })
    });
    let watched = app.watched().filter(|watched| app.pinned.iter().all(|pinned| !pinned.is(watched)));
    let mut picked = (person && entry(ui, "You", false)).then_some(None);
    for named in watched.into_iter().chain(champion).chain(app.pinned.iter().cloned()) {
        picked = picked.or(entry(ui, &named.name, false).then_some(Some(named)));
    }
    widgets::section(ui, "Built-in players");
    PLAYERS.names().fold(picked, |picked, name| if entry(ui, name, false) { built_in(name).map(Some) } else { picked })
}

pub fn draw(scene: &mut Scene, room: Rect, race: &Race) {
    let lanes: Vec<_> = race.lanes.iter().map(|lane| (&lane.actor, lane.frame())).collect();
    let (true, [Some(parent), Some(child)]) = (race.mutant, &race.entrants[..]) else {
        return scene::race::draw(scene, room, &lanes);
    };
    let rooms = split(room, true, 10.0, &[0.55, 0.45]);
    scene::race::draw(scene, rooms[0], &lanes);
    if let Some((game, choice)) = race.lanes[1].actor.playback.decision() {
        let parents = std::slice::from_ref(&parent.saved.player);
        diagrams::draw(scene, rooms[1], &compared_view(&*child.saved.player, parents, &race.rules, game, choice));
    }
}
