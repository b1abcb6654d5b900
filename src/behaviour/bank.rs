//! The fixed positions that every player under the same rules is put to.

use std::{
    ops::Range,
    sync::{Arc, Mutex, OnceLock},
};

use crate::{
    base::{Seed, lock, names::Choice},
    features::{Afterstate, Feature},
    game::{Cap, Ending, Game, Move, Movement, Pose, Rules, Status},
    player::{Linear, Player},
};

/// Late gains change only one move in ten, so the bank must be large.
const POSITIONS: usize = 1_024;
/// The games are played by Dellacherie's player, with one move in so many made at random: good ones and middling ones.
const SLIPS: [usize; 2] = [50, 7];
/// Neighbouring positions are too alike to count as separate tests, and so are too many of one game.
const EVERY: u64 = 3;
const LONGEST_GAME: Cap = Cap::pieces(120);
/// Rules under which games end at once give a smaller bank.
const MOST_GAMES: u64 = 2_000;
const MOST_BANKS_KEPT: usize = 8;

pub struct Bank {
    pub rules: Rules,
    /// Good and middling by turns, so that the first few are a fair sample too.
    pub(super) positions: Vec<Position>,
    /// Where a piece can land, position after position.
    pub(super) landings: Vec<Pose>,
    columns: Vec<OnceLock<Column>>,
}

pub(super) struct Position {
    pub game: Game,
    /// Its part of the bank's landings.
    pub landings: Range<usize>,
}

/// One feature, over the whole bank.
pub(super) struct Column {
    /// For each landing.
    pub values: Vec<f32>,
    /// For each position.
    pub offers: Vec<Offer>,
}

/// What the landings of one position offer of a feature.
#[derive(Clone, Copy)]
pub(super) struct Offer {
    pub least: f32,
    pub mean: f32,
    pub most: f32,
    pub variance: f32,
}

impl Bank {
    /// The same rules always give the same bank.
    pub fn of(rules: &Rules) -> Arc<Self> {
        static KEPT: Mutex<Vec<Arc<Bank>>> = Mutex::new(Vec::new());
        let mut kept = lock(&KEPT);
        let known = kept
            .iter()
            .position(|bank| bank.rules == *rules || bank.rules.plays_like(rules))
            .map(|index| kept.remove(index));
        let bank = known.unwrap_or_else(|| Arc::new(Self::dealt(rules, Seed(0))));
        kept.truncate(MOST_BANKS_KEPT - 1);
        kept.insert(0, bank.clone());
        bank
    }

    /// Another seed gives another bank, to check a finding on.
    pub fn dealt(rules: &Rules, seed: Seed) -> Self {
        // Where keys are pressed, only the place in which a piece ends up is judged.
        let dropping = rules.edited(|book| (book.movement, book.ending) = (Movement::Drop, Ending::NoMove));
        let placing = &dropping.ok().filter(|_| rules.movement == Movement::Keys).unwrap_or_else(|| rules.clone());
        let [good, middling] = SLIPS.map(|slips| positions(placing, seed.child(slips as u64), slips));
        let mut bank = Self {
            rules: rules.clone(),
            positions: Vec::new(),
            landings: Vec::new(),
            columns: Feature::ALL.iter().map(|_| OnceLock::new()).collect(),
        };
        for found in good.into_iter().zip(middling).flat_map(<[Game; 2]>::from) {
            let game = match rules.movement {
                Movement::Keys => Game::posed(rules, found.well, found.piece()).reseeded(found.luck()),
                _ => found,
            };
            if game.status == Status::Playing {
                let first = bank.landings.len();
                found.for_each_placement(placing, |placement| bank.landings.push(placement.pose));
                bank.positions.push(Position { game, landings: first..bank.landings.len() });
            }
        }
        bank
    }

    pub(super) fn column(&self, feature: Feature) -> &Column {
        self.columns[feature as usize].get_or_init(|| {
            let mut values = Vec::with_capacity(self.landings.len());
            let mut offer = |Position { game, landings }: &Position| {
                values.extend(self.landings[landings.clone()].iter().map(|&pose| self.value(feature, game, pose)));
                Offer::of(&values[landings.clone()])
            };
            let offers = self.positions.iter().map(&mut offer).collect();
            Column { values, offers }
        })
    }

    pub(super) fn value(&self, feature: Feature, game: &Game, pose: Pose) -> f32 {
        Afterstate::new(&self.rules, &game.well, pose).value(feature, 0)
    }
}

impl Offer {
    fn of(values: &[f32]) -> Self {
        let count = values.len() as f32;
        let mean = values.iter().sum::<f32>() / count;
        Self {
            least: values.iter().copied().fold(f32::INFINITY, f32::min),
            mean,
            most: values.iter().copied().fold(f32::NEG_INFINITY, f32::max),
            variance: values.iter().map(|value| (value - mean).powi(2)).sum::<f32>() / count,
        }
    }
}

/// Half a bank. Each position offers a choice.
fn positions(rules: &Rules, seed: Seed, slips: usize) -> Vec<Game> {
    use Feature::*;
    let features = vec![LandingHeight, ErodedCells, RowTransitions, ColumnTransitions, Holes, CumulativeWells];
    let dellacherie = Linear::new(features, vec![-1.0, 1.0, -1.0, -1.0, -4.0, -1.0]);
    let mut thinker = dellacherie.thinker(rules);
    let mut found = Vec::new();
    for number in 0..MOST_GAMES {
        let mut game = Game::new(rules, seed.child(number));
        while !LONGEST_GAME.ends(&game) {
            if (game.tally.pieces + number).is_multiple_of(EVERY) && game.placements(rules).nth(1).is_some() {
                found.push(game);
                if found.len() == POSITIONS / 2 {
                    return found;
                }
            }
            // A stream of its own, or the player that picks by luck would make these very slips.
            let luck = game.luck().child(u64::MAX);
            let choice: Move = if luck.child(0).below(slips) == 0 {
                let moves = game.moves(rules);
                moves[luck.child(1).below(moves.len())]
            } else {
                thinker.best(&game).choice
            };
            game.play(rules, choice);
        }
    }
    found
}
