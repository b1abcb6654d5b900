//! The middle panel, with its four tabs.

use std::sync::Arc;

use egui::{Rect, Ui, UiBuilder};

use super::{individual, play, race, rules, transport};
use crate::{
    diagram::Diagram,
    scene::{Align2, Scene, chart, diagrams, stage::Stage, theme, vec2},
    window::{App, Mode, canvas, widgets},
};

const FOOTER: f32 = 36.0;

pub fn show(app: &mut App, ui: &mut Ui) {
    let title = title(app);
    widgets::header(ui, &title, |ui| {
        ui.spacing_mut().item_spacing.x = 14.0;
        for (mode, name) in [(Mode::Rules, "Rules"), (Mode::Play, "Play"), (Mode::Race, "Race"), (Mode::Watch, "Watch")]
        {
            if widgets::tab(ui, name, app.mode == mode).clicked() {
                enter(app, mode);
            }
        }
    });
    if app.mode == Mode::Rules {
        return rules::show(app, ui);
    }
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().button_padding = vec2(9.0, 3.0);
        ui.spacing_mut().interact_size.y = 22.0;
        match app.mode {
            Mode::Race => race::toolbar(app, ui),
            Mode::Play => play::toolbar(app, ui),
            _ => individual::toolbar(app, ui),
        }
    });
    let rest = ui.available_rect_before_wrap();
    let (area, footer) = rest.split_top_bottom_at_y(rest.bottom() - FOOTER);
    picture(app, ui, area.shrink2(vec2(0.0, 3.0)), (area.size() / vec2(860.0, 500.0)).min_elem().clamp(0.85, 1.0));
    transport::show(app, &mut ui.new_child(UiBuilder::new().max_rect(footer.with_min_y(footer.top() + 7.0))));
}

/// The stage alone, large.
pub fn present(app: &mut App, ui: &mut Ui) {
    let whole = ui.max_rect();
    let scale = (whole.size() / vec2(940.0, 590.0)).min_elem().max(0.5);
    let (head, area) = whole.split_top_bottom_at_y(whole.top() + 44.0 * scale);
    let title = title(app);
    canvas::show(ui, head, scale, |scene, room| {
        scene.text(room.left_center(), Align2::LEFT_CENTER, title, theme::HEADING.sized(20.0))
    });
    picture(app, ui, area.with_max_y(area.bottom() - 6.0), scale);
}

pub fn enter(app: &mut App, mode: Mode) {
    match mode {
        Mode::Watch => app.playing = true,
        Mode::Race => race::enter(app),
        Mode::Play => play::enter(app),
        Mode::Rules => rules::enter(app),
    }
    app.mode = mode;
}

fn title(app: &App) -> String {
    match app.mode {
        Mode::Race => "Race on the same pieces".into(),
        Mode::Play if app.play.as_ref().is_some_and(|lane| lane.pilot.is_none()) => "The player has your game".into(),
        Mode::Play => "Your game".into(),
        Mode::Rules if !app.presenting => "Rules, and a position under them".into(),
        _ => app.watch.actor.as_ref().map_or("Getting ready".into(), |actor| actor.title.clone()),
    }
}

fn picture(app: &App, ui: &mut Ui, area: Rect, scale: f32) {
    canvas::show(ui, area, scale, |scene, room| match (app.mode, &app.race, &app.play) {
        (Mode::Race, Some(race), _) => race::draw(scene, room, race),
        (Mode::Play, _, Some(lane)) => play::draw(scene, room, lane, app),
        _ => draw_watched(scene, room, app),
    });
}

fn draw_watched(scene: &mut Scene, room: Rect, app: &App) {
    let Some(actor) = &app.watch.actor else {
        let waiting = app.session.as_ref().map_or("Choose a preset, or open a player.".into(), |session| {
            let step = session.record().experiment.method.step;
            if session.is_busy() { format!("The first {step} is under way…") } else { "Press Train to begin.".into() }
        });
        scene.text(room.center(), Align2::CENTER_CENTER, waiting, theme::QUIET_TEXT.sized(15.0));
        return;
    };
    let parents = app
        .watch
        .subject
        .iter()
        .filter(|_| app.watch.show_changes)
        .flat_map(|(individual, _)| &individual.member.parents);
    let parents: Vec<Arc<_>> = parents.map(|parent| parent.player.clone()).collect();
    let session = app.session.as_ref().filter(|_| app.watch.subject.is_some());
    let record = session.map(|session| session.record()).filter(|_| app.presenting);
    let learner = session
        .and_then(|session| session.status.snapshot.as_ref())
        .map(|snapshot| &snapshot.view)
        .filter(|view| **view != Diagram::Nothing);
    let spare = if record.is_some() || learner.is_some() { 0.42 } else { 0.0 };
    let placed = Stage { parents: &parents, spare, ..Stage::of(&actor.playback) }.draw(scene, room);
    match (record, learner) {
        (Some(record), _) => chart::draw_card(scene, placed.spare, &super::chart::chart(app, record)),
        (_, Some(view)) => diagrams::draw(scene, placed.spare.shrink2(vec2(0.0, 6.0)), view),
        _ => {}
    }
}
