use egui::{PointerButton, Response, Ui};

use crate::{
    base::{
        Seed,
        names::{self, Choice},
        numbers::{count, measure},
    },
    lab::{Openable, Row, RunRecord, TrainerStatus, lineage::Place},
    scene::{Axis, Chart, ChartOptions, Colour, Rect, Scene, Stroke, chart, pos2, theme},
    window::{
        action::{Action, Actions},
        branches::Relative,
        canvas, controls,
        generation::GenerationAction,
        runs::{MOST_OVERLAYS, OpenRuns, RunAction},
        style::styled,
        tabs::{Tab, Tabs},
        watch::Pick,
        widgets::{self, entry, link, menu, option},
    },
};

/// How the user has set the chart up.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct ChartView {
    options: ChartOptions,
    zoom: Option<(f64, f64)>,
}

impl ChartView {
    pub fn of(record: &RunRecord) -> Self {
        Self { options: ChartOptions::usual(record.experiment.method), zoom: None }
    }
}

/// The chart of the run on view, with the others that compare with it.
pub fn chart(runs: &OpenRuns, ChartView { options, zoom }: ChartView, tabs: &Tabs) -> Option<Chart> {
    let TrainerStatus { record, lineage, .. } = runs.status()?;
    // The tree and the chart under it show the same steps.
    let zoom =
        if shares_the_trees_steps(tabs, options) { tabs.family.zoom.map(|viewport| viewport.steps) } else { zoom };
    let revealed = tabs.revealed().filter(|_| options.axis == Axis::Steps && runs.is_alone());
    let mut chart = Chart { zoom, revealed, ..Chart::of_run(record.curves(), options) };
    chart.flag(&record.history, options, lineage.tree.milestones.iter());
    for (relative, colour) in other_branches(runs) {
        chart.overlay(&relative.record.history, options, relative.branch.name.clone(), colour);
    }
    for (index, name) in overlays(runs, record) {
        chart.overlay(&runs.overlays[index].record.history, options, name, theme::overlay(index));
    }
    let shown = match tabs.tab() {
        Tab::Generation | Tab::Family => tabs.generation.past,
        _ => tabs.watch.subject.as_ref().map(|(shown, _)| shown.step),
    };
    shown.into_iter().for_each(|step| chart.point_at(&record.history, options, step));
    Some(chart)
}

fn shares_the_trees_steps(tabs: &Tabs, options: ChartOptions) -> bool {
    tabs.tab() == Tab::Family && options.axis == Axis::Steps
}

fn other_branches(runs: &OpenRuns) -> impl Iterator<Item = (&Relative, Colour)> {
    runs.branches.all.iter().zip((MOST_OVERLAYS..).map(theme::overlay)).filter(|(relative, _)| !relative.current)
}

/// The place and name of each overlay that is drawn.
fn overlays(runs: &OpenRuns, record: &RunRecord) -> Vec<(usize, String)> {
    let drawn = runs.overlays.iter().enumerate().filter(|(_, overlay)| comparable(record, &overlay.record));
    drawn.map(|(index, overlay)| (index, overlay.name.clone())).collect()
}

/// Scores under other rules, or by another learner's measure, would only wreck the scale.
fn comparable(record: &RunRecord, other: &RunRecord) -> bool {
    let kind = |record: &RunRecord| {
        (record.experiment.method.measure, record.experiment.method.columns, record.experiment.rules.name.clone())
    };
    kind(record) == kind(other)
}

