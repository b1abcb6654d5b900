//! Who is in a film.

use std::path::Path;

use crate::{
    base::{Error, Result, Seed, files},
    game::Rules,
    lab::{Leader, Openable, RunRecord},
    learn::Snapshot,
    play::{Actor, Playback},
    require,
};

const WALL_PLACES: usize = 40;

/// What was named on the command line.
pub(super) struct Cast {
    /// One for each name. A run stands for its champion.
    pub actors: Vec<Actor>,
    /// The runs among them, with the last population of each.
    pub runs: Vec<(RunRecord, Option<Snapshot>)>,
    seed: Seed,
    replays: usize,
}

impl Cast {
    /// All players get the same pieces, and the same rules: those given, or the first one's.
    pub fn gather(names: &[String], mut rules: Option<Rules>, seed: Seed) -> Result<Self> {
        let mut cast = Self { actors: Vec::new(), runs: Vec::new(), seed, replays: 0 };
        for name in names {
            let mut title = files::short_name(Path::new(name));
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
                    cast.actors.push(Actor { title, playback: Playback::of_replay(replay) });
                    cast.replays += 1;
                    continue;
                }
                Openable::Preset(_) => crate::lab::find_player(name)
                    .map_err(|_| Error::Input(format!("`{name}` is a preset: train it, then film its run folder")))?,
                Openable::Study(_) => {
                    return Err(Error::Input(format!("{name} is a study; film one of its runs, or `report` on it")));
                }
                Openable::Rules(_) => {
                    return Err(Error::Input(format!("{name} holds rules; film a player with `--rules {name}`")));
                }
            };
            let rules = rules.get_or_insert(saved.rules);
            saved.player.check(rules).map_err(|error| error.at(name))?;
            cast.actors.push(Actor::fresh(title, rules, saved.player, seed));
        }
        Ok(cast)
    }

    /// A title, and the games of a wall, each with its fitness if it has one.
    pub fn wall(&self) -> (String, Vec<(Actor, Option<f64>)>) {
        match (&self.actors[..], &self.runs[..]) {
            ([_], [(record, Some(Snapshot { members, trial, .. }))]) if members.len() > 1 => {
                let step = record.progress.step;
                let place = |member: &_| {
                    (
                        record.actor(String::new(), &Leader { step, member: Clone::clone(member), trial: *trial }, 0),
                        Some(member.fitness),
                    )
                };
                (format!("{}, from best to worst", record.step_title(step)), spread(members).map(place).collect())
            }
            ([_], [(record, _)]) => {
                let place = |leader: &Leader| (record.actor(crate::base::numbers::count(leader.step), leader, 0), None);
                (
                    format!("Leaders by {}", record.experiment.method.step),
                    spread(record.progress.leaders.all()).map(place).collect(),
                )
            }
            ([actor], _) if self.replays == 0 => {
                let (rules, player) = (&actor.playback.rules, actor.playback.player().into_iter().cycle());
                let game = |(player, index): (&_, u64)| {
                    (Actor::fresh((index + 1).to_string(), rules, Clone::clone(player), self.seed.child(index)), None)
                };
                (
                    format!("{} in {WALL_PLACES} games", actor.title),
                    player.zip(0..).take(WALL_PLACES).map(game).collect(),
                )
            }
            (actors, _) => ("On the same pieces".into(), actors.iter().map(|actor| (actor.clone(), None)).collect()),
        }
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
    let count = all.len().min(WALL_PLACES);
    (0..count).map(move |index| &all[index * (all.len() - 1) / (count - 1).max(1)])
}
