//! Taking back what was done by hand, and starting again from where it has led.

use super::{
    Change, Experiment, Island, key,
    keys::{is_about_the_world, split_key},
};
use crate::{
    base::Result,
    learn::garbage,
    settings::{Settings, Value},
};

/// The last thing that was done to a run by hand.
#[derive(Clone)]
pub struct Edit {
    pub step: u64,
    /// A few words, such as "mutation rate 5 %".
    pub what: String,
    /// `None` for the release of a rival.
    setting: Option<String>,
}

impl Experiment {
    /// Of those that hold in `step` or before.
    pub fn last_edit(&self, step: u64) -> Option<Edit> {
        let change = self.changes.iter().rfind(|change| change.logged && change.step <= step);
        let released = self.chosen_parents.iter().filter(|it| it.step <= step && !it.is_founder());
        let release = released.filter_map(|it| Some((it.step, it.rival.as_ref()?))).next_back();
        if let Some((step, rival)) = release.filter(|(step, _)| change.is_none_or(|change| change.step <= *step)) {
            return Some(Edit { step, what: format!("the release of {}", rival.name), setting: None });
        }
        let change @ Change { step, setting, value, .. } = change?;
        let what = match split_key(setting).1 {
            _ if change.is_of_design() => "the change of design".into(),
            name if let Ok((declared, _)) = self.settings.find(name) => {
                format!("{} {}", declared.title().to_lowercase(), declared.show(value))
            }
            key::ISLANDS => "the change of islands".into(),
            key::DISASTER => "the disaster".into(),
            key::SEED => "the new luck".into(),
            key::SEASON_RULES | key::SEASON_LENGTH => "the change of seasons".into(),
            _ => "the change of world".into(),
        };
        Some(Edit { step: *step, what, setting: Some(setting.clone()) })
    }

    pub fn first_edit_after(&self, step: u64) -> Option<u64> {
        let changes = self.changes.iter().filter(|change| change.logged).map(|change| change.step);
        changes.chain(self.chosen_parents.iter().map(|chosen| chosen.step)).filter(|later| *later > step).min()
    }

    /// What it had cancelled of the plan is planned again.
    pub fn undo(&mut self, Edit { step, setting, .. }: &Edit) -> Result<()> {
        let Some(setting) = setting else {
            let last = self.chosen_parents.iter().rposition(|it| it.step == *step && it.rival.is_some());
            last.into_iter().for_each(|last| _ = self.chosen_parents.remove(last));
            return Ok(());
        };
        let is_undone = |change: &&Change| change.setting == *setting && change.step >= *step;
        let mut undone = self.clone();
        undone.undo_edits_after(step - 1);
        let others = self.changes.iter().filter(|change| !is_undone(change));
        let changes = others.chain(undone.changes.iter().filter(is_undone)).cloned().collect();
        undone = Self { changes, ..self.clone() };
        undone.forget_lost_islands();
        undone.check_from(*step).map(|()| *self = undone)
    }

    /// Whether its world or its islands were changed by hand, up to `step`.
    pub fn has_edited_world(&self, step: u64) -> bool {
        self.changes.iter().any(|it| it.logged && it.step <= step && is_about_the_world(&it.setting, &self.settings))
    }

    /// Has it start on these islands as they are, in place of all its changes of world.
    pub fn start_on(&mut self, islands: &[Island], shared: &Settings) -> Result<()> {
        let settings = self.settings.clone();
        self.changes.retain(|change| !is_about_the_world(&change.setting, &settings));
        self.cancelled.retain(|cancelled| !is_about_the_world(&cancelled.change.setting, &settings));
        let names: Vec<_> = islands.iter().map(|island| Value::Name(island.name.clone())).collect();
        let mut changes = Vec::from_iter((names.len() > 1).then(|| Change::new(1, key::ISLANDS, Value::List(names))));
        for island in islands {
            let mut home = island.played();
            if let Some(seasons) = &island.seasons {
                let away = if seasons.is_away {
                    std::mem::replace(&mut home, seasons.next.clone())
                } else {
                    seasons.next.clone()
                };
                changes.push(Change::of_rules(1, &island.key(key::SEASON_RULES), away));
                changes.push(Change::new(1, &island.key(key::SEASON_LENGTH), Value::Number(seasons.length as f64)));
            }
            if island.id() == 0 {
                self.set_rules(home)?;
                continue;
            }
            changes.push(Change::of_rules(1, &island.key(key::RULES), home));
            let own = island.settings.iter().zip(shared.iter()).filter(|(own, shared)| own != shared);
            let own = own.filter(|((declared, _), _)| !garbage::SETTINGS.contains(declared));
            changes.extend(own.map(|((declared, value), _)| Change::new(1, &island.key(declared.name), value.clone())));
        }
        self.changes = self.changes.iter().cloned().chain(changes).collect();
        Ok(())
    }
}
