//! The story of the run on view and the habits of its leaders, worked out only while a panel shows them.

use std::{
    cell::Cell,
    collections::HashMap,
    sync::{Arc, Mutex},
};

use crate::{
    base::{Result, Stop, lock},
    behaviour::{Habits, Looks, Profile},
    lab::{Leader, StoryLine, TrainerStatus, lineage::Place},
    window::jobs::Latest,
};

const MOST_LINES: usize = 200;

type Lines = Vec<(StoryLine, Option<Looks>)>;
type Names = Vec<(Place, String)>;

#[derive(Default)]
pub struct Story {
    /// Set by the panel in each frame that shows it: the last step that may be told.
    pub wanted: Cell<Option<u64>>,
    /// By the number of milestones that may be told. A line has no face if its player is too large to have been kept.
    pub lines: Latest<(usize, Names), Lines>,
    /// By the newest step.
    pub habits: Latest<u64, Vec<(u64, Profile)>>,
    profiles: Arc<Mutex<HashMap<Place, Profile>>>,
}

impl Story {
    pub fn advance(&mut self, run: &TrainerStatus, charts_habits: bool) -> Result<()> {
        self.lines.poll()?;
        self.habits.poll()?;
        if let Some(last) = self.wanted.take().filter(|_| !self.lines.is_busy()) {
            let milestones = &run.lineage.tree.milestones;
            let told = milestones.len() - milestones.iter().rev().take_while(|it| it.step > last).count();
            let (status, profiles) = (run.clone(), self.profiles.clone());
            self.lines.ask((told, run.record.experiment.names.clone()), move |stop| {
                let lines = status.record.story(&status.lineage.tree, last, MOST_LINES).into_iter();
                lines.map(|line| looks(&status, &line, &mut lock(&profiles), stop).map(|looks| (line, looks))).collect()
            });
        }
        if charts_habits && !self.habits.is_busy() {
            let record = run.record.clone();
            self.habits.ask(record.progress.step, move |stop| {
                let profile = |leader: &Leader| Habits::of(&leader.individual.player, &record.experiment.rules, stop);
                record
                    .progress
                    .leaders
                    .all()
                    .iter()
                    .map(|leader| Ok((leader.step, profile(leader)?.profile())))
                    .collect()
            });
        }
        Ok(())
    }
}

fn looks(
    run: &TrainerStatus,
    line: &StoryLine,
    known: &mut HashMap<Place, Profile>,
    stop: &Stop,
) -> Result<Option<Looks>> {
    let TrainerStatus { record, lineage, .. } = run;
    let place = record.subject(&lineage.tree, &line.milestone);
    known.extend(line.milestone.discovery.map(|discovery| (place, discovery.profile)));
    if !known.contains_key(&place)
        && let Ok(Some(shown)) = lineage.stored_individual(record, place)
    {
        known.insert(place, Habits::of(&shown.individual.player, &record.experiment.rules, stop)?.profile());
    }
    Ok(known.get(&place).map(|&profile| Looks { profile, family: record.identity(&lineage.tree, place).family }))
}
