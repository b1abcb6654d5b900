//! What can be done to the whole run: a disaster, islands, rivals and replays.

use egui::{Button, ScrollArea, Ui, vec2};

use super::{WorldAction, WorldTab};
use crate::{
    base::Error,
    lab::{Change, ISLAND_NAMES, MOST_ISLANDS, key, study::REPLAYS},
    learn::{MIGRATION, POPULATION, START},
    settings::{Setting, Value},
    window::{
        panels::{players, setting_row, settings},
        shell::{Actions, LiveRun, NamedPlayer, Proposal, Request, RunAction, Shell},
        toolkit::widgets::{self, Available, add_for, only_if, quiet, section, with_command_key},
    },
};

pub fn show(ui: &mut Ui, tab: &WorldTab, run: &LiveRun, shell: &Shell, actions: &mut Actions) {
    widgets::header(ui, "Change their world", |_| ());
    ui.spacing_mut().item_spacing.y = 4.0;
    ui.spacing_mut().interact_size.y = 22.0;
    ScrollArea::vertical().auto_shrink(false).drag_to_scroll(false).show(ui, |ui| {
        if shell.past.is_some() {
            quiet(ui, "This is the past. To change it, branch from here, beside the chart.");
        } else {
            quiet(
                ui,
                with_command_key(
                    "Drag a bar, or a grip on the well. The players stay, and have to adapt. Ctrl+Z goes back.",
                ),
            );
            events(ui, tab, run, shell, actions);
        }
        section(ui, "Luck");
        let origin = shell.past.unwrap_or(run.record().progress.step);
        let hint =
            "The same past, with new luck from this generation on. What happens every time, and what was chance?";
        let replay = wide(ui, &format!("Replay {REPLAYS} times"), hint, only_if(origin > 0, "Train it first"));
        actions.maybe(replay.map(|()| Request::Replay { origin, steps: Proposal::LENGTHS[1] }));
        if run.islands.len() > 1 && shell.past.is_none() {
            ui.add_space(8.0);
            widgets::labelled(ui, "Sliders", |ui| settings::scope(ui, run, actions));
            for (declared, _) in run.sliders().into_iter().filter_map(|name| run.settings.find(name).ok()) {
                ui.push_id(declared.name, |ui| setting_row::show(ui, run, declared, false, actions));
            }
        }
    });
}

fn events(ui: &mut Ui, tab: &WorldTab, run: &LiveRun, shell: &Shell, actions: &mut Actions) {
    section(ui, "Mass dying");
    let hint = "All but a few die, drawn by chance. The survivors then double with each generation";
    actions.maybe(wide(ui, "Cause a disaster", hint, disaster(tab, run, key::DISASTER)));
    if let Some(typed) = number(ui, "Survivors", 2, tab.survivors) {
        actions.attempt(typed.map(WorldAction::Survivors));
    }

    section(ui, "Islands");
    let count = run.islands.len();
    let splits = only_if(run.settings.has(&MIGRATION), "Only the genetic and single-parent learners can be split")
        .and(only_if(count < MOST_ISLANDS, "There can be no more islands"));
    let text = if count == 1 { "Split into two islands" } else { "Add an island" };
    actions.maybe(
        wide(ui, text, "Each island breeds by itself in a world of its own, and grows to a whole population", splits)
            .map(|()| one_more(run)),
    );
    if count > 1 {
        let join = wide(ui, "Join them again", "One population, in the world that it had before", Ok(()));
        actions.maybe(join.map(|()| RunAction::Change(vec![named(std::iter::empty())])));
        setting_row::show(ui, run, &MIGRATION.declared(), false, actions);
    }

    section(ui, "Rivals");
    let takes_rivals = run.settings.has(&START);
    let menus = ui.add_enabled_ui(takes_rivals, |ui| {
        widgets::menu(ui, "Release a player", |ui| {
            rivals(ui, tab, "", shell, actions);
            section(ui, "A new run");
            let kept: Vec<NamedPlayer> =
                shell.shelf.players().filter(|it| run.accepts_newcomer(&*it.saved.player)).cloned().collect();
            let several = only_if(kept.len() > 1, "Keep two or more players that fit this run first");
            let contest = widgets::entry_for(ui, "From all kept players, in equal shares", several);
            actions.maybe(contest.map(|()| RunAction::RestartFromRivals(kept)));
        });
        if let Some(typed) = number(ui, "Copies", 1, tab.copies) {
            actions.attempt(typed.map(WorldAction::Copies));
        }
    });
    menus.response.on_disabled_hover_text("This learner draws its players itself, so none can be put among them");
}

fn wide<T>(ui: &mut Ui, text: &str, hint: &str, what: Available<T>) -> Option<T> {
    add_for(ui, Button::new(text).min_size(vec2(ui.available_width(), 26.0)), hint, what)
}

/// Returns what was typed.
fn number(ui: &mut Ui, name: &'static str, least: u64, shown: usize) -> Option<Result<usize, Error>> {
    let text = widgets::labelled(ui, name, |ui| widgets::field(ui, name, &shown.to_string()))?;
    let typed = Setting::count(name, least, least, 100_000).declared().parse(&text);
    Some(typed.map(|value| value.number().unwrap_or(0.0) as usize))
}

pub fn disaster(tab: &WorldTab, run: &LiveRun, key: &str) -> Available<'static, RunAction> {
    only_if(run.settings.has(&START), "This learner keeps no players from one step to the next")?;
    only_if(run.record().progress.step > 0, "No one has been born yet")?;
    only_if(tab.survivors < run.settings.get(&POPULATION), "With so many survivors, no one would die")?;
    Ok(RunAction::Change(vec![Change::new(0, key, Value::Number(tab.survivors as f64))]))
}

/// The entries of a menu of players to release on an island, or with no name on all.
pub fn rivals(ui: &mut Ui, tab: &WorldTab, island: &str, shell: &Shell, actions: &mut Actions) {
    quiet(ui, "To list anyone here, click its face and then Keep");
    actions.maybe(players::at_hand(ui, shell).map(|rival| RunAction::Release(rival, tab.copies, island.into())));
}

/// The change to just these islands. One alone is a whole population.
pub fn named<'a>(names: impl Iterator<Item = &'a str>) -> Change {
    let names: Vec<Value> = names.map(|name| Value::Name(name.into())).collect();
    Change::new(0, key::ISLANDS, Value::List(if names.len() > 1 { names } else { Vec::new() }))
}

/// A new island has the world of the first.
fn one_more(run: &LiveRun) -> RunAction {
    let known: Vec<&str> = run.islands.iter().map(|island| &*island.name).filter(|name| !name.is_empty()).collect();
    let new: Vec<&str> = ISLAND_NAMES
        .into_iter()
        .filter(|name| !known.contains(name))
        .take(if known.is_empty() { 2 } else { 1 })
        .collect();
    let mut changes = vec![named(known.iter().chain(&new).copied())];
    if !known.is_empty() {
        changes.push(Change::of_rules(0, &format!("{}.{}", new[0], key::RULES), run.islands[0].played()));
    }
    RunAction::Change(changes)
}
