//! The Generation tab: the whole population at once, and its leader beside it.

use std::collections::BTreeSet;

use egui::{Rect, Ui, vec2};

use super::{GenerationTab, ShowAgain};
use crate::{
    diagram::Diagram,
    lab::{LastStep, PlayedGeneration, TrainerStatus, lineage::Place},
    scene::{Align2, Name, Scene, Stroke, diagrams, split, theme},
    view::crowd::ring,
    window::{
        panels::{chart, settings, stage, story, transport},
        shell::{Action, Actions, LiveRun, Margin, Matchup, NamedPlayer, Pace, Page, Pick, Request, TransportAction},
        toolkit::{
            canvas, controls,
            widgets::{self, menu},
        },
    },
};

pub fn show(tab: &GenerationTab, mut page: Page) {
    let shell = page.shell;
    if let Some(run) = page.roomy_run() {
        let mut side = page.side();
        match run.status.last_step.as_ref().filter(|last| matches!(last.diagram, Diagram::Archive(_))) {
            Some(last) => {
                let height = (side.size().x + 30.0).min(side.size().y / 2.0);
                side.cut(Margin::Bottom, height).card("corner", |ui, actions| show_archive(ui, last, actions));
            }
            None => side.low().card("corner", |ui, actions| story::show(ui, shell, run, tab.revealed(), actions)),
        }
        side.card("side", |ui, actions| tab.card.show(ui, &run.status, actions));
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
        let PlayedGeneration { population, games, .. } = life.on_view();
        let heirs: BTreeSet<u32> = show.card.following.iter().flat_map(|it| it.ranks_in(population.step)).collect();
        for (index, game) in games.iter().enumerate() {
            let is_chosen = show.card.chosen == Some(Place { step: population.step, rank: game.rank });
            if let Some(face) =
                (is_chosen || heirs.contains(&game.rank)).then(|| scene.find(Name::Face(index))).flatten()
            {
                ring(scene, face, if is_chosen { theme::TEXT } else { theme::ACCENT });
            }
        }
        let slow = show
            .coming()
            .filter(|_| show.past.is_some())
            .map(|step| format!("Going back to {}…", record.step_title(step).to_lowercase()));
        let news = show
            .news
            .map(|(it, _)| format!("{}. {}", record.step_title(it.step), record.tell(&run.status.lineage.tree, &it)));
        let on_news = slow.or(news).is_some_and(|text| draw_news(scene, room, &text));
        (scene.pointed(), on_news)
    });
    if controls::name(response, "wells").clicked() {
        match (show.news.filter(|_| on_news), pointed) {
            (Some((milestone, _)), _) if milestone.game.is_none() => actions.push(Request::Card(milestone.place())),
            (Some((milestone, _)), _) => actions.push(Pick::Milestone(milestone)),
            (None, Some(name)) => {
                actions.maybe(show.life().and_then(|life| closer_look(&run.status, life.on_view(), name)))
            }
            (None, None) => {}
        }
    }
}

/// A face's card, or a well's game or duel.
fn closer_look(run: &TrainerStatus, generation: &PlayedGeneration, clicked: Name) -> Option<Action> {
    let PlayedGeneration { population, games, rules, .. } = generation;
    let place = |index: usize| Place { step: population.step, rank: games[index].rank };
    let named = |index: usize| Some(NamedPlayer::in_run(run, place(index), &population.entrant(index)?));
    Some(match clicked {
        Name::Face(index) => Request::Card(place(index)).into(),
        Name::Well(index) if let Some(board) = games[index].board => {
            Matchup::of([named(board.sides[0])?, named(board.sides[1])?], rules.clone(), board.seed).into()
        }
        Name::Well(index) => Pick::Individual(place(index), population.entrant(index)?).into(),
        _ => return None,
    })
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
    let style = theme::HEADING.sized(15.0).coloured(theme::GOAL).shrunk_to(text, room.width() - 60.0);
    let plate = Rect::from_center_size(room.center_top() + vec2(0.0, 7.0), vec2(style.measure(text).x + 36.0, 20.0));
    // It hides the goal, which never changes, and no face.
    scene.fill(room.with_max_y(plate.bottom() + 4.0), 0.0, theme::PANEL);
    scene.framed(plate, plate.height() / 2.0, theme::BACKGROUND, Stroke::new(1.5, theme::GOAL));
    scene.text(plate.center(), Align2::CENTER_CENTER, text, style);
    scene.tip(plate, || "Click to see that moment.".into());
    scene.hovers(plate)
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
    });
    canvas::show(ui, rooms[1], scale, |scene, room| show.card.draw(scene, room));
}
