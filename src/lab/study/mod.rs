//! Many runs of one preset, with settings varied and seeds repeated.
//!
//! A study's folder holds `study.ron`, `preset.ron`, and a run folder `CASE/seed-N` for each run.

mod criterion;
mod findings;
mod gather;
mod labels;

mod plan;
mod replays;
mod result;
mod side_by_side;
mod work;

use std::{fs, path::Path};

pub use criterion::Criterion;
pub use findings::{Case, Findings, Metric, Standing, Tracked};
pub use gather::read_runs;
pub use labels::distinct_names;

pub use plan::{Budget, MOST_SEEDS};
pub use replays::{REPLAYS, Replays, Trend};
pub use side_by_side::{Column, SIDE_BY_SIDE_SEEDS};
pub use work::Shard;

use self::plan::{FinalGames, StudyFile};
use crate::{
    base::{
        Error, Result,
        files::{self, Catalogue, Source},
        names,
    },
    catalogue,
    lab::{
        measure::Measure,
        run::{Assignment, Experiment, PRESETS, holds_run},
    },
    learn::garbage,
    require,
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

pub fn holds_study(folder: &Path) -> bool {
    folder.join(STUDY).is_file() && folder.join(PRESET).is_file()
}

#[derive(Clone)]
pub struct Study {
    /// Its settings have moved to `base`, except the well's size, which must outlast a change of rules.
    pub plan: StudyFile,
    /// The preset with the study's settings, but none of the varied ones.
    pub base: Experiment,
}

/// What one case runs, but for the seed.
struct CasePlan {
    label: String,
    experiment: Experiment,
}

impl Study {
    /// A study's folder, a file, or a built-in study.
    pub fn find(name: &str) -> Result<Self> {
        let path = Path::new(name);
        if holds_study(path) {
            return Self::read(path);
        }
        Self::parse(&STUDIES.find(name)?, path.parent().unwrap_or(Path::new("")))
    }

    pub fn read(folder: &Path) -> Result<Self> {
        Self::parse(&Source::read(&folder.join(STUDY))?, folder)
    }

    pub fn parse(source: &Source, beside: &Path) -> Result<Self> {
        let mut plan: StudyFile = source.parse()?;
        plan.check().map_err(|error| error.at(&source.name))?;
        let preset = PRESETS.find_beside(&plan.preset, beside).map_err(|error| source.blame(&plan.preset, 0, error))?;
        let mut base = Experiment::parse(&preset)?;
        (base.seed, base.challenge) = (None, None);
        plan.preset = PRESET.into();
        plan.budget.get_or_insert(Budget::Steps(base.steps));
        if plan.name.is_empty() {
            plan.name = files::short_name(Path::new(&source.name));
        }

        // One at a time, to tell which line is at fault. The size comes last, as rules bring one of their own.
        for (key, value) in plan.settings.iter().filter(|(key, _)| !is_size(key)) {
            base.assign(&[assignment(key, value)], beside).map_err(|error| source.blame(key, 0, error))?;
        }
        plan.settings.retain(|(key, _)| is_size(key));
        for value in plan.vary.iter().filter(|(key, _)| is_rules(key)).flat_map(|(_, values)| values) {
            let name = value.to_string();
            if plan.rule_sets.iter().all(|(known, _)| *known != name) {
                let mut varied = base.clone();
                varied.assign(&[assignment("rules", value)], beside).map_err(|error| source.blame(&name, 0, error))?;
                plan.rule_sets.push((name, varied.rules));
            }
        }
        let mut study = Self { plan, base };
        study.assign(&[]).map_err(|error| error.at(&source.name))?;
        Ok(study)
    }

    /// Changes settings in every run.
    pub fn assign(&mut self, assignments: &[Assignment]) -> Result<()> {
        for Assignment { key, .. } in assignments {
            let varied = self.plan.vary.iter().any(|(varied, _)| names::same(varied, key));
            require!(!varied, "this study varies {key}: `show` it, and edit the list of values");
            self.plan.settings.retain(|(other, _)| !names::same(other, key));
        }
        let all = [assignments, &self.size()].concat();
        self.base.assign(&all, Path::new(""))?;
        self.plan.settings = all.into_iter().filter(|it| is_size(&it.key)).map(|it| (it.key, it.value)).collect();
        self.plan.settings.dedup();
        Ok(())
    }

    fn size(&self) -> Vec<Assignment> {
        self.plan.settings.iter().map(|(key, value)| assignment(key, value)).collect()
    }

    pub fn budget(&self) -> Budget {
        self.plan.budget.unwrap_or(Budget::Steps(self.base.steps))
    }

    pub fn measure(&self) -> Measure {
        let rules = self.plan.rule_sets.first().map_or(&self.base.rules, |(_, rules)| rules);
        self.plan.evaluation.measure.unwrap_or(Measure::usual(rules))
    }

    fn final_games(&self) -> FinalGames {
        FinalGames { measure: Some(self.measure()), ..self.plan.evaluation }
    }

    /// One for each case, all checked. The last of the varied settings changes fastest.
    fn case_plans(&self) -> Result<Vec<CasePlan>> {
        let combinations = self.plan.vary.iter().fold(vec![Vec::new()], |cases, (key, values)| {
            let extend =
                |case: Vec<Assignment>| values.iter().map(move |value| [&case[..], &[assignment(key, value)]].concat());
            cases.into_iter().flat_map(extend).collect()
        });
        combinations.into_iter().map(|varied| self.case_plan(varied)).collect()
    }

    fn case_plan(&self, mut varied: Vec<Assignment>) -> Result<CasePlan> {
        let parts: Vec<String> = varied.iter().map(Assignment::to_string).collect();
        let label = if parts.is_empty() { self.base.name.clone() } else { parts.join(" ") };
        let mut experiment = self.base.clone();
        for Assignment { value, .. } in varied.extract_if(.., |assignment| is_rules(&assignment.key)) {
            let found = self.plan.rule_sets.iter().find(|(name, _)| *name == value.to_string());
            let rules = found.expect("varied rules are found as the study is read").1.clone();
            require!(
                experiment.changes.iter().all(|change| change.rules.is_none()),
                "this preset has worlds of its own, so a study cannot vary `rules`"
            );
            // Garbage that the study has set itself holds under all the rules.
            match garbage::changed(&experiment.settings, &experiment.rules) {
                Some(_) => experiment.rules = rules,
                None => experiment.set_rules(rules)?,
            }
        }
        varied.extend(self.size());
        experiment
            .assign(&varied, Path::new(""))
            .and_then(|()| experiment.check())
            .map_err(|error| error.at(&label))?;
        if let Budget::Steps(steps) = self.budget() {
            experiment.steps = steps;
        }
        Ok(CasePlan { label, experiment })
    }

    /// Whether a run of one is a run of the other. They may differ in the number of seeds.
    fn agrees_with(&self, other: &Self) -> Result<bool> {
        let cases = |study: &Self| -> Result<Vec<_>> {
            study.case_plans()?.into_iter().map(|case| Ok((case.label, case.experiment.bare().to_ron()?))).collect()
        };
        let frame =
            |study: &Self| (study.plan.name.clone(), study.plan.first_seed, study.budget(), study.final_games());
        Ok(frame(self) == frame(other) && cases(self)? == cases(other)?)
    }

    /// Makes `folder` this study's, unless it holds something else. Shards may do so side by side.
    pub fn claim(&self, folder: &Path) -> Result<()> {
        let shown = folder.display();
        require!(!folder.is_file(), "{shown} is a file, not a folder");
        require!(!holds_run(folder), "{shown} holds a run; a study needs a folder of its own");
        if !holds_study(folder) {
            // The preset is written first, so a kill or another shard may have left that, but no more.
            let absent = |name: &str| folder.join(name).symlink_metadata().is_err();
            let preset = self.base.to_ron()?;
            let free = absent(PRESET) || fs::read_to_string(folder.join(PRESET)).is_ok_and(|text| text == preset);
            if free && absent(STUDY) {
                fs::create_dir_all(folder).map_err(|cause| Error::unwritable(folder, cause))?;
                if absent(PRESET) {
                    files::write_text(&folder.join(PRESET), &preset)?;
                }
                return files::write_ron(&folder.join(STUDY), &self.plan);
            }
            // Another shard may have been quicker.
            require!(
                holds_study(folder),
                "{shown} has a {STUDY} or a {PRESET} that would be replaced; choose another folder"
            );
        }
        require!(
            self.agrees_with(&Self::read(folder)?)?,
            "{shown} holds another study, or this one with other settings: `tetrarium study {shown} --out {shown}` goes on with that"
        );
        self.raise_seeds(&folder.join(STUDY))
    }

    /// The one change that is ever made to a study's file, and only to one that is laid out as we write it.
    fn raise_seeds(&self, path: &Path) -> Result<()> {
        let source = Source::read(path)?;
        let mut there: StudyFile = source.parse()?;
        if there.seeds >= self.plan.seeds {
            return Ok(());
        }
        require!(
            files::to_ron(&there)? == source.text && !path.is_symlink(),
            "{} was written by hand and would be replaced; raise `seeds` in it, or choose another folder",
            source.name
        );
        there.seeds = self.plan.seeds;
        files::write_ron(path, &there)
    }
}

fn assignment(key: &str, value: &Value) -> Assignment {
    Assignment { key: key.into(), value: value.clone() }
}

fn is_size(key: &str) -> bool {
    names::same(key, "width") || names::same(key, "height")
}

fn is_rules(key: &str) -> bool {
    names::same(key, "rules")
}
