//! Measuring one player.

use rayon::prelude::*;

use super::{
    comparison::Measure,
    statistics::{Estimate, interval_between_events},
};
use crate::{
    base::{Seed, Stop, maths, numbers::count},
    game::{Cap, Game, Overflow, Rules},
    learn::{CutOffs, Games, Stream},
    player::Player,
};

/// A budget in pieces is cut into shares of at least this many, whatever the threads.
const SMALLEST_SHARE: u64 = 250_000;
const MOST_SHARES: u64 = 256;
/// A game starts in an empty well, where it cannot be lost. This opening is taken to last for this many pieces
/// for each cell of the well, which is enough tetrominoes to fill it twenty times.
const OPENING_PIECES_PER_CELL: u64 = 5;
/// The openings of games that were cut off add lines but no losses. They may be this share of all the play.
const MOST_IN_OPENINGS: f64 = 0.05;

/// Totals over games. They are whole numbers, so the order of adding cannot change them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Evaluation {
    pub games: u64,
    /// Games that ended before the cap.
    pub lost: u64,
    pub pieces: u64,
    pub lines: u64,
    pub score: u64,
    pub fours: u64,
    pub spins: u64,
    pub spin_lines: u64,
    pub discarded: u64,
    pub cut_offs: CutOffs,
    /// Games that got to [`Self::KILL_SCREEN`] lines.
    pub reached_kill_screen: u64,
    lines_squared: i128,
    score_squared: i128,
    /// Games that could have been lost, and were not.
    survived: u64,
    /// The pieces placed in the openings of the games that were not lost.
    opening_pieces: u64,
}

/// The mean lines of a game that is played until it is lost, and its 95% interval.
#[derive(Clone, Copy, Debug)]
pub struct LinesPerLoss {
    /// An error says why the games do not tell.
    pub estimate: Result<f64, NoEstimate>,
    pub low: f64,
    pub high: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum NoEstimate {
    #[error("no game was lost")]
    NoLoss,
    #[error("games were cut off too soon after their safe start in an empty well; let each run for {} pieces", count(*.0))]
    CutShort(u64),
}

impl Evaluation {
    /// From level 18 of the NES game, pieces fall a row every frame after this many lines.
    pub const KILL_SCREEN: u64 = 230;

    /// No training run ever plays these games, whatever its seed.
    pub fn games<'a>(rules: &'a Rules, cap: Cap, seed: Seed, stop: &'a Stop) -> Games<'a> {
        Games { rules, cap, seed: Stream::Evaluation.of(seed), stop }
    }

    /// Plays `count` games, and shows each to `finished`. After a stop, those under way count as cut off: to
    /// leave them out would favour short games.
    pub fn of_games(player: &dyn Player, games: Games, count: u64, finished: impl Fn(&Game) + Sync) -> Self {
        let played = games.numbers(count).map(|number| games.play(player, number)).inspect(&finished);
        played.map(|game| Self::of(&game, games)).reduce(Self::default, Self::plus)
    }

    /// Plays game after game until `budget` pieces are placed or, with no budget, until it is stopped.
    pub fn of_budget(player: &dyn Player, games: Games, budget: Option<u64>, finished: impl Fn(&Game) + Sync) -> Self {
        let threads = rayon::current_num_threads() as u64;
        let shares = budget.map_or(threads, |pieces| (pieces / SMALLEST_SHARE).clamp(1, MOST_SHARES));
        let budget = budget.unwrap_or(u64::MAX);
        let spend = |share: u64| {
            let pieces = budget / shares + u64::from(share < budget % shares);
            let mut total = Self::default();
            // Under some rules a game can be lost before its first piece, so games count against the budget too.
            while total.pieces.max(total.games) < pieces && !games.stop.requested() && player.fault().is_ok() {
                let cap = Cap::pieces(games.cap.pieces.min(pieces - total.pieces));
                let games = Games { cap, seed: games.seed.child(share), ..games };
                let game = games.play(player, total.games);
                finished(&game);
                total = total.plus(Self::of(&game, games));
            }
            total
        };
        games.numbers(shares).map(spend).reduce(Self::default, Self::plus)
    }

