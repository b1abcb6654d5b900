//! Carr's full game, finished: a contour table practises in a narrow well, while the prices of
//! holes and towers are tuned in the real one.

use std::sync::Arc;

use rand::RngExt;
use rand_distr::StandardNormal;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    episodes::Episodes,
    settings::*,
    update::{LEARNING_RATE, MIN_LEARNING_RATE, SETTLING_VISITS, TableUpdate},
};
use crate::{
    base::{
        Error, Result, maths,
        numbers::{counted, measure},
    },
    diagram::{Bar, Bars, Diagram},
    game::{Cap, Overflow, RuleBook, Rules},
    learn::{Arena, GameRecord, Judging, Learner, Snapshot, StepKind, Stream, reinforce::exploration::Exploration},
    player::{
        Player, Rewards,
        table::{
            Address, Addressing, Encoding, Penalties, SlidingTable, Table, TableEntry, TablePlayer, Values, Verdict,
            WINDOWS,
        },
    },
    require,
    settings::{Category, Declaration, Setting, Settings},
};

const WINDOW: Setting<usize> = Setting::size("window", 4, *WINDOWS.start(), *WINDOWS.end())
    .help("The width of the window, and of the well in which its table is learned");
const VERDICT: Setting<Verdict> = Setting::choice("verdict", "change")
    .live_in(Category::Tuning)
    .help("A drop's value: the change summed over all windows, or the best or the mean of those that hold the piece");
const PRACTICE_PIECES: Setting<u64> = Setting::count("practice_pieces", 100_000, 0, 1_000_000_000)
    .slider(0.0, 1_000_000.0)
    .live_in(Category::Games)
    .help("Pieces that the table learns from in each step. With 0 from the start, it stays all zeros");
const HOLE_WEIGHT: Setting<f64> = Setting::number("hole_weight", 100.0, 0.0, 1e6)
    .help("The price of a new hole before tuning. 0 leaves the term out");
const TOWER_WEIGHT: Setting<f64> = Setting::number("tower_weight", 1.0, 0.0, 1e6)
    .help("The price of the sum of squared heights before tuning. 0 leaves the term out");
const TRIALS: Setting<usize> = Setting::size("trials", 8, 1, 1_000)
    .slider(1.0, 50.0)
    .live_in(Category::Tuning)
    .help("Pairs of weights tried in each step, on the same games. The better half gives the next pair");
const SPREAD: Setting<f64> = Setting::number("spread", 0.3, 0.0, 2.0)
    .live_in(Category::Tuning)
    .help("The standard deviation of the logarithm of a tried weight. 0 stops the tuning");

/// Tuning never takes a weight past this, so that none overflows.
const HEAVIEST: f32 = 1e9;

#[derive(Clone, Serialize, Deserialize)]
pub struct Sliding {
    narrow: TablePlayer,
    weights: Penalties,
    #[serde(default)]
    update: Option<TableUpdate>,
}

impl Learner for Sliding {
    const NAME: &'static str = "sliding-table";
    const ABOUT: &'static str = "A table learns what each small surface is worth, by nudging values as it practises in a narrow well. \
        It then slides across the real well, while the prices of holes and towers are tuned by judging.";
    const STEP: &'static str = "round";
    const STEP_KIND: StepKind = StepKind::Practice;
    const MEASURE: &'static str = "lines";
    const COLUMNS: &'static [&'static str] = &["td_error", "hole_weight", "tower_weight"];

    fn settings() -> Vec<Declaration> {
        let learning = [LEARNING_RATE, DISCOUNT, MIN_LEARNING_RATE].map(|setting| setting.declared());
        let rewards = [REWARD_LINES, REWARD_HEIGHT, REWARD_HOLES.starting_at(-100.0)].map(|reward| reward.declared());
        [
            &learning[..],
            &[SETTLING_VISITS.declared()],
            &Exploration::SETTINGS,
            &rewards,
            &[VERDICT.declared(), TRIALS.declared(), SPREAD.declared()],
            &[PRACTICE_PIECES.declared(), GAMES.declared(), MAX_PIECES.declared()],
            &[WINDOW.declared(), HOLE_WEIGHT.declared(), TOWER_WEIGHT.declared()],
        ]
        .concat()
    }

    fn check(rules: &Rules, settings: &Settings) -> Result<u64> {
        let window = settings.get(&WINDOW);
        SlidingTable::check_window(window, rules)?;
        practice_rules(rules, window)?;
        let each = Encoding::Contour.states(window)? * size_of::<TableEntry>() as u64
            + settings.get(&GAMES) * size_of::<GameRecord>() as u64;
        Ok(settings.get(&TRIALS) as u64 * each)
    }

    fn accepts_parent(player: &dyn Player, step: u64, _: &Rules, settings: &Settings) -> Result<()> {
        let saved: &SlidingTable = player
            .downcast()
            .ok_or_else(|| Error::Input(format!("a {} player has no window to go on from", player.typetag_name())))?;
        require!(step == 1, "a table has no parents; a new run can start from this one");
        let theirs = saved.window;
        let ours = settings.get(&WINDOW);
        require!(theirs == ours, "the player's window is {theirs} wide, but this run's is {ours}");
        Ok(())
    }

    fn follows(old: &Rules, new: &Rules, _: &Settings) -> Result<()> {
        crate::learn::reinforce::follows(old, new)
    }

    fn start(arena: &Arena) -> Self {
        let width = arena.get(&WINDOW) as u8;
        let mirror = arena.rules.has_symmetric_pieces();
        let addressing = Addressing { width, state: Encoding::Contour, mirror, values: Values::Afterstates };
        Self {
            update: None,
            narrow: TablePlayer { addressing, rewards: rewards(arena.settings), discount: 0.0, table: Table::new(0.0) },
            weights: Penalties { holes: arena.get(&HOLE_WEIGHT) as f32, towers: arena.get(&TOWER_WEIGHT) as f32 },
        }
    }

    fn view(&self) -> Diagram {
        self.update.map(|update| update.view(self.narrow.addressing)).unwrap_or_default()
    }

    fn is_sound(&self, rules: &Rules, settings: &Settings) -> bool {
        practice_rules(rules, settings.get(&WINDOW)).is_ok_and(|rules| self.narrow.addressing.check(&rules).is_ok())
    }

    fn step(&mut self, arena: &Arena) -> Result<Snapshot> {
        if let Some(saved) = arena.chosen_parents.last().and_then(|saved| saved.downcast()) {
            self.adopt(saved);
        }
        let td_error = self.practise(arena)?;
        let player = SlidingTable::new(&self.narrow, arena.get(&VERDICT), self.weights)?;

        let fitness = Rewards { lines: 1.0, ..Rewards::default() };
        let judging = Judging { world: arena.world, ..Judging::new(Cap::pieces(arena.get(&MAX_PIECES)), fitness) };
        let attempt = |weights: Penalties| {
            let variant = SlidingTable { weights, ..player.clone() };
            let seed = arena.seed(Stream::Games).child(1);
            Ok((weights, arena.play(&variant, &judging, seed, arena.get(&GAMES))?))
        };
        arena.stop.begin("games", arena.get(&TRIALS) as u64 * arena.get(&GAMES));
        let mut tried = self.variations(arena).into_par_iter().map(attempt).collect::<Result<Vec<_>>>()?;
        tried.sort_by(|a, b| GameRecord::mean_fitness(&b.1).total_cmp(&GameRecord::mean_fitness(&a.1)));
        self.weights = geometric_mean(&tried[..tried.len().div_ceil(2)]);

        let games = || tried.iter().flat_map(|(_, games)| games);
        let scores = games().map(|game| game.fitness).collect();
        let pieces = games().map(|game| game.pieces).sum::<u64>() + arena.get(&PRACTICE_PIECES);
        let player = Arc::new(SlidingTable { weights: self.weights, ..player });
        Ok(Snapshot {
            columns: vec![td_error, self.weights.holes.into(), self.weights.towers.into()],
            view: Diagram::Across(vec![(1.8, self.view()), (1.0, ranking(&tried))]),
            ..Snapshot::of_one(arena.step, player, judging, scores, pieces)
        })
    }
}

