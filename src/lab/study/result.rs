//! What a study's run has come to, and whether that is what the study now asks for.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{CasePlan, FinalGames, Study};
use crate::{
    base::{
        Result, Seed,
        files::{Format, Source},
    },
    lab::run::{EXPERIMENT, Experiment, METRICS, RunRecord, folder_name, holds_run, read_rows},
    learn::CutOffs,
    require,
};

pub(super) const RESULT: &str = "result.ron";

/// Written once the champion has been measured.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ResultFile {
    pub format: Format,
    pub steps: u64,
    /// The champion's mean over the final games.
    pub result: f64,
    /// The share of them that could have been lost, and were not.
    #[serde(default)]
    pub survived: f64,
    /// How the final games were played. The first release did not record that.
    #[serde(default)]
    pub evaluation: Option<FinalGames>,
    /// In training, and in the final games.
    #[serde(default)]
    pub cut_offs: [CutOffs; 2],
}

/// One run that a study asks for.
pub struct StudyRun {
    pub(super) experiment: Experiment,
    pub(super) folder: PathBuf,
}

pub(super) enum Completion {
    Finished(ResultFile),
    Unfinished,
    /// Its checkpoint or its rows cannot be read.
    Damaged,
}

impl CasePlan {
    /// `case` is its place among the study's.
    pub(super) fn run(&self, study: &Path, case: usize, seed: u64) -> StudyRun {
        StudyRun {
            experiment: Experiment { seed: Some(Seed(seed)), ..self.experiment.clone() },
            folder: study.join(format!("{}-{}", case + 1, folder_name(&self.label))).join(format!("seed-{seed}")),
        }
    }
}

impl Study {
    /// It is an error if the folder holds a run that can never become the one asked for.
    pub(super) fn completion(&self, run: &StudyRun) -> Result<Completion> {
        if !holds_run(&run.folder) {
            return Ok(Completion::Unfinished);
        }
        if let Some(result) = self.result(run) {
            return Ok(Completion::Finished(result));
        }
        let Ok(record) = RunRecord::read(&run.folder) else { return Ok(Completion::Damaged) };
        let Ok(spent) = self.steps_with_budget_spent(run, record.progress.step) else { return Ok(Completion::Damaged) };
        let shown = run.folder.display();
        let advice = "undo the edit, or give the changed study a new folder";
        require!(run.matches(record.experiment, u64::MAX), "{shown} was run with other settings; {advice}");
        require!(spent <= 1, "{shown} was run for a larger budget; {advice}");
        Ok(Completion::Unfinished)
    }

    /// The stored result, if it came from the settings, the budget and the final games that are asked for.
    fn result(&self, run: &StudyRun) -> Option<ResultFile> {
        let read = |name: &str| Source::read(&run.folder.join(name)).ok();
        let file: ResultFile = read(RESULT)?.parse().ok()?;
        let sound = file.result.is_finite()
            && (0.0..=1.0).contains(&file.survived)
            && file.evaluation.is_none_or(|games| games == self.final_games())
            && run.matches(Experiment::parse(&read(EXPERIMENT)?).ok()?, file.steps)
            && self.steps_with_budget_spent(run, file.steps).ok()? == 1;
        sound.then_some(file)
    }

    /// How many of the first `steps` steps ended with the budget spent. A run that stopped in time has exactly one.
    fn steps_with_budget_spent(&self, run: &StudyRun, steps: u64) -> Result<u64> {
        let mut spent = 0;
        read_rows(&run.folder.join(METRICS), run.experiment.method, 1..=steps, |row| {
            spent += u64::from(self.budget().is_spent(row.step, row.games, row.pieces));
            Ok(())
        })?;
        Ok(spent)
    }
}

impl StudyRun {
    /// Whether `stored` takes the same first `steps` steps.
    fn matches(&self, stored: Experiment, steps: u64) -> bool {
        let past = |mut experiment: Experiment| {
            experiment.changes.retain(|change| change.step <= steps);
            Experiment { steps: 1, ..experiment.bare() }.to_ron()
        };
        past(stored) == past(self.experiment.clone())
    }
}
