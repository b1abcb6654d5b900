//! How well a player meets a challenge's goal, on games that no run has trained on.

use rayon::prelude::*;

use super::{
    Evaluation,
    statistics::{Estimate, interval_of_share},
};
use crate::{
    base::{
        Error, Result, Seed, Stop,
        names::listed,
        numbers::{count, measure},
    },
    game::{Cap, Duel, Rules},
    lab::run::{Challenge, Goal, Skill},
    player::{PLAYERS, Player, SavedPlayer},
};

/// The games of a rating, in each world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Exam {
    pub games: u64,
    pub seed: Seed,
}

impl Exam {
    /// The same for everyone, so that a class can be ranked.
    pub const VERDICT: Self = Self { games: 200, seed: Seed(0) };
    /// Other games, so that watching the progress gives away nothing of the verdict's.
    pub const PROGRESS: Self = Self { games: 30, seed: Seed(u64::MAX) };
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rating {
    pub result: f64,
    /// 95%. A count of weights has none.
    pub interval: Option<(f64, f64)>,
    /// A game, in its worst world.
    pub lines: f64,
    pub stars: usize,
}

impl Challenge {
    pub fn rate(&self, player: &dyn Player, exam: Exam, stop: &Stop) -> Result<Rating> {
        let sign = self.goal.measure.sign();
        let each =
            self.worlds.iter().map(|rules| self.goal.rate(player, rules, exam, stop)).collect::<Result<Vec<_>>>()?;
        let lines = each.iter().map(|rating| rating.lines).fold(f64::INFINITY, f64::min);
        let worst = each.into_iter().min_by(|a, b| (sign * a.result).total_cmp(&(sign * b.result)));
        let worst = worst.ok_or_else(|| Error::input("the challenge has no world"))?;
        let earned =
            self.goal.stars.iter().filter(|star| sign * worst.result >= sign * **star && lines >= self.goal.lines);
        Ok(Rating { lines, stars: earned.count(), ..worst })
    }

    /// What its figures count, as it follows one.
    pub fn unit(&self) -> String {
        let unit = match self.goal.measure {
            Skill::Lines => "lines a game".into(),
            Skill::ShareOfFours => "of lines in fours".into(),
            Skill::ShareOnTheRight => "of the stack on the right".into(),
            Skill::Weights => "weights".into(),
            Skill::ShareOfWins => {
                format!("of duels won against {}", self.goal.against.as_deref().unwrap_or("its rival"))
            }
        };
        if self.worlds.len() > 1 { unit + " in its worst world" } else { unit }
    }

    pub fn figure(&self, result: f64) -> String {
        if self.goal.measure.is_share() { format!("{} %", measure(100.0 * result)) } else { measure(result) }
    }

    /// "131 lines a game (95%: 125 to 137)".
    pub fn result_in_words(&self, rating: &Rating) -> String {
        let interval =
            rating.interval.map(|(low, high)| format!(" (95%: {} to {})", self.figure(low), self.figure(high)));
        let lines = (self.goal.lines > 0.0).then(|| format!(", and {} lines a game", measure(rating.lines)));
        format!(
            "{} {}{}{}",
            self.figure(rating.result),
            self.unit(),
            interval.unwrap_or_default(),
            lines.unwrap_or_default()
        )
    }

    /// Why it has no stars, whatever its result.
    pub fn shortfall(&self, rating: &Rating) -> Option<String> {
        (rating.lines < self.goal.lines).then(|| format!("any star takes {} lines a game", measure(self.goal.lines)))
    }

    /// "★★☆".
    pub fn stars_in_signs(&self, stars: usize) -> String {
        "★".repeat(stars) + &"☆".repeat(self.goal.stars.len().saturating_sub(stars))
    }

    pub fn verdict_in_words(&self, rating: &Rating, exam: Exam) -> String {
        let shortfall = self.shortfall(rating).map(|why| format!(" But {why}.")).unwrap_or_default();
        format!(
            "{} {}, in {} fresh games.{shortfall}",
            self.stars_in_signs(rating.stars),
            self.result_in_words(rating),
            count(exam.games)
        )
    }

    pub fn exam_in_words(&self, exam: Exam) -> String {
        let worlds: Vec<&str> = self.worlds.iter().map(|rules| &*rules.name).collect();
        let cap = self.goal.against.is_none().then(|| format!(" of at most {} pieces", count(self.goal.max_pieces)));
        format!(
            "the same {} fresh games{}, under the rules {}",
            count(exam.games),
            cap.unwrap_or_default(),
            listed(&worlds, "and")
        )
    }
}

impl Goal {
    fn rate(&self, player: &dyn Player, rules: &Rules, exam: Exam, stop: &Stop) -> Result<Rating> {
        player.check(rules)?;
        let series = Evaluation::games(rules, Cap::pieces(self.max_pieces.min(100_000)), exam.seed, stop);
        let mean_lines = |lines: u64| lines as f64 / exam.games as f64;
        if let Some(rival) = &self.against {
            rules.duelling()?;
            let rival = SavedPlayer::parse(&PLAYERS.built_in(rival)?)?.player;
            rival.check(rules)?;
            let duels = series.duels(player, &[&*rival], exam.games);
            stop.check()?;
            let (points, lines) =
                (Duel::points(&duels), mean_lines(duels.iter().map(|it| it.games[0].tally.lines).sum()));
            let interval = Some(interval_of_share(points.round() as u64, exam.games));
            return Ok(Rating { result: points / exam.games as f64, interval, lines, stars: 0 });
        }
        let mut tallies: Vec<_> =
            series.numbers(exam.games).map(|number| (number, series.play(player, number).tally)).collect();
        stop.check()?;
        tallies.sort_by_key(|(number, _)| *number);
        let lines = mean_lines(tallies.iter().map(|(_, tally)| tally.lines).sum());
        let parts = tallies.iter().map(|(_, tally)| match self.measure {
            Skill::ShareOfFours => (4.0 * tally.fours as f64, tally.lines as f64),
            Skill::ShareOnTheRight => {
                ((tally.height_sum as f64 + tally.lean_sum as f64) / 2.0, tally.height_sum as f64)
            }
            _ => (tally.lines as f64, 1.0),
        });
        let (result, interval) = match self.measure {
            Skill::Weights => (player.genes().len() as f64, None),
            skill => ratio(parts.collect(), if skill.is_share() { 1.0 } else { f64::INFINITY }),
        };
        Ok(Rating { result, interval, lines, stars: 0 })
    }
}

/// The sum of the parts over that of the wholes, with an interval by the delta method.
fn ratio(games: Vec<(f64, f64)>, most: f64) -> (f64, Option<(f64, f64)>) {
    let whole: f64 = games.iter().map(|game| game.1).sum();
    if whole == 0.0 {
        return (0.0, None);
    }
    let ratio = games.iter().map(|game| game.0).sum::<f64>() / whole;
    let linear: Vec<f64> =
        games.iter().map(|(part, own)| ratio + (part - ratio * own) * games.len() as f64 / whole).collect();
    (ratio, Estimate::of(&linear).interval(1).map(|(low, high)| (low.max(0.0), high.min(most))))
}
