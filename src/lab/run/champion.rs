//! Choosing a run's champion among its leaders.
//!
//! During a run, leaders challenge the champion on fixed validation games. When it ends, the champion meets the
//! newest leader in a play-off. The play-off is undone if the run goes on, so a run is the same wherever it paused.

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
    /// Has the step's contender challenge the champion, if that is due. A tie goes to the contender.
    pub(super) fn challenge(&mut self, record: &RunRecord, arena: &Arena, contender: Leader) -> Result<()> {
        if let Some(PlayOff { holder, games, pieces }) = self.play_off.take() {
            self.champion = Some(holder);
            self.validation_games = games;
            self.validation_pieces = pieces;
        }
        if self.step != 1 && !self.step.is_multiple_of(arena.get(&VALIDATION_EVERY)) {
            return Ok(());
        }
        let judging = contender.judging;
        let challenger = self.validated(arena, &contender, judging)?;
        let holder = match self.champion.take() {
            // A moved slider has changed what counts, so the champion's old result says nothing.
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
        let mut validated = Leader { step: leader.step, individual, judging };
        self.play_round(arena, &mut validated, 0).map(|()| validated)
    }

    /// Adds a round of games to those that `leader` has played. Round 0 is the validation games.
    fn play_round(&mut self, arena: &Arena, leader: &mut Leader, round: u64) -> Result<()> {
        let validation = Stream::Validation.of(arena.run_seed);
        let seed = if round == 0 { validation } else { validation.child(u64::MAX - round) };
        arena.stop.begin("validation games", arena.get(&VALIDATION_GAMES));
        let games = arena.play(&*leader.individual.player, &leader.judging, seed, arena.get(&VALIDATION_GAMES))?;
        self.validation_games += games.len() as u64;
        self.validation_pieces += games.iter().map(|game| game.pieces).sum::<u64>();
        leader.individual.games.extend(games);
        leader.individual.fitness = GameRecord::mean_fitness(&leader.individual.games);
        Ok(())
    }
}

impl RunRecord {
    /// The champion and the newest step's contender, if they have yet to meet in a play-off.
    fn finalists(&self) -> Option<(&Leader, &Leader)> {
        let progress = &self.progress;
        let newest = progress.contender.as_ref().or(progress.leaders.all().last())?;
        let holder = progress.champion.as_ref().filter(|_| progress.play_off.is_none())?;
        (holder.step != newest.step).then_some((holder, newest))
    }

    pub(super) fn awaits_play_off(&self) -> bool {
        self.finalists().is_some()
    }

    /// Whether the newest leader has had no validation at all, as after a kill.
    pub(super) fn overlooks_newest_leader(&self) -> bool {
        let every = self.experiment.settings.get(&VALIDATION_EVERY);
        self.awaits_play_off() && !self.progress.step.is_multiple_of(every)
    }

    /// The champion is the best of many tries at a few games, so it may just be lucky. While the result is close,
    /// both play more. If this is stopped, nothing has changed.
    pub(super) fn hold_play_off(&mut self, stop: &Stop) -> Result<()> {
        let Some((before, newest)) = self.finalists() else { return Ok(()) };
        let settings = self.experiment.settings_at(self.progress.step);
        let arena = self.arena(self.progress.step, &settings, stop);
        let mut progress = self.progress.clone();
        let mut challenger = progress.validated(&arena, newest, newest.judging)?;
        let mut holder = if before.judging == newest.judging {
            before.clone()
        } else {
            progress.validated(&arena, before, newest.judging)?
        };
        let budget = self.progress.validation_pieces + progress.pieces / TRAINING_PER_PLAY_OFF;
        for round in 1..MOST_ROUNDS {
            let games = &challenger.individual.games;
            if games.len() >= MOST_GAMES
                || progress.validation_pieces > budget
                || is_decided(games, &holder.individual.games)
            {
                break;
            }
            progress.play_round(&arena, &mut challenger, round)?;
            progress.play_round(&arena, &mut holder, round)?;
        }
        progress.champion = Some(progress.winner(self, &arena, [challenger, holder], MOST_GAMES as u64)?);
        let games = self.progress.validation_games;
        let pieces = self.progress.validation_pieces;
        progress.play_off = Some(PlayOff { holder: before.clone(), games, pieces });

        self.progress = progress;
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
