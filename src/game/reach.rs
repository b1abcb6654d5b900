//! Every resting place that keys can reach. Straight drops and shifts find nearly all of them, so turns are tried
//! only while a place is left over, or a spin is possible.

use fearless_simd::{Level, Simd};
use rayon::prelude::*;
use smallvec::SmallVec;

use super::{
    Falling, MAX_PIECE_SIZE, MAX_ROWS, Piece, Placement, Pose, Rules, Spin, SpinRule, Well, bitboard::Bitboard,
    kicks::LAST_SRS_TRY,
};
use crate::dispatch;

/// It has room for those of two tetrominoes before it allocates.
pub type Placements = SmallVec<[Placement; 128]>;

/// No turn moves a piece up or down by more rows than this, its kick included.
pub(super) const DEEPEST_TURN: usize = 4;

/// The search for one piece in one well. With one vector to a bitboard, all above it is open sky.
struct Reach<'a, S: Simd, const N: usize> {
    simd: S,
    rules: &'a Rules,
    well: &'a Well,
    piece: u8,
    /// By rotation: where the piece has room, and where it comes to rest.
    free: [Bitboard<S, N>; 4],
    resting: [Bitboard<S, N>; 4],
    /// By turn, under the corner rule: reached by a turn, and by one that needed the last kick of SRS.
    turned: [Bitboard<S, N>; 4],
    turned_last: [Bitboard<S, N>; 4],
}

/// Searches with the fewest vectors that will do.
macro_rules! search {
    ($simd:expr, $rules:expr, $well:expr, $piece:expr, |$reach:ident| $then:expr) => {
        if is_low($rules, $well, $piece) {
            let $reach = Reach::<_, 1>::new($simd, $rules, $well, $piece);
            $then
        } else {
            let $reach = Reach::<_, 4>::new($simd, $rules, $well, $piece);
            $then
        }
    };
}

/// Whether a piece has room to turn above the stack, so that every straight drop is reached.
#[inline(always)]
pub(super) fn has_open_sky(rules: &Rules, well: &Well, piece: u8) -> bool {
    let side = usize::from(rules.piece(piece).side);
    side <= well.width() && well.top() + DEEPEST_TURN + side <= rules.spawn_pose(piece).row.into()
}

/// Whether every turn that ends in the stack starts in the lowest sixteen rows, and clear of the ceiling.
#[inline(always)]
fn is_low(rules: &Rules, well: &Well, piece: u8) -> bool {
    let highest_start = well.top() + DEEPEST_TURN - 1;
    highest_start < 16
        && highest_start + DEEPEST_TURN + MAX_PIECE_SIZE <= well.height()
        && has_open_sky(rules, well, piece)
}

impl<'a, S: Simd, const N: usize> Reach<'a, S, N> {
    #[inline(always)]
    fn new(simd: S, rules: &'a Rules, well: &'a Well, piece: u8) -> Self {
        let nowhere = [Bitboard::splat(simd, 0); 4];
        let mut reach =
            Self { simd, rules, well, piece, free: nowhere, resting: nowhere, turned: nowhere, turned_last: nowhere };
        reach.flood();
        reach
    }

