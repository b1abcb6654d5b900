//! A film as a file: a list of shots.

use std::{path::Path, sync::Arc};

use serde::{Deserialize, Serialize};

use super::{Asset, sound::Clip};
use crate::{
    base::{
        Error, Result, Seed,
        files::{Format, Source, looks_like_path},
    },
    choices,
    game::Rules,
    lab::{RunAddress, RunRecord, holds_run},
    require,
    scene::{Theme, theme::THEMES},
    view::shot::{AsOf, Cast, Shot, some_rules},
};

const MOST_SHOTS: usize = 1_000;
/// In characters, which take about a minute to say.
pub const LONGEST_LINE: usize = 1_000;

choices! {
    #[derive(Default)]
    pub enum ScriptKind as "kind" {
        #[default]
        Film = "film",
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Script {
    pub kind: ScriptKind,
    #[serde(default)]
    pub format: Format,
    /// The run of the shots that name nothing, or only a step.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub run: String,
    /// Of the pieces. With none, a run's wall shows its own games.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seed: Option<Seed>,
    /// Across the top of every shot.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub title: String,
    /// In place of each player's own.
    #[serde(default, deserialize_with = "some_rules", skip_serializing_if = "Option::is_none")]
    pub rules: Option<Rules>,
    /// A built-in name or a file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub theme: Option<Asset<Theme>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub music: Option<Asset<Clip>>,
    /// Whether a `.srt` file is written beside the film.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub subtitles: bool,
    pub shots: Vec<Shot>,
    /// With none, `@champion` and the views of the run show it as it is when it is filmed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub as_of: Option<AsOf>,
    /// The file that it came from, to say where a mistake is.
    #[serde(skip)]
    pub source: Option<Source>,
    /// Why the director had to leave something out.
    #[serde(skip)]
    pub notice: Option<String>,
}

impl Script {
    /// Its paths count from its own folder.
    pub fn read(path: &Path) -> Result<Self> {
        let source = Source::read(path)?;
        let mut script = Self { source: Some(source.clone()), ..source.parse()? };
        let folder = std::path::absolute(path).map_err(|cause| Error::unreadable(path, cause))?.with_file_name("");
        for name in script.shots.iter_mut().flat_map(|shot| &mut shot.of).chain([&mut script.run]) {
            *name = Self::anchored(name, &folder).map_err(|error| source.blame(name, 0, error))?;
        }
        let is_file =
            |name: &str| THEMES.prefixed(name).is_none() && (looks_like_path(name) || folder.join(name).is_file());
        let theme = script.theme.iter_mut().map(|theme| &mut theme.name).filter(|name| is_file(name));
        for name in theme.chain(script.music.iter_mut().map(|music| &mut music.name)) {
            *name = folder.join(&*name).display().to_string();
        }
        script.shots.iter_mut().flat_map(|shot| &mut shot.voice).for_each(|voice| *voice = folder.join(&*voice));
        if !script.run.is_empty() && !holds_run(Path::new(&script.run)) {
            return Err(source.blame("run", 0, Error::Input(format!("{} is not a run folder", script.run))));
        }
        script.check().map(|()| script)
    }

    /// The name of a subject or of the run, with any path in it counted from `folder`.
    pub fn anchored(name: &str, folder: &Path) -> Result<String> {
        if name.is_empty() || name.starts_with('@') {
            return Ok(name.into());
        }
        require!(
            !name.contains("tbp:") && !name.contains("tbp@"),
            "a script cannot start a program; film a replay of the bot's game"
        );
        let beside = folder.join(name).display().to_string();
        Ok(if Path::new(&beside).exists() || RunAddress::parse(&beside).is_some() { beside } else { name.into() })
    }

    pub fn check(&self) -> Result<()> {
        let name = self.source.as_ref().map_or("the film", |source| &source.name);
        require!((1..=MOST_SHOTS).contains(&self.shots.len()), "{name} must have from 1 to 1,000 shots");
        let check = |shot: &Shot| {
            require!(shot.say.chars().count() <= LONGEST_LINE, "a line to `say` may have at most 1,000 characters");
            shot.check()
        };
        self.shots
            .iter()
            .enumerate()
            .try_for_each(|(index, shot)| check(shot).map_err(|error| self.blame(index, error)))
    }

    pub fn theme(&self) -> Result<Arc<Theme>> {
        self.theme.as_ref().map_or_else(|| Ok(Arc::default()), |theme| theme.get(Theme::find))
    }

    pub fn music(&self) -> Result<Option<Arc<Clip>>> {
        self.music.as_ref().map(|music| music.get(Clip::music)).transpose()
    }

    /// Makes `record` the script's run, and fixes every `@` name to what it means now.
    pub fn fix_to(&mut self, record: &RunRecord) -> Result<()> {
        self.run = run_name(record)?;
        self.as_of = Some(AsOf::new(record, &self.run, &self.shots)?);
        Ok(())
    }

    pub(super) fn cast(&self) -> Cast<'_> {
        Cast::new(&self.run, self.seed, self.rules.as_ref(), self.as_of.as_ref())
    }

    /// Puts an error on the line of a shot.
    pub(super) fn blame(&self, shot: usize, error: Error) -> Error {
        match &self.source {
            Some(source) => source.blame("view", shot, error),
            None if self.shots.len() > 1 => error.at(format_args!("shot {}", shot + 1)),
            None => error,
        }
    }
}

/// The run's folder, as a script names it from anywhere.
pub(super) fn run_name(record: &RunRecord) -> Result<String> {
    let folder = std::path::absolute(&record.folder).map_err(|cause| Error::unreadable(&record.folder, cause))?;
    Ok(folder.components().as_path().display().to_string())
}
