//! The twin of [`Inputs::read`] for many moves at once, with all that can be worked out beforehand.

use fearless_simd::{i16x16, i32x8, prelude::*};

use super::{AfterstateBatch, Feature, Inputs, Touchdown, nearby::Survey, tallies::Bits};
use crate::{
    game::{DropBatch, LANES, NOWHERE, Placement, Rules, Well},
    net::Wide,
};

/// The moves that are read together, which is room for every drop of a tetromino in the usual well.
pub const MOST_READ: usize = 40;
const BATCHES: usize = MOST_READ.div_ceil(LANES);

/// One feature, for each batch of moves.
type FeatureCounts<S> = [Bits<S>; BATCHES];

/// Where the features of one batch go.
pub struct Slot<'a, S: Simd> {
    counts: &'a mut [FeatureCounts<S>; Feature::COUNT],
    batch: usize,
}

impl<S: Simd> Slot<'_, S> {
    #[inline(always)]
    pub fn set(&mut self, feature: Feature, count: Bits<S>) {
        self.counts[feature as usize][self.batch] = count;
    }
}

pub struct Reader<'a, S: Simd> {
    simd: S,
    rules: &'a Rules,
    lanes: AfterstateBatch<S>,
    /// The short cut of `nearby`, if it can give these inputs.
    survey: Option<Survey<S>>,
    /// Whether to count [`AfterstateBatch::USUAL`] together.
    usual: bool,
    /// The features and columns that are counted one by one, and their rows of `counts`.
    others: Vec<(Feature, u8, usize)>,
    /// A row for each feature, and then for the further columns of those that have several.
    counts: Vec<FeatureCounts<S>>,
    /// For each input, its row of `counts`, and its factor unless that is 1.
    inputs: Vec<(usize, Option<f32>)>,
    places: FeatureCounts<S>,
}

impl<'a, S: Simd> Reader<'a, S> {
    #[inline(always)]
    pub fn new(simd: S, inputs: &Inputs, rules: &'a Rules) -> Self {
        let well = rules.empty_well();
        let zeros = [Bits::splat(simd, 0); BATCHES];
        let mut reader = Self {
            simd,
            rules,
            lanes: AfterstateBatch::new(simd, &well),
            survey: Survey::new(simd, &inputs.features, rules),
            // The wells take more than half of the usual pass, so without them it does not pay.
            usual: inputs.features.contains(&Feature::CumulativeWells),
            others: Vec::new(),
            counts: vec![zeros; Feature::COUNT],
            inputs: Vec::new(),
            places: zeros,
        };
        for (feature, column) in inputs.each(well.width()) {
            let row = if column == 0 { feature as usize } else { reader.counts.len() };
            reader.counts.resize(reader.counts.len().max(row + 1), zeros);
            if !(feature == Feature::Lines || reader.usual && AfterstateBatch::<S>::USUAL.contains(&feature)) {
                reader.others.push((feature, column as u8, row));
            }
            let factor = feature.unit() * inputs.scale(feature, &well);
            reader.inputs.push((row, (factor != 1.0).then_some(factor)));
        }
        reader
    }

    /// Reads batches with up to [`MOST_READ`] drops. Their places are as [`DropBatch::pose`] takes them.
    // This and the next are compiled once for all kinds of player, which shortens the build.
    #[inline(never)]
    pub fn read_drops(&mut self, well: &Well, batches: &[DropBatch]) {
        self.simd.vectorize(
            #[inline(always)]
            || self.count_drops(well, batches),
        );
    }

    /// Reads up to [`MOST_READ`] placements of any kind. Their places are their numbers.
    #[inline(never)]
    pub fn read_placements(&mut self, well: &Well, placements: &[Placement]) {
        self.simd.vectorize(
            #[inline(always)]
            || self.count_placements(well, placements),
        );
    }