    #[inline(always)]
    fn piece(&self) -> &'a Piece {
        self.rules.piece(self.piece)
    }

    /// Where something this wide has room in the rows above the bitboards.
    #[inline(always)]
    fn sky(&self, width: u8) -> u16 {
        if N == 1 { self.well.full_row() >> (width - 1) } else { 0 }
    }

    #[inline(always)]
    fn flood(&mut self) {
        let simd = self.simd;
        let well = self.well;
        let piece = self.piece();
        let mut gaps = !Bitboard::of(simd, well.padded_rows()) & Bitboard::splat(simd, well.full_row());
        let mut stack = Bitboard::splat(simd, u16::MAX);
        if N > 1 {
            gaps = gaps & Bitboard::below(simd, well.height());
            stack = Bitboard::below(simd, well.top());
        }
        let mut gaps_above = [gaps; MAX_PIECE_SIZE];
        for y in 1..MAX_PIECE_SIZE {
            gaps_above[y] = gaps_above[y - 1].lowered(self.sky(1));
        }
        let open = N == 1 || has_open_sky(self.rules, well, self.piece);
        let mut reached = self.resting;
        let mut missing = Bitboard::splat(simd, 0);
        // The first turns are the rotations.
        for (rotation, turn) in piece.turns.iter().enumerate().take(piece.shapes.len().min(4)) {
            let mut free = Bitboard::splat(simd, u16::MAX);
            for &(x, y) in &turn.cells {
                free = free & gaps_above[usize::from(y)].sideways(-(x as i8 & 7));
            }
            let resting = free & !free.raised();
            if open {
                reached[rotation] = free & !(stack & !free).shadow();
                if (resting & !reached[rotation]).any() {
                    reached[rotation] = spread(reached[rotation], free);
                }
            }
            missing = missing | (resting & !reached[rotation]);
            self.free[rotation] = free;
            self.resting[rotation] = resting;
        }
        let may_spin = self.rules.spin_rule(self.piece) == SpinRule::Corners && self.has_cornered_place(gaps);
        if !may_spin && !missing.any() {
            return;
        }
        let mut by_turn = self.turned;
        for (start, turn) in by_turn.iter_mut().zip(&piece.turns) {
            *start = reached[usize::from(turn.rotation) % 4];
        }
        if !open {
            let spawn = self.rules.spawn_in(well, self.piece);
            let mut rows = [0; MAX_ROWS];
            rows[usize::from(spawn.row)] = 1 << spawn.column;
            by_turn[0] = spread(Bitboard::of(simd, &rows) & self.free[0], self.free[0]);
        }
        self.turn_everywhere(&mut by_turn, may_spin);
        for (places, turn) in by_turn.iter().zip(&piece.turns) {
            let rotation = usize::from(turn.rotation) % 4;
            reached[rotation] = reached[rotation] | *places;
        }
        for (resting, reached) in self.resting.iter_mut().zip(reached) {
            *resting = *resting & reached;
        }
    }

    /// Whether a T could rest with three of its corners filled.
    #[inline(always)]
    fn has_cornered_place(&self, gaps: Bitboard<S, N>) -> bool {
        let mut cornered = Bitboard::splat(self.simd, 0);
        for (resting, turn) in self.resting.iter().zip(&self.piece().turns) {
            let (left, bottom) = turn.offset;
            let low = gaps.moved(0, bottom, self.sky(1));
            let high = gaps.moved(0, bottom - 2, self.sky(1));
            let [a, b, c, d] =
                [low.sideways(left), low.sideways(left - 2), high.sideways(left), high.sideways(left - 2)];
            let two_open = (a & b) | (c & d) | ((a | b) & (c | d));
            cornered = cornered | (*resting & !two_open);
        }
        cornered.any()
    }

    /// Turns the piece from every place that it has reached, until that leads nowhere new.
    #[inline(always)]
    fn turn_everywhere(&mut self, reached: &mut [Bitboard<S, N>; 4], may_spin: bool) {
        let piece = self.piece();
        let mut fresh = *reached;
        let mut pending = (1u8 << piece.turns.len()) - 1;
        while pending != 0 {
            let turn = pending.trailing_zeros() as usize % 4;
            pending &= pending - 1;
            let from = std::mem::replace(&mut fresh[turn], Bitboard::splat(self.simd, 0));
            for way in &piece.turns[turn].ways {
                let next = usize::from(way.to) % 4;
                let rotation = usize::from(piece.turns[next].rotation) % 4;
                let free = self.free[rotation];
                let unreached = free & !reached[next];
                if !may_spin && !unreached.any() {
                    continue;
                }
                let sky = self.sky(piece.shapes[rotation].width);
                let mut stuck = from;
                let mut arrived = Bitboard::splat(self.simd, 0);
                for (&(dx, dy), attempt) in way.tries.iter().zip(1..) {
                    let fitting = stuck & free.moved(-dx, -dy, sky);
                    let moved = fitting.moved(dx, dy, 0);
                    if attempt == LAST_SRS_TRY {
                        self.turned_last[next] = self.turned_last[next] | moved;
                    }
                    arrived = arrived | moved;
                    stuck = stuck & !fitting;
                }
                if may_spin {
                    self.turned[next] = self.turned[next] | arrived;
                }
                if (arrived & unreached).any() {
                    let new = spread(arrived & unreached, unreached);
                    reached[next] = reached[next] | new;
                    fresh[next] = fresh[next] | new;
                    pending |= 1 << next;
                }
            }
        }
    }

    #[inline(always)]
    fn count(&self) -> u64 {
        let mut count = 0;
        for resting in self.resting.iter().take(self.piece().shapes.len()) {
            count += resting.count();
        }
        count
    }

    #[inline(always)]
    fn list(&self, hold: bool, placements: &mut Placements) {
        let rule = self.rules.spin_rule(self.piece);
        for (rotation, shape) in self.piece().shapes.iter().enumerate().take(4) {
            for column in 0..(self.well.width() as u8 + 1).saturating_sub(shape.width) {
                let mut rows = self.resting[rotation].column(column);
                while rows != 0 {
                    let row = rows.trailing_zeros() as u8;
                    let pose = Pose { piece: self.piece, rotation: rotation as u8, column, row };
                    // Only the corner rule asks how the piece came, and its T has a rotation for each turn.
                    let spin = match rule {
                        SpinRule::Immobile => self.spin(pose, 0),
                        SpinRule::Corners if self.turned[rotation].column(column) >> row & 1 == 1 => {
                            let last = self.turned_last[rotation].column(column) >> row & 1 == 1;
                            self.spin(pose, if last { LAST_SRS_TRY } else { 1 })
                        }
                        _ => Spin::None,
                    };
                    placements.push(Placement { spin, ..Placement::new(pose, hold) });
                    rows &= rows - 1;
                }
            }
        }
    }

    #[inline(always)]
    fn spin(&self, pose: Pose, turned_by_try: u8) -> Spin {
        Falling { turn: pose.rotation, turned_by_try, ..Falling::new(pose) }.spin(self.rules, self.well)
    }
}

