//! What a slider would do: to mutants, to who has children, and to the ranking.

use super::{Align2, Colour, Font, Rect, Scale, Scene, Shape, Stroke, Style, Vec2, pos2, split, theme, vec2};
use crate::{
    base::{
        names::Choice,
        numbers::{count, measure},
    },
    lab::{Fate, MutantBatch},
};

const FOOT: f32 = 34.0;

fn colour(fate: Fate) -> Colour {
    [theme::ALERT, theme::NEGATIVE, Colour::hex(0x566178), theme::ACCENT][fate as usize]
}

/// A dot for each, from worst to best. Returns the number of the one under the pointer.
pub fn draw_mutants(scene: &mut Scene, room: Rect, brood: &MutantBatch) -> Option<usize> {
    let (area, foot) = room.split_top_bottom_at_y(room.bottom() - FOOT);
    let rows = (brood.size as f32 / area.aspect_ratio()).sqrt().round().clamp(1.0, brood.size as f32) as usize;
    let pitch = area.size() / vec2(brood.size.div_ceil(rows) as f32, rows as f32);
    let mut order: Vec<usize> = (0..brood.scores.len()).collect();
    order.sort_by(|&a, &b| brood.scores[a].fitness.total_cmp(&brood.scores[b].fitness));
    let mut pointed = None;
    for place in 0..brood.size {
        let cell = Rect::from_min_size(area.min + vec2((place / rows) as f32, (place % rows) as f32) * pitch, pitch);
        let number = order.get(place).copied();
        let lit = number.filter(|_| scene.hovers(cell));
        let fill = number.map_or(theme::BACKGROUND, |number| colour(brood.fate(number)));
        scene.circle(
            cell.center(),
            pitch.min_elem() * 0.42,
            if lit.is_some() { theme::TEXT } else { fill },
            Stroke::NONE,
        );
        pointed = pointed.or(lit);
    }
    let rules = ["under 25 %", "from 25 % to 95 %", "from 95 % to 105 %", "over 105 %"];
    for ((&fate, place), rule) in Fate::ALL.iter().zip(split(foot, true, 0.0, &[1.0; 4])).zip(rules) {
        let share = format!("{:.0} %", 100.0 * brood.count(fate) as f64 / brood.scores.len().max(1) as f64);
        let ink = if fate == Fate::Alike { theme::QUIET } else { colour(fate) };
        scene.text(place.left_top() + vec2(0.0, 4.0), Align2::LEFT_TOP, share, Style::new(Font::Mono, 13.0, ink));
        scene.text(place.left_bottom(), Align2::LEFT_BOTTOM, fate.name(), theme::QUIET_TEXT);
        scene.tip(place, || {
            format!("Fitness {rule} of the parent's, in the same games.\nIf that is negative, a change counts as a share of its size.")
        });
    }
    let number = pointed?;
    let [mutant, parent] = [brood.scores[number], brood.parents_score].map(|score| measure(score.fitness));
    scene.tip = Some(format!("fitness {mutant}, against its parent's {parent}\nClick to watch them side by side."));
    pointed
}

/// A bar for each rank, or for each run of ranks if they are many.
pub fn draw_children(scene: &mut Scene, room: Rect, children: &[f64]) {
    let (area, foot) = room.split_top_bottom_at_y(room.bottom() - FOOT);
    let each = children.len().div_ceil(60).max(1);
    let bars: Vec<f64> = children.chunks(each).map(|run| run.iter().sum::<f64>() / run.len() as f64).collect();
    let most = bars.iter().copied().fold(0.0, f64::max);
    let up = Scale::new(0.0..=most.max(4.0), area.bottom()..=area.top());
    let columns = split(area, true, 0.0, &vec![1.0; bars.len()]);
    let tiles = columns
        .iter()
        .zip(&bars)
        .map(|(column, &bar)| (column.with_min_y(up.place(bar)).shrink2(vec2(0.4, 0.0)), theme::ACCENT));
    scene.shapes.push(Shape::Tiles(tiles.collect()));
    scene.dashes(pos2(area.left(), up.place(1.0)), pos2(area.right(), up.place(1.0)), Stroke::new(1.0, theme::QUIET));
    scene.text(pos2(area.right(), up.place(1.0) - 2.0), Align2::RIGHT_BOTTOM, "one child", theme::QUIET_TEXT);
    for (index, (column, bar)) in columns.iter().zip(&bars).enumerate() {
        scene.tip(*column, || {
            format!("rank {}: {} children on average", count((index * each + 1) as u64), measure(*bar))
        });
    }
    scene.text(foot.left_top() + vec2(0.0, 2.0), Align2::LEFT_TOP, "best", theme::QUIET_TEXT);
    scene.text(foot.right_top() + vec2(0.0, 2.0), Align2::RIGHT_TOP, "worst", theme::QUIET_TEXT);
    let leader = format!("The leader can expect {:.1} children.", children.first().unwrap_or(&0.0));
    scene.text(foot.left_bottom(), Align2::LEFT_BOTTOM, leader, theme::QUIET_TEXT.coloured(theme::TEXT));
}

/// A line for each, from the place that it has to the place that it would have.
pub fn draw_ranking(scene: &mut Scene, room: Rect, places: &[usize]) {
    let (area, foot) = room.split_top_bottom_at_y(room.bottom() - FOOT);
    let area = area.shrink2(Vec2::splat(3.0));
    let down = Scale::new(0.0..=(places.len() - 1).max(1) as f64, area.y_range());
    for (now, &then) in places.iter().enumerate().rev() {
        let stroke = match then.cmp(&now) {
            _ if then == 0 => Stroke::new(2.0, theme::ACCENT),
            std::cmp::Ordering::Less => Stroke::new(1.0, theme::POSITIVE.faded(0.7)),
            std::cmp::Ordering::Equal => Stroke::new(1.0, theme::LINE),
            std::cmp::Ordering::Greater => Stroke::new(1.0, theme::NEGATIVE.faded(0.7)),
        };
        scene.line([pos2(area.left(), down.place(now as f64)), pos2(area.right(), down.place(then as f64))], stroke);
    }
    scene.text(foot.left_top() + vec2(0.0, 2.0), Align2::LEFT_TOP, "as ranked", theme::QUIET_TEXT);
    scene.text(foot.right_top() + vec2(0.0, 2.0), Align2::RIGHT_TOP, "by these settings", theme::QUIET_TEXT);
    let moved = places.iter().enumerate().filter(|(now, then)| now != *then).count();
    let summary = format!("{moved} of {} would change places.", places.len());
    scene.text(foot.left_bottom(), Align2::LEFT_BOTTOM, summary, theme::QUIET_TEXT.coloured(theme::TEXT));
}
