//! The duelist's inputs about what lies ahead: the next clears, the garbage under them, and the wait for each piece.

use super::DuelInputs;
use crate::{
    game::{MAX_WIDTH, Rules, Well},
    player::patterns::{Sensed, gaps},
};

/// The shafts of buried holes that are described, from the top.
const SHAFTS_SEEN: usize = 3;
/// The kinds of piece whose waits are told, and the waits that are told apart, in halves of a piece.
const KINDS_SEEN: usize = 7;
const WAITS: usize = 24;

/// The rows that will clear first, which start at the top of the lowest column.
#[inline(always)]
pub fn next_clears(well: &Well, levels: usize, sensed: &mut Sensed) {
    let heights = well.heights();
    let (floor, lowest) = lowest_column(well);
    let beside = [lowest.wrapping_sub(1), lowest + 1].map(|x| heights.get(x).copied().unwrap_or(u8::MAX));
    sensed.one_hot(5 * lowest + (usize::from(beside[0].min(beside[1])) - floor).min(4), 5 * MAX_WIDTH);
    for y in floor..floor + 3 {
        sensed.one_hot(gaps(well, y) - 1, 8);
    }
    // Four cells of two rows, and whether each row has gaps elsewhere, say which pieces would clear them.
    let first = lowest.saturating_sub(1).min(well.width() - 4);
    let [low, high] = [floor, floor + 1].map(|y| {
        let open = !well.row(y) & well.full_row();
        usize::from(open >> first & 15) << 1 | usize::from(open & !(15 << first) == 0)
    });
    sensed.one_hot(low << 5 | high, 1 << 10);
    // Only a T changes the balance of the two colours of a chessboard.
    let balance: i32 =
        well.padded_heights().as_chunks().0.iter().map(|[a, b]| i32::from(a & 1) - i32::from(b & 1)).sum();
    sensed.one_hot(balance.unsigned_abs() as usize, 6);
    let under_spawn = heights[well.width() / 2 - 2..][..4].iter().copied().max().unwrap_or(0);
    sensed.one_hot(under_spawn.into(), levels);
}

/// Below the lowest column's top: how many rows share each hole, where it is, and how deep it lies.
#[inline(always)]
pub fn buried_shafts(well: &Well, sensed: &mut Sensed) {
    const BY_DEPTH: usize = 2 * 5 * 12;
    let mut y = lowest_column(well).0;
    for _ in 0..SHAFTS_SEEN {
        if y > 0 {
            let row = well.row(y - 1);
            let x = row.trailing_ones() as usize % MAX_WIDTH;
            let cover = usize::from(well.padded_heights()[x]).saturating_sub(y).min(11);
            let depth = well.rows()[..y].iter().rev().take_while(|&&below| below == row).count();
            sensed.mark((usize::from(gaps(well, y - 1) == 1) * 5 + depth.min(5) - 1) * 12 + cover);
            sensed.mark(BY_DEPTH + x);
            y -= depth;
        }
        sensed.field += BY_DEPTH + MAX_WIDTH;
    }
}

/// How soon each kind of piece is expected, by the queue and then by the bag.
#[inline(always)]
pub fn waits(position: &DuelInputs, rules: &Rules, sensed: &mut Sensed) {
    let (known, left, kinds) = (usize::from(position.known), position.bag.count(rules), rules.pieces.len());
    let mut waits: [usize; KINDS_SEEN] = std::array::from_fn(|piece| {
        2 * known + if position.bag.has(piece as u8) { left - 1 } else { 2 * left + kinds - 1 }
    });
    for (place, &piece) in position.queue[..known].iter().enumerate().rev() {
        if let Some(wait) = waits.get_mut(usize::from(piece)) {
            *wait = 2 * place;
        }
    }
    for wait in waits {
        sensed.one_hot(wait, WAITS);
    }
}

/// Its height, and its place. Of equals, the leftmost.
#[inline(always)]
fn lowest_column(well: &Well) -> (usize, usize) {
    let keys = well.heights().iter().zip(0..).map(|(&height, x): (_, u16)| u16::from(height) << 4 | x);
    let least = usize::from(keys.min().unwrap_or(0));
    (least >> 4, least & 15)
}
