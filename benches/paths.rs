//! Pieces a second on the scalar and the vector path, side by side.

use std::time::Duration;

use criterion::{Criterion, Throughput};
use fearless_simd::Level;
use tetrarium::benchmarks::game_of;

const PIECES: u64 = 2_000;

fn compare(criterion: &mut Criterion, name: &str) {
    let mut group = criterion.benchmark_group(name);
    group.throughput(Throughput::Elements(PIECES));
    for (path, level) in [("scalar", None), ("portable", Some(Level::baseline())), ("vector", Some(Level::new()))] {
        let play = game_of(name, level, PIECES).expect("a built-in player");
        group.bench_function(path, |bencher| bencher.iter(|| assert_eq!(play(), PIECES)));
    }
}

fn main() {
    let quick = Criterion::default().warm_up_time(Duration::from_millis(500)).measurement_time(Duration::from_secs(2));
    let mut criterion = quick.sample_size(20).configure_from_args();
    compare(&mut criterion, "dellacherie");
    compare(&mut criterion, "dt20");
    compare(&mut criterion, "survivor");
    criterion.final_summary();
}
