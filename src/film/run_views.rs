//! The views that show a run: a generation's life, the tree, the chart, the sliders. Each is drawn at a `share` of its shot.

use emath::easing::{cubic_in_out, sin_in_out};

use super::{
    framing::{CAPTION, Words},
    lane::Pulse,
};
use crate::{
    base::{names, numbers::count},
    lab::{
        Contest, SliderMove,
        landscape::Landscape,
        lineage::{Genealogy, Place},
    },
    scene::{
        Align2, Chart, Font, Rect, Scene, Shape, Stroke, Style, Vec2, chart,
        generation::{Life, Phase},
        landscape::{self, LandscapeOverlay},
        pos2, theme,
        tree::{TreeLayout, Viewport},
        vec2,
    },
    settings::Value,
};

/// What grows is whole this far into its shot.
const GROWN_AT: f32 = 0.88;

fn growth(share: f32) -> f32 {
    let share = (share / GROWN_AT).min(1.0);
    (share + sin_in_out(share)) / 2.0
}

/// It plays and is ranked. Then its children are born, if there is a `next`.
pub(super) fn generation(
    scene: &mut Scene,
    room: Rect,
    contest: &Contest,
    next: Option<&Contest>,
    share: f32,
) -> Pulse {
    let own_part = if next.is_some() { 0.68 } else { 1.0 };
    let own = Life { contest, parents: None, time: emath::remap_clamp(share, 0.0..=own_part, 0.121..=1.0) };
    let life = next.filter(|_| share > own_part).map_or(own, |next| Life {
        contest: next,
        parents: Some(contest),
        time: emath::remap(share, own_part..=1.0, 0.0..=0.349),
    });
    let (wells, foot) = room.split_top_bottom_at_y(room.bottom() - 20.0);
    life.draw_wells(scene, wells);
    let (headline, _) = life.captions();
    let headline = match life.phase().0 {
        Phase::Play if contest.is_tournament() => headline + ". Numbers are attack.",
        Phase::Play => headline + ". Numbers are lines.",
        _ => headline,
    };
    let style = Style::new(Font::Bold, 15.0, theme::ACCENT).shrunk_to(&headline, foot.width());
    scene.text(foot.center_bottom(), Align2::CENTER_BOTTOM, headline, style);

    // Only the leader is heard to play, or sixty wells would be noise.
    let (mark, _) = own.mark();
    let leader = contest.contestants[0].still(mark);
    let deaths = contest.contestants.iter().filter(|contestant| !contestant.is_alive(mark)).count() as u64;
    Pulse { locks: leader.pieces, lines: leader.lines, deaths }
}

pub(super) fn tree(
    scene: &mut Scene,
    room: Rect,
    tree: &Genealogy,
    (from, to): (u64, u64),
    line: Option<Place>,
    share: f32,
) -> Pulse {
    let (area, foot) = room.split_top_bottom_at_y(room.bottom() - 18.0);
    let viewport = Viewport { steps: (from as f64, to as f64), shares: (0.0, 1.0) };
    let layout = TreeLayout { tree, room: area.shrink(3.0), viewport, fitness: None };
    let reached = from as f64 + (to - from) as f64 * f64::from(growth(share));
    let edge = layout.x(reached);
    scene.clipped(area.with_max_x(edge + 3.0), |scene| {
        layout.draw(scene, line);
        scene.shapes.retain_mut(|shape| match shape {
            Shape::Curve { points, stroke } => {
                stroke.width *= 0.6;
                points[0].x <= edge
            }
            Shape::Circle { centre, .. } => centre.x <= edge + 3.0,
            _ => true,
        });
    });
    let text = format!("generation {}", count(reached as u64));
    let half = theme::FIGURE.sized(12.0).measure(&text).x / 2.0;
    scene.text(
        pos2(edge.clamp(foot.left() + half, foot.right() - half), foot.bottom()),
        Align2::CENTER_BOTTOM,
        text,
        theme::FIGURE.sized(12.0),
    );
    Pulse { locks: reached as u64, ..Pulse::default() }
}

