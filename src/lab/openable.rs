//! Finding what a name on the command line stands for. The user's own file or run wins over a built-in.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{
    CHALLENGES, CHAMPION, CHECKPOINT, Experiment, LESSONS, Lesson, PRESETS, RunRecord, holds_run,
    lesson::Notebook,
    lineage::{Lineage, Place},
    run::{EXPERIMENT, Progress, key},
    study::{STUDY, holds_study},
};
use crate::{
    base::{
        Error, Result, Stop,
        files::{Source, has_extension, looks_like_path},
        names,
    },
    behaviour::Identity,
    bot::Outside,
    game::{DuelReplay, RULES, Replay, Rules},
    learn::VALIDATION_EVERY,
    player::{LookAhead, PLAYERS, Player, SavedPlayer},
    require,
};

#[allow(clippy::large_enum_variant, reason = "one is opened at a time")]
pub enum Openable {
    Preset(Experiment),
    Run(PathBuf),
    /// The folder of one.
    Study(PathBuf),
    Player(SavedPlayer),
    Replay(Replay),
    Duel(DuelReplay),
    Rules(Rules),
    Lesson(Box<Lesson>),
    Notebook(Notebook),
    /// The file of a film's script.
    Film(PathBuf),
}

impl Openable {
    /// A file, a run or study folder, a built-in preset or player, or `FOLDER@STEP`.
    pub fn find(name: &str) -> Result<Self> {
        let path = Path::new(name);
        if let Some(source) = PRESETS.prefixed(name) {
            return Experiment::parse(&source).map(Self::Preset);
        }
        if let Some(source) = RULES.prefixed(name) {
            return source.parse().map(Self::Rules);
        }
        if let Some(lesson) = Lesson::built_in(name) {
            return Ok(Self::Lesson(lesson?.into()));
        }
        let has_fields = || path.is_file() && Source::read(path).is_ok_and(|source| !source.fields().is_empty());
        if PLAYERS.prefixed(name).is_none() && (holds_run(path) || holds_study(path) || has_fields()) {
            return Self::read(path);
        }
        if let Ok(source) = PRESETS.built_in(name) {
            return Experiment::parse(&source).map(Self::Preset);
        }
        let prefixed =
            PLAYERS.prefixed(name).is_some() || Outside::named(name).is_some() || LookAhead::named(name).is_some();
        if PLAYERS.built_in(name).is_ok() || RunAddress::parse(name).is_some() || prefixed {
            return find_named_player(name).map(Self::Player);
        }
        if let Ok(source) = RULES.built_in(name) {
            return source.parse().map(Self::Rules);
        }
        if looks_like_path(name) {
            return Self::read(path);
        }
        Err(names::unknown("preset or player", name, &PRESETS.names().chain(PLAYERS.names()).collect::<Vec<_>>()))
    }

    /// A run's checkpoint stands for the run. A file is known by its fields.
    pub fn read(path: &Path) -> Result<Self> {
        if path.ends_with(CHECKPOINT) {
            let file = std::path::absolute(path).map_err(|cause| Error::unreadable(path, cause))?;
            return Ok(Self::Run(file.with_file_name("")));
        }
        if let Some(folder) = path.ancestors().take(1 + usize::from(path.ends_with(STUDY))).find(|it| holds_study(it)) {
            return Ok(Self::Study(folder.into()));
        }
        if path.is_dir() {
            require!(holds_run(path), "{} is a folder that holds no run", path.display());
            return Ok(Self::Run(path.into()));
        }
        let source = Source::read(path)?;
        let fields = source.fields();
        let has = |name: &str| fields.iter().any(|field| field == name);
        if has("pages") {
            return source.parse().map(Self::Notebook);
        } else if Lesson::is_in(&source) {
            return Ok(Self::Lesson(Lesson::parse(&source)?.into()));
        } else if has("shots") || has("kind") {
            return Ok(Self::Film(path.into()));
        }
        require!(
            !has("preset"),
            "{0} is a study: run it with `tetrarium study {0} --out DIR`, and open DIR",
            source.name
        );
        if has("player") {
            SavedPlayer::parse(&source).map(Self::Player)
        } else if has("sides") {
            source.parse().map(Self::Duel)
        } else if has("moves") {
            source.parse().map(Self::Replay)
        } else if RULES.recognises(&source) && !PRESETS.recognises(&source) {
            source.parse().map(Self::Rules)
        } else {
            let is_ron = has_extension(path, "ron");
            let explain = |error: Error| match is_ron || PRESETS.recognises(&source) {
                true => error,
                false => Error::Input(format!(
                    "{} is not a run, a preset, rules, a player, a replay, a lesson or a script",
                    source.name
                )),
            };
            Experiment::parse(&source)
                .map(Self::Preset)
                .or_else(|error| source.parse().map(Self::Rules).or(Err(explain(error))))
        }
    }
}