type Tried = (Penalties, Vec<GameRecord>);

impl Sliding {
    fn adopt(&mut self, saved: &SlidingTable) {
        self.weights = saved.weights;
        for (state, (&value, &visits)) in (0..).zip(saved.values.iter().zip(&saved.visits)) {
            *self.narrow.table.entry(Address::new(state, 0)) = TableEntry { value, visits };
        }
    }

    /// Gives the mean size of the table's errors.
    fn practise(&mut self, arena: &Arena) -> Result<f64> {
        (self.narrow.rewards, self.narrow.discount) = (rewards(arena.settings), arena.get(&DISCOUNT) as f32);
        let rules = practice_rules(arena.rules, arena.get(&WINDOW))?;
        let seed = arena.seed(Stream::Games).child(0);
        let mut episodes = Episodes::new(&mut self.narrow, arena);
        episodes.play(&rules, seed, Cap::pieces(arena.get(&PRACTICE_PIECES)), Exploration::new(arena.settings))?;
        self.update = episodes.updater.largest;
        Ok(episodes.updater.mean_error())
    }

    /// Penalties to try, in opposite pairs about the present ones.
    fn variations(&self, arena: &Arena) -> Vec<Penalties> {
        let vary = |index: usize| {
            let mut rng = arena.seed(Stream::Learning).child(index as u64 / 2).rng();
            let spread = arena.get(&SPREAD) as f32 * if index.is_multiple_of(2) { 1.0 } else { -1.0 };
            let mut scale =
                |weight: f32| (weight * maths::exp(spread * rng.sample::<f32, _>(StandardNormal))).min(HEAVIEST);
            Penalties { holes: scale(self.weights.holes), towers: scale(self.weights.towers) }
        };
        (0..arena.get(&TRIALS)).map(vary).collect()
    }
}

/// The same pieces in a well as wide as the window. A contour says nothing of height, so a loss
/// would only be noise to the table: this well throws its bottom rows away instead.
fn practice_rules(rules: &Rules, window: usize) -> Result<Rules> {
    let plain = RuleBook {
        width: window as u8,
        height: rules.height,
        hidden_rows: rules.hidden_rows,
        pieces: rules.pieces.clone(),
        overflow: Overflow::Discard,
        ..RuleBook::default()
    };
    plain.try_into()
}

fn geometric_mean(tried: &[Tried]) -> Penalties {
    let mean = |weight: fn(&Penalties) -> f32| {
        tried
            .iter()
            .map(|(weights, _)| maths::powf(f64::from(weight(weights)), 1.0 / tried.len() as f64))
            .product::<f64>() as f32
    };
    Penalties { holes: mean(|weights| weights.holes), towers: mean(|weights| weights.towers) }
}

fn ranking(tried: &[Tried]) -> Diagram {
    let bar = |(rank, (weights, games)): (usize, &Tried)| Bar {
        label: format!("holes {}, towers {}", measure(weights.holes.into()), measure(weights.towers.into())),
        value: GameRecord::mean_fitness(games) as f32,
        detail: format!("mean lines of {}", counted(games.len() as u64, "game")),
        highlighted: rank < tried.len().div_ceil(2),
    };
    Diagram::Bars(Bars { title: "Prices tried: lines".into(), bars: tried.iter().enumerate().map(bar).collect() })
}
