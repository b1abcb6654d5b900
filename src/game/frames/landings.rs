//! Every place that the hands can bring a piece to before it locks.
//!
//! One `u64` holds the piece's places in one row: sixteen bits for each of its turns, a bit for each column of the
//! square that it turns in. A few operations then press a key in all of them.

use super::{
    Pace,
    hands::{Rhythm, TURN_PRESSES},
};
use crate::game::{Ending, Piece, Placement, Placements, Pose, Rules, Travel, Well};

/// A row of the widest well leaves a lane's last bit free, so that no shift carries into the next lane.
pub const WIDEST: u8 = 12;
/// The bit of a square that stands against the left wall.
const WALL: u8 = 3;
const LANE: u32 = 16;
const EACH_LANE: u64 = 0x0001_0001_0001_0001;
/// The rows that a piece can fall in the highest well, and some that it cannot.
const DEPTHS: usize = 44;
/// Solid rows under the floor, so that a piece's square can reach into them.
const UNDERGROUND: usize = 5;

/// A piece's turns, laid over each other.
#[derive(Clone, Debug, Default)]
pub(in crate::game) struct Stencil {
    /// Each cell of the square as (column, row), with the lanes of the turns that fill it.
    cells: Vec<(u8, u8, u64)>,
    /// The places between the walls.
    inside: u64,
}

impl Stencil {
    pub fn new(piece: &Piece) -> Self {
        let mut stencil = Self::default();
        for ((turn, columns), lane) in piece.turns.iter().zip(&piece.columns).zip((0..).step_by(LANE as usize)) {
            let (left, bottom) = (turn.offset.0 as u8, turn.offset.1 as u8);
            for (x, y) in turn.cells.iter().map(|&(x, y)| (x + left, y + bottom)) {
                match stencil.cells.iter_mut().find(|cell| (cell.0, cell.1) == (x, y)) {
                    Some(cell) => cell.2 |= 0xffff << lane,
                    None => stencil.cells.push((x, y, 0xffff << lane)),
                }
            }
            columns.clone().for_each(|column| stencil.inside |= 1 << (lane + column + WALL - left));
        }
        stencil
    }
}

/// Where a piece can lock.
#[derive(Clone)]
pub struct Landings {
    /// By the rows fallen.
    rests: [u64; DEPTHS],
    /// The steady runs after which the piece is still falling when the reaction time is up.
    premoves: u64,
}

impl Landings {
    pub fn premoves(&self) -> impl Iterator<Item = u8> + use<> {
        places(self.premoves)
    }

    #[inline]
    pub fn has(&self, spot: Spot) -> bool {
        self.rests[usize::from(spot.depth)] >> spot.place & 1 == 1
    }
}

/// A pose, as [`Landings`] keeps it.
#[derive(Clone, Copy, Debug)]
pub struct Spot {
    pub(super) place: u8,
    pub(super) depth: u8,
}

impl Spot {
    /// Whether it lies straight below where a premove leaves the piece.
    pub fn is_under(self, premove: u8) -> bool {
        self.place == premove
    }
}

#[inline]
fn places(mut set: u64) -> impl Iterator<Item = u8> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then_some(set.trailing_zeros() as u8);
        set &= set.wrapping_sub(1);
        lowest
    })
}

/// The shifts to the right and the clockwise turns that lead from one place to another.
pub(super) fn way(from: u8, to: u8, turns: usize) -> (i32, usize) {
    let lane = |place: u8| usize::from(place) / LANE as usize;
    (i32::from(to % LANE as u8) - i32::from(from % LANE as u8), (turns + lane(to) - lane(from)) % turns)
}

impl Rules {
    #[inline]
    pub(crate) fn spot(&self, pose: Pose) -> Spot {
        let turns = &self.piece(pose.piece).turns;
        let (left, bottom) = turns[usize::from(pose.rotation)].offset;
        let depth = self.spawn_pose(pose.piece).row as i8 - turns[0].offset.1 + bottom - pose.row as i8;
        Spot { place: pose.rotation * LANE as u8 + pose.column + WALL - left as u8, depth: depth as u8 }
    }
}

/// The room that one piece has in one well.
pub struct Field<'a> {
    rules: &'a Rules,
    piece: u8,
    pace: Pace,
    /// By the rows fallen.
    free: [u64; DEPTHS],
    /// The bits from the first lane in use to the last.
    last_lane: u32,
    spawn: u8,
}

impl<'a> Field<'a> {
    #[inline]
    pub fn new(rules: &'a Rules, well: &Well, piece: u8, pace: Pace) -> Self {
        let (Piece { turns, stencil, .. }, spawn) = (rules.piece(piece), rules.spawn_pose(piece));
        // From the top of the spawn's square downwards.
        let side = usize::from(rules.piece(piece).side);
        let top = UNDERGROUND + usize::from(spawn.row) + side - turns[0].offset.1 as usize;
        let mut filled = [u64::MAX; DEPTHS + UNDERGROUND];
        for (row, y) in filled.iter_mut().zip((0..top - UNDERGROUND).rev()) {
            *row = (u64::from(well.row(y)) << WALL) * EACH_LANE;
        }
        let mut free = [0; DEPTHS];
        let depths = (top - UNDERGROUND).min(DEPTHS - 1);
        free[..depths].fill(stencil.inside);
        for &(x, y, lanes) in &stencil.cells {
            for (free, row) in free[..depths].iter_mut().zip(&filled[side - 1 - usize::from(y)..]) {
                *free &= !(row >> x & lanes);
            }
        }
        Self { rules, piece, pace, free, last_lane: LANE * (turns.len() as u32 - 1), spawn: rules.spot(spawn).place }
    }