/// Adds all that shifts and falls lead to.
#[inline(always)]
fn spread<S: Simd, const N: usize>(mut reached: Bitboard<S, N>, free: Bitboard<S, N>) -> Bitboard<S, N> {
    loop {
        // Two keys at a time are mostly all that it takes.
        let once = reached | free & (reached.sideways(1) | reached.sideways(-1) | reached.lowered(0));
        let twice = once | free & (once.sideways(1) | once.sideways(-1) | once.lowered(0));
        if !(twice & !once).any() {
            return twice;
        }
        reached = twice;
    }
}

impl Rules {
    /// Adds the places where keys can bring `piece` to rest: lowest rotation first, then leftmost column, then
    /// lowest row. Each has the best spin of its routes.
    pub(crate) fn reach(&self, well: &Well, piece: u8, hold: bool, placements: &mut Placements) {
        dispatch!(Level::new(), simd => search!(simd, self, well, piece, |reach| reach.list(hold, placements)));
    }
}

/// The number of ways to place the pieces of `queue` in turn, with no hold and no lock-out.
pub fn perft(rules: &Rules, well: &Well, queue: &[u8]) -> u64 {
    /// With fewer pieces left than this, there is too little work to share among threads.
    const SHARED_FROM: usize = 3;
    let [piece, later @ ..] = queue else { return 1 };

    let mut placements = Placements::new();
    rules.reach(well, *piece, false, &mut placements);
    if let [last] = *later {
        let mut count = 0;
        // Choosing the vector instructions anew for each well would cost a good part of its search.
        dispatch!(Level::new(), simd => for placement in &placements {
            let mut well = *well;
            rules.land(&mut well, placement.pose);
            count += search!(simd, rules, &well, last, |reach| reach.count());
        });
        return count;
    }
    let after = |placement: &Placement| {
        let mut well = *well;
        rules.land(&mut well, placement.pose);
        perft(rules, &well, later)
    };
    if later.len() < SHARED_FROM { placements.iter().map(after).sum() } else { placements.par_iter().map(after).sum() }
}
