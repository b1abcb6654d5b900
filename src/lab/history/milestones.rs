//! The events of a run that are worth a look.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Leader, Place};
use crate::{
    base::{Result, Seed, Stop, is_default, numbers::count},
    behaviour::{HabitChange, Habits, Profile},
    choices,
    game::Rules,
    learn::{GameRecord, Individual, Judging, Method, Part, Snapshot},
    player::Player,
};

/// A record is worth telling once it is this many times the last one told.
const RECORD_MARGIN: f64 = 1.5;
const SMALLEST_RECORD: u64 = 10;
/// A stall is at least this many steps with no new champion, and as long as the run had been before it.
const SHORTEST_STALL: u64 = 30;
/// Blank players clear a line now and then by luck. One has learned to if it does so in this share of its test games.
const GAMES_WITH_A_LINE: f64 = 0.9;
/// One generation's pieces can be lucky or unlucky for everyone. So the level that a population has reached is the
/// median of this many means, and it has collapsed only after this many steps below half of that.
const LEVEL_STEPS: usize = 5;
const COLLAPSE_STEPS: usize = 3;
const RECOVERY: f64 = 2.5;

choices! {
    pub enum MilestoneKind as "milestone" {
        FirstLine = "first_line",
        FirstFour = "first_four",
        Record = "record",
        Champion = "champion",
        Habit = "habit",
Spread = "spread",
Takeover = "takeover",
        Collapse = "collapse",
        Stall = "stall",
        World = "world",
        Disaster = "disaster",
        Islands = "islands",
        Release = "release",
        LineLost = "line_lost",
        LineWon = "line_won",
        Recovery = "recovery",
        Regrown = "regrown",
Design = "design",
NewUse = "new_use",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Milestone {
    pub step: u64,
    pub kind: MilestoneKind,
    /// Lines for a record, the result for a champion, the mean for a collapse, the step of the ancestor for a
    /// takeover, the steps waited for a stall, the step of the last discoverer for a habit, the family for a spread or a line,
    /// how many times the mean has grown for a recovery, and the number of players once regrown.
    pub value: f64,
    /// The rank of the player to watch. One past the last rank is the step's contender.
    pub rank: u32,
    /// The game that it happened in, if it is an event in one.
    pub game: Option<Seed>,
    /// For a habit.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub discovery: Option<Discovery>,
    /// For a new use. Its value is then the share of moves that depend on the part.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub part: Option<Part>,
    /// Where it happened. 0 if that is the whole population.
    #[serde(default, skip_serializing_if = "is_default")]
    pub island: u8,
}

/// A new champion plays in a clearly different way from the last discoverer.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Discovery {
    pub change: HabitChange,
    /// Whether the change is from its parent.
    pub at_birth: bool,
    /// The discoverer's, for its face.
    pub profile: Profile,
}

impl Discovery {
    /// A smaller change is real too, but would fill the story with hair-splitting.
    pub const SMALLEST_CHANGE: f32 = 0.2;

    /// `born` is the champion as it played in its step, with its parents.
    pub fn of(born: &Individual, earlier: &Arc<dyn Player>, rules: &Rules, stop: &Stop) -> Result<Option<Self>> {
        let habits = Habits::of(&born.player, rules, stop)?;
        let learned_since = |other: &Habits, smallest: f32| {
            let mut changes = habits.changes_from(other);
            changes.retain(|it| it.is_learned() && habits.distance_from(other, it.feature) >= smallest);
            changes
        };
        let earlier = Habits::of(earlier, rules, stop)?;
        let gains = learned_since(&earlier, 0.0);
        if gains.is_empty() {
            return Ok(None);
        }
        let parent = born.parents.first().map(|parent| Habits::of(&parent.player, rules, stop)).transpose()?;
        let own = parent.map(|parent| learned_since(&parent, Self::SMALLEST_CHANGE)).unwrap_or_default();
        // A way that another line already had is news too, where it joins something that the other lacked.
        let own = own.into_iter().find(|own| own.is_a_new_way() || gains.iter().any(|it| it.feature == own.feature));
        let change = own.or_else(|| learned_since(&earlier, Self::SMALLEST_CHANGE).first().copied());
        Ok(change.map(|change| Self { change, at_birth: own.is_some(), profile: habits.profile() }))
    }
}

impl Milestone {
    pub fn new(kind: MilestoneKind, Place { step, rank }: Place, value: f64) -> Self {
        Self { step, kind, value, rank, game: None, discovery: None, part: None, island: 0 }
    }

    pub fn place(&self) -> Place {
        Place { step: self.step, rank: self.rank }
    }

    /// A few words, for a flag on a chart.
    pub fn label(&self) -> String {
        match self.kind {
            MilestoneKind::FirstLine => "first line".into(),
            MilestoneKind::FirstFour => "first four at once".into(),
            MilestoneKind::Record => format!("{} lines", count(self.value as u64)),
            MilestoneKind::Champion => "new champion".into(),
            MilestoneKind::Habit => self.discovery.map_or("new habit".into(), |found| found.change.phrase()),
            MilestoneKind::Spread => "a family spreads".into(),
            MilestoneKind::Takeover => "one ancestor of all".into(),
            MilestoneKind::Collapse => "collapse".into(),
            MilestoneKind::Stall => "stall".into(),
            MilestoneKind::World => "a new world".into(),
            MilestoneKind::Disaster => "disaster".into(),
            MilestoneKind::Islands => "islands".into(),
            MilestoneKind::Release => "a rival".into(),
            MilestoneKind::LineLost => "a line dies out".into(),
            MilestoneKind::LineWon => "a line takes over".into(),
            MilestoneKind::Recovery => "recovery".into(),
            MilestoneKind::Regrown => "grown back".into(),
            MilestoneKind::Design => "a new design".into(),
            MilestoneKind::NewUse => self.part.map_or("a new use".into(), |part| format!("uses its {}", part.words())),
        }
    }

    /// Whether it was done to the run, and did not come of it.
    pub fn is_from_outside(&self) -> bool {
        use MilestoneKind::{Design, Disaster, Islands, Release, World};
        matches!(self.kind, World | Disaster | Islands | Release | Design)
    }

    /// Whether the screen should slow down for it. New champions come too often for that, and the spread of a
    /// family has no one moment.
    pub fn is_major(&self) -> bool {
        !matches!(self.kind, MilestoneKind::Champion | MilestoneKind::Spread | MilestoneKind::Regrown)
    }
}

/// What has been seen so far, to tell what is new.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct MilestoneTracker {
    record_lines: u64,
    seen_four: bool,
    /// Whether a champion has cleared lines reliably. `None` until one has been seen.
    #[serde(default)]
    clears_lines: Option<bool>,
    /// How games were judged when `best_level` and `best_result` were reached.
    #[serde(rename = "trial")]
    judging: Option<Judging>,
    #[serde(default)]
    best_level: Option<f64>,
    #[serde(default)]
    lowest_mean: f64,
    /// Of the last few steps, oldest first.
    #[serde(default)]
    recent_means: Vec<f64>,
    collapsed: bool,
    best_result: Option<f64>,
    last_gain: u64,
    /// Set from when a new world makes the mean fall until it has recovered.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    setback: Option<Setback>,
}

