//! `eval --rare`.

use std::{
    thread,
    time::{Duration, Instant},
};

use serde_json::json;

use super::output::{interruption, print, progress_bar, tell};
use crate::{
    base::{
        Result, Seed, Stop,
        numbers::{count, counted, measure},
    },
    game::Rules,
    lab::splitting::{Repeat, Splitting, lines_per_loss},
    learn::Stream,
    player::Player,
    require,
};

const REPEATS: u64 = 60;
const FEWEST_REPEATS: usize = 2;

/// With a `time`, it repeats the estimate for that long.
pub fn measure_rare_losses(
    player: &dyn Player,
    rules: &Rules,
    seed: Seed,
    time: Option<Duration>,
    json: bool,
) -> Result<()> {
    let stop = interruption()?;
    let over = Stop::default();
    let started = Instant::now();
    let bar = progress_bar(time.map_or(REPEATS, |time| time.as_secs().max(1)));
    let work = || -> Result<(usize, u64, Vec<Repeat>)> {
        let splitting = Splitting::new(player, rules, Stream::Evaluation.of(seed), &over)?;
        let repeats = splitting.repeats(time.map_or(REPEATS, |_| u32::MAX.into()), || bar.inc(time.is_none().into()));
        Ok((splitting.levels.len(), splitting.pilot_pieces, repeats))
    };
    let outcome = thread::scope(|scope| {
        let working = scope.spawn(work);
        while !working.is_finished() {
            if stop.requested() || time.is_some_and(|time| started.elapsed() >= time) {
                over.request();
            }
            if time.is_some() {
                bar.set_position(started.elapsed().as_secs());
            }
            thread::sleep(Duration::from_millis(5));
        }
        working.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    });
    bar.finish_and_clear();
    let (levels, pilot_pieces, repeats) = if over.requested() { outcome.unwrap_or_default() } else { outcome? };
    if repeats.len() < FEWEST_REPEATS {
        stop.check()?;
    }
    require!(
        repeats.len() >= FEWEST_REPEATS,
        "that was too short for two estimates, and so for an interval; give a longer --time"
    );
    if stop.requested() {
        tell("stopped early; this is from the estimates that were finished");
    } else {
        player.fault()?;
    }

    let pieces = pilot_pieces + repeats.iter().map(|repeat| repeat.pieces).sum::<u64>();
    let [estimate, low, high] = lines_per_loss(&repeats);
    let note = estimate.is_none().then_some("no clone was lost");
    let text = match (estimate, low, high) {
        (Some(lines), Some(low), Some(high)) => {
            format!("{} (95%: {} to {})", measure(lines), measure(low), measure(high))
        }
        (Some(lines), Some(low), None) => {
            format!("{} (95%: over {}); give a longer --time", measure(lines), measure(low))
        }
        _ => "unknown: no clone was lost".into(),
    };
    let object = json!({
        "rules": rules.name, "width": rules.width, "height": rules.height, "seed": seed,
        "lines_per_loss": estimate, "lines_per_loss_ci95": (low, high), "lines_per_loss_note": note,
        "pieces": pieces, "levels": levels, "repeats": repeats.len(),
        "pieces_per_second": pieces as f64 / started.elapsed().as_secs_f64(),
    });
    let lines = [
        format!("rules          {}, {}x{}", rules.name, rules.width, rules.height),
        format!("lines per loss {text}"),
        format!(
            "found by       {} over {}, in {} pieces",
            counted(repeats.len() as u64, "estimate"),
            counted(levels as u64, "level"),
            count(pieces)
        ),
    ];
    print(if json { object.to_string() } else { lines.join("\n") })?;
    stop.check()
}
