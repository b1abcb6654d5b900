//! The settings of the tabular learners.

use crate::{
    choices,
    game::Rules,
    learn::reinforce::exploration::Exploration,
    player::{
        Rewards,
        rewards::Basis,
        table::{Addressing, Encoding, Values},
    },
    settings::{Category, Setting, Settings},
};

choices! {
    pub enum State as "state" {
        Well = "well",
        Contour = "contour",
        TopRows = "top-rows",
    }
}

pub const STATE: Setting<State> = Setting::choice("state", "contour")
    .help("What the table knows of a well: every cell, the steps between neighbouring heights, or the top rows");
pub const TOP_ROWS: Setting<usize> = Setting::size("top_rows", 2, 1, 10)
    .only_if(|settings| settings.get(&STATE) == State::TopRows)
    .help("How many of the highest occupied rows make the top-rows state");
pub const MIRROR: Setting<bool> = Setting::flag("mirror", false)
    .help("Whether mirror images share one value. It applies only if each piece is dealt as often as its mirror image");
pub const VALUES: Setting<Values> = Setting::choice("values", "afterstates")
    .help("What has a value: the state after a move, a state and a drop, or a state and the state after it");
pub const INITIAL_VALUE: Setting<f64> = Setting::number("initial_value", 0.0, -1e6, 1e6)
    .help("The value of what has not been tried. Set above all real values, it makes greedy play explore");

pub const DISCOUNT: Setting<f64> = Setting::number("discount", 0.8, 0.0, 1.0)
    .live_in(Category::Learning)
    .help("γ: what a reward is worth if it comes one piece later");

const fn reward(name: &'static str, low: f64, high: f64, help: &'static str) -> Setting<f64> {
    Setting::number(name, 0.0, -1e6, 1e6).slider(low, high).live_in(Category::Rewards).help(help)
}

pub const REWARD_LINES: Setting<f64> =
    reward("reward_lines", 0.0, 200.0, "Reward for each line cleared").titled("Reward for a line");
pub const REWARD_OVERFLOW: Setting<f64> =
    reward("reward_overflow", -200.0, 0.0, "Reward for each row thrown away").titled("Reward for overflow");
pub const REWARD_HEIGHT: Setting<f64> =
    reward("reward_height", -200.0, 0.0, "Reward for each row of the stack's height").titled("Reward for height");
pub const REWARD_HOLES: Setting<f64> =
    reward("reward_holes", -200.0, 0.0, "Reward for each hole").titled("Reward for a hole");
pub const REWARD_LOSS: Setting<f64> =
    reward("reward_loss", -2_000.0, 0.0, "Reward for losing the game").titled("Reward for losing");
pub const REWARD_BASIS: Setting<Basis> = Setting::choice("reward_basis", "change")
    .live_in(Category::Rewards)
    .titled("Height and holes count by")
    .only_if(|settings| settings.get(&REWARD_HEIGHT) != 0.0 || settings.get(&REWARD_HOLES) != 0.0)
    .help(
        "Which height and holes count: the move's change of height and up to 3 new holes, or all that are on the board",
    );

pub const GAMES: Setting<u64> =
    Setting::count("games", 1, 1, 100_000).slider(1.0, 1_000.0).live_in(Category::Games).help("Games in each step");
pub const MAX_PIECES: Setting<u64> = Setting::count("max_pieces", 100_000, 1, 1_000_000_000)
    .slider(10.0, 1_000_000.0)
    .live_in(Category::Games)
    .titled("Piece limit")
    .help("A game is cut off, and not lost, after this many pieces");
pub const GREEDY_EVERY: Setting<u64> = Setting::count("greedy_every", 0, 0, 1_000_000)
    .slider(0.0, 20.0)
    .live_in(Category::Exploring)
    .only_if(|settings| Exploration::new(settings) != Exploration::Greedy)
    .help("One game in this many is played without exploring, and still learned from. 0 is none");

pub fn addressing(rules: &Rules, settings: &Settings) -> Addressing {
    let state = match settings.get(&STATE) {
        State::Well => Encoding::Well { height: rules.empty_well().height() as u8 },
        State::Contour => Encoding::Contour,
        State::TopRows => Encoding::TopRows { rows: settings.get(&TOP_ROWS) as u8 },
    };
    let mirror = settings.get(&MIRROR) && rules.has_symmetric_pieces();
    Addressing { width: rules.width, state, mirror, values: settings.get(&VALUES) }
}

pub fn rewards(settings: &Settings) -> Rewards {
    let [lines, discarded, height, holes] =
        [REWARD_LINES, REWARD_OVERFLOW, REWARD_HEIGHT, REWARD_HOLES].map(|reward| settings.get(&reward));
    Rewards { lines, discarded, height, holes, basis: settings.get(&REWARD_BASIS), ..Rewards::default() }
}
