//! A guided experiment, as a file that a teacher can write.

use std::path::Path;

use serde::Deserialize;

use super::{Criterion, Findings, SIDE_BY_SIDE_SEEDS, Study};
use crate::{
    base::{
        Error, Result,
        files::{self, Catalogue, Format, Source},
    },
    catalogue, choices,
    lab::run::{Assignment, Experiment, PRESETS},
    settings::{Declaration, Value},
};

pub static LESSONS: Catalogue = catalogue!("lesson" in "assets/lessons":
    "mutation",
    "pressure",
    "drift",
    "crossover",
    "reward",
    "overfitting",
);

const MOST_VALUES: usize = 5;
const MOST_STEPS: u64 = 1_000;
const LONGEST_TEXT: usize = 600;

choices! {
    enum LessonKind as "kind" {
        Lesson = "lesson",
    }
}

choices! {
    pub enum Extreme as "extreme" {
        Highest = "highest",
        Lowest = "lowest",
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct LessonFile {
    #[serde(rename = "kind")]
    _kind: LessonKind,
    #[serde(default, rename = "format")]
    _format: Format,
    #[serde(default)]
    name: String,
    about: String,
    /// A built-in, or a file beside the lesson's own.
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

#[derive(Clone)]
pub struct Lesson {
    pub title: String,
    /// The experiment to run. Its first slider is the lesson's setting.
    pub experiment: Experiment,
    pub intro: String,
    pub question: String,
    pub setting: Declaration,
    pub values: Vec<Value>,
    pub task: String,
    pub steps: u64,
    pub criterion: Criterion,
    pub asks_for: Extreme,
    /// The index of the value that usually gives the result asked for.
    pub answer: usize,
    pub point: String,
}

impl Lesson {
    pub fn parse(source: &Source) -> Result<Self> {
        let file: LessonFile = source.parse()?;
        let at = |field: &'static str| move |error: Error| source.blame(field, 0, error);
        let beside = Path::new(&source.name).parent().unwrap_or(Path::new(""));
        let mut experiment = Experiment::parse(&PRESETS.find_beside(&file.preset, beside).map_err(at("preset"))?)?;
        for (key, value) in &file.settings {
            let assigned = experiment.assign(&[Assignment { key: key.clone(), value: value.clone() }], beside);
            assigned.map_err(|error| source.blame(key, 0, error))?;
        }
        experiment.check().map_err(at("settings"))?;
        let (setting, _) = *experiment.settings.find(&file.setting).map_err(at("setting"))?;
        let values =
            file.values.iter().map(|value| setting.check(value)).collect::<Result<Vec<_>>>().map_err(at("values"))?;
        let answer = setting.check(&file.answer).map_err(at("answer"))?;
        let answer = values.iter().position(|value| *value == answer);

        let refuse = |field: &'static str, cause: String| Err(at(field)(Error::Input(cause)));
        let texts = [
            ("about", &file.about),
            ("intro", &file.intro),
            ("question", &file.question),
            ("task", &file.task),
            ("point", &file.point),
        ];
        if let Some((field, _)) = texts.into_iter().find(|(_, text)| text.chars().count() > LONGEST_TEXT) {
            return refuse(
                field,
                format!("{field} must fit on screen, so it may have at most {LONGEST_TEXT} characters"),
            );
        } else if !(2..=MOST_VALUES).contains(&values.len()) {
            return refuse("values", format!("a lesson compares from 2 to {MOST_VALUES} values"));
        } else if !(1..=MOST_STEPS).contains(&file.steps) {
            return refuse("steps", "steps must be from 1 to 1,000".into());
        }
        let Some(answer) = answer else { return refuse("answer", "the answer must be one of the values".into()) };
        file.measure.check(experiment.method).map_err(at("measure"))?;

        experiment.name = if file.name.is_empty() { files::short_name(Path::new(&source.name)) } else { file.name };
        experiment.usual = experiment.settings.clone();
        experiment.sliders.retain(|name| *name != setting.name);
        experiment.sliders.insert(0, setting.name);
        let LessonFile { about: title, intro, question, task, steps, measure: criterion, asks_for, point, .. } = file;
        let lesson = Self {
            title,
            experiment,
            intro,
            question,
            setting,
            values,
            task,
            steps,
            criterion,
            asks_for,
            answer,
            point,
        };
        lesson.study(lesson.experiment.clone(), SIDE_BY_SIDE_SEEDS).map_err(at("values"))?;
        Ok(lesson)
    }

    /// `base` is its experiment, with a seed.
    pub fn study(&self, base: Experiment, seeds: u64) -> Result<Study> {
        Study::of_one_setting(base, &self.setting, self.values.clone(), self.steps, seeds)
    }

    /// Which of the values came out as the question asks. `None` if several did alike.
    pub fn outcome(&self, findings: &Findings) -> Option<usize> {
        let sign = if self.asks_for == Extreme::Highest { 1.0 } else { -1.0 };
        let results: Vec<f64> =
            findings.standings(&self.criterion.metric(findings)).iter().map(|it| sign * it.estimate.mean).collect();
        (0..results.len()).find(|&one| results.iter().filter(|&&other| other >= results[one]).count() == 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::{Seed, Stop};

    #[test]
    fn each_lessons_point_holds_on_nine_seeds_of_ten() {
        let mut report = Vec::new();
        for name in LESSONS.names() {
            let lesson = Lesson::parse(&LESSONS.built_in(name).unwrap()).unwrap();
            let holds = |seed: &u64| {
                let study =
                    lesson.study(Experiment { seed: Some(Seed(*seed)), ..lesson.experiment.clone() }, 1).unwrap();
                let folder = tempfile::tempdir().unwrap();
                lesson.outcome(&study.run_side_by_side(folder.path(), &Stop::default(), drop).unwrap())
                    == Some(lesson.answer)
            };
            report.push((name, (1..=10).filter(holds).count()));
        }
        assert!(report.iter().all(|(_, seeds)| *seeds >= 9), "{report:?}");
    }

    #[test]
    fn diversity_is_read_from_its_own_column_wherever_that_stands() {
        let text = r#"(kind: "lesson", about: "", preset: "coevolution", intro: "", question: "", task: "", point: "",
            settings: {"population": 4, "games": 1, "hall_games": 0, "rating_games": 1, "validation_games": 1},
            setting: "mutation_rate", values: [0, 1], steps: 1, measure: "diversity", asks_for: "highest", answer: 1)"#;
        let lesson = Lesson::parse(&Source::new("mine.ron", text)).unwrap();
        let mut study = lesson.study(lesson.experiment.clone(), 1).unwrap();
        study.plan.evaluation.games = 1;
        let findings = study.run_side_by_side(tempfile::tempdir().unwrap().path(), &Stop::default(), drop).unwrap();
        let run = &findings.cases[0].runs[&1];
        assert_eq!(lesson.experiment.method.columns[2], "diversity");
        assert_eq!((lesson.criterion.metric(&findings).of)(run).value, run.history.rows()[0].own[2]);
    }

    #[test]
    fn a_mistake_gets_its_line_and_its_cause() {
        let sound = LESSONS.built_in("mutation").unwrap().text;
        for (field, wrong, cause) in [
            ("preset", r#""tbp:sh""#, "preset"),
            ("setting", r#""mutaton_rate""#, "did you mean `mutation_rate`"),
            ("values", "[0, 7]", "from 0 to 1"),
            ("values", "[0]", "from 2 to 5"),
            ("answer", "0.77", "one of the values"),
            ("steps", "0", "from 1 to 1,000"),
            ("measure", r#""tipical""#, "typical"),
        ] {
            let mut lines: Vec<String> = sound.lines().map(String::from).collect();
            let line = lines.iter().position(|line| line.trim().starts_with(&format!("{field}:"))).unwrap();
            lines[line] = format!("{field}: {wrong},");
            let error = Lesson::parse(&Source::new("mine.ron", &lines.join("\r\n"))).err().unwrap().to_string();
            assert!(error.contains(&format!("mine.ron, line {}:", line + 1)) && error.contains(cause), "{error}");
        }
    }
}