    #[inline(always)]
    fn count_drops(&mut self, well: &Well, batches: &[DropBatch]) {
        let surveyed = match &mut self.survey {
            Some(survey) => survey.take(well),
            None => false,
        };
        self.places = [Bits::splat(self.simd, NOWHERE); BATCHES];
        for (slot, batch) in (0..BATCHES).zip(batches) {
            let landed = Touchdown::new(self.simd, well, batch);
            let counted = match (&self.survey, self.counts.first_chunk_mut()) {
                (Some(survey), Some(counts)) if surveyed => {
                    survey.count(well, batch, &landed, Slot { counts, batch: slot })
                }
                _ => false,
            };
            if !counted {
                self.lanes.land(well, batch, &landed);
                self.count_by_rows(slot);
            }
            let lines = self.counts[Feature::Lines as usize][slot];
            self.places[slot] = landed.places(well, batch, self.rules.overflow, lines);
        }
    }

    #[inline(always)]
    fn count_placements(&mut self, well: &Well, placements: &[Placement]) {
        for (slot, batch) in placements.chunks(LANES).enumerate() {
            self.lanes.place(self.rules, well, batch);
            self.count_by_rows(slot);
        }
        for (slot, places) in self.places.iter_mut().enumerate() {
            let numbers = Bits::from_fn(self.simd, |lane| lane as u16) + (slot * LANES) as u16;
            *places = numbers.simd_lt(placements.len() as u16).select(numbers, Bits::splat(self.simd, NOWHERE));
        }
    }

    #[inline(always)]
    fn count_by_rows(&mut self, slot: usize) {
        self.counts[Feature::Lines as usize][slot] = self.lanes.count(Feature::Lines, 0);
        if self.usual {
            let usual = self.lanes.usual();
            for (feature, count) in AfterstateBatch::<S>::USUAL.iter().zip(&usual) {
                self.counts[*feature as usize][slot] = *count;
            }
        }
        for &(feature, column, row) in &self.others {
            self.counts[row][slot] = self.lanes.count(feature, column.into());
        }
    }

    /// Of the first 8 × `N` moves that were read.
    #[inline(always)]
    pub fn inputs<const N: usize>(&self) -> Reading<'_, S, N> {
        Reading { counts: &self.counts, inputs: self.inputs.iter() }
    }

    /// Of the same moves. A lane that holds none has -1.
    #[inline(always)]
    pub fn places<const N: usize>(&self) -> [i32x8<S>; N] {
        eights(&self.places)
    }
}

/// The inputs in order. (An adapter with a closure might not be inlined.)
pub struct Reading<'a, S: Simd, const N: usize> {
    counts: &'a [FeatureCounts<S>],
    inputs: std::slice::Iter<'a, (usize, Option<f32>)>,
}

impl<S: Simd, const N: usize> Iterator for Reading<'_, S, N> {
    type Item = Wide<S, N>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let &(row, factor) = self.inputs.next()?;
        let counts: [_; N] = eights(&self.counts[row]);
        let mut input = Wide::splat(counts[0].simd, 0.0);
        for (input, count) in input.0.iter_mut().zip(&counts) {
            *input = count.to_float();
        }
        Some(if let Some(factor) = factor { input * factor } else { input })
    }
}

#[inline(always)]
fn eights<S: Simd, const N: usize>(counts: &FeatureCounts<S>) -> [i32x8<S>; N] {
    let mut eights = [i32x8::splat(counts[0].simd, 0); N];
    for (index, eight) in eights.iter_mut().enumerate() {
        let (low, high) = counts[index / 2].bitcast::<i16x16<S>>().widen();
        *eight = if index % 2 == 0 { low } else { high };
    }
    eights
}

#[cfg(test)]
mod tests {
    use super::*;

    use fearless_simd::Level;
    use rand::seq::IteratorRandom;

    use crate::{
        base::{Seed, names::Choice},
        dispatch,
        features::Afterstate,
        game::{Game, Move, Overflow, PieceSpec, Status},
        testing::{player, rules},
    };

