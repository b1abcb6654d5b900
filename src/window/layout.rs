//! Where each panel goes, and which parts of the state it is shown.

use egui::{CentralPanel, Context, Frame, Rect, Ui, Vec2, vec2};

use super::{
    App,
    action::Actions,
    app::Dialog,
    landscape::LandscapeView,
    lesson::LiveLesson,
    live_run::LiveRun,
    panels,
    shelf::Shelves,
    tabs::{Tab, Tabs},
    widgets::card,
};
use crate::diagram::Diagram;

const GAP: f32 = 10.0;
const TOP_BAR: f32 = 48.0;

/// How much to enlarge everything in a window of this size, so that it neither crowds nor dwindles.
pub fn zoom(window: Vec2) -> f32 {
    if window.x < 1_240.0 || window.y < 760.0 {
        return ((window / vec2(1_170.0, 730.0)).min_elem() * 16.0).floor().clamp(8.0, 14.0) / 16.0;
    }
    ((window / vec2(1_420.0, 890.0)).min_elem() * 8.0).round().clamp(8.0, 32.0) / 8.0
}

pub fn show(context: &Context, app: &App, actions: &mut Actions) {
    CentralPanel::default().frame(Frame::NONE).show(context, |ui| cards(ui, app, actions));
    match &app.screen.dialog {
        Some(Dialog::Help) => panels::help::show(context, &app.tabs.keys, actions),
        Some(Dialog::Keys(awaited)) => panels::keys::show(context, &app.tabs.keys, *awaited, actions),
        Some(Dialog::Study(study)) => panels::study::show(context, study, actions),
        Some(Dialog::RecentRuns(list)) => panels::recent::show(context, list, app.runs.record(), actions),
        // The file picker keeps state of its own, so it cannot be shown from here.
        Some(Dialog::FilePicker(_)) | None => {}
    }
    let is_filmed = app.recorder.is_rolling();
    panels::messages::show(context, &app.messages, is_filmed, actions);
    if is_filmed {
        panels::pointer::show(context);
    }
}

fn cards(
    ui: &mut Ui,
    App { runs, tabs, previews, lesson, shelves, screen, recorder, .. }: &App,
    actions: &mut Actions,
) {
    let whole = ui.max_rect();
    if whole.width() < 480.0 || whole.height() < 320.0 {
        return;
    }
    let run = runs.current.as_ref();
    let chart = panels::chart::chart(runs, screen.chart, tabs);
    let mut body = whole.shrink(GAP);
    if !screen.presenting {
        body.min.y = whole.top() + TOP_BAR;
        let top = Rect::from_x_y_ranges(body.x_range(), whole.top()..=body.top());
        panels::top_bar::show(ui, top, runs, tabs, recorder, chart.as_ref(), actions);
    }
    if let Some(live) = lesson {
        let height = panels::lesson::height(&live.lesson, body.width());
        let strip = cut(&mut body, Margin::Top, height);
        card(ui, "lesson", strip, |ui| panels::lesson::show(ui, live, run, tabs.comparison.as_ref(), actions));
    }
    if screen.presenting {
        return card(ui, "stage", body, |ui| panels::stage::present(ui, tabs, run, chart.as_ref(), actions));
    }
    let tab = tabs.tab();
    let side_width = (whole.width() * 0.21).clamp(230.0, 380.0);
    let low = (body.height() * 0.28).clamp(150.0, 280.0);
    let is_roomy = whole.width() >= 900.0
        && whole.height() >= 520.0
        && !matches!(tab, Tab::Film | Tab::Versus | Tab::Play)
        && !tabs.is_asking_why();
    match (&tabs.workbench, run) {
        (Some(bench), _) if tab == Tab::Edit => {
            card(ui, "weights", cut(&mut body, Margin::Right, side_width), |ui| {
                panels::workbench::weights(ui, bench, actions)
            });
        }
        (_, Some(run)) if is_roomy && tab != Tab::Compare => {
            side(ui, cut(&mut body, Margin::Right, side_width), low, run, tabs, shelves, actions)
        }
        _ => {}
    }
    // The two editors need their room.
    if let Some((run, chart)) = run.zip(chart).filter(|_| is_roomy && !matches!(tab, Tab::Rules | Tab::Edit)) {
        let settings = cut(&mut body, Margin::Left, (whole.width() * 0.165).clamp(226.0, 260.0));
        let pointed = lesson.as_ref().and_then(LiveLesson::pointed);
        card(ui, "settings", settings, |ui| {
            panels::settings::show(ui, run, previews, &screen.search, pointed, actions)
        });
        if tab != Tab::Compare {
            card(ui, "chart", cut(&mut body, Margin::Bottom, low), |ui| {
                panels::chart::show(ui, runs, tabs, &chart, screen.chart, actions)
            });
        }
    }
    card(ui, "stage", body, |ui| panels::stage::show(ui, tabs, run, shelves, actions));
}

/// The two cards on the right. The lower is `low` high.
fn side(ui: &mut Ui, mut room: Rect, low: f32, run: &LiveRun, tabs: &Tabs, shelves: &Shelves, actions: &mut Actions) {
    let archive = run
        .status
        .last_step
        .as_ref()
        .filter(|last| matches!(last.diagram, Diagram::Archive(_)) && tabs.tab() == Tab::Generation);
    let height = if archive.is_some() { (room.width() + 30.0).min(room.height() / 2.0) } else { low };
    card(ui, "corner", cut(&mut room, Margin::Bottom, height), |ui| match (tabs.tab(), archive) {
        (_, Some(last)) => panels::generation::show_archive(ui, last, actions),
        (Tab::Family, _) if LandscapeView::suits(run) && !tabs.landscape.enlarged => {
            panels::landscape::show(ui, &tabs.landscape, false, actions)
        }
        (Tab::Generation | Tab::Family, _) => panels::milestones::show(ui, &run.status, tabs.revealed(), actions),
        _ => panels::histogram::show(ui, run, &tabs.watch),
    });
    card(ui, "side", room, |ui| match tabs.tab() {
        Tab::Generation => panels::generation::show_leader(ui, tabs.generation.life(), run.record(), actions),
        Tab::Family => panels::mutations::show(ui, &tabs.family, run.record(), actions),
        _ => panels::population::show(ui, run.record(), &tabs.watch, shelves, actions),
    });
}

enum Margin {
    Top,
    Left,
    Right,
    Bottom,
}

/// Takes a strip, and the gap beside it, off one side of `rest`.
fn cut(rest: &mut Rect, side: Margin, size: f32) -> Rect {
    let whole = *rest;
    let strip;
    (strip, *rest) = match side {
        Margin::Top => (whole.with_max_y(whole.top() + size), whole.with_min_y(whole.top() + size + GAP)),
        Margin::Left => (whole.with_max_x(whole.left() + size), whole.with_min_x(whole.left() + size + GAP)),
        Margin::Right => (whole.with_min_x(whole.right() - size), whole.with_max_x(whole.right() - size - GAP)),
        Margin::Bottom => (whole.with_min_y(whole.bottom() - size), whole.with_max_y(whole.bottom() - size - GAP)),
    };
    strip
}
