use std::{
    io::{self, Read, Write},
    sync::{Arc, Mutex},
};

use super::{Arena, Individual, Learner, METHODS, Snapshot};
use crate::{
    base::{Result, cbor, lock, names},
    diagram::Diagram,
    game::Rules,
    player::Player,
    require,
    settings::{Category, Declaration, Setting, Settings},
};

pub const VALIDATION_GAMES: Setting<u64> = Setting::count("validation_games", 10, 1, 10_000)
    .titled("Test games").help("The leader is the fittest player of one step. It becomes the champion, the best of the whole run, by beating the last champion in this many fixed test games");
pub const VALIDATION_EVERY: Setting<u64> = Setting::count("validation_every", 1, 1, 1_000_000)
    .titled("Steps between tests")
    .help("How often the leader plays the test games against the champion. The first and the last leader always do");
pub const MEMORY_LIMIT: Setting<f64> = Setting::number("memory_limit", 8.0, 0.01, 65_536.0)
    .titled("Memory limit (GiB)")
    .listed_in(Category::Limits)
    .help("A run estimated to need more GiB than this is refused");

pub const HISTORY_BUDGET: Setting<f64> = Setting::number("history_budget", 256.0, 0.0, 1e6)
    .titled("Disk for history (MiB)")
    .listed_in(Category::Limits)
    .help("The MiB of disk that the family tree and the states to go back to may take. 0 keeps no history");

static ADDED: Mutex<Vec<&Method>> = Mutex::new(Vec::new());

/// Lets presets name this learner. Call it before [`run`](crate::run).
///
/// Returns an error if the name is taken, or if a setting is declared wrongly.
pub fn add_learner<L: Learner>() -> Result<()> {
    require!(Method::named(L::NAME).is_err(), "there is a learner called `{}` already", L::NAME);
    let method = Method::of::<L>();
    let settings = method.defaults();
    for (declared, default) in settings.iter() {
        declared.check(default)?;
        let namesakes = settings.iter().filter(|(other, _)| names::same(other.name, declared.name));
        require!(namesakes.count() == 1, "the setting {} is declared twice", declared.name);
    }
    lock(&ADDED).push(Box::leak(Box::new(method)));
    Ok(())
}

/// What happens in one step of a learner.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StepKind {
    /// A population plays, and is ranked.
    Generation,
    /// One player learns from its own games.
    Practice,
}

/// A [`Learner`] with its type erased.
pub struct Method {
    pub name: &'static str,
    pub about: &'static str,
    pub fights: bool,
    /// The word for one step. It is only shown: behaviour goes by `step_kind`.
    pub step: &'static str,
    pub step_kind: StepKind,
    pub measure: &'static str,
    pub lower_is_better: bool,
    pub columns: &'static [&'static str],
    pub diversity: Option<usize>,
    pub charted: Option<usize>,
    pub accepts_parent: fn(&dyn Player, u64, &Rules, &Settings) -> Result<()>,
    pub follows: fn(&Rules, &Rules, &Settings) -> Result<()>,
    pub expected_children: fn(&Settings, &[f64]) -> Option<Vec<f64>>,
    pub most_games: fn(&Settings) -> Option<u64>,
    pub start: fn(&Arena) -> Box<dyn Stepper>,
    pub restore: fn(&mut dyn Read) -> io::Result<Box<dyn Stepper>>,
    settings: fn() -> Vec<Declaration>,
    check: fn(&Rules, &Settings) -> Result<u64>,
}

impl Method {
    pub const fn of<L: Learner>() -> Self {
        Self {
            name: L::NAME,
            about: L::ABOUT,
            fights: L::FIGHTS,
            step: L::STEP,
            step_kind: L::STEP_KIND,
            measure: L::MEASURE,
            lower_is_better: L::LOWER_IS_BETTER,
            columns: L::COLUMNS,
            diversity: L::DIVERSITY,
            charted: L::CHARTED,
            accepts_parent: L::accepts_parent,
            follows: L::follows,
            expected_children: L::expected_children,
            most_games: L::most_games,
            start: |arena| Box::new(L::start(arena)),
            restore: |from| Ok(Box::new(cbor::read::<L>(from)?)),
            settings: L::settings,
            check: L::check,
        }
    }

