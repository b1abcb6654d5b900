//! The settings that change during a run.

use std::{collections::HashMap, ops::Deref, sync::Arc};

use serde::{Deserialize, Serialize};

use crate::settings::{Settings, Value};

/// A setting that takes a new value from `step` on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Change {
    pub step: u64,
    pub setting: String,
    pub value: Value,
    /// Whether it was made by hand during the run, and not planned by the preset.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub logged: bool,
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
    /// Gives `settings` the values that they have in `step`.
    pub fn apply(&self, settings: &mut Settings, step: u64) {
        for places in self.places.values() {
            let due = places.partition_point(|&place| self.changes[place].step <= step);
            if let Some(change) = places[..due].last().map(|&place| &self.changes[place]) {
                settings.set(&change.setting, &change.value).expect("changes are checked as they are logged");
            }
        }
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
        changes.sort_by_key(|change| change.step);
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
    use crate::settings::Setting;

    /// Going through the earlier changes for each step would take ten billion turns.
    #[test]
    fn every_step_of_a_long_schedule_has_its_own_value() {
        const SIZE: Setting<u64> = Setting::count("size", 0, 0, 1_000_000);
        let change = |step: u64| Change {
            step: 2 * step,
            setting: "size".into(),
            value: Value::Number(step as f64),
            logged: true,
        };
        let schedule: Schedule = (1..=100_000).rev().map(change).collect();
        for step in 1..=200_000 {
            let mut settings = Settings::defaults(vec![SIZE.declared()]);
            schedule.clone().apply(&mut settings, step);
            assert_eq!(settings.get(&SIZE), step / 2);
        }
    }
}
