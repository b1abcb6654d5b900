use std::{
    sync::{
        OnceLock,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    thread,
    time::{Duration, Instant},
};

use clap::Args;
use serde_json::json;

use super::{
    options::{GamesOptions, RulesOptions, duration, large_count},
    output::{check_bots, interruption, print, progress_bar, tell},
    rare::measure_rare_losses,
};
use crate::{
    base::{
        Result, Seed, Stop,
        numbers::{count, counted, measure},
    },
    game::{Cap, Game, Movement, Overflow, Rules},
    lab::{Evaluation, LinesPerLoss},
    learn::Games,
    player::{Player, SavedPlayer},
};

const TICK: Duration = Duration::from_millis(20);

#[derive(Args)]
pub struct Eval {
    /// A built-in player, a file, a run folder, FOLDER@STEP:RANK, FOLDER@ISLAND, ahead:PLAYER, or tbp:COMMAND for an outside bot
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
    /// Estimate the lines between losses by cloning games that are in danger, for a player that all but never loses
    #[arg(long, conflicts_with_all = ["games", "sequence", "pieces", "max_pieces"])]
    rare: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

/// All that is reported.
struct Measured {
    result: Evaluation,
    rules: Rules,
    seed: Seed,
    look_ahead: u8,
    /// Games were cut off wherever a budget or Ctrl-C happened to end them, so their mean says little.
    ragged: bool,
    speed: f64,
    board: Option<Vec<String>>,
}

impl Eval {
    pub fn run(self) -> Result<()> {
        let SavedPlayer { mut rules, player, .. } = self.rules.player(&self.player)?;
        let (count, cap, seed) = self.games.plan(&mut rules)?;
        if self.rare {
            return measure_rare_losses(&*player, &rules, seed, self.time, self.json);
        }
        let budgeted = self.pieces.is_some() || self.time.is_some();
        let cap = if budgeted && self.games.max_pieces.is_none() { Cap::NONE } else { cap };
        let stop = interruption()?;
        let games = Evaluation::games(&rules, cap, seed, &stop);

        let started = Instant::now();
        let first_well = OnceLock::new();
        let result = if budgeted {
            self.spend(&*player, games)
        } else {
            let bar = progress_bar(count);
            let result = Evaluation::of_games(&*player, games, count, |game| {
                first_well.get_or_init(|| game.well);
                bar.inc(1);
            });
            bar.finish_and_clear();
            result
        };
        let speed = result.pieces as f64 / started.elapsed().as_secs_f64();
        // Ctrl-C also ends an outside bot, which is no fault of its own.
        if stop.requested() {
            tell("stopped early; this is what had been played, and the games under way count as cut off");
        } else {
            check_bots(&[&*player])?;
        }

        let board = first_well.get().filter(|_| self.games.sequence.is_some()).map(|well| well.picture());
        let ragged = budgeted || stop.requested();
        let measured = Measured { result, rules, seed, look_ahead: player.looks_ahead(), ragged, speed, board };
        print(if self.json { measured.json().to_string() } else { measured.text() })?;
        stop.check()
    }

    /// Plays on another thread, while this one watches the clock and shows the progress.
    fn spend(&self, player: &dyn Player, games: Games) -> Evaluation {
        const BAR_STEPS: f64 = 1_000.0;
        let bar = progress_bar(BAR_STEPS as u64);
        let started = Instant::now();
        let over = Stop::default();
        let placed = AtomicU64::new(0);
        let finished = |game: &Game| {
            placed.fetch_add(game.tally.pieces, Relaxed);
        };
        thread::scope(|scope| {
            let playing =
                scope.spawn(|| Evaluation::of_budget(player, Games { stop: &over, ..games }, self.pieces, finished));
            while !playing.is_finished() {
                let by_time = self.time.map_or(0.0, |time| started.elapsed().div_duration_f64(time));
                let by_pieces = self.pieces.map_or(0.0, |pieces| placed.load(Relaxed) as f64 / pieces as f64);
                if by_time >= 1.0 || games.stop.requested() {
                    over.request();
                }
                bar.set_position((by_time.max(by_pieces) * BAR_STEPS) as u64);
                // Short at first, or the wait would spoil the speed of a quick measurement.
                thread::sleep(TICK.min(started.elapsed() / 200));
            }
            bar.finish_and_clear();
            playing.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }
}

/// Adds the keys that `compare` has too.
pub fn add_lines_per_loss(object: &mut serde_json::Value, LinesPerLoss { estimate, low, high }: LinesPerLoss) {
    object["lines_per_loss"] = json!(estimate.ok());
    object["lines_per_loss_ci95"] = json!((low, high));
    object["lines_per_loss_note"] = json!(estimate.err().map(|reason| reason.to_string()));
}

impl Measured {
    fn json(self) -> serde_json::Value {
        let Self { result, rules, seed, look_ahead, speed, board, .. } = self;
        let (mean, score) = (result.mean_lines(), result.mean_score());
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
            // A fixed sequence of pieces involves no chance, so its interval has no width.
            "ci95": if board.is_some() { (mean, mean) } else { result.mean_lines_interval() },
            "mean_score": score,
            "score_ci95": if board.is_some() { (score, score) } else { result.mean_score_interval(&rules) },
            "pieces_per_second": speed,
        });
        if rules.counts_frames() {
            object["share_230_lines"] = json!(result.reached_kill_screen as f64 / result.games.max(1) as f64);
        }
        add_lines_per_loss(&mut object, result.lines_per_loss(&rules));
        if let Some(board) = board {
            object["board"] = json!(board);
        }
        object
    }

    fn text(self) -> String {
        let Self { result, rules, look_ahead, ragged, speed, board, .. } = self;
        let percent = |part: u64, whole: u64| measure(100.0 * part as f64 / whole.max(1) as f64);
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
            format!(
                "{}, {}, {}",
                counted(result.pieces, "piece"),
                counted(result.lines, "line"),
                counted(result.score, "point")
            ),
        );
        if board.is_none() && !ragged {
            let (low, high) = result.mean_lines_interval();
            let cut_off = result.cut_offs.cut_off > 0;
            let caveat = if cut_off { ", held down by --max-pieces" } else { "" };
            let mean = measure(result.mean_lines());
            line("mean lines", format!("{mean} (95%: {} to {}){caveat}", measure(low), measure(high)));
            if rules.counts_frames() {
                let (low, high) = result.mean_score_interval(&rules);
                let [mean, low, high] = [result.mean_score(), low, high].map(|points| count(points.round() as u64));
                line("mean score", format!("{mean} (95%: {low} to {high})"));

                line("lines cleared", format!("{}% in fours", percent(4 * result.fours, result.lines)));
                line(
                    "230 lines",
                    format!("reached in {}% of the games", percent(result.reached_kill_screen, result.games)),
                );
            }
        }
        if rules.movement == Movement::Reach {
            let share = |lines: u64| percent(lines, result.lines);
            line("points a piece", measure(result.score as f64 / result.pieces.max(1) as f64));
            line(
                "lines cleared",
                format!("{}% in fours, {}% by T-spins", share(4 * result.fours), share(result.spin_lines)),
            );
        }
        if rules.overflow == Overflow::Discard {
            line("overflow rows", format!("{} a game", measure(result.discarded as f64 / result.games.max(1) as f64)));
        } else if board.is_none() && !rules.counts_frames() && (ragged || result.lost < result.games) {
            let LinesPerLoss { estimate, low, high } = result.lines_per_loss(&rules);
            let text = match estimate {
                Ok(lines) => {
                    format!("{} (95%: {} to {})", measure(lines), measure(low), measure(high.unwrap_or(lines)))
                }
                Err(reason) => format!("over {} (95%); {reason}", measure(low)),
            };
            line("lines per loss", text);
        }
        line("speed", format!("{} pieces a second", measure(speed)));
        lines.extend(board.into_iter().flatten());
        lines.join("\n")
    }
}
