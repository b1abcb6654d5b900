//! How fast previews place pieces beside training, how soon they show something, and how long habits take.

use std::{cell::OnceCell, time::Instant};

use tetrarium::{Result, benchmarks::SteppedRun};

const ROUNDS: u32 = 20;

/// Pieces, seconds, and the longest wait for a first result.
#[derive(Default)]
struct Work {
    pieces: u64,
    seconds: f64,
    wait: f64,
}

impl Work {
    fn add(&mut self, work: impl FnOnce(&dyn Fn()) -> Result<u64>) -> Result<()> {
        let started = Instant::now();
        let first = OnceCell::new();
        self.pieces += work(&|| _ = first.set(started.elapsed().as_secs_f64()))?;
        self.seconds += started.elapsed().as_secs_f64();
        self.wait = self.wait.max(first.into_inner().unwrap_or(0.0));
        Ok(())
    }

    fn speed(&self) -> f64 {
        self.pieces as f64 / self.seconds
    }
}

fn main() -> Result<()> {
    let mut run = SteppedRun::with(&[])?;
    (0..40).try_for_each(|_| run.step())?;
    let [mut training, mut mutants, mut landscapes] = std::array::from_fn(|_| Work::default());
    // By turns, so that all meet the same noise.
    for _ in 0..ROUNDS {
        let before = run.pieces();
        training.add(|_| (0..3).try_for_each(|_| run.step()).map(|()| run.pieces() - before))?;
        mutants.add(|shown| run.preview(false, shown))?;
        landscapes.add(|shown| run.preview(true, shown))?;
    }
    for (name, work) in [("mutants", mutants), ("landscapes", landscapes)] {
        let (ratio, seconds) = (work.speed() / training.speed(), work.seconds / f64::from(ROUNDS));
        println!(
            "{name}: {ratio:.2} of training's speed, {seconds:.3} s each, first results within {:.3} s",
            work.wait
        );
    }
    let (habits, started) = (run.habits()?, Instant::now());
    let players = (0..ROUNDS).try_fold(0, |_, _| habits())?;
    println!(
        "habits of {players} players: {:.1} ms on one thread",
        started.elapsed().as_secs_f64() * 1e3 / f64::from(ROUNDS)
    );
    Ok(())
}