/// What `train` takes: a preset, or the run that a lesson or a challenge leads to.
pub fn find_experiment(name: &str) -> Result<Experiment> {
    if let Some(lesson) = Lesson::built_in(name) {
        return Ok(lesson?.planned);
    }
    let catalogue = [&LESSONS, &CHALLENGES].into_iter().find(|it| name.starts_with(&format!("{}/", it.prefix())));
    if let Some(catalogue) = catalogue.filter(|_| !name.contains('.') && !Path::new(name).exists()) {
        catalogue.built_in(&name[catalogue.prefix().len() + 1..])?;
    }
    let source = PRESETS.find(name)?;
    if Lesson::is_in(&source) { Ok(Lesson::parse(&source)?.planned) } else { Experiment::parse(&source) }
}

/// A file, a run folder for its champion, an [`RunAddress`] for an individual, or a built-in player.
/// `ahead:PLAYER` looks ahead. `tbp:COMMAND` is an outside bot, so `name` must come from the user, never from a file.
pub fn find_player(name: &str) -> Result<SavedPlayer> {
    if let Some(source) = PLAYERS.prefixed(name) {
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
        return Ok(SavedPlayer::new(String::new(), Rules::find("rules/guideline")?, Arc::new(bot?)));
    }
    if let Some(address) = RunAddress::parse(name) {
        return address.player();
    }
    let path = Path::new(name);
    let is_built_in = PLAYERS.built_in(name).is_ok();
    if holds_run(path) || (path.is_dir() && !is_built_in) {
        return champion(path);
    }
    let is_only_a_preset = PRESETS.built_in(name).is_ok() && !is_built_in && !path.exists();
    require!(!is_only_a_preset, "`{name}` is a preset, not a player: train it, then give its run folder");
    SavedPlayer::parse(&PLAYERS.find(name)?)
}

/// Whether `name` is a reference player or an outside bot. These were trained for no rules of their own.
pub fn takes_others_rules(name: &str) -> bool {
    const REFERENCE_PLAYERS: [&str; 5] = ["dellacherie", "bcts", "dt10", "dt20", "random"];
    let name = LookAhead::named(name).map_or(name, |(_, inner)| inner);
    // The user's own file or run wins over a built-in of its name.
    let is_found = |reference: &&str| {
        PLAYERS
            .built_in(reference)
            .is_ok_and(|built_in| PLAYERS.find(name).is_ok_and(|found| found.text == built_in.text))
    };
    Outside::named(name).is_some() || (!holds_run(Path::new(name)) && REFERENCE_PLAYERS.iter().any(is_found))
}

/// The run that the player of this name is of, if any, and its place there.
pub fn find_in_run(name: &str) -> Result<Option<(RunRecord, Lineage, Place)>> {
    let address = RunAddress::parse(name);
    let folder = address.as_ref().map_or(Path::new(name), |address| address.folder);
    if PLAYERS.prefixed(name).is_some() || !folder.join(CHECKPOINT).is_file() {
        return Ok(None);
    }
    let record = RunRecord::read(folder)?;

    let place = match &address {
        Some(address) if address.names_an_island() => address.island(&record)?.champions_place(),
        Some(address) => {
            address.index().zip(Some(address.players_step(&record)?)).map(|(rank, step)| Place { step, rank })
        }
        None => record.champions_place(),
    };
    // A damaged history costs only the family.
    let lineage = Lineage::read(&record).unwrap_or_default();
    Ok(place.map(|place| (record, lineage, place)))
}

/// As [`find_player`], and with its name, for which a run's history may have to be read.
pub fn find_named_player(name: &str) -> Result<SavedPlayer> {
    let mut saved = find_player(name)?;
    if let Some((record, lineage, place)) = find_in_run(name)? {
        Identity { name: saved.name, family: saved.family } = record.identity(&lineage.tree, place);
    } else if saved.name.is_empty() && !Path::new(name).exists() {
        saved.name = name.trim_start_matches("players/").into();
        saved.family = PLAYERS.names().position(|known| known == saved.name).map_or(0, |index| index as u32 + 1);
    }
    Ok(saved)
}

