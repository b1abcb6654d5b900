//! What changes during a run: its settings, and its world.

use std::{collections::HashMap, ops::Deref, sync::Arc};

use serde::{Deserialize, Serialize};

use super::keys::{key, split_key};
use crate::{game::Rules, settings::Value};

/// A setting, or a part of the world, that takes a new value from `step` on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Change {
    pub step: u64,
    pub setting: String,
    pub value: Value,
    /// Whether it was made by hand during the run, and not planned by the preset.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub logged: bool,
    /// The rules that `value` names, written out so that the run does not depend on their file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rules: Option<Rules>,
}

impl Change {
    pub fn new(step: u64, setting: &str, value: Value) -> Self {
        Self { step, setting: setting.into(), value, logged: false, rules: None }
    }

    pub fn of_rules(step: u64, setting: &str, rules: Rules) -> Self {
        Self { rules: Some(rules.clone()), ..Self::new(step, setting, Value::Name(rules.name.clone())) }
    }

    /// Changes that are made together apply in this order, so that rules do not undo a width given with them.
    pub(super) fn precedence(&self) -> u8 {
        match split_key(&self.setting) {
            (_, key::ISLANDS) => 0,
            (island, key::RULES) => 1 + u8::from(island.is_some()),
            (island, _) => 3 + u8::from(island.is_some()),
        }
    }
}

/// A planned change that will not happen, because its setting was set by hand first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cancelled {
    /// The step from which the value set by hand holds.
    pub since: u64,
    pub change: Change,
}

/// Checked changes, in order of step. Every step clones it and looks things up in it, so both are cheap.
#[derive(Clone, Debug, Default)]
pub struct Schedule {
    changes: Arc<[Change]>,
    /// Where each setting's changes are among them.
    places: Arc<HashMap<String, Vec<usize>>>,
}

impl Schedule {
    /// The latest change of each setting up to `step`, in the order in which they apply.
    pub fn in_force(&self, step: u64) -> Vec<&Change> {
        let latest = |places: &Vec<usize>| {
            places[..places.partition_point(|&place| self.changes[place].step <= step)].last().copied()
        };
        let mut places: Vec<usize> = self.places.values().filter_map(latest).collect();
        places.sort_unstable();
        places.into_iter().map(|place| &self.changes[place]).collect()
    }

    /// The changes of one setting, in order.
    pub fn of(&self, setting: &str) -> impl Iterator<Item = &Change> {
        self.places.get(setting).into_iter().flatten().map(|&place| &self.changes[place])
    }

    pub fn retain(&mut self, keep: impl Fn(&Change) -> bool) {
        *self = self.iter().filter(|change| keep(change)).cloned().collect();
    }

    pub fn push(&mut self, change: Change) {
        *self = self.iter().cloned().chain([change]).collect();
    }
}

impl FromIterator<Change> for Schedule {
    fn from_iter<I: IntoIterator<Item = Change>>(changes: I) -> Self {
        let mut changes = Vec::from_iter(changes);
        // Those made by hand keep the order of their making.
        changes.sort_by_key(|change| (change.step, change.logged, if change.logged { 0 } else { change.precedence() }));
        let mut places = HashMap::<String, Vec<usize>>::new();
        for (place, change) in changes.iter().enumerate() {
            places.entry(change.setting.clone()).or_default().push(place);
        }
        Self { changes: changes.into(), places: places.into() }
    }
}

impl Deref for Schedule {
    type Target = [Change];

    fn deref(&self) -> &[Change] {
        &self.changes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Going through the earlier changes for each step would take ten billion turns.
    #[test]
    fn every_step_of_a_long_schedule_has_its_own_value() {
        let change = |step: u64| Change::new(2 * step, "size", Value::Number(step as f64));
        let schedule: Schedule = (1..=100_000).rev().map(change).collect();
        for step in 1..=200_000 {
            let size = schedule.clone().in_force(step).pop().and_then(|change| change.value.number());
            assert_eq!(size.unwrap_or(0.0), (step / 2) as f64);
        }
    }
}