/// The mean before a change of world, and just after it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Setback {
    before: f64,
    low: f64,
}

impl MilestoneTracker {
    /// `edited` says whether a setting changed in this step.
    pub fn observe(
        &mut self,
        method: &Method,
        step: u64,
        edited: bool,
        snapshot: &Snapshot,
        champion: &Leader,
    ) -> Vec<Milestone> {
        // A run from before there were milestones has passed its early ones, so its next step only sets the marks.
        let joined_late = self.judging.is_none() && step > 1;
        let mut found = Vec::from_iter(self.setback(step, snapshot).filter(|_| !method.lower_is_better));
        if self.judging.replace(snapshot.judging) != Some(snapshot.judging) {
            self.best_level = None;
            self.best_result = None;
            self.collapsed = false;
            self.lowest_mean = 0.0;
            self.recent_means.clear();
        }
        found.extend(self.first_line(step, snapshot, champion));
        found.extend(self.games(step, snapshot, champion));
        found.extend(self.champion(method, step, snapshot, champion));
        found.extend(self.collapse(step, edited, snapshot).filter(|_| !method.lower_is_better));
        if joined_late { Vec::new() } else { found }
    }

    /// A new world that halves the mean is a collapse. The population has recovered once it is nearly as fit as it
    /// was, or [`RECOVERY`] times as fit as at first, for some steps in a row.
    fn setback(&mut self, step: u64, snapshot: &Snapshot) -> Option<Milestone> {
        let (old, new, mean) = (self.judging?, snapshot.judging, snapshot.mean());
        let typical = Place { step, rank: snapshot.individuals.len() as u32 / 2 };
        if old != new {
            let before = *self.recent_means.last()?;
            let is_the_same_island = old.world.island == new.world.island;
            let is_comparable =
                is_the_same_island && old.world != new.world && (old.cap, old.fitness) == (new.cap, new.fitness);
            self.setback =
                (is_comparable && mean > 0.0 && mean < 0.5 * before).then_some(Setback { before, low: mean });
            return self.setback.map(|_| Milestone::new(MilestoneKind::Collapse, typical, mean));
        }
        let Setback { before, low } = self.setback?;
        let lately = self.recent_means.iter().rev().take(COLLAPSE_STEPS - 1).chain([&mean]);
        let level = (0.8 * before).min(RECOVERY * low);
        self.setback.take_if(|_| lately.clone().all(|mean| *mean >= level))?;
        Some(Milestone::new(MilestoneKind::Recovery, typical, mean / low))
    }

