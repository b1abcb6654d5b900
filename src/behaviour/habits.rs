//! A habit is how far a player's moves lean towards the least or the most of a feature: from -1, which always takes
//! the least, through 0, which is chance, to +1.

use std::{
    collections::HashMap,
    sync::{Arc, LazyLock, Mutex, Weak},
};

use serde::{Deserialize, Serialize};

use super::{Bank, HABITS, Habit, Identity, bank::Position};
use crate::{
    base::{Result, Stop, lock, names::Choice},
    bot::Outside,
    features::{Afterstate, Feature},
    game::{Game, Move, Movement, Pose, Rules, Status, Well},
    player::{Player, SavedPlayer, Thinker},
};

/// Slow players get fewer positions: those that search, are deep networks or are other programs, those that press
/// keys, and those with more genes than [`MANY_GENES`].
const THINKERS_POSITIONS: usize = 192;
const KEY_POSITIONS: usize = 128;
const HEAVY_POSITIONS: usize = 64;
const MANY_GENES: usize = 4_000;
/// A habit that fewer positions test is left out.
const FEWEST_TESTS: usize = 30;
/// In standard errors. Many features are looked at, and rare ones have long tails, so the bar is high.
const BEYOND_CHANCE: f32 = 3.6;
/// A smaller change can be real, but could not be seen in a game.
const SMALLEST_CHANGE: f32 = 0.1;
/// An example is easiest to read in a stack of at most this many rows.
const READABLE_ROWS: usize = 9;

/// A player's answers to a bank.
#[derive(Clone)]
pub struct Habits {
    bank: Arc<Bank>,
    /// For each of the first positions, unless the player gave it up.
    answers: Vec<Option<Answer>>,
}

#[derive(Clone, Copy)]
struct Answer {
    pose: Pose,
    /// Its index among the bank's landings. Keys can tuck a piece where no drop goes.
    landing: Option<u32>,
}

/// The habits that have words, in the order of [`HABITS`]. One that is left out counts as 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Profile(pub [f32; HABITS.len()]);

/// All that a face is drawn from.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Looks {
    pub profile: Profile,
    pub family: u32,
}

/// A habit that differs between two players, beyond chance.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct HabitChange {
    pub feature: Feature,
    pub before: f32,
    pub after: f32,
}

/// One position, with what two players make of it.
#[derive(Clone, Debug, PartialEq)]
pub struct Example {
    pub well: Well,
    pub poses: [Pose; 2],
    /// For each, the cells that the feature counts after its move and not after the other's.
    pub lit: [Vec<(usize, usize)>; 2],
}

impl Profile {
    pub fn of(self, habit: &Habit) -> f32 {
        HABITS.iter().zip(self.0).find(|(known, _)| known.feature == habit.feature).map_or(0.0, |(_, value)| value)
    }
}

impl Looks {
    /// Under its own rules. An outside bot has none, since it would take far too long to ask.
    pub fn of(saved: &SavedPlayer, stop: &Stop) -> Result<Option<Self>> {
        if saved.player.downcast::<Outside>().is_some() || saved.player.check(&saved.rules).is_err() {
            return Ok(None);
        }
        let profile = Habits::of(&saved.player, &saved.rules, stop)?.profile();
        Ok(Some(Self { profile, family: Identity::of_saved(saved).family }))
    }
}

impl Habits {
    /// The player must be able to play these rules. It is measured once for as long as it lives.
    pub fn of(player: &Arc<dyn Player>, rules: &Rules, stop: &Stop) -> Result<Arc<Self>> {
        /// By the addresses of the player and the bank, which the entry keeps from being used again.
        type Measured = HashMap<[usize; 2], (Weak<dyn Player>, Arc<Habits>)>;
        static MEASURED: LazyLock<Mutex<Measured>> = LazyLock::new(Mutex::default);
        let bank = Bank::of(rules);
        let key = [Arc::as_ptr(player).addr(), Arc::as_ptr(&bank).addr()];
        if let Some((_, known)) = lock(&MEASURED).get(&key) {
            return Ok(known.clone());
        }
        let habits = Arc::new(Self::measure(&**player, &bank, stop)?);
        let mut measured = lock(&MEASURED);
        measured.retain(|_, (player, _)| player.strong_count() > 0);
        measured.insert(key, (Arc::downgrade(player), habits.clone()));
        Ok(habits)
    }

