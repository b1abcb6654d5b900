//! How a run's players do in fresh games: the figures for captions, and a typical game of each.

use std::{collections::HashMap, sync::Arc};

use rayon::prelude::*;

use super::effort::effort;
use crate::{
    base::{
        Result, Seed, Stop,
        numbers::{count, measure},
    },
    film::script::run_name,
    game::{Cap, Duel, Game, Rules, Status},
    lab::{Measure, RunRecord, find_player, statistics::Estimate},
    learn::{Games, Stream},
    player::{Player, SavedPlayer},
    view::shot::{CHAMPION, champion, of_run},
};

/// The most pieces that a player of effort 1 places for its figure, and the fewest that any may.
const MOST_PIECES: u64 = 200_000;
const FEWEST_PIECES: u64 = FEWEST_GAMES * SHORTEST_CAP;
const FEWEST_GAMES: u64 = 20;
const MOST_GAMES: u64 = 200;
/// Games are cut off at a number of pieces between these.
const SHORTEST_CAP: u64 = 200;
const LONGEST_CAP: u64 = 2_000;
/// The champion first plays this many games, to find how long a game lasts.
const PILOT_GAMES: u64 = 4;

/// One player in the games that all play.
pub(super) struct SampleGames {
    pub player: Arc<dyn Player>,
    /// Those of the games, which all share.
    pub rules: Rules,
    /// Whether those are the rules that it was trained under.
    pub has_own_rules: bool,
    games: Vec<Game>,
    pub results: Vec<f64>,
}

impl SampleGames {
    pub fn mean(&self) -> f64 {
        Estimate::of(&self.results).mean
    }

    /// The game whose result is the median.
    pub fn typical(&self) -> &Game {
        let mut order: Vec<usize> = (0..self.games.len()).collect();
        order.sort_by(|&a, &b| self.results[a].total_cmp(&self.results[b]));
        &self.games[order[order.len() / 2]]
    }

    /// In its typical game, the piece that first clears as many lines as any does, once the well has filled a little.
    pub fn best_clear(&self, stop: &Stop) -> Result<Option<u64>> {
        let typical = self.typical();
        let mut game = Game::new(&self.rules, typical.seed());
        let mut thinker = self.player.thinker(&self.rules);
        let mut best = None;
        // Well before its end, so that the shot is not of its death.
        while game.status == Status::Playing && game.tally.pieces < typical.tally.pieces * 3 / 4 {
            stop.check()?;
            let before = game.tally;
            game.play(&self.rules, thinker.best(&game).choice);
            let merit = (before.pieces >= 16, game.tally.lines - before.lines);
            if merit.1 > 0 && best.is_none_or(|(most, _)| merit > most) {
                best = Some((merit, before.pieces));
            }
        }
        Ok(best.map(|(_, piece)| piece))
    }
}

/// Has players play the same games under the same rules, so that any two figures in a film can be compared.
pub(super) struct Sampler {
    pub measure: Measure,
    /// The champion's [`effort`].
    pub effort: u64,
    run: String,
    champion: SavedPlayer,
    rules: Rules,
    seed: Seed,
    games: u64,
    cap: u64,
    played: HashMap<String, Arc<SampleGames>>,
}

impl Sampler {
    /// The games are under `rules`, or else the champion's. A player places no more pieces than the run did, and
    /// fewer the more work its moves are.
    pub fn new(record: &RunRecord, rules: Option<Rules>, seed: Seed, stop: &Stop) -> Result<Self> {
        let champion = record.player(champion(record)?, "Champion");
        let rules = rules.unwrap_or_else(|| champion.rules.clone());
        champion.player.check(&rules)?;
        let effort = effort(&*champion.player, &rules);
        let pieces = (MOST_PIECES / effort).min(record.progress.pieces).max(FEWEST_PIECES);
        let cap = (pieces / FEWEST_GAMES / 100 * 100).min(LONGEST_CAP);
        let seed = Stream::Watching.of(seed);
        let pilot = Games { rules: &rules, cap: Cap::pieces(cap), seed, stop };
        let length = |number| pilot.play(&*champion.player, number).tally.pieces;
        let usual_length = (0..PILOT_GAMES).into_par_iter().map(length).sum::<u64>() / PILOT_GAMES;
        stop.check()?;
        Ok(Self {
            measure: Measure::usual(&rules),
            effort,
            run: run_name(record)?,
            champion,
            rules,
            seed,
            games: (pieces / usual_length.max(1) / 10 * 10).clamp(FEWEST_GAMES, MOST_GAMES),
            cap,
            played: HashMap::new(),
        })
    }

