//! Choosing a run's champion among its leaders.
//!
//! During a run, leaders challenge the champion on fixed validation games. When it ends, the champion meets the
//! newest leader in a play-off. The play-off is undone if the run goes on, so a run is the same wherever it paused.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Progress, RunRecord};
use crate::{
    base::{Result, Stop},
    game::{Cap, Duel},
    lab::history::Leader,
    learn::{Arena, GameRecord, Games, Individual, Judging, Stream, VALIDATION_EVERY, VALIDATION_GAMES},
};

/// A play-off that is still close ends after this many rounds, or this many games each.
const MOST_ROUNDS: u64 = 8;
const MOST_GAMES: usize = 128;
/// A play-off also places at most one piece for every so many that training placed.
const TRAINING_PER_PLAY_OFF: u64 = 4;

/// The champion and the totals from before a play-off, to restore if training goes on.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PlayOff {
    pub(super) holder: Leader,
    games: u64,
    pieces: u64,
}

impl Progress {
    /// Takes back the play-off that ended the run, since training goes on.
    pub(super) fn undo_play_off(&mut self) {
        if let Some(PlayOff { holder, games, pieces }) = self.play_off.take() {
            self.champion = Some(holder);
            self.validation_games = games;
            self.validation_pieces = pieces;
        }
        self.islands.iter_mut().for_each(|(_, island)| island.undo_play_off());
    }

    /// Makes `islands` the run's own, and counts the validation that they have done since `self.islands`.
    pub(super) fn follow_islands(&mut self, islands: Vec<(u8, Self)>) {
        for (id, island) in &islands {
            let before = self.islands.iter().find(|(known, _)| known == id).map(|(_, before)| before);
            self.validation_games += island.validation_games - before.map_or(0, |it| it.validation_games);
            self.validation_pieces += island.validation_pieces - before.map_or(0, |it| it.validation_pieces);
        }
        let fitness = |island: &&Self| island.champion.as_ref().map_or(f64::MIN, |it| it.individual.fitness);
        if let Some(best) = islands.iter().map(|(_, it)| it).max_by(|a, b| fitness(a).total_cmp(&fitness(b))) {
            self.champion.clone_from(&best.champion);
            self.discoverer.clone_from(&best.discoverer);
            self.milestones.clone_from(&best.milestones);
            self.unused.clone_from(&best.unused);
        }
        self.islands = islands;
    }

    /// Has the step's contender challenge the champion, if that `is_due` or the world is new. A tie goes to the
    /// contender.
    pub(super) fn challenge(
        &mut self,
        record: &RunRecord,
        arena: &Arena,
        contender: Leader,
        is_due: bool,
    ) -> Result<()> {
        if !is_due && self.champion.as_ref().is_some_and(|champion| champion.judging.world == arena.world) {
            return Ok(());
        }
        let arena = &record.for_validation(arena);
        let judging = contender.judging;
        let challenger = self.validated(arena, &contender, judging)?;
        self.validated = Some(challenger.clone());
        let holder = match self.champion.take() {
            // A moved slider or a new world has changed what counts, so the champion's old result says nothing.
            Some(holder) if holder.judging != judging => Some(self.validated(arena, &holder, judging)?),
            holder => holder,
        };
        let games = arena.get(&VALIDATION_GAMES);
        self.champion = Some(match holder {
            Some(holder) => self.winner(record, arena, [challenger, holder], games)?,
            None => challenger,
        });
        Ok(())
    }

    /// The better of two validated leaders. Those of a learner that fights settle it in this many `duels`, since
    /// lasting long against a sparring partner says little of who wins.
    fn winner(&mut self, record: &RunRecord, arena: &Arena, rivals: [Leader; 2], duels: u64) -> Result<Leader> {
        let [challenger, holder] = rivals;
        let method = record.experiment.method;
        let won = if method.fights {
            let seed = Stream::Validation.of(arena.run_seed).child(challenger.step);
            let games = Games { rules: arena.rules, cap: Cap::NONE, seed, stop: arena.stop };
            let played = games.duels(&*challenger.individual.player, &[&*holder.individual.player], duels);
            arena.stop.check()?;
            self.validation_games += duels;
            self.validation_pieces += played.iter().map(Duel::pieces).sum::<u64>();
            2.0 * Duel::points(&played) >= duels as f64
        } else {
            method.at_least_as_good(challenger.individual.fitness, holder.individual.fitness)
        };
        Ok(if won { challenger } else { holder })
    }

    /// `leader`, with the validation games in place of its own.
    fn validated(&mut self, arena: &Arena, leader: &Leader, judging: Judging) -> Result<Leader> {
        let individual = Individual { games: Vec::new(), ..leader.individual.clone() };
        let mut validated = Leader { individual, judging, ..*leader };
        let is_same = |known: &&Leader| {
            Arc::ptr_eq(&known.individual.player, &leader.individual.player)
                && known.judging == judging
                && known.individual.games.len() as u64 == arena.get(&VALIDATION_GAMES)
        };
        let games = match self.validated.as_ref().filter(is_same) {
            Some(known) => known.individual.games.clone(),
            None => play_round(arena, &validated, 0)?,
        };
        self.add_games(&mut validated, games);
        Ok(validated)
    }