pub fn show(ui: &mut Ui, runs: &OpenRuns, tabs: &Tabs, chart: &Chart, before: ChartView, actions: &mut Actions) {
    let Some(TrainerStatus { record, lineage, .. }) = runs.status() else { return };
    let mut view = before;
    let axis = view.options.axis;
    let mut asked = Actions::default();
    let right = |ui: &mut Ui| {
        choices(ui, record, chart, &mut view);
        branches(ui, runs, tabs.generation.past.filter(|_| tabs.tab() != Tab::Generation), &mut asked);
    };
    widgets::row(ui, right, |ui| legend(ui, runs, record, chart, actions));
    actions.0.append(&mut asked.0);

    let goes_back = matches!(tabs.tab(), Tab::Generation | Tab::Family);
    let hint = if goes_back { "Click or drag to go back to it." } else { "Click to watch its leader." };
    let (response, (step, flag)) = canvas::show(ui, ui.available_rect_before_wrap(), 1.0, |scene, room| {
        let step = point_out(scene, chart::plot_area(room), chart, record, axis, hint);
        let flag = chart::draw(scene, room, chart);
        if let Some(flag) = flag {
            scene.tip = Some(format!(
                "{}\n{}\nClick to see it.",
                record.step_title(flag.step),
                flag.sentence(record.experiment.method)
            ));
        }
        (step, flag)
    });
    let response = controls::name(response, "chart");
    if !shares_the_trees_steps(tabs, view.options) {
        zoom(&mut view, ui, &response, chart, record.history.rows().last().map_or(0.0, |row| axis.of(row)));
    }
    actions.when(view != before, Action::Chart(view));
    let scrubbed = response.dragged_by(PointerButton::Primary) || (goes_back && response.clicked());
    match (flag.filter(|_| response.clicked()), step, lineage.steps()) {
        (Some(milestone), ..) => actions.push(Pick::Milestone(milestone)),
        (None, Some(step), Some(known)) if scrubbed => {
            actions.push(GenerationAction::GoTo(Some(step.clamp(*known.start(), *known.end()))))
        }
        (None, Some(step), _) if response.clicked() => actions.push(Pick::Place(Place { step, rank: 0 })),
        _ => {}
    }
}

/// From the right: the way on from a past step, and the menu of branches.
fn branches(ui: &mut Ui, runs: &OpenRuns, past: Option<u64>, actions: &mut Actions) {
    if let Some(current) = runs.branches.all.iter().find(|relative| relative.current) {
        menu(ui, &theme::BODY.fit(&current.branch.name, 130.0), |ui| {
            widgets::section(ui, "Branches");
            for Relative { branch, record, current } in &runs.branches.all {
                if entry(ui, &branch.name, *current) && !current {
                    actions.push(Action::Open(Openable::Run(record.folder.clone()), record.folder.clone(), Seed(0)));
                }
            }
            ui.set_min_width(260.0);
            widgets::section(ui, "Rename this one");
            let typed = widgets::field(ui, "branch name", &current.branch.name).filter(|name| !name.trim().is_empty());
            typed.into_iter().for_each(|name| actions.push(RunAction::RenameBranch(name)));
        });
    }
    if runs.branches.is_busy() {
        widgets::quiet(ui, "Branching…");
    } else if let Some(step) = past {
        actions.when(ui.button("Back to now").clicked(), GenerationAction::GoTo(None));
        actions
            .when(ui.add(widgets::primary(&format!("Branch from {}", count(step)))).clicked(), RunAction::Branch(step));
    }
}

fn choices(ui: &mut Ui, record: &RunRecord, chart: &Chart, ChartView { options, zoom }: &mut ChartView) {
    let method = record.experiment.method;
    ui.spacing_mut().item_spacing.x = 12.0;
    ui.spacing_mut().button_padding = egui::vec2(8.0, 2.0);
    ui.spacing_mut().interact_size.y = 22.0;
    menu(ui, &format!("by {}", chart.x_name), |ui| {
        widgets::section(ui, "Across");
        for &axis in Axis::ALL {
            if entry(ui, if axis == Axis::Steps { method.step } else { axis.name() }, axis == options.axis) {
                options.axis = axis;
                *zoom = None;
            }
        }
        widgets::section(ui, "Up");
        for (name, column) in [(&method.measure, None)].into_iter().chain(method.columns.iter().zip((0..).map(Some))) {
            if entry(ui, names::spoken(name), column == options.column) {
                options.column = column;
            }
        }
    });
    options.log ^= option(ui, "log", options.log).on_hover_text("A logarithmic scale").clicked();
    options.trend ^= option(ui, "trend", options.trend).on_hover_text("The best fit of a + b ln(step)").clicked();
    if zoom.is_some() && link(ui, "show all", theme::ACCENT).clicked() {
        *zoom = None;
    }
}

