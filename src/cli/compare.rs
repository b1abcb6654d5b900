use clap::Args;
use serde_json::json;

use super::{
    options::{GamesOptions, RulesOptions},
    output::{print, progress_bar, table},
};
use crate::{
    base::{
        Result, Seed,
        names::{self, Choice},
        numbers::count,
    },
    game::{Cap, Rules},
    lab::{Comparison, Measure, find_player, statistics::Estimate},
};

#[derive(Args)]
pub struct Compare {
    /// Built-in players, files, run folders, FOLDER@STEP or tbp:COMMAND. All play by the first one's rules
    #[arg(required = true, num_args = 2..=64, value_name = "PLAYER")]
    players: Vec<String>,
    #[command(flatten)]
    rules: RulesOptions,
    #[command(flatten)]
    games: GamesOptions,
    /// lines, score, pieces or overflow_rows [default: lines, or overflow_rows where rows are thrown away]
    #[arg(long, value_name = "MEASURE", value_parser = Measure::named)]
    by: Option<Measure>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Compare {
    pub fn run(self) -> Result<()> {
        let first = self.rules.player(&self.players[0])?;
        let (mut rules, mut players) = (first.rules, vec![first.player]);
        for name in &self.players[1..] {
            let player = find_player(name)?.player;
            player.check(&rules).map_err(|error| error.at(format_args!("{name}, under the rules {}", rules.name)))?;
            players.push(player);
        }
        let (games, cap, seed) = self.games.plan(&mut rules)?;
        let measure = self.by.unwrap_or(Measure::usual(&rules));

        let (bar, players) = (progress_bar(games * players.len() as u64), players.iter().map(|player| &**player));
        let players: Vec<_> = players.collect();
        let result = Comparison::play(&players, (&rules, cap, measure), seed, games, || bar.inc(1));
        bar.finish_and_clear();
        players.iter().try_for_each(|player| player.fault())?;
        let outcome = Outcome { names: &self.players, pairs: result.differences().count(), result, measure };
        if self.json { print(outcome.as_json(&rules, seed)) } else { print(outcome.as_text(&rules, cap)) }
    }
}

struct Outcome<'a> {
    names: &'a [String],
    result: Comparison,
    measure: Measure,
    pairs: usize,
}

impl Outcome<'_> {
    /// Each pair's names, the one ahead first, and its result less the other's.
    fn differences(&self) -> impl Iterator<Item = (&str, &str, Estimate)> {
        self.result.differences().map(|(one, other, difference)| {
            let (one, other) = (self.names[one].as_str(), self.names[other].as_str());
            if difference.mean == 0.0 || (difference.mean < 0.0) == self.measure.lower_is_better() {
                (one, other, difference)
            } else {
                (other, one, Estimate { mean: -difference.mean, ..difference })
            }
        })
    }

    fn as_json(&self, rules: &Rules, seed: Seed) -> serde_json::Value {
        let players = self.names.iter().zip(&self.result.players).enumerate().map(|(index, (name, totals))| {
            let mean = self.result.mean(index);
            json!({
                "name": name, "mean": mean.mean, "ci95": mean.interval(1), "lost": totals.lost,
                "pieces": totals.pieces, "lines": totals.lines, "score": totals.score,
                "lines_per_loss": totals.lines_per_loss(),
            })
        });
        let differences = self.differences().map(|(ahead, behind, difference)| {
            json!({
                "ahead": ahead, "behind": behind, "mean": difference.mean,
                "ci95": difference.interval(self.pairs), "real": difference.is_real(self.pairs),
            })
        });
        json!({
            "rules": rules.name, "seed": seed, "games": self.result.players[0].games, "measure": self.measure,
            "players": players.collect::<Vec<_>>(), "differences": differences.collect::<Vec<_>>(),
        })
    }

    fn as_text(&self, rules: &Rules, cap: Cap) -> String {
        let (games, measure) = (self.result.players[0].games, names::spoken(self.measure.name()));
        let heading = vec!["player".into(), format!("mean {measure} (95%)"), "games lost".into()];
        let rows = self.names.iter().zip(&self.result.players).enumerate();
        let rows = rows.map(|(index, (name, it))| vec![name.clone(), self.result.mean(index).show(1), count(it.lost)]);
        let title =
            format!("{}, {}x{}; games on the same pieces: {}", rules.name, rules.width, rules.height, count(games));
        let mut lines = vec![title, table(std::iter::once(heading).chain(rows)), String::new()];

        lines.extend(self.differences().map(|(ahead, behind, difference)| {
            let gap = format!("{} {measure} a game", difference.show(self.pairs));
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
        let survived = self.result.players.iter().any(|totals| totals.lost < games);
        if survived && cap != Cap::NONE && rules.length.is_none_or(|length| length > cap.pieces) {
            let pieces = count(cap.pieces);
            lines.push(format!("Some games were cut off, so this speaks only of the first {pieces} pieces of a game."));
        }
        lines.join("\n")
    }
}