pub(super) fn chart(scene: &mut Scene, room: Rect, chart: &Chart, (from, to): (f64, f64), share: f32) -> Pulse {
    let mut at = room.left_top() + vec2(42.0, 0.0);
    for series in chart.series.iter().filter(|series| !series.name.is_empty()) {
        let style = CAPTION.sized(12.0).coloured(series.colour);
        if at.x + style.measure(&series.name).x < room.right() {
            at.x = scene.text(at, Align2::LEFT_TOP, &series.name, style).right() + 14.0;
        }
    }
    let reached = from + (to - from) * f64::from(growth(share));
    let tip = chart.series.first().and_then(|series| chart::between(&series.points, f64::NEG_INFINITY, reached).pop());
    chart::draw(
        scene,
        room.with_min_y(room.top() + 18.0),
        &Chart { revealed: Some(reached), cursor: tip, ..chart.clone() },
    );
    Pulse { locks: reached as u64, ..Pulse::default() }
}

/// Coarse at first, and then as fine as it was played, while the leaders' path is drawn.
pub(super) fn landscape(
    scene: &mut Scene,
    room: Rect,
    played: &Landscape,
    wanderers: &LandscapeOverlay,
    share: f32,
) -> Pulse {
    let mut map = played.clone();
    map.stride = map.stride.max(8 >> ((share * 7.0) as usize).min(3));
    let walked = (wanderers.path.len() as f32 * growth(share)).ceil() as usize;
    let born = (wanderers.dots.len() as f32 * growth(share)) as usize;
    let so_far =
        LandscapeOverlay { path: wanderers.path[..walked].into(), dots: wanderers.dots[..born].into(), reach: None };
    let area = Rect::from_center_size(room.center(), room.size().min(Vec2::splat(room.size().min_elem() * 1.7)));
    landscape::draw(scene, area, &map, Some(&so_far));
    Pulse { locks: walked as u64, ..Pulse::default() }
}

/// Each move has its turn.
pub(super) fn sliders(scene: &mut Scene, room: Rect, moves: &[(String, SliderMove)], share: f32, time: f64) -> Pulse {
    let turn = (share * moves.len() as f32).min(moves.len() as f32 - 1e-3);
    let (when, SliderMove { setting, old, new, .. }) = &moves[turn as usize];
    let way = cubic_in_out(emath::remap_clamp(turn.fract(), 0.1..=0.75, 0.0..=1.0));
    let width = room.width().min(400.0);
    let mut words = Words::default();
    words.add(when, CAPTION, width, 1);
    words.add(&names::title(setting.name), Style::new(Font::Bold, 22.0, theme::TEXT), width, 2);
    let values = format!("{} → {}", setting.label(old), setting.label(new));
    words.add(&values, Style::new(Font::Mono, 30.0, theme::ACCENT).shrunk_to(&values, width), width, 1);
    let (above, below) = room.split_top_bottom_at_fraction(0.58);
    words.draw(scene, above, Align2::CENTER_BOTTOM, time);

    let place = |value: &Value, end: f32| {
        setting.slider_scale().zip(value.number()).map_or(end, |(scale, number)| scale.share_of(number) as f32)
    };
    let rail = Rect::from_center_size(below.center_top() + vec2(0.0, 32.0), vec2(width - 28.0, 9.0));
    let [start, end] = [place(old, 0.0), place(new, 1.0)].map(|share| rail.lerp_inside(vec2(share, 0.5)));
    let handle = start.lerp(end, way);
    scene.fill(rail, 4.5, theme::LINE);
    scene.fill(rail.with_max_x(handle.x), 4.5, theme::ACCENT);
    scene.circle(start, 12.0, theme::Colour::CLEAR, Stroke::new(1.0, theme::QUIET));
    scene.circle(handle, 13.0, theme::TEXT, Stroke::NONE);
    Pulse { locks: (turn as u64) * 8 + (way * 8.0) as u64, ..Pulse::default() }
}
