//! What a run's history costs in time and disk.

use std::time::{Duration, Instant};

use tetrarium::{Result, benchmarks::SteppedRun};

const GENERATIONS: u64 = 1_000;
/// Those that are also trained with no history.
const COMPARED: u64 = 100;

fn timed(work: impl FnOnce() -> Result<()>) -> Result<Duration> {
    let started = Instant::now();
    work().map(|()| started.elapsed())
}

fn main() -> Result<()> {
    let mut with = SteppedRun::with(&[])?;
    let mut without = SteppedRun::with(&["history_budget=0"])?;
    let mut time_with = Duration::ZERO;
    let mut time_without = Duration::ZERO;
    // By turns, so that both meet the same noise.
    for _ in 0..COMPARED {
        time_with += timed(|| with.step())?;
        time_without += timed(|| without.step())?;
    }
    time_with += timed(|| with.save())?;
    time_without += timed(|| without.save())?;
    println!("training takes {:.3} times as long with history", time_with.div_duration_f64(time_without));

    let early = with.bytes_on_disk()?;
    (COMPARED..GENERATIONS).try_for_each(|_| with.step())?;
    with.save()?;
    println!("{early} bytes after {COMPARED} generations, and {} after {GENERATIONS}", with.bytes_on_disk()?);

    Ok(())
}
