//! Finding what a name on the command line stands for.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use serde::{Deserialize, de::IgnoredAny};

use super::{
    CHAMPION, CHECKPOINT, Experiment, PRESETS, RunRecord, holds_run,
    study::{STUDY, holds_study},
};
use crate::{
    base::{
        Error, Result,
        files::{Source, looks_like_path},
        names,
    },
    bot::Outside,
    game::{Replay, Rules},
    player::{LookAhead, PLAYERS, Player, SavedPlayer},
    require,
};

/// Anything that can be opened.
pub enum Openable {
    Preset(Experiment),
    Run(PathBuf),
    /// The folder of one.
    Study(PathBuf),
    Player(SavedPlayer),
    Replay(Replay),
    Rules(Rules),
}

/// The fields that tell one kind of file from another.
#[derive(Deserialize)]
struct Telltales {
    player: Option<IgnoredAny>,
    moves: Option<IgnoredAny>,
    width: Option<IgnoredAny>,
    height: Option<IgnoredAny>,
    pieces: Option<IgnoredAny>,
}

impl Openable {
    /// A built-in preset or player, a file, a run folder, or `FOLDER@STEP`.
    pub fn find(name: &str) -> Result<Self> {
        if let Some(source) = shipped(name) {
            return SavedPlayer::parse(&source).map(Self::Player);
        }
        if let Ok(source) = PRESETS.built_in(name) {
            return Experiment::parse(&source).map(Self::Preset);
        }
        let prefixed = Outside::named(name).is_some() || LookAhead::named(name).is_some();
        if PLAYERS.built_in(name).is_ok() || leader_address(name).is_some() || prefixed {
            return find_player(name).map(Self::Player);
        }
        if looks_like_path(name) {
            return Self::read(Path::new(name));
        }
        Err(names::unknown("preset or player", name, &PRESETS.names().chain(PLAYERS.names()).collect::<Vec<_>>()))
    }

    /// A run's checkpoint stands for the run.
    pub fn read(path: &Path) -> Result<Self> {
        if path.ends_with(CHECKPOINT) {
            return Ok(Self::Run(
                std::path::absolute(path).map_err(|cause| Error::unreadable(path, cause))?.with_file_name(""),
            ));
        }
        if let Some(folder) = path.ancestors().take(1 + usize::from(path.ends_with(STUDY))).find(|it| holds_study(it)) {
            return Ok(Self::Study(folder.into()));
        }
        if path.is_dir() {
            require!(holds_run(path), "{} is a folder that holds no run", path.display());
            return Ok(Self::Run(path.into()));
        }
        let source = Source::read(path)?;
        match source.parse()? {
            Telltales { player: Some(_), .. } => SavedPlayer::parse(&source).map(Self::Player),
            Telltales { moves: Some(_), .. } => source.parse().map(Self::Replay),
            Telltales { width: None, height: None, pieces: None, .. } => Experiment::parse(&source).map(Self::Preset),
            _ => source.parse().map(Self::Rules),
        }
    }
}

/// A built-in player, a file, a run folder for its champion, or `FOLDER@STEP` for that step's leader.
/// `ahead:PLAYER` looks ahead. `tbp:COMMAND` is an outside bot, so `name` must come from the user, never from a file.
pub fn find_player(name: &str) -> Result<SavedPlayer> {
    if let Some(source) = shipped(name) {
        return SavedPlayer::parse(&source);
    }
    if let Some((pieces, inner)) = LookAhead::named(name) {
        require!(LookAhead::named(inner).is_none(), "write ahead2:PLAYER to look two pieces ahead");
        let SavedPlayer { about, rules, player, .. } = find_player(inner)?;
        let player = LookAhead { pieces, player };
        player.check(&rules).map_err(|error| error.at(name))?;
        return Ok(SavedPlayer::new(about, rules, Arc::new(player)));
    }
    if let Some(bot) = Outside::named(name) {
        return Ok(SavedPlayer::new(String::new(), Rules::find("guideline")?, Arc::new(bot?)));
    }
    if let Some((folder, step)) = leader_address(name) {
        return leader(folder, step);
    }
    let path = Path::new(name);
    if path.is_dir() && PLAYERS.built_in(name).is_err() {
        require!(
            path.join(CHAMPION).exists(),
            "{name} holds no {CHAMPION}: it is not a run folder, or no step has been run"
        );
        let champion = Source::read(&path.join(CHAMPION)).and_then(|source| SavedPlayer::parse(&source));
        return champion.map_err(|cause| Error::Input(format!("{cause}\n`tetrarium resume {name}` writes it anew")));
    }
    let is_only_a_preset = PRESETS.built_in(name).is_ok() && PLAYERS.built_in(name).is_err() && !path.exists();
    require!(!is_only_a_preset, "`{name}` is a preset, not a player: train it, then give its run folder");
    SavedPlayer::parse(&PLAYERS.find(name)?)
}

/// `players/NAME` tells a built-in player from the preset that it is named after.
fn shipped(name: &str) -> Option<Source> {
    PLAYERS.built_in(name.strip_prefix("players/")?).ok().filter(|_| !Path::new(name).exists())
}

fn leader_address(name: &str) -> Option<(&Path, &str)> {
    let (folder, step) = name.rsplit_once('@').filter(|_| !Path::new(name).exists())?;
    Some((Path::new(folder), step)).filter(|(folder, _)| folder.is_dir())
}

fn leader(folder: &Path, step: &str) -> Result<SavedPlayer> {
    let record = RunRecord::read(folder)?;
    let (shown, last) = (folder.display(), record.progress.step);
    let wanted = step.parse().ok().filter(|step| (1..=last).contains(step));
    let found = wanted.and_then(|step| record.progress.leaders.nearest(step));
    let leader =
        found.ok_or_else(|| Error::Input(format!("{shown} has steps 1 to {last}, and `{step}` is not one of them")))?;
    require!(
        Some(leader.step) == wanted,
        "{shown} no longer keeps the leader of step {step}; the nearest is {shown}@{}",
        leader.step
    );
    Ok(record.player(leader, "Leader"))
}