    pub fn named(name: &str) -> Result<&'static Self> {
        let all: Vec<&Self> = METHODS.iter().chain(lock(&ADDED).iter().copied()).collect();
        names::position("learner", name, all.iter().map(|method| method.name)).map(|index| all[index])
    }

    /// The learner's own settings, then those that every run has.
    pub fn defaults(&self) -> Settings {
        let mut declarations = (self.settings)();
        declarations.extend([
            VALIDATION_GAMES.declared(),
            VALIDATION_EVERY.declared(),
            MEMORY_LIMIT.declared(),
            HISTORY_BUDGET.declared(),
        ]);
        Settings::defaults(declarations)
    }

    /// The bytes that a run is estimated to need.
    pub fn memory(&self, rules: &Rules, settings: &Settings) -> Result<u64> {
        (self.check)(rules, settings)
    }

    pub fn check(&self, rules: &Rules, settings: &Settings) -> Result<()> {
        self.check_all([(rules, settings)])
    }

    /// For populations that live at the same time.
    pub fn check_all<'a>(&self, islands: impl IntoIterator<Item = (&'a Rules, &'a Settings)>) -> Result<()> {
        let (mut needed, mut limit) = (0.0, 0.0);
        for (rules, settings) in islands {
            super::garbage::check(settings, rules)?;
            needed += self.memory(rules, settings)? as f64 / f64::from(1 << 30);
            limit = settings.get(&MEMORY_LIMIT);
        }
        require!(
            needed <= limit,
            "this run would need about {needed:.1} GiB, over its memory_limit of {limit} GiB: make it smaller, or raise that setting"
        );
        Ok(())
    }

    /// What games played alone measure, as in validation.
    pub fn solo_measure(&self) -> &'static str {
        if self.fights { "seconds of sparring" } else { self.measure }
    }

    pub fn at_least_as_good(&self, score: f64, other: f64) -> bool {
        if self.lower_is_better { score <= other } else { score >= other }
    }
}

/// A learner's state with its type erased.
pub trait Stepper: Send {
    /// The state after one more step.
    fn stepped(&self, arena: &Arena) -> Result<(Box<dyn Stepper>, Snapshot)>;
    fn boxed(&self) -> Box<dyn Stepper>;
    fn population(&self) -> Arc<[Individual]>;
    fn with_population(&self, individuals: Arc<[Individual]>) -> Box<dyn Stepper>;
    fn last_view(&self) -> Diagram;
    fn fits(&self, rules: &Rules, settings: &Settings) -> Result<()>;
    fn save(&self, to: &mut dyn Write) -> io::Result<()>;
}

impl<L: Learner> Stepper for L {
    fn stepped(&self, arena: &Arena) -> Result<(Box<dyn Stepper>, Snapshot)> {
        let mut next = self.clone();
        let snapshot = next.step(arena)?;
        Ok((Box::new(next), snapshot))
    }

    fn boxed(&self) -> Box<dyn Stepper> {
        Box::new(self.clone())
    }

    fn population(&self) -> Arc<[Individual]> {
        self.individuals()
    }

    fn with_population(&self, individuals: Arc<[Individual]>) -> Box<dyn Stepper> {
        Box::new(self.with_individuals(individuals))
    }

    fn last_view(&self) -> Diagram {
        self.view()
    }

    fn fits(&self, rules: &Rules, settings: &Settings) -> Result<()> {
        self.individuals().iter().try_for_each(|individual| individual.player.check(rules))?;
        require!(self.is_sound(rules, settings), "the learner's state does not fit its settings");
        Ok(())
    }

    fn save(&self, to: &mut dyn Write) -> io::Result<()> {
        cbor::write(self, to)
    }
}
