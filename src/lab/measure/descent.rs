//! A player's line of descent, and the mutations on it that mattered.

use std::{collections::HashMap, sync::Arc};

use rayon::prelude::*;

use super::{genes_like, statistics::Estimate};
use crate::{
    base::{Result, Stop, numbers::spread},
    behaviour::Habits,
    game::{Cap, Rules},
    lab::{
        history::{Lineage, Place},
        run::RunRecord,
    },
    learn::{GameRecord, Judging, Stream},
    player::Player,
};

/// Everyone on the line plays the first number of games. The most promising births then play the second number of
/// other games, so that picking them does not flatter them.
const SCREENING_GAMES: u64 = 24;
const CONFIRMING_GAMES: u64 = 100;
const MOST_CONFIRMED: usize = 8;
/// These games are cut off here, if the run's own are longer.
const MOST_PIECES: u64 = 5_000;
/// Players that are not stored are bred again only if training took no longer than this.
const LONGEST_RERUN_SECONDS: f64 = 60.0;

#[derive(Clone, Debug)]
pub struct Ancestor {
    /// Where it first played.
    pub place: Place,
    /// `None` if it is not stored, and would take too long to breed again.
    pub player: Option<Arc<dyn Player>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct GeneChange {
    pub name: String,
    pub old: f32,
    pub new: f32,
}

/// A birth whose child plays better than its parent, beyond chance.
#[derive(Clone, Debug)]
pub struct KeyMutation {
    pub place: Place,
    pub parents_place: Place,
    /// How their games were judged.
    pub judging: Judging,
    pub parent: Arc<dyn Player>,
    pub child: Arc<dyn Player>,
    /// The mean fitness of each, on the same fresh games.
    pub before: f64,
    pub after: f64,
    /// What the child does that its parent did not.
    pub says: String,
    /// The largest first.
    pub changes: Vec<GeneChange>,
    /// The game whose gain is the median: the parent's, then the child's.
    pub typical: [GameRecord; 2],
}

/// The champion and its ancestors, oldest first. Each is the parent that gave the next more genes.
#[derive(Clone, Debug, Default)]
pub struct Descent {
    pub ancestors: Vec<Ancestor>,
    /// The champion's place in the step that it led.
    pub end: Option<Place>,
}

impl Descent {
    /// With `rerun`, ancestors that are not stored are bred again, unless that would take long.
    pub fn of(record: &RunRecord, lineage: &Lineage, rerun: bool, stop: &Stop) -> Result<Self> {
        let tree = &lineage.tree;
        let Some(end) = record.champions_place().filter(|end| tree.generation(end.step).is_some()) else {
            return Ok(Self::default());
        };
        let mut places: Vec<Place> = tree
            .ancestry(end)
            .filter(|&place| tree.node(place).is_some_and(|node| !node.survivor) || tree.parent(place).is_none())
            .collect();
        places.reverse();
        let mut players: Vec<_> = match lineage.stored(&places)? {
            Some(found) => found.into_iter().map(|individual| Some(individual.player)).collect(),
            None => vec![None; places.len()],
        };
        if rerun && places.len() > 1 && players[0].is_none() && record.progress.seconds <= LONGEST_RERUN_SECONDS {
            lineage.rerun(record, (places[0].step, end.step), stop, |step, snapshot| {
                if let Ok(index) = places.binary_search_by_key(&step, |place| place.step) {
                    players[index] = snapshot.individuals.get(places[index].rank as usize).map(|it| it.player.clone());
                }
            })?;
        }
        let mut ancestors: Vec<_> =
            places.into_iter().zip(players).map(|(place, player)| Ancestor { place, player }).collect();
        let champion = record.progress.champion.as_ref().map(|champion| champion.individual.player.clone());
        let newest = ancestors.pop().map_or(end, |newest| newest.place);
        ancestors.push(Ancestor { place: newest, player: champion });
        Ok(Self { ancestors, end: Some(end) })
    }

    /// Whether every ancestor's genes are known.
    pub fn is_complete(&self) -> bool {
        self.ancestors.iter().all(|ancestor| ancestor.player.is_some())
    }

    /// The largest gain first.
    pub fn key_mutations(
        &self,
        record: &RunRecord,
        games_played: &mut AncestorGames,
        stop: &Stop,
    ) -> Result<Vec<KeyMutation>> {
        let Some(champion) = &record.progress.champion else { return Ok(Vec::new()) };
        let cap = Cap { pieces: champion.judging.cap.pieces.min(MOST_PIECES), ..champion.judging.cap };
        games_played.judge_by(Judging { cap, ..champion.judging });
        let rules = &record.experiment.rules;
        let differ = |pair: &&[Ancestor]| {
            pair[0].player.as_ref().zip(pair[1].player.as_ref()).is_some_and(|(old, new)| old.genes() != new.genes())
        };
        let mut births: Vec<&[Ancestor]> = self.ancestors.windows(2).filter(differ).collect();

        games_played.play(record, &births.concat(), SCREENING_GAMES, stop)?;
        let promise = |birth: &[Ancestor]| Estimate::of(&games_played.gains(birth, SCREENING_GAMES)).mean;
        births.retain(|birth| promise(birth) > 0.0);
        births.sort_by(|a, b| promise(b).total_cmp(&promise(a)));
        births.truncate(MOST_CONFIRMED);

        games_played.play(record, &births.concat(), CONFIRMING_GAMES, stop)?;
        let is_gain = |birth: &&&[Ancestor]| {
            let gain = Estimate::of(&games_played.gains(birth, CONFIRMING_GAMES));
            gain.mean > 0.0 && gain.is_real(births.len())
        };
        let mut found: Vec<_> =
            births.iter().filter(is_gain).filter_map(|birth| games_played.describe(birth, rules, stop)).collect();
        found.sort_by(|a, b| (b.after - b.before).total_cmp(&(a.after - a.before)));
        stop.check().map(|()| found)
    }
}

/// The fresh games that ancestors have played. A line mostly grows at its end, so these are kept between looks.
#[derive(Default)]
pub struct AncestorGames {
    judging: Option<Judging>,
    /// By who played, and how many.
    games: HashMap<(Place, u64), Vec<GameRecord>>,
}

impl AncestorGames {
    pub const GAMES: u64 = CONFIRMING_GAMES;

