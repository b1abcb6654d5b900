//! The Generation tab: the whole population at once, and its leader beside it.

use egui::{Rect, Ui, vec2};

use super::{GenerationTab, ShowAgain};
use crate::{
    base::numbers::measure,
    diagram::Diagram,
    lab::{GenerationPlayback, LastStep, PlayedGeneration, RunRecord, lineage::Place},
    player::SavedPlayer,
    scene::{Align2, Name, Scene, Stroke, diagrams, split, theme},
    window::{
        panels::{chart, milestones, settings, stage, transport},
        shell::{Action, Actions, LiveRun, Margin, Matchup, NamedPlayer, Pace, Page, Pick, TransportAction},
        toolkit::{
            canvas, controls,
            widgets::{self, menu},
        },
    },
};

const LEADER: &str = "The leader did best in this generation's games. The champion is the leader that has done best in the test games, which are the same for all.";

pub fn show(tab: &GenerationTab, mut page: Page) {
    let shell = page.shell;
    if let Some(run) = page.roomy_run() {
        let mut side = page.side();
        match run.status.last_step.as_ref().filter(|last| matches!(last.diagram, Diagram::Archive(_))) {
            Some(last) => {
                let height = (side.size().x + 30.0).min(side.size().y / 2.0);
                side.cut(Margin::Bottom, height).card("corner", |ui, actions| show_archive(ui, last, actions));
            }
            None => side.low().card("corner", |ui, actions| milestones::show(ui, &run.status, tab.revealed(), actions)),
        }
        side.card("side", |ui, actions| show_leader(ui, tab.life(), run.record(), actions));
    }
    settings::card(&mut page);
    chart::card(&mut page, tab.focus());
    page.card("stage", |ui, actions| match shell.run() {
        Some(run) if shell.screen.presenting => present(ui, tab, run, stage::presenting_scale(ui).min(1.4), actions),
        Some(run) => show_stage(ui, tab, run, shell.playing, actions),
        None => _ = widgets::quiet(ui, "Choose a preset, or open a run."),
    });
}

fn show_stage(ui: &mut Ui, show: &GenerationTab, run: &LiveRun, playing: bool, actions: &mut Actions) {
    let record = run.record();
    let title = show.life().map_or("Generation".into(), |life| record.step_title(life.on_view().population.step));
    widgets::header(ui, &title, |ui| toolbar(ui, show, playing, actions));
    wells(ui, ui.available_rect_before_wrap(), 1.0, show, run, actions);
}

/// From the right.
fn toolbar(ui: &mut Ui, show: &GenerationTab, playing: bool, actions: &mut Actions) {
    widgets::compact(ui);
    let name = Pace::ALL.iter().find(|(pace, _)| *pace == show.pace).map_or("", |(_, name)| name);
    menu(ui, &format!("Pace: {}", name.to_lowercase()), |ui| transport::pace_entries(ui, show.pace, actions));
    let (sign, name) = if playing { ("⏸", "Freeze the show") } else { ("▶", "Go on with the show") };
    let freeze = controls::name(ui.button(sign), name).on_hover_text(format!("{name} (Space)"));
    actions.when(freeze.clicked(), TransportAction::Toggle);
    let replay = controls::name(ui.button("↺"), "Replay").on_hover_text("Show this generation again, slowly");
    actions.when(replay.clicked(), ShowAgain);
}

fn wells(ui: &mut Ui, area: Rect, scale: f32, show: &GenerationTab, run: &LiveRun, actions: &mut Actions) {
    let record = run.record();
    let (response, (pointed, on_news)) = canvas::show(ui, area, scale, |scene, room| {
        let Some(life) = show.life() else {
            stage::draw_waiting(scene, room, &waiting(run), Some(run));
            return (None, false);
        };
        life.draw(scene, room);
        let slow = show
            .coming()
            .filter(|_| show.past.is_some())
            .map(|step| format!("Going back to {}…", record.step_title(step).to_lowercase()));
        let news = show
            .news
            .map(|(it, _)| format!("{}. {}", record.step_title(it.step), it.sentence(record.experiment.method)));
        let on_news = slow.or(news).is_some_and(|text| draw_news(scene, room, &text));
        (scene.pointed(), on_news)
    });
    if controls::name(response, "wells").clicked() {
        match (show.news.filter(|_| on_news), pointed) {
            (Some((milestone, _)), _) => actions.push(Pick::Milestone(milestone)),
            (None, Some(Name::Well(index))) => {
                actions.maybe(show.life().and_then(|life| closer_look(record, life.on_view(), index)))
            }
            _ => {}
        }
    }
}

