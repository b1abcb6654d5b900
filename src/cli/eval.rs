use std::{
    sync::{
        OnceLock,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use clap::Args;
use serde_json::json;

use super::{
    options::{GamesOptions, RulesOptions, duration, large_count},
    output::{interruption, print, progress_bar, tell},
};
use crate::{
    base::{
        Result, Seed,
        numbers::{count, measure},
    },
    game::{Cap, Movement, Overflow, Rules},
    lab::{Budget, Endurance, Evaluation},
    player::{Player, SavedPlayer},
};

#[derive(Args)]
pub struct Eval {
    /// A built-in player, a file, a run folder, FOLDER@STEP, ahead:PLAYER, or tbp:COMMAND for an outside bot
    player: String,
    #[command(flatten)]
    rules: RulesOptions,
    #[command(flatten)]
    games: GamesOptions,
    /// A budget: play game after game until this many pieces are placed, such as 5000, 20k or 400M
    #[arg(long, value_name = "N", value_parser = large_count, conflicts_with_all = ["games", "sequence", "time"])]
    pieces: Option<u64>,
    /// A budget: play game after game for this long, such as 90s or 1h30m
    #[arg(long, value_parser = duration, conflicts_with_all = ["games", "sequence"])]
    time: Option<Duration>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

/// All that is reported.
struct Findings {
    result: Evaluation,
    rules: Rules,
    seed: Seed,
    look_ahead: u8,
    budgeted: bool,
    speed: f64,
    board: Option<Vec<String>>,
}

impl Eval {
    pub fn run(self) -> Result<()> {
        let SavedPlayer { mut rules, player, .. } = self.rules.player(&self.player)?;
        let (games, cap, seed) = self.games.plan(&mut rules)?;
        let budget = self.pieces.map(Budget::Pieces).or(self.time.map(Budget::Time));

        let (started, first_well) = (Instant::now(), OnceLock::new());
        let result = if let Some(budget) = budget {
            spend(&*player, &rules, self.games.max_pieces.map_or(Cap::NONE, Cap::pieces), seed, budget)?
        } else {
            let bar = progress_bar(games);
            let result = Evaluation::play(&*player, &rules, cap, seed, games, |game| {
                first_well.get_or_init(|| game.well);
                bar.inc(1);
            });
            bar.finish_and_clear();
            result
        };
        let speed = result.pieces as f64 / started.elapsed().as_secs_f64();
        player.fault()?;

        let board = first_well.get().filter(|_| self.games.sequence.is_some()).map(|well| well.picture());
        let (look_ahead, budgeted) = (player.looks_ahead(), budget.is_some());
        let findings = Findings { result, rules, seed, look_ahead, budgeted, speed, board };
        if self.json { print(as_json(findings)) } else { print(as_text(findings)) }
    }
}

/// Ctrl-C ends it early, with what has been played.
fn spend(player: &dyn Player, rules: &Rules, cap: Cap, seed: Seed, budget: Budget) -> Result<Evaluation> {
    const BAR_STEPS: f64 = 1_000.0;
    let (bar, started, stop) = (progress_bar(BAR_STEPS as u64), Instant::now(), &interruption()?);
    let (placed, losses) = (AtomicU64::new(0), AtomicU64::new(0));
    let result = Endurance { player, rules, cap, seed, budget, stop }.play(|pieces, lost| {
        let placed = placed.fetch_add(pieces, Relaxed) + pieces;
        let losses = losses.fetch_add(lost.into(), Relaxed) + u64::from(lost);
        let share = match budget {
            Budget::Pieces(pieces) => placed as f64 / pieces as f64,
            Budget::Time(time) => started.elapsed().div_duration_f64(time),
        };
        if (share * BAR_STEPS) as u64 > bar.position() {
            bar.set_message(format!("pieces {}  games lost {}", count(placed), count(losses)));
            bar.set_position((share * BAR_STEPS) as u64);
        }
    });
    bar.finish_and_clear();
    if stop.requested() {
        tell("stopped early; this is what had been played");
    }
    Ok(result)
}

fn as_json(Findings { result, rules, seed, look_ahead, speed, board, .. }: Findings) -> serde_json::Value {
    let mean = result.mean_lines();
    let mut object = json!({
        "rules": rules.name,
        "width": rules.width,
        "height": rules.height,
        "previews": rules.previews,
        "look_ahead": look_ahead,
        "seed": seed,
        "games": result.games,
        "lost": result.lost,
        "pieces": result.pieces,
        "lines": result.lines,
        "score": result.score,
        "four_line_clears": result.fours,
        "spin_clears": result.spins,
        "spin_lines": result.spin_lines,
        "overflow_rows": result.discarded,
        "mean_lines": mean,
        // A given sequence is not a sample of anything.
        "ci95": if board.is_some() { (mean, mean) } else { result.mean_lines_interval() },
        "lines_per_loss": result.lines_per_loss(),
        "lines_per_loss_ci95": result.lines_per_loss_interval(),
        "pieces_per_second": speed,
    });
    if let Some(board) = board {
        object["board"] = json!(board);
    }
    object
}

fn as_text(Findings { result, rules, look_ahead, budgeted, speed, board, .. }: Findings) -> String {
    let mut lines = Vec::new();
    let mut line = |label: &str, text: String| lines.push(format!("{label:<15}{text}"));
    line("rules", format!("{}, {}x{}", rules.name, rules.width, rules.height));
    if look_ahead > 0 {
        let known = look_ahead.min(rules.previews);
        line("look-ahead", format!("depth {look_ahead}: {known} by preview, {} by the mean", look_ahead - known));
    }
    line("games", format!("{}, of which {} lost", count(result.games), count(result.lost)));
    line(
        "in all",
        format!("{} pieces, {} lines, {} points", count(result.pieces), count(result.lines), count(result.score)),
    );
    // A budget cuts games off where it happens to end, so their mean says little.
    if board.is_none() && !budgeted {
        let (low, high) = result.mean_lines_interval();
        let cut_off = result.lost < result.games && rules.length.is_none();
        let caveat = if cut_off { ", held down by --max-pieces" } else { "" };
        let mean = measure(result.mean_lines());
        line("mean lines", format!("{mean} (95%: {} to {}){caveat}", measure(low), measure(high)));
    }
    if rules.movement == Movement::Reach {
        let share = |lines: u64| measure(100.0 * lines as f64 / result.lines.max(1) as f64);
        line("points a piece", measure(result.score as f64 / result.pieces.max(1) as f64));
        line(
            "lines cleared",
            format!("{}% in fours, {}% by T-spins", share(4 * result.fours), share(result.spin_lines)),
        );
    }
    if rules.overflow == Overflow::Discard {
        line("overflow rows", format!("{} a game", measure(result.discarded as f64 / result.games as f64)));
    } else if board.is_none() && (budgeted || result.lost < result.games) {
        line(
            "lines per loss",
            match (result.lines_per_loss(), result.lines_per_loss_interval()) {
                (Some(estimate), (low, Some(high))) => {
                    format!("{} (95%: {} to {})", measure(estimate), measure(low), measure(high))
                }
                (_, (low, _)) => format!("over {} (95%)", measure(low)),
            },
        );
    }
    line("speed", format!("{} pieces a second", measure(speed)));
    lines.extend(board.into_iter().flatten());
    lines.join("\n")
}
