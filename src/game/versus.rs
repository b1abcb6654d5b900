//! What rules for two players add: a clock, attacks, and garbage that waits.

use serde::{Deserialize, Serialize};

use super::{Ending, Game, Garbage, Landing, Move, Placement, Rules, Spin, Status, Streak, Well};
use crate::{
    base::{Result, Seed},
    require,
};

/// The child of a game's seed that the sparring partner's attacks come from. Stored replays depend on it.
const SPARRING: u64 = (1 << 63) + 1;
/// The sparring partner sends from one row to this many at a time.
const LARGEST_SPARRING_ATTACK: usize = 4;
/// The well has as many rows, so more attacks than this cannot wait without ending the game.
const MOST_WAITING: usize = 40;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Versus {
    pub attack: AttackTable,
    pub ticks: Delays,
    /// The chance that a row has its hole elsewhere than the row before. An attack's first row always has.
    pub hole_change: f64,
    /// From this second on, rows rise that nothing can cancel, so that every game ends.
    pub floor_from: f64,
    /// What each further second adds to the rows that rise in a second.
    pub floor_growth: f64,
    /// A game played alone is attacked by a sparring partner. Each second adds this to the rows that it sends in one.
    pub sparring_growth: f64,
    /// Whether a side loses only if, once its garbage has risen, neither its piece nor the held one can appear.
    #[serde(default)]
    pub hold_rescues: bool,
    /// How many attacks can wait apart. A further one joins the newest, and delays it.
    #[serde(default = "Versus::usual_waiting")]
    pub most_waiting: usize,
}

/// The rows that a clear sends. The last entry of a list also stands for more.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AttackTable {
    /// For 1, 2, 3… lines.
    pub lines: Vec<u8>,
    pub spins: Vec<u8>,
    pub mini_spins: Vec<u8>,
    pub back_to_back: u8,
    /// Added for the first, second, third… clear in a row.
    pub combo: Vec<u8>,
    /// What a perfect clear sends, in place of all the above.
    pub perfect_clear: u8,
}

/// How long things take, in ticks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Delays {
    /// The length of a tick.
    pub milliseconds: u16,
    pub spawn: u16,
    /// The time that a program takes to name its move.
    pub answer: u16,
    /// A shift, a turn, or a row of soft drop. A hold and a hard drop are free.
    pub key: u16,
    /// For 1, 2, 3… lines.
    pub clears: Vec<u16>,
    pub perfect_clear: u16,
    /// The time from an attack until its rows are due.
    pub garbage: u16,
}

fn entry<T: Copy + Default>(table: &[T], index: u8) -> T {
    table.get(usize::from(index)).or(table.last()).copied().unwrap_or_default()
}

impl Versus {
    fn usual_waiting() -> usize {
        8
    }

    pub(super) fn check(&self) -> Result<()> {
        require!((0.0..=1.0).contains(&self.hole_change), "hole_change must be from 0 to 1");
        require!((0.0..=3_600.0).contains(&self.floor_from), "floor_from must be from 0 to 3,600 seconds");
        require!((0.001..=100.0).contains(&self.floor_growth), "floor_growth must be from 0.001 to 100");
        require!((0.0..=100.0).contains(&self.sparring_growth), "sparring_growth must be from 0 to 100");
        require!((1..=1_000).contains(&self.ticks.milliseconds), "a tick must last from 1 to 1,000 milliseconds");
        require!(self.ticks.spawn >= 1, "a piece must take at least one tick to spawn");
        require!((1..=MOST_WAITING).contains(&self.most_waiting), "most_waiting must be from 1 to {MOST_WAITING}");
        Ok(())
    }

    pub fn seconds(&self, ticks: u64) -> f64 {
        ticks as f64 * f64::from(self.ticks.milliseconds) / 1e3
    }

    /// The rows that a piece sends, and the ticks that its lines take to clear. `streak` is as it was before.
    #[inline]
    pub fn clear(&self, streak: Streak, lines: u8, spin: Spin, perfect: bool) -> (u32, u64) {
        let table = &self.attack;
        if lines == 0 {
            return (0, 0);
        } else if perfect {
            return (table.perfect_clear.into(), self.ticks.perfect_clear.into());
        }
        let by_lines = match spin {
            Spin::None => &table.lines,
            Spin::Mini => &table.mini_spins,
            Spin::Full => &table.spins,
        };
        let back_to_back = if streak.hard && Streak::is_hard(lines, spin) { table.back_to_back } else { 0 };
        let parts = [entry(by_lines, lines - 1), back_to_back, entry(&table.combo, streak.combo)];
        (parts.into_iter().map(u32::from).sum(), entry(&self.ticks.clears, lines - 1).into())
    }

    /// From a piece's spawn until a program has locked it with so many keys.
    #[inline]
    pub fn ticks_to_lock(&self, keys: u64) -> u64 {
        u64::from(self.ticks.answer) + keys * u64::from(self.ticks.key)
    }
}

impl Rules {
    /// A well as it is, and then after each further row of one attack, for as long as it has room.
    pub(crate) fn under_attack(&self, mut well: Well, luck: Seed) -> impl Iterator<Item = Well> {
        let hole_change = self.versus.as_ref().map_or(0.0, |versus| versus.hole_change);
        let (mut hole, width) = (0, self.width);
        (0..).map(move |row| {
            let before = well;
            hole = Garbage { hole_change, ..Garbage::default() }.hole(luck, row, hole, width);
            if well.top() <= well.height() {
                well.raise(hole);
            }
            before
        })
    }
}

