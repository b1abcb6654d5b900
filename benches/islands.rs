//! What islands cost beside one population of their total size, and how soon replays show their curves.

use std::{
    sync::OnceLock,
    time::{Duration, Instant},
};

use tetrarium::{Result, benchmarks::SteppedRun};

const GENERATIONS: u64 = 100;

fn main() -> Result<()> {
    let mut runs = [SteppedRun::with(&["population=240"])?, SteppedRun::with(&["population=60", "islands=4"])?];
    let mut times = [Duration::ZERO; 2];
    // By turns, so that both meet the same noise.
    for _ in 0..GENERATIONS {
        for (run, time) in runs.iter_mut().zip(&mut times) {
            let started = Instant::now();
            run.step()?;
            *time += started.elapsed();
        }
    }
    // Better players have longer games, so the cost of a piece is the fairer figure.
    let ratio = times[1].div_duration_f64(times[0]);
    let by_piece = ratio * runs[0].pieces() as f64 / runs[1].pieces() as f64;
    println!("four islands take {ratio:.2} times as long as one population, and {by_piece:.2} times as long a piece");

    let mut run = SteppedRun::with(&[])?;
    for generations in [10, 90] {
        (0..generations).try_for_each(|_| run.step())?;
        let (started, first) = (Instant::now(), OnceLock::new());
        run.replay(30, |steps| _ = (steps > 0).then(|| first.get_or_init(|| started.elapsed())))?;
        println!(
            "after {generations} more generations, all replays have a curve in {:.2?}, and end in {:.2?}",
            first.get().copied().unwrap_or_default(),
            started.elapsed()
        );
    }
    Ok(())
}
