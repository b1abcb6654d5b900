//! Many runs of one preset, with settings varied and seeds repeated.
//!
//! A study's folder holds `study.ron`, `preset.ron`, and a run folder `CASE/seed-N` for each run.

mod findings;
mod work;

use std::{
    fs,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

pub use findings::{Case, Curve, Findings, Metric, Outcome, Standing};
pub use work::{Job, Shard};

use super::{Experiment, Measure, PRESETS, Progress, folder::folder_name, holds_run};
use crate::{
    base::{
        Error, Result,
        files::{self, Catalogue, Format, Source},
        names,
    },
    catalogue, require,
    settings::Value,
};

pub static STUDIES: Catalogue = catalogue!("study" in "assets/studies":
    "population",
    "mutation-rate",
    "selection",
    "hidden-nodes",
    "hidden-layers",
    "input-scaling",
    "mutation-size",
    "variance",
    "single-parent",
    "q-table-rows",
    "mirroring",
    "exploration",
);

pub const STUDY: &str = "study.ron";
const PRESET: &str = "preset.ron";
const MOST_CASES: usize = 256;
pub const MOST_SEEDS: u64 = 10_000;

pub fn holds_study(folder: &Path) -> bool {
    folder.join(STUDY).is_file() && folder.join(PRESET).is_file()
}

/// A study as a file gives it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Plan {
    #[serde(default)]
    format: Format,
    #[serde(default)]
    pub name: String,
    #[serde(default)]
    pub about: String,
    /// A built-in, or a file, counted from the study's own.
    preset: String,
    /// Each case is run with the seeds from 1 to this.
    #[serde(default = "Plan::usual_seeds")]
    pub seeds: u64,
    /// The preset's own length, unless given.
    #[serde(default)]
    pub budget: Option<Budget>,
    /// For every run.
    #[serde(default, with = "tuple_vec_map")]
    settings: Vec<(String, Value)>,
    /// Each combination of these is a case.
    #[serde(default, with = "tuple_vec_map")]
    vary: Vec<(String, Vec<Value>)>,
    #[serde(default)]
    pub evaluation: Exam,
}

impl Plan {
    fn usual_seeds() -> u64 {
        10
    }
}

/// When a run ends. Time is not on offer, since the results would then hang on the machine.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Budget {
    Steps(u64),
    Games(u64),
    Pieces(u64),
}

impl Budget {
    fn size(self) -> (u64, &'static str) {
        match self {
            Self::Steps(size) => (size, "steps"),
            Self::Games(size) => (size, "games"),
            Self::Pieces(size) => (size, "pieces"),
        }
    }

    fn is_spent(self, progress: &Progress) -> bool {
        match self {
            Self::Steps(steps) => progress.step >= steps,
            Self::Games(games) => progress.games >= games,
            Self::Pieces(pieces) => progress.pieces >= pieces,
        }
    }
}

/// The fresh games on which each run's champion is measured.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Exam {
    pub games: u64,
    pub max_pieces: u64,
    pub measure: Option<Measure>,
}

impl Default for Exam {
    fn default() -> Self {
        Self { games: 100, max_pieces: 100_000, measure: None }
    }
}

#[derive(Clone)]
pub struct Study {
    pub plan: Plan,
    /// The preset with the study's settings, but none of the varied ones.
    pub base: Experiment,
}

impl Study {
    /// A built-in study, a file, or a study's folder.
    pub fn find(name: &str) -> Result<Self> {
        match STUDIES.built_in(name) {
            Ok(source) => Self::parse(&source, Path::new("")),
            Err(_) if holds_study(Path::new(name)) => Self::read(Path::new(name)),
            Err(_) => Self::parse(&STUDIES.find(name)?, Path::new(name).parent().unwrap_or(Path::new(""))),
        }
    }

    pub fn read(folder: &Path) -> Result<Self> {
        Self::parse(&Source::read(&folder.join(STUDY))?, folder)
    }

    fn parse(source: &Source, beside: &Path) -> Result<Self> {
        let mut plan: Plan = source.parse()?;
        let blame = |name: &str, error: Error| source.blame(name, 0, error);
        let preset = PRESETS.built_in(&plan.preset).or_else(|unknown| match beside.join(&plan.preset) {
            path if path.exists() || files::looks_like_path(&plan.preset) => Source::read(&path),
            _ => Err(unknown),
        });
        let mut base = Experiment::parse(&preset.map_err(|error| blame(&plan.preset, error))?)?;
        if plan.name.is_empty() {
            plan.name = files::short_name(Path::new(&source.name));
        }
        (base.seed, plan.preset) = (None, PRESET.into());
        plan.budget.get_or_insert(Budget::Steps(base.steps));

        let settings = std::mem::take(&mut plan.settings);
        let keys: Vec<&String> = settings.iter().map(|set| &set.0).chain(plan.vary.iter().map(|set| &set.0)).collect();
        for (index, key) in keys.iter().enumerate() {
            let repeated = keys[..index].iter().any(|other| names::same(other, key));
            require!(!repeated, "{}: {key} is set or varied twice", source.name);
        }
        for (key, value) in &settings {
            base.assign(&[super::Assignment { key: key.clone(), value: value.clone() }], beside)
                .map_err(|error| blame(key, error))?;
        }
        let study = Self { plan, base };
        study.check_sizes().map_err(|error| error.at(&source.name)).map(|()| study)
    }

