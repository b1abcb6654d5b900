//! The Watch tab: one game, and what can be done with its player.

use egui::Ui;

use crate::{
    base::{
        Seed,
        numbers::{count, counted, measure},
    },
    diagram::Diagram,
    game::Move,
    lab::Leader,
    learn::Individual,
    player::SavedPlayer,
    scene::{Align2, Chart, Rect, Scene, chart, diagrams, stage::Stage, theme, vec2},
    window::{
        action::{Action, Actions},
        live_run::LiveRun,
        shelf::{NamedPlayer, ShelfKind},
        tabs::PlayAction,
        watch::{Pick, Watch},
        why::WhyAction,
        widgets::{button, entry, menu, pick_rules},
    },
};

const MOST_GAMES_LISTED: usize = 100;
const ABOUT_HEIGHT: f32 = 38.0;

pub fn toolbar(ui: &mut Ui, watch: &Watch, run: Option<&LiveRun>, actions: &mut Actions) {
    if watch.game.is_some() && button(ui, "Why this move?", "Compare it with any other, input by input (W)") {
        actions.push(WhyAction::Open(true));
    }
    if let Some((shown, game)) = &watch.subject {
        games(ui, &shown.individual, *game, actions);
        watch.player.iter().for_each(|named| parents(ui, shown, named, watch.light_changes, actions));
    }
    if let Some(named) = &watch.player {
        if watch.subject.is_none() && button(ui, "New game", "The same player on other pieces") {
            actions.push(Pick::Player(named.clone(), Seed::fresh()));
        }
        if watch.subject.is_none()
            && let Some(rules) = pick_rules(ui, &named.saved.rules.name)
        {
            let mut named = named.clone();
            actions.attempt(rules.map(|rules| {
                named.saved.rules = rules;
                Pick::Player(named, Seed::fresh())
            }));
        }
        if button(ui, "Pin", "Keep this player at hand, to watch, race or breed from later") {
            actions.push(Action::Shelve(ShelfKind::Pinned, named.clone()));
        }
        if !named.saved.player.genes().is_empty() && button(ui, "Mutate", "Race it against a mutated copy of itself") {
            actions.push(Action::RaceMutantOf(named.clone()));
        }
        if named.saved.player.as_evolvable().is_some()
            && button(ui, "Edit", "Change its weights by hand while it plays")
        {
            actions.push(Action::Edit(named.clone(), None));
        }
        if run.is_some_and(|run| run.accepts_parent(&*named.saved.player))
            && button(ui, "Mark as parent", "Choose the parents of the next generation by hand")
        {
            actions.push(Action::Shelve(ShelfKind::Parents, named.clone()));
        }
    }
    actions.when(watch.game.is_some() && button(ui, "Take over", "Play on from here yourself"), PlayAction::TakeOver);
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
    Leader { individual, trial, .. }: &Leader,
    named: &NamedPlayer,
    mut lit: bool,
    actions: &mut Actions,
) {
    if individual.parents.is_empty() {
        return;
    }
    menu(ui, "Parents", |ui| {
        for parent in &individual.parents {
            let name = parent.id.map_or("A player picked by hand".into(), |id| id.to_string());
            let genes = individual.player.genes();
            let shared = parent.player.genes().iter().zip(genes).filter(|(theirs, ours)| theirs == ours).count();
            let text = match genes.len() {
                0 => name.clone(),
                total => format!("{name}: {} of {} weights in common", count(shared as u64), count(total as u64)),
            };
            if entry(ui, text, false) {
                let title = format!("{name}, a parent of {}", individual.id);
                let individual =
                    Individual::newborn(parent.id.unwrap_or(individual.id), parent.player.clone(), Vec::new());
                actions.push(Pick::Individual(title, Leader { step: individual.id.step, individual, trial: *trial }));
            }
        }
        if entry(ui, "Inspect the mutation", false) {
            let saved =
                SavedPlayer::new(String::new(), named.saved.rules.clone(), individual.parents[0].player.clone());
            let parent = NamedPlayer { name: format!("The parent of {}", individual.id), saved };
            actions.push(Action::Edit(parent, Some(individual.player.clone())));
        }
        if ui.checkbox(&mut lit, "Light the weights that mutation changed").changed() {
            actions.push(Action::LightChanges(lit));
        }
    });
}

/// Under the player's diagram goes `chart`, or else the learner's own. Returns the move under the pointer.
pub fn draw(
    scene: &mut Scene,
    room: Rect,
    watch: &Watch,
    run: Option<&LiveRun>,
    chart: Option<&Chart>,
) -> Option<Move> {
    let Some(game) = &watch.game else {
        let waiting = match run {
            Some(run) if run.is_busy() => format!("The first {} is under way…", run.record().experiment.method.step),
            Some(_) => "Press Train to begin.".into(),
            None => "Choose a preset, or open a player.".into(),
        };
        draw_waiting(scene, room, &waiting, run);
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
    about.into_iter().for_each(|about| {
        diagrams::draw_note(scene, foot.with_min_y(foot.top() + 4.0), &format!("How it learns: {about}"), theme::BODY)
    });
    let grown = watch.growth.as_ref().map(|growth| {
        let mut analysis = game.analysis().clone();
        analysis.view.graph_mut().into_iter().for_each(|graph| graph.growth = Some(growth.clone()));
        analysis
    });
    let placed = Stage { spare, analysis: grown.as_ref().or(Some(game.analysis())), ..game.stage() }.draw(scene, room);
    match (chart, learner) {
        (Some(chart), _) => chart::draw_card(scene, placed.spare, chart),
        (_, Some(view)) => diagrams::draw(scene, placed.spare.shrink2(vec2(0.0, 6.0)), view),
        _ => {}
    }
    placed.pointed
}

/// With how far the step has come, and how the learner works.
pub(super) fn draw_waiting(scene: &mut Scene, room: Rect, text: &str, run: Option<&LiveRun>) {
    scene.text(room.center() - vec2(0.0, 40.0), Align2::CENTER_CENTER, text, theme::QUIET_TEXT.sized(15.0));
    let Some(run) = run else { return };
    let track = Rect::from_center_size(room.center() - vec2(0.0, 12.0), vec2(room.width().min(420.0), 6.0));
    if let Some((words, share)) = run.progress() {
        scene.fill(track, 3.0, theme::LINE);
        scene.fill(track.with_max_x(track.left() + track.width() * share), 3.0, theme::ACCENT);
        scene.text(track.center_bottom() + vec2(0.0, 6.0), Align2::CENTER_TOP, words, theme::FIGURE.sized(12.0));
    }
    let below = Rect::from_min_size(track.left_bottom() + vec2(0.0, 30.0), vec2(track.width(), 76.0));
    diagrams::draw_note(scene, below, run.record().experiment.method.about, theme::BODY);
}
