//! The settings that the deep learners share.

use crate::{
    game::Rules,
    net::deep::Architecture,
    player::{Beam, Rewards},
    settings::{Category, Declaration, Setting, Settings},
};

pub const LEARNING_RATE: Setting<f64> = Setting::number("learning_rate", 0.001, 0.0, 1.0)
    .slider(0.000_01, 0.01)
    .live_in(Category::Learning)
    .rate()
    .help("Adam's step size");
pub const DISCOUNT: Setting<f64> = Setting::number("discount", 0.95, 0.0, 1.0)
    .slider(0.5, 1.0)
    .live_in(Category::Learning)
    .help("γ: the weight of the future against the present, for each piece");
pub const LAMBDA: Setting<f64> = Setting::share("lambda", 0.7)
    .live_in(Category::Learning)
    .help("λ: how far a target trusts what really happened next, in place of the network's own guess");
pub const SCHEDULE: Setting<u64> = Setting::count("schedule_steps", 1_000, 1, 1_000_000_000)
    .slider(10.0, 10_000.0)
    .live_in(Category::Learning)
    .help("Steps over which the learning rate falls to a hundredth");
pub const DEPTH: Setting<u64> = Setting::count("search_depth", 1, 1, 7)
    .live_in(Category::Search)
    .help("Pieces that the player looks ahead, as far as the previews go");
pub const WIDTH: Setting<usize> = Setting::size("beam_width", 4, 1, Beam::MAX_WIDTH)
    .slider(1.0, 200.0)
    .live_in(Category::Search)
    .only_if(|settings| settings.get(&DEPTH) > 1)
    .help("Lines of play that the search keeps from one piece to the next");
pub const BATCH_SIZE: Setting<usize> = Setting::size("batch_size", 512, 1, 4_096)
    .slider(16.0, 1_024.0)
    .live_in(Category::Learning)
    .help("Samples behind each change of the weights");
pub const SAMPLES: Setting<usize> = Setting::size("samples", 20_000, 1, 10_000_000)
    .slider(500.0, 100_000.0)
    .live_in(Category::Learning)
    .help("Moves played each time that experience is collected");
pub const HIDDEN: Setting<Vec<usize>> = Setting::sizes("hidden_layers", &[128, 64], Architecture::MAX_UNITS as u32)
    .titled("Hidden nodes")
    .help("The nodes in each dense ReLU layer: one number for each layer");

pub const GAMES: Setting<u64> = Setting::count("games", 2, 1, 10_000)
    .slider(1.0, 50.0)
    .live_in(Category::Games)
    .help("Games played after each step, without exploring, to chart its result");
pub const MAX_PIECES: Setting<u64> = Setting::count("max_pieces", 500, 1, 1_000_000_000)
    .slider(10.0, 10_000.0)
    .live_in(Category::Games)
    .titled("Piece limit")
    .help("Charted games and test games are cut off, and not lost, after this many pieces");

const fn worth(name: &'static str, default: f64, slider: (f64, f64), help: &'static str) -> Setting<f64> {
    Setting::number(name, default, -1e6, 1e6).slider(slider.0, slider.1).live_in(Category::Rewards).help(help)
}

const SCORE: Setting<f64> =
    worth("reward_score", 1.0, (0.0, 5.0), "Reward for each point that the rules pay").titled("Reward for a point");
const LINES: Setting<f64> =
    worth("reward_lines", 0.0, (-20.0, 20.0), "Further reward for each line").titled("Reward for a line");
const FOURS: Setting<f64> =
    worth("reward_fours", 0.0, (0.0, 200.0), "Further reward for four lines at once").titled("Reward for four lines");
const SPINS: Setting<f64> = worth("reward_spins", 0.0, (-100.0, 200.0), "Further reward for a T-spin that clears")
    .titled("Reward for a T-spin");
const HOLES: Setting<f64> = worth("reward_holes", 0.0, (-20.0, 0.0), "Reward for a new hole, returned when it opens")
    .titled("Reward for a hole");
const HEIGHT: Setting<f64> =
    worth("reward_height", 0.0, (-20.0, 0.0), "Reward for each row that the stack rises, returned when it falls")
        .titled("Reward for height");
const LOSS: Setting<f64> =
    worth("reward_loss", -500.0, (-2_000.0, 0.0), "Reward for losing the game").titled("Reward for losing");

pub fn reward_settings() -> [Declaration; 7] {
    [SCORE, LINES, FOURS, SPINS, HOLES, HEIGHT, LOSS].map(|setting| setting.declared())
}

pub fn rewards(rules: &Rules, settings: &Settings) -> Rewards {
    let [score, lines, fours, spins, holes, height, loss] =
        [SCORE, LINES, FOURS, SPINS, HOLES, HEIGHT, LOSS].map(|setting| settings.get(&setting));
    Rewards { score, single: rules.points_for(1), lines, fours, spins, holes, height, loss, ..Rewards::default() }
}
