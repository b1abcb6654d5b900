//! What a change can name: a setting or a part of the world, for everyone or as `ISLAND.KEY`.

use std::path::Path;

use super::Change;
use crate::{
    base::{Error, Result, names},
    game::{HEIGHTS, RULES, WIDTHS},
    learn::{MIGRATION, START},
    require,
    settings::{Setting, Settings, Value},
};

/// The keys that are not settings of a learner.
pub mod key {
    pub const RULES: &str = "rules";
    pub const WIDTH: &str = "width";
    pub const HEIGHT: &str = "height";
    pub const SEASON_RULES: &str = "season_rules";
    pub const SEASON_LENGTH: &str = "season_length";
    pub const DISASTER: &str = "disaster";
    pub const ISLANDS: &str = "islands";
    pub const SEED: &str = "seed";

    pub(super) const ALL: [&str; 8] = [RULES, WIDTH, HEIGHT, SEASON_RULES, SEASON_LENGTH, DISASTER, ISLANDS, SEED];
}

pub const MOST_ISLANDS: usize = 6;
/// For islands that are given no name.
pub const ISLAND_NAMES: [&str; MOST_ISLANDS] = ["west", "east", "north", "south", "upper", "lower"];
const LONGEST_ISLAND_NAME: usize = 20;

/// The island that a key is for, if it is not for everyone, and the rest of it.
pub(super) fn split_key(key: &str) -> (Option<&str>, &str) {
    key.split_once('.').map_or((None, key), |(island, rest)| (Some(island), rest))
}

/// The part of the world that `name` stands for. A learner's own setting of that name comes first.
pub(super) fn world_key(name: &str, settings: &Settings) -> Option<&'static str> {
    let found = key::ALL.into_iter().find(|key| names::same(key, name))?;
    settings.iter().all(|(declared, _)| declared.name != found).then_some(found)
}

/// Whether a key is about more than a setting of the whole run.
pub(super) fn is_about_the_world(key: &str, settings: &Settings) -> bool {
    settings.iter().all(|(declared, _)| declared.name != key)
        && (split_key(key).0.is_some() || world_key(key, settings).is_some())
}

pub(super) fn needs_restart(setting: &str) -> String {
    format!("{setting} cannot change in the middle of a run; start a new one with it")
}

impl Change {
    /// Checks it, and gives its key and value their standard spelling. A rules file is looked for in `beside`.
    pub(super) fn standardise(&mut self, settings: &Settings, beside: &Path) -> Result<()> {
        require!(self.step >= 1, "steps count from 1");
        let (island, name) =
            if is_about_the_world(&self.setting, settings) { split_key(&self.setting) } else { (None, &*self.setting) };
        let island = island.map(island_name).transpose()?;
        let name = match world_key(name, settings) {
            Some(key) => {
                require!(island.is_none() || !matches!(key, key::ISLANDS | key::SEED), "{key} is for the whole run");
                self.standardise_world(key, settings, beside)?;
                key
            }
            None => {
                let known: Vec<&str> = settings.iter().map(|(declared, _)| declared.name).chain(key::ALL).collect();
                let (declared, _) = settings.find(name).map_err(|_| names::unknown("setting", name, &known))?;
                require!(declared.live, "{}", needs_restart(declared.name));
                self.value = declared.check(&self.value)?;
                declared.name
            }
        };
        require!(self.rules.is_none() || matches!(name, key::RULES | key::SEASON_RULES), "{name} takes no `rules`");
        self.setting = island.map_or(name.into(), |island| format!("{island}.{name}"));
        Ok(())
    }

    fn standardise_world(&mut self, key: &'static str, settings: &Settings, beside: &Path) -> Result<()> {
        let count =
            |min: i64, max: i64| Setting::count(key, min as u64, min as u64, max as u64).declared().check(&self.value);
        let text = self.value.to_string();
        self.value = match key {
            key::WIDTH => count(*WIDTHS.start(), *WIDTHS.end())?,
            key::HEIGHT => count(*HEIGHTS.start(), *HEIGHTS.end())?,
            key::SEASON_LENGTH => count(1, 1_000_000)?,
            key::DISASTER => {
                require!(
                    settings.has(&START),
                    "this learner keeps no players from step to step, so a disaster could strike no one"
                );
                require!(self.step > 1, "a disaster needs a generation to strike, so it cannot come in step 1");
                // Seen from the step that it is in, 0 takes a disaster back.
                count(0, 0).or_else(|_| count(2, 100_000))?
            }
            key::ISLANDS => {
                let names = island_names(&self.value)?;
                require!(
                    names.is_empty() || settings.has(&MIGRATION),
                    "only the genetic and single-parent learners can be split into islands"
                );
                Value::List(names.into_iter().map(Value::Name).collect())
            }
            key::SEED => {
                // As text, since a number would lose the last digits of a large seed.
                let seed = text.replace(',', "").parse::<u64>();
                Value::Name(
                    seed.map_err(|_| Error::Input(format!("seed must be a whole number, not `{text:.80}`")))?
                        .to_string(),
                )
            }
            key::SEASON_RULES if self.rules.is_none() && names::same(&text, "none") => Value::Name("none".into()),
            _ if self.rules.is_some() => Value::Name(text),
            _ => Value::Name(self.rules.insert(RULES.find_beside(&text, beside)?.parse()?).name.clone()),
        };
        Ok(())
    }
}

/// From a list of names, or from how many there are to be. None stands for one whole population.
fn island_names(value: &Value) -> Result<Vec<String>> {
    let text = value.to_string();
    let words: Vec<&str> = text.split([',', ';', ' ', '[', ']', '"']).filter(|word| !word.is_empty()).collect();
    let too_many = || format!("a run can have 2 to {MOST_ISLANDS} islands, or `none`, not `{text:.80}`");
    let names = match words[..] {
        [word] if word == "1" || names::same(word, "none") => Vec::new(),
        [word] => {
            let usual = word.parse().ok().and_then(|count: usize| ISLAND_NAMES.get(..count));
            usual.ok_or_else(|| Error::Input(too_many()))?.iter().map(|name| name.to_string()).collect()
        }
        _ => {
            require!(words.len() <= MOST_ISLANDS, "{}", too_many());
            words.into_iter().map(island_name).collect::<Result<_>>()?
        }
    };
    let twice = (1..names.len()).find(|&index| names[..index].contains(&names[index]));
    twice.map_or(Ok(names.clone()), |index| Err(Error::Input(format!("two islands are called {}", names[index]))))
}

/// It must not be mistaken for a step in `DIR@NAME`, or for a formula in `metrics.csv`.
pub(super) fn island_name(typed: &str) -> Result<String> {
    let name = typed.trim().to_lowercase().replace('_', "-");
    let is_a_word = name.starts_with(char::is_alphabetic) && name.chars().all(|it| it.is_alphanumeric() || it == '-');
    require!(
        is_a_word && name.chars().count() <= LONGEST_ISLAND_NAME,
        "an island's name starts with a letter and has at most {LONGEST_ISLAND_NAME} letters, digits or dashes, unlike `{typed:.80}`"
    );
    require!(!["none", "champion", "novice", "share"].contains(&&*name), "an island cannot be called `{name}`");
    Ok(name)
}