    pub fn measure(player: &dyn Player, bank: &Arc<Bank>, stop: &Stop) -> Result<Self> {
        let is_deep = player.as_inspectable().is_some_and(|player| !player.networks().is_empty());
        let positions = match player.genes().len() {
            MANY_GENES.. => HEAVY_POSITIONS,
            _ if bank.rules.movement == Movement::Keys => KEY_POSITIONS,
            _ if is_deep || player.looks_ahead() > 0 || player.downcast::<Outside>().is_some() => THINKERS_POSITIONS,
            _ => usize::MAX,
        };
        let mut thinker = player.thinker(&bank.rules);
        let answer = |Position { game, landings }: &Position| {
            let pose = landing_of(&mut *thinker, bank, *game, stop)?;
            let index = bank.landings[landings.clone()].iter().position(|offered| *offered == pose);
            Some(Answer { pose, landing: index.map(|index| (landings.start + index) as u32) })
        };
        let asked = bank.positions.iter().take(positions);
        let answers = asked.take_while(|_| !stop.requested()).map(answer).collect();
        stop.check().and(player.fault()).map(|()| Self { bank: bank.clone(), answers })
    }

    pub fn positions(&self) -> usize {
        self.answers.iter().flatten().count()
    }

    /// Every feature that is one number, those with words first.
    pub fn features() -> impl Iterator<Item = Feature> {
        let worded = HABITS.iter().map(|habit| habit.feature);
        let is_plain = |feature: &Feature| Habit::of(*feature).is_none() && feature.count(4) == 1;
        worded.chain(Feature::ALL.iter().copied().filter(is_plain))
    }

    /// `None` if too few positions test it, and 0 if chance could explain it.
    pub fn habit(&self, feature: Feature) -> Option<f32> {
        self.lean(feature).map(|(habit, is_real)| if is_real { habit } else { 0.0 })
    }

    /// The habit as measured, and whether it is beyond chance.
    fn lean(&self, feature: Feature) -> Option<(f32, bool)> {
        let offers = &self.bank.column(feature).offers;
        let [mut lean, mut below, mut above, mut variance] = [0.0f32; 4];
        let mut tests = 0;
        for (value, offer) in self.values(feature).zip(offers).filter(|(_, offer)| offer.least < offer.most) {
            let Some(value) = value else { continue };
            lean += value - offer.mean;
            below += offer.mean - offer.least;
            above += offer.most - offer.mean;
            variance += offer.variance;
            tests += 1;
        }
        let is_real = lean.abs() > BEYOND_CHANCE * variance.sqrt();
        let habit = (lean / if lean < 0.0 { below } else { above }).clamp(-1.0, 1.0);
        (tests >= FEWEST_TESTS).then_some((habit, is_real))
    }

    pub fn profile(&self) -> Profile {
        Profile(HABITS.each_ref().map(|habit| self.habit(habit.feature).unwrap_or(0.0)))
    }

    /// How one habit differs from that of a player on the same bank, if beyond chance.
    pub fn change_from(&self, earlier: &Self, feature: Feature) -> Option<HabitChange> {
        let (before, after) = earlier.habit(feature).zip(self.habit(feature))?;
        // If the two played alike, each difference would as likely have had the other sign.
        let (sum, squares) =
            self.gaps(earlier, feature).fold((0.0, 0.0), |(sum, squares), (_, gap)| (sum + gap, squares + gap * gap));
        let is_real = sum * (after - before).signum() > BEYOND_CHANCE * f32::sqrt(squares);
        (is_real && self.distance_from(earlier, feature) >= SMALLEST_CHANGE).then_some(HabitChange {
            feature,
            before,
            after,
        })
    }

