//! Settings that the user asks for, by `--set` or in a study.

use std::{fmt, path::Path, str::FromStr};

use super::{
    Cancelled, Change, Experiment,
    keys::{is_about_the_world, key, split_key},
};
use crate::{
    base::{Error, Result, names},
    game::{HEIGHTS, RULES, Rules, WIDTHS},
    learn::garbage,
    settings::{Setting, Settings, Value},
};

/// The keys that change the rules that a run starts with.
const RULE_KEYS: [&str; 3] = [key::RULES, key::WIDTH, key::HEIGHT];

/// `KEY=VALUE`. A value that was typed is a [`Value::Name`] until its setting reads it.
#[derive(Clone, Debug, PartialEq)]
pub struct Assignment {
    pub key: String,
    pub value: Value,
}

impl FromStr for Assignment {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (key, value) = text.split_once('=').ok_or_else(|| Error::Input(format!("`{text}` is not KEY=VALUE")))?;
        Ok(Self { key: key.trim().into(), value: Value::Name(value.trim().into()) })
    }
}

impl fmt::Display for Assignment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}={}", self.key, self.value)
    }
}

impl Assignment {
    pub fn apply_all(assignments: &[Self], settings: &mut Settings) -> Result<()> {
        require_agreement(assignments)?;
        assignments.iter().try_for_each(|Self { key, value }| settings.set(key, value))
    }

    fn changes_rules(&self) -> bool {
        RULE_KEYS.iter().any(|key| names::same(key, &self.key))
    }
}

impl Experiment {
    /// Applies assignments before the run starts, in any order. Each holds for the whole run, whatever the preset had
    /// scheduled. `rules`, `width` and `height` are keys too, and a rules file is looked for in `beside`.
    pub fn assign(&mut self, assignments: &[Assignment], beside: &Path) -> Result<()> {
        require_agreement(assignments)?;
        let given = |key: &str| assignments.iter().find(|it| names::same(&it.key, key)).map(|it| &it.value);
        let rules: Option<Rules> =
            given(key::RULES).map(|name| RULES.find_beside(&name.to_string(), beside)?.parse()).transpose()?;
        if let Some(rules) = &rules {
            self.set_rules(rules.clone())?;
        }
        let size = |key: &'static str, min: u64, max: u64| -> Result<Option<i64>> {
            let checked =
                given(key).map(|value| Setting::count(key, min, min, max).declared().check(value)).transpose()?;
            Ok(checked.and_then(|value| value.number()).map(|number| number as i64))
        };
        let width = size(key::WIDTH, *WIDTHS.start() as u64, *WIDTHS.end() as u64)?;
        let height = size(key::HEIGHT, *HEIGHTS.start() as u64, *HEIGHTS.end() as u64)?;
        self.rules = self.rules.resized(width, height)?;
        let is_assigned = |change: &Change| {
            let is_founding = change.rules.is_some() && split_key(&change.setting).0.is_some();
            given(&change.setting).is_some() || (given(split_key(&change.setting).1).is_some() && !is_founding)
        };
        self.changes.retain(|change| !is_assigned(change));
        self.cancelled.retain(|cancelled| !is_assigned(&cancelled.change));
        let (of_the_world, settings): (Vec<_>, Vec<_>) = (assignments.iter().filter(|it| !it.changes_rules()))
            .partition(|it| is_about_the_world(&it.key, &self.settings));
        settings.iter().try_for_each(|Assignment { key, value }| self.settings.set(key, value))?;
        let mut changes = Vec::new();
        for Assignment { key, value } in of_the_world {
            changes.push(self.change_for(1, key, value, beside)?);
        }
        self.changes = self.changes.iter().chain(&changes).cloned().collect();
        self.give_islands_their_rules()?;
        changes.iter().try_for_each(|change| self.check_island_of(change))?;
        self.forget_lost_islands();

