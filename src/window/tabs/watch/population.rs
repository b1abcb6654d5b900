//! The wall of small games, and the players kept at hand.

use egui::{Button, Label, ScrollArea, Ui, vec2};

use super::{WatchAction, WatchTab, wall::Roster};
use crate::{
    base::{
        Seed,
        numbers::{count, measure},
    },
    lab::{Leader, TrainerStatus, lineage::Place},
    scene::{Name, face::Mood, theme, wall::Wall},
    view::wall::{self, SmallGame},
    window::{
        panels::players,
        shell::{Action, Actions, NamedPlayer, Pick, ShelfAction, Shell},
        toolkit::{
            canvas, controls,
            style::styled,
            widgets::{self, link, primary},
        },
    },
};

pub fn show(ui: &mut Ui, run: &TrainerStatus, watch: &WatchTab, shell: &Shell, actions: &mut Actions) {
    let record = &run.record;
    let (title, note) = match &watch.wall.roster {
        Some(Roster::Leaders(_)) => ("Past leaders", "from the newest to the first".into()),
        Some(Roster::Population(population)) => {
            let step = record.step_title(population.step).to_lowercase();
            ("Population", format!("{} in {step}, from best to worst", count(population.size as u64)))
        }
        None => ("Population", String::new()),
    };
    widgets::header(ui, title, |ui| {
        ui.spacing_mut().item_spacing.x = 12.0;
        let now = watch.wall.columns;
        for (sign, hint, columns) in [("+", "Larger wells", now - 1), ("−", "Smaller wells", now + 1)] {
            let button = ui.add(Button::new(styled(sign, theme::QUIET_TEXT.sized(17.0))).frame(false));
            actions.when(button.on_hover_text(hint).clicked(), WatchAction::WallColumns(columns.clamp(2, 10)));
        }
    });
    ui.add_space(-8.0);
    ui.add(Label::new(styled(note, theme::QUIET_TEXT)).truncate());
    shelf(ui, shell, "Pinned", shell.shelf.players(), ShelfAction::Unpin, actions);
    shelf(ui, shell, "Marked as parents", watch.parents.iter(), WatchAction::Unmark, actions);
    if !watch.parents.is_empty() {
        let breed = ui.add_sized(vec2(ui.available_width(), 24.0), primary("Breed from these"));
        actions.when(breed.clicked(), WatchAction::BreedFromMarked);
    }
    small_games(ui, run, watch, actions);
}

fn small_games(
    ui: &mut Ui,
    TrainerStatus { record, lineage, .. }: &TrainerStatus,
    watch: &WatchTab,
    actions: &mut Actions,
) {
    let Some(roster) = &watch.wall.roster else { return };
    let layout = Wall::with_columns(&record.experiment.rules, ui.available_width(), watch.wall.columns);
    let corner = ui.cursor().min.to_vec2();
    let places = ((ui.available_height() / layout.pitch.y) as usize).max(1) * layout.columns;
    actions.when(places != watch.wall.places, WatchAction::WallPlaces(places));
    let games = &watch.wall.games;
    let clicked = canvas::clickable(ui, ui.available_rect_before_wrap(), 1.0, "wall", |scene, _| {
        let small = games.iter().map(|(_, shown, game)| {
            let is_staged = |(staged, _): &(Leader, usize)| {
                (staged.step, staged.individual.id) == (shown.step, shown.individual.id)
            };
            let label = if let Roster::Leaders(_) = roster { shown.step as f64 } else { shown.individual.fitness };
            let mark = watch.subject.iter().any(is_staged).then_some(theme::ACCENT);
            SmallGame { playback: game.playback(), label: wall::Label::Number(label), mark }
        });
        wall::draw(scene, layout.places(), small);
        if let Some(Name::Well(index)) = scene.pointed() {
            let (rank, shown, _) = &games[index];
            let fitness = format!("{} {}", record.experiment.method.measure, measure(shown.individual.fitness));
            let name = record.identity(&lineage.tree, Place { step: shown.step, rank: *rank }).name;
            scene.tip = Some(format!("{name}\n{}\n{fitness}", record.rank_title(shown.step, *rank)));
        }
    });
    for (index, (rank, shown, _)) in games.iter().enumerate() {
        controls::name_area(ui.ctx(), layout.place(index).translate(corner), || format!("rank {}", rank + 1));
        if clicked == Some(Name::Well(index)) {
            actions.push(Pick::Individual(Place { step: shown.step, rank: *rank }, shown.clone()));
        }
    }
}

fn shelf<'a, A: Into<Action>>(
    ui: &mut Ui,
    shell: &Shell,
    title: &str,
    listed: impl Iterator<Item = &'a NamedPlayer>,
    take_off: fn(NamedPlayer) -> A,
    actions: &mut Actions,
) {
    let mut listed = listed.peekable();
    if listed.peek().is_none() {
        return;
    }
    ui.label(styled(title.to_uppercase(), theme::CAPTION));
    ScrollArea::vertical().id_salt(title).max_height(66.0).min_scrolled_height(0.0).show(ui, |ui| {
        ui.spacing_mut().interact_size.y = 18.0;
        ui.spacing_mut().item_spacing.y = 1.0;
        for player in listed {
            let remove = |ui: &mut Ui| link(ui, "×", theme::QUIET).on_hover_text("Remove").clicked();
            let removed = widgets::row(ui, remove, |ui| {
                players::face(ui, shell.faces.of(player), Mood::Calm, 18.0);
                let name = link(ui, &theme::QUIET_TEXT.fit(&player.name, ui.available_width()), theme::TEXT);
                if name.on_hover_text(format!("{}\n{}", player.name, player.saved.about)).clicked() {
                    actions.push(Pick::Player(player.clone(), Seed::fresh()));
                }
            });
            actions.maybe(removed.then(|| take_off(player.clone())));
        }
    });
}
