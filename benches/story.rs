//! How fast the director's film of `quickstart` is made, beside the time that it takes to watch.

use std::time::Instant;

use tetrarium::{Result, benchmarks::SteppedRun};

const SECONDS: f64 = 45.0;

fn main() -> Result<()> {
    let mut run = SteppedRun::with(&[])?;
    (0..100).try_for_each(|_| run.step())?;
    run.save()?;
    for (width, height) in [(1_280, 720), (1_920, 1_080)] {
        let started = Instant::now();
        run.film(SECONDS, width, height)?;
        println!("{width}x{height}: {:.2} times real time", SECONDS / started.elapsed().as_secs_f64());
    }
    Ok(())
}