    fn check_sizes(&self) -> Result<()> {
        let Plan { seeds, vary, evaluation, .. } = &self.plan;
        require!((1..=MOST_SEEDS).contains(seeds), "seeds must be from 1 to 10,000");
        require!(self.budget().size().0 >= 1, "the budget must be at least 1");
        require!((1..=1_000_000).contains(&evaluation.games), "the evaluation's games must be from 1 to 1,000,000");
        require!(evaluation.max_pieces >= 1, "the evaluation's max_pieces must be at least 1");
        let cases = vary.iter().fold(1usize, |cases, (_, values)| cases.saturating_mul(values.len()));
        require!((1..=MOST_CASES).contains(&cases), "vary must make from 1 to {MOST_CASES} cases, not {cases}");
        Ok(())
    }

    /// Applies `KEY=VALUE` to every run.
    pub fn assign(&mut self, assignment: &str) -> Result<()> {
        let key = assignment.split('=').next().unwrap_or_default();
        let varied = self.plan.vary.iter().any(|(varied, _)| names::same(varied, key));
        require!(!varied, "this study varies {key}: `show` it, and edit the list of values");
        self.base.assign(&[assignment.parse()?], Path::new(""))
    }

    pub fn budget(&self) -> Budget {
        self.plan.budget.unwrap_or(Budget::Steps(self.base.steps))
    }

    pub fn measure(&self) -> Measure {
        self.plan.evaluation.measure.unwrap_or(Measure::usual(&self.base.rules))
    }

    /// Each case's assignments. The last of the varied settings changes fastest.
    fn cases(&self) -> Vec<Vec<String>> {
        self.plan.vary.iter().fold(vec![Vec::new()], |cases, (key, values)| {
            let extend =
                |case: Vec<String>| values.iter().map(move |value| [&case[..], &[format!("{key}={value}")]].concat());
            cases.into_iter().flat_map(extend).collect()
        })
    }

    fn label(&self, assignments: &[String]) -> String {
        if assignments.is_empty() { self.base.name.clone() } else { assignments.join(" ") }
    }

    fn run_folder(&self, study: &Path, case: usize, assignments: &[String], seed: u64) -> PathBuf {
        study.join(format!("{}-{}", case + 1, folder_name(&self.label(assignments)))).join(format!("seed-{seed}"))
    }

    /// Whether a run of one is a run of the other. They may differ in the number of seeds.
    fn agrees_with(&self, other: &Self) -> Result<bool> {
        let plan = Plan { seeds: other.plan.seeds, about: other.plan.about.clone(), ..self.plan.clone() };
        Ok(plan == other.plan && self.base.to_ron()? == other.base.to_ron()?)
    }

    /// Makes `folder` this study's, unless it holds something else. Shards may do so side by side.
    pub fn claim(&self, folder: &Path) -> Result<()> {
        let shown = folder.display();
        require!(!folder.is_file(), "{shown} is a file, not a folder");
        require!(!holds_run(folder), "{shown} holds a run; a study needs a folder of its own");
        let mut plan = self.plan.clone();
        if holds_study(folder) {
            let there = Self::read(folder)?;
            require!(
                self.agrees_with(&there)?,
                "{shown} holds another study, or this one with other settings: `tetrarium study {shown} --out {shown}` goes on with that"
            );
            plan.seeds = plan.seeds.max(there.plan.seeds);
        } else {
            // The preset is written first, so a kill or another shard may have left that, but no more.
            let preset = fs::read_to_string(folder.join(PRESET)).ok();
            let ours = preset.is_none_or(|text| self.base.to_ron() == Ok(text));
            let free = ours && (!folder.join(STUDY).exists() || holds_study(folder));
            require!(free, "{shown} has a {STUDY} or a {PRESET} that would be replaced; choose another folder");
        }
        fs::create_dir_all(folder).map_err(|cause| Error::unwritable(folder, cause))?;
        self.base.write(&folder.join(PRESET))?;
        files::write_ron(&folder.join(STUDY), &plan)
    }
}
