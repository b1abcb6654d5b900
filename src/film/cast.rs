//! Who is in a film.

use std::path::Path;

use super::Direction;
use crate::{
    base::{
        Error, Result, Seed,
        numbers::{self, count},
    },
    lab::{Leader, Openable, RunRecord, distinct_names},
    learn::{Individual, Snapshot, Stream},
    play::{Actor, Playback},
    require,
};

const WALL_PLACES: usize = 40;

/// A game on a wall, with its fitness if it has one.
pub(super) type WallGame = (Actor, Option<f64>);

/// What was named on the command line.
pub(super) struct Cast {
    /// One for each name. A run stands for its champion.
    pub actors: Vec<Actor>,
    /// The runs among them, with the last population of each.
    pub runs: Vec<(RunRecord, Option<Snapshot>)>,
    /// A short name for each.
    pub names: Vec<String>,
    seed: Seed,
    /// Rules or a seed were asked for, so a run's players cannot show the games that earned their fitness.
    new_games: bool,
    replays: usize,
}

impl Cast {
    /// All players get the same pieces, and the same rules: those given, or the first one's.
    pub fn gather(names: &[String], direction: &Direction) -> Result<Self> {
        let mut rules = direction.rules.clone();
        let seed = direction.seed.unwrap_or_else(Seed::fresh);
        let new_games = rules.is_some() || direction.seed.is_some();
        let short = distinct_names(names.iter().map(Path::new));
        let mut cast = Self { actors: Vec::new(), runs: Vec::new(), names: short.clone(), seed, new_games, replays: 0 };
        for (name, mut title) in names.iter().zip(short) {
            let saved = match Openable::find(name)? {
                Openable::Player(saved) => saved,
                Openable::Run(folder) => {
                    let (record, population) = RunRecord::read_with_population(&folder)?;
                    let saved = record.player(champion(&record)?, "Champion");
                    title = format!("Champion of {title}");
                    cast.runs.push((record, population));
                    saved
                }
                Openable::Replay(replay) => {
                    require!(
                        direction.rules.is_none(),
                        "{name} is a replay, which has its own rules: leave out --rules"
                    );
                    cast.actors.push(Actor { title, playback: Playback::of_replay(replay) });
                    cast.replays += 1;
                    continue;
                }
                Openable::Preset(_) => crate::lab::find_player(name)
                    .map_err(|_| Error::Input(format!("`{name}` is a preset: train it, then film its run folder")))?,
                Openable::Study(_) => {
                    return Err(Error::Input(format!("{name} is a study; film one of its runs, or `report` on it")));
                }
                Openable::Lesson(_) => return Err(Error::Input(format!("{name} is a lesson; `open` it"))),
                Openable::Rules(_) => {
                    return Err(Error::Input(format!("{name} holds rules; film a player with `--rules {name}`")));
                }
            };
            let rules = rules.get_or_insert(saved.rules);
            saved.player.check(rules).map_err(|error| error.at(name))?;
            cast.actors.push(Actor::fresh(title, rules, saved.player, seed));
        }
        let only_replays = cast.replays == names.len();
        require!(!only_replays || direction.seed.is_none(), "a replay has its own pieces: leave out --seed");
        Ok(cast)
    }

    /// The seed that dealt the pieces of any of these games.
    pub fn seed_of<'a>(&self, mut shown: impl Iterator<Item = &'a Actor>) -> Option<Seed> {
        let dealt = [self.seed, self.seed.child(0)].map(|seed| Stream::Watching.of(seed));
        shown.any(|actor| dealt.contains(&actor.playback.game().seed())).then_some(self.seed)
    }

    /// One of the players of the only run.
    pub fn individual(&self, title: String, leader: &Leader) -> Result<Actor> {
        if !self.new_games {
            return Ok(self.runs[0].0.actor(title, leader, 0));
        }
        let rules = &self.actors[0].playback.rules;
        leader.individual.player.check(rules)?;
        Ok(Actor::fresh(title, rules, leader.individual.player.clone(), self.seed))
    }

    /// A title, and the games of a wall.
    pub fn wall(&self) -> Result<(String, Vec<WallGame>)> {
        Ok(match (&self.actors[..], &self.runs[..]) {
            ([_], [(record, Some(Snapshot { individuals, trial, .. }))]) if individuals.len() > 1 => {
                let step = record.progress.step;
                let place = |individual: &Individual| {
                    let leader = Leader { step, individual: individual.clone(), trial: *trial };
                    Ok((self.individual(String::new(), &leader)?, Some(individual.fitness)))
                };
                let title = format!("{}, from best to worst", record.step_title(step));
                (title, spread(individuals).map(place).collect::<Result<_>>()?)
            }
            ([_], [(record, _)]) => {
                let place = |leader: &Leader| Ok((self.individual(count(leader.step), leader)?, None));
                let title = format!("Leaders by {}", record.experiment.method.step);
                (title, spread(record.progress.leaders.all()).map(place).collect::<Result<_>>()?)
            }
            ([actor], _) if let Some(player) = actor.playback.player() => {
                let rules = &actor.playback.rules;
                let game =
                    |index: u64| (Actor::fresh(count(index + 1), rules, player.clone(), self.seed.child(index)), None);
                (format!("{} in {WALL_PLACES} games", actor.title), (0..WALL_PLACES as u64).map(game).collect())
            }
            (actors, _) => {
                let title = if self.replays == 0 { "On the same pieces" } else { "Side by side" };
                (title.into(), actors.iter().map(|actor| (actor.clone(), None)).collect())
            }
        })
    }

    pub fn only_run(&self, layout: &str) -> Result<&RunRecord> {
        require!(self.actors.len() == 1 && self.runs.len() == 1, "the {layout} layout takes one run folder");
        Ok(&self.runs[0].0)
    }
}

pub(super) fn champion(record: &RunRecord) -> Result<&Leader> {
    record
        .progress
        .champion
        .as_ref()
        .ok_or_else(|| Error::Input(format!("{} has not had a step yet", record.folder.display())))
}

/// As many as a wall holds, evenly from first to last.
fn spread<T>(all: &[T]) -> impl Iterator<Item = &T> {
    numbers::spread(all.len(), WALL_PLACES).map(|index| &all[index])
}
