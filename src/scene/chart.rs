//! Charts as shapes.

use emath::remap;

use super::{
    Align2, Chart, Flag, Legend, Name, Pos2, Rect, Scene, Shape, Stroke, Style, pos2,
    scale::{range, round_numbers},
    theme, vec2,
};
use crate::base::numbers::{brief, count, measure};

const MOST_CAPTIONS: usize = 6;

/// A card with the chart's title, legend and plot.
pub fn draw_card(scene: &mut Scene, rect: Rect, chart: &Chart) {
    let note = format!("by {}{}", chart.x_name, if chart.log { " · log" } else { "" });
    let room = scene.card(rect, &chart.title, &note);
    let style = theme::QUIET_TEXT;
    let beside = theme::HEADING.measure(&chart.title).x + 22.0..=room.width() - style.measure(&note).x - 16.0;
    let line = Rect::from_x_y_ranges(beside, -30.0..=-12.0).translate(room.min.to_vec2());
    let legend = Legend::new(scene, chart.legend(), style, vec2(room.width(), room.height() * 0.3));
    if legend.width() <= line.width() && legend.height() <= line.height() {
        legend.draw(scene, line, Align2::LEFT_CENTER);
        draw(scene, room, chart);
    } else {
        draw_with_legend(scene, room, chart);
    }
}

/// The names of the series, above the plot.
pub fn draw_with_legend(scene: &mut Scene, room: Rect, chart: &Chart) {
    let head = room.with_min_x(plot_area(room).left());
    let legend = Legend::new(scene, chart.legend(), theme::QUIET_TEXT, head.size() * vec2(1.0, 0.3));
    legend.draw(scene, head, Align2::LEFT_TOP);
    draw(scene, room.with_min_y(room.top() + legend.height()), chart);
}

/// The part of `room` that the axes' numbers leave for the data.
pub fn plot_area(room: Rect) -> Rect {
    Rect::from_min_max(room.min + vec2(42.0, 6.0), room.max - vec2(12.0, 20.0))
}

pub fn draw(scene: &mut Scene, room: Rect, chart: &Chart) {
    let plot = plot_area(room);
    if !plot.is_positive() {
        return;
    }
    scene.name(Name::Chart, room);
    let [across, up] = chart.scales(plot);
    let (left, right) = across.values.clone().into_inner();
    let (low, high) = up.values.clone().into_inner();
    let place = |[x, y]: [f64; 2]| pos2(across.place(x), up.place(y));
    for height in chart.ticks(low, high, up.room_for(28.0).clamp(2.5, 10.0)) {
        let at = place([left, height]);
        scene.line([at, pos2(plot.right(), at.y)], Stroke::new(1.0, theme::LINE));
        scene.annotate(room, at - vec2(8.0, 0.0), Align2::RIGHT_CENTER, &brief(chart.value(height)), theme::FIGURE);
    }
    for x in round_numbers(left, right, across.room_for(70.0).max(2.0).min((right - left).max(1.0))) {
        let text = if chart.zoom.is_some() { measure(x) } else { brief(x) };
        scene.annotate(room, place([x, low]) + vec2(0.0, 6.0), Align2::CENTER_TOP, &text, theme::FIGURE);
    }

    let end = chart.revealed.unwrap_or(right);
    for (fill, band) in &chart.bands {
        let pairs = between(band, left, end).into_iter().map(|[x, low, high]| (place([x, low]), place([x, high])));
        scene.shapes.push(Shape::Band { pairs: pairs.collect(), fill: *fill });
    }
    let mut curves = Vec::new();
    for series in chart.series.iter().rev() {
        let points: Vec<Pos2> = between(&series.points, left, end).into_iter().map(place).collect();
        match points[..] {
            [] => {}
            [only] => scene.circle(only, series.width + 1.0, series.colour, Stroke::NONE),
            _ => scene.line(&points[..], Stroke::new(series.width, series.colour)),
        }
        curves.push(points);
    }
    let marks = chart
        .marks
        .iter()
        .filter(|(x, _)| (left..=end).contains(x))
        .map(|(x, caption)| (place([*x, low]).x, caption.as_str()));
    if let Some((level, name)) = &chart.level {
        draw_level(scene, plot, place([left, *level]).y, name);
    }
    draw_marks(scene, plot, &curves, marks);
    if let Some(cursor) = chart.cursor.filter(|[x, _]| (left..=right).contains(x)) {
        scene.circle(place(cursor), 5.0, theme::ACCENT, Stroke::new(1.5, theme::PANEL));
    }
    let on_view = |flag: &&Flag| (left..=end.min(right)).contains(&flag.at[0]);
    let flags: Vec<_> = chart.flags.iter().filter(on_view).map(|flag| (place(flag.at), flag)).collect();
    draw_flags(scene, plot.with_min_y(room.top()), &flags);
}

