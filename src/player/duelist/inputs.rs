//! What the duelist's network sees: small patterns of cells, each with an input of its own.

use super::outlook;
use crate::{
    game::{Bag, Game, Randomizer, Rules, Streak, Well},
    net::deep::{Architecture, Batch},
    player::{
        patterns::{COUNTS, Sensed, gaps, holes, shaft, walled},
        reasons::InputRun,
    },
};

/// The pieces to come that the network is told of.
pub const QUEUE: usize = 4;
/// Steps between neighbouring columns are told apart up to this many rows.
const STEEPEST: i32 = 3;
const STEPS: usize = 2 * STEEPEST as usize + 1;
/// Columns are told apart up to this many rows over the visible ones.
const OVERHEAD: usize = 3;
/// Six lengths of combo, with and without a back-to-back.
const STREAKS: usize = 12;

/// How much a network sees.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sight {
    /// The well and the pieces in view. Its one output is the position's value.
    Near,
    /// The [`outlook`] too. A second output says what the garbage that may rise at once is expected to cost.
    Far,
}

impl Sight {
    pub fn of(architecture: &Architecture) -> Self {
        if architecture.layers.last() == Some(&1) { Self::Near } else { Self::Far }
    }
}

/// A position between two pieces, as far as it is known.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DuelInputs {
    pub streak: Streak,
    pub held: Option<u8>,
    /// The current piece first. Only `known` of them are meant.
    pub queue: [u8; 8],
    pub known: u8,
    /// What follows the known pieces.
    pub bag: Bag,
    pub well: Well,
}

impl DuelInputs {
    pub fn of(rules: &Rules, game: &Game) -> Self {
        let mut position = Self {
            streak: game.streak,
            held: game.held,
            queue: [0; _],
            known: 0,
            bag: game.bag_after_previews(rules),
            well: game.well,
        };
        for (slot, piece) in position.queue.iter_mut().zip([game.piece()].into_iter().chain(game.previews(rules))) {
            *slot = piece;
            position.known += 1;
        }
        position
    }

    /// With no more than `known` pieces in view.
    pub fn veiled(mut self, rules: &Rules, known: u8) -> Self {
        while self.known > known {
            self.known -= 1;
            if rules.randomizer == Randomizer::Bag {
                self.bag = self.bag.before(rules, self.queue[usize::from(self.known)]);
            }
        }
        self
    }

    /// `images` has each piece's mirror image.
    pub fn mirrored(self, rules: &Rules, images: &[u8]) -> Self {
        let image = |piece: u8| images[usize::from(piece)];
        let bag = self.bag.pieces(rules).map(image).collect();
        Self { held: self.held.map(image), queue: self.queue.map(image), bag, well: self.well.mirrored(), ..self }
    }

    pub fn architecture(rules: &Rules, sight: Sight, hidden: &[usize]) -> Architecture {
        let mut sensed = Sensed::NOTHING;
        Self::of(rules, &Game::posed(rules, rules.empty_well(), 0)).sense(rules, sight, &mut sensed);
        Architecture {
            width: rules.width.into(),
            height: rules.height.into(),
            convolutions: Vec::new(),
            inputs: sensed.field,
            layers: [hidden, &[if sight == Sight::Far { 2 } else { 1 }]].concat(),
        }
    }

    /// Its inputs in runs, in order.
    pub fn runs(rules: &Rules, sight: Sight) -> Vec<InputRun> {
        let well = rules.empty_well();
        let levels = usize::from(rules.height) + OVERHEAD;
        let start = Self::of(rules, &Game::posed(rules, well, 0));
        let mut sensed = Sensed::NOTHING;
        sensed.begin();
        let mut after = |sense: &dyn Fn(&mut Sensed)| {
            sense(&mut sensed);
            sensed.field
        };
        let runs = [
            ("holes", "How many holes and overhangs there are, and how broken the rows are.", COUNTS),
            (
                "the skyline",
                "Each column's height, and the shape of every four in a row.",
                after(&|it| skyline(&well, levels, it)),
            ),
            (
                "slots for a T",
                "The cells around each notch, and how nearly full its rows are.",
                after(&|it| notches(&well, it)),
            ),
            (
                "digging",
                "The highest holes, what covers them, and the gaps in the top rows.",
                after(&|it| holes(&well, it)),
            ),
            (
                "ready for an I",
                "The rows that wait for an upright I, and whether the well could be emptied.",
                after(&|it| shaft(&well, it)),
            ),
            ("its streak", "Whether a back-to-back or a combo is alive.", after(&|it| it.field += STREAKS)),
            ("the pieces", "The held piece, and those to come.", after(&|it| start.pieces(rules, it))),
            (
                "the next clears",
                "The gaps in the lowest open rows, and the room under the spawn.",
                after(&|it| outlook::next_clears(&well, levels, it)),
            ),
            (
                "buried garbage",
                "How many rows share each of the next holes, and how deep those lie.",
                after(&|it| outlook::buried_shafts(&well, it)),
            ),
            ("the bag", "How soon each kind of piece is due.", usize::MAX),
        ];
        let seen = runs.len() - if sight == Sight::Far { 0 } else { 3 };
        runs[..seen].iter().map(|&(label, about, end)| InputRun { label, about, end }).collect()
    }

