//! A study as its file gives it.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::{
    base::{Result, files::Format, names},
    game::Rules,
    lab::measure::Measure,
    require,
    settings::Value,
};

const MOST_CASES: usize = 256;
pub const MOST_SEEDS: u64 = 10_000;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StudyFile {
    #[serde(default)]
    format: Format,
    #[serde(default)]
    pub name: String,
    #[serde(default)]
    pub about: String,
    /// A built-in, or a file beside the study's own.
    pub(super) preset: String,
    #[serde(default = "StudyFile::usual_first_seed", skip_serializing_if = "StudyFile::is_usual_first_seed")]
    pub first_seed: u64,
    /// Each case is run with this many seeds, counting on from the first.

    #[serde(default = "StudyFile::usual_seeds")]
    pub seeds: u64,
    /// The preset's own length, unless given.
    #[serde(default)]
    pub budget: Option<Budget>,
    /// For every run.
    #[serde(default, with = "tuple_vec_map")]
    pub(super) settings: Vec<(String, Value)>,
    /// Each combination of these is a case.
    #[serde(default, with = "tuple_vec_map")]
    pub(super) vary: Vec<(String, Vec<Value>)>,
    #[serde(default)]
    pub evaluation: FinalGames,
    /// The varied rules written out, so that a study's folder needs no file outside it.
    #[serde(default, with = "tuple_vec_map", skip_serializing_if = "Vec::is_empty")]
    pub(super) rule_sets: Vec<(String, Rules)>,
}

impl StudyFile {
    pub(super) const LAST_FIRST_SEED: u64 = u64::MAX - MOST_SEEDS;

    pub(super) fn varying(name: String, preset: &str, setting: &str, values: Vec<Value>) -> Self {
        Self {
            format: Format,
            name,
            about: String::new(),
            preset: preset.into(),
            first_seed: Self::usual_first_seed(),
            seeds: Self::usual_seeds(),
            budget: None,
            settings: Vec::new(),
            vary: vec![(setting.into(), values)],
            evaluation: FinalGames::default(),
            rule_sets: Vec::new(),
        }
    }

    pub(super) fn all_seeds(&self) -> RangeInclusive<u64> {
        self.first_seed..=self.first_seed + self.seeds - 1
    }

    fn usual_first_seed() -> u64 {
        1
    }

    fn is_usual_first_seed(seed: &u64) -> bool {
        *seed == Self::usual_first_seed()
    }

    fn usual_seeds() -> u64 {
        10
    }

    pub(super) fn check(&self) -> Result<()> {
        let Self { seeds, budget, settings, vary, evaluation, .. } = self;
        require!((1..=MOST_SEEDS).contains(seeds), "seeds must be from 1 to 10,000");
        require!(self.first_seed <= Self::LAST_FIRST_SEED, "first_seed is too large");
        require!(budget.is_none_or(|budget| budget.size().0 >= 1), "the budget must be at least 1");
        require!((1..=1_000_000).contains(&evaluation.games), "the evaluation's games must be from 1 to 1,000,000");
        require!(evaluation.max_pieces >= 1, "the evaluation's max_pieces must be at least 1");
        let cases = vary.iter().fold(1usize, |cases, (_, values)| cases.saturating_mul(values.len()));
        require!((1..=MOST_CASES).contains(&cases), "vary must make from 1 to {MOST_CASES} cases, not {cases}");

        let keys: Vec<&String> = settings.iter().map(|set| &set.0).chain(vary.iter().map(|set| &set.0)).collect();
        require!(keys.len() <= 1_000, "there are more settings here than any learner has");
        for (index, key) in keys.iter().enumerate() {
            require!(!keys[..index].iter().any(|other| names::same(other, key)), "{key} is set or varied twice");
        }
        for (key, values) in vary {
            for (index, value) in values.iter().enumerate() {
                require!(!values[..index].contains(value), "{key} has the value {value} twice");
            }
        }
        Ok(())
    }
}

/// When a run ends. Time is not on offer, since the results would then depend on the machine.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Budget {
    Steps(u64),
    Games(u64),
    Pieces(u64),
}

impl Budget {
    pub(super) fn size(self) -> (u64, &'static str) {
        match self {
            Self::Steps(size) => (size, "steps"),
            Self::Games(size) => (size, "games"),
            Self::Pieces(size) => (size, "pieces"),
        }
    }

    pub(super) fn is_spent(self, steps: u64, games: u64, pieces: u64) -> bool {
        match self {
            Self::Steps(size) => steps >= size,
            Self::Games(size) => games >= size,
            Self::Pieces(size) => pieces >= size,
        }
    }
}

/// The fresh games on which each run's champion is measured.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct FinalGames {
    pub games: u64,
    pub max_pieces: u64,
    pub measure: Option<Measure>,
}

impl Default for FinalGames {
    fn default() -> Self {
        Self { games: 100, max_pieces: 100_000, measure: None }
    }
}