/// A label goes near its dot, wherever it touches no other text and no dot that has a label.
fn draw_flags(scene: &mut Scene, plot: Rect, flags: &[(Pos2, &Flag)]) {
    const RADIUS: f32 = 3.5;
    let (labelled, plain): (Vec<_>, Vec<_>) = flags.iter().copied().partition(|(_, flag)| flag.label.is_some());
    for &(at, flag) in plain.iter().chain(&labelled) {
        let (radius, colour) = if flag.label.is_some() { (RADIUS, theme::GOAL) } else { (2.0, theme::TEXT) };
        scene.name(Name::Flag(flag.id), Rect::from_center_size(at, vec2(10.0, 10.0)));
        if let Some(text) = &flag.label {
            let style = scene.legible(theme::QUIET_TEXT.sized(11.0).coloured(colour));
            let size = style.measure(text) + vec2(6.0, 1.0);
            let left = (at.x - size.x / 2.0).min(plot.right() - size.x).max(plot.left());
            let upright =
                [-1.0, -2.0, 1.0].map(|line: f32| pos2(left, at.y + line.signum() * 4.0 + (line - 0.5) * size.y));
            // Early dots crowd up a steep curve, which leaves room on its right.
            let beside = [10.0, 24.0].map(|gap| at + vec2(gap, -size.y / 2.0));
            let mut places = upright.into_iter().chain(beside).map(|corner| Rect::from_min_size(corner, size));
            let misses_dots = |place: &Rect| labelled.iter().all(|(dot, _)| !place.expand(RADIUS).contains(*dot));
            if let Some(label) = places.find(|place| is_free(scene, plot, *place) && misses_dots(place)) {
                scene.line([at, label.clamp(at)], Stroke::new(1.0, colour.faded(0.35)));
                draw_caption(scene, label, text, style);
                scene.name(Name::Flag(flag.id), label);
            }
        }
        scene.circle(at, radius, colour, Stroke::NONE);
    }
}

fn is_free(scene: &Scene, plot: Rect, place: Rect) -> bool {
    plot.expand(0.1).contains_rect(place) && scene.is_clear(place.expand2(vec2(4.0, 0.0)))
}

fn draw_caption(scene: &mut Scene, place: Rect, text: &str, style: Style) {
    scene.fill(place, 3.0, theme::PANEL.faded(0.8));
    scene.text(place.center(), Align2::CENTER_CENTER, text, style);
}

/// Upright lines at the given x. The newest get captions, as far as there is room, where they hide least.
fn draw_marks<'a>(
    scene: &mut Scene,
    plot: Rect,
    curves: &[Vec<Pos2>],
    marks: impl DoubleEndedIterator<Item = (f32, &'a str)>,
) {
    let style = scene.legible(theme::QUIET_TEXT.coloured(theme::NEGATIVE));
    let mut captions = 0;
    for (x, caption) in marks.rev().take(40) {
        scene.dashes(pos2(x, plot.top()), pos2(x, plot.bottom()), Stroke::new(1.0, theme::NEGATIVE.faded(0.8)));
        scene.tip(Rect::from_x_y_ranges(x - 4.0..=x + 4.0, plot.y_range()), || caption.into());
        if caption.is_empty() || captions == MOST_CAPTIONS {
            continue;
        }
        let size = style.measure(caption) + vec2(8.0, 2.0);
        let left = if x + 4.0 + size.x <= plot.right() { x + 4.0 } else { x - 4.0 - size.x };
        let places = (1..=12u8)
            .map(|line| Rect::from_min_size(pos2(left, plot.bottom() - 6.0 - f32::from(line) * (size.y + 2.0)), size));
        let hidden = |place: &Rect| curves.iter().map(|curve| length_behind(curve, *place)).sum::<f32>() as u32;
        if let Some(place) = places.filter(|place| is_free(scene, plot, *place)).min_by_key(hidden) {
            captions += 1;
            draw_caption(scene, place, caption, style);
        }
    }
}

/// Roughly how wide a stretch of a curve, which runs from left to right, lies in `area`.
fn length_behind(curve: &[Pos2], area: Rect) -> f32 {
    let first = curve.partition_point(|point| point.x < area.left()).saturating_sub(1);
    let near = curve[first..].windows(2).take_while(|ends| ends[0].x <= area.right());
    let parts = near.map(|ends| Rect::from_points(ends).expand2(vec2(0.0, 1.0)).intersect(area));
    parts.filter(Rect::is_positive).map(|part| part.width()).sum()
}

fn draw_level(scene: &mut Scene, plot: Rect, y: f32, name: &str) {
    scene.dashes(pos2(plot.left(), y), pos2(plot.right(), y), Stroke::new(1.0, theme::GOAL));
    // The name goes under the line if the line is at the very top.
    for (offset, align) in [(-3.0, Align2::LEFT_BOTTOM), (3.0, Align2::LEFT_TOP)] {
        let at = pos2(plot.left() + 6.0, y + offset);
        if scene.annotate(plot, at, align, name, theme::QUIET_TEXT.coloured(theme::GOAL)).is_some() {
            return;
        }
    }
}

