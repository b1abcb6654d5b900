//! A class in one picture: everyone's learning curve, and their champions in order.

use crate::{
    base::numbers::counted,
    lab::{Class, Entry},
    scene::{Align2, Chart, Colour, Rect, Scale, Scene, Series, Stroke, chart, face::Face, pos2, split, theme, vec2},
};

const ROW: f32 = 22.0;
/// The best few have a colour of their own, in both halves.
const COLOURED: usize = 3;

pub fn height(class: &Class) -> f32 {
    let rows = if class.rival.is_some() { 0 } else { class.rated().count() };
    (100.0 + ROW * rows as f32).max(380.0)
}

pub fn draw(scene: &mut Scene, room: Rect, class: &Class) {
    let curves = curves(class);
    // A champion is a run's best ever, so a ranking of champions would hide which rival took over.
    if class.rival.is_some() {
        let ended =
            |share: f64| class.rated().filter(|(it, _)| it.curve.last().is_some_and(|end| end[1] == share)).count();
        let note = format!("took over in {}, died out in {} · by {}", ended(100.0), ended(0.0), curves.x_name);
        let inside = scene.card(room, &curves.title, &note);
        return chart::draw(scene, inside, &curves);
    }
    let halves = split(room, true, 10.0, &[0.46, 0.54]);
    let inside = scene.card(halves[0], &curves.title, &format!("by {}", curves.x_name));
    chart::draw(scene, inside, &curves);
    let median = class.median().map(|median| format!("median {}", class.terms.figure(median)));
    let inside = scene.card(halves[1], &format!("Champions: {}", class.terms.unit()), &median.unwrap_or_default());
    draw_ranking(scene, inside, class);
}

fn ink(rank: usize) -> Colour {
    if rank < COLOURED { theme::case(rank) } else { theme::QUIET }
}

fn curves(class: &Class) -> Chart {
    let series = |(rank, (entry, _)): (usize, (&Entry, _))| {
        let (colour, width) =
            if rank < COLOURED && class.rival.is_none() { (ink(rank), 2.0) } else { (theme::QUIET.faded(0.45), 1.2) };
        Series { name: entry.label().into(), colour, width, points: entry.curve.clone() }
    };
    let mut series: Vec<Series> = class.rated().enumerate().map(series).collect();
    series.reverse();
    let runs = counted(series.len() as u64, "run");
    let (title, x_name) = match &class.rival {
        Some(rival) => (format!("% from {rival}, in {runs}"), "generation"),
        None => (format!("Pieces a training game, in {runs}"), "games played"),
    };
    Chart { title, x_name: x_name.into(), series, ..Chart::default() }
}

/// A dot for each result, on the line of its interval, and an upright line for each star.
fn draw_ranking(scene: &mut Scene, room: Rect, class: &Class) {
    let terms = &class.terms;
    let (names, plot) = room.with_min_y(room.top() + 20.0).split_left_right_at_fraction(0.36);
    let (plot, figures) = plot.split_left_right_at_x(plot.right() - 96.0);
    let ends = class.rated().map(|(_, rating)| rating.interval.map_or(rating.result, |(_, high)| high));
    let most = ends.chain(terms.goal.stars.iter().copied()).fold(f64::MIN_POSITIVE, f64::max);
    let scale = Scale::new(0.0..=most * 1.05, plot.x_range());
    for (index, &star) in terms.goal.stars.iter().enumerate() {
        let x = scale.place(star);
        scene.dashes(pos2(x, plot.top()), pos2(x, plot.bottom()), Stroke::new(1.0, theme::GOAL.faded(0.5)));
        scene.annotate(
            room,
            pos2(x, plot.top() - 2.0),
            Align2::CENTER_BOTTOM,
            &"★".repeat(index + 1),
            theme::QUIET_TEXT.coloured(theme::GOAL),
        );
    }
    for (rank, (entry, rating)) in class.rated().enumerate() {
        let y = plot.top() + ROW * (rank as f32 + 0.5);
        let row = |column: Rect| column.with_min_y(y - ROW / 2.0).with_max_y(y + ROW / 2.0);
        if let Some((_, Some(looks))) = entry.champion {
            Face::of(looks)
                .draw(scene, Rect::from_center_size(pos2(names.left() + ROW / 2.0, y), vec2(ROW, ROW) * 0.9));
        }
        let name = row(names).with_min_x(names.left() + ROW + 6.0);
        let style = theme::BODY.coloured(if rank < COLOURED { ink(rank) } else { theme::TEXT });
        scene.label(name, Align2::LEFT_CENTER, &style.fit(entry.label(), name.width() - 6.0), style);
        if let Some((low, high)) = rating.interval {
            scene.line([pos2(scale.place(low), y), pos2(scale.place(high), y)], Stroke::new(2.0, ink(rank).faded(0.6)));
        }
        scene.circle(pos2(scale.place(rating.result), y), 4.0, ink(rank), Stroke::NONE);
        let (figure, stars) = row(figures).split_left_right_at_fraction(0.55);
        scene.label(figure, Align2::RIGHT_CENTER, &terms.figure(rating.result), theme::BODY);
        scene.label(stars, Align2::RIGHT_CENTER, &"★".repeat(rating.stars), theme::QUIET_TEXT.coloured(theme::GOAL));
    }
}
