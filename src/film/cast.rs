//! Who is in a shot.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{Script, Shot};
use crate::{
    base::{
        Error, Result, Seed, Stop,
        numbers::{count, spread},
    },
    game::Rules,
    lab::{Leader, Openable, RunAddress, RunRecord, distinct_names, find_player, holds_run, lineage::Lineage},
    learn::{Snapshot, Stream},
    play::{Actor, Bout, Playback},
    player::SavedPlayer,
    require,
    scene::wall::fitness_label,
};

pub(super) const CHAMPION: &str = "@champion";
const WALL_PLACES: usize = 40;

/// Finds what a script's shots name. Each run is read once.
pub(super) struct Cast<'a> {
    pub script: &'a Script,
    runs: HashMap<PathBuf, Arc<RunRecord>>,
}

impl<'a> Cast<'a> {
    pub fn new(script: &'a Script) -> Self {
        Self { script, runs: HashMap::new() }
    }

    /// As the command line would have them.
    pub fn names(&self, shot: &Shot) -> Result<Vec<String>> {
        let is_of_nothing =
            shot.of.is_empty() && shot.players.is_empty() && shot.replays.is_empty() && shot.duel.is_none();
        let names = if is_of_nothing { &[CHAMPION.into()][..] } else { &shot.of };
        let in_full = |name: &String| {
            require!(
                !name.starts_with('@') || !self.script.run.is_empty(),
                "say what this shot is `of`, or give the script a `run`"
            );
            Ok(if name.starts_with('@') { of_run(&self.script.run, name) } else { name.clone() })
        };
        names.iter().map(in_full).collect()
    }

    /// The run that `name` is of, and its step if it names one.
    pub fn run(&mut self, name: &str) -> Result<(Arc<RunRecord>, Option<u64>)> {
        let address = RunAddress::parse(name);
        let folder = address.as_ref().map_or(Path::new(name), |address| address.folder);
        require!(holds_run(folder), "this view takes run folders, and `{name}` is not one");
        if !self.runs.contains_key(folder) {
            self.runs.insert(folder.into(), RunRecord::read(folder)?.into());
        }
        let record = self.runs[folder].clone();
        champion(&record)?;
        let step = address.map(|address| address.step(&record)).transpose()?;
        Ok((record, step))
    }

    /// The one run of a shot, its history, and the step that it names or else the last.
    pub fn history(&mut self, shot: &Shot) -> Result<(Arc<RunRecord>, Lineage, u64)> {
        let [name] = &self.names(shot)?[..] else { return Err(Error::input("this view is of one run")) };
        let (record, step) = self.run(name)?;
        let lineage = Lineage::read(&record)?;
        let step = step.unwrap_or(record.progress.step);
        Ok((record, lineage, step))
    }

    fn seed(&self) -> Seed {
        self.script.seed.unwrap_or(Seed(0))
    }

    /// Each with its title.
    fn subjects(&self, shot: &Shot) -> Result<Vec<(String, Openable)>> {
        let names = self.names(shot)?;
        let mut subjects = Vec::new();
        for (name, title) in names.iter().zip(distinct_names(names.iter().map(Path::new))) {
            let title = if holds_run(Path::new(name)) { format!("Champion of {title}") } else { title };
            subjects.push((title, subject(name)?));
        }
        subjects.extend(shot.players.iter().map(|saved| (saved.about.clone(), Openable::Player(saved.clone()))));
        subjects.extend(shot.replays.iter().map(|replay| ("A replay".into(), Openable::Replay(replay.clone()))));
        subjects.iter_mut().zip(&shot.labels).for_each(|((title, _), label)| title.clone_from(label));
        Ok(subjects)
    }

    /// All players get the same pieces, and the same rules: the script's, or the last one's of a run, or the first one's.
    pub fn actors(&self, shot: &Shot) -> Result<Vec<Actor>> {
        let subjects = self.subjects(shot)?;
        let own = subjects
            .iter()
            .filter_map(|(_, it)| if let Openable::Player(saved) = it { Some(saved.rules.clone()) } else { None });
        let is_of_the_run = shot.of.iter().all(|name| name.starts_with('@')) && shot.players.is_empty();
        let own: Vec<_> = own.collect();
        let rules = self.script.rules.as_ref().or(if is_of_the_run { own.last() } else { own.first() });
        let game = shot.game.unwrap_or(Stream::Watching.of(self.seed()));
        let actor = |(title, subject): (String, Openable)| match (subject, rules) {
            (Openable::Player(SavedPlayer { player, .. }), Some(rules)) => {
                player.check(rules).map_err(|error| error.at(&title))?;
                Ok(Actor { playback: Playback::fresh(rules, player, game), title })
            }
            (Openable::Replay(replay), _) if self.script.rules.is_none() => {
                Ok(Actor { title, playback: Playback::of_replay(replay) })
            }
            _ => Err(Error::Input(format!("{title} is a replay, which has its own rules: leave out --rules"))),
        };
        subjects.into_iter().map(actor).collect()
    }

