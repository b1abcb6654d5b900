//! An experiment as a file: a preset, or a run's `experiment.ron`.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{Cancelled, Challenge, Change, ChosenParent, Experiment, keys::is_about_the_world};
use crate::{
    base::{
        Error, Result, Seed,
        files::{self, Catalogue, Format, Source},
        lock, names,
    },
    catalogue,
    game::{Rules, name_or_rules},
    lab::history::Place,
    learn::{Method, garbage},
    require,
    settings::Value,
};

pub static PRESETS: Catalogue = catalogue!("preset" in "presets":
    "quickstart", "islands", "four-lines", "nes",
    "genetic",
    "single-parent-1",
    "single-parent-2",
    "single-parent-crossover",
    "keypress-pro",
    "differential",
    "cross-entropy",
    "cma-es",
    "neat",
    "map-elites",
    "coevolution",
    "melax",
    "melax-original",
    "melax-mirror",
    "melax-sarsa",
    "contour",
    "contour-sarsa",
    "contour-tetromino",
    "contour-full",
    "q-table",
    "fitted-value",
    "fitted-value-odd",
    "fitted-value-pro",
    "dqn",
    "risk",
    "risk-10",
    "risk-20",
    "duelist",
    "maxout",
);

/// Adds a preset to the built-in ones, under the `name` that its text gives. Call it after
/// [`add_learner`](crate::add_learner), and before [`run`](crate::run).
///
/// It is refused if it has a mistake, no name, or a name that is taken.
pub fn add_preset(text: &str) -> Result<()> {
    let name = Source::new("preset", text).parse::<PresetFile>()?.name;
    require!(!name.is_empty(), "the preset needs a name");
    require!(PRESETS.built_in(&name).is_err(), "there is a preset called `{name}` already");
    Experiment::parse(&Source::new(&name, text))?.check()?;
    lock(&PRESETS.added).push((name.leak(), text.to_owned().leak()));
    Ok(())
}

#[derive(Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct PresetFile {
    format: Format,
    name: String,
    about: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    student: String,
    learner: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    seed: Option<Seed>,
    steps: u64,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    sliders: Vec<String>,
    #[serde(with = "tuple_vec_map")]
    settings: Vec<(String, Value)>,
    /// The preset's values of the settings that this run started with other values of.
    #[serde(with = "tuple_vec_map", skip_serializing_if = "Vec::is_empty")]
    preset_had: Vec<(String, Value)>,
    changes: Vec<Change>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    cancelled: Vec<Cancelled>,
    #[serde(deserialize_with = "name_or_rules")]
    rules: Rules,
    #[serde(rename = "guests", skip_serializing_if = "Vec::is_empty")]
    chosen_parents: Vec<ChosenParent>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    names: Vec<(Place, String)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    challenge: Option<Challenge>,
}

impl Default for PresetFile {
    fn default() -> Self {
        Self {
            format: Format,
            name: String::new(),
            about: String::new(),
            learner: "genetic".into(),
            seed: None,
            steps: 100,
            sliders: Vec::new(),
            settings: Vec::new(),
            preset_had: Vec::new(),
            changes: Vec::new(),
            cancelled: Vec::new(),
            rules: Rules::find("rules/classic").expect("the classic rules are built in"),
            chosen_parents: Vec::new(),
            names: Vec::new(),
            challenge: None,
            student: String::new(),
        }
    }
}

impl Experiment {
    /// A built-in preset or a file.
    pub fn find(name: &str) -> Result<Self> {
        Self::parse(&PRESETS.find(name)?)
    }

    pub fn parse(source: &Source) -> Result<Self> {
        let mut file: PresetFile = source.parse()?;
        let method = Method::named(&file.learner).map_err(|error| source.blame(&file.learner, 0, error))?;
        require!(file.steps >= 1, "{}: steps must be at least 1", source.name);
        // How often each name has come up, to tell which mention of it is at fault.
        let mut mentions = std::collections::HashMap::new();
        let mut checked = |name: &str, outcome: Result<()>| {
            let earlier = mentions.entry(name.to_owned()).and_modify(|count| *count += 1).or_insert(0);
            outcome.map_err(|error| source.blame(name, *earlier, error))
        };

        let mut settings = method.defaults();
        let mut sliders = Vec::new();
        for name in &file.sliders {
            let found = settings.find(name).map(|(declared, _)| declared.name);
            checked(name, found.map(|name| sliders.extend((!sliders.contains(&name)).then_some(name))))?;
        }
        garbage::adopt(&mut settings, &file.rules)?;
        let of_the_world = file.settings.extract_if(.., |(name, _)| is_about_the_world(name, &settings));
        file.changes.splice(..0, of_the_world.map(|(name, value)| Change::new(1, &name, value)));
        for (index, (name, value)) in file.settings.iter().enumerate() {
            let repeated = file.settings[..index].iter().any(|(other, _)| names::same(other, name));
            checked(
                name,
                if repeated { Err(Error::Input(format!("{name} is set twice"))) } else { settings.set(name, value) },
            )?;
        }
        let mut usual = settings.clone();
        file.preset_had.iter().try_for_each(|(name, value)| checked(name, usual.set(name, value)))?;
        let beside = Path::new(&source.name).parent().unwrap_or(Path::new(""));
        for change in file.changes.iter_mut().chain(file.cancelled.iter_mut().map(|cancelled| &mut cancelled.change)) {
            checked(&change.setting.clone(), change.standardise(&settings, beside))?;
        }

        let PresetFile {
            mut name,
            about,
            seed,
            steps,
            changes,
            cancelled,
            rules,
            chosen_parents,
            names,
            challenge,
            student,
            ..
        } = file;
        if name.is_empty() {
            name = files::short_name(Path::new(&source.name));
        }
        let mut experiment = Self {
            name,
            about,
            method,
            rules,
            seed,
            steps,
            settings,
            changes: changes.into_iter().collect(),
            cancelled,
            chosen_parents,
            names,
            sliders,
            usual,
            challenge,
            student,
        };
        experiment.give_islands_their_rules().map_err(|error| error.at(&source.name))?;
        for change in experiment.changes.iter() {
            experiment.check_island_of(change).map_err(|error| source.blame(&change.setting, 0, error))?;
        }
        Ok(experiment)
    }

    /// With every setting and the rules written out, so that it means the same if defaults change.
    pub fn to_ron(&self) -> Result<String> {
        let Self {
            name,
            about,
            method,
            rules,
            seed,
            steps,
            settings,
            changes,
            cancelled,
            chosen_parents,
            names,
            sliders,
            usual,
            challenge,
            student,
        } = self.clone();
        let preset_had = usual.iter().zip(settings.iter()).filter(|(usual, now)| usual != now);
        let preset_had = preset_had.map(|((declared, value), _)| (declared.name.into(), value.clone())).collect();
        let settings = settings.iter().map(|(declared, value)| (declared.name.into(), value.clone())).collect();
        let learner = method.name.into();
        files::to_ron(&PresetFile {
            format: Format,
            name,
            about,
            learner,
            seed,
            steps,
            sliders: sliders.into_iter().map(String::from).collect(),
            settings,
            preset_had,
            changes: changes.to_vec(),
            cancelled,
            rules,
            chosen_parents,
            names,
            challenge,
            student,
        })
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        files::write_text(path, &self.to_ron()?)
    }
}
