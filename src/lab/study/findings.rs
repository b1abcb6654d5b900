//! What runs have shown, case by case. It holds no timings and no paths, so the same runs give the
//! same findings wherever and however they were done.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use super::{
    Study, holds_study,
    work::{RESULT, ResultFile},
};
use crate::{
    base::{
        Error, Result,
        files::{self, Source},
        names::{self, Choice},
        numbers::count,
    },
    lab::{
        Experiment, History, Row, RunRecord,
        folder::METRICS,
        holds_run,
        statistics::{Estimate, pairs},
    },
    learn::Method,
    require,
};

/// One finished run.
#[derive(Clone)]
pub struct Outcome {
    pub history: History,
    pub result: f64,
}

impl Outcome {
    /// The mean of the steps' means: the sooner a run learns, the better this is.
    pub fn training_mean(&self) -> f64 {
        let rows = self.history.rows();
        rows.iter().map(|row| row.mean).sum::<f64>() / rows.len() as f64
    }
}

/// Runs that differ only in their seed.
#[derive(Clone)]
pub struct Case {
    pub label: String,
    /// By seed.
    pub runs: BTreeMap<u64, Outcome>,
}

/// For each step that all of a case's runs took: the games played by then, and a value.
pub type Curve = Vec<(f64, Estimate)>;

impl Case {
    pub fn curve(&self, value: impl Fn(&Row) -> f64) -> Curve {
        let point = |step: u64| {
            let rows = self.runs.values().map(|run| {
                let rows = run.history.rows();
                rows.binary_search_by_key(&step, |row| row.step).ok().map(|index| &rows[index])
            });
            let rows: Vec<_> = rows.collect::<Option<_>>()?;
            let games = rows.iter().map(|row| row.games as f64).sum::<f64>() / rows.len() as f64;
            Some((games, Estimate::of(&rows.iter().map(|row| value(row)).collect::<Vec<_>>())))
        };
        self.runs.values().take(1).flat_map(|run| run.history.rows()).filter_map(|row| point(row.step)).collect()
    }
}

/// One way to put a number on a run.
#[derive(Clone)]
pub struct Metric {
    pub name: String,
    pub lower_is_better: bool,
    pub of: fn(&Outcome) -> f64,
}

/// How a case does by one metric.
pub struct Standing<'a> {
    pub case: &'a Case,
    pub values: Vec<f64>,
    pub estimate: Estimate,
    /// The case's result less the best case's, seed by seed. `None` for the best, and with no seed in common.
    pub difference: Option<Estimate>,
    pub verdict: &'static str,
}

#[derive(Clone)]
pub struct Findings {
    pub title: String,
    /// Sentences on what was run.
    pub notes: Vec<String>,
    /// Only those with a finished run.
    pub cases: Vec<Case>,
    /// The champion's result, then the mean over training.
    pub metrics: [Metric; 2],
    /// What the cases have in common, under a name; or for runs of no study, each case in full.
    pub experiments: Vec<(String, Experiment)>,
    /// The runs that a study has yet to finish.
    pub missing: u64,
}

impl Findings {
    /// From folders of studies and of runs. Shards of one study merge, and so do seeds of one experiment.
    pub fn gather(folders: &[PathBuf]) -> Result<Vec<Self>> {
        let (mut studies, mut loose) = (Vec::<(Study, Vec<&Path>)>::new(), Vec::<Self>::new());
        for folder in folders {
            if holds_study(folder) {
                let study = Study::read(folder)?;
                match studies.iter_mut().find(|(other, _)| other.agrees_with(&study) == Ok(true)) {
                    Some((known, shards)) => {
                        known.plan.seeds = known.plan.seeds.max(study.plan.seeds);
                        shards.push(folder);
                    }
                    None => studies.push((study, vec![folder])),
                }
            } else {
                require!(holds_run(folder), "{} is not the folder of a run or of a study", folder.display());
                Self::add_run(&mut loose, RunRecord::read(folder)?)?;
            }
        }
        let studies = studies.iter().map(|(study, shards)| Self::of_study(study, shards));
        let all = studies.chain(loose.into_iter().map(Ok)).collect::<Result<Vec<_>>>()?;
        match all.iter().find(|findings| findings.cases.is_empty()) {
            Some(empty) => Err(Error::Input(format!("the study {} has no finished run yet", empty.title))),
            None => Ok(all),
        }
    }

    pub fn of_study(study: &Study, shards: &[&Path]) -> Result<Self> {
        let (plan, mut cases, mut missing) = (&study.plan, Vec::new(), 0);
        for (index, assignments) in study.cases().iter().enumerate() {
            let mut runs = BTreeMap::new();
            for seed in 1..=plan.seeds {
                let mut folders = shards.iter().map(|shard| study.run_folder(shard, index, assignments, seed));
                match folders.find(|folder| folder.join(RESULT).exists()) {
                    Some(folder) => drop(runs.insert(seed, read_outcome(&folder, study.base.method)?)),
                    None => missing += 1,
                }
            }
            cases.extend((!runs.is_empty()).then(|| Case { label: study.label(assignments), runs }));
        }
        let ((size, unit), measure, exam) = (study.budget().size(), study.measure(), plan.evaluation);
        let (size, games, pieces) = (count(size), count(exam.games), count(exam.max_pieces));
        let method = format!(
            "Seeds 1 to {} of {}, each for {size} {unit}. Each champion then played {games} fresh games of at most {pieces} pieces.",
            plan.seeds, study.base.name
        );
        let name = format!("champion's {}", names::spoken(measure.name()));
        Ok(Self {
            title: plan.name.clone(),
            notes: [plan.about.clone(), method].into_iter().filter(|note| !note.is_empty()).collect(),
            cases,
            metrics: metrics(name, measure.lower_is_better(), &study.base),
            experiments: vec![("every case, but for what it varies".into(), study.base.clone())],
            missing,
        })
    }

