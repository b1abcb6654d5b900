use clap::Args;
use serde_json::json;

use super::{
    eval::add_lines_per_loss,
    options::{GamesOptions, RulesOptions},
    output::{check_bots, interruption, print, progress_bar, table, tell},
};
use crate::{
    base::{
        Error, Result, Seed,
        names::{self, Choice},
        numbers::count,
    },
    game::{Cap, Rules},
    lab::{
        Comparison, Evaluation, Measure,
        statistics::{Estimate, pairs},
    },
};

/// With more players than this, the table alone says who beats whom.
const MOST_TOLD_IN_PAIRS: usize = 4;

#[derive(Args)]
pub struct Compare {
    /// Built-in players, files, run folders, FOLDER@STEP:RANK or tbp:COMMAND. Give --rules if they were trained under different ones
    #[arg(required = true, num_args = 2..=64, value_name = "PLAYER")]
    players: Vec<String>,
    #[command(flatten)]
    rules: RulesOptions,
    #[command(flatten)]
    games: GamesOptions,
    /// lines, score, pieces or overflow_rows [default: lines, score under NES rules, or overflow_rows where rows are thrown away]
    #[arg(long, value_name = "MEASURE", value_parser = Measure::named)]
    by: Option<Measure>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Compare {
    pub fn run(self) -> Result<()> {
        let (players, mut rules) = self.rules.players(&self.players)?;
        let (games, cap, seed) = self.games.plan(&mut rules)?;
        let measure = self.by.unwrap_or(Measure::usual(&rules));

        let stop = interruption()?;
        let bar = progress_bar(games * players.len() as u64);
        let players: Vec<_> = players.iter().map(|player| &**player).collect();
        let series = Evaluation::games(&rules, cap, seed, &stop);
        let result = Comparison::play(&players, series, games, measure, || bar.inc(1));
        bar.finish_and_clear();
        let Some(result) = result else {
            tell("stopped before all the players had finished a game");
            return Err(Error::Stopped);
        };
        // Ctrl-C also ends an outside bot, which is no fault of its own.
        if stop.requested() {
            tell("stopped early; the games under way are left out, which favours short games a little");
        } else {
            check_bots(&players)?;
        }
        let compared = Compared { names: &self.players, pairs: pairs(players.len()).count(), result, measure };
        print(if self.json { compared.json(&rules, seed).to_string() } else { compared.text(&rules, cap) })?;
        stop.check()
    }
}

struct Compared<'a> {
    names: &'a [String],
    result: Comparison,
    measure: Measure,
    pairs: usize,
}

impl Compared<'_> {
    /// The players, best first.
    fn ranking(&self) -> Vec<usize> {
        let merit =
            |player: &usize| self.result.mean(*player).mean * if self.measure.lower_is_better() { -1.0 } else { 1.0 };
        let mut ranking: Vec<usize> = (0..self.names.len()).collect();
        ranking.sort_by(|a, b| merit(b).total_cmp(&merit(a)));
        ranking
    }

    /// The ranks after `place` whose players it really beats, as "3, 5-9".
    fn beaten_by(&self, ranking: &[usize], place: usize) -> String {
        let is_beaten = |other: &usize| self.result.difference(ranking[place], ranking[*other]).is_real(self.pairs);
        let beaten: Vec<usize> = (place + 1..ranking.len()).filter(is_beaten).collect();
        let span = |run: &[usize]| match run {
            [first, .., last] => format!("{}-{}", first + 1, last + 1),
            _ => (run[0] + 1).to_string(),
        };
        beaten.chunk_by(|one, next| one + 1 == *next).map(span).collect::<Vec<_>>().join(", ")
    }

    /// Each pair's names, the one ahead first, and its result less the other's.
    fn differences(&self) -> impl Iterator<Item = (&str, &str, Estimate)> {
        pairs(self.names.len()).map(|(one, other)| {
            let gap = self.result.difference(one, other).mean;
            let in_order = gap == 0.0 || (gap < 0.0) == self.measure.lower_is_better();
            let (ahead, behind) = if in_order { (one, other) } else { (other, one) };
            (self.names[ahead].as_str(), self.names[behind].as_str(), self.result.difference(ahead, behind))
        })
    }

    fn json(&self, rules: &Rules, seed: Seed) -> serde_json::Value {
        let ranking = self.ranking();
        let players = self.names.iter().zip(&self.result.players).enumerate().map(|(index, (name, totals))| {
            let mean = self.result.mean(index);
            let mut object = json!({ "name": name, "rank": ranking.iter().position(|it| *it == index).map(|place| place + 1), "mean": mean.mean, "ci95": mean.interval(1), "lost": totals.lost,
                "pieces": totals.pieces, "lines": totals.lines, "score": totals.score,
            });
            add_lines_per_loss(&mut object, totals.lines_per_loss(rules));
            object
        });
        let differences = self.differences().map(|(ahead, behind, difference)| {
            json!({
                "ahead": ahead, "behind": behind, "mean": difference.mean,
                "ci95": difference.interval(self.pairs), "real": difference.is_real(self.pairs),
            })
        });
        json!({
            "rules": rules.name, "seed": seed, "games": self.result.games(), "measure": self.measure,
            "players": players.collect::<Vec<_>>(), "differences": differences.collect::<Vec<_>>(),
        })
    }

    fn text(&self, rules: &Rules, cap: Cap) -> String {
        let games = self.result.games();
        let measure = names::spoken(self.measure.name());
        let heading = ["rank", "player", &format!("mean {measure} (95%)"), "games lost", "really beats ranks"]
            .map(String::from)
            .into();
        let ranking = self.ranking();
        let rows = ranking.iter().enumerate().map(|(place, &index)| {
            let (mean, lost) = (self.result.mean(index).show(1), count(self.result.players[index].lost));
            vec![(place + 1).to_string(), self.names[index].clone(), mean, lost, self.beaten_by(&ranking, place)]
        });
        let title =
            format!("{}, {}x{}; games on the same pieces: {}", rules.name, rules.width, rules.height, count(games));
        let mut lines = vec![title, table(std::iter::once(heading).chain(rows)), String::new()];

        let is_few = self.names.len() <= MOST_TOLD_IN_PAIRS;
        lines.extend((!is_few).then(|| "Any other gap could be chance. --json has every pair.".into()));
        lines.extend(self.differences().filter(|_| is_few).map(|(ahead, behind, difference)| {
            let unit = if self.measure == Measure::Score { "points" } else { &measure };
            let gap = format!("{} {unit} a game", difference.show(self.pairs));
            if games < Estimate::FEWEST_TO_JUDGE {
                format!("{ahead} against {behind}: {gap}. Too few games to tell whether that is real.")
            } else if difference.is_real(self.pairs) {
                format!("{ahead} is better than {behind}: {gap}. The difference is real.")
            } else if difference.mean == 0.0 && difference.variance == 0.0 {
                format!("{ahead} and {behind} had the same {measure} in every game.")
            } else {
                format!("{ahead} against {behind}: {gap}. That could be chance.")
            }
        }));
        if self.result.players.iter().any(|totals| totals.cut_offs.cut_off > 0) {
            let pieces = count(cap.pieces);
            lines.push(format!("Some games were cut off, so this speaks only of the first {pieces} pieces of a game."));
        }
        lines.join("\n")
    }
}
