//! Pieces a second on the scalar and the vector path, side by side.

use std::time::Duration;

use criterion::{Criterion, Throughput};
use fearless_simd::Level;
use tetrarium::{
    base::{Seed, Stop},
    game::{Cap, Game, Rules},
    lab::find_player,
    player::{FeatureNetwork, Linear, Scorer},
};

const PIECES: u64 = 2_000;

fn compare<P: Scorer + tetrarium::player::Player>(criterion: &mut Criterion, name: &str) {
    let saved = find_player(name).expect("a built-in player");
    let player: &P = saved.player.downcast().expect("a player of this kind");
    let rules = Rules::find("classic").expect("built-in rules");
    let (cap, stop) = (Cap::pieces(PIECES), Stop::default());
    let mut group = criterion.benchmark_group(name);
    group.throughput(Throughput::Elements(PIECES));
    for (path, level) in [("scalar", None), ("portable", Some(Level::baseline())), ("vector", Some(Level::new()))] {
        group.bench_function(path, |bencher| {
            bencher.iter(|| {
                let mut game = Game::new(&rules, Seed(1));
                let mut thinker =
                    level.map_or_else(|| player.scalar_thinker(&rules), |level| player.thinker_at(level, &rules));
                thinker.play(&rules, &mut game, cap, &stop);
                assert_eq!(game.tally.pieces, PIECES);
            });
        });
    }
}

fn main() {
    let quick = Criterion::default().warm_up_time(Duration::from_millis(500)).measurement_time(Duration::from_secs(2));
    let mut criterion = quick.sample_size(20).configure_from_args();
    compare::<Linear>(&mut criterion, "dellacherie");
    compare::<Linear>(&mut criterion, "dt20");
    compare::<FeatureNetwork>(&mut criterion, "survivor");
    criterion.final_summary();
}
