use egui::{Response, Ui};

use crate::{
    base::{
        names::{self, Choice},
        numbers::measure,
    },
    lab::{Row, RunRecord},
    scene::{Axis, Chart, ChartOptions, Rect, Scene, Stroke, chart, pos2, theme},
    window::{
        action::{Action, Actions},
        canvas, controls,
        runs::OpenRuns,
        style::styled,
        watch::{Pick, Watch},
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
pub fn chart(runs: &OpenRuns, ChartView { options, zoom }: ChartView, watch: &Watch) -> Option<Chart> {
    let record = runs.record()?;
    let mut chart = Chart { zoom, ..Chart::of_run(record.curves(), options) };
    for (index, name) in overlays(runs, record) {
        chart.overlay(&runs.overlays[index].record.history, options, name, theme::overlay(index));
    }
    if let Some((individual, _)) = &watch.subject {
        chart.point_at(&record.history, options, individual.step);
    }
    Some(chart)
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

pub fn show(ui: &mut Ui, runs: &OpenRuns, chart: &Chart, before: ChartView, actions: &mut Actions) {
    let Some(record) = runs.record() else { return };
    let mut view = before;
    let axis = view.options.axis;
    widgets::row(ui, |ui| choices(ui, record, chart, &mut view), |ui| legend(ui, runs, record, chart, actions));

    let area = ui.available_rect_before_wrap();
    let (response, pointed) = canvas::show(ui, area, 1.0, |scene, room| {
        let pointed = point_out(scene, chart::plot_area(room), chart, record, axis);
        chart::draw(scene, room, chart);
        pointed
    });
    let response = controls::name(response, "chart");
    zoom(&mut view, ui, &response, chart, record.history.rows().last().map_or(0.0, |row| axis.of(row)));
    actions.when(view != before, Action::Chart(view));
    if let Some(step) = pointed.filter(|_| response.clicked()) {
        actions.push(Pick::LeaderOf { step });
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
    let width = ui.available_width() / overlays.len() as f32 - 26.0;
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
fn point_out(scene: &mut Scene, plot: Rect, chart: &Chart, record: &RunRecord, axis: Axis) -> Option<u64> {
    let pointer = scene.pointer().filter(|&pointer| plot.expand(8.0).contains(pointer))?;
    let [across, _] = chart.scales(plot);
    let distance = |row: &Row| (axis.of(row) - across.value(pointer.x)).abs();
    let row = record.history.rows().iter().min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
    let x = across.place(axis.of(row));
    scene.line([pos2(x, plot.top()), pos2(x, plot.bottom())], Stroke::new(1.0, theme::QUIET.faded(0.5)));
    let common = [("best", row.best), ("mean", row.mean), ("worst", row.worst), ("champion", row.champion)];
    let values =
        common.into_iter().chain(record.experiment.method.columns.iter().copied().zip(row.own.iter().copied()));
    let lines: Vec<String> =
        values.map(|(name, value)| format!("{:<14}{:>11}", names::spoken(name), measure(value))).collect();
    scene.tip = Some(format!(
        "{}\n{}\nClick to watch its leader.\nScroll to zoom.",
        record.step_title(row.step),
        lines.join("\n")
    ));
    Some(row.step)
}

/// The wheel zooms about the pointer, and dragging pans.
fn zoom(view: &mut ChartView, ui: &Ui, response: &Response, chart: &Chart, end: f64) {
    let Some(pointer) = response.hover_pos() else { return };
    let wheel = ui.input(|input| input.smooth_scroll_delta.y);
    let drag = response.drag_delta().x;
    if wheel == 0.0 && drag == 0.0 {
        return;
    }
    let [across, _] = chart.scales(chart::plot_area(response.rect));
    let (left, right) = across.values.clone().into_inner();
    let span = ((right - left) * (-f64::from(wheel) / 300.0).exp()).max(end / 100.0).max(4.0);
    let start = across.value(pointer.x - drag) - (across.value(pointer.x) - left) * span / (right - left);
    view.zoom = (span < end).then(|| start.clamp(0.0, end - span)).map(|start| (start, start + span));
}
