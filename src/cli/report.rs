use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use super::{
    output::{check_target, interruption, print, tell},
    study::as_json,
};
use crate::{
    base::{Result, files},
    lab::{
        Exam, Experiment, RunRecord,
        lesson::judge,
        study::{Findings, holds_study, read_runs},
    },
    learn::StepKind,
    report::ReportKind,
};

const SMALLEST_CLASS: usize = 8;

#[derive(Args)]
pub struct Report {
    /// Folders of studies or of runs. Shards of one study are merged, and a class's runs are pooled
    #[arg(required = true, value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// The file to write: .html, .csv or .svg
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Replace the file if it exists
    #[arg(long)]
    force: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Report {
    pub fn run(self) -> Result<()> {
        let kind = ReportKind::of(&self.out)?;
        check_target(&self.out, self.force)?;
        let (mut folders, loose): (Vec<_>, Vec<_>) = self.folders.iter().cloned().partition(|it| holds_study(it));
        let runs = read_runs(&loose);
        let class = if is_a_class(&runs) {
            let class = judge(runs, None, Exam::VERDICT, &interruption()?)?;
            folders.extend(class.rated().map(|(entry, _)| entry.folder.clone()));
            for (entry, why) in class.entries.iter().filter_map(|it| Some((it, it.rating.as_ref().err()?))) {
                tell(format_args!("{} is left out: {why}", entry.name));
            }
            Some(class)
        } else {
            folders.extend(runs.into_iter().map(|(_, folder, _)| folder));
            None
        };
        let all = Findings::gather(&folders)?;
        files::write_text(&self.out, &kind.write(class.as_ref(), &all)?)?;
        for folder in all.iter().flat_map(|findings| &findings.damaged) {
            tell(format_args!("{} is damaged and left out; running its study again does it anew", folder.display()));
        }
        all.iter().filter_map(Findings::shortfall).for_each(tell);
        let path = self.out.display().to_string();
        if self.json {
            print(
                json!({ "file": path, "sections": all.iter().map(as_json).collect::<Vec<_>>(), "class": class.as_ref().map(super::judge::as_json) }),
            )
        } else {
            print(path)
        }
    }
}

/// Runs of a challenge, or many that evolve. Other learners may take too long over the games of a rating.
fn is_a_class(runs: &[(String, PathBuf, Result<RunRecord>)]) -> bool {
    let experiments = || runs.iter().filter_map(|(.., run)| Some(&run.as_ref().ok()?.experiment));
    let evolves = |it: &Experiment| it.method.step_kind == StepKind::Generation;
    experiments().any(|it| it.challenge.is_some())
        || (experiments().count() >= SMALLEST_CLASS && experiments().all(evolves))
}
