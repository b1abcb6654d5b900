use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{
    base::{Error, Result, Seed, names},
    game::Rules,
    learn::Method,
    player::Player,
    require,
    settings::{Settings, Value},
};

/// A setting that takes a new value from `step` on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Change {
    pub step: u64,
    pub setting: String,
    pub value: Value,
}

/// A player picked by hand: a founder in step 1, a parent in a later step.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ChosenParent {
    pub step: u64,
    pub player: Arc<dyn Player>,
}

/// All that decides how a run goes.
#[derive(Clone)]
pub struct Experiment {
    pub name: String,
    pub about: String,
    pub method: &'static Method,
    pub rules: Rules,
    /// A preset may leave it to be drawn when the run starts.
    pub seed: Option<Seed>,
    pub steps: u64,
    /// As they are before any change.
    pub settings: Settings,
    /// In order of step.
    pub changes: Vec<Change>,
    pub guests: Vec<ChosenParent>,
}

impl Experiment {
    /// A name for its run folder.
    pub fn run_name(&self) -> String {
        self.seed.map_or(self.name.clone(), |seed| format!("{}-{}", self.name, seed.0))
    }

    pub fn settings_at(&self, step: u64) -> Settings {
        let mut settings = self.settings.clone();
        for change in self.changes.iter().take_while(|change| change.step <= step) {
            settings.set(&change.setting, &change.value).expect("changes are checked as they are logged");
        }
        settings
    }

    /// Applies `KEY=VALUE` before the run starts. `rules`, `width` and `height` are keys too.
    pub fn assign(&mut self, assignment: &str) -> Result<()> {
        let (key, text) = split(assignment)?;
        let size =
            || text.parse().map(Some).map_err(|_| Error::Input(format!("{key} must be a whole number, not `{text}`")));
        match key.to_lowercase().as_str() {
            "rules" => self.rules = Rules::find(text)?,
            "width" => self.rules = self.rules.resized(size()?, None)?,
            "height" => self.rules = self.rules.resized(None, size()?)?,
            _ => {
                let value = self.settings.find(key)?.0.parse(text)?;
                self.settings.set(key, &value)?;
            }
        }
        Ok(())
    }

    /// Logs `KEY=VALUE` as a change from `step` on.
    pub fn assign_from(&mut self, step: u64, assignment: &str) -> Result<()> {
        let (key, text) = split(assignment)?;
        require!(!["rules", "width", "height"].iter().any(|fixed| names::same(fixed, key)), "{}", needs_restart(key));
        let value = self.settings.find(key)?.0.parse(text)?;
        self.change(step, key, &value)
    }

    /// Logs a change from `step` on, in place of any other of that setting in that step.
    pub fn change(&mut self, step: u64, setting: &str, value: &Value) -> Result<()> {
        let before = self.settings_at(step - 1);
        let (declared, old) = before.find(setting)?;
        let value = declared.check(value)?;
        require!(declared.live || value == *old, "{}", needs_restart(declared.name));
        let mut after = self.settings_at(step);
        after.set(setting, &value)?;
        self.method.check(&self.rules, &after)?;

        self.changes.retain(|change| (change.step, change.setting.as_str()) != (step, declared.name));
        if value != *old {
            let place = self.changes.partition_point(|change| change.step <= step);
            self.changes.insert(place, Change { step, setting: declared.name.into(), value });
        }
        Ok(())
    }

    pub fn invite(&mut self, guest: ChosenParent) -> Result<()> {
        self.check_chosen_parent(&guest)?;
        self.guests.push(guest);
        Ok(())
    }

    /// Refuses, at once, what could not run.
    pub fn check(&self) -> Result<()> {
        let mut settings = self.settings.clone();
        self.method.check(&self.rules, &settings)?;
        for changes in self.changes.chunk_by(|a, b| a.step == b.step) {
            changes.iter().try_for_each(|change| settings.set(&change.setting, &change.value))?;
            self.method.check(&self.rules, &settings)?;
        }
        self.guests.iter().try_for_each(|guest| self.check_chosen_parent(guest))
    }

    fn check_chosen_parent(&self, ChosenParent { step, player }: &ChosenParent) -> Result<()> {
        require!(*step >= 1, "steps count from 1");
        (self.method.accepts_parent)(&**player, *step, &self.rules, &self.settings)?;
        player.check(&self.rules)
    }

    /// Each step in which something was done by hand, with a caption such as "mutation rate 5 % → 10 %".
    pub fn captions(&self) -> Vec<(u64, String)> {
        let mut settings = self.settings.clone();
        let mut captions = Vec::new();
        for Change { step, setting, value } in &self.changes {
            if let Ok((declared, old)) = settings.find(setting).cloned()
                && settings.set(setting, value).is_ok()
            {
                captions.push((
                    *step,
                    format!("{} {} → {}", names::spoken(setting), declared.show(&old), declared.show(value)),
                ));
            }
        }
        captions.extend(
            self.guests
                .iter()
                .filter(|guest| guest.step > 1)
                .map(|guest| (guest.step, "parents picked by hand".into())),
        );
        captions.sort_by_key(|(step, _)| *step);
        captions.dedup();
        captions
    }
}

fn split(assignment: &str) -> Result<(&str, &str)> {
    let (key, text) =
        assignment.split_once('=').ok_or_else(|| Error::Input(format!("`{assignment}` is not KEY=VALUE")))?;
    Ok((key.trim(), text.trim()))
}

pub(super) fn needs_restart(setting: &str) -> String {
    format!("{setting} cannot change in the middle of a run; start a new one with it")
}