    fn judge_by(&mut self, judging: Judging) {
        if self.judging.replace(judging) != Some(judging) {
            self.games.clear();
        }
    }

    fn play(&mut self, record: &RunRecord, ancestors: &[Ancestor], games: u64, stop: &Stop) -> Result<()> {
        let Some(judging) = self.judging else { return Ok(()) };
        let new = ancestors.iter().filter(|ancestor| !self.games.contains_key(&(ancestor.place, games)));
        let new: HashMap<Place, &Arc<dyn Player>> =
            new.filter_map(|it| Some((it.place, it.player.as_ref()?))).collect();
        let island = record.experiment.island_of(judging.world);
        let arena = record.arena(0, &island, stop);
        let seed = Stream::Descent.of(record.seed()).child(games);
        let play = |(place, player): (Place, &Arc<dyn Player>)| {
            Ok(((place, games), arena.play(&**player, &judging, seed, games)?))
        };
        self.games.extend(new.into_par_iter().map(play).collect::<Result<Vec<_>>>()?);
        Ok(())
    }

    fn gains(&self, birth: &[Ancestor], games: u64) -> Vec<f64> {
        let [parent, child] = [0, 1].map(|who| &self.games[&(birth[who].place, games)]);
        parent.iter().zip(child).map(|(before, after)| after.fitness - before.fitness).collect()
    }

    fn describe(&self, birth: &[Ancestor], rules: &Rules, stop: &Stop) -> Option<KeyMutation> {
        let [before, after] = [0, 1].map(|who| &self.games[&(birth[who].place, CONFIRMING_GAMES)]);
        let gains = self.gains(birth, CONFIRMING_GAMES);
        let mut order: Vec<usize> = (0..gains.len()).collect();
        order.sort_by(|&a, &b| gains[a].total_cmp(&gains[b]));
        let median = order[order.len() / 2];
        let parent = birth[0].player.clone()?;
        let child = birth[1].player.clone()?;
        let [old, new] = [&parent, &child].map(|player| Habits::of(player, rules, stop).ok());
        Some(KeyMutation {
            says: new?.news_since(&*old?),
            place: birth[1].place,
            parents_place: birth[0].place,
            judging: self.judging?,
            before: GameRecord::mean_fitness(before),
            after: GameRecord::mean_fitness(after),
            changes: gene_changes(&*parent, &*child, rules),
            typical: [before[median], after[median]],
            parent,
            child,
        })
    }
}

/// The largest first.
pub fn gene_changes(parent: &dyn Player, child: &dyn Player, rules: &Rules) -> Vec<GeneChange> {
    let genes = child.gene_names(rules).into_iter().zip(genes_like(child, parent, rules)).zip(child.genes());
    let mut changes: Vec<_> =
        genes.map(|((name, old), &new)| GeneChange { name, old, new }).filter(|it| it.old != it.new).collect();
    changes.sort_by(|a, b| (b.new - b.old).abs().total_cmp(&(a.new - a.old).abs()));
    changes
}

/// Some of the champion's weights, as they were in each of its ancestors.
#[derive(Clone, Debug, Default)]
pub struct WeightHistory {
    pub names: Vec<String>,
    /// The step in which each ancestor was born, and its value of each weight.
    pub columns: Vec<(u64, Vec<f32>)>,
    pub last_step: u64,
}

impl Descent {
    /// Of many weights, evenly spaced ones stand for all.
    pub fn weights(&self, rules: &Rules) -> WeightHistory {
        const MOST: usize = 64;

        let Some((champion, end)) = self.ancestors.last().and_then(|it| it.player.as_ref()).zip(self.end) else {
            return WeightHistory::default();
        };
        let all = champion.gene_names(rules);
        let rows: Vec<usize> = spread(all.len(), MOST).collect();
        let column = |ancestor: &Ancestor| {
            let genes = genes_like(&**champion, &**ancestor.player.as_ref()?, rules);
            Some((ancestor.place.step, rows.iter().map(|&row| genes[row]).collect()))
        };
        let columns = self.ancestors.iter().filter_map(column).collect();
        WeightHistory { names: rows.iter().map(|&row| all[row].clone()).collect(), columns, last_step: end.step }
    }
}
