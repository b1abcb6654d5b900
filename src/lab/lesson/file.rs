//! A lesson as a teacher writes it. Every step is tried on the run's plan as it is read, so a mistake shows at once.

use std::{path::Path, sync::Arc};

use serde::Deserialize;

use super::{
    Activity, Lesson, Reading, SettingComparison, Step, Task, observation::Observation, one_question::OneQuestion,
    task::Extreme,
};
use crate::{
    base::{
        Error, Result, Seed, choices,
        files::{self, Format, Source},
        names, require,
    },
    features::Feature,
    game::RULES,
    lab::{
        run::{Assignment, Challenge, Experiment, Goal, PRESETS, Release, RunRecord, holds_run},
        study::{Criterion, SIDE_BY_SIDE_SEEDS},
    },
    learn::Design,
    player::{PLAYERS, Player, SavedPlayer},
    settings::{FromValue, Value},
};

const MOST_STEPS: usize = 40;
const MOST_VALUES: usize = 5;
const MOST_GENERATIONS: u64 = 1_000;
const MOST_PLAYERS: usize = 12;
const LONGEST_TEXT: usize = 600;
const LONGEST_OPTION: usize = 60;

choices! {
    pub enum LessonKind as "kind" {
        Lesson = "lesson",
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LessonFile {
    #[serde(rename = "kind")]
    pub _kind: LessonKind,
    #[serde(default, rename = "format")]
    pub _format: Format,
    #[serde(default)]
    pub name: String,
    pub about: String,
    /// A built-in, or a file beside the lesson's own. So are the players and the rules that it names.
    pub preset: String,
    #[serde(default, with = "tuple_vec_map")]
    pub settings: Vec<(String, Value)>,
    #[serde(default)]
    pub seed: Option<Seed>,
    /// One player, several rivals, or a run's folder for its whole population.
    #[serde(default)]
    pub from: Vec<String>,
    pub steps: Vec<StepFile>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct StepFile {
    pub read: Option<String>,
    pub guess: Option<String>,
    #[serde(rename = "do")]
    pub task: Option<String>,
    pub see: Option<String>,
    pub write: Option<String>,
    pub options: Vec<String>,
    pub slider: Option<String>,
    #[serde(with = "tuple_vec_map")]
    pub set: Vec<(String, Value)>,
    pub release: Vec<String>,
    pub copies: Option<usize>,
    pub train: Option<u64>,
    pub compare: Option<CompareFile>,
    pub replay: Option<ReplayFile>,
    pub goal: Option<Goal>,
    pub measure: Option<Observation>,
    pub world: Option<String>,
    pub usually: Vec<f64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CompareFile {
    pub setting: String,
    pub values: Vec<Value>,
    pub steps: u64,
    pub measure: Criterion,
    pub asks_for: Extreme,
    pub answer: Value,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ReplayFile {
    from: u64,
    steps: u64,
}

/// A mistake, with the word of the file that it is at.
type Checked<T> = Result<T, (String, Error)>;

fn at(word: &str) -> impl Fn(Error) -> (String, Error) {
    move |error| (word.into(), error)
}

fn need(holds: bool, word: &str, cause: impl Into<String>) -> Checked<()> {
    if holds { Ok(()) } else { Err((word.into(), Error::Input(cause.into()))) }
}

impl Lesson {
    pub fn parse(source: &Source) -> Result<Self> {
        Self::parse_as(source, None)
    }

    /// `built_in` is the name that opens it, unless that is its path.
    pub(super) fn parse_as(source: &Source, built_in: Option<String>) -> Result<Self> {
        let is_one_question = source.fields().iter().any(|field| ["intro", "question", "point"].contains(&&**field));
        let file: LessonFile = if is_one_question { source.parse::<OneQuestion>()?.into() } else { source.parse()? };
        let path = Path::new(&source.name);
        let beside = path.parent().unwrap_or(Path::new(""));
        let name = if file.name.is_empty() { files::short_name(path) } else { file.name.clone() };
        let start = file.start(name, beside).map_err(|(word, error)| source.blame(&word, 0, error))?;
        let id = built_in.clone().unwrap_or_else(|| start.name.clone());
        let mut reader = StepReader { id, plan: start.clone(), start, generation: 1, beside, steps: Vec::new() };
        let blame =
            |index: usize| move |(word, error): (String, Error)| source.blame_item("steps", index, &word, error);
        for (index, step) in file.steps.iter().enumerate() {
            reader.add(step).map_err(blame(index))?;
        }
        let StepReader { mut start, mut plan, generation, mut steps, .. } = reader;
        for index in 0..steps.len() {
            offer_values(&mut steps[index..]).map_err(blame(index))?;
        }
        if generation > 1 {
            plan.steps = generation;
        }
        if let Some(Task::Goal(attempt)) = steps.iter().find_map(Step::task) {
            start = (**attempt).clone();
        }
        let source = built_in.unwrap_or_else(|| std::path::absolute(path).unwrap_or(path.into()).display().to_string());
        Ok(Self { title: file.about, source, experiment: start, planned: plan, steps })
    }
}

impl LessonFile {
    fn start(&self, name: String, beside: &Path) -> Checked<Experiment> {
        fits_on_screen("about", &self.about)?;
        need((1..=MOST_STEPS).contains(&self.steps.len()), "steps", format!("a lesson has 1 to {MOST_STEPS} steps"))?;
        let preset = PRESETS.find_beside(&self.preset, beside).and_then(|source| Experiment::parse(&source));
        let mut experiment = Experiment { name, about: self.about.clone(), ..preset.map_err(at("preset"))? };
        experiment.seed = self.seed.or(experiment.seed);
        set_once(&self.settings)?;
        for (key, value) in &self.settings {
            experiment.assign(&[Assignment { key: key.clone(), value: value.clone() }], beside).map_err(at(key))?;
        }
        match &self.from[..] {
            [folder] if holds_run(&beside.join(folder)) => {
                population(&beside.join(folder)).and_then(|all| experiment.start_from(all))
            }
            [one] => player(one, beside).and_then(|saved| experiment.start_from(vec![saved.player])),
            _ => players(&self.from, beside)?
                .iter()
                .try_for_each(|it| experiment.release(it, Release { step: 1, ..Release::default() })),
        }
        .map_err(at("from"))?;
        experiment.check().map_err(at(if self.from.is_empty() { "settings" } else { "from" }))?;
        experiment.usual = experiment.settings.clone();
        Ok(experiment)
    }
}

fn fits_on_screen(field: &str, text: &str) -> Checked<()> {
    need(
        text.chars().count() <= LONGEST_TEXT,
        field,
        format!("a text must fit on screen, so it may have at most {LONGEST_TEXT} characters"),
    )
}

fn set_once(settings: &[(String, Value)]) -> Checked<()> {
    settings.iter().enumerate().try_for_each(|(index, (key, _))| {
        need(settings[..index].iter().all(|(other, _)| !names::same(other, key)), key, format!("{key} is set twice"))
    })
}

fn generations(steps: u64, word: &str) -> Checked<u64> {
    need((1..=MOST_GENERATIONS).contains(&steps), word, format!("{word} must be from 1 to 1,000")).map(|()| steps)
}

/// Never an outside bot, since a file must not start a program.
fn player(name: &str, beside: &Path) -> Result<SavedPlayer> {
    let mut saved = SavedPlayer::parse(&PLAYERS.find_beside(name, beside)?)?;
    if saved.name.is_empty() {
        saved.name = files::short_name(Path::new(name));
    }
    Ok(saved)
}

fn players(names: &[String], beside: &Path) -> Checked<Vec<SavedPlayer>> {
    names
        .get(MOST_PLAYERS)
        .map_or(Ok(()), |extra| need(false, extra, format!("a list has at most {MOST_PLAYERS} players")))?;
    names.iter().map(|name| player(name, beside).map_err(at(name))).collect()
}

fn population(folder: &Path) -> Result<Vec<Arc<dyn Player>>> {
    let players =
        RunRecord::read_with_population(folder)?.1.map(|snapshot| snapshot.ranking().map(|it| it.0.clone()).collect());
    require!(players.is_some(), "{} has no population to start from", folder.display());
    Ok(players.unwrap_or_default())
}

fn without_senses(start: &Experiment, forbidden: &[Feature]) -> Result<Experiment> {
    let mut start = start.clone();
    let mut senses = start.settings.find(Design::SENSES)?.1.items().to_vec();
    senses.retain(|sense| !forbidden.contains(&Feature::from_value(sense)));
    start.settings.set(Design::SENSES, &Value::List(senses))?;
    Ok(Experiment { usual: start.settings.clone(), ..start })
}

/// A guess with no options of its own is among the values that are compared next.
fn offer_values(steps: &mut [Step]) -> Checked<()> {
    let compared =
        steps.iter().find_map(|step| if let Task::Compare(it) = step.task()? { Some(it.labels()) } else { None });
    if let Activity::Guess(options) = &mut steps[0].activity
        && options.is_empty()
    {
        need(compared.is_some(), "guess", "a guess needs `options`, unless a comparison follows it")?;
        *options = compared.unwrap_or_default();
    }
    Ok(())
}

struct StepReader<'a> {
    /// What its challenge is known by.
    id: String,
    start: Experiment,
    /// With what the steps so far have done, and the generation that they have trained it to.
    plan: Experiment,
    generation: u64,
    beside: &'a Path,
    steps: Vec<Step>,
}

impl StepReader<'_> {
    fn add(&mut self, file: &StepFile) -> Checked<()> {
        let texts = [
            ("read", &file.read),
            ("guess", &file.guess),
            ("do", &file.task),
            ("see", &file.see),
            ("write", &file.write),
        ];
        let mut texts = texts.into_iter().filter_map(|(verb, text)| Some((verb, text.clone()?)));
        let one_of = "a step has exactly one of read, guess, do, see and write";
        let (verb, text) = texts.next().ok_or((String::new(), Error::input(one_of)))?;
        texts.try_for_each(|(second, _)| need(false, second, one_of))?;
        fits_on_screen(verb, &text)?;
        for (field, _, owner) in file.extras().into_iter().filter(|(_, is_given, _)| *is_given) {
            need(owner == verb, field, format!("`{field}` belongs in a `{owner}` step, and this is a `{verb}` step"))?;
        }
        let activity = match verb {
            "read" => Activity::Read,
            "guess" => {
                let options = &file.options;
                need(
                    options.len() != 1 && options.len() <= MOST_VALUES,
                    "options",
                    format!("a guess has 2 to {MOST_VALUES} options"),
                )?;
                let fits = options.iter().all(|option| (1..=LONGEST_OPTION).contains(&option.chars().count()));
                need(fits, "options", format!("an option has 1 to {LONGEST_OPTION} characters"))?;
                Activity::Guess(options.clone())
            }
            "do" => {
                let slider =
                    file.slider.as_ref().map(|name| self.plan.settings.find(name).map(|it| it.0).map_err(at(name)));
                Activity::Do { slider: slider.transpose()?, task: self.task(file, &text)? }
            }
            "see" => Activity::See(self.reading(file)?.map(Box::new)),
            _ => Activity::Write,
        };
        self.steps.push(Step { text, activity });
        Ok(())
    }

    fn task(&mut self, file: &StepFile, text: &str) -> Checked<Option<Task>> {
        let trains = !file.set.is_empty() || !file.release.is_empty() || file.train.is_some();
        let kinds = [trains, file.compare.is_some(), file.replay.is_some(), file.goal.is_some()];
        need(
            kinds.iter().filter(|it| **it).count() <= 1,
            "do",
            "a step either trains, compares, replays or sets a goal: make this two steps",
        )?;
        let has_a_goal = self.steps.iter().any(|step| matches!(step.task(), Some(Task::Goal(_))));
        need(
            !has_a_goal || file.goal.is_none(),
            "goal",
            "a lesson has at most one goal, so that its run can be judged",
        )?;
        need(file.copies.is_none() || !file.release.is_empty(), "copies", "`copies` goes with `release`")?;
        Ok(Some(match file {
            StepFile { compare: Some(compare), .. } => Task::Compare(self.comparison(compare)?.into()),
            StepFile { replay: Some(ReplayFile { from, steps }), .. } => {
                need(self.plan.challenge.is_none(), "replay", "a run with a goal cannot be replayed")?;
                let cause = format!(
                    "by this step the run has had generations 1 to {}, and `from` must be one of them",
                    self.generation
                );
                need((1..=self.generation).contains(from), "from", cause)?;
                Task::Replay { origin: *from, steps: generations(*steps, "steps")? }
            }
            StepFile { goal: Some(goal), .. } => {
                goal.check(&self.start).map_err(|(field, error)| at(field)(error))?;
                goal.against.iter().try_for_each(|name| PLAYERS.built_in(name).map(drop).map_err(at(name)))?;
                let start = without_senses(&self.start, &goal.without).map_err(at("without"))?;
                let mut challenge = Challenge::new(&start, 1, goal.clone());
                (challenge.name, challenge.task) = (self.id.clone(), text.into());
                let challenge = Some(challenge);
                (self.plan, self.generation) = (Experiment { challenge, ..start }, 0);
                self.plan.check().map_err(at("goal"))?;
                Task::Goal(self.plan.clone().into())
            }
            _ if trains => self.training(file)?,
            _ => return Ok(None),
        }))
    }

    fn training(&mut self, file: &StepFile) -> Checked<Task> {
        let next = self.generation + 1;
        set_once(&file.set)?;
        let change =
            |(key, value): &(String, Value)| self.plan.change_for(next, key, value, self.beside).map_err(at(key));
        let steps = generations(file.train.unwrap_or(1), "train")?;
        let task = Task::Train {
            changes: file.set.iter().map(change).collect::<Checked<_>>()?,
            rivals: players(&file.release, self.beside)?,
            copies: file.copies.unwrap_or(1),
            steps,
        };
        task.prepare(&mut self.plan, next).map_err(at(if file.release.is_empty() { "set" } else { "release" }))?;
        self.generation += steps;
        Ok(task)
    }

    fn comparison(&self, file: &CompareFile) -> Checked<SettingComparison> {
        let (setting, _) = *self.start.settings.find(&file.setting).map_err(at("setting"))?;
        need(
            (2..=MOST_VALUES).contains(&file.values.len()),
            "values",
            format!("a lesson compares from 2 to {MOST_VALUES} values"),
        )?;
        let values =
            file.values.iter().map(|value| setting.check(value)).collect::<Result<Vec<_>>>().map_err(at("values"))?;
        let answer = setting.check(&file.answer).map_err(at("answer"))?;
        let answer = values.iter().position(|value| *value == answer);
        let answer = answer.ok_or_else(|| at("answer")(Error::input("the answer must be one of the values")))?;
        file.measure.check(self.start.method).map_err(at("measure"))?;
        let steps = generations(file.steps, "steps")?;
        let comparison =
            SettingComparison { setting, values, steps, criterion: file.measure, asks_for: file.asks_for, answer };
        comparison.study(self.start.clone(), SIDE_BY_SIDE_SEEDS).map_err(at("values"))?;
        Ok(comparison)
    }

    fn reading(&self, file: &StepFile) -> Checked<Option<Reading>> {
        let Some(observation) = file.measure else {
            need(file.world.is_none() && file.usually.is_empty(), "see", "`world` and `usually` go with a `measure`")?;
            return Ok(None);
        };
        let tasks = || self.steps.iter().rev().filter_map(Step::task);
        let comparison =
            tasks().find_map(|task| if let Task::Compare(it) = task { Some((**it).clone()) } else { None });
        let has_replays = tasks().any(|task| matches!(task, Task::Replay { .. }));
        let islands = self.plan.islands_at(self.generation).len();
        let lack = observation.lack(comparison.is_some(), has_replays, self.plan.rivals().len(), islands);
        lack.map_or(Ok(()), |lack| need(false, "measure", format!("this measure needs {lack} before it")))?;
        let usually = match file.usually[..] {
            [] => None,
            [low, high] if low <= high && observation != Observation::Comparison => Some(low..=high),
            _ => return need(
                false,
                "usually",
                "`usually` is the least and the most of the measure, such as [0.9, 1]. A comparison has its `answer`",
            )
            .map(|()| None),
        };
        need(
            file.world.is_none() || observation.takes_a_world(),
            "world",
            "only lines and helpful_births take a `world`",
        )?;
        let world = file
            .world
            .as_ref()
            .map(|name| RULES.find_beside(name, self.beside).and_then(|it| it.parse()).map_err(at(name)));
        Ok(Some(Reading { observation, world: world.transpose()?, usually, comparison }))
    }
}

impl StepFile {
    /// The fields besides its text: each with whether it is given, and the kind of step that it is for.
    fn extras(&self) -> [(&'static str, bool, &'static str); 12] {
        [
            ("options", !self.options.is_empty(), "guess"),
            ("slider", self.slider.is_some(), "do"),
            ("set", !self.set.is_empty(), "do"),
            ("release", !self.release.is_empty(), "do"),
            ("copies", self.copies.is_some(), "do"),
            ("train", self.train.is_some(), "do"),
            ("compare", self.compare.is_some(), "do"),
            ("replay", self.replay.is_some(), "do"),
            ("goal", self.goal.is_some(), "do"),
            ("measure", self.measure.is_some(), "see"),
            ("world", self.world.is_some(), "see"),
            ("usually", !self.usually.is_empty(), "see"),
        ]
    }
}