    pub(super) fn of(game: &Game, games: Games) -> Self {
        let tally = game.tally;
        let lost = games.cap.lost(game);
        Self {
            games: 1,
            lost: lost.into(),
            pieces: tally.pieces,
            lines: tally.lines,
            score: tally.score,
            fours: tally.fours,
            spins: tally.spins,
            spin_lines: tally.spin_lines,
            discarded: tally.discarded,
            cut_offs: CutOffs::of(game, games.cap),
            reached_kill_screen: (tally.lines >= Self::KILL_SCREEN).into(),
            lines_squared: i128::from(tally.lines).pow(2),
            score_squared: i128::from(tally.score).pow(2),
            survived: (!lost && games.rules.overflow != Overflow::Discard).into(),
            opening_pieces: if lost { 0 } else { tally.pieces.min(opening(games.rules)) },
        }
    }

    pub(super) fn plus(self, other: Self) -> Self {
        Self {
            games: self.games + other.games,
            lost: self.lost + other.lost,
            pieces: self.pieces + other.pieces,
            lines: self.lines + other.lines,
            score: self.score + other.score,
            fours: self.fours + other.fours,
            spins: self.spins + other.spins,
            spin_lines: self.spin_lines + other.spin_lines,
            discarded: self.discarded + other.discarded,
            cut_offs: self.cut_offs + other.cut_offs,
            reached_kill_screen: self.reached_kill_screen + other.reached_kill_screen,
            lines_squared: self.lines_squared + other.lines_squared,
            score_squared: self.score_squared + other.score_squared,
            survived: self.survived + other.survived,
            opening_pieces: self.opening_pieces + other.opening_pieces,
        }
    }

    pub fn share_survived(&self) -> f64 {
        self.survived as f64 / self.games.max(1) as f64
    }

    pub fn mean_lines(&self) -> f64 {
        self.lines as f64 / self.games.max(1) as f64
    }

    pub fn mean_score(&self) -> f64 {
        self.score as f64 / self.games.max(1) as f64
    }

    /// The 95% interval of [`Self::mean_lines`].
    pub fn mean_lines_interval(&self) -> (f64, f64) {
        self.interval(self.lines, self.lines_squared, 1.0)
    }

    /// The 95% interval of [`Self::mean_score`].
    pub fn mean_score_interval(&self, rules: &Rules) -> (f64, f64) {
        let (low, high) = self.interval(self.score, self.score_squared, Measure::Score.unit(rules));
        (low, high.min(rules.timing.most_points.map_or(f64::INFINITY, |most| most as f64)))
    }

    /// One game shows no spread, so it is taken to be exponential, as game lengths nearly are.
    fn interval(&self, sum: u64, squares: i128, unit: f64) -> (f64, f64) {
        let results = Estimate::of_sums(sum.into(), squares, self.games);
        let exponential = (results.mean / -maths::ln(0.025), results.mean.max(unit) / -maths::ln(0.975));
        results.never_negative(unit, self.share_survived()).interval(1).unwrap_or(exponential)
    }

    /// Once past its opening, a game is as likely to be lost at one time as at another. Lines over losses is
    /// then the mean of whole games, but for the openings of the games that were cut off.
    pub fn lines_per_loss(&self, rules: &Rules) -> LinesPerLoss {
        let (mean_low, mean_high) = self.mean_lines_interval();
        let cut_off = self.games - self.lost;
        if cut_off == 0 && self.lost > 0 {
            return LinesPerLoss { estimate: Ok(self.mean_lines()), low: mean_low, high: Some(mean_high) };
        }
        // Any stretch of play has one opening more than it has losses, so only the further ones flatter.
        let further = 1.0 - 1.0 / cut_off.max(1) as f64;
        let in_openings = further * self.opening_pieces as f64 / self.pieces.max(1) as f64;
        if in_openings > MOST_IN_OPENINGS {
            let enough = (opening(rules) as f64 / MOST_IN_OPENINGS).round() as u64;
            let reason = if self.lost == 0 { NoEstimate::NoLoss } else { NoEstimate::CutShort(enough) };
            // Cutting games off can only lower their mean.
            return LinesPerLoss { estimate: Err(reason), low: mean_low, high: None };
        }
        let (low, high) = interval_between_events(self.lines as f64, self.lost);
        let low = low * (1.0 - in_openings);
        let Some(high) = high else { return LinesPerLoss { estimate: Err(NoEstimate::NoLoss), low, high } };
        // Results can vary more than a steady rate of loss explains, as when most games clear nothing.
        let games_per_loss = self.games as f64 / self.lost as f64;
        LinesPerLoss {
            estimate: Ok(self.lines as f64 / self.lost as f64),
            low: low.min(mean_low * games_per_loss),
            high: Some(high.max(mean_high * games_per_loss)),
        }
    }
}

fn opening(rules: &Rules) -> u64 {
    OPENING_PIECES_PER_CELL * u64::from(rules.width) * u64::from(rules.height)
}
