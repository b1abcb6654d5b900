//! Every resting place that keys can reach. One word holds a bit for each row of a column, so a
//! shift, a kick or a fall moves the piece from all its rows at once.

use fearless_simd::Level;
use rayon::prelude::*;

use super::{
    Falling, MAX_PIECE_SIZE, MAX_WIDTH, Piece, Placement, Pose, Rules, Spin, SpinRule, Well, kicks::LAST_SRS_TRY,
};

use crate::dispatch;

/// For each turn and each column, a bit for each row.
type PoseSet = [[u64; MAX_WIDTH]; 4];

const NOWHERE: PoseSet = [[0; MAX_WIDTH]; 4];
/// No turn lowers a piece by more rows than this, its kick included.
const DEEPEST_TURN: usize = 4;

/// The search for one piece in one well.
pub(super) struct Reach<'a> {
    rules: &'a Rules,
    well: &'a Well,
    piece: u8,
    /// Where the piece has room.
    free: PoseSet,
    reached: PoseSet,
    /// Reached, and not yet moved on from.
    fresh: PoseSet,
    /// A bit for each word of `fresh` that is not empty.
    pending: u64,
    /// Reached by a turn, and by a turn that needed the last kick of SRS.
    turned: PoseSet,
    turned_last: PoseSet,
    /// By rotation rather than by turn, so that places with the same cells count once.
    resting: PoseSet,
}

impl<'a> Reach<'a> {
    /// Searches, and hands over the result. Its loops over columns are compiled for the CPU in use.
    #[inline(always)]
    pub fn search<R>(rules: &'a Rules, well: &'a Well, piece: u8, then: impl FnOnce(&Self) -> R) -> R {
        let mut reach = Self {
            rules,
            well,
            piece,
            free: NOWHERE,
            reached: NOWHERE,
            fresh: NOWHERE,
            pending: 0,
            turned: NOWHERE,
            turned_last: NOWHERE,
            resting: NOWHERE,
        };
        dispatch!(Level::new(), _ => reach.flood());
        then(&reach)
    }

    #[inline(always)]
    fn flood(&mut self) {
        find_room(&mut self.free, self.well, self.well.columns(), self.rules.piece(self.piece));
        let spawn = self.rules.spawn_in(self.well, self.piece);
        let side = usize::from(self.piece().side);
        if side <= self.well.width() && self.well.top() + DEEPEST_TURN + side <= spawn.row.into() {
            self.enter_from_open_sky();
        } else {
            self.arrive(0, spawn.column.into(), 1 << spawn.row);
        }
        while self.pending != 0 {
            let (turn, column) = take_first(&mut self.pending);
            self.move_on(turn, column);
        }
        for ((free, reached), turn) in self.free.iter().zip(&self.reached).zip(&self.rules.piece(self.piece).turns) {
            let resting = &mut self.resting[usize::from(turn.rotation)];
            for x in 0..MAX_WIDTH {
                resting[x] |= reached[x] & !(free[x] << 1);
            }
        }
    }