    /// Adds an example for the unrounded network.
    pub fn write(&self, rules: &Rules, sight: Sight, batch: &mut Batch) {
        let mut sensed = Sensed::NOTHING;
        self.sense(rules, sight, &mut sensed);
        sensed.write(batch);
    }

    #[inline(always)]
    pub fn sense(&self, rules: &Rules, sight: Sight, sensed: &mut Sensed) {
        sensed.begin();
        let levels = usize::from(rules.height) + OVERHEAD;
        skyline(&self.well, levels, sensed);
        notches(&self.well, sensed);
        holes(&self.well, sensed);
        shaft(&self.well, sensed);
        sensed.one_hot(2 * usize::from(self.streak.combo.min(5)) + usize::from(self.streak.hard), STREAKS);
        self.pieces(rules, sensed);
        if sight == Sight::Far {
            outlook::next_clears(&self.well, levels, sensed);
            outlook::buried_shafts(&self.well, sensed);
            outlook::waits(self, rules, sensed);
        }
    }

    #[inline(always)]
    fn pieces(&self, rules: &Rules, sensed: &mut Sensed) {
        let kinds = rules.pieces.len();
        sensed.one_hot(self.held.map_or(kinds, usize::from), kinds + 1);
        for (place, &piece) in self.queue[..QUEUE].iter().enumerate() {
            if place < self.known.into() {
                sensed.mark(piece.into());
            }
            sensed.field += kinds;
        }
    }
}

/// Each height, and each three steps in a row as one pattern. Mirror images of a place share their inputs.
#[inline(always)]
fn skyline(well: &Well, levels: usize, sensed: &mut Sensed) {
    let heights = well.heights();
    for &height in heights {
        sensed.one_hot(height.into(), levels);
    }
    sensed.one_hot(well.top(), levels);
    let places = heights.len() - 3;
    for (place, four) in heights.array_windows::<4>().enumerate() {
        let step =
            |x: usize| ((i32::from(four[x + 1]) - i32::from(four[x])).clamp(-STEEPEST, STEEPEST) + STEEPEST) as usize;
        let pattern = (step(0) * STEPS + step(1)) * STEPS + step(2);
        let mirrored = STEPS.pow(3) - 1 - ((step(2) * STEPS + step(1)) * STEPS + step(0));
        let from_right = places - 1 - place;
        sensed.mark(place.min(from_right) * STEPS.pow(3) + if place <= from_right { pattern } else { mirrored });
    }
    sensed.field += places.div_ceil(2) * STEPS.pow(3);
}

/// For each column that lies between two others: the cells beside the three over its top, and how nearly full
/// the lower two rows are. That is all that makes a slot for a T.
#[inline(always)]
fn notches(well: &Well, sensed: &mut Sensed) {
    for (x, &height) in well.heights().iter().enumerate() {
        let y = usize::from(height);
        let beside = |y: usize| (walled(well, y) >> x & 1 | walled(well, y) >> (x + 1) & 2) as usize;
        if beside(y) == 3 {
            let cells = beside(y + 1) << 2 | beside(y + 2);
            let missing = (gaps(well, y) - 1).min(3) * 6 + (gaps(well, y + 1) - 1).min(5);
            let at_wall = x == 0 || x + 1 == well.width();
            sensed.mark((usize::from(at_wall) * 16 + cells) * 24 + missing);
        }
    }
    sensed.field += 2 * 16 * 24;
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{base::Seed, testing::rules};

    #[test]
    fn veiling_pieces_leaves_the_bag_that_fewer_previews_would_show() {
        let all = rules("versus");
        let fewer = all.edited(|book| book.previews = 1).unwrap();
        let mut game = Game::new(&all, Seed(3));
        for _ in 0..9 {
            let veiled = DuelInputs::of(&all, &game).veiled(&all, 2);
            assert!(veiled.bag.pieces(&all).eq(game.bag_after_previews(&fewer).pieces(&all)));
            game.imagine(&all, game.moves(&all)[game.tally.pieces as usize * 3 % 9]);
        }
    }

    #[test]
    fn a_mirror_swaps_the_pieces_that_have_a_hand() {
        let rules = rules("versus");
        let letters: String = rules.mirror_images().unwrap().iter().map(|&piece| rules.piece(piece).letter).collect();
        assert_eq!(letters, "IOTZSLJ");
    }
}
