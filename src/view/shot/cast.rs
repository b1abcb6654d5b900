//! Who is in a shot.

use std::{
    cell::RefCell,
    collections::{HashMap, hash_map::Entry},
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{AsOf, Shot};
use crate::{
    base::{Error, Result, Seed, Stop},
    behaviour::Looks,
    game::{DuelReplay, Rules},
    lab::{
        Leader, Openable, RunAddress, RunRecord, distinct_names, find_named_player, find_player, holds_run,
        lineage::{Lineage, Place},
        takes_others_rules,
    },
    learn::Stream,
    play::{Actor, DuelPlayback, Playback},
    player::Player,
    require,
};

pub const CHAMPION: &str = "@champion";

/// Finds what a script's shots name. Each run is read once.
pub struct Cast<'a> {
    /// The script's run, seed, rules and `as_of`.
    run: &'a str,
    pub seed: Option<Seed>,
    rules: Option<&'a Rules>,
    as_of: Option<&'a AsOf>,
    /// By folder, and by whether it is as it stood when the script was written.
    runs: HashMap<(PathBuf, bool), Arc<RunRecord>>,
    /// The players that have been found by name, among which may be outside bots.
    pub players: RefCell<Vec<Arc<dyn Player>>>,
}

impl<'a> Cast<'a> {
    pub fn new(run: &'a str, seed: Option<Seed>, rules: Option<&'a Rules>, as_of: Option<&'a AsOf>) -> Self {
        Self { run, seed, rules, as_of, runs: HashMap::new(), players: RefCell::default() }
    }

    /// What a shot is of, as the script writes it.
    pub fn names(&self, shot: &Shot) -> Result<Vec<String>> {
        let is_of_nothing = shot.subject_count() == 0 && shot.duel.is_none();
        let names = if is_of_nothing { vec![CHAMPION.into()] } else { shot.of.clone() };
        require!(
            !self.run.is_empty() || !names.iter().any(|name| name.starts_with('@')),
            "say what this shot is `of`, or give the script a `run`"
        );
        Ok(names)
    }

    /// A name as the command line would have it.
    pub fn in_full(&self, name: &str) -> String {
        if name.starts_with('@') { of_run(self.run, name) } else { name.into() }
    }

    /// What to call each of `names`: its label, or else as little of it as tells it from the others.
    pub fn titles(&self, names: &[String], labels: &[String]) -> Vec<String> {
        let names: Vec<String> = names.iter().map(|name| self.in_full(name)).collect();
        let mut titles = distinct_names(names.iter().map(Path::new));
        titles.iter_mut().zip(labels).for_each(|(title, label)| title.clone_from(label));
        titles
    }

    /// The run that `name` is of, and its step if it names one. An `@` name is of the run as the script fixed it,
    /// unless it names a later step.
    pub fn run(&mut self, name: &str) -> Result<(Arc<RunRecord>, Option<u64>)> {
        let full = self.in_full(name);
        let address = RunAddress::parse(&full);
        let folder = address.as_ref().map_or(Path::new(&full), |address| address.folder);
        require!(holds_run(folder), "this view takes run folders, and `{full}` is not one");
        let latest = self.cached((folder.into(), false), || RunRecord::read(folder))?;
        champion(&latest)?;
        let step = address.as_ref().map(|address| address.step(&latest)).transpose()?;
        let record = match self.as_of {
            Some(as_of) if name.starts_with('@') && step.is_none_or(|step| step <= as_of.step) => {
                self.cached((folder.into(), true), || as_of.record(&latest))?
            }
            _ => latest,
        };
        Ok((record, step))
    }

    fn cached(&mut self, key: (PathBuf, bool), read: impl FnOnce() -> Result<RunRecord>) -> Result<Arc<RunRecord>> {
        Ok(match self.runs.entry(key) {
            Entry::Occupied(entry) => entry.get().clone(),
            Entry::Vacant(entry) => entry.insert(read()?.into()).clone(),
        })
    }

    /// Whether a run's history has the shot's first subject as a parent of its second.
    pub fn are_parent_and_child(&mut self, shot: &Shot) -> bool {
        let [parent, child] = &shot.of[..] else { return false };
        let Some(((elder, parent), (younger, child))) = self.place(parent).zip(self.place(child)) else { return false };
        let Ok(Lineage { tree, .. }) = Lineage::read(&younger) else { return false };
        let birth = tree.birthplace(child);
        let mut parents = [tree.parent(birth), tree.other_parent(birth)].into_iter().flatten();
        elder.folder.canonicalize().ok() == younger.folder.canonicalize().ok()
            && parents.any(|found| tree.birthplace(found) == tree.birthplace(parent))
    }

    /// Where the player of this name is in its run, if it is of one.
    pub fn place(&mut self, name: &str) -> Option<(Arc<RunRecord>, Place)> {
        let (record, step) = self.run(name).ok()?;
        let place = match step {
            Some(step) => Place { step, rank: RunAddress::parse(&self.in_full(name))?.index()? },
            None => record.champions_place()?,
        };
        Some((record, place))
    }