    /// `who` is as in a shot.
    pub fn of(&mut self, who: &str, stop: &Stop) -> Result<Arc<SampleGames>> {
        if !self.played.contains_key(who) {
            let saved = if who == CHAMPION { self.champion.clone() } else { find_player(&of_run(&self.run, who))? };
            let rules = self.rules.clone();
            saved.player.check(&rules)?;
            let series = Games { rules: &rules, cap: Cap::pieces(self.cap), seed: self.seed, stop };
            let games: Vec<Game> =
                (0..self.games).into_par_iter().map(|number| series.play(&*saved.player, number)).collect();
            stop.check()?;
            let results = games.iter().map(|game| self.measure.fitness().of(game)).collect();
            let has_own_rules = saved.rules == rules;
            let sample = SampleGames { player: saved.player, rules, has_own_rules, games, results };
            self.played.insert(who.into(), sample.into());
        }
        Ok(self.played[who].clone())
    }

    /// Duels between two, and the seed of a typical one: of those that the usual winner won, the one of middle length.
    pub fn duels(&self, players: [&SampleGames; 2], stop: &Stop) -> Result<(Vec<Duel>, Seed)> {
        let series = Games { rules: &self.rules, cap: Cap::NONE, seed: self.seed, stop };
        // Two play in each.
        let duels = series.duels(&*players[0].player, &[&*players[1].player], (self.games / 2).max(FEWEST_GAMES));
        stop.check()?;
        let alike = |one: &Duel| duels.iter().filter(|other| other.result() == one.result()).count();
        let usual = duels.iter().max_by_key(|duel| alike(duel)).and_then(Duel::result);
        let mut numbers: Vec<usize> = (0..duels.len()).filter(|&number| duels[number].result() == usual).collect();
        numbers.sort_by_key(|&number| duels[number].now);
        let seed = series.seed.child(numbers[numbers.len() / 2] as u64);
        Ok((duels, seed))
    }

    /// Whether `after` is better, beyond chance.
    pub fn is_gain(&self, before: &SampleGames, after: &SampleGames) -> bool {
        let gaps: Vec<f64> = after.results.iter().zip(&before.results).map(|(after, before)| after - before).collect();
        let gap = Estimate::of(&gaps);
        gap.is_real(1) && (gap.mean < 0.0) == self.measure.lower_is_better()
    }

    /// Whether either is better than the other, beyond chance.
    pub fn differ(&self, one: &SampleGames, other: &SampleGames) -> bool {
        self.is_gain(one, other) || self.is_gain(other, one)
    }

    /// "0.4 → 237 lines", and "on average, in 200 new games".
    pub fn figures(&self, players: &[&SampleGames]) -> (String, String) {
        let rounded =
            |mean: f64| if mean < 10.0 { measure((mean * 10.0).round() / 10.0) } else { count(mean.round() as u64) };
        let means: Vec<String> = players.iter().map(|player| rounded(player.mean())).collect();
        let unit = if self.measure.lower_is_better() { "rows lost" } else { "lines" };
        let was_cut = players.iter().flat_map(|player| &player.games).any(|game| game.status == Status::Playing);
        let cap = if was_cut { format!(" of at most {} pieces", count(self.cap)) } else { String::new() };
        (format!("{} {unit}", means.join(" → ")), format!("on average, in {} new games{cap}", self.games))
    }
}
