//! Reading findings from the folders of studies and of runs.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use rayon::prelude::*;

use super::{
    Case, Findings, Metric, Study, distinct_names,
    findings::{RunFigure, RunResult},
    holds_study,
    result::Completion,
};
use crate::{
    base::{
        Error, Result, files,
        names::{self, Choice},
        numbers::count,
    },
    lab::run::{Experiment, History, METRICS, Row, RunRecord, branches_of, holds_run, read_rows},
    learn::{CutOffs, Method},
    require,
};

const VALIDATION_NOTE: &str = "A champion's result is from the test games that picked it. That flatters it, and results compare only if the runs judge games alike.";
/// A case with more runs than this is named after its first.
const MOST_NAMES: usize = 4;

/// A finished run whose rows are yet to be read.
struct Found {
    name: Option<String>,
    folder: PathBuf,
    steps: u64,
    champion: RunFigure,
    cut_offs: [CutOffs; 2],
}

impl Findings {
    /// Shards of one study merge, and so do seeds of one experiment.
    pub fn gather(folders: &[PathBuf]) -> Result<Vec<Self>> {
        let mut studies: Vec<(Study, Vec<&Path>)> = Vec::new();
        let mut runs = Vec::new();
        let same_folder = grouped(folders, |folder| folder.canonicalize().unwrap_or_else(|_| folder.to_path_buf()));
        for folder in same_folder.iter().map(|mentions| mentions[0]) {
            if !holds_study(folder) {
                require!(holds_run(folder), "{} is not the folder of a run or of a study", folder.display());
                runs.push(RunRecord::read(folder)?);
                continue;
            }
            let study = Study::read(folder)?;
            match studies.iter_mut().find(|(other, _)| other.agrees_with(&study) == Ok(true)) {
                Some((known, shards)) => {
                    known.plan.seeds = known.plan.seeds.max(study.plan.seeds);
                    shards.push(folder);
                }
                None => studies.push((study, vec![folder])),
            }
        }
        let names = distinct_names(runs.iter().map(|run| run.folder.as_path()));
        let kinds =
            grouped(names.into_iter().zip(runs), |(_, run)| (run.experiment.method.name, run.experiment.rules.clone()));
        let studies = studies.iter().map(|(study, shards)| Self::of_study(study, shards));
        let mut all = studies.chain(kinds.into_iter().map(Self::of_runs)).collect::<Result<Vec<_>>>()?;
        if let Some(empty) = all.iter().find(|findings| findings.cases.is_empty()) {
            return Err(Error::Input(format!("the study {} has no finished run yet", empty.title)));
        }
        for namesakes in grouped(all.iter_mut(), |findings| findings.title.clone()).iter_mut().filter(|it| it.len() > 1)
        {
            namesakes.iter_mut().zip(1..).for_each(|(findings, number)| findings.title += &format!(" ({number})"));
        }
        Ok(all)
    }

    pub fn of_study(study: &Study, shards: &[&Path]) -> Result<Self> {
        let plan = &study.plan;
        let measure = study.measure();
        let (size, unit) = study.budget().size();
        let method = format!(
            "Seeds {} to {} of {}, each for {} {unit}. Each champion then played {} fresh games of at most {} pieces.",
            plan.first_seed,
            plan.all_seeds().end(),
            study.base.name,
            count(size),
            count(plan.evaluation.games),
            count(plan.evaluation.max_pieces)
        );
        let mut findings = Self {
            title: plan.name.clone(),
            notes: [plan.about.clone(), method].into_iter().filter(|note| !note.is_empty()).collect(),
            cases: Vec::new(),
            metrics: metrics(&names::spoken(measure.name()), measure.lower_is_better(), study.base.method),
            experiments: vec![("every case, but for what it varies".into(), study.base.clone())],
            missing: 0,
            damaged: Vec::new(),
        };
        for (index, case_plan) in study.case_plans()?.into_iter().enumerate() {
            let unit = measure.unit(&case_plan.experiment.rules) / plan.evaluation.games as f64;
            let mut runs = BTreeMap::new();
            for (seed, shard) in plan.all_seeds().flat_map(|seed| shards.iter().map(move |shard| (seed, shard))) {
                let run = case_plan.run(shard, index, seed);
                match study.completion(&run)? {
                    Completion::Finished(file) => {
                        let champion = RunFigure { value: file.result, unit, survived: file.survived };
                        runs.insert(
                            seed,
                            Found {
                                name: None,
                                folder: run.folder,
                                steps: file.steps,
                                champion,
                                cut_offs: file.cut_offs,
                            },
                        );
                    }
                    Completion::Damaged => findings.damaged.push(run.folder),
                    Completion::Unfinished => {}
                }
            }
            findings.missing += plan.seeds - runs.len() as u64;
            if !runs.is_empty() {
                findings.cases.push(read_case(case_plan.label, study.base.method, runs)?);
            }
        }
        Ok(findings)
    }