    /// Checks every drop of the game's piece that the short cut counts. Gives how many batches it counted, of how many.
    fn check_short_cut<S: Simd>(simd: S, rules: &Rules, game: &Game, features: &[Feature]) -> [usize; 2] {
        let mut survey = Survey::new(simd, features, rules).unwrap();
        let batches = &rules.piece(game.piece()).batches;
        let mut counted = 0;
        let surveyed = survey.take(&game.well);
        for batch in batches.iter().filter(|_| surveyed) {
            let mut counts = [[Bits::splat(simd, 0); BATCHES]; Feature::COUNT];
            let landed = Touchdown::new(simd, &game.well, batch);
            if !survey.count(&game.well, batch, &landed, Slot { counts: &mut counts, batch: 0 }) {
                continue;
            }
            counted += 1;
            let places = landed.places(&game.well, batch, rules.overflow, counts[Feature::Lines as usize][0]);
            for lane in (0..LANES).filter(|&lane| places[lane] != NOWHERE) {
                let after = Afterstate::new(rules, &game.well, DropBatch::pose(game.piece(), places[lane]));
                for &feature in features {
                    let found = f32::from(counts[feature as usize][0][lane]) * feature.unit();
                    assert_eq!(found, after.value(feature, 0), "{feature:?}, lane {lane}, {:#?}", game.well.picture());
                }
            }
        }
        [counted, batches.len()]
    }

    #[test]
    fn the_short_cut_is_exact_on_a_stack_that_garbage_has_raised() {
        use Feature::*;
        let (rules, dellacherie) = (rules("rising"), player("dellacherie"));
        let features =
            [Holes, Bumpiness, LandingHeight, DeepWells, MaxHeight, Lines, ErodedCells, RightHeight, TotalHeight];
        let mut counted_high = 0;
        for seed in 0..10 {
            let mut game = Game::new(&rules, Seed(seed));
            while game.status == Status::Playing {
                let [counted, _] = dispatch!(Level::new(), simd => check_short_cut(simd, &rules, &game, &features));
                counted_high += if game.well.top() > 14 { counted } else { 0 };
                game.play(&rules, dellacherie.choose(&rules, &game));
            }
        }
        assert!(counted_high > 200, "{counted_high}");
    }

    #[test]
    fn the_short_cut_serves_most_drops_and_gives_exactly_the_defined_features() {
        let dellacherie = player("dellacherie");
        let sizes = [
            (10, 20, Overflow::Refuse),
            (16, 18, Overflow::Refuse),
            (4, 7, Overflow::ClearFirst),
            (6, 12, Overflow::ClearFirst),
        ];
        for (width, height, overflow) in sizes {
            let rules = rules("classic").edited(|book| {
                (book.width, book.height, book.overflow) = (width, height, overflow);
                let shape = "#.#/###".to_string().try_into().unwrap();
                book.pieces.push(PieceSpec { weight: 0.3, ..PieceSpec::new("U".into(), shape) });
            });
            let rules = rules.unwrap();
            let served = |feature: &Feature| dispatch!(Level::baseline(), simd => Survey::new(simd, &[*feature], &rules).is_some());
            let features: Vec<Feature> = Feature::ALL.iter().copied().filter(served).collect();
            assert_eq!(features.len(), 19);
            let mut rng = Seed(1).rng();
            let mut game = Game::new(&rules, Seed(0));
            let mut totals = [0, 0];
            for piece in 0..3_000 {
                let level = if piece % 5 == 0 { Level::baseline() } else { Level::new() };
                // Only what is asked for is counted, so each must also come out right alone.
                let asked = if piece % 3 == 0 { &features[piece as usize % features.len()..][..1] } else { &features };
                let found = dispatch!(level, simd => check_short_cut(simd, &rules, &game, asked));
                totals = [totals[0] + found[0], totals[1] + found[1]];
                // A blunder now and then makes holes to dig out.
                let blunder = game.placements(&rules).choose(&mut rng).map(Move::Place).filter(|_| piece % 13 == 0);
                game.play(&rules, blunder.unwrap_or_else(|| dellacherie.choose(&rules, &game)));
                if game.status != Status::Playing {
                    game = Game::new(&rules, Seed(piece));
                }
            }
            assert!(totals[0] > totals[1] / 3 && totals[0] < totals[1], "{width}x{height}: {totals:?}");
        }
    }
}