    /// The one run of a shot, its history, and the step that it names or else the last.
    pub fn history(&mut self, shot: &Shot) -> Result<(Arc<RunRecord>, Lineage, u64)> {
        let [name] = &self.names(shot)?[..] else { return Err(Error::input("this view is of one run")) };
        let (record, step) = self.run(name)?;
        let lineage = Lineage::read(&record)?;
        let step = step.unwrap_or(record.progress.step);
        Ok((record, lineage, step))
    }

    /// The players and replays of a shot, each with its title.
    fn subjects(&self, shot: &Shot) -> Result<Vec<(String, Openable)>> {
        let names = self.names(shot)?;
        let mut subjects = Vec::new();
        for (name, title) in names.iter().zip(self.titles(&names, &[])) {
            let full = self.in_full(name);
            let title = if holds_run(Path::new(&full)) { format!("Champion of {title}") } else { title };
            let fixed = self.as_of.and_then(|as_of| as_of.players.get(name));
            let subject = fixed.map_or_else(|| subject(&full), |saved| Ok(Openable::Player(saved.clone())))?;
            let title = match &subject {
                Openable::Player(saved) if saved.name.is_empty() || title.ends_with(&saved.name) => title,
                Openable::Player(saved) if name.starts_with('@') => saved.name.clone(),
                Openable::Player(saved) => format!("{} ({title})", saved.name),
                _ => title,
            };
            subjects.push((title, subject));
        }
        for (_, subject) in &subjects {
            if let Openable::Player(saved) = subject {
                self.players.borrow_mut().push(saved.player.clone());
            }
        }
        subjects.extend(shot.players.iter().map(|saved| (saved.about.clone(), Openable::Player(saved.clone()))));
        subjects.extend(shot.replays.iter().map(|replay| ("A replay".into(), Openable::Replay(replay.clone()))));
        subjects.iter_mut().zip(&shot.labels).for_each(|((title, _), label)| title.clone_from(label));
        Ok(subjects)
    }

    /// The rules that the script or the shot gives, in place of the players' own.
    pub fn given_rules<'b>(&'b self, shot: &'b Shot) -> Option<&'b Rules> {
        self.rules.or(shot.rules.as_ref())
    }

    /// The games of a shot, and a sentence on whose rules they have if their subjects' own differ. All players get
    /// the same pieces, and the same rules: those given, or the last one's of a run, or the first trained one's.
    pub fn actors(&self, shot: &Shot, stop: &Stop) -> Result<(Vec<Actor>, Option<String>)> {
        let subjects = self.subjects(shot)?;
        let own: Vec<(&String, Rules)> = subjects
            .iter()
            .filter_map(
                |(title, it)| if let Openable::Player(saved) = it { Some((title, saved.rules.clone())) } else { None },
            )
            .collect();
        let is_of_the_run = shot.of.iter().all(|name| name.starts_with('@')) && shot.players.is_empty();
        let takes_others = |title: &String| {
            shot.of
                .iter()
                .zip(&subjects)
                .any(|(name, (its, _))| its == title && takes_others_rules(&self.in_full(name)))
        };
        let trained = own.iter().find(|(title, _)| !takes_others(title));
        let owner = if is_of_the_run { own.last() } else { trained.or(own.first()) };
        let given = self.given_rules(shot);
        let rules = given.or(owner.map(|(_, rules)| rules)).cloned();
        let is_imposed =
            given.is_none() && own.iter().any(|(_, own)| rules.as_ref().is_some_and(|rules| !rules.plays_like(own)));
        let whose = owner.filter(|_| is_imposed).map(|(title, rules)| whose_rules(title, rules));
        let game = shot.game.unwrap_or(Stream::Watching.of(self.seed.unwrap_or(Seed(0))));
        let actor = |(title, subject): (String, Openable)| match (subject, &rules) {
            (Openable::Player(saved), Some(rules)) => {
                saved.player.check(rules).map_err(|error| error.at(&title))?;
                Ok(Actor {
                    looks: Looks::of(&saved, stop)?,
                    playback: Playback::fresh(rules, saved.player, game),
                    title,
                })
            }
            (Openable::Replay(replay), _) if self.rules.is_none() => Ok(Actor::new(title, Playback::of_replay(replay))),
            _ => Err(Error::Input(format!("{title} is a replay, which has its own rules: leave out --rules"))),
        };
        let actors = subjects.into_iter().map(actor).collect::<Result<Vec<_>>>()?;
        let differ = actors.iter().any(|actor| !actor.playback.rules.plays_like(&actors[0].playback.rules));
        let replays = differ.then(|| "A replay keeps its own rules.".to_owned());
        Ok((actors, whose.into_iter().chain(replays).reduce(|first, second| format!("{first} {second}"))))
    }

