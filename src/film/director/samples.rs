//! How a run's players do in fresh games: the figures for captions, and games to show. No game is given out twice.

use std::{collections::HashMap, sync::Arc};

use rayon::prelude::*;

use super::effort::effort;
use crate::{
    base::{
        Result, Seed, Stop,
        numbers::{count, measure},
    },
    film::script::run_name,
    game::{Cap, Duel, DuelResult, Game, Rules, Status},
    lab::{
        Evaluation, Measure, RunRecord, find_player,
        statistics::{Estimate, interval_of_share},
    },
    learn::Stream,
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
/// Players of more effort than this are spared the games that a story can do without.
const LIGHT_EFFORT: u64 = 20;
/// A light champion's best moment is sought in this many games.
const GAMES_SEARCHED: usize = 12;
/// The winner of a race plays on for at least this many pieces, so that it is alive when the shot ends.
const CLEAR_LEAD: u64 = 8;

/// One player in the games that all play.
pub(super) struct SampleGames {
    pub player: Arc<dyn Player>,
    /// Those of the games, which all share.
    pub rules: Rules,
    /// Whether those are the rules that it was trained under.
    pub has_own_rules: bool,
    games: Vec<Game>,
    results: Vec<f64>,
}

/// The best clear in some games.
pub(super) struct Highlight {
    /// As it ended.
    pub game: Game,
    pub piece: u64,
    /// Whether the stack keeps to the lower half of the well around then.
    pub is_low: bool,
}

/// Between two players.
pub(super) struct Duels(Vec<(Seed, Duel)>);

impl Duels {
    pub fn count(&self) -> u64 {
        self.0.len() as u64
    }

    pub fn won_by(&self, side: usize) -> u64 {
        self.0.iter().filter(|(_, duel)| duel.result() == Some(DuelResult::WonBy(side))).count() as u64
    }

    /// The side that wins most, beyond chance.
    pub fn clear_winner(&self) -> Option<usize> {
        (0..2).find(|side| interval_of_share(self.won_by(*side), self.count()).0 > 0.5)
    }
}

impl SampleGames {
    pub fn mean(&self) -> f64 {
        Estimate::of(&self.results).mean
    }

    pub fn mean_lines(&self) -> f64 {
        self.games.iter().map(|game| game.tally.lines).sum::<u64>() as f64 / self.games.len() as f64
    }

    /// The piece up to which a finished game is good play, which is well before a loss.
    pub fn worth_watching(game: &Game) -> u64 {
        if game.status == Status::Playing { game.tally.pieces } else { game.tally.pieces * 3 / 4 }
    }

    /// The best clear of one of its games, with its merit.
    fn highlight(&self, finished: &Game, stop: &Stop) -> Result<Option<(u64, Highlight)>> {
        /// The pieces on each side of a clear that a shot of it needs.
        const AROUND: usize = 4;
        const AFTER: u64 = 16;
        let mut game = Game::new(&self.rules, finished.seed());
        let mut thinker = self.player.thinker(&self.rules);
        // For each piece, the stack's height before it and the lines that it clears.
        let mut pieces: Vec<(usize, u64)> = Vec::new();
        while game.status == Status::Playing && game.tally.pieces + AFTER < Self::worth_watching(finished) {
            stop.check()?;
            let before = game;
            game.play(&self.rules, thinker.best(&game).choice);
            pieces.extend(
                (game.tally.pieces > before.tally.pieces)
                    .then(|| (before.well.top(), game.tally.lines - before.tally.lines)),
            );
        }
        let clears = pieces.windows(2 * AROUND + 1).zip(AROUND as u64..).filter(|(around, _)| around[AROUND].1 > 0);
        let rated = clears.map(|(around, piece)| {
            let is_low = around.iter().all(|(top, _)| 2 * top <= self.rules.height.into());
            (2 * around[AROUND].1 + 3 * u64::from(is_low), Highlight { game: *finished, piece, is_low })
        });
        Ok(rated.max_by_key(|(merit, _)| *merit))
    }
}

/// Has players play the same games under the same rules, so that any two figures in a film can be compared. They are
/// the games that `eval` plays with the film's seed.
pub(super) struct Sampler {
    pub measure: Measure,
    /// The champion's [`effort`].
    pub effort: u64,
    pub champion: SavedPlayer,
    pub rules: Rules,
    /// Whether the film is given those rules, in place of each player's own.
    is_imposed: bool,
    run: String,
    seed: Seed,
    games: u64,
    cap: u64,
    found: HashMap<String, SavedPlayer>,
    played: HashMap<String, Arc<SampleGames>>,
    /// The seeds of the games that have been given out.
    taken: Vec<Seed>,
}

impl Sampler {
    /// The games are under `rules`, or else the champion's. A player places no more pieces than the run did, and
    /// fewer the more work its moves are.
    pub fn new(record: &RunRecord, rules: Option<Rules>, seed: Seed, stop: &Stop) -> Result<Self> {
        let champion = record.player(champion(record)?, "Champion");
        let is_imposed = rules.is_some();
        let rules = rules.unwrap_or_else(|| champion.rules.clone());
        champion.player.check(&rules)?;
        let effort = effort(&*champion.player, &rules);
        let pieces = (MOST_PIECES / effort).min(record.progress.pieces).max(FEWEST_PIECES);
        let cap = (pieces / FEWEST_GAMES / 100 * 100).min(LONGEST_CAP);
        let pilot = Evaluation::games(&rules, Cap::pieces(cap), seed, stop);
        let length = |number| pilot.play(&*champion.player, number).tally.pieces;
        let usual_length = (0..PILOT_GAMES).into_par_iter().map(length).sum::<u64>() / PILOT_GAMES;
        stop.check()?;
        Ok(Self {
            measure: Measure::usual(&rules),
            effort,
            run: run_name(record)?,
            found: HashMap::from([(CHAMPION.into(), champion.clone())]),
            champion,
            rules,
            is_imposed,
            seed,
            games: (pieces / usual_length.max(1) / 10 * 10).clamp(FEWEST_GAMES, MOST_GAMES),
            cap,
            played: HashMap::new(),
            taken: Vec::new(),
        })
    }

    pub fn is_light(&self) -> bool {
        self.effort <= LIGHT_EFFORT
    }

    /// `who` is as in a shot.
    pub fn player(&mut self, who: &str) -> Result<SavedPlayer> {
        if !self.found.contains_key(who) {
            self.found.insert(who.into(), find_player(&of_run(&self.run, who))?);
        }
        Ok(self.found[who].clone())
    }

    pub fn of(&mut self, who: &str, stop: &Stop) -> Result<Arc<SampleGames>> {
        if !self.played.contains_key(who) {
            let saved = self.player(who)?;
            let rules = self.rules.clone();
            saved.player.check(&rules)?;
            let series = Evaluation::games(&rules, Cap::pieces(self.cap), self.seed, stop);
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

    pub fn duels(&self, players: [&SampleGames; 2], stop: &Stop) -> Result<Duels> {
        let series = Evaluation::games(&self.rules, Cap::NONE, self.seed, stop);
        // Two play in each.
        let duels = series.duels(&*players[0].player, &[&*players[1].player], (self.games / 2).max(FEWEST_GAMES));
        stop.check().map(|()| Duels((0..).map(|number| series.seed.child(number)).zip(duels).collect()))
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

    /// "0.4 → 237 lines", and "200 new games".
    pub fn figures(&self, players: &[&SampleGames]) -> (String, String) {
        let rounded =
            |mean: f64| if mean < 10.0 { measure((mean * 10.0).round() / 10.0) } else { count(mean.round() as u64) };
        let means: Vec<String> = players.iter().map(|player| rounded(player.mean())).collect();
        let unit = match self.measure {
            Measure::OverflowRows => "rows lost",
            Measure::Score => "points",
            _ => "lines",
        };
        let was_cut = players.iter().flat_map(|player| &player.games).any(|game| game.status == Status::Playing);
        let cap = if was_cut { format!(" of at most {} pieces", count(self.cap)) } else { String::new() };
        (format!("{} {unit}", means.join(" → ")), format!("{} new games{cap}", self.games))
    }
}

/// Games to show.
impl Sampler {
    /// Whether this game has not been given out before.
    pub fn take_seed(&mut self, seed: Seed) -> bool {
        let is_new = !self.taken.contains(&seed);
        self.taken.push(seed);
        is_new
    }

    /// That of a game that counts in no figure.
    pub fn new_seed(&mut self) -> Seed {
        let seed = Stream::Watching.of(self.seed).child(self.taken.len() as u64);
        self.taken.push(seed);
        seed
    }

    /// The first pieces of such a game, under the player's own rules unless the film is given others.
    pub fn new_game(&mut self, who: &str, stop: &Stop) -> Result<Game> {
        let (saved, seed) = (self.player(who)?, self.new_seed());
        let rules = if self.is_imposed { &self.rules } else { &saved.rules };
        let mut game = Game::new(rules, seed);
        saved.player.play(rules, &mut game, Cap::pieces(SHORTEST_CAP), stop);
        stop.check().map(|()| game)
    }

    /// Those of its games that are left, from the one of middle length to the longest and then the shorter ones.
    fn left(&self, sample: &SampleGames) -> Vec<Game> {
        let mut games = sample.games.clone();
        games.sort_by_key(|game| game.tally.pieces);
        games.rotate_left(sample.games.len() / 2);
        games.sort_by_key(|game| self.taken.contains(&game.seed()));
        games
    }

    /// A typical game, as it ended.
    pub fn take_game(&mut self, sample: &SampleGames) -> Game {
        let game = self.left(sample)[0];
        self.take_seed(game.seed());
        game
    }

    pub fn take_highlight(&mut self, sample: &SampleGames, stop: &Stop) -> Result<Option<Highlight>> {
        let games = self.left(sample).into_iter().take(if self.is_light() { GAMES_SEARCHED } else { 1 });
        let found = games.filter_map(|game| sample.highlight(&game, stop).transpose()).collect::<Result<Vec<_>>>()?;
        let best = found.into_iter().max_by_key(|(merit, _)| *merit).map(|(_, highlight)| highlight);
        Ok(best.inspect(|best| _ = self.take_seed(best.game.seed())))
    }

    /// The side that is better beyond chance, a typical game of those that it wins, and the piece that decides that.
    pub fn take_race(&mut self, players: [&SampleGames; 2]) -> Option<(usize, Seed, u64)> {
        let winner = (0..2).find(|side| self.is_gain(players[1 - side], players[*side]))?;
        let [won, lost] = [winner, 1 - winner].map(|side| players[side]);
        let is_decided = |number: &usize| match self.measure.lower_is_better() {
            true => won.results[*number] < lost.results[*number],
            false => {
                lost.games[*number].status == Status::Lost
                    && won.games[*number].tally.pieces >= lost.games[*number].tally.pieces + CLEAR_LEAD
            }
        };
        let decided = (0..lost.games.len()).filter(is_decided).map(|number| &lost.games[number]);
        let (to, seed) = self.take_middle(decided.map(|game| (game.tally.pieces, game.seed())).collect())?;
        Some((winner, seed, to))
    }

    /// The side that is better beyond chance, and a duel of typical length that it wins.
    pub fn take_duel(&mut self, duels: &Duels) -> Option<(usize, Seed)> {
        let winner = duels.clear_winner()?;
        let won = duels.0.iter().filter(|(_, duel)| duel.result() == Some(DuelResult::WonBy(winner)));
        Some((winner, self.take_middle(won.map(|(seed, duel)| (duel.now, *seed)).collect())?.1))
    }

    /// Of games with their lengths, the middle one of those that are left.
    fn take_middle(&mut self, mut games: Vec<(u64, Seed)>) -> Option<(u64, Seed)> {
        games.retain(|(_, seed)| !self.taken.contains(seed));
        games.sort_by_key(|(length, _)| *length);
        games.get(games.len() / 2).copied().inspect(|(_, seed)| _ = self.take_seed(*seed))
    }
}
