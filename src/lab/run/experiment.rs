use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Cancelled, Change, Schedule};
use crate::{
    base::{Result, Seed},
    game::Rules,
    lab::history::Place,
    learn::{Method, Mutation, START, Start, garbage},
    player::Player,
    require,
    settings::{Declaration, Settings, Value},
};

/// A player picked by hand: a founder in step 1, a parent in a later step.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ChosenParent {
    pub step: u64,
    pub player: Arc<dyn Player>,
    /// Whether it instead joins that step as it is, while the others breed as usual.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub joins: bool,
}

impl ChosenParent {
    pub fn new(step: u64, player: Arc<dyn Player>) -> Self {
        Self { step, player, joins: false }
    }
}

pub struct SliderMove {
    pub step: u64,
    pub setting: Declaration,
    pub old: Value,
    pub new: Value,
}

impl SliderMove {
    pub fn caption(&self) -> String {
        format!(
            "{} {} → {}",
            self.setting.title().to_lowercase(),
            self.setting.label(&self.old),
            self.setting.label(&self.new)
        )
    }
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
    /// The planned length. It never shrinks, and grows when a run goes past it.
    pub steps: u64,
    /// The settings before any change.
    pub settings: Settings,
    pub changes: Schedule,
    pub cancelled: Vec<Cancelled>,
    pub chosen_parents: Vec<ChosenParent>,
    /// Those that the user has given, each by its bearer's birthplace.
    pub names: Vec<(Place, String)>,
    /// The few settings that the window shows first.
    pub sliders: Vec<&'static str>,
    /// The preset's settings, whatever this run started with.
    pub usual: Settings,
}

impl Experiment {
    /// A name for its run folder.
    pub fn run_name(&self) -> String {
        self.seed.map_or(self.name.clone(), |seed| format!("{}-{}", self.name, seed.0))
    }

    /// A copy without the fields that do not affect training, so that two experiments can be compared.
    pub fn bare(&self) -> Self {
        Self {
            name: String::new(),
            about: String::new(),
            sliders: Vec::new(),
            cancelled: Vec::new(),
            names: Vec::new(),
            usual: self.settings.clone(),
            ..self.clone()
        }
    }

    /// Whether its learner makes children by [`Mutation`].
    pub fn mutates(&self) -> bool {
        self.settings.find(Mutation::SETTINGS[0].name).is_ok()
    }

    pub fn settings_at(&self, step: u64) -> Settings {
        let mut settings = self.settings.clone();
        self.changes.apply(&mut settings, step);
        settings
    }

    /// The garbage settings follow the new rules.
    pub fn set_rules(&mut self, rules: Rules) -> Result<()> {
        garbage::adopt(&mut self.settings, &rules)?;
        self.rules = rules;
        Ok(())
    }

    pub fn invite(&mut self, chosen: ChosenParent) -> Result<()> {
        self.check_chosen_parent(&chosen)?;
        self.chosen_parents.push(chosen);
        Ok(())
    }

    /// Takes back what was done by hand after `step`: changed settings, picked parents and edited players. Planned
    /// changes that those had cancelled are planned again.
    pub fn undo_edits_after(&mut self, step: u64) {
        self.changes.retain(|change| !change.logged || change.step <= step);
        for Cancelled { change, .. } in self.cancelled.extract_if(.., |cancelled| cancelled.since > step) {
            if !self.changes.contains(&change) {
                self.changes.push(change);
            }
        }
        self.chosen_parents.retain(|chosen| chosen.step <= step || (chosen.step == 1 && !chosen.joins));
    }

    /// Refuses, at once, what could not run.
    pub fn check(&self) -> Result<()> {
        self.check_from(0)?;
        let has_ancestor = self.chosen_parents.iter().any(|chosen| chosen.step == 1 && !chosen.joins);
        require!(
            self.settings.get(&START) != Start::Copies || has_ancestor,
            "start=copies needs a player to copy: give --from PLAYER"
        );
        self.chosen_parents.iter().try_for_each(|chosen| self.check_chosen_parent(chosen))
    }

    /// Checks the settings of `step`, and of every later step in which they change.
    pub(super) fn check_from(&self, step: u64) -> Result<()> {
        let mut settings = self.settings_at(step);
        self.method.check(&self.rules, &settings)?;
        let later = &self.changes[self.changes.partition_point(|change| change.step <= step)..];
        for changes in later.chunk_by(|a, b| a.step == b.step) {
            changes.iter().try_for_each(|change| settings.set(&change.setting, &change.value))?;
            self.method.check(&self.rules, &settings)?;
        }
        Ok(())
    }

    fn check_chosen_parent(&self, ChosenParent { step, player, joins }: &ChosenParent) -> Result<()> {
        require!(*step >= 1, "steps count from 1");
        (self.method.accepts_parent)(&**player, *step, &self.rules, &self.settings)?;
        require!(
            !joins || self.settings.has(&START),
            "the {} learner draws its players itself, so one cannot be put among them",
            self.method.name
        );
        player.check(&self.rules)
    }

    /// Its changes, each with the value that it replaced.
    pub fn slider_moves(&self) -> Vec<SliderMove> {
        let mut settings = self.settings.clone();
        let moved = |Change { step, setting, value, .. }: &Change| {
            let (setting, old) = settings.find(setting).ok()?.clone();
            settings.set(setting.name, value).ok()?;
            Some(SliderMove { step: *step, setting, old, new: value.clone() })
        };
        self.changes.iter().filter_map(moved).collect()
    }

    /// Each step in which something was done by hand, with a caption such as "mutation rate 5 % → 10 %".
    pub fn captions(&self) -> Vec<(u64, String)> {
        let mut captions: Vec<_> = self.slider_moves().iter().map(|moved| (moved.step, moved.caption())).collect();
        captions.extend(self.chosen_parents.iter().filter(|chosen| chosen.step > 1).map(|chosen| {
            (chosen.step, if chosen.joins { "an edited player joins" } else { "parents picked by hand" }.into())
        }));
        captions.sort_by_key(|(step, _)| *step);
        captions.dedup();
        captions
    }
}

pub(super) fn needs_restart(setting: &str) -> String {
    format!("{setting} cannot change in the middle of a run; start a new one with it")
}
