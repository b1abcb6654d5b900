//! What islands cost beside one population of their total size.

use std::time::{Duration, Instant};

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

    Ok(())
}