    fn add_games(&mut self, leader: &mut Leader, games: Vec<GameRecord>) {
        self.validation_games += games.len() as u64;
        self.validation_pieces += games.iter().map(|game| game.pieces).sum::<u64>();
        leader.individual.games.extend(games);
        leader.individual.fitness = GameRecord::mean_fitness(&leader.individual.games);
    }
}

/// Round 0 is the validation games.
fn play_round(arena: &Arena, leader: &Leader, round: u64) -> Result<Vec<GameRecord>> {
    let validation = Stream::Validation.of(arena.run_seed);
    let seed = if round == 0 { validation } else { validation.child(u64::MAX - round) };
    arena.stop.begin("validation games", arena.get(&VALIDATION_GAMES));
    arena.play(&*leader.individual.player, &leader.judging, seed, arena.get(&VALIDATION_GAMES))
}

impl Progress {
    /// The champion and the newest step's contender, if they have yet to meet in a play-off.
    fn finalists(&self) -> Option<(&Leader, &Leader)> {
        let newest = self.contender.as_ref().or(self.leaders.all().last())?;
        let holder = self.champion.as_ref().filter(|_| self.play_off.is_none())?;
        (holder.step != newest.step).then_some((holder, newest))
    }

    /// The champion is the best of many tries at a few games, so it may just be lucky. While the result is close,
    /// both play more.
    fn after_play_off(&self, record: &RunRecord, arena: &Arena) -> Result<Self> {
        let mut progress = self.clone();
        let Some((before, newest)) = self.finalists() else { return Ok(progress) };
        let mut challenger = progress.validated(arena, newest, newest.judging)?;
        let mut holder = if before.judging == newest.judging {
            before.clone()
        } else {
            progress.validated(arena, before, newest.judging)?
        };
        let budget = self.validation_pieces + self.pieces / TRAINING_PER_PLAY_OFF;
        for round in 1..MOST_ROUNDS {
            let games = &challenger.individual.games;
            if games.len() >= MOST_GAMES
                || progress.validation_pieces > budget
                || is_decided(games, &holder.individual.games)
            {
                break;
            }
            for leader in [&mut challenger, &mut holder] {
                let games = play_round(arena, leader, round)?;
                progress.add_games(leader, games);
            }
        }
        progress.champion = Some(progress.winner(record, arena, [challenger, holder], MOST_GAMES as u64)?);
        Ok(Self { play_off: self.before_play_off(), ..progress })
    }

    fn before_play_off(&self) -> Option<PlayOff> {
        Some(PlayOff { holder: self.champion.clone()?, games: self.validation_games, pieces: self.validation_pieces })
    }
}

impl RunRecord {
    /// The validation games are the same on every island, and whatever the luck of a branch.
    fn for_validation<'a>(&self, arena: &Arena<'a>) -> Arena<'a> {
        Arena::new(arena.rules, arena.settings, arena.step, self.seed(), arena.stop)
    }

    pub(super) fn awaits_play_off(&self) -> bool {
        match &self.progress.islands[..] {
            [] => self.progress.finalists().is_some(),
            islands => islands.iter().any(|(_, island)| island.finalists().is_some()),
        }
    }

    /// Whether the newest leader may have had no validation at all, as after a kill.
    pub(super) fn overlooks_newest_leader(&self) -> bool {
        let every = self.experiment.settings.get(&VALIDATION_EVERY);
        self.awaits_play_off() && !(self.progress.step.is_multiple_of(every) && self.progress.islands.is_empty())
    }

    /// If this is stopped, nothing has changed.
    pub(super) fn hold_play_off(&mut self, stop: &Stop) -> Result<()> {
        if !self.awaits_play_off() {
            return Ok(());
        }
        let step = self.progress.step;
        let decide = |id: u8| {
            let island = self.experiment.island_at(step, id);
            let arena = self.for_validation(&self.arena(step, &island, stop));
            self.progress.of_island(id).after_play_off(self, &arena)
        };
        if self.progress.islands.is_empty() {
            self.progress = decide(0)?;
        } else {
            let islands = self.progress.islands.iter().map(|(id, _)| Ok((*id, decide(*id)?))).collect::<Result<_>>()?;
            self.progress.play_off = self.progress.before_play_off();
            self.progress.follow_islands(islands);
        }
        Ok(())
    }
}

/// Whether two players' results on the same games are all alike, or more than three standard errors apart.
fn is_decided(ours: &[GameRecord], theirs: &[GameRecord]) -> bool {
    let gaps: Vec<f64> = ours.iter().zip(theirs).map(|(ours, theirs)| ours.fitness - theirs.fitness).collect();
    let count = gaps.len() as f64;
    let mean = gaps.iter().sum::<f64>() / count;
    let variance = gaps.iter().map(|gap| (gap - mean).powi(2)).sum::<f64>() / (count - 1.0);
    gaps.len() >= 8 && mean.powi(2) * count >= 9.0 * variance
}
