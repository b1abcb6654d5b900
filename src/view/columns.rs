//! One value of a setting, as a column among others: its players, its diversity and its curve.

use super::{
    Align2, Colour, Rect, Scale, Scene, Shape, Stroke, pos2,
    scale::{range, widened},
    split, theme, vec2,
    wall::{self, Wall},
};
use crate::{
    base::numbers::{brief, count, measure},
    lab::study::Column,
    play::Playback,
};

const METER: f32 = 34.0;

/// What the columns share, so that they can be compared by eye.
pub struct ColumnScales<'a> {
    /// What the curves show.
    name: &'a str,
    steps: u64,
    scores: (f64, f64),
    most_diversity: f64,
}

impl<'a> ColumnScales<'a> {
    pub fn of(columns: &[Column], name: &'a str, steps: u64) -> Self {
        let points = || columns.iter().flat_map(|column| &column.curve);
        let means = range(points().map(|point| point[0]).chain([0.0, 1.0]));
        let (_, high) = widened(means, points().map(|point| point[2]));
        let most_diversity = columns.iter().filter_map(|column| column.diversity).fold(f64::MIN_POSITIVE, f64::max);
        Self { name, steps, scores: (means.0, high), most_diversity }
    }
}

/// `games` are of the best, of a typical player, and then of others from best to worst. Returns the one under the pointer.
pub fn draw(
    scene: &mut Scene,
    room: Rect,
    column: &Column,
    games: &[&Playback],
    scales: &ColumnScales,
    colour: Colour,
) -> Option<usize> {
    let curve = room.with_min_y(room.bottom() - (room.height() * 0.24).min(150.0));
    let meter = Rect::from_x_y_ranges(room.x_range(), curve.top() - METER - 6.0..=curve.top() - 6.0);
    draw_curve(scene, curve, column, scales, colour);
    if let Some(diversity) = column.diversity {
        scene.text(meter.left_top(), Align2::LEFT_TOP, "diversity", theme::QUIET_TEXT);
        scene.text(meter.right_top(), Align2::RIGHT_TOP, measure(diversity), theme::FIGURE.sized(12.0));
        let bar = Rect::from_min_size(meter.min + vec2(0.0, 19.0), vec2(meter.width(), 7.0));
        scene.fill(bar, 3.5, theme::LINE);
        scene.fill(bar.with_max_x(bar.left() + bar.width() * (diversity / scales.most_diversity) as f32), 3.5, colour);
        scene.tip(meter, || "How far the players' weights differ from each other:\ntheir standard deviation, averaged over weights and seeds.".into());
    }

    let rules = &games.first()?.rules;
    let (large, small) = games.split_at(games.len().min(2));
    let area = room.with_max_y(meter.top() - 8.0);
    let pair = Wall::fitting(rules, area.size() * vec2(1.0, 0.72) - vec2(0.0, 16.0), large.len());
    let corner = area.center_top().to_vec2() + vec2(-pair.size(large.len()).x / 2.0, 16.0);
    let rest = area.with_min_y(corner.y + pair.size(large.len()).y + 22.0);
    if !small.is_empty() {
        scene.text(
            rest.center_top() - vec2(0.0, 2.0),
            Align2::CENTER_BOTTOM,
            "others, best to worst",
            theme::QUIET_TEXT,
        );
    }
    let wall = Wall::fitting(rules, rest.size(), small.len());
    let wall_corner = rest.center_top().to_vec2() - vec2(wall.size(small.len().max(1)).x / 2.0, 0.0);
    let places = (0..large.len()).map(|index| pair.place(index).translate(corner));
    let places: Vec<Rect> =
        places.chain((0..small.len()).map(|index| wall.place(index).translate(wall_corner))).collect();
    for (place, title) in places.iter().zip(["the best", "typical"]).take(large.len()) {
        scene.text(place.center_top() - vec2(0.0, 2.0), Align2::CENTER_BOTTOM, title, theme::QUIET_TEXT);
    }
    for (index, (game, place)) in games.iter().zip(&places).enumerate() {
        let lines = count(game.game().tally.lines);
        let label = if index < 2 { format!("lines: {lines}") } else { lines };
        wall::draw_place(scene, *place, game, &label, (index < 2).then_some(colour));
        scene.tip(*place, || "Click to watch it.".into());
    }
    places.iter().position(|place| scene.hovers(*place))
}

fn draw_curve(scene: &mut Scene, room: Rect, column: &Column, scales: &ColumnScales, colour: Colour) {
    let Some(&[now, low, high]) = column.curve.last() else { return };
    let figure =
        scene.text(room.right_top(), Align2::RIGHT_TOP, measure(now), theme::FIGURE.sized(12.0).coloured(colour));
    let name = theme::QUIET_TEXT.fit(scales.name, figure.left() - room.left() - 4.0);
    scene.text(room.left_top(), Align2::LEFT_TOP, name, theme::QUIET_TEXT);
    let plot = room.with_min_y(room.top() + 19.0);
    scene.fill(plot, 4.0, theme::BACKGROUND);
    let across = Scale::new(1.0..=scales.steps.max(2) as f64, plot.shrink(3.0).x_range());
    let up = Scale::new(scales.scores.0..=scales.scores.1, plot.bottom() - 3.0..=plot.top() + 3.0);
    scene.text(plot.left_top() + vec2(4.0, 2.0), Align2::LEFT_TOP, brief(scales.scores.1), theme::FIGURE.sized(10.0));
    // Each point is averaged with its neighbours, since every step has other games.
    let at = |step: usize, part: usize| {
        let reach = step.min(column.curve.len() - 1 - step).min(1);
        let near = &column.curve[step - reach..=step + reach];
        pos2(
            across.place(step as f64 + 1.0),
            up.place(near.iter().map(|point| point[part]).sum::<f64>() / near.len() as f64),
        )
    };
    let steps = 0..column.curve.len();
    scene.shapes.push(Shape::Band {
        pairs: steps.clone().map(|step| (at(step, 1), at(step, 2))).collect(),
        fill: colour.faded(0.18),
    });
    scene.line(steps.map(|step| at(step, 0)).collect::<Vec<_>>(), Stroke::new(2.0, colour));
    scene.tip(plot, || {
        format!(
            "The mean over the seeds, step by step, and its 95% interval.\nNow {} ({} to {}).",
            measure(now),
            measure(low),
            measure(high)
        )
    });
}

/// The places of so many columns.
pub fn places(room: Rect, columns: usize) -> Vec<Rect> {
    let width = room.width().min(300.0 * columns as f32);
    split(Rect::from_center_size(room.center(), vec2(width, room.height())), true, 20.0, &vec![1.0; columns])
}