/// A contestant's duel, or else its own game.
fn closer_look(record: &RunRecord, generation: &PlayedGeneration, index: usize) -> Option<Action> {
    let title = |index: usize| record.rank_title(generation.population.step, generation.games[index].rank);
    let Some(board) = generation.games[index].board else {
        return Some(Pick::Individual(title(index), generation.population.entrant(index)?).into());
    };
    let named = |index: usize| {
        let player = generation.population.individuals[index].1.player.clone();
        NamedPlayer { name: title(index), saved: SavedPlayer::new(title(index), generation.rules.clone(), player) }
    };
    Some(Matchup::of(board.sides.map(named), generation.rules.clone(), board.seed).into())
}

fn waiting(run: &LiveRun) -> String {
    match &run.status.last_step {
        None if run.record().progress.step == 0 && !run.is_busy() => "Press Train to begin.".into(),
        Some(last) if last.population.size > 1 => "The players are taking their places…".into(),
        _ if run.record().progress.step == 0 => {
            format!("The first {} is under way…", run.record().experiment.method.step)
        }
        _ => "This learner has no population to show here. See the Watch tab.".into(),
    }
}

/// Returns whether the pointer is on it.
fn draw_news(scene: &mut Scene, room: Rect, text: &str) -> bool {
    let style = theme::HEADING.sized(16.0).coloured(theme::GOAL).shrunk_to(text, room.width() - 60.0);
    let plate = Rect::from_center_size(room.center_bottom() - vec2(0.0, 34.0), style.measure(text) + vec2(36.0, 18.0));
    scene.framed(plate, plate.height() / 2.0, theme::BACKGROUND, Stroke::new(1.5, theme::GOAL));
    scene.text(plate.center(), Align2::CENTER_CENTER, text, style);
    scene.tip(plate, || "Click to see that moment.".into());
    scene.hovers(plate)
}

fn show_leader(ui: &mut Ui, life: Option<GenerationPlayback>, record: &RunRecord, actions: &mut Actions) {
    let leader = life.as_ref().and_then(|life| life.on_view().population.entrant(0));
    let note =
        leader.as_ref().map_or(String::new(), |leader| format!("fitness {}", measure(leader.individual.fitness)));
    widgets::header(ui, "The leader", |ui| _ = widgets::quiet(ui, note).on_hover_text(LEADER));
    let Some((life, leader)) = life.zip(leader) else { return };
    let (response, ()) =
        canvas::show(ui, ui.available_rect_before_wrap(), 1.0, |scene, room| life.draw_leader(scene, room));
    actions.when(response.clicked(), Pick::Individual(record.rank_title(leader.step, 0), leader));
}

/// A grid of playing styles.
fn show_archive(ui: &mut Ui, last: &LastStep, actions: &mut Actions) {
    widgets::header(ui, "The best of each style", |_| ());
    let clicked = canvas::clickable(ui, ui.available_rect_before_wrap(), 1.0, "styles", |scene, room| {
        diagrams::draw(scene, room, &last.diagram)
    });
    if let Some(Name::Individual { rank }) = clicked {
        actions.push(Pick::Place(Place { step: last.population.step, rank }));
    }
}

/// The wells and the leader, large.
fn present(ui: &mut Ui, show: &GenerationTab, run: &LiveRun, scale: f32, actions: &mut Actions) {
    let whole = ui.max_rect();
    let (head, area) = whole.split_top_bottom_at_y(whole.top() + 34.0 * scale);
    let rooms = split(area, true, 18.0 * scale, &[0.75, 0.25]);
    wells(ui, rooms[0], scale, show, run, actions);
    let Some(life) = show.life() else { return };
    canvas::show(ui, head, scale, |scene, room| {
        scene.text(
            room.left_center(),
            Align2::LEFT_CENTER,
            run.record().step_title(life.on_view().population.step),
            theme::HEADING.sized(20.0),
        );
        scene.text(
            room.left_center() + vec2((rooms[1].left() - whole.left()) / scale, 0.0),
            Align2::LEFT_CENTER,
            "The leader",
            theme::HEADING,
        );
    });
    canvas::show(ui, rooms[1], scale, |scene, room| life.draw_leader(scene, room));
}