    /// A duel's replay, or two players under the rules that they share, or else under `versus`.
    pub fn bout(&self, shot: &Shot, stop: &Stop) -> Result<Bout> {
        let names = self.names(shot)?;
        let filed = match &names[..] {
            [name] if let Openable::Duel(replay) = Openable::find(name)? => Some(replay),
            _ => None,
        };
        if let Some(replay) = shot.duel.as_ref().or(filed.as_ref()) {
            let mut bout = Bout::of_replay(replay)?;
            bout.names.iter_mut().zip(&shot.labels).for_each(|(name, label)| name.clone_from(label));
            return Ok(bout);
        }
        let two = || Error::input("a duel is of two players, or of one replay of a duel");
        let [(left, Openable::Player(one)), (right, Openable::Player(other))] = &self.subjects(shot)?[..] else {
            return Err(two());
        };
        let own = [&one.rules, &other.rules].into_iter().find(|rules| rules.versus.is_some());
        let rules = self.script.rules.as_ref().or(own).cloned().map_or_else(|| Rules::find("rules/versus"), Ok)?;
        one.player.check(&rules).map_err(|error| error.at(left))?;
        other.player.check(&rules).map_err(|error| error.at(right))?;
        let game = shot.game.unwrap_or(Stream::Watching.of(self.seed()));
        Bout::new(rules, game, [left.clone(), right.clone()])?.fought([&*one.player, &*other.player], stop)
    }

    /// A heading, and the games of a wall, each titled with its label.
    pub fn wall(&self, shot: &Shot) -> Result<(String, Vec<Actor>)> {
        let actors = self.actors(shot)?;
        let [actor] = &actors[..] else { return Ok(("Side by side".into(), actors)) };
        let rules = &actor.playback.rules;
        if let Some(run) = self.names(shot)?.first().filter(|name| holds_run(Path::new(name)) && shot.of != [CHAMPION])
        {
            let (record, last) = RunRecord::read_with_population(Path::new(run))?;
            let game =
                |title: String, leader: &Leader| match self.script.seed.or(self.script.rules.as_ref().map(|_| Seed(0)))
                {
                    Some(seed) => leader
                        .individual
                        .player
                        .check(rules)
                        .map(|()| Actor::fresh(title, rules, leader.individual.player.clone(), seed)),
                    None => Ok(record.actor(title, leader, 0)),
                };
            let step = record.progress.step;
            if let Some(Snapshot { individuals, trial, .. }) = last.filter(|last| last.individuals.len() > 1) {
                let games = spread(individuals.len(), WALL_PLACES).map(|rank| &individuals[rank]);
                let games = games
                    .map(|it| game(fitness_label(it.fitness, 0.0), &Leader { step, individual: it.clone(), trial }));
                return Ok((format!("{}, from best to worst", record.step_title(step)), games.collect::<Result<_>>()?));
            }
            let leaders = record.progress.leaders.all();
            let games =
                spread(leaders.len(), WALL_PLACES).map(|index| game(count(leaders[index].step), &leaders[index]));
            return Ok((format!("Leaders by {}", record.experiment.method.step), games.collect::<Result<_>>()?));
        }
        let Some(player) = actor.playback.player() else { return Ok((actor.title.clone(), actors)) };
        let game = |index: u64| Actor::fresh(count(index + 1), rules, player.clone(), self.seed().child(index));
        Ok((format!("{} in {WALL_PLACES} games", actor.title), (0..WALL_PLACES as u64).map(game).collect()))
    }
}

/// The name on the command line of `who`, which is `@STEP`, `@STEP:RANK` or [`CHAMPION`].
pub(super) fn of_run(run: &str, who: &str) -> String {
    run.to_owned() + who.trim_start_matches(CHAMPION)
}

/// A player or a replay.
fn subject(name: &str) -> Result<Openable> {
    let refusal = |advice: String| Err(Error::Input(advice));
    match Openable::find(name)? {
        playable @ (Openable::Player(_) | Openable::Replay(_)) => Ok(playable),
        Openable::Run(folder) => find_player(&folder.display().to_string()).map(Openable::Player),
        Openable::Preset(_) => find_player(name)
            .map(Openable::Player)
            .or_else(|_| refusal(format!("`{name}` is a preset: train it, then film its run folder"))),
        Openable::Duel(_) => refusal(format!("{name} is a duel; film it alone, with `--layout versus`")),
        Openable::Study(_) => refusal(format!("{name} is a study; film one of its runs, or `report` on it")),
        Openable::Lesson(_) => refusal(format!("{name} is a lesson; `open` it")),
        Openable::Film(_) => refusal(format!("{name} is a script, so it must be filmed alone")),
        Openable::Rules(_) => refusal(format!("{name} holds rules; film a player with `--rules {name}`")),
    }
}

pub(super) fn champion(record: &RunRecord) -> Result<&Leader> {
    let champion = record.progress.champion.as_ref();
    champion.ok_or_else(|| Error::Input(format!("{} has not had a step yet", record.folder.display())))
}
