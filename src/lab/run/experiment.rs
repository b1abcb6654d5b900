use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Cancelled, Challenge, Change, Rival, Schedule, challenge::NO_GUESTS, key};
use crate::{
    base::{Result, Seed, names::capitalised},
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
    /// Set if it joins as the first of a line that is counted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rival: Option<Rival>,
    /// The island that it is for. With no name, it is for every island.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub island: String,
}

impl ChosenParent {
    pub fn new(step: u64, player: Arc<dyn Player>) -> Self {
        Self { step, player, joins: false, rival: None, island: String::new() }
    }

    /// Whether the run starts from it.
    pub fn is_founder(&self) -> bool {
        self.step == 1 && (!self.joins || self.rival.as_ref().is_some_and(|rival| rival.copies.is_none()))
    }
}

pub struct SliderMove {
    pub step: u64,
    pub setting: Declaration,
    pub old: Value,
    pub new: Value,
    pub logged: bool,
    /// With no name, it is for everyone.
    pub island: String,
}

impl SliderMove {
    /// "mutation rate", or "mutation rate on East".
    pub fn subject(&self) -> String {
        let place = if self.island.is_empty() { String::new() } else { format!(" on {}", capitalised(&self.island)) };
        self.setting.title().to_lowercase() + &place
    }

    pub fn caption(&self) -> String {
        format!("{} {} → {}", self.subject(), self.setting.label(&self.old), self.setting.label(&self.new))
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
    /// The terms that it is run under, if it is an attempt at a challenge.
    pub challenge: Option<Challenge>,
    /// Who hands the run in.
    pub student: String,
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
            student: String::new(),
            sliders: Vec::new(),
            cancelled: Vec::new(),
            names: Vec::new(),
            usual: self.settings.clone(),
            challenge: self.challenge.as_ref().map(Challenge::bare),
            ..self.clone()
        }
    }

    /// Whether its learner makes children by [`Mutation`].
    pub fn mutates(&self) -> bool {
        self.settings.find(Mutation::SETTINGS[0].name).is_ok()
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
        self.chosen_parents.retain(|chosen| chosen.step <= step || chosen.is_founder());
        self.forget_lost_islands();
    }

    /// Refuses, at once, what could not run.
    pub fn check(&self) -> Result<()> {
        self.check_from(0)?;
        let has_ancestor = self.chosen_parents.iter().any(ChosenParent::is_founder);
        require!(
            self.settings.get(&START) != Start::Copies || has_ancestor,
            "start=copies needs a player to copy: give --from PLAYER"
        );
        Ok(())
    }

    pub(super) fn check_chosen_parent(&self, chosen: &ChosenParent) -> Result<()> {
        let ChosenParent { step, player, joins, rival, .. } = chosen;
        rival.iter().try_for_each(Rival::check)?;
        require!(*step >= 1, "steps count from 1");
        require!(self.challenge.is_none(), "{NO_GUESTS}");
        // It may have been picked just before the design was changed.
        let fits = |at: u64| (self.method.accepts_parent)(&**player, *step, &self.rules, &self.settings_at(at));
        fits(*step).or_else(|refusal| if *step > 1 { fits(step - 1).or(Err(refusal)) } else { Err(refusal) })?;
        require!(
            !joins || self.settings.has(&START),
            "the {} learner draws its players itself, so one cannot be put among them",
            self.method.name
        );
        player.check(&self.rules)
    }

    /// The changes of its settings, each with the value that it replaced.
    pub fn slider_moves(&self) -> Vec<SliderMove> {
        let mut settings = self.settings.clone();
        let moved = |Change { step, setting, value, rules, logged }: &Change| {
            let moved = |(setting, old): (Declaration, Value), island: &str| SliderMove {
                step: *step,
                setting,
                old,
                new: value.clone(),
                logged: *logged,
                island: island.into(),
            };
            if let Some((island, name)) = setting.split_once('.')
                && let Ok(before) = self.island_named(step - 1, island)
            {
                return Some(moved(before.settings.find(name).ok()?.clone(), island));
            }
            if let Some(rules) = rules.as_ref().filter(|_| setting == key::RULES) {
                garbage::adopt(&mut settings, rules).ok()?;
            }
            let (setting, old) = settings.iter().find(|(declared, _)| declared.name == setting)?.clone();
            settings.set(setting.name, value).ok()?;
            Some(moved((setting, old), ""))
        };
        self.changes.iter().filter(|change| !change.is_of_design()).filter_map(moved).collect()
    }
}
