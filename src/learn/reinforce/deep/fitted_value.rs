//! Rex L's fitted value iteration: play, then fit V to γ(r + V(s')) several times over, and again.

use std::sync::Arc;

use rand::{RngExt, seq::SliceRandom};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    experience::{Memory, Played, Sample, require_moves},
    returns::{self, Outlook},
    settings::{self, BATCH_SIZE, DISCOUNT, GAMES, HIDDEN, LEARNING_RATE, MAX_PIECES, SAMPLES},
    training::{Trainee, bytes_needed, histogram, mean, report},
};
use crate::{
    base::{Error, Result, Seed},
    choices,
    game::Rules,
    learn::{
        Arena, Fitness, Learner, Snapshot, Stream,
        reinforce::exploration::{Exploration, greediest},
    },
    net::deep::{Convolution, Layout, Target},
    player::{
        Player,
        deep::{Appraiser, Position, Search, Sense, Senses, StateValues},
    },
    require,
    settings::{Declaration, Setting, Settings},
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
    .live("Learning")
    .help("Passes over the samples in each fit");
const N_STEPS: Setting<usize> = Setting::size("n_steps", 1, 1, 100)
    .slider(1.0, 20.0)
    .live("Learning")
    .help("Real rewards that a target adds up before it trusts V. It stops early at an explored move");
const REPLAY: Setting<usize> = Setting::size("replay", 1, 1, 100)
    .slider(1.0, 10.0)
    .live("Learning")
    .help("How many collections of samples are kept and fitted");
const CHOOSE_AGAIN: Setting<bool> = Setting::flag("choose_again", false)
    .live("Learning")
    .help("Whether each fit weighs all of a sample's moves again, or keeps the one that seemed best in play");
const SKIP_EXPLORED: Setting<bool> = Setting::flag("skip_explored", false)
    .live("Exploring")
    .help("Whether positions in which it explored are left out of the fit");
const UNKNOWN: Setting<Unknown> = Setting::choice("unknown_previews", "zeros").help(
    "A preview that is not yet known is all zeros; or V is averaged over what it may be; or it is zeros, and V learns what that means from samples with their last previews hidden",
);
const ENSEMBLE: Setting<usize> =
    Setting::size("ensemble", 1, 1, 8).help("Networks trained side by side. The player takes their mean");
const ENSEMBLE_TEACHES: Setting<bool> = Setting::flag("ensemble_teaches", false)
    .live("Learning")
    .help("Whether targets come from the mean of the ensemble, or each network's from itself");
const SEARCH_DEPTH: Setting<u64> = Setting::count("search_depth", 1, 1, 6)
    .live("Search")
    .help("Pieces that the player looks ahead, as far as the previews go. Samples are collected without search");
const BEAM_WIDTH: Setting<usize> = Setting::size("beam_width", 8, 1, Search::MAX_WIDTH)
    .slider(1.0, 200.0)
    .live("Search")
    .help("Lines of play that a search keeps from one piece to the next");
const INPUTS: Setting<Vec<Sense>> =
    Setting::choices("inputs", &["columns", "pieces"]).help("What the first dense layer sees beside the convolutions");
const PREVIEWS_SEEN: Setting<u64> =
    Setting::count("previews_seen", 4, 0, 6).help("The most previews that the network looks at");
const FILTER_SIZES: Setting<Vec<usize>> = Setting::sizes("filter_sizes", &[6, 4], Convolution::MAX_SIDE as u32)
    .help("The side of each convolution's filters. The convolutions lie side by side, not one after another");
const FILTER_COUNTS: Setting<Vec<usize>> =
    Setting::sizes("filter_counts", &[64, 256], Layout::MAX_UNITS as u32).help("The filters in each convolution");
const VALUE_UNIT: Setting<f64> = Setting::number("value_unit", 1.0, 0.001, 1e6)
    .help("The value that an output of 1 stands for. The loss is square for errors below it, and linear above");

#[derive(Clone, Serialize, Deserialize)]
pub struct FittedValue {
    ensemble: Vec<Trainee>,
    memory: Memory,
}

impl Learner for FittedValue {
    const NAME: &'static str = "fitted-value";
    const STEP: &'static str = "fit";
    const MEASURE: &'static str = "score";
    const COLUMNS: &'static [&'static str] = &["loss", "mean_value", "mean_height"];

    fn settings() -> Vec<Declaration> {
        let pace = [LEARNING_RATE.declared(), DISCOUNT.declared()];
        let fitting = [SAMPLES.declared(), FITS.declared(), EPOCHS.declared(), BATCH_SIZE.declared()];
        let targets = [N_STEPS.declared(), REPLAY.declared(), CHOOSE_AGAIN.declared(), SKIP_EXPLORED.declared()];
        let ensemble = [ENSEMBLE.declared(), ENSEMBLE_TEACHES.declared()];
        let play = [SEARCH_DEPTH.declared(), BEAM_WIDTH.declared(), GAMES.declared(), MAX_PIECES.declared()];
        let senses = [INPUTS.declared(), PREVIEWS_SEEN.declared(), UNKNOWN.declared()];
        let network = [FILTER_SIZES.declared(), FILTER_COUNTS.declared(), HIDDEN.declared(), VALUE_UNIT.declared()];
        [
            &pace[..],
            &Exploration::SETTINGS,
            &settings::rewards(),
            &fitting,
            &targets,
            &ensemble,
            &play,
            &senses,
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
        let layout = layout(rules, settings);
        layout.check()?;
        Ok(bytes_needed(&layout, settings.get(&ENSEMBLE), settings.get(&SAMPLES) * settings.get(&REPLAY)))
    }

    fn accepts_parent(player: &dyn Player, step: u64, rules: &Rules, settings: &Settings) -> Result<()> {
        require!(step == 1, "the fitted-value learner takes in a saved player only at its start");
        let guest: &StateValues = player.downcast().ok_or_else(|| {
            Error::Input(format!("a {} player has no value network to go on from", player.typetag_name()))
        })?;
        require!(
            guest.senses == senses(rules, settings)
                && guest.unit == settings.get(&VALUE_UNIT) as f32
                && guest.networks.iter().all(|network| *network.layout() == layout(rules, settings)),
            "the player's inputs, layers or value_unit differ from this run's"
        );
        Ok(())
    }

    fn start(arena: &Arena) -> Self {
        let born = |index| Trainee::born(arena, layout(arena.rules, arena.settings), index);
        Self { ensemble: (0..arena.get(&ENSEMBLE)).map(born).collect(), memory: Memory::default() }
    }

    fn step(&mut self, arena: &Arena) -> Result<Snapshot> {
        let guests = arena.guests.iter().filter_map(|guest| guest.downcast::<StateValues>());
        for (trainee, network) in self.ensemble.iter_mut().zip(guests.flat_map(|guest| &guest.networks)) {
            *trainee = Trainee::new(network.clone());
        }
        let player = self.player(arena);
        player.check(arena.rules)?;
        let collects = (arena.step - 1).is_multiple_of(arena.get(&FITS));
        let practice = if collects { self.collect(arena, &player)? } else { Played::default() };

        let samples = self.memory.samples(arena)?;
        let (mut loss, mut wanted) = (0.0, Vec::new());
        for (index, trainee) in self.ensemble.iter_mut().enumerate() {
            if !arena.get(&ENSEMBLE_TEACHES) {
                wanted = targets(
                    arena,
                    &StateValues { networks: vec![trainee.network.clone()], ..player.clone() },
                    &samples,
                )?;
            } else if index == 0 {
                wanted = targets(arena, &player, &samples)?;
            }
            loss +=
                fit(arena, trainee, &player, &samples, &wanted, arena.seed(Stream::Learning).child(1 + index as u64))?;
        }

        let heights: Vec<f32> = samples.iter().map(|sample| sample.position.game.well.top() as f32).collect();
        let columns = vec![loss / self.ensemble.len() as f64, mean(&wanted), mean(&heights)];
        let snapshot =
            report(arena, Arc::new(self.player(arena)), Fitness { score: 1.0, ..Fitness::default() }, practice)?;
        Ok(Snapshot { columns, view: histogram(&wanted), ..snapshot })
    }
}

impl FittedValue {
    fn player(&self, arena: &Arena) -> StateValues {
        StateValues {
            search: Search { depth: arena.get(&SEARCH_DEPTH) as u8, width: arena.get(&BEAM_WIDTH) },
            discount: arena.get(&DISCOUNT) as f32,
            payoff: settings::payoff(arena.rules, arena.settings),
            senses: senses(arena.rules, arena.settings),
            average_preview: arena.get(&UNKNOWN) == Unknown::Average,
            unit: arena.get(&VALUE_UNIT) as f32,
            networks: self.ensemble.iter().map(|trainee| trainee.network.clone()).collect(),
        }
    }

    fn collect(&mut self, arena: &Arena, player: &StateValues) -> Result<Played> {
        let played = self.memory.collect(arena, arena.get(&SAMPLES), Exploration::new(arena.settings), || {
            let mut appraiser = Appraiser::new(player, arena.rules);
            move |position, placements, values| {
                appraiser.weigh_moves(position);
                placements.clone_from(&appraiser.placements);
                values.clone_from(&appraiser.values);
            }
        })?;
        self.memory.keep(arena.get(&SAMPLES) * arena.get(&REPLAY));
        Ok(played)
    }
}

/// What each sample's V should be, in the eyes of `teacher`.
fn targets(arena: &Arena, teacher: &StateValues, samples: &[Sample]) -> Result<Vec<f32>> {
    let again = arena.get(&CHOOSE_AGAIN);
    let look = |appraiser: &mut Appraiser, samples: &[Sample]| -> Result<Vec<Outlook>> {
        let outlook = |appraiser: &Appraiser, index: usize, sample: &Sample, best| Outlook {
            reward: appraiser.rewards[index],
            value: appraiser.values[index],
            followed: sample.continues && sample.made == best,
        };
        if !again {
            arena.stop.check()?;
            appraiser.weigh(samples.iter().map(|sample| (&sample.position, sample.best)));
            return Ok(samples
                .iter()
                .enumerate()
                .map(|(at, sample)| outlook(appraiser, at, sample, sample.best))
                .collect());
        }
        let choose = |sample: &Sample| {
            arena.stop.check()?;
            appraiser.weigh_moves(&sample.position);
            let best = greediest(&appraiser.values);
            Ok(outlook(appraiser, best, sample, appraiser.placements[best]))
        };
        samples.iter().map(choose).collect()
    };
    let outlooks = samples.par_chunks(96).map_init(|| Appraiser::new(teacher, arena.rules), look);
    Ok(returns::targets(&outlooks.collect::<Result<Vec<_>>>()?.concat(), teacher.discount, arena.get(&N_STEPS)))
}

/// Gives the mean loss of the last epoch.
fn fit(
    arena: &Arena,
    trainee: &mut Trainee,
    player: &StateValues,
    samples: &[Sample],
    targets: &[f32],
    seed: Seed,
) -> Result<f64> {
    let (skips, hides) = (arena.get(&SKIP_EXPLORED), arena.get(&UNKNOWN) == Unknown::Learned);
    let (mut rng, mut loss, previews) = (seed.rng(), 0.0, player.senses.previews);
    let kept = (0..samples.len()).filter(|&index| !(skips && samples[index].explored()));
    // Each is a sample, and how many of its previews the network is shown.
    let mut lessons: Vec<(usize, u8)> = kept.map(|index| (index, previews)).collect();
    for _ in 0..arena.get(&EPOCHS) {
        lessons.shuffle(&mut rng);
        if hides {
            lessons.iter_mut().for_each(|(_, known)| *known = rng.random_range(0..=previews));
        }
        loss = 0.0;
        for batch in lessons.chunks(arena.get(&BATCH_SIZE)) {
            let share = batch.len() as f64 / lessons.len() as f64;
            loss += share
                * trainee.learn(arena, batch, |&(index, known), batch| {
                    player.senses.write(arena.rules, &Position { known, ..samples[index].position }, None, batch);
                    Target { output: 0, value: targets[index] / player.unit }
                })?;
        }
    }
    Ok(loss)
}

fn senses(rules: &Rules, settings: &Settings) -> Senses {
    Senses::new(rules, settings.get(&INPUTS), settings.get(&PREVIEWS_SEEN) as u8)
}

fn layout(rules: &Rules, settings: &Settings) -> Layout {
    let convolutions = settings.get(&FILTER_SIZES).into_iter().zip(settings.get(&FILTER_COUNTS));
    let convolutions = convolutions.map(|(side, filters)| Convolution { side, filters }).collect();
    senses(rules, settings).layout(rules, convolutions, [settings.get(&HIDDEN), vec![1]].concat())
}
