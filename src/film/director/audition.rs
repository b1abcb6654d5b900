//! How a run's players do in fresh games: the figures for captions, and a typical game of each.

use std::{collections::HashMap, sync::Arc};

use rayon::prelude::*;

use crate::{
    base::{
        Result, Seed, Stop,
        numbers::{count, measure},
    },
    film::cast::of_run,
    game::{Cap, Duel, Game, Rules, Status},
    lab::{Measure, RunRecord, find_player, statistics::Estimate},
    learn::{Games, Stream},
    player::Player,
};

/// One player in the games that all play.
pub(super) struct SampleGames {
    pub player: Arc<dyn Player>,
    pub rules: Rules,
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

pub(super) struct Auditions {
    pub measure: Measure,
    run: String,
    /// In place of each player's own.
    rules: Option<Rules>,
    seed: Seed,
    games: u64,
    cap: u64,
    held: HashMap<String, Arc<SampleGames>>,
}

impl Auditions {
    /// Each gets about as many pieces as the run placed in two seconds, so slow players play fewer and shorter games.
    pub fn new(record: &RunRecord, run: &str, rules: Option<Rules>, seed: Seed) -> Self {
        let progress = &record.progress;
        let speed = (progress.pieces + progress.validation_pieces) as f64 / progress.seconds.max(1e-3);
        let pieces = (2.0 * speed).clamp(1_000.0, 50_000.0) as u64;
        let games = (pieces / 400).clamp(5, 25);
        let measure = Measure::usual(rules.as_ref().unwrap_or(&record.experiment.rules));
        Self {
            measure,
            run: run.into(),
            rules,
            seed,
            games,
            cap: (pieces / games / 100 * 100).min(2_000),
            held: HashMap::new(),
        }
    }

    /// `who` is as in a shot.
    pub fn of(&mut self, who: &str, stop: &Stop) -> Result<Arc<SampleGames>> {
        if !self.held.contains_key(who) {
            let saved = find_player(&of_run(&self.run, who))?;
            let rules = self.rules.clone().unwrap_or(saved.rules);
            saved.player.check(&rules)?;
            let series =
                Games { rules: &rules, cap: Cap::pieces(self.cap), seed: Stream::Watching.of(self.seed), stop };
            let games: Vec<Game> =
                (0..self.games).into_par_iter().map(|number| series.play(&*saved.player, number)).collect();
            stop.check()?;
            let results = games.iter().map(|game| self.measure.fitness().of(game)).collect();
            self.held.insert(who.into(), SampleGames { player: saved.player, rules, games, results }.into());
        }
        Ok(self.held[who].clone())
    }

    /// Duels between two, and the seed of a typical one: of those that the usual winner won, the one of middle length.
    pub fn duels(&self, players: [&SampleGames; 2], stop: &Stop) -> Result<(Vec<Duel>, Seed)> {
        let series = Games { rules: &players[1].rules, cap: Cap::NONE, seed: Stream::Watching.of(self.seed), stop };
        let duels = series.duels(&*players[0].player, &[&*players[1].player], self.games);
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

    /// "0.4 → 237 lines a game", with "in 25 new games".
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