    /// There is nothing to tell if the first champion could already clear lines.
    fn first_line(&mut self, step: u64, snapshot: &Snapshot, champion: &Leader) -> Option<Milestone> {
        let games = &champion.individual.games;
        let mut cleared = games.iter().filter(|game| game.lines > 0);
        let is_reliable = cleared.clone().count() as f64 >= GAMES_WITH_A_LINE * games.len() as f64;
        let before = self.clears_lines.replace(is_reliable || self.clears_lines == Some(true));
        let game = cleared.next().filter(|_| is_reliable && before == Some(false) && champion.step == step)?;
        let rank = champions_rank(snapshot);
        Some(Milestone { game: Some(game.seed), ..Milestone::new(MilestoneKind::FirstLine, Place { step, rank }, 1.0) })
    }

    /// A learner with no population explores in training, so only its validation games can be played again.
    fn games(&mut self, step: u64, snapshot: &Snapshot, champion: &Leader) -> Vec<Milestone> {
        let validated = champion.step == step && snapshot.individuals.len() == 1;
        let players = if validated { std::slice::from_ref(&champion.individual) } else { &snapshot.individuals };
        let games =
            || players.iter().zip(0..).flat_map(|(player, rank)| player.games.iter().map(move |game| (rank, game)));
        let at = |kind, value: u64, (rank, game): (u32, &GameRecord)| Milestone {
            game: Some(game.seed),
            ..Milestone::new(kind, Place { step, rank }, value as f64)
        };
        let mut found = Vec::new();
        if let Some(best) =
            games().min_by_key(|(_, game)| std::cmp::Reverse(game.lines)).filter(|(_, game)| game.lines > 0)
        {
            let lines = best.1.lines;
            // What comes before it clears lines reliably is only the mark to beat.
            if step == 1 || self.clears_lines != Some(true) {
                self.record_lines = self.record_lines.max(lines);
            } else if lines >= SMALLEST_RECORD && lines as f64 >= RECORD_MARGIN * self.record_lines as f64 {
                found.push(at(MilestoneKind::Record, lines, best));
                self.record_lines = lines;
            }
        }
        if let Some(four) = games().find(|(_, game)| game.fours > 0).filter(|_| !self.seen_four) {
            found.push(at(MilestoneKind::FirstFour, 4, four));
            self.seen_four = true;
        }
        found
    }

    fn champion(&mut self, method: &Method, step: u64, snapshot: &Snapshot, champion: &Leader) -> Option<Milestone> {
        let result = champion.individual.fitness;
        let before = self.best_result.replace(result).filter(|_| champion.judging == snapshot.judging);
        let rank = champions_rank(snapshot);
        let Some(before) = before else {
            self.best_result = self.best_result.filter(|_| champion.judging == snapshot.judging);
            self.last_gain = step;
            return None;
        };
        // Where players fight, the champion is chosen by duels, and not by its fitness.
        let is_new = if method.fights { champion.step == step } else { !method.at_least_as_good(before, result) };
        if is_new {
            self.last_gain = step;
            let game = champion.individual.games.first().map(|game| game.seed);
            return Some(Milestone { game, ..Milestone::new(MilestoneKind::Champion, Place { step, rank }, result) });
        }
        let waited = step - self.last_gain;
        let stall = Milestone::new(MilestoneKind::Stall, Place { step, rank: 0 }, waited as f64);
        (waited == self.last_gain.max(SHORTEST_STALL)).then_some(stall)
    }

    /// The population's mean has fallen below half of its best level. After an edit, that needs no further proof.
    /// It must mostly recover before it can collapse again.
    fn collapse(&mut self, step: u64, edited: bool, snapshot: &Snapshot) -> Option<Milestone> {
        let size = snapshot.individuals.len();
        let mean = snapshot.mean();
        // A mean that has only just climbed past zero halves at every wobble, so its climb counts too.
        self.lowest_mean = self.lowest_mean.min(mean);
        self.recent_means.push(mean);
        self.recent_means.drain(..self.recent_means.len().saturating_sub(LEVEL_STEPS));
        let mut sorted: [f64; LEVEL_STEPS] = self.recent_means[..].try_into().ok()?;
        sorted.sort_by(f64::total_cmp);
        let best = self.best_level.map_or(sorted[LEVEL_STEPS / 2], |best| best.max(sorted[LEVEL_STEPS / 2]));
        self.best_level = Some(best);
        let judged = &self.recent_means[LEVEL_STEPS - if edited { 1 } else { COLLAPSE_STEPS }..];
        let is_low = judged.iter().all(|mean| *mean < 0.5 * (best + self.lowest_mean));
        let begins = !self.collapsed && size > 1 && best > 0.0 && is_low;
        self.collapsed = begins || (self.collapsed && mean < 0.8 * best);
        begins.then_some(Milestone::new(MilestoneKind::Collapse, Place { step, rank: size as u32 / 2 }, mean))
    }
}

/// Where a new champion stands in its step: first, or one past the last if it is the step's contender.
fn champions_rank(snapshot: &Snapshot) -> u32 {
    if snapshot.contender.is_some() { snapshot.individuals.len() as u32 } else { 0 }
}