    /// The replay that a `versus` shot has or names, with the shot's labels for its names.
    fn duel_replay(&self, shot: &Shot) -> Result<Option<DuelReplay>> {
        let filed = match &self.names(shot)?[..] {
            [name] if let Openable::Duel(replay) = Openable::find(&self.in_full(name))? => Some(replay),
            _ => None,
        };
        let mut replay = shot.duel.clone().or(filed);
        let names = replay.iter_mut().flat_map(|replay| &mut replay.names);
        names.zip(&shot.labels).for_each(|(name, label)| name.clone_from(label));
        Ok(replay)
    }

    /// A duel's replay, or two players under the rules that they share, or else under `versus`.
    pub fn duel(&self, shot: &Shot, stop: &Stop) -> Result<DuelPlayback> {
        if let Some(replay) = self.duel_replay(shot)? {
            return DuelPlayback::of_replay(&replay);
        }
        let two = || Error::input("a duel is of two players, or of one replay of a duel");
        let [(left, Openable::Player(one)), (right, Openable::Player(other))] = &self.subjects(shot)?[..] else {
            return Err(two());
        };
        let own = [&one.rules, &other.rules].into_iter().find(|rules| rules.versus.is_some());
        let rules = self.given_rules(shot).or(own).cloned().map_or_else(|| Rules::find("rules/versus"), Ok)?;
        one.player.check(&rules).map_err(|error| error.at(left))?;
        other.player.check(&rules).map_err(|error| error.at(right))?;
        let game = shot.game.unwrap_or(Stream::Watching.of(self.seed.unwrap_or(Seed(0))));
        DuelPlayback::new(rules, game, [left.clone(), right.clone()])?.fought([&*one.player, &*other.player], stop)
    }

    /// A replay has no faces.
    pub fn duel_looks(&self, shot: &Shot, stop: &Stop) -> Result<[Option<Looks>; 2]> {
        let subjects = if shot.duel.is_none() && shot.subject_count() == 2 { self.subjects(shot)? } else { Vec::new() };
        let [(_, Openable::Player(one)), (_, Openable::Player(other))] = &subjects[..] else { return Ok([None; 2]) };
        Ok([Looks::of(one, stop)?, Looks::of(other, stop)?])
    }

    /// A sentence on whose rules a duel has, if both players have rules for duels and those differ.
    pub fn whose_duel_rules(&self, shot: &Shot) -> Result<Option<String>> {
        if shot.duel.is_some() || shot.subject_count() != 2 || self.given_rules(shot).is_some() {
            return Ok(None);
        }
        Ok(match &self.subjects(shot)?[..] {
            [(title, Openable::Player(one)), (_, Openable::Player(other))]
                if one.rules.versus.is_some()
                    && other.rules.versus.is_some()
                    && !one.rules.plays_like(&other.rules) =>
            {
                Some(whose_rules(title, &one.rules))
            }
            _ => None,
        })
    }
}

fn whose_rules(title: &str, rules: &Rules) -> String {
    let name = if rules.name.is_empty() { String::new() } else { format!("{} ", rules.name) };
    format!("Played by the {name}rules of {title}.")
}

/// What a shot calls the player at `place` in the script's run.
pub fn name_of(Place { step, rank }: Place) -> String {
    if rank == 0 { format!("@{step}") } else { format!("@{step}:{}", rank + 1) }
}

/// The name on the command line of `who`, which is `@STEP`, `@STEP:RANK` or [`CHAMPION`].
pub fn of_run(run: &str, who: &str) -> String {
    run.to_owned() + who.trim_start_matches(CHAMPION)
}

/// A player or a replay.
fn subject(name: &str) -> Result<Openable> {
    let refusal = |advice: String| Err(Error::Input(advice));
    match Openable::find(name)? {
        playable @ (Openable::Player(_) | Openable::Replay(_)) => Ok(playable),
        Openable::Run(folder) => find_named_player(&folder.display().to_string()).map(Openable::Player),
        Openable::Preset(_) => find_player(name)
            .map(Openable::Player)
            .or_else(|_| refusal(format!("`{name}` is a preset: train it, then film its run folder"))),
        Openable::Duel(_) => refusal(format!("{name} is a duel; film it alone, with `--layout versus`")),
        Openable::Study(_) => refusal(format!("{name} is a study; film one of its runs, or `report` on it")),
        Openable::Lesson(_) | Openable::Notebook(_) => refusal(format!("{name} is a lesson; `open` it")),
        Openable::Film(_) => refusal(format!("{name} is a script, so it must be filmed alone")),
        Openable::Rules(_) => refusal(format!("{name} holds rules; film a player with `--rules {name}`")),
    }
}

pub fn champion(record: &RunRecord) -> Result<&Leader> {
    let champion = record.progress.champion.as_ref();
    champion.ok_or_else(|| Error::Input(format!("{} has not had a step yet", record.folder.display())))
}
