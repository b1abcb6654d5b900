//! Rex L's fitted value iteration: play, then fit V to γ(r + V(s')) several times over, and again.

use std::sync::Arc;

use rand::{RngExt, seq::SliceRandom};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    replay_buffer::{Played, ReplayBuffer, Sample, require_moves},
    returns::{self, BestMove},
    settings::{self, BATCH_SIZE, DISCOUNT, GAMES, HIDDEN, LEARNING_RATE, MAX_PIECES, SAMPLES},
    training::{Model, bytes_needed, histogram, mean, report},
};
use crate::{
    base::{Error, Result, Seed},
    choices,
    game::Rules,
    learn::{
        Arena, Learner, Snapshot, StepKind, Stream,
        reinforce::exploration::{Exploration, greediest},
    },
    net::deep::{Architecture, Convolution, Target},
    player::{
        Beam, Player, Rewards,
        deep::{InputGroup, Observation, StateEncoder, StateValues, ValueEvaluator},
    },
    require,
    settings::{Category, Declaration, Setting, Settings},
};

choices! {
    enum Unknown as "way with unknown previews" {
        Zeros = "zeros",
        Average = "average",
        Learned = "learned",
    }
}

const FITS: Setting<u64> = Setting::count("fits", 5, 1, 1_000)
    .help("Steps from one collection of samples to the next. Each works out the targets afresh, and fits them");
const EPOCHS: Setting<u64> = Setting::count("epochs", 5, 1, 1_000)
    .slider(1.0, 10.0)
    .live_in(Category::Learning)
    .help("Passes over the samples in each fit");
const N_STEPS: Setting<usize> = Setting::size("n_steps", 1, 1, 100)
    .slider(1.0, 20.0)
    .live_in(Category::Learning)
    .titled("Real rewards summed")
    .help("Real rewards that a target adds up before it trusts V. It stops early at an explored move");
const REPLAY: Setting<usize> = Setting::size("replay", 1, 1, 100)
    .slider(1.0, 10.0)
    .live_in(Category::Learning)
    .help("How many collections of samples are kept and fitted");
const CHOOSE_AGAIN: Setting<bool> = Setting::flag("choose_again", false)
    .live_in(Category::Learning)
    .help("Whether each fit weighs all of a sample's moves again, or keeps the one that seemed best in play");
const SKIP_EXPLORED: Setting<bool> = Setting::flag("skip_explored", false)
    .live_in(Category::Exploring)
    .only_if(|settings| Exploration::new(settings) != Exploration::Greedy)
    .help("Whether positions in which it explored are left out of the fit");
const UNKNOWN: Setting<Unknown> = Setting::choice("unknown_previews", "zeros").help(
    "A preview that is not yet known is all zeros; or V is averaged over what it may be; or it is zeros, and V learns what that means from samples with their last previews hidden",
);
const ENSEMBLE: Setting<usize> =
    Setting::size("ensemble", 1, 1, 8).help("Networks trained side by side. The player takes their mean");
const ENSEMBLE_TEACHES: Setting<bool> = Setting::flag("ensemble_teaches", false)
    .live_in(Category::Learning)
    .only_if(|settings| settings.get(&ENSEMBLE) > 1)
    .help("Whether targets come from the mean of the ensemble, or each network's from itself");
const SEARCH_DEPTH: Setting<u64> = Setting::count("search_depth", 1, 1, 6)
    .live_in(Category::Search)
    .help("Pieces that the player looks ahead, as far as the previews go. Samples are collected without search");
const BEAM_WIDTH: Setting<usize> = Setting::size("beam_width", 8, 1, Beam::MAX_WIDTH)
    .slider(1.0, 200.0)
    .live_in(Category::Search)
    .only_if(|settings| settings.get(&SEARCH_DEPTH) > 1)
    .help("Lines of play that a search keeps from one piece to the next");
const INPUTS: Setting<Vec<InputGroup>> =
    Setting::choices("inputs", &["columns", "pieces"]).help("What the first dense layer sees beside the convolutions");
const PREVIEWS_SEEN: Setting<u64> =
    Setting::count("previews_seen", 4, 0, 6).help("The most previews that the network looks at");
const FILTER_SIZES: Setting<Vec<usize>> = Setting::sizes("filter_sizes", &[6, 4], Convolution::MAX_SIDE as u32)
    .help("The side of each convolution's filters. The convolutions lie side by side, not one after another");
const FILTER_COUNTS: Setting<Vec<usize>> =
    Setting::sizes("filter_counts", &[64, 256], Architecture::MAX_UNITS as u32).help("The filters in each convolution");
const VALUE_UNIT: Setting<f64> = Setting::number("value_unit", 1.0, 0.001, 1e6)
    .help("The value that an output of 1 stands for. The loss is square for errors below it, and linear above");

#[derive(Clone, Serialize, Deserialize)]
pub struct FittedValue {
    ensemble: Vec<Model>,
    #[serde(rename = "memory")]
    replay_buffer: ReplayBuffer,
}

