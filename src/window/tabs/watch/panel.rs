//! The Watch tab: one game, and what can be done with its player.

use egui::{Button, Ui};

use super::{WatchAction, WatchTab, histogram, population, scrubber, why::WhyAction, why_panel};
use crate::{
    base::{
        Seed,
        numbers::{count, counted, measure},
    },
    diagram::Diagram,
    game::Move,
    lab::{genes_like, lineage::Place},
    learn::Individual,
    player::Player,
    scene::{Align2, Chart, Name, Rect, Scene, chart::draw_card, diagrams, face::Mood, stage::Stage, theme, vec2},
    view::well::mood,
    window::{
        panels::{
            chart, players, settings,
            stage::{self, Picture},
            transport,
        },
        shell::{Actions, Lineup, LiveRun, NamedPlayer, Page, Pick, Request, ShelfAction, Shell},
        toolkit::widgets::{self, button, button_for, entry, menu, only_if, pick_rules, primary},
    },
};

const MOST_GAMES_LISTED: usize = 100;
const ABOUT_HEIGHT: f32 = 38.0;

pub fn show(watch: &WatchTab, mut page: Page) {
    let shell = page.shell;
    if !watch.why.is_open {
        if let Some(run) = page.roomy_run() {
            let mut side = page.side();
            side.low().card("corner", |ui, _| histogram::show(ui, run, watch));
            side.card("side", |ui, actions| population::show(ui, &run.status, watch, shell, actions));
        }
        settings::card(&mut page);
        chart::card(&mut page, watch.focus());
    }
    page.card("stage", |ui, actions| {
        let title = &watch.title();
        let picture = if watch.why.is_open {
            let title = why_panel::title(&watch.why, title);
            let picture = stage::frame(ui, shell, &title, |ui| why_panel::toolbar(ui, &watch.why, shell, actions));
            why_panel::show(ui, picture, &watch.why, actions);
            picture
        } else {
            let picture = stage::frame(ui, shell, title, |ui| {
                let looks = watch.player.as_ref().and_then(|named| shell.faces.of(named));
                players::face(ui, looks, watch.game.as_ref().map_or(Mood::Calm, |game| mood(game.playback())), 26.0);
                toolbar(ui, watch, shell.run(), actions);
            });
            show_game(ui, picture, watch, shell, actions);
            picture
        };
        transport::show(ui, picture, shell, watch, actions, |ui, actions| {
            watch.game.iter().for_each(|game| scrubber::show(ui, game, actions))
        });
    });
}

fn show_game(ui: &mut Ui, picture: Picture, watch: &WatchTab, shell: &Shell, actions: &mut Actions) {
    let chart = shell.screen.presenting.then(|| chart::of_run(shell, watch.focus())).flatten();
    let (response, (pointed, part)) =
        picture.show(ui, |scene, room| (draw(scene, room, watch, shell.run(), chart.as_ref()), scene.pointed()));
    if let (true, Some(Name::Individual { rank }), Some(record)) = (response.clicked(), part, shell.runs.record()) {
        actions.push(Pick::Place(Place { step: record.progress.step, rank }));
    }
    watch.game.iter().for_each(|game| stage::point_at(game, pointed, actions));
}

fn toolbar(ui: &mut Ui, watch: &WatchTab, run: Option<&LiveRun>, actions: &mut Actions) {
    let game = watch.game.as_ref().ok_or("There is no game on the stage yet");
    let player = game.and(watch.player.as_ref().ok_or("This is a replay, with no player behind it"));
    let player_that = |fits: &dyn Fn(&dyn Player) -> bool, otherwise: &'static str| {
        player.and_then(|named| only_if(fits(&*named.saved.player), otherwise).map(|()| named))
    };
    let hint = "Compare it with any other, input by input (W)";
    actions.maybe(button_for(ui, "Why this move?", hint, game).map(|_| WhyAction::Open(true)));
    match (&watch.subject, &watch.player) {
        (Some((shown, game)), Some(named)) => {
            games(ui, &shown.individual, *game, actions);
            let has_parents = !shown.individual.parents.is_empty();
            let menu = ui.add_enabled_ui(has_parents, |ui| parents(ui, watch, &shown.individual, named, run, actions));
            menu.response.on_disabled_hover_text("This player has no known parent");
        }
        (None, Some(named)) => {
            actions.when(
                button(ui, "New game", "The same player on other pieces"),
                Pick::Player(named.clone(), Seed::fresh()),
            );
            if let Some(rules) = pick_rules(ui, &named.saved.rules.name) {
                let mut named = named.clone();
                actions.attempt(rules.map(|rules| {
                    named.saved.rules = rules;
                    Pick::Player(named, Seed::fresh())
                }));
            }
        }
        (_, None) => {}
    }
    let hint = "Keep this player, to watch, race or breed from now or another day";
    actions.maybe(button_for(ui, "Pin", hint, player).cloned().map(ShelfAction::Pin));
    let mutable = player_that(&|player| !player.genes().is_empty(), "This player has no weights to mutate");
    if let Some(named) = button_for(ui, "Mutate", "Race it against a mutated copy of itself", mutable) {
        actions.attempt(Lineup::against_mutant(named.clone(), run.map(|run| &run.settings)));
    }
    let editable = player_that(&|player| player.as_evolvable().is_some(), "This player has no weights to edit");
    let edit = button_for(ui, "Edit", "Change its weights by hand while it plays", editable);
    actions.maybe(edit.map(|named| Request::Edit(named.clone(), None)));
    let breeds = |player: &dyn Player| run.is_some_and(|run| run.accepts_parent(player));
    let parent = player_that(&breeds, "The run on view cannot breed from this player");
    let mark = button_for(ui, "Mark as parent", "Choose the parents of the next generation by hand", parent);
    actions.maybe(mark.cloned().map(WatchAction::MarkAsParent));
    let taken = button_for(ui, "Take over", "Play on from here yourself", game);
    actions.maybe(taken.map(|game| Request::TakeOver(game.playback().clone())));
    let reason = if run.is_some() { "The stage follows the newest leader already" } else { "No run is open" };
    let is_behind = only_if(run.is_some() && !watch.following, reason);
    let follow = if is_behind.is_ok() { primary("Follow") } else { Button::new("Follow") };
    actions.maybe(widgets::add_for(ui, follow, "Go back to the newest leader", is_behind).map(|()| Pick::Newest));
}