    /// How far a habit has moved. One that slips under the bar of chance is shown as 0, which overstates its move.
    pub fn distance_from(&self, earlier: &Self, feature: Feature) -> f32 {
        let shown = earlier.habit(feature).zip(self.habit(feature)).map(|(before, after)| (after - before).abs());
        let measured = earlier.lean(feature).zip(self.lean(feature)).map(|(before, after)| (after.0 - before.0).abs());
        shown.zip(measured).map_or(0.0, |(shown, measured)| shown.min(measured))
    }

    /// Of the habits that have words, the one that is most worth telling first.
    pub fn changes_from(&self, earlier: &Self) -> Vec<HabitChange> {
        let mut changes: Vec<_> = HABITS.iter().filter_map(|habit| self.change_from(earlier, habit.feature)).collect();
        changes.sort_by(|a, b| b.weight().total_cmp(&a.weight()));
        changes
    }

    /// In how many positions the two make different moves, and of how many.
    pub fn disagreements(&self, other: &Self) -> (usize, usize) {
        let poses =
            self.answers.iter().zip(&other.answers).filter_map(|(a, b)| Some((a.as_ref()?.pose, b.as_ref()?.pose)));
        poses.fold((0, 0), |(differing, all), (a, b)| (differing + usize::from(a != b), all + 1))
    }

    /// A position that shows the change plainly: the earlier player's move, and then this one's.
    pub fn example(&self, earlier: &Self, change: HabitChange) -> Option<Example> {
        let feature = change.feature;
        let mut telling: Vec<_> =
            self.gaps(earlier, feature).filter(|(_, gap)| gap * (change.after - change.before) > 0.0).collect();
        let is_readable = |index: usize| (2..=READABLE_ROWS).contains(&self.bank.positions[index].game.well.top());
        if telling.iter().any(|&(index, _)| is_readable(index)) {
            telling.retain(|&(index, _)| is_readable(index));
        }
        // A large difference, but not the freak that the very largest would be.
        telling.sort_by(|a, b| a.1.abs().total_cmp(&b.1.abs()));
        let &(index, _) = telling.get(telling.len() * 4 / 5)?;
        let (rules, well) = (&self.bank.rules, self.bank.positions[index].game.well);
        let poses = [earlier.answers[index]?.pose, self.answers[index]?.pose];
        let cells = poses.map(|pose| feature.cells(0, rules, pose, &Afterstate::new(rules, &well, pose)));
        let lit = [0, 1].map(|who| cells[who].iter().copied().filter(|cell| !cells[1 - who].contains(cell)).collect());
        Some(Example { well, poses, lit })
    }

    /// For each position that both answered, its index and this player's value less the other's.
    fn gaps(&self, other: &Self, feature: Feature) -> impl Iterator<Item = (usize, f32)> {
        let both = self.values(feature).zip(other.values(feature)).enumerate();
        both.filter_map(|(index, (ours, theirs))| Some((index, ours? - theirs?)))
    }

    fn values(&self, feature: Feature) -> impl Iterator<Item = Option<f32>> {
        let column = self.bank.column(feature);
        self.answers.iter().zip(&self.bank.positions).map(move |(answer, position)| {
            let Answer { pose, landing } = (*answer)?;
            Some(
                landing.map_or_else(
                    || self.bank.value(feature, &position.game, pose),
                    |index| column.values[index as usize],
                ),
            )
        })
    }
}

/// Where the player brings the piece to rest, by one move or by many keys.
fn landing_of(thinker: &mut dyn Thinker, bank: &Bank, mut game: Game, stop: &Stop) -> Option<Pose> {
    while game.status == Status::Playing {
        match thinker.choose(&game, stop)? {
            Move::Place(placement) => return Some(placement.pose),
            key => {
                if let Some((pose, _)) = game.imagine(&bank.rules, key) {
                    return Some(pose);
                }
            }
        }
    }
    None
}