impl Learner for FittedValue {
    const NAME: &'static str = "fitted-value";
    const ABOUT: &'static str = "A network values the well that each move leaves, and the player takes the best reward plus value. \
        It plays, fits the values to what really followed, and plays again.";
    const STEP: &'static str = "fit";
    const STEP_KIND: StepKind = StepKind::Practice;
    const MEASURE: &'static str = "score";
    const COLUMNS: &'static [&'static str] = &["loss", "mean_value", "mean_height"];

    fn settings() -> Vec<Declaration> {
        let pace = [LEARNING_RATE.declared(), DISCOUNT.declared()];
        let fitting = [SAMPLES.declared(), FITS.declared(), EPOCHS.declared(), BATCH_SIZE.declared()];
        let targets = [N_STEPS.declared(), REPLAY.declared(), CHOOSE_AGAIN.declared(), SKIP_EXPLORED.declared()];
        let ensemble = [ENSEMBLE.declared(), ENSEMBLE_TEACHES.declared()];
        let play = [SEARCH_DEPTH.declared(), BEAM_WIDTH.declared(), GAMES.declared(), MAX_PIECES.declared()];
        let encoder = [INPUTS.declared(), PREVIEWS_SEEN.declared(), UNKNOWN.declared()];
        let network = [FILTER_SIZES.declared(), FILTER_COUNTS.declared(), HIDDEN.declared(), VALUE_UNIT.declared()];
        [
            &pace[..],
            &Exploration::SETTINGS,
            &settings::reward_settings(),
            &fitting,
            &targets,
            &ensemble,
            &play,
            &encoder,
            &network,
        ]
        .concat()
    }

    fn check(rules: &Rules, settings: &Settings) -> Result<u64> {
        StateValues::require_rules(rules)?;
        require_moves(rules)?;
        require!(
            settings.get(&FILTER_SIZES).len() == settings.get(&FILTER_COUNTS).len(),
            "filter_sizes and filter_counts must list as many numbers"
        );
        let architecture = architecture(rules, settings);
        architecture.check()?;
        Ok(bytes_needed(&architecture, settings.get(&ENSEMBLE), settings.get(&SAMPLES) * settings.get(&REPLAY)))
    }

    fn accepts_parent(player: &dyn Player, step: u64, rules: &Rules, settings: &Settings) -> Result<()> {
        require!(step == 1, "the fitted-value learner takes in a saved player only at its start");
        let saved: &StateValues = player.downcast().ok_or_else(|| {
            Error::Input(format!("a {} player has no value network to go on from", player.typetag_name()))
        })?;
        require!(
            saved.encoder == encoder(rules, settings)
                && saved.unit == settings.get(&VALUE_UNIT) as f32
                && saved.networks.iter().all(|network| *network.architecture() == architecture(rules, settings)),
            "the player's inputs, layers or value_unit differ from this run's"
        );
        Ok(())
    }

    fn follows(old: &Rules, new: &Rules, _: &Settings) -> Result<()> {
        crate::learn::reinforce::follows(old, new)
    }

    fn start(arena: &Arena) -> Self {
        let untrained = |index| Model::untrained(arena, architecture(arena.rules, arena.settings), index);
        Self { ensemble: (0..arena.get(&ENSEMBLE)).map(untrained).collect(), replay_buffer: ReplayBuffer::default() }
    }

    fn step(&mut self, arena: &Arena) -> Result<Snapshot> {
        let chosen_parents = arena.chosen_parents.iter().filter_map(|saved| saved.downcast::<StateValues>());
        for (model, network) in self.ensemble.iter_mut().zip(chosen_parents.flat_map(|saved| &saved.networks)) {
            *model = Model::new(network.clone());
        }
        let player = self.player(arena);
        player.check(arena.rules)?;
        let collects = (arena.step - 1).is_multiple_of(arena.get(&FITS)) || arena.has_new_world();
        let played = if collects { self.collect(arena, &player)? } else { Played::default() };

        let samples = self.replay_buffer.samples(arena)?;
        let mut loss = 0.0;
        let mut targets = Vec::new();
        for (index, model) in self.ensemble.iter_mut().enumerate() {
            if !arena.get(&ENSEMBLE_TEACHES) {
                let alone = StateValues { networks: vec![model.network.clone()], ..player.clone() };
                targets = value_targets(arena, &alone, &samples)?;
            } else if index == 0 {
                targets = value_targets(arena, &player, &samples)?;
            }
            let seed = arena.seed(Stream::Learning).child(1 + index as u64);
            loss += fit(arena, model, &player, &samples, &targets, seed)?;
        }

        let heights: Vec<f32> = samples.iter().map(|sample| sample.observation.game.well.top() as f32).collect();
        let columns = vec![loss / self.ensemble.len() as f64, mean(&targets), mean(&heights)];
        let snapshot =
            report(arena, Arc::new(self.player(arena)), Rewards { score: 1.0, ..Rewards::default() }, played)?;
        Ok(Snapshot { columns, view: histogram(&targets), ..snapshot })
    }
}