fn games(ui: &mut Ui, Individual { games, .. }: &Individual, current: usize, actions: &mut Actions) {
    let label =
        if current < games.len() { format!("Game {} of {}", current + 1, games.len()) } else { "A new game".into() };
    menu(ui, &label, |ui| {
        for (index, game) in games.iter().enumerate().take(MOST_GAMES_LISTED) {
            let text =
                format!("Game {}: fitness {} in {}", index + 1, measure(game.fitness), counted(game.pieces, "piece"));
            actions.when(entry(ui, text, index == current), Pick::Game(index));
        }
        actions.when(entry(ui, "A new game", false), Pick::Game(games.len().max(current + 1)));
    });
}

fn parents(
    ui: &mut Ui,
    watch: &WatchTab,
    individual: &Individual,
    named: &NamedPlayer,
    run: Option<&LiveRun>,
    actions: &mut Actions,
) {
    menu(ui, "Parents", |ui| {
        let Some((run, place)) = run.map(|run| &run.status).zip(watch.place) else { return };
        let (tree, genes) = (&run.lineage.tree, individual.player.genes());
        let places = [tree.parent(tree.birthplace(place)), tree.other_parent(tree.birthplace(place))];
        for (nth, (parent, place)) in individual.parents.iter().zip(places).enumerate() {
            let name = place.map_or("A player from elsewhere".into(), |place| run.record.identity(tree, place).name);
            let elder = named.relative(name, format!("A parent of {}", named.name), parent.player.clone());
            let shared = genes_like(&*individual.player, &*parent.player, &run.record.experiment.rules)
                .iter()
                .zip(genes)
                .filter(|(theirs, ours)| theirs == ours)
                .count();
            if entry(
                ui,
                format!(
                    "{}: {} of {} in common",
                    elder.name,
                    count(shared as u64),
                    counted(genes.len() as u64, "weight")
                ),
                false,
            ) {
                actions.push(place.map_or_else(|| Pick::Player(elder.clone(), Seed::fresh()), Pick::Place));
            }
            actions.when(
                nth == 0 && entry(ui, "Inspect the mutation", false),
                Request::Edit(elder, Some(individual.player.clone())),
            );
        }
        let mut lit = watch.light_changes;
        if ui.checkbox(&mut lit, "Light the weights that mutation changed").changed() {
            actions.push(WatchAction::LightChanges(lit));
        }
    });
}

/// Under the player's diagram goes `chart`, or else the learner's own. Returns the move under the pointer.
fn draw(scene: &mut Scene, room: Rect, watch: &WatchTab, run: Option<&LiveRun>, chart: Option<&Chart>) -> Option<Move> {
    let Some(game) = &watch.game else {
        let waiting = match run {
            Some(run) if run.is_busy() => format!("The first {} is under way…", run.record().experiment.method.step),
            Some(_) => "Press Train to begin.".into(),
            None => "Choose a preset, or open a player.".into(),
        };
        stage::draw_waiting(scene, room, &waiting, run);
        return None;
    };
    let run = run.filter(|_| watch.subject.is_some());
    let chart = chart.filter(|_| run.is_some());
    let learner =
        run.and_then(|run| Some(&run.status.last_step.as_ref()?.diagram)).filter(|view| **view != Diagram::Nothing);
    let spare = match (chart, learner, &game.analysis().view) {
        (None, None, _) => 0.0,
        (None, _, Diagram::Bars(_)) => 0.56,
        _ => 0.42,
    };
    let about = run.map(|run| run.record().experiment.method.about).filter(|about| !about.is_empty());
    let (room, foot) = room.split_top_bottom_at_y(room.bottom() - if about.is_some() { ABOUT_HEIGHT } else { 0.0 });
    if let Some(about) = about {
        scene.paragraph(
            foot.with_min_y(foot.top() + 4.0),
            Align2::LEFT_CENTER,
            &format!("How it learns: {about}"),
            theme::BODY,
        );
    }
    let grown = watch.growth.as_ref().map(|growth| {
        let mut analysis = game.analysis().clone();
        analysis.view.graph_mut().into_iter().for_each(|graph| graph.growth = Some(growth.clone()));
        analysis
    });
    let placed = Stage { spare, analysis: grown.as_ref().or(Some(game.analysis())), ..game.stage() }.draw(scene, room);
    match (chart, learner) {
        (Some(chart), _) => draw_card(scene, placed.spare, chart),
        (_, Some(view)) => diagrams::draw(scene, placed.spare.shrink2(vec2(0.0, 6.0)), view),
        _ => {}
    }
    placed.pointed
}
