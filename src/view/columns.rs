//! One value of a setting, as a column among others: its players, its diversity and its curve.

use super::wall::{self, Label, SmallGame};
use crate::{
    base::numbers::{count, measure},
    lab::study::Column,
    play::Playback,
    scene::{Align2, Chart, Colour, Name, Rect, Scene, Series, chart, range, split, theme, vec2, wall::Wall, widened},
};

const METER: f32 = 34.0;

/// What the columns share, so that they can be compared by eye.
pub struct ColumnScales<'a> {
    /// What the curves show.
    name: &'a str,
    /// What the learner calls a step.
    step_name: &'a str,
    steps: u64,
    scores: (f64, f64),
    most_diversity: f64,
}

impl<'a> ColumnScales<'a> {
    pub fn of(columns: &[Column], name: &'a str, step_name: &'a str, steps: u64) -> Self {
        let points = || columns.iter().flat_map(|column| &column.curve);
        let means = range(points().map(|point| point[0]).chain([0.0, 1.0]));
        let (_, high) = widened(means, points().map(|point| point[2]));
        let most_diversity = columns.iter().filter_map(|column| column.diversity).fold(f64::MIN_POSITIVE, f64::max);
        Self { name, step_name, steps, scores: (means.0, high), most_diversity }
    }
}

/// `games` are of the best, of a typical player, and then of others from best to worst.
pub fn draw(
    scene: &mut Scene,
    room: Rect,
    column: &Column,
    games: &[&Playback],
    scales: &ColumnScales,
    colour: Colour,
) {
    let curve = room.with_min_y(room.bottom() - (room.height() * 0.34).min(190.0));
    let meter = Rect::from_x_y_ranges(room.x_range(), curve.top() - METER - 6.0..=curve.top() - 6.0);
    draw_curve(scene, curve, column, scales, colour);
    if let Some(diversity) = column.diversity {
        draw_reading(scene, meter, "diversity", diversity, theme::QUIET);
        let bar = Rect::from_min_size(meter.min + vec2(0.0, 19.0), vec2(meter.width(), 7.0));
        scene.fill(bar, 3.5, theme::LINE);
        scene.fill(bar.with_max_x(bar.left() + bar.width() * (diversity / scales.most_diversity) as f32), 3.5, colour);
        scene.tip(meter, || "How far the players' weights differ from each other:\ntheir standard deviation, averaged over weights and seeds.".into());
    }

    let Some(Playback { rules, .. }) = games.first() else { return };
    let large = games.len().min(2);
    let area = Rect::from_x_y_ranges(room.x_range(), room.top() + 16.0..=meter.top() - 8.0);
    let pair = Wall::fitting(rules, area.size() * vec2(1.0, 0.68), large).within(area, Align2::CENTER_TOP, large);
    let rest = area.with_min_y(area.top() + pair.size(large).y + 22.0);
    // The others are left out where they would be specks.
    let small = if rest.height() < 40.0 { 0 } else { games.len() - large };
    let others = Wall::fitting(rules, rest.size(), small).within(rest, Align2::CENTER_TOP, small);
    let titles = pair.places().zip(["the best", "typical"]).take(large);
    for (place, title) in titles.chain((small > 0).then_some((rest, "others"))) {
        let above = place.with_min_y(place.top() - 16.0).with_max_y(place.top() - 3.0);
        scene.label(above, Align2::CENTER_BOTTOM, title, theme::QUIET_TEXT);
    }
    let shown = games.iter().take(large + small).enumerate().map(|(index, playback)| {
        let lines = playback.game().tally.lines;
        let text = Some(format!("lines: {}", count(lines)))
            .filter(|text| index < large && theme::FIGURE.sized(9.0).measure(text).x <= pair.place(0).width());
        SmallGame {
            playback,
            label: text.map_or(Label::Number(lines as f64), Label::Text),
            mark: (index < large).then_some(colour),
        }
    });
    wall::draw(scene, pair.places().take(large).chain(others.places()), shown);
    if let Some(Name::Well(_)) = scene.pointed() {
        scene.tip = Some("Click to watch it.".into());
    }
}

/// A name and its value, along the top of `room`.
fn draw_reading(scene: &mut Scene, room: Rect, name: &str, value: f64, colour: Colour) {
    let figure = scene.label(room, Align2::RIGHT_TOP, &measure(value), theme::FIGURE.sized(12.0).coloured(colour));
    scene.label(room.with_max_x(figure.unwrap_or(room).left() - 6.0), Align2::LEFT_TOP, name, theme::QUIET_TEXT);
}

fn draw_curve(scene: &mut Scene, room: Rect, column: &Column, scales: &ColumnScales, colour: Colour) {
    let Some(&[now, low, high]) = column.curve.last() else { return };
    draw_reading(scene, room, scales.name, now, colour);
    // Each point is averaged with its neighbours, since every step has other games.
    let smoothed = |step: usize| {
        let reach = step.min(column.curve.len() - 1 - step).min(1);
        let near = &column.curve[step - reach..=step + reach];
        (step as f64 + 1.0, [0, 1, 2].map(|part| near.iter().map(|point| point[part]).sum::<f64>() / near.len() as f64))
    };
    let points = || (0..column.curve.len()).map(smoothed);
    let mean =
        Series { name: String::new(), colour, width: 2.0, points: points().map(|(x, [mean, ..])| [x, mean]).collect() };
    let chart = Chart {
        series: vec![mean],
        bands: vec![(colour.faded(0.18), points().map(|(x, [_, low, high])| [x, low, high]).collect())],
        zoom: Some((0.0, scales.steps.max(2) as f64)),
        heights: Some(scales.scores),
        ..Chart::default()
    };
    let plot = Rect::from_x_y_ranges(room.x_range(), room.top() + 17.0..=room.bottom() - 13.0);
    chart::draw(scene, plot, &chart);
    let foot = chart::plot_area(plot).with_min_y(plot.bottom()).with_max_y(room.bottom());
    scene.label(foot, Align2::CENTER_BOTTOM, scales.step_name, theme::QUIET_TEXT.sized(11.0));
    let [now, low, high] = [now, low, high].map(measure);
    scene.tip(plot, || {
        format!("The mean over the seeds, step by step, and its 95% interval.\nNow {now} ({low} to {high}).")
    });
}

/// The places of so many columns.
pub fn places(room: Rect, columns: usize) -> Vec<Rect> {
    let width = room.width().min(300.0 * columns as f32);
    split(Rect::from_center_size(room.center(), vec2(width, room.height())), true, 20.0, &vec![1.0; columns])
}
