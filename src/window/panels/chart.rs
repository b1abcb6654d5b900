use egui::{Response, Ui};

use crate::{
    base::{
        files,
        names::{self, Choice},
        numbers::measure,
    },
    lab::{Row, RunRecord},
    scene::{Axis, Chart, ChartOptions, Rect, Scene, Stroke, chart, pos2, theme},
    window::{
        App, Mode, canvas,
        style::styled,
        widgets::{self, entry, link, menu, tab},
    },
};

#[derive(Default)]
pub struct ChartPanel {
    options: ChartOptions,
    zoom: Option<(f64, f64)>,
}

impl ChartPanel {
    pub fn of(record: &RunRecord) -> Self {
        Self { options: ChartOptions::usual(record), zoom: None }
    }
}

/// The run's chart as the user has set it up.
pub fn chart(app: &App, record: &RunRecord) -> Chart {
    let options = app.chart.options;
    let mut chart = Chart { zoom: app.chart.zoom, ..Chart::of_run(record, options) };
    for (overlay, colour) in
        app.overlays.iter().zip(theme::OVERLAYS).filter(|(overlay, _)| comparable(record, &overlay.record))
    {
        chart.overlay(&overlay.record, options, files::short_name(&overlay.record.folder), colour);
    }
    if let Some((individual, _)) = &app.watch.subject {
        chart.point_at(record, options, individual.step);
    }
    chart
}

/// Scores under other rules, or by another learner's measure, would only wreck the scale.
fn comparable(record: &RunRecord, other: &RunRecord) -> bool {
    let kind = |record: &RunRecord| {
        (record.experiment.method.measure, record.experiment.method.columns, record.experiment.rules.name.clone())
    };
    kind(record) == kind(other)
}

pub fn show(app: &mut App, ui: &mut Ui) {
    let Some(record) = app.session.as_ref().map(|session| session.record().clone()) else { return };
    let chart = chart(app, &record);
    header(app, ui, &record, &chart);

    let (area, axis) = (ui.available_rect_before_wrap(), app.chart.options.axis);
    let (response, pointed) = canvas::show(ui, area, 1.0, |scene, room| {
        let pointed = point_out(scene, chart::plot_area(room), &chart, &record, axis);
        chart::draw(scene, room, &chart);
        pointed
    });
    zoom(&mut app.chart, ui, &response, &chart, record.history.rows().last().map_or(0.0, |row| axis.of(row)));
    if let Some(step) = pointed.filter(|_| response.clicked()) {
        app.watch.pick_leader(&record, step);
        (app.mode, app.playing) = (Mode::Watch, true);
    }
}

fn header(app: &mut App, ui: &mut Ui, record: &RunRecord, chart: &Chart) {
    let (method, before) = (record.experiment.method, app.chart.options);
    let (options, zoom) = (&mut app.chart.options, &mut app.chart.zoom);
    let mut removed = None;
    let choices = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 12.0;
        ui.spacing_mut().button_padding = egui::vec2(8.0, 2.0);
        ui.spacing_mut().interact_size.y = 22.0;
        menu(ui, &format!("by {}", chart.x_name), |ui| {
            widgets::section(ui, "Across");
            for &axis in Axis::ALL {
                if entry(ui, if axis == Axis::Steps { method.step } else { axis.name() }, axis == options.axis) {
                    options.axis = axis;
                }
            }
            widgets::section(ui, "Up");
            for (name, column) in
                [(&method.measure, None)].into_iter().chain(method.columns.iter().zip((0..).map(Some)))
            {
                if entry(ui, names::spoken(name), column == options.column) {
                    options.column = column;
                }
            }
        });
        options.log ^= tab(ui, "log", options.log).on_hover_text("A logarithmic scale").clicked();
        options.trend ^= tab(ui, "trend", options.trend).on_hover_text("The best fit of a + b ln(step)").clicked();
        if zoom.is_some() && link(ui, "show all", theme::ACCENT).clicked() {
            *zoom = None;
        }
    };
    widgets::row(ui, choices, |ui| {
        ui.spacing_mut().item_spacing.x = 14.0;
        ui.set_clip_rect(ui.max_rect().expand2(egui::vec2(0.0, 4.0)));
        ui.label(styled(&chart.title, theme::HEADING));
        for series in
            chart.series.iter().take(3).filter(|series| ["best", "mean", "worst"].contains(&series.name.as_str()))
        {
            ui.label(styled(&series.name, theme::QUIET_TEXT.coloured(series.colour)));
        }
        let overlays = app
            .overlays
            .iter()
            .zip(theme::OVERLAYS)
            .enumerate()
            .filter(|(_, (overlay, _))| comparable(record, &overlay.record));
        let overlays: Vec<_> = overlays.collect();
        let width = ui.available_width() / overlays.len() as f32 - 26.0;
        for &(index, (overlay, colour)) in &overlays {
            let name = files::short_name(&overlay.record.folder);
            let response = link(ui, &format!("{} ×", theme::QUIET_TEXT.fit(&name, width)), colour);
            removed = removed.or(response
                .on_hover_text(format!("{name}: click to take it off the chart"))
                .clicked()
                .then_some(index));
        }
        let note = "new games each step, so the best can fall";
        if before.column.is_none() && theme::QUIET_TEXT.measure(note).x < ui.available_width() {
            ui.label(styled(note, theme::QUIET_TEXT.coloured(theme::QUIET.faded(0.7))));
        }
    });
    if app.chart.options.axis != before.axis {
        app.chart.zoom = None;
    }
    removed.into_iter().for_each(|index| app.remove_overlay(index));
}

/// Marks and describes the step under the pointer, and returns it.
fn point_out(scene: &mut Scene, plot: Rect, chart: &Chart, record: &RunRecord, axis: Axis) -> Option<u64> {
    let (pointer, [(left, right), _]) =
        (scene.pointer().filter(|&pointer| plot.expand(8.0).contains(pointer))?, chart.bounds());
    let x_of = |row: &Row| plot.left() + plot.width() * ((axis.of(row) - left) / (right - left)) as f32;
    let row = record
        .history
        .rows()
        .iter()
        .min_by(|a, b| (x_of(a) - pointer.x).abs().total_cmp(&(x_of(b) - pointer.x).abs()))?;
    let x = plot.x_range().clamp(x_of(row));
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
fn zoom(panel: &mut ChartPanel, ui: &Ui, response: &Response, chart: &Chart, end: f64) {
    let Some(pointer) = response.hover_pos() else { return };
    let (wheel, drag) = (ui.input(|input| input.smooth_scroll_delta.y), response.drag_delta().x);
    if wheel == 0.0 && drag == 0.0 {
        return;
    }
    let (plot, [(left, right), _]) = (chart::plot_area(response.rect), chart.bounds());
    let anchor = f64::from((pointer.x - plot.left()) / plot.width());
    let span = ((right - left) * (-f64::from(wheel) / 300.0).exp()).max(end / 100.0).max(4.0);
    let start = left + (right - left - span) * anchor - f64::from(drag / plot.width()) * span;
    panel.zoom = (span < end).then(|| start.clamp(0.0, end - span)).map(|start| (start, start + span));
}