impl FittedValue {
    fn player(&self, arena: &Arena) -> StateValues {
        StateValues {
            search: Beam { depth: arena.get(&SEARCH_DEPTH) as u8, width: arena.get(&BEAM_WIDTH) },
            discount: arena.get(&DISCOUNT) as f32,
            rewards: settings::rewards(arena.rules, arena.settings),
            encoder: encoder(arena.rules, arena.settings),
            average_preview: arena.get(&UNKNOWN) == Unknown::Average,
            unit: arena.get(&VALUE_UNIT) as f32,
            networks: self.ensemble.iter().map(|model| model.network.clone()).collect(),
        }
    }

    fn collect(&mut self, arena: &Arena, player: &StateValues) -> Result<Played> {
        let played =
            self.replay_buffer.collect(arena, arena.get(&SAMPLES), Exploration::new(arena.settings), || {
                let mut evaluator = ValueEvaluator::new(player, arena.rules);
                move |observation, placements, values| {
                    evaluator.evaluate_moves(observation);
                    placements.clone_from(&evaluator.placements);
                    values.clone_from(&evaluator.values);
                }
            })?;
        self.replay_buffer.keep(arena.get(&SAMPLES) * arena.get(&REPLAY));
        Ok(played)
    }
}

/// What each sample's V should be, according to `teacher`.
fn value_targets(arena: &Arena, teacher: &StateValues, samples: &[Sample]) -> Result<Vec<f32>> {
    let again = arena.get(&CHOOSE_AGAIN);
    arena.stop.begin("targets", samples.len() as u64);
    let look = |evaluator: &mut ValueEvaluator, samples: &[Sample]| -> Result<Vec<BestMove>> {
        arena.stop.advance(samples.len() as u64);
        let best_move = |evaluator: &ValueEvaluator, index: usize, sample: &Sample, best| BestMove {
            reward: evaluator.rewards[index],
            value: evaluator.values[index],
            followed: sample.continues && sample.made == best,
        };
        if !again {
            arena.stop.check()?;
            evaluator.evaluate(samples.iter().map(|sample| (&sample.observation, sample.best)));
            return Ok(samples
                .iter()
                .enumerate()
                .map(|(at, sample)| best_move(evaluator, at, sample, sample.best))
                .collect());
        }
        let choose = |sample: &Sample| {
            arena.stop.check()?;
            evaluator.evaluate_moves(&sample.observation);
            let best = greediest(&evaluator.values);
            Ok(best_move(evaluator, best, sample, evaluator.placements[best]))
        };
        samples.iter().map(choose).collect()
    };
    let best_moves = samples.par_chunks(96).map_init(|| ValueEvaluator::new(teacher, arena.rules), look);
    Ok(returns::n_step_targets(
        &best_moves.collect::<Result<Vec<_>>>()?.concat(),
        teacher.discount,
        arena.get(&N_STEPS),
    ))
}

/// Gives the mean loss of the last epoch.
fn fit(
    arena: &Arena,
    model: &mut Model,
    player: &StateValues,
    samples: &[Sample],
    targets: &[f32],
    seed: Seed,
) -> Result<f64> {
    let skips = arena.get(&SKIP_EXPLORED);
    let hides = arena.get(&UNKNOWN) == Unknown::Learned;
    let mut rng = seed.rng();
    let mut loss = 0.0;
    let previews = player.encoder.previews;
    let kept = (0..samples.len()).filter(|&index| !(skips && samples[index].explored()));
    // Each is a sample, and how many of its previews the network is shown.
    let mut examples: Vec<(usize, u8)> = kept.map(|index| (index, previews)).collect();
    arena.stop.begin("positions fitted", arena.get(&EPOCHS) * examples.len() as u64);
    for _ in 0..arena.get(&EPOCHS) {
        examples.shuffle(&mut rng);
        if hides {
            examples.iter_mut().for_each(|(_, known)| *known = rng.random_range(0..=previews));
        }
        loss = 0.0;
        for batch in examples.chunks(arena.get(&BATCH_SIZE)) {
            let share = batch.len() as f64 / examples.len() as f64;
            loss += share
                * model.train_step(arena, batch, |&(index, known), batch| {
                    player.encoder.write(
                        arena.rules,
                        &Observation { known, ..samples[index].observation },
                        None,
                        batch,
                    );
                    Target::new(0, targets[index] / player.unit)
                })?;
        }
    }
    Ok(loss)
}

fn encoder(rules: &Rules, settings: &Settings) -> StateEncoder {
    StateEncoder::new(rules, settings.get(&INPUTS), settings.get(&PREVIEWS_SEEN) as u8)
}

fn architecture(rules: &Rules, settings: &Settings) -> Architecture {
    let convolutions = settings.get(&FILTER_SIZES).into_iter().zip(settings.get(&FILTER_COUNTS));
    let convolutions = convolutions.map(|(side, filters)| Convolution { side, filters }).collect();
    encoder(rules, settings).architecture(rules, convolutions, [settings.get(&HIDDEN), vec![1]].concat())
}
