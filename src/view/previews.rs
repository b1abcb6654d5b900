//! What a slider would do: to mutants, to who has children, and to the ranking.

use super::crowd::{huddle, ring};
use crate::{
    base::{
        names::Choice,
        numbers::{count, measure},
    },
    behaviour::Looks,
    lab::ShownMutant,
    lab::{Fate, MutantBatch},
    scene::face::{Face, Mood},
    scene::{Align2, Colour, Font, Name, Rect, Scale, Scene, Shape, Stroke, Style, Vec2, pos2, split, theme, vec2},
};

const FOOT: f32 = 34.0;

fn colour(fate: Fate) -> Colour {
    [theme::ALERT, theme::NEGATIVE, Colour::hex(0x566178), theme::ACCENT][fate as usize]
}

/// The faces of a `sample` of the mutants, from best to worst, over the shares of all of them.
pub fn draw_mutants(scene: &mut Scene, room: Rect, batch: &MutantBatch, sample: &[ShownMutant], family: u32) {
    let (area, foot) = room.split_top_bottom_at_y(room.bottom() - FOOT);
    let mut pointed = None;
    for (mutant, place) in sample.iter().zip(huddle(area, sample.len(), 40.0)) {
        let fate = batch.fate(mutant.number);
        let mood = [Mood::Lost, Mood::Worried, Mood::Calm, Mood::Glad][fate as usize];
        let (face, mark) = place.split_top_bottom_at_y(place.bottom() - 3.0);
        Face { mood, ..Face::of(Looks { profile: mutant.profile, family }) }.draw(scene, face);
        scene.fill(mark.with_min_y(mark.top() + 1.0).shrink2(vec2(place.width() * 0.2, 0.0)), 1.0, colour(fate));
        if scene.name(Name::Mutant(mutant.number), place) {
            ring(scene, place, theme::TEXT);
            pointed = Some(mutant);
        }
    }
    let rules = ["under 25 %", "from 25 % to 95 %", "from 95 % to 105 %", "over 105 %"];
    for ((&fate, place), rule) in Fate::ALL.iter().zip(split(foot, true, 0.0, &[1.0; 4])).zip(rules) {
        let share = 100.0 * batch.count(fate) as f64 / batch.scores.len().max(1) as f64;
        let share = if share > 0.0 && share < 1.0 { "<1 %".into() } else { format!("{share:.0} %") };
        let ink = if fate == Fate::Alike { theme::QUIET } else { colour(fate) };
        let column = place.with_min_y(place.top() + 5.0).with_max_x(place.right() - 8.0);
        scene.label(column, Align2::LEFT_TOP, &share, Style::new(Font::Mono, 13.0, ink));
        scene.label(column, Align2::LEFT_BOTTOM, fate.name(), theme::QUIET_TEXT);
        scene.tip(place, || {
            format!("Fitness {rule} of the parent's, in the same games.\nIf that is negative, a change counts as a share of its size.")
        });
    }
    let Some(ShownMutant { number, news, .. }) = pointed else { return };
    let [mutant, parent] = [batch.scores[*number], batch.parents_score].map(|score| measure(score.fitness));
    scene.tip =
        Some(format!("{news}\nFitness {mutant}, against its parent's {parent}\nClick to watch them side by side."));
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
    scene.annotate(room, pos2(area.right(), up.place(1.0) - 2.0), Align2::RIGHT_BOTTOM, "one child", theme::QUIET_TEXT);
    for (index, (column, bar)) in columns.iter().zip(&bars).enumerate() {
        scene.tip(*column, || {
            format!("rank {}: {} children on average", count((index * each + 1) as u64), measure(*bar))
        });
    }
    let leader = format!("The leader can expect {:.1} children.", children.first().unwrap_or(&0.0));
    draw_foot(scene, foot, ["best", "worst"], &leader);
}

/// A line for each player, from the place that it has to the place that it would have.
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
    let moved = places.iter().enumerate().filter(|(now, then)| now != *then).count();
    let summary = format!("{moved} of {} would change places.", places.len());
    draw_foot(scene, foot, ["as ranked", "by these settings"], &summary);
}

/// The names of a picture's two ends, and a sentence under them.
fn draw_foot(scene: &mut Scene, foot: Rect, ends: [&str; 2], sentence: &str) {
    let (left, right) = foot.with_min_y(foot.top() + 3.0).split_left_right_at_fraction(0.38);
    scene.label(left, Align2::LEFT_TOP, ends[0], theme::QUIET_TEXT);
    scene.label(right, Align2::RIGHT_TOP, ends[1], theme::QUIET_TEXT);
    scene.label(foot, Align2::LEFT_BOTTOM, sentence, theme::QUIET_TEXT.coloured(theme::TEXT));
}
