//! The terms of a challenge, which each of its runs carries: the goal, the budget, and what may not be changed.

use serde::{Deserialize, Serialize};

use super::{Change, Experiment};
use crate::{
    base::{
        Error, Result, choices,
        names::{self, Choice},
        numbers::count,
        require,
    },
    features::Feature,
    game::Rules,
    learn::{Design, VALIDATION_EVERY, VALIDATION_GAMES},
    settings::{Category, Declaration, FromValue, Value},
};

const MOST_GAMES: u64 = 1_000_000_000;

choices! {
    /// What a champion is rated by.
    pub enum Skill as "measure" {
        Lines = "lines",
        ShareOfFours = "share_of_fours",
        ShareOnTheRight = "share_on_the_right",
        Weights = "weights",
        ShareOfWins = "share_of_wins",
    }
}

impl Skill {
    pub fn is_share(self) -> bool {
        !matches!(self, Self::Lines | Self::Weights)
    }

    /// Multiplied by this, more is better.
    pub fn sign(self) -> f64 {
        if self == Self::Weights { -1.0 } else { 1.0 }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Goal {
    pub measure: Skill,
    /// What each star takes.
    pub stars: Vec<f64>,
    /// The budget of training games.
    pub games: u64,
    /// The lines a game that any star takes.
    #[serde(default)]
    pub lines: f64,
    /// Where a rated game is cut off.
    #[serde(default = "usual_cap")]
    pub max_pieces: u64,
    /// Settings that would otherwise be the user's.
    #[serde(default)]
    pub fixes: Vec<String>,
    /// Senses that no player may have.
    #[serde(default)]
    pub without: Vec<Feature>,
    /// The built-in player to beat.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub against: Option<String>,
}

const fn usual_cap() -> u64 {
    2_000
}

impl Goal {
    /// For runs that had no goal, and are to be set side by side all the same.
    pub fn none() -> Self {
        let (stars, fixes, without) = Default::default();
        Self {
            measure: Skill::Lines,
            stars,
            games: u64::MAX,
            lines: 0.0,
            max_pieces: usual_cap(),
            fixes,
            without,
            against: None,
        }
    }

    /// A mistake comes with the field that holds it.
    pub fn check(&self, start: &Experiment) -> Result<(), (&'static str, Error)> {
        let need = |holds: bool, field: &'static str, cause: &str| {
            if holds { Ok(()) } else { Err((field, Error::input(cause))) }
        };
        let Self { measure, stars, .. } = self;
        let most = if measure.is_share() { 1.0 } else { 1e12 };
        need((1..=3).contains(&stars.len()), "stars", "stars takes one to three numbers")?;
        need(
            stars.iter().all(|star| (0.0..=most).contains(star)),
            "stars",
            "a star takes 0 or more, and a share is at most 1, so write 0.5 for 50 %",
        )?;
        need(
            stars.is_sorted_by(|easy, hard| measure.sign() * (hard - easy) > 0.0),
            "stars",
            "each star must be harder than the one before",
        )?;
        need((0.0..=1e12).contains(&self.lines), "lines", "lines must be 0 or more")?;
        need((1..=100_000).contains(&self.max_pieces), "max_pieces", "max_pieces must be from 1 to 100,000")?;
        let a_step = (start.method.most_games)(&start.settings);
        need(a_step.is_some(), "goal", "a goal is for the genetic, single-parent and coevolution learners")?;
        need(
            (a_step.unwrap_or(1)..=MOST_GAMES).contains(&self.games),
            "games",
            "games must be enough for one generation, and at most 1,000,000,000",
        )?;
        need(
            self.against.is_some() == (*measure == Skill::ShareOfWins),
            "measure",
            "share_of_wins and `against` go together",
        )?;
        self.against.iter().try_for_each(|_| start.rules.duelling().map(drop)).map_err(|error| ("against", error))?;
        self.fixes.iter().try_for_each(|name| start.settings.find(name).map(drop)).map_err(|error| ("fixes", error))
    }

    /// The world, and how the champion is chosen, are never the user's.
    pub fn leaves_free(&self, declared: &Declaration) -> bool {
        let always = [VALIDATION_GAMES.declared().name, VALIDATION_EVERY.declared().name, "network"];
        !matches!(declared.category, Category::Garbage | Category::Islands)
            && !always.into_iter().chain(self.fixes.iter().map(String::as_str)).any(|it| names::same(it, declared.name))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Challenge {
    /// `challenges/NAME` for a built-in.
    pub name: String,
    pub about: String,
    pub task: String,
    pub goal: Goal,
    /// Those that a champion is rated in. Its worst counts.
    pub worlds: Vec<Rules>,
    learner: String,
    rules: Rules,
    #[serde(with = "tuple_vec_map")]
    fixed: Vec<(String, Value)>,
    /// What happens in every run of it.
    plan: Vec<Change>,

    /// The games of the run's branches, and of the run that it branched from, as last counted.
    #[serde(default)]
    pub spent_elsewhere: u64,
}

impl Challenge {
    /// Champions are rated in the worlds that `start` has in `step`.
    pub fn new(start: &Experiment, step: u64, goal: Goal) -> Self {
        let islands = start.islands_at(step).into_iter();
        let fixed = start.settings.iter().filter(|(declared, _)| !goal.leaves_free(declared));
        Self {
            name: start.name.clone(),
            about: start.about.clone(),
            task: String::new(),
            worlds: islands
                .flat_map(|it| [Some(it.played()), it.seasons.map(|seasons| seasons.next)])
                .flatten()
                .collect(),
            learner: start.method.name.into(),
            rules: start.rules.clone(),
            fixed: fixed.map(|(declared, value)| (declared.name.into(), value.clone())).collect(),
            plan: fixed_changes(start, &goal).cloned().collect(),
            goal,

            spent_elsewhere: 0,
        }
    }

    /// As all its runs have it.
    pub fn bare(&self) -> Self {
        Self { spent_elsewhere: 0, ..self.clone() }
    }

    /// Says how a run's log breaks the terms, if it does.
    pub fn check(&self, experiment: &Experiment) -> Result<()> {
        let fixes = |what: &str| format!("the challenge “{}” does not let you change {what}", self.about);
        require!(experiment.method.name == self.learner, "{}", fixes("the learner"));
        require!(experiment.rules == self.rules, "{}", fixes("the rules"));
        require!(experiment.chosen_parents.is_empty(), "{NO_GUESTS}");
        for (declared, value) in experiment.settings.iter().filter(|(declared, _)| !self.goal.leaves_free(declared)) {
            let fixed = self.fixed.iter().find(|(name, _)| name == declared.name);
            let fixed = fixed.map_or_else(|| declared.default_value(), |(_, value)| value.clone());
            require!(*value == fixed, "{} from {}", fixes(declared.name), declared.show(&fixed));
        }
        let made: Vec<&Change> = fixed_changes(experiment, &self.goal).collect();
        let extra = made.iter().copied().find(|change| !self.plan.contains(change));
        if let Some(change) = extra.or_else(|| self.plan.iter().find(|change| !made.contains(change))) {
            return Err(Error::Input(fixes(&change.setting)));
        }
        let first = experiment.settings.find(Design::SENSES).ok().map(|(_, senses)| senses);
        let all = first.into_iter().chain(experiment.changes.of(Design::SENSES).map(|change| &change.value));
        match all.flat_map(Vec::<Feature>::from_value).find(|sense| self.goal.without.contains(sense)) {
            Some(sense) => {
                Err(Error::Input(format!("the challenge “{}” forbids the sense {}", self.about, sense.name())))
            }
            None => Ok(()),
        }
    }

    /// "12,000 of 24,000 games".
    pub fn budget_in_words(&self, spent: u64) -> String {
        format!("{} of {} games", count(spent), count(self.goal.games))
    }
}

pub(super) const NO_GUESTS: &str = "a challenge allows no player that was brought in, picked or edited by hand";

fn fixed_changes<'a>(experiment: &'a Experiment, goal: &Goal) -> impl Iterator<Item = &'a Change> {
    let is_free =
        |change: &Change| experiment.settings.iter().any(|(it, _)| it.name == change.setting && goal.leaves_free(it));
    experiment.changes.iter().filter(move |change| !is_free(change))
}

impl Experiment {
    pub(super) fn check_terms(&self) -> Result<()> {
        self.challenge.iter().try_for_each(|challenge| challenge.check(self))
    }

    pub fn leaves_free(&self, declared: &Declaration) -> bool {
        self.challenge.as_ref().is_none_or(|challenge| challenge.goal.leaves_free(declared))
    }
}
