//! Settings that the user asks for, by `--set` or in a study.

use std::{fmt, path::Path, str::FromStr};

use super::{Cancelled, Change, Experiment, experiment::needs_restart};
use crate::{
    base::{Error, Result, names},
    game::{HEIGHTS, RULES, WIDTHS},
    require,
    settings::{Setting, Settings, Value},
};

/// The keys that are not settings, and change the rules.
const RULE_KEYS: [&str; 3] = ["rules", "width", "height"];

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
        if let Some(name) = given("rules") {
            self.set_rules(RULES.find_beside(&name.to_string(), beside)?.parse()?)?;
        }
        let size = |key: &'static str, min: u64, max: u64| -> Result<Option<i64>> {
            let checked =
                given(key).map(|value| Setting::count(key, min, min, max).declared().check(value)).transpose()?;
            Ok(checked.and_then(|value| value.number()).map(|number| number as i64))
        };
        let width = size("width", *WIDTHS.start() as u64, *WIDTHS.end() as u64)?;
        let height = size("height", *HEIGHTS.start() as u64, *HEIGHTS.end() as u64)?;
        self.rules = self.rules.resized(width, height)?;
        for Assignment { key, value } in assignments.iter().filter(|assignment| !assignment.changes_rules()) {
            self.settings.set(key, value)?;
            self.changes.retain(|change| !names::same(&change.setting, key));
            self.cancelled.retain(|cancelled| !names::same(&cancelled.change.setting, key));
        }
        Ok(())
    }

    /// Logs assignments as changes from `step` on, in place of later changes of the same settings. If one is
    /// refused, none is made.
    pub fn assign_from(&mut self, step: u64, assignments: &[Assignment]) -> Result<()> {
        require_agreement(assignments)?;
        let before = self.settings_at(step - 1);
        let mut changed = self.clone();
        for assignment in assignments {
            require!(!assignment.changes_rules(), "{}", needs_restart(&assignment.key));
            let (declared, old) = before.find(&assignment.key)?;
            let value = declared.check(&assignment.value)?;
            require!(declared.live || value == *old, "{}", needs_restart(declared.name));
            let is_replaced = |change: &Change| change.step >= step && change.setting == declared.name;
            let planned = changed.changes.iter().filter(|change| is_replaced(change) && !change.logged);
            changed.cancelled.extend(planned.map(|change| Cancelled { since: step, change: change.clone() }));
            changed.changes.retain(|change| !is_replaced(change));
            if value != *old {
                changed.changes.push(Change { step, setting: declared.name.into(), value, logged: true });
            }
        }
        changed.check_from(step)?;
        *self = changed;
        Ok(())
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
