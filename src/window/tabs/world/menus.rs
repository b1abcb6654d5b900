//! The menus in an island's heading: its world, and what else can be done there.

use egui::Ui;

use super::{WorldTab, controls, handles::edited};
use crate::{
    base::{Error, Result, names::capitalised},
    game::{PieceSpec, RULES, Rules},
    lab::{Change, Island, key},
    scene::theme,
    settings::Value,
    window::{
        shell::{Actions, LiveRun, Request, RunAction, Shell},
        toolkit::widgets::{self, entry, menu, section},
    },
};

/// The worlds that differ from `rising` in what they ask of a player. The other built-in rules follow them.
const READY_MADE: [&str; 6] = ["rising", "drought", "plenty", "zigzag", "bricks", "crumbs"];
const SEASON_LENGTHS: [u64; 4] = [5, 10, 20, 50];
const SPARE_PIECES: [(&str, &str, &str); 6] = [
    ("D", "#", "a dot"),
    ("M", "##", "a domino"),
    ("V", "#./##", "a corner"),
    ("U", "#.#/###", "a cup"),
    ("X", ".#./###/.#.", "a cross"),
    ("B", "#####", "a bar of five"),
];

/// From the right. Returns the world of the entry that is pointed at.
pub fn show(
    ui: &mut Ui,
    tab: &WorldTab,
    island: &Island,
    run: &LiveRun,
    shell: &Shell,
    actions: &mut Actions,
) -> Option<Rules> {
    let rules = island.played();
    let mut pointed = None;
    let mut offer = |ui: &mut Ui, text: &str, world: &dyn Fn() -> Result<Rules>, actions: &mut Actions| {
        let response = ui.button(text);
        if response.clicked() {
            actions.attempt(world().map(|world| RunAction::MoveTo(island.name.clone(), world)));
            ui.close_menu();
        } else if response.hovered() {
            pointed = world().ok();
        }
    };
    menu(ui, "More", |ui| {
        actions.when(entry(ui, "Edit every rule, or draw a piece…", false), Request::EditRules(rules.clone()));
        ui.menu_button("Add a piece", |ui| {
            let classic = Rules::find("rules/classic").map(|classic| classic.pieces.clone()).unwrap_or_default();
            let spare = SPARE_PIECES.iter().filter_map(|(letter, shape, name)| {
                let shape = String::from(*shape).try_into().ok()?;
                Some((name.to_string(), PieceSpec::new(letter.to_string(), shape)))
            });
            let all = classic.into_iter().map(|piece| (format!("the {}", piece.letter), piece)).chain(spare);
            for (name, piece) in
                all.filter(|(_, new)| rules.pieces.iter().all(|it| !it.letter.eq_ignore_ascii_case(&new.letter)))
            {
                offer(ui, &capitalised(&name), &|| edited(&rules, |book| book.add_piece(piece.clone())), actions);
            }
        });
        ui.menu_button("Remove a piece", |ui| {
            for (index, piece) in rules.pieces.iter().enumerate() {
                offer(
                    ui,
                    &format!("The {}", piece.letter),
                    &|| edited(&rules, |book| book.remove_piece(index)),
                    actions,
                );
            }
        });
        ui.menu_button("Seasons", |ui| seasons(ui, island, run, actions));
        if island.id() != 0 {
            section(ui, "On this island alone");
            actions.maybe(widgets::entry_for(
                ui,
                "A disaster",
                controls::disaster(tab, run, &island.key(key::DISASTER)),
            ));
            ui.menu_button("Release a player", |ui| controls::rivals(ui, tab, &island.name, shell, actions));
            let others: Vec<_> = run.islands.iter().filter(|other| other.name != island.name).collect();
            let mut changes = vec![controls::named(others.iter().map(|other| &*other.name))];
            // The last island's world becomes everyone's.
            changes.extend((others.len() == 1).then(|| Change::of_rules(0, key::RULES, others[0].played())));
            actions.when(entry(ui, "Move its players to the others", false), RunAction::Change(changes));
        }
    });
    let title = if rules.name == island.name { "World".into() } else { capitalised(&rules.name) };
    menu(ui, &theme::BODY.fit(&title, 80.0), |ui| {
        widgets::quiet(ui, "Point at one to see how they would fare");
        for name in READY_MADE {
            let text = format!("{}: {}", capitalised(name), summary(ui, name));
            offer(ui, &text, &|| built_in(name), actions);
        }
        ui.menu_button("Other rules", |ui| {
            for name in RULES.names().filter(|name| !READY_MADE.contains(name)) {
                offer(ui, name, &|| built_in(name), actions);
            }
        });
    });
    pointed
}

fn built_in(name: &str) -> Result<Rules> {
    RULES.built_in(name)?.parse()
}

/// How a ready-made world differs from the first of them.
fn summary(ui: &Ui, name: &str) -> String {
    let differences = || Ok::<_, Error>(built_in(name)?.differences_from(&built_in(READY_MADE[0])?));
    let read = || differences().ok().and_then(|all| all.into_iter().next()).unwrap_or("the usual pieces".into());
    ui.data_mut(|data| data.get_temp_mut_or_insert_with(egui::Id::new(("world", name)), read).clone())
}

fn seasons(ui: &mut Ui, island: &Island, run: &LiveRun, actions: &mut Actions) {
    let step = run.record().experiment.method.step;
    let change = |name: &str, value: Value| RunAction::Change(vec![Change::new(0, &island.key(name), value)]);
    section(ui, "By turns with");
    for name in READY_MADE.into_iter().filter(|name| *name != island.rules.name) {
        let is_current = island.seasons.as_ref().is_some_and(|seasons| seasons.next.name == name);
        actions.when(
            entry(ui, capitalised(name), is_current),
            change(key::SEASON_RULES, Value::Name(format!("rules/{name}"))),
        );
    }
    if let Some(seasons) = &island.seasons {
        section(ui, "Each lasts");
        for length in SEASON_LENGTHS {
            let picked = entry(ui, format!("{length} {step}s"), length == seasons.length);
            actions.when(picked, change(key::SEASON_LENGTH, Value::Number(length as f64)));
        }
        actions.when(entry(ui, "No more seasons", false), change(key::SEASON_RULES, Value::Name("none".into())));
    }
}