fn legend(ui: &mut Ui, runs: &OpenRuns, record: &RunRecord, chart: &Chart, actions: &mut Actions) {
    ui.spacing_mut().item_spacing.x = 14.0;
    ui.set_clip_rect(ui.max_rect().expand2(egui::vec2(0.0, 4.0)));
    ui.label(styled(&chart.title, theme::HEADING));
    let spread = chart.series.iter().take(3).filter(|series| ["best", "mean", "worst"].contains(&series.name.as_str()));
    for series in spread.clone() {
        ui.label(styled(&series.name, theme::QUIET_TEXT.coloured(series.colour)));
    }
    let overlays = overlays(runs, record);
    let width = ui.available_width() / (overlays.len() + other_branches(runs).count()) as f32 - 26.0;
    for (Relative { branch, record, .. }, colour) in other_branches(runs) {
        let response = link(ui, &theme::QUIET_TEXT.fit(&branch.name, width + 12.0), colour);
        if response.on_hover_text(format!("{}: click to switch to this branch", branch.name)).clicked() {
            actions.push(Action::Open(Openable::Run(record.folder.clone()), record.folder.clone(), Seed(0)));
        }
    }
    for (index, name) in overlays {
        let response = link(ui, &format!("{} ×", theme::QUIET_TEXT.fit(&name, width)), theme::overlay(index));
        let response = response.on_hover_text(format!("{name}: click to take it off the chart"));
        actions.when(response.clicked(), Action::RemoveOverlay(index));
    }
    let note = "new games each step, so the best can fall";
    if spread.count() > 0 && theme::QUIET_TEXT.measure(note).x < ui.available_width() {
        ui.label(styled(note, theme::QUIET_TEXT.coloured(theme::QUIET.faded(0.7))));
    }
}

/// Marks and describes the step under the pointer, and returns it.
fn point_out(scene: &mut Scene, plot: Rect, chart: &Chart, record: &RunRecord, axis: Axis, hint: &str) -> Option<u64> {
    let pointer = scene.pointer().filter(|&pointer| plot.expand(8.0).contains(pointer))?;
    let [across, _] = chart.scales(plot);
    let distance = |row: &Row| (axis.of(row) - across.value(pointer.x)).abs();
    let row = record.history.rows().iter().min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
    // A long run keeps the figures of only some steps, but any step can be gone to.
    let step = if axis == Axis::Steps {
        (across.value(pointer.x).round() as u64).clamp(1, record.progress.step)
    } else {
        row.step
    };
    let x = across.place(axis.of(row));
    scene.line([pos2(x, plot.top()), pos2(x, plot.bottom())], Stroke::new(1.0, theme::QUIET.faded(0.5)));
    let common = [("best", row.best), ("mean", row.mean), ("worst", row.worst), ("champion", row.champion)];
    let values =
        common.into_iter().chain(record.experiment.method.columns.iter().copied().zip(row.own.iter().copied()));
    let lines: Vec<String> =
        values.map(|(name, value)| format!("{:<14}{:>11}", names::spoken(name), measure(value))).collect();
    scene.tip = Some(format!("{}\n{}\n{hint}", record.step_title(row.step), lines.join("\n")));
    Some(step)
}

/// The wheel zooms about the pointer, and dragging with another button than the first pans.
fn zoom(view: &mut ChartView, ui: &Ui, response: &Response, chart: &Chart, end: f64) {
    let Some(pointer) = response.hover_pos() else { return };
    let wheel = ui.input(|input| input.smooth_scroll_delta.y);
    let drag = if response.dragged_by(PointerButton::Primary) { 0.0 } else { response.drag_delta().x };
    if wheel == 0.0 && drag == 0.0 {
        return;
    }
    let [across, _] = chart.scales(chart::plot_area(response.rect));
    let (left, right) = across.values.clone().into_inner();
    let span = ((right - left) * (-f64::from(wheel) / 300.0).exp()).max(end / 100.0).max(4.0);
    let start = across.value(pointer.x - drag) - (across.value(pointer.x) - left) * span / (right - left);
    view.zoom = (span < end).then(|| start.clamp(0.0, end - span)).map(|start| (start, start + span));
}
