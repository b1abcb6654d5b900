//! A study as pictures: each case's learning curve, and where its runs ended.

use super::{
    About, View,
    shot::{Cast, Field, Moment, Notes, Shot, dashboard},
};
use crate::{
    base::{
        Error, Result, Stop,
        names::{self, Choice},
        numbers::{brief, measure},
    },
    lab::study::{Findings, Metric, Tracked},
    scene::{
        Align2, Chart, Rect, Scale, Scene, Series, Stroke, chart, pos2, range, round_numbers, split, theme, vec2,
        widened,
    },
};

const CASE_HEIGHT: f32 = 34.0;
const GAP: f32 = 12.0;

pub struct ComparisonView(Findings);

impl View for ComparisonView {
    fn about() -> About {
        About { text: "A study's cases side by side", fields: &[Field::Of], small_print: true }
    }

    fn prepare(shot: &Shot, cast: &mut Cast, _: &mut Notes, _: &Stop) -> Result<Self> {
        let folders: Vec<_> = cast.names(shot)?.iter().map(|name| cast.in_full(name).into()).collect();
        let findings = Findings::gather(&folders)?.into_iter().next();
        findings.map(Self).ok_or_else(|| Error::input("a comparison is `of` a study's folder"))
    }

    fn draw(&self, scene: &mut Scene, room: Rect, moment: &Moment) {
        let room = moment.below_words(scene, room);
        dashboard(scene, room, |scene, room| draw(scene, room, &self.0, true));
    }
}

/// The height at which [`draw`] has room for every case.
pub fn height(findings: &Findings) -> f32 {
    (findings.cases.len() as f32 * CASE_HEIGHT + 90.0).max(280.0)
}

/// The curves beside the champions' results, whose labels are the legend.
pub fn draw(scene: &mut Scene, room: Rect, findings: &Findings, each_run: bool) {
    let parts = split(room, room.width() > room.height() * 1.4, GAP, &[0.56, 0.44]);
    chart::draw_card(scene, parts[0], &curves(findings, "Mean", Tracked::Mean, each_run));
    draw_results(scene, parts[1], findings, &findings.metrics[0]);
}

/// The champions' curves beside the means over training.
pub fn draw_more(scene: &mut Scene, room: Rect, findings: &Findings) {
    let parts = split(room, true, GAP, &[0.56, 0.44]);
    chart::draw_card(scene, parts[0], &curves(findings, "Champion's validated", Tracked::Champion, false));
    draw_results(scene, parts[1], findings, &findings.metrics[1]);
}

fn heading(name: &str, lower_is_better: bool) -> String {
    names::title(name) + if lower_is_better { " (lower is better)" } else { "" }
}

/// Each case's mean over its seeds, in its 95% band.
fn curves(findings: &Findings, whose: &str, tracked: Tracked, each_run: bool) -> Chart {
    let method = findings.experiments[0].1.method;
    let title = heading(&format!("{whose} {}", method.measure), method.lower_is_better);
    let mut chart = Chart { title, x_name: "games".into(), ..Chart::default() };
    let series = |colour, width, points| Series { name: String::new(), colour, width, points };
    let mut runs = Vec::new();
    for (index, case) in findings.cases.iter().enumerate() {
        let colour = theme::case(index);
        let curve = case.curve(tracked);
        chart.bands.push((colour.faded(0.14), curve.iter().map(|&[games, _, low, high]| [games, low, high]).collect()));
        chart.series.push(series(colour, 2.0, curve.iter().map(|&[games, mean, ..]| [games, mean]).collect()));
        for run in case.runs.values().filter(|_| each_run).take(20) {
            let rows = run.history.outline(|row| tracked.of(row));
            let points = rows.into_iter().map(|row| [row.games as f64, tracked.of(row)]).collect();
            runs.push(series(colour.faded(0.25), 1.0, points));
        }
    }
    chart.series.extend(runs);
    chart
}

/// A row for each case: a dot for each run, and their mean on its 95% interval.
fn draw_results(scene: &mut Scene, rect: Rect, findings: &Findings, metric: &Metric) {
    let room = scene.card(rect, &heading(&metric.name, metric.lower_is_better), "95%");
    let standings = findings.standings(metric);
    let widest = theme::QUIET_TEXT.widest(standings.iter().map(|it| &it.case.label));
    let labels = widest.min(room.width() * 0.6);
    let plot = Rect::from_min_max(room.min + vec2(labels + 18.0, 0.0), room.max - vec2(12.0, 20.0));

    let values = standings.iter().flat_map(|it| it.values.iter().copied()).chain([0.0, f64::MIN_POSITIVE]);
    let intervals = standings.iter().filter_map(|it| it.estimate.interval(1)).flat_map(<[f64; 2]>::from);
    let (low, high) = widened(range(values), intervals);
    let scale = Scale::new(low..=high, plot.x_range());
    let x = |value: f64| scale.place(value);
    for tick in round_numbers(low, high, scale.room_for(45.0)) {
        scene.line([pos2(x(tick), plot.top()), pos2(x(tick), plot.bottom())], Stroke::new(1.0, theme::LINE));
        scene.annotate(rect, pos2(x(tick), plot.bottom() + 6.0), Align2::CENTER_TOP, &brief(tick), theme::FIGURE);
    }

    let rows = split(room.with_max_y(plot.bottom()), false, 0.0, &vec![1.0; standings.len()]);
    for (index, (standing, row)) in standings.iter().zip(rows).enumerate() {
        let y = row.center().y;
        let colour = theme::case(index);
        let label = &standing.case.label;
        let style = theme::QUIET_TEXT.coloured(colour);
        scene.title(row.with_max_x(row.left() + labels + 1.0), Align2::LEFT_CENTER, label, style);
        for &value in &standing.values {
            scene.circle(pos2(x(value), y + 8.0), 2.2, colour.faded(0.55), Stroke::NONE);
        }
        if let Some((low, high)) = standing.estimate.interval(1) {
            scene.line([pos2(x(low), y - 1.0), pos2(x(high), y - 1.0)], Stroke::new(2.0, colour));
        }
        scene.circle(pos2(x(standing.estimate.mean), y - 1.0), 4.5, colour, Stroke::new(1.0, theme::PANEL));
        scene.tip(row, || {
            let values: Vec<_> = standing.values.iter().take(20).map(|&value| measure(value)).collect();
            format!("{label}: {} {}\n{}", standing.estimate.show(1), standing.verdict.name(), values.join("  "))
        });
    }
}
