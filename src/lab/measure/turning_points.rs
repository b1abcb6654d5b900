//! The few players on the way to the champion in whom its habits first showed.

use std::sync::Arc;

use super::Descent;
use crate::{
    base::{Result, Stop, numbers::spread},
    behaviour::{HabitChange, Habits},
    lab::{
        history::{Discovery, Lineage, Place},
        run::RunRecord,
    },
    player::Player,
};

const MOST_CHANGES: usize = 4;
/// So many are looked at, evenly along the way. Fewer are of players that are slow to measure.
const MOST_LOOKED_AT: usize = 128;
const MOST_HEAVY_LOOKED_AT: usize = 10;
const LIGHT_GENES: usize = 200;

#[derive(Clone, Copy)]
pub struct TurningPoint {
    /// `None` for the champion.
    pub place: Option<Place>,
    /// Since the turning point before it. The first has none, and the champion may have none.
    pub change: Option<HabitChange>,
}

/// From the first ancestor to the champion, with at most one for each habit, and only for habits that the champion
/// has kept. Where a run has no line of descent, its leaders stand in.
pub fn turning_points(record: &RunRecord, lineage: &Lineage, stop: &Stop) -> Result<Vec<TurningPoint>> {
    let Some(champion) = &record.progress.champion else { return Ok(Vec::new()) };
    let descent = Descent::of(record, lineage, false, stop)?;
    let mut way: Vec<(Option<Place>, &Arc<dyn Player>)> = if descent.is_complete() && descent.ancestors.len() > 1 {
        let ancestors = &descent.ancestors[..descent.ancestors.len() - 1];
        ancestors.iter().filter_map(|it| Some((Some(it.place), it.player.as_ref()?))).collect()
    } else {
        let leaders = record.progress.leaders.all().iter().filter(|leader| leader.step < champion.step);
        leaders.map(|it| (Some(Place { step: it.step, rank: 0 }), &it.individual.player)).collect()
    };
    way.push((None, &champion.individual.player));

    let habits = |player| Habits::of(player, &record.experiment.rules, stop);
    let is_light = (1..=LIGHT_GENES).contains(&champion.individual.player.genes().len());
    let mut last = habits(way[0].1)?;
    let kept = habits(&champion.individual.player)?.changes_from(&last);
    let mut points = vec![TurningPoint { place: way[0].0, change: None }];
    for index in spread(way.len(), if is_light { MOST_LOOKED_AT } else { MOST_HEAVY_LOOKED_AT }).skip(1) {
        let (place, own) = (way[index].0, habits(way[index].1)?);
        let is_news = |change: &HabitChange| {
            let rise = |it: &HabitChange| (it.feature, it.after > it.before);
            change.is_learned()
                && (change.is_a_new_way() || own.distance_from(&last, change.feature) >= Discovery::SMALLEST_CHANGE)
                && kept.iter().any(|it| rise(it) == rise(change))
                && points.iter().filter_map(|it| it.change).all(|told| told.feature != change.feature)
        };
        let change = own.changes_from(&last).into_iter().find(is_news).filter(|_| points.len() <= MOST_CHANGES);
        if change.is_some() || place.is_none() {
            points.push(TurningPoint { place, change });
            last = own;
        }
    }
    Ok(points)
}