    /// Puts a run with those of the same learner on the same rules.
    fn add_run(all: &mut Vec<Self>, record: RunRecord) -> Result<()> {
        let Some(champion) = &record.progress.champion else {
            return Err(Error::Input(format!("{} has not had a step yet", record.folder.display())));
        };
        let (seed, result) = (record.seed().0, champion.member.fitness);
        let experiment = Experiment { seed: None, steps: record.progress.step, ..record.experiment };
        let (method, rules) = (experiment.method, &experiment.rules);
        let akin = |findings: &Self| {
            findings.experiments.iter().all(|(_, it)| it.method.name == method.name && it.rules == *rules)
        };
        let place = all.iter().position(akin).unwrap_or_else(|| {
            let caution = "Champions are given their results in validation. These flatter them, and compare only if the runs judge games alike.";
            all.push(Self {
                title: format!("{} on {}", method.name, rules.name),
                notes: vec![caution.into()],
                cases: Vec::new(),
                metrics: metrics(format!("champion's {}", method.measure), method.lower_is_better, &experiment),
                experiments: Vec::new(),
                missing: 0,
            });
            all.len() - 1
        });
        let (findings, text) = (&mut all[place], experiment.to_ron()?);
        let case = findings.experiments.iter().position(|(_, other)| other.to_ron().is_ok_and(|other| other == text));
        let case = case.unwrap_or_else(|| {
            let label = files::short_name(&record.folder);
            findings.cases.push(Case { label: label.clone(), runs: BTreeMap::new() });
            findings.experiments.push((label, experiment));
            findings.cases.len() - 1
        });
        findings.cases[case].runs.insert(seed, Outcome { history: record.history, result });
        Ok(())
    }

    /// Says so, if runs are missing.
    pub fn shortfall(&self) -> Option<String> {
        let all = self.missing + self.cases.iter().map(|case| case.runs.len() as u64).sum::<u64>();
        let (missing, all) = (count(self.missing), count(all));
        (self.missing > 0).then(|| format!("{}: {missing} of the {all} runs are not finished", self.title))
    }

    /// The best is picked after the fact, so its leads are judged as some among all pairs of cases.
    pub fn comparisons(&self) -> usize {
        pairs(self.cases.len()).count()
    }

    pub fn standings(&self, metric: &Metric) -> Vec<Standing<'_>> {
        let values = |case: &Case| case.runs.values().map(metric.of).collect::<Vec<_>>();
        let merit = |case: &Case| Estimate::of(&values(case)).mean * if metric.lower_is_better { -1.0 } else { 1.0 };
        let Some(best) = self.cases.iter().rev().max_by(|a, b| merit(a).total_cmp(&merit(b))) else {
            return Vec::new();
        };
        let standings = self.cases.iter().map(|case| {
            let gap = |(seed, run)| Some((metric.of)(run) - (metric.of)(best.runs.get(seed)?));
            let (gaps, is_best) = (case.runs.iter().filter_map(gap).collect::<Vec<_>>(), std::ptr::eq(case, best));
            let difference = (!is_best && !gaps.is_empty()).then(|| Estimate::of(&gaps));
            let verdict = match difference {
                _ if self.cases.len() == 1 => "",
                _ if is_best => "best mean",
                Some(gap) if gap.is_real(self.comparisons()) && (gap.mean > 0.0) == metric.lower_is_better => "worse",
                Some(gap) if gap.samples >= Estimate::FEWEST_TO_JUDGE => "could be chance",
                _ => "too few seeds in common",
            };
            Standing { case, estimate: Estimate::of(&values(case)), values: values(case), difference, verdict }
        });
        standings.collect()
    }

    /// A heading, then a row for each case.
    pub fn table(&self, metric: &Metric) -> Vec<Vec<String>> {
        let heading = ["case", "runs", &format!("{} (95%)", metric.name), "range", "against the best (95%)", "verdict"];
        let row = |Standing { case, mut values, estimate, difference, verdict }: Standing| {
            values.sort_by(f64::total_cmp);
            let [low, high] = [values[0], values[values.len() - 1]].map(crate::base::numbers::measure);
            let difference = difference.map(|difference| difference.show(self.comparisons())).unwrap_or_default();
            vec![
                case.label.clone(),
                count(estimate.samples),
                estimate.show(1),
                format!("{low} to {high}"),
                difference,
                verdict.into(),
            ]
        };
        std::iter::once(heading.map(String::from).into()).chain(self.standings(metric).into_iter().map(row)).collect()
    }
}

fn metrics(name: String, lower_is_better: bool, Experiment { method, .. }: &Experiment) -> [Metric; 2] {
    let training = format!("mean {} in training", method.measure);
    [
        Metric { name, lower_is_better, of: |outcome| outcome.result },
        Metric { name: training, lower_is_better: method.lower_is_better, of: Outcome::training_mean },
    ]
}

fn read_outcome(folder: &Path, method: &Method) -> Result<Outcome> {
    let source = Source::read(&folder.join(RESULT))?;
    let ResultFile { steps, result, .. } = source.parse()?;
    require!(steps >= 1 && result.is_finite(), "{} is damaged; delete it, and run the study again", source.name);
    Ok(Outcome { history: History::read(&folder.join(METRICS), method, 1..=steps)?, result })
}