/// The part of a line from x = `start` to x = `end`, cut where it crosses them.
pub fn between<const N: usize>(points: &[[f64; N]], start: f64, end: f64) -> Vec<[f64; N]> {
    let first = points.partition_point(|point| point[0] < start);
    let past = points.partition_point(|point| point[0] <= end);
    let crossing = |next: usize, x: f64| {
        let from = points.get(next.checked_sub(1)?)?;
        let to = points.get(next)?;
        Some(std::array::from_fn(|index| remap(x, from[0]..=to[0], from[index]..=to[index])))
    };
    crossing(first, start)
        .into_iter()
        .chain(points[first..past.max(first)].iter().copied())
        .chain(crossing(past, end))
        .collect()
}

/// How one step's scores are spread, or their one value. The bar that holds `marked` is lit.
pub fn draw_histogram(scene: &mut Scene, room: Rect, histogram: &Histogram, marked: Option<f64>) {
    if histogram.low == histogram.high {
        let text = measure(histogram.low);
        let style = theme::FIGURE.sized(34.0).coloured(theme::ACCENT);
        scene.label(room, Align2::CENTER_CENTER, &text, style);
        return;
    }
    let plot = room.with_max_y(room.bottom() - 20.0);
    let width = plot.width() / Histogram::BINS as f32;
    let tallest = histogram.counts.iter().copied().max().unwrap_or(1).max(1);
    for (bin, &number) in histogram.counts.iter().enumerate() {
        let slot = Rect::from_min_size(plot.min + vec2(width * bin as f32, 0.0), vec2(width - 3.0, plot.height()));
        let height = if number == 0 { 0.0 } else { (plot.height() * number as f32 / tallest as f32).max(3.0) };
        let lit = marked
            .is_some_and(|marked| (histogram.low..=histogram.high).contains(&marked) && histogram.bin(marked) == bin);
        scene.fill(slot.with_min_y(slot.bottom() - height), 2.5, if lit { theme::ACCENT } else { theme::POSITIVE });
        let edge =
            |bin: usize| measure(emath::lerp(histogram.low..=histogram.high, bin as f64 / Histogram::BINS as f64));
        scene.tip(slot, || format!("{} from {} to {}", count(number), edge(bin), edge(bin + 1)));
    }
    scene.annotate(room, room.left_bottom(), Align2::LEFT_BOTTOM, &brief(histogram.low), theme::FIGURE);
    scene.annotate(room, room.right_bottom(), Align2::RIGHT_BOTTOM, &brief(histogram.high), theme::FIGURE);
}

#[derive(Clone, Debug, PartialEq)]
pub struct Histogram {
    low: f64,
    high: f64,
    counts: [u64; Self::BINS],
}

impl Histogram {
    const BINS: usize = 14;

    pub fn of(scores: &[f64]) -> Self {
        let (low, high) = range(scores.iter().copied());
        let mut histogram = Self { low, high, counts: [0; Self::BINS] };
        scores.iter().for_each(|&score| histogram.counts[histogram.bin(score)] += 1);
        histogram
    }

    fn bin(&self, score: f64) -> usize {
        (((score - self.low) / (self.high - self.low) * Self::BINS as f64) as usize).min(Self::BINS - 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_caption_keeps_clear_of_the_curves() {
        let plot = Rect::from_min_max(pos2(0.0, 0.0), pos2(400.0, 120.0));
        for y in (0..120u8).step_by(5).map(f32::from) {
            let mut scene = Scene::default();
            draw_marks(&mut scene, plot, &[vec![pos2(0.0, y), pos2(400.0, y)]], [(50.0, "rate")].into_iter());
            let Some(Shape::Text { at, .. }) = scene.shapes.last() else { panic!("no caption") };
            assert!((at.y - y).abs() > 8.0, "{y}");
        }
    }

    #[test]
    fn the_labels_of_crowded_flags_keep_clear_of_their_dots() {
        let flag = Flag { id: 0, at: [0.0; 2], label: Some("makes fewer holes".into()) };
        let flags: Vec<_> = (0..20u8).map(f32::from).map(|n| (pos2(10.0 + 2.0 * n, 110.0 - 5.0 * n), &flag)).collect();
        let mut scene = Scene::default();
        draw_flags(&mut scene, Rect::from_min_max(pos2(0.0, 0.0), pos2(400.0, 120.0)), &flags);
        let backing = |shape: &Shape| if let Shape::Box { rect, .. } = shape { Some(*rect) } else { None };
        let labels: Vec<Rect> = scene.shapes.iter().filter_map(backing).collect();
        assert!(labels.len() >= 4, "{labels:?}");
        assert!(labels.iter().all(|label| flags.iter().all(|(dot, _)| label.distance_to_pos(*dot) > 3.0)));
    }
}