fn champion(folder: &Path) -> Result<SavedPlayer> {
    let shown = folder.display();
    require!(
        folder.join(CHAMPION).exists(),
        "{shown} holds no {CHAMPION}: it is not a run folder, or no step has been run"
    );
    let saved = Source::read(&folder.join(CHAMPION)).and_then(|source| SavedPlayer::parse(&source));
    let saved = saved.map_err(|cause| Error::Input(format!("{cause}\n`tetrarium resume {shown}` writes it anew")))?;
    // A run that was killed between two validations has a newer leader than its file knows of.
    let experiment = Source::read(&folder.join(EXPERIMENT)).and_then(|source| Experiment::parse(&source));
    let skips_leaders = experiment.is_ok_and(|experiment| {
        experiment.settings.get(&VALIDATION_EVERY) > 1 || experiment.changes.of(key::ISLANDS).next().is_some()
    });
    let record = skips_leaders.then(|| RunRecord::read(folder).ok()).flatten();
    Ok(record.and_then(|record| Some(record.player(record.progress.champion.as_ref()?, "Champion"))).unwrap_or(saved))
}

/// `FOLDER@STEP`, `FOLDER@STEP:RANK` or `FOLDER@ISLAND`.
pub struct RunAddress<'a> {
    pub folder: &'a Path,
    step: &'a str,
    pub rank: Option<&'a str>,
}

impl<'a> RunAddress<'a> {
    pub fn parse(name: &'a str) -> Option<Self> {
        let (folder, place) = name.rsplit_once('@').filter(|_| !Path::new(name).exists())?;
        let (step, rank) = place.split_once(':').map_or((place, None), |(step, rank)| (step, Some(rank)));
        Some(Self { folder: Path::new(folder), step, rank }).filter(|address| address.folder.is_dir())
    }

    pub fn step(&self, record: &RunRecord) -> Result<u64> {
        let last = record.progress.step;
        let step = self.step.parse().ok().filter(|step| (1..=last).contains(step));
        step.ok_or_else(|| {
            Error::Input(format!(
                "{} has steps 1 to {last}, and `{}` is not one of them",
                self.folder.display(),
                self.step
            ))
        })
    }

    pub fn names_an_island(&self) -> bool {
        self.step.starts_with(char::is_alphabetic)
    }

    fn island<'r>(&self, record: &'r RunRecord) -> Result<&'r Progress> {
        if record.experiment.changes.of(key::ISLANDS).next().is_none() {
            self.step(record)?;
        }
        let island = record.experiment.island_named(record.progress.step, self.step)?;
        require!(
            self.rank.is_none(),
            "{}@{} is that island's champion, so give no rank",
            self.folder.display(),
            self.step
        );
        Ok(record.progress.of_island(island.id()))
    }

    /// Its rank as a [`Place`] has it, counting from 0, unless what was typed is no rank.
    pub fn index(&self) -> Option<u32> {
        self.rank.unwrap_or("1").parse::<u32>().ok()?.checked_sub(1)
    }

    /// As [`Self::step`], but 0 is allowed if the run started from copies of one ancestor.
    pub fn players_step(&self, record: &RunRecord) -> Result<u64> {
        let is_ancestor = self.step.parse() == Ok(0u64) && Lineage::read(record)?.tree.generation(0).is_some();
        if is_ancestor { Ok(0) } else { self.step(record) }
    }

    fn player(&self) -> Result<SavedPlayer> {
        let record = RunRecord::read(self.folder)?;
        if self.names_an_island() {
            let champion =
                self.island(&record)?.champion.as_ref().ok_or_else(|| Error::input("no step has been run"))?;
            return Ok(record.player(champion, "Champion"));
        }
        let step = self.players_step(&record)?;
        // The champion is a leader that is always kept, unless it stood in for one or has been judged anew.
        let is_as_it_was =
            record.progress.contender.is_none() && record.experiment.changes.iter().all(|it| it.step <= step);
        let champion = record.progress.champion.as_ref().filter(|it| (it.step, it.rank) == (step, 0) && is_as_it_was);
        let nearest = champion.or(record.progress.leaders.nearest(step));
        if let Some(leader) = nearest.filter(|leader| leader.step == step && self.rank.is_none_or(|rank| rank == "1")) {
            return Ok(record.player(leader, "Leader"));
        }
        let lineage = Lineage::read(&record)?;
        let advice = nearest.map_or(String::new(), |leader| {
            format!("; the nearest leader kept is {}@{}", self.folder.display(), leader.step)
        });
        lineage.require_step(&record, step.max(1)).map_err(|error| Error::Input(format!("{error}{advice}")))?;
        let size = lineage.tree.generation(step).map_or(0, |generation| generation.size);
        let typed = self.rank.unwrap_or("1");
        let rank = self.index().filter(|rank| *rank < size).ok_or_else(|| {
            Error::Input(format!(
                "{}@{step} has ranks 1 to {size}, and `{typed}` is not one of them",
                self.folder.display()
            ))
        })?;
        let individual = lineage.individual(&record, Place { step, rank }, &Stop::default());
        let individual = individual.map_err(|error| Error::Failure(format!("{error}{advice}")))?;
        Ok(record.player(&individual, &if rank == 0 { "Leader".into() } else { format!("Rank {}", rank + 1) }))
    }
}
