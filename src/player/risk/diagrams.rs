//! Risks as views. A risk is a natural logarithm; people read it as odds.

use std::f32::consts::LN_10;

use crate::{
    base::{maths, numbers::brief},
    diagram::{Diagram, Thumbnail, Trace, Wells},
    game::{Pose, Rules, Well},
};

/// Moves on the chart of a game.
pub const SPAN: usize = 120;
const DROPS_SHOWN: usize = 6;
/// A thumbnail shows this many rows around the top of the stack.
const ROWS_SHOWN: usize = 10;

/// "1 in 52k".
fn odds(risk: f32) -> String {
    // A hair more, or a round thousand may come out as 999.99 and miss its "k".
    format!("1 in {}", brief(maths::exp(f64::from(1e-4 - risk.min(0.0)))))
}

/// `drops` are safest first. The chosen one is shown, however far down the list.
pub fn drops(rules: &Rules, well: &Well, drops: &[(Pose, f32)], chosen: Pose) -> Diagram {
    let rows = ROWS_SHOWN.min(well.height());
    let floor = (well.top() + 3).min(well.height()).saturating_sub(rows).min(chosen.row.into());
    let rank = drops.iter().position(|(pose, _)| *pose == chosen).unwrap_or(0);
    let shown = drops.iter().take(DROPS_SHOWN - 1).chain(drops.get(rank.max(DROPS_SHOWN - 1)));
    let thumbnail = |&(pose, risk): &(Pose, f32)| Thumbnail {
        rows: well.rows().iter().skip(floor).copied().collect(),
        piece: rules.cells(pose).filter_map(|(x, y)| Some((x, y.checked_sub(floor)?))).collect(),
        caption: odds(risk),
        // Red is ten times as risky as the safest.
        heat: (risk - drops[0].1) / LN_10,
        marked: pose == chosen,
    };
    let offered = rules.drops(well, chosen.piece).count();
    let title = format!("chance of losing soon, for {} of {offered} drops", drops.len().min(DROPS_SHOWN));
    Diagram::Wells(Wells {
        title,
        columns: well.width(),
        rows,
        places: DROPS_SHOWN,
        wells: shown.map(thumbnail).collect(),
    })
}

pub fn over_time(risks: Vec<f32>) -> Diagram {
    let decades = || risks.iter().map(|risk| (risk / LN_10).clamp(-99.0, 0.0));
    // Whole decades, so that the scale seldom moves.
    let lowest = decades().fold(-2.0, f32::min).floor() as i8;
    let highest = (decades().fold(-99.0, f32::max).ceil() as i8).max(lowest + 2);
    let level = |decade: i8| f32::from(decade) * LN_10;
    let levels = (lowest..=highest).map(|decade| (level(decade), odds(level(decade)))).collect();
    Diagram::Trace(Trace { title: format!("over the last {SPAN} pieces"), values: risks, span: SPAN, levels })
}