    /// With no premove. `charged` says that a held shift is still repeating from the last piece.
    pub fn landings(&self, charged: bool) -> Landings {
        let (hands, timing) = (self.rules.hands, &self.rules.timing);
        let mut landings = self.sweep(self.spawn, 0, hands.fresh(timing));
        if let Some(rhythm) = hands.charged(timing, charged) {
            let more = self.sweep(self.spawn, 0, rhythm);
            landings.rests.iter_mut().zip(more.rests).for_each(|(rests, more)| *rests |= more);
        }
        landings
    }

    /// After one of [`Landings::premoves`].
    pub fn landings_after(&self, premove: u8) -> Landings {
        let (hands, rhythm) = (self.rules.hands, self.rules.hands.fresh(&self.rules.timing));
        let (shifts, turns) = way(self.spawn, premove, self.rules.piece(self.piece).turns.len());
        let presses = shifts.unsigned_abs().max(TURN_PRESSES[turns]);
        self.sweep(premove, rhythm.frame(presses).max(hands.reaction.into()), rhythm)
    }

    /// Adds every placement on offer. Those that need no premove come first.
    pub(super) fn list_all(&self, charged: bool, placements: &mut Placements) {
        let mut known = self.landings(charged);
        self.list(&known, Travel::Direct, placements);
        for premove in known.premoves().filter(|_| self.rules.hands.reaction > 0) {
            let mut new = self.landings_after(premove);
            for (new, known) in new.rests.iter_mut().zip(&mut known.rests) {
                (*new, *known) = (*new & !*known, *new | *known);
            }
            if new.rests != [0; DEPTHS] {
                self.list(&new, Travel::Via(premove), placements);
            }
        }
    }

    /// Adds the landings: lowest rotation first, then leftmost column, then highest row.
    pub fn list(&self, landings: &Landings, travel: Travel, placements: &mut Placements) {
        let (rules, piece) = (self.rules, self.piece);
        let mut depths = [0u64; 64];
        let mut any = 0;
        for (depth, &rests) in landings.rests.iter().enumerate() {
            places(rests).for_each(|place| depths[usize::from(place)] |= 1 << depth);
            any |= rests;
        }
        let turns = &rules.piece(piece).turns;
        let square = rules.spawn_pose(piece).row as i8 - turns[0].offset.1;
        for place in places(any) {
            let rotation = place / LANE as u8;
            let (left, bottom) = turns[usize::from(rotation)].offset;
            for depth in places(depths[usize::from(place)]) {
                let (column, row) = (place % LANE as u8 + left as u8 - WALL, (square + bottom - depth as i8) as u8);
                let pose = Pose { piece, rotation, column, row };
                if rules.ending == Ending::NoMove || row + rules.shape(pose).height <= rules.height {
                    placements.push(Placement { travel, ..Placement::new(pose, false) });
                }
            }
        }
    }

    #[inline(always)]
    fn clockwise(&self, places: u64) -> u64 {
        places << LANE | places >> self.last_lane
    }

    #[inline(always)]
    fn turned(&self, places: u64) -> u64 {
        self.clockwise(places) | places >> LANE | places << self.last_lane
    }

    /// Follows every move from one place and frame. It goes by spans of frames in which nothing falls and no steady
    /// press is due, so slow gravity costs no more than fast.
    fn sweep(&self, start: u8, from: u32, rhythm: Rhythm) -> Landings {
        let Pace { first, frames, rows } = self.pace;
        let mut landings = Landings { rests: [0; DEPTHS], premoves: 0 };
        let falls = self.pace.falls_before(from);
        let (mut frame, mut falls_at, mut depth) = (from, first + falls * frames, (falls * rows) as usize);
        let (mut presses, mut presses_at) = (0, from + rhythm.frame(0));
        // Only a piece with four turns is turned twice, and only clockwise.
        let turned_once = if self.last_lane == 3 * LANE { self.clockwise(0xffff << (start & 48)) } else { 0 };
        // Those in a steady run, by their last shift. Then those that are free for a late move, those that have
        // made the first half of one, and those that have made any.
        let [mut left, mut right, mut still] = [1u64 << start; 3];
        let [mut ready, mut shifted, mut turned, mut late] = [0u64; 4];
        while left | right | still | ready | late != 0 {
            let free = self.free[depth];
            if frame == presses_at {
                let turn = |places: u64| match presses {
                    0 => self.turned(places) & free,
                    1 => self.clockwise(places & turned_once) & free,
                    _ => 0,
                };
                ready |= left | right | still;
                (left, right, still) = (left >> 1 & free, right << 1 & free, turn(left | right | still));
                (left, right) = (left | turn(left), right | turn(right));
                presses += 1;
                presses_at = if left | right | still == 0 { u32::MAX } else { from + rhythm.frame(presses) };
            }
            let last = falls_at.min(presses_at - 1);
            late |= (turned << 1 | turned >> 1 | self.turned(shifted)) & free;
            (shifted, turned) = ((ready << 1 | ready >> 1) & free, self.turned(ready) & free);
            late |= shifted | turned | self.turned(shifted) & free;
            if last > frame {
                late |= (turned << 1 | turned >> 1) & free;
            }
            if last >= self.rules.hands.reaction.into() {
                landings.premoves |= ready;
            }
            frame = last + 1;
            if last == falls_at {
                falls_at += frames;
                for _ in 0..rows {
                    let below = self.free[depth + 1];
                    // A piece that appeared inside the stack cannot lock there.
                    landings.rests[depth] |= (left | right | still | ready | late) & !below & self.free[depth];
                    for set in [&mut left, &mut right, &mut still, &mut ready, &mut shifted, &mut turned, &mut late] {
                        *set &= below;
                    }
                    depth = (depth + 1).min(DEPTHS - 2);
                }
            }
        }
        landings
    }
}
