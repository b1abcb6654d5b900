use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use super::output::{interruption, print, progress_bar, table, tell};
use crate::{
    base::{Error, Result, numbers::count},
    lab::{
        Assignment,
        study::{Budget, Findings, MOST_SEEDS, Shard, Standing, Study},
    },
};

#[derive(Args)]
pub struct StudyOptions {
    /// A built-in study, a file, or a study's folder
    study: String,
    /// The study's folder. If it is there already, the study goes on where it stopped
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Run each case with the seeds from 1 to N [default: the study's]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=MOST_SEEDS))]
    seeds: Option<u64>,
    /// Give each run this many steps, in place of the study's budget
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    steps: Option<u64>,
    /// Do only share I of N, counting from 0
    #[arg(long, value_name = "I/N", default_value = "0/1")]
    shard: Shard,
    /// Change a setting in every run; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<Assignment>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl StudyOptions {
    pub fn run(self) -> Result<()> {
        let mut study = Study::find(&self.study)?;
        study.assign(&self.set)?;
        study.plan.seeds = self.seeds.unwrap_or(study.plan.seeds);
        study.plan.budget = self.steps.map(Budget::Steps).or(study.plan.budget);
        let runs = study.runs(&self.out, self.shard)?;
        let stop = interruption()?;
        study.claim(&self.out)?;
        let runs = study.unfinished(runs, |aside| {
            tell(format_args!("a damaged run was moved to {}, and is being run again", aside.display()));
        })?;

        let bar = progress_bar(runs.len() as u64).with_message(format!("{} runs", count(runs.len() as u64)));
        let errors = study.carry_out(&runs, &stop, || bar.inc(1));
        bar.finish_and_clear();
        if !errors.is_empty() {
            errors.iter().for_each(tell);
            return Err(Error::Failure(format!("{} of {} runs failed", errors.len(), runs.len())));
        }
        if stop.requested() {
            tell("stopped and saved; the same command goes on");
        }
        let findings = Findings::of_study(&study, &[&self.out])?;
        print(if self.json { as_json(&findings).to_string() } else { as_text(&findings) })?;
        stop.check()
    }
}

fn as_text(findings: &Findings) -> String {
    let tables = findings.metrics.iter().map(|metric| table(findings.table(metric).into_iter()));
    let tables = tables.filter(|_| !findings.cases.is_empty());
    tables.chain(findings.cap_warnings()).chain(findings.shortfall()).collect::<Vec<_>>().join("\n\n")
}

pub fn as_json(findings: &Findings) -> serde_json::Value {
    let case = |Standing { case, values, estimate, difference, verdict }: Standing, games: usize| {
        let interval = difference.and_then(|difference| difference.interval(findings.comparisons()));
        json!({
            "case": case.label, "seeds": case.runs.keys().collect::<Vec<_>>(), "values": values,
            "mean": estimate.mean, "ci95": estimate.interval(1),
            "difference": difference.map(|difference| difference.mean), "difference_ci95": interval, "verdict": verdict,
            "cut_off_share": case.cut_offs()[games].share(),
        })
    };
    let [champion, training] = [(0, 1), (1, 0)].map(|(metric, games)| {
        let metric = &findings.metrics[metric];
        let cases: Vec<_> = findings.standings(metric).into_iter().map(|standing| case(standing, games)).collect();
        json!({ "measure": metric.name, "lower_is_better": metric.lower_is_better, "cases": cases })
    });
    let runs: usize = findings.cases.iter().map(|case| case.runs.len()).sum();
    json!({ "name": findings.title, "runs": runs, "missing": findings.missing, "champion": champion, "training": training })
}
