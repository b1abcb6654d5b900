use clap::Args;
use serde_json::json;

use super::output::{check_bots, interruption, print, progress_bar, seed_or_fresh, table, tell};
use crate::{
    base::{
        Result, Seed,
        numbers::{count, measure},
    },
    game::{Cap, Rules},
    lab::{Evaluation, League, find_player},
    player::Player,
    require,
};

const MOST_PLAYERS: usize = 32;

#[derive(Args)]
pub struct DuelCommand {
    /// Two players, or more for a rating table. Each is named as for `eval`
    #[arg(required = true, num_args = 2.., value_name = "PLAYER")]
    players: Vec<String>,
    /// Games for each pair of players
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u64).range(1..=10_000_000))]
    games: u64,
    /// The seed of the games [default: a new one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// A built-in rule set or a file, with attacks
    #[arg(long, default_value = "versus")]
    rules: String,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl DuelCommand {
    pub fn run(self) -> Result<()> {
        require!(self.players.len() <= MOST_PLAYERS, "a league has at most {MOST_PLAYERS} players");
        let rules = Rules::find(&self.rules)?;
        rules.duelling()?;
        let able = |name: &String| {
            let player = find_player(name)?.player;
            player.check(&rules).map_err(|error| error.at(name)).map(|()| player)
        };
        let players = self.players.iter().map(able).collect::<Result<Vec<_>>>()?;
        let players: Vec<&dyn Player> = players.iter().map(|player| &**player).collect();
        let seed = seed_or_fresh(self.seed.map(Seed));
        let stop = interruption()?;
        let bar = progress_bar(self.games * (players.len() * (players.len() - 1) / 2) as u64);
        let league =
            League::play(&players, Evaluation::games(&rules, Cap::NONE, seed, &stop), self.games, || bar.inc(1));
        bar.finish_and_clear();
        if stop.requested() {
            tell("stopped early; these are the games that had ended");
        } else {
            check_bots(&players)?;
        }
        print(if self.json { self.as_json(&league, &rules, seed).to_string() } else { self.as_text(&league, &rules) })?;
        stop.check()
    }

    fn as_json(&self, league: &League, rules: &Rules, seed: Seed) -> serde_json::Value {
        let each = |of: &dyn Fn(usize) -> serde_json::Value| (0..self.players.len()).map(of).collect::<Vec<_>>();
        let first = league.record(0);
        let mut object = json!({
            "rules": rules.name,
            "seed": seed,
            "players": self.players,
            "games": league.games(),
            "wins": each(&|player| json!(league.record(player).wins)),
            "forfeits": each(&|player| json!(league.record(player).forfeits)),
            "draws": league.draws(),
            "win_rate": first.win_rate(),
            "ci95": first.interval(),
            "attack_per_piece": each(&|player| json!(league.record(player).attack_per_piece())),
            "attack_per_minute": each(&|player| json!(league.record(player).attack_per_minute(rules))),
        });
        if self.players.len() > 2 {
            object["ratings"] = json!(league.ratings());
        }
        object
    }

    fn as_text(&self, league: &League, rules: &Rules) -> String {
        let ratings = league.ratings();
        let percent = |share: f64| format!("{:.0}%", 100.0 * share);
        let mut order: Vec<usize> = (0..self.players.len()).collect();
        if order.len() > 2 {
            order.sort_by(|&one, &other| ratings[other].total_cmp(&ratings[one]));
        }
        let columns = if order.len() > 2 { 6 } else { 5 };
        let head =
            ["player", "wins", "win rate (95%)", "attack a piece", "attack a minute", "rating"].map(String::from);
        let rows = order.iter().map(|&player| {
            let record = league.record(player);
            let (low, high) = record.interval();
            [
                self.players[player].clone(),
                count(record.wins),
                format!("{} ({} to {})", percent(record.win_rate()), percent(low), percent(high)),
                measure(record.attack_per_piece()),
                measure(record.attack_per_minute(rules)),
                measure(ratings[player].round()),
            ]
        });
        let table = table([head].into_iter().chain(rows).map(|row| row[..columns].to_vec()));
        format!("{table}\n\ngames: {}, drawn: {}, rules: {}", count(league.games()), count(league.draws()), rules.name)
    }
}
