//! Multilevel splitting: how often a player loses, found without waiting for it to.
//!
//! A position's danger is the player's own value of its best move, with the sign turned. Ordinary play counts how often
//! danger climbs from calm past a first level. From the positions where it did, clones play on with new pieces until
//! they pass the next level or calm down again, and so on up to a loss. The rate of losses is the product.

use rayon::prelude::*;

use super::statistics::Estimate;
use crate::{
    base::{Result, Seed, Stop, numbers::quantile},
    game::{Game, Movement, Overflow, Randomizer, Rules, Status},
    player::{Player, Thinker},
    require,
};

/// The pieces of ordinary play in each repeat, and the clones at each level.
const PIECES: u64 = 25_000;
const CLONES: u64 = 400;
/// The shares of ordinary positions that are calm, and that lie below the first level.
const CALM: f64 = 0.9;
const ORDINARY: f64 = 0.985;
/// Levels are set so that about this share of the clones pass each.
const PASSING: f64 = 0.25;
const MOST_LEVELS: usize = 100;
/// A clone that has come to no end by now is taken to be safe.
const LONGEST_CLONE: u64 = 1_000_000;

pub struct Splitting<'a> {
    player: &'a dyn Player,
    rules: &'a Rules,
    seed: Seed,
    stop: &'a Stop,
    calm: f32,
    /// The levels of danger, in rising order. Only a loss is past the last.
    pub levels: Vec<f32>,
    /// The pieces that were placed to choose the levels.
    pub pilot_pieces: u64,
}

/// One whole estimate.
#[derive(Clone, Copy, Debug)]
pub struct Repeat {
    pub losses_per_line: f64,
    pub pieces: u64,
}

/// One thread's play.
struct Sampler<'a> {
    thinker: Box<dyn Thinker + 'a>,
    splitting: &'a Splitting<'a>,
    pieces: u64,
}

impl<'a> Splitting<'a> {
    /// Sets the levels by a pilot run, whose games are not used again.
    pub fn new(player: &'a dyn Player, rules: &'a Rules, seed: Seed, stop: &'a Stop) -> Result<Self> {
        let why = [
            (rules.previews > 0, "a clone gets new pieces, so none can be on view: add --previews 0"),
            (
                rules.movement == Movement::Keys,
                "danger is judged by the value of a placement, and here keys are pressed",
            ),
            (rules.counts_frames(), "pieces fall ever faster, so losses do not come at a steady rate"),
            (rules.overflow == Overflow::Discard, "this game cannot be lost"),
            (rules.length.is_some() || rules.randomizer == Randomizer::Sequence, "this game has an end of its own"),
            (rules.garbage.rises() || rules.versus.is_some(), "garbage makes losses common enough to count"),
        ];
        for (is_so, reason) in why {
            require!(!is_so, "--rare does not suit the rules `{}`: {reason}", rules.name);
        }

        let mut splitting = Self { player, rules, seed, stop, calm: 0.0, levels: Vec::new(), pilot_pieces: 0 };
        let pilot = seed.child(u64::MAX);
        let mut dangers = Vec::new();
        splitting.sampler().play_ordinarily(pilot, |_, danger| dangers.push(f64::from(danger)));
        dangers.sort_by(f64::total_cmp);
        let [calm, first] = [CALM, ORDINARY].map(|share| (quantile(&dangers, share) as f32).min(f32::MAX));
        splitting.calm = calm;
        splitting.levels.push(first);

        let mut sampler = splitting.sampler();
        let (mut entries, _) = sampler.crossings(pilot);
        let mut levels = splitting.levels.clone();
        while !entries.is_empty() && levels.len() < MOST_LEVELS {
            let seed = pilot.child(u64::MAX - levels.len() as u64);
            let mut peaks: Vec<f32> = clones(&entries, seed).map(|game| sampler.climb(game, f32::MAX).1).collect();
            peaks.sort_by(f32::total_cmp);
            let level = peaks[((1.0 - PASSING) * peaks.len() as f64) as usize];
            if level >= f32::MAX {
                break;
            }
            entries = sampler.pass(&entries, level, seed);
            levels.push(level);
        }
        let pilot_pieces = PIECES + sampler.pieces;
        drop(sampler);
        levels.push(f32::MAX);
        stop.check().map(|()| Self { levels, pilot_pieces, ..splitting })
    }

    /// Up to `count`, on all threads. Those that a stop cuts short are left out.
    pub fn repeats(&self, count: u64, finished: impl Fn() + Sync) -> Vec<Repeat> {
        let repeat = |number: usize| {
            let seed = self.seed.child(number as u64);
            let mut sampler = self.sampler();
            let (mut entries, lines) = sampler.crossings(seed);
            let mut losses_per_line = entries.len() as f64 / lines as f64;
            for (&level, stage) in self.levels[1..].iter().zip(1..) {
                entries = sampler.pass(&entries, level, seed.child(u64::MAX - stage));
                losses_per_line *= entries.len() as f64 / CLONES as f64;
            }
            finished();
            (!self.stop.requested()).then_some(Repeat { losses_per_line, pieces: sampler.pieces })
        };
        (0..count as usize)
            .into_par_iter()
            .with_max_len(1)
            .take_any_while(|_| !self.stop.requested())
            .filter_map(repeat)
            .collect()
    }

