//! Many futures of one generation: every curve, and each ending's face.

use super::crowd::{huddle, ring};
use crate::{
    base::numbers::measure,
    lab::study::{Replays, Trend},
    scene::{Align2, Chart, Name, Rect, Scene, Series, chart, face::Face, theme, vec2},
};

const NUMBER: f32 = 15.0;

/// The futures that found `trend` stand out, and so does the one that is `pointed` at.
pub fn chart(replays: &Replays, trend: Trend, pointed: Option<usize>) -> Chart {
    let (record, origin) = (&replays.record, replays.origin);
    let method = record.experiment.method;
    let shown = origin.saturating_sub(replays.steps / 3)..=origin + replays.steps;
    // After a later change by hand, the run itself is no longer one of these futures.
    let parts = record.experiment.first_edit_after(origin + 1).unwrap_or(u64::MAX);
    let own = record.history.rows().iter().filter(|row| shown.contains(&row.step) && row.step < parts);
    let own: Vec<_> = own.filter_map(|row| Some([row.step as f64, replays.quantity_in(row)?])).collect();
    let start = own.iter().find(|[step, _]| *step == origin as f64).copied();
    let mut names = [trend.comparison(), "does not".into()];
    let mut series: Vec<_> = (replays.futures.iter().enumerate())
        .map(|(index, future)| {
            let kind = usize::from(future.first(trend).is_none());
            let colour = [theme::GOAL, theme::POSITIVE][kind];
            let (colour, width) = if pointed == Some(index) { (colour, 3.0) } else { (colour.faded(0.6), 1.2) };
            let points = future.curve.iter().zip(origin + 1..).map(|(mean, step)| [step as f64, *mean]);
            Series {
                name: std::mem::take(&mut names[kind]),
                colour,
                width,
                points: start.into_iter().chain(points).collect(),
            }
        })
        .collect();
    series.insert(0, Series { name: "what happened".into(), colour: theme::TEXT, width: 2.2, points: own });
    let mut chart = Chart {
        title: replays.title(),
        x_name: method.step.into(),
        series,

        zoom: Some((*shown.start() as f64, *shown.end() as f64)),
        ..Chart::default()
    };
    chart.marks = replays.captions.iter().map(|(step, caption)| ((step - 1) as f64, caption.clone())).collect();
    chart
}

/// Each face is named by its future's index.
pub fn draw(scene: &mut Scene, room: Rect, replays: &Replays, trend: Trend) {
    let (curves, faces) = room.split_top_bottom_at_y(room.bottom() - (room.height() * 0.3).min(190.0));
    for ((index, future), place) in
        replays.futures.iter().enumerate().zip(huddle(faces.shrink(4.0), replays.futures.len(), 92.0))
    {
        let (Some(looks), Some(mean)) = (future.looks, future.curve.last()) else { continue };
        let (above, below) = place.split_top_bottom_at_y(place.bottom() - NUMBER);
        let square = Face::of(looks).draw(scene, above.shrink2(vec2(0.0, 3.0)));
        if let Some(step) = future.first(trend) {
            ring(scene, square, theme::GOAL);
            let words = [format!("from {step}"), step.to_string()];
            scene.label_any(below, Align2::CENTER_CENTER, words, theme::FIGURE.coloured(theme::GOAL));
        }
        if scene.name(Name::Face(index), place) {
            let heading = format!("Seed {}: {} {}", future.seed.0, replays.quantity(), measure(*mean));
            let lines = [heading].into_iter().chain(looks.profile.says()).chain(["Click to make it a branch.".into()]);
            scene.tip = Some(lines.collect::<Vec<_>>().join("\n"));
        }
    }
    let pointed = if let Some(Name::Face(index)) = scene.pointed() { Some(index) } else { None };
    chart::draw_with_legend(scene, curves, &chart(replays, trend, pointed));
}