/// The garbage that waits for a game.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Incoming {
    /// The tick at which each attack is due, and its rows. Oldest first, then zeros. As pairs they would need
    /// padding, and a search copies this for every move.
    due: [u32; MOST_WAITING],
    rows: [u16; MOST_WAITING],
    /// The rows that have come from the sparring partner, and from the floor.
    sparred: u32,
    floor: u32,
}

impl Default for Incoming {
    fn default() -> Self {
        Self { due: [0; _], rows: [0; _], sparred: 0, floor: 0 }
    }
}

impl Incoming {
    pub fn rows(&self) -> u32 {
        self.rows_due(u64::MAX)
    }

    pub fn rows_due(&self, now: u64) -> u32 {
        let attacks = self.due.iter().zip(&self.rows).take_while(|(_, rows)| **rows > 0);
        attacks.filter(|(due, _)| u64::from(**due) <= now).map(|(_, rows)| u32::from(*rows)).sum()
    }

    pub(super) fn add(&mut self, versus: &Versus, due: u64, rows: u32) {
        let place = self.rows.iter().take_while(|rows| **rows > 0).count().min(versus.most_waiting - 1);
        self.due[place] = due as u32;
        self.rows[place] = self.rows[place].saturating_add(rows as u16);
    }

    /// Cancels waiting rows with `attack`, oldest first, and returns what is left of the attack.
    pub(super) fn cancel(&mut self, mut attack: u32) -> u32 {
        while attack > 0 && self.rows[0] > 0 {
            let cancelled = attack.min(self.rows[0].into());
            attack -= cancelled;
            self.rows[0] -= cancelled as u16;
            if self.rows[0] == 0 {
                self.pop();
            }
        }
        attack
    }

    fn pop(&mut self) -> u16 {
        let rows = std::mem::take(&mut self.rows[0]);
        self.due[0] = 0;
        self.due.rotate_left(1);
        self.rows.rotate_left(1);
        rows
    }
}

/// What a piece did as it locked.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LockResult {
    pub landing: Landing,
    /// Whether it emptied the well.
    pub perfect: bool,
    /// The rows that it earned, and those of them that waiting garbage did not cancel.
    pub attack: u32,
    pub sent: u32,
    /// The tick at which its lines have cleared.
    pub cleared: u64,
}

impl Game {
    /// The tick at which a program would have locked this piece.
    pub(crate) fn lock_tick(&self, rules: &Rules, versus: &Versus, placement: Placement) -> u64 {
        self.tally.ticks + versus.ticks_to_lock(self.key_count(rules, placement))
    }

    /// Locks a piece at tick `now`. The game's clock then stands at the next spawn.
    pub(super) fn lock_in_duel(
        &mut self,
        rules: &Rules,
        versus: &Versus,
        placement: Placement,
        now: u64,
    ) -> LockResult {
        let streak = self.streak;
        let (_, landing) = self.imagine(rules, Move::Place(placement)).expect("a placement locks its piece");
        let perfect = self.well.top() == 0;
        let (attack, clearing) = versus.clear(streak, landing.lines, placement.spin, perfect);
        self.tally.ticks = now + clearing + u64::from(versus.ticks.spawn);
        self.tally.attack += u64::from(attack);
        LockResult { landing, perfect, attack, sent: self.incoming.cancel(attack), cleared: now + clearing }
    }

    /// Raises the garbage that is due, and counts its rows.
    pub(super) fn take_garbage(&mut self, rules: &Rules, versus: &Versus, now: u64) -> u8 {
        let before = self.tally.garbage;
        let change = |hole_change: f64| Garbage { hole_change, ..Garbage::default() };
        while self.incoming.rows[0] > 0 && u64::from(self.incoming.due[0]) <= now {
            for row in 0..self.incoming.pop() {
                self.raise_row(rules, change(if row == 0 { 1.0 } else { versus.hole_change }));
            }
        }
        let late = (versus.seconds(now) - versus.floor_from).max(0.0);
        let floor = (versus.floor_growth * late * late / 2.0) as u32;
        for _ in std::mem::replace(&mut self.incoming.floor, floor)..floor.min(u16::MAX.into()) {
            self.raise_row(rules, change(versus.hole_change));
        }
        // Garbage can also lift what blocked the spawn out of the way.
        let may_recover =
            versus.hold_rescues && rules.ending != Ending::LockOut && self.well.top() <= self.well.height();
        if self.tally.garbage > before && (self.status == Status::Playing || self.status == Status::Lost && may_recover)
        {
            self.status = Status::Playing;
            self.spawn(rules, self.piece());
        }
        (self.tally.garbage - before) as u8
    }

    /// A move of a game that is played alone.
    #[inline(never)]
    pub(super) fn spar(&mut self, rules: &Rules, versus: &Versus, placement: Placement) -> Landing {
        let now = self.lock_tick(rules, versus, placement);
        self.meet_sparring(versus, now);
        let locked = self.lock_in_duel(rules, versus, placement, now);
        self.meet_sparring(versus, locked.cleared);
        Landing { raised: self.take_garbage(rules, versus, locked.cleared), ..locked.landing }
    }

    /// Takes in the attacks that have been sent by `now`.
    fn meet_sparring(&mut self, versus: &Versus, now: u64) {
        // More than this would fill any well.
        while self.incoming.rows() < 1_000 {
            let sparred = self.incoming.sparred;
            let rows = 1 + self.seed().child(SPARRING).child(sparred.into()).below(LARGEST_SPARRING_ATTACK) as u32;
            let sent = (2.0 * f64::from(sparred + rows) / versus.sparring_growth).sqrt() / versus.seconds(1);
            if sent > now as f64 {
                return;
            }
            self.incoming.sparred += rows;
            self.incoming.add(versus, sent as u64 + u64::from(versus.ticks.garbage), rows);
        }
    }
}