    #[inline(always)]
    fn piece(&self) -> &'a Piece {
        self.rules.piece(self.piece)
    }

    /// With room to turn above the stack, every straight drop is reached. That leaves few places,
    /// and only what is one key away from them needs moving on from.
    #[inline(always)]
    fn enter_from_open_sky(&mut self) {
        let mut solid = [0; MAX_WIDTH];
        for (solid, &height) in solid.iter_mut().zip(self.well.padded_heights()) {
            *solid = (1 << height) - 1;
        }
        find_room(&mut self.reached, self.well, solid, self.rules.piece(self.piece));

        // The corner rule must know of every turn that ends at rest, even where a drop does too.
        let by_turn = if self.rules.spin_rule(self.piece) == SpinRule::Corners { u64::MAX } else { 0 };
        let wanted = |free: u64, reached: u64| free & (!reached | by_turn & !(free << 1));
        let mut words = 0;
        for (index, (&free, &reached)) in self.free.as_flattened().iter().zip(self.reached.as_flattened()).enumerate() {
            words |= u64::from(wanted(free, reached) != 0) << index;
        }
        // One shift reaches most of them, and is much the cheapest key to try.
        let mut untried = words;
        while untried != 0 {
            let (turn, column) = take_first(&mut untried);
            let free = self.free[turn][column];
            let reached = &mut self.reached[turn];
            reached[column] |= free & (reached[column.saturating_sub(1)] | reached[(column + 1).min(MAX_WIDTH - 1)]);
            words ^= u64::from(wanted(free, reached[column]) == 0) << (turn * MAX_WIDTH + column);
        }
        while words != 0 {
            let (turn, column) = take_first(&mut words);
            self.revisit_around(turn, column, wanted(self.free[turn][column], self.reached[turn][column]));
        }
    }

    /// Revisits every place from which one key might lead to `rows`.
    #[inline(always)]
    fn revisit_around(&mut self, turn: usize, column: usize, rows: u64) {
        self.revisit(turn, column, rows << 1);
        self.revisit(turn, column.wrapping_sub(1), rows);
        self.revisit(turn, column + 1, rows);
        let turns = &self.piece().turns;
        for (way, back) in turns[turn].ways.iter().zip([1, 0]) {
            let from = usize::from(way.to) % 4;
            for &(dx, dy) in &turns[from].ways[back].tries {
                self.revisit(from, column.wrapping_sub(dx as usize), rows.rotate_right(dy as u32));
            }
        }
    }

    /// Has those of `rows` that are reached moved on from.
    #[inline(always)]
    fn revisit(&mut self, turn: usize, column: usize, rows: u64) {
        if column < MAX_WIDTH {
            let rows = rows & self.reached[turn][column];
            self.fresh[turn][column] |= rows;
            self.pending |= u64::from(rows != 0) << (turn * MAX_WIDTH + column);
        }
    }

    /// Takes in those of `rows` that are free and new.
    #[inline(always)]
    fn arrive(&mut self, turn: usize, column: usize, rows: u64) {
        let new = rows & self.free[turn][column] & !self.reached[turn][column];
        if new != 0 {
            self.reached[turn][column] |= new;
            self.fresh[turn][column] |= new;
            self.pending |= 1 << (turn * MAX_WIDTH + column);
        }
    }

    #[inline(always)]
    fn move_on(&mut self, turn: usize, column: usize) {
        let mut rows = std::mem::take(&mut self.fresh[turn][column]);
        let mut fallen = rows;
        while fallen != 0 {
            fallen = fallen >> 1 & self.free[turn][column] & !self.reached[turn][column];
            self.reached[turn][column] |= fallen;
            rows |= fallen;
        }
        for beside in [column.wrapping_sub(1), column + 1].into_iter().filter(|&beside| beside < MAX_WIDTH) {
            self.arrive(turn, beside, rows);
        }
        for way in &self.piece().turns[turn].ways {
            let next = usize::from(way.to) % 4;
            let mut stuck = rows;
            for (&(dx, dy), attempt) in way.tries.iter().zip(1..) {
                let to = column.wrapping_add_signed(dx.into());
                let Some(free) = self.free[next].get(to) else { continue };
                // A row that wraps round the word lands above the tallest well, where nothing is free.
                let fitting = stuck.rotate_left(dy as u32) & free;
                self.turned[next][to] |= fitting;
                if attempt == LAST_SRS_TRY {
                    self.turned_last[next][to] |= fitting;
                }
                self.arrive(next, to, fitting);
                stuck ^= fitting.rotate_right(dy as u32);
                if stuck == 0 {
                    break;
                }
            }
        }
    }

    fn count(&self) -> u64 {
        dispatch!(Level::new(), _ => self.resting.as_flattened().iter().map(|rows| u64::from(rows.count_ones())).sum())
    }

    /// Lowest rotation first, then leftmost column, then lowest row. Each has the best spin of its routes.
    #[inline]
    pub fn for_each(&self, hold: bool, mut take: impl FnMut(Placement)) {
        let spins = self.rules.spin_rule(self.piece) != SpinRule::None;
        for (resting, rotation) in self.resting.iter().zip(0..).take(self.piece().shapes.len()) {
            for (&(mut rows), column) in resting[..self.well.width()].iter().zip(0..) {
                while rows != 0 {
                    let pose = Pose { piece: self.piece, rotation, column, row: rows.trailing_zeros() as u8 };
                    take(Placement { pose, hold, spin: if spins { self.best_spin(pose) } else { Spin::None } });
                    rows &= rows - 1;
                }
            }
        }
    }

    /// Only the corner rule asks how the piece came, and its T has a rotation for each turn.
    fn best_spin(&self, pose: Pose) -> Spin {
        let within =
            |places: &PoseSet| places[usize::from(pose.rotation)][usize::from(pose.column)] >> pose.row & 1 == 1;
        let turned_by_try = if within(&self.turned_last) { LAST_SRS_TRY } else { within(&self.turned).into() };
        Falling { turn: pose.rotation, turned_by_try, ..Falling::new(pose) }.spin(self.rules, self.well)
    }
}

