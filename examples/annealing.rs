//! A new learner, with the whole laboratory around it:
//!
//! ```sh
//! cargo run --release --example annealing -- open annealing
//! ```
//!
//! It keeps one set of weights. Each generation tries neighbours of it, and moves to one of them: the
//! best when it is cold, and sometimes a worse one when it is hot.

use std::{process::ExitCode, sync::Arc};

use rand::{RngExt, SeedableRng};
use rand_distr::{Gumbel, StandardNormal};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde::{Deserialize, Serialize};
use tetrarium::{Arena, Declaration, Error, Feature, Learner, Linear, Player, Result, Setting, Snapshot};

const PRESET: &str = r#"(
    name: "annealing",
    about: "One linear player wanders among its neighbours",
    learner: "annealing",
    rules: "classic-10",
    steps: 40,
    settings: {"games": 5, "shared_games": true, "max_pieces": 5000},
)"#;

const FEATURES: [Feature; 5] = [
    Feature::LandingHeight,
    Feature::RowTransitions,
    Feature::ColumnTransitions,
    Feature::Holes,
    Feature::CumulativeWells,
];

const NEIGHBOURS: Setting<u64> =
    Setting::count("neighbours", 30, 1, 1_000).live("Search").help("Players tried in each generation");
const STRIDE: Setting<f64> =
    Setting::number("stride", 0.3, 0.0, 2.0).live("Search").help("The deviation of a neighbour's weights");
const TEMPERATURE: Setting<f64> = Setting::number("temperature", 0.05, 0.0, 2.0)
    .live("Search")
    .help("The luck in picking a neighbour, as a share of the best fitness");

/// The whole state, which goes into checkpoints.
#[derive(Clone, Serialize, Deserialize)]
struct Annealing {
    weights: Vec<f32>,
}

impl Learner for Annealing {
    const NAME: &'static str = "annealing";

    fn settings() -> Vec<Declaration> {
        [vec![NEIGHBOURS.declared(), STRIDE.declared(), TEMPERATURE.declared()], Arena::ranking_settings()].concat()
    }

    fn start(_: &Arena) -> Self {
        Self { weights: vec![0.0; FEATURES.len()] }
    }

    fn step(&mut self, arena: &Arena) -> Result<Snapshot> {
        // With no other source of chance, a run repeats from its seed.
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(arena.luck());
        let stride = arena.get(&STRIDE) as f32;
        let neighbour = |_| -> Arc<dyn Player> {
            let weights = self.weights.iter().map(|weight| weight + stride * rng.sample::<f32, _>(StandardNormal));
            Arc::new(Linear::new(FEATURES.into(), weights.collect()))
        };
        let generation = arena.rank((0..arena.get(&NEIGHBOURS)).map(neighbour).collect())?;

        // The largest fitness after Gumbel noise is a draw from Boltzmann's distribution.
        let best = generation.ranking().map(|(_, fitness)| fitness).fold(0.0, f64::max);
        let (heat, noise) = (arena.get(&TEMPERATURE) * best, Gumbel::new(0.0, 1.0).map_err(Error::input)?);
        let lucky = generation.ranking().map(|(player, fitness)| (player, fitness + heat * rng.sample(noise)));
        if let Some((player, _)) = lucky.max_by(|one, other| one.1.total_cmp(&other.1)) {
            self.weights = player.genes().into();
        }
        Ok(generation)
    }
}

fn main() -> Result<ExitCode> {
    tetrarium::add_learner::<Annealing>()?;
    tetrarium::add_preset(PRESET)?;
    Ok(tetrarium::run())
}