    /// Named runs of one learner under one set of rules.
    fn of_runs(runs: Vec<(String, RunRecord)>) -> Result<Self> {
        let Experiment { method, rules, .. } = &runs[0].1.experiment;
        let (method, title) = (*method, format!("{} on {}", method.name, rules.name));
        let unseeded = |run: &RunRecord| Experiment { seed: None, steps: run.progress.step, ..run.experiment.clone() };
        let alike = grouped(runs, |(_, run)| unseeded(run).bare().to_ron());
        // A case has each seed once, so runs that repeat a seed each stand alone.
        let split = |runs: Vec<(String, RunRecord)>| match grouped(&runs, |(_, run)| run.seed()).len() == runs.len() {
            true => vec![runs],
            false => runs.into_iter().map(|run| vec![run]).collect(),
        };
        let groups: Vec<_> = alike.into_iter().flat_map(split).collect();
        let label = |group: &Vec<(String, RunRecord)>| match &group[..] {
            [(first, _), rest @ ..] if rest.len() >= MOST_NAMES => format!("{first} and {} more", rest.len()),
            few => few.iter().map(|(name, _)| name.as_str()).collect::<Vec<_>>().join(", "),
        };
        let labels: Vec<String> = groups.iter().map(label).collect();
        let case = |(label, group): (&String, &Vec<(String, RunRecord)>)| {
            let runs = group.iter().map(|(name, run)| Ok((run.seed().0, validated(name, run)?)));
            read_case(label.clone(), method, runs.collect::<Result<_>>()?)
        };
        Ok(Self {
            title,
            notes: vec![VALIDATION_NOTE.into()],
            cases: labels.iter().zip(&groups).map(case).collect::<Result<_>>()?,
            metrics: metrics(method.solo_measure(), method.lower_is_better, method),
            experiments: labels.into_iter().zip(groups.iter().map(|group| unseeded(&group[0].1))).collect(),
            missing: 0,
            damaged: Vec::new(),
        })
    }
}

/// Each of `paths` once, with a name that tells it from the others. A folder of runs stands for those runs.
pub fn read_runs(paths: &[PathBuf]) -> Vec<(String, PathBuf, Result<RunRecord>)> {
    let folders =
        grouped(paths.iter().flat_map(|path| runs_in(path, 2)), |it| it.canonicalize().unwrap_or_else(|_| it.clone()));
    let names = distinct_names(folders.iter().map(|mentions| &*mentions[0]));
    names
        .into_par_iter()
        .zip(folders)
        .map(|(name, mentions)| {
            let folder = signed_branch(&mentions[0]);
            let record = RunRecord::read(&folder);
            (name, folder, record)
        })
        .collect()
}

/// A run is handed in with its branches, and the newest that has the student's name is the one that they were on.
fn signed_branch(run: &Path) -> PathBuf {
    let is_signed = |branch: &PathBuf| RunRecord::read(branch).is_ok_and(|it| !it.experiment.student.is_empty());
    branches_of(run).into_iter().rfind(is_signed).unwrap_or(run.into())
}

/// Students hand in a run, or a folder with one in it. What holds no run is given back, to be refused by name.
fn runs_in(path: &Path, depth: usize) -> Vec<PathBuf> {
    let entries = (depth > 0 && !holds_run(path)).then(|| path.read_dir().ok()).flatten();
    let inner = entries.into_iter().flatten().flatten().map(|entry| entry.path());
    let inner = inner.filter(|it| it.is_dir() && !files::short_name(it).starts_with(['.', '_']));
    let mut found: Vec<PathBuf> = inner.flat_map(|folder| runs_in(&folder, depth - 1)).collect();
    found.sort();
    if found.iter().any(|folder| holds_run(folder)) { found } else { vec![path.into()] }
}

/// A run of no study has had no final games, so its result is its champion's in validation.
fn validated(name: &str, run: &RunRecord) -> Result<Found> {
    let shown = run.folder.display();
    let champion =
        run.progress.champion.as_ref().ok_or_else(|| Error::Input(format!("{shown} has not had a step yet")))?;
    let lost_rows = run.progress.unlogged;
    require!(
        lost_rows == 0,
        "{shown} has no {METRICS} for its first {lost_rows} steps, so it has no mean over training"
    );
    let games = champion.individual.games.len().max(1) as f64;
    let capped = champion.individual.games.iter().filter(|game| game.pieces >= champion.judging.cap.pieces).count();
    // A score that is better when lower is of games that cannot be lost.
    let survived = if run.experiment.method.lower_is_better { 0.0 } else { capped as f64 / games };
    let champion = RunFigure { value: champion.individual.fitness, unit: 1.0 / games, survived };
    let cut_offs = [run.progress.cut_offs, CutOffs::default()];
    Ok(Found { name: Some(name.into()), folder: run.folder.clone(), steps: run.progress.step, champion, cut_offs })
}

fn read_case(label: String, method: &Method, found: BTreeMap<u64, Found>) -> Result<Case> {
    let mut runs = BTreeMap::new();
    let mut all_rows = Vec::new();
    for (seed, Found { name, folder, steps, champion, cut_offs }) in found {
        let mut history = History::default();
        let mut rows = Vec::new();
        read_rows(&folder.join(METRICS), method, 1..=steps, |row| {
            rows.push(Row { own: Vec::new(), named: Vec::new(), ..row });
            history.push(row);
            Ok(())
        })?;
        let diversity = method.diversity.zip(history.rows().last()).map_or(0.0, |(column, row)| row.own[column]);
        runs.insert(seed, RunResult { name, history, champion, diversity, cut_offs });
        all_rows.push(rows);
    }
    Ok(Case::new(label, runs, &all_rows))
}

fn metrics(measure: &str, lower_is_better: bool, method: &Method) -> [Metric; 2] {
    let training = format!("mean {} in training", method.measure);
    [
        Metric { name: format!("champion's {measure}"), lower_is_better, of: |run| run.champion },
        Metric { name: training, lower_is_better: method.lower_is_better, of: RunResult::training },
    ]
}

/// Items with equal keys together, in the order in which the keys first come.
fn grouped<T, K: PartialEq>(items: impl IntoIterator<Item = T>, key: impl Fn(&T) -> K) -> Vec<Vec<T>> {
    let mut groups: Vec<(K, Vec<T>)> = Vec::new();
    for item in items {
        let key = key(&item);
        match groups.iter_mut().find(|(other, _)| *other == key) {
            Some((_, group)) => group.push(item),
            None => groups.push((key, vec![item])),
        }
    }
    groups.into_iter().map(|(_, group)| group).collect()
}