/// Clears the lowest bit of `words`, and gives the turn and column that it stands for.
#[inline(always)]
fn take_first(words: &mut u64) -> (usize, usize) {
    let first = words.trailing_zeros() as usize;
    *words &= *words - 1;
    (first / MAX_WIDTH % 4, first % MAX_WIDTH)
}

/// Where the piece is clear of `stack`, the walls and the ceiling.
#[inline(always)]
fn find_room(places: &mut PoseSet, well: &Well, stack: [u64; MAX_WIDTH], piece: &Piece) {
    let width = well.width();
    let inside = (1 << well.height()) - 1;
    let mut empty = [0; MAX_WIDTH + MAX_PIECE_SIZE];
    for x in 0..MAX_WIDTH {
        empty[x] = if x < width { inside & !stack[x] } else { 0 };
    }
    for (places, turn) in places.iter_mut().zip(&piece.turns) {
        let mut room = [u64::MAX; MAX_WIDTH];
        for &(x, y) in &turn.cells {
            let under = &empty[x.into()..][..MAX_WIDTH];
            for column in 0..MAX_WIDTH {
                room[column] &= under[column] >> y;
            }
        }
        *places = room;
    }
}

impl Well {
    /// For each column, a bit for each row.
    #[inline(always)]
    pub(crate) fn columns(&self) -> [u64; MAX_WIDTH] {
        let mut columns = [0; MAX_WIDTH];
        for &row in self.rows().iter().rev() {
            for (x, column) in columns.iter_mut().enumerate() {
                *column = *column << 1 | u64::from(row) >> x & 1;
            }
        }
        columns
    }
}

/// The number of ways to place the pieces of `queue` in turn, with no hold and no lock-out.
pub fn perft(rules: &Rules, well: &Well, queue: &[u8]) -> u64 {
    /// With fewer pieces left than this, there is too little work to share among threads.
    const SHARED_FROM: usize = 3;
    let [piece, later @ ..] = queue else { return 1 };
    if later.is_empty() {
        return Reach::search(rules, well, *piece, Reach::count);
    }
    let mut poses = Vec::with_capacity(64);
    Reach::search(rules, well, *piece, |reach| reach.for_each(false, |placement| poses.push(placement.pose)));
    let after = |pose: Pose| {
        let mut well = *well;
        rules.land(&mut well, pose);
        perft(rules, &well, later)
    };
    if later.len() < SHARED_FROM { poses.into_iter().map(after).sum() } else { poses.into_par_iter().map(after).sum() }
}