        // What holds for the whole run holds in its later worlds too.
        let in_every_world = |change: &Change| {
            let Some(own) = &change.rules else { return Ok(change.clone()) };
            let is_replaced = split_key(&change.setting).1 == key::RULES && given(&change.setting).is_none();
            let world = rules.as_ref().filter(|_| is_replaced).unwrap_or(own).resized(width, height)?;
            let mut floor = self.settings.clone();
            garbage::adopt(&mut floor, &world)?;
            settings.iter().try_for_each(|Assignment { key, value }| floor.set(key, value))?;
            let world = garbage::applied(&floor, &world);
            Ok(Change { logged: change.logged, ..Change::of_rules(change.step, &change.setting, world) })
        };
        self.changes = self.changes.iter().map(in_every_world).collect::<Result<_>>()?;
        Ok(())
    }

    /// Drops the changes for islands that are no longer there.
    pub(super) fn forget_lost_islands(&mut self) {
        let kept = self.changes.iter().filter(|change| self.check_island_of(change).is_ok());
        self.changes = kept.cloned().collect();
    }

    /// Logs assignments as changes from `step` on, as [`Self::log`] does.
    pub fn assign_from(&mut self, step: u64, assignments: &[Assignment]) -> Result<()> {
        require_agreement(assignments)?;
        // A setting that cannot change may still be given the value that it has.
        let is_as_it_was = |Assignment { key, value }: &&Assignment| {
            let fixed = self.settings.find(key).ok().filter(|(declared, _)| !declared.live);
            fixed.is_some_and(|(declared, old)| declared.check(value).is_ok_and(|value| value == *old))
        };
        let changes = assignments.iter().filter(|assignment| !is_as_it_was(assignment));
        self.log(changes.map(|Assignment { key, value }| Change::new(step, key, value.clone())).collect())
    }

    /// The change that an assignment would be in `step`. A rules file is looked for in `beside`.
    pub fn change_for(&self, step: u64, key: &str, value: &Value, beside: &Path) -> Result<Change> {
        let mut change = Change::new(step, key, value.clone());
        change.standardise(&self.settings, beside).map(|()| change)
    }

    /// Logs changes that are made by hand in one step, in place of later changes of the same things. If one is
    /// refused, none is made.
    pub fn log(&mut self, mut changes: Vec<Change>) -> Result<()> {
        let Some(step) = changes.first().map(|change| change.step) else { return Ok(()) };
        changes.iter_mut().try_for_each(|change| change.standardise(&self.settings, Path::new("")))?;
        changes.iter_mut().for_each(|change| self.keep_order_of_senses(change));
        changes.sort_by_key(Change::precedence);
        let mut changed = self.clone();
        for change in changes {
            changed.check_island_of(&change)?;
            changed.replace_with(Change { logged: true, ..change });
            changed.give_islands_their_rules()?;
        }
        changed.forget_lost_islands();
        changed.check_from(step)?;
        *self = changed;
        Ok(())
    }

    fn replace_with(&mut self, new: Change) {
        let step = new.step;
        // A disaster happens once, so it takes the place of no later one.
        let last = if split_key(&new.setting).1 == key::DISASTER { step } else { u64::MAX };
        let is_replaced = |change: &Change| (step..=last).contains(&change.step) && change.setting == new.setting;
        let planned = self.changes.iter().filter(|change| is_replaced(change) && !change.logged);
        self.cancelled.extend(planned.map(|change| Cancelled { since: step, change: change.clone() }));
        self.changes.retain(|change| !is_replaced(change));

        let mut with = self.clone();
        with.changes.push(new.clone());
        let conditions = |experiment: &Self| {
            let mut islands = experiment.islands_at(step);
            islands.iter_mut().for_each(|island| island.world.since = 0);
            (islands, experiment.luck_at(step))
        };
        let is_taken_back = last == step && new.value.number() == Some(0.0);
        // The length of seasons may be set before they begin. A world that cannot be played is kept, to be refused.
        let is_kept = split_key(&new.setting).1 == key::SEASON_LENGTH || with.check_from(step).is_err();
        if !is_taken_back && (is_kept || conditions(&with) != conditions(self)) {
            *self = with;
        }
    }

    /// As [`Self::assign_from`], for one setting.
    pub fn change(&mut self, step: u64, setting: &str, value: &Value) -> Result<()> {
        self.assign_from(step, &[Assignment { key: setting.into(), value: value.clone() }])
    }
}

fn require_agreement(assignments: &[Assignment]) -> Result<()> {
    for (index, Assignment { key, value }) in assignments.iter().enumerate() {
        let earlier = assignments[..index].iter().find(|other| names::same(&other.key, key) && other.value != *value);
        if let Some(earlier) = earlier {
            return Err(Error::Input(format!("{key} is set twice, to {} and to {value}", earlier.value)));
        }
    }
    Ok(())
}
