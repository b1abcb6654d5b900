//! What a student has guessed, found and written in a lesson. It holds all that the page to hand in shows.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{Lesson, Step};
use crate::{
    base::files::Format,
    lab::{
        run::{Row, RunRecord, folder_name},
        study::{Findings, Replays, Tracked},
    },
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Notebook {
    format: Format,
    pub title: String,
    /// As [`Lesson::source`].
    pub lesson: String,
    pub run: PathBuf,
    pub student: String,
    /// The step on view. One past the last is the handing in.
    pub at: usize,
    /// One for each step.
    pub pages: Vec<Page>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Page {
    pub verb: String,
    pub text: String,
    /// The guess, or the line that was written.
    pub answer: String,
    pub is_done: bool,
    pub outcome: Option<Outcome>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Outcome {
    pub sentence: String,
    /// Whether it bears out the lesson's point.
    pub is_usual: bool,
    pub plot: Plot,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Plot {
    pub title: String,
    pub x_name: String,
    pub series: Vec<(String, Vec<[f64; 2]>)>,
}

impl Notebook {
    /// It takes over what `earlier` has for the steps that the lesson still has.
    pub fn new(lesson: &Lesson, earlier: Self) -> Self {
        let mut old = earlier.pages;
        let page = |step: &Step| {
            let kept = old.extract_if(.., |page| page.verb == step.verb() && page.text == step.text).next();
            kept.unwrap_or_else(|| Page { verb: step.verb().into(), text: step.text.clone(), ..Page::default() })
        };
        let pages = lesson.steps.iter().map(page).collect();
        Self {
            title: lesson.title.clone(),
            lesson: lesson.source.clone(),
            at: earlier.at.min(lesson.steps.len()),
            pages,
            ..earlier
        }
    }

    /// The guess that the step on view answers, if one was made since the last outcome.
    pub fn open_guess(&self) -> Option<&str> {
        let before = self.pages[..self.at.min(self.pages.len())].iter().rev().take_while(|page| page.outcome.is_none());
        before.filter(|page| page.verb == "guess").map(|page| &*page.answer).find(|answer| !answer.is_empty())
    }

    /// For what is handed in, so that a class's files do not replace each other.
    pub fn file_name(&self) -> String {
        if self.student.trim().is_empty() { "no-name".into() } else { folder_name(self.student.trim()) }
    }

    /// Whether it holds an answer. The name alone is kept with the run.
    pub fn is_begun(&self) -> bool {
        self.pages.iter().any(|page| !page.answer.is_empty())
    }
}

impl Plot {
    fn of_rows(record: &RunRecord, title: String, columns: Vec<(String, String)>, scale: f64) -> Self {
        let series = |(name, column): (String, String)| {
            let value = |row: &Row| row.figure(&column).or(column.is_empty().then_some(row.mean));
            (
                name,
                record.history.rows().iter().filter_map(|row| Some([row.step as f64, scale * value(row)?])).collect(),
            )
        };
        Self { title, x_name: record.experiment.method.step.into(), series: columns.into_iter().map(series).collect() }
    }

    pub fn of_run(record: &RunRecord) -> Self {
        let islands = record.experiment.islands_at(record.progress.step).into_iter();
        let columns = islands
            .map(|it| if it.id() == 0 { ("mean".into(), String::new()) } else { (it.name.clone(), it.column("mean")) });
        Self::of_rows(record, format!("Mean {}", record.experiment.method.measure), columns.collect(), 1.0)
    }

    pub(super) fn of_shares(record: &RunRecord) -> Self {
        let columns =
            record.experiment.rivals().iter().map(|(_, rival)| (rival.name.clone(), rival.column())).collect();
        Self::of_rows(record, "Share of the population, in %".into(), columns, 100.0)
    }

    pub(super) fn of_replays(replays: &Replays) -> Self {
        let method = replays.record.experiment.method;
        let points =
            |curve: &[f64]| curve.iter().zip(replays.origin + 1..).map(|(mean, step)| [step as f64, *mean]).collect();
        let series =
            replays.futures.iter().zip(1..).map(|(future, number)| (format!("replay {number}"), points(&future.curve)));
        Self { title: replays.title(), x_name: method.step.into(), series: series.collect() }
    }

    pub(super) fn of_findings(findings: &Findings, labels: Vec<String>) -> Self {
        let method = findings.experiments[0].1.method;
        let curves =
            findings.cases.iter().map(|case| case.curve(Tracked::Mean).iter().map(|it| [it[0], it[1]]).collect());
        Self {
            title: format!("Mean {}, over seeds", method.measure),
            x_name: "games".into(),
            series: labels.into_iter().zip(curves).collect(),
        }
    }
}
