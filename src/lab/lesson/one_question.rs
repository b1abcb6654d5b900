//! Lessons that were stored as one question on one setting, in place of a list of steps.

use serde::Deserialize;

use super::{
    file::{CompareFile, LessonFile, LessonKind, StepFile},
    observation::Observation,
    task::Extreme,
};
use crate::{base::files::Format, lab::study::Criterion, settings::Value};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct OneQuestion {
    kind: LessonKind,
    #[serde(default)]
    format: Format,
    #[serde(default)]
    name: String,
    about: String,
    preset: String,
    #[serde(default, with = "tuple_vec_map")]
    settings: Vec<(String, Value)>,
    intro: String,
    question: String,
    setting: String,
    values: Vec<Value>,
    task: String,
    steps: u64,
    measure: Criterion,
    asks_for: Extreme,
    answer: Value,
    point: String,
}

impl From<OneQuestion> for LessonFile {
    fn from(old: OneQuestion) -> Self {
        let OneQuestion {
            kind,
            format,
            name,
            about,
            preset,
            settings,
            setting,
            values,
            steps,
            measure,
            asks_for,
            answer,
            ..
        } = old;
        let compare = Some(CompareFile { setting: setting.clone(), values, steps, measure, asks_for, answer });
        let steps = vec![
            StepFile { read: Some(old.intro), ..StepFile::default() },
            StepFile { guess: Some(old.question), ..StepFile::default() },
            StepFile { task: Some(old.task), slider: Some(setting), compare, ..StepFile::default() },
            StepFile { see: Some(old.point), measure: Some(Observation::Comparison), ..StepFile::default() },
        ];
        Self { _kind: kind, _format: format, name, about, preset, settings, seed: None, from: Vec::new(), steps }
    }
}