    fn sampler(&self) -> Sampler<'_> {
        Sampler { thinker: self.player.thinker(self.rules), splitting: self, pieces: 0 }
    }
}

/// As evenly from all of `entries` as their number allows.
fn clones(entries: &[Game], seed: Seed) -> impl Iterator<Item = Game> {
    let first = seed.below(entries.len());
    let clone = move |number: u64| {
        entries[(first + number as usize * entries.len() / CLONES as usize) % entries.len()]
            .reseeded(seed.child(number))
    };
    (0..if entries.is_empty() { 0 } else { CLONES }).map(clone)
}

impl Sampler<'_> {
    /// Gives the danger of `game`, and makes its best move. A lost game is infinitely dangerous.
    fn advance(&mut self, game: &mut Game) -> f32 {
        if game.status != Status::Playing {
            return f32::INFINITY;
        }
        let best = self.thinker.best(game);
        game.play(self.splitting.rules, best.choice);
        self.pieces += 1;
        (-best.value).min(f32::MAX)
    }

    /// Ordinary play, game after game. `see` gets each position and its danger. Gives the lines.
    fn play_ordinarily(&mut self, seed: Seed, mut see: impl FnMut(&Game, f32)) -> u64 {
        let mut lines = 0;
        let mut game = Game::new(self.splitting.rules, seed);
        for piece in 0..PIECES {
            let before = game;
            see(&before, self.advance(&mut game));
            lines += game.tally.lines - before.tally.lines;
            if before.status != Status::Playing {
                game = Game::new(self.splitting.rules, seed.child(piece));
            }
            if self.splitting.stop.requested() {
                break;
            }
        }
        lines
    }

    /// The positions in which ordinary play passed the first level on its way up from calm, and its lines.
    fn crossings(&mut self, seed: Seed) -> (Vec<Game>, u64) {
        let Splitting { calm, levels, .. } = self.splitting;
        let mut entries = Vec::new();
        let mut was_calm = true;
        let lines = self.play_ordinarily(seed, |game, danger| {
            let crosses = was_calm && danger > levels[0];
            entries.extend(crosses.then_some(*game));
            // A new game follows a loss, and counts as calm.
            was_calm = (was_calm && !crosses) || danger <= *calm || danger == f32::INFINITY;
        });
        (entries, lines)
    }

    /// Plays until danger is past `level`, and gives that position, or until it is calm. Also gives its peak.
    fn climb(&mut self, mut game: Game, level: f32) -> (Option<Game>, f32) {
        let mut peak = f32::MIN;
        for _ in 0..LONGEST_CLONE {
            let before = game;
            let danger = self.advance(&mut game);
            peak = peak.max(danger);
            if danger > level {
                return (Some(before), peak);
            }
            if danger <= self.splitting.calm || self.splitting.stop.requested() {
                break;
            }
        }
        (None, peak)
    }

    /// The clones of `entries` that get past `level`.
    fn pass(&mut self, entries: &[Game], level: f32, seed: Seed) -> Vec<Game> {
        clones(entries, seed).filter_map(|game| self.climb(game, level).0).collect()
    }
}

/// The lines between losses, and the ends of the 95% interval. Each is `None` if it is endless.
pub fn lines_per_loss(repeats: &[Repeat]) -> [Option<f64>; 3] {
    let rates: Vec<f64> = repeats.iter().map(|repeat| repeat.losses_per_line).collect();
    let rate = Estimate::of(&rates).never_negative(0.0, 0.0);
    // A player that clears no line loses infinitely often.
    let (low, high) =
        if rate.mean.is_infinite() { (rate.mean, rate.mean) } else { rate.interval(1).unwrap_or((0.0, f64::INFINITY)) };
    [rate.mean, high, low].map(|rate| Some(1.0 / rate).filter(|lines| lines.is_finite()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        game::Cap,
        lab::Evaluation,
        testing::{player, rules},
    };

    #[test]
    fn it_agrees_with_a_direct_count() {
        let stop = Stop::default();
        for (name, height) in [("dt10", 8), ("dellacherie", 7), ("random", 10)] {
            let rules = rules("classic").resized(None, Some(height)).unwrap();
            let player = player(name);
            let repeats = Splitting::new(&*player, &rules, Seed(1), &stop).unwrap().repeats(8, || ());
            let [_, Some(low), Some(high)] = lines_per_loss(&repeats) else { panic!("{name}") };
            let direct =
                Evaluation::of_games(&*player, Evaluation::games(&rules, Cap::NONE, Seed(1), &stop), 600, |_| ());
            let (direct_low, direct_high) = direct.mean_lines_interval();
            assert!(low < direct_high && direct_low < high && high < 1.6 * low, "{name}: {low} to {high}, {direct:?}");
        }
    }
}
