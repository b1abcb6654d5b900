//! A convolution over a binary picture needs no multiplying. What one row of a patch adds to every
//! filter is looked up by its bits, and all the empty patches, like all the full ones, count as one.
//! Each block of filters has a table of its own, small enough for the nearest cache.

use fearless_simd::{f32x16, prelude::*};

use super::{
    Architecture, Convolution,
    architecture::Filters,
    kernels::{Block, add},
};

#[derive(Clone, Copy, Debug)]
pub(super) struct Patch {
    /// For each of its rows, a place in a table.
    rows: [u16; Convolution::MAX_SIDE],
    /// The share of the picture's patches that it stands for.
    share: f32,
}

impl Patch {
    /// The one whose first column and row are `x` and `y`.
    #[inline(always)]
    pub fn at(picture: &[u16], side: usize, x: usize, y: usize, share: f32) -> Self {
        let mut rows = [0; Convolution::MAX_SIDE];
        for (index, row) in rows[..side].iter_mut().enumerate() {
            *row = (index as u16) << side | picture.get(y + index).copied().unwrap_or(0) >> x & ((1 << side) - 1);
        }
        Self { rows, share }
    }

    /// What a block of filters makes of it, before ReLU.
    #[inline(always)]
    pub fn sum<S: Simd>(&self, simd: S, side: usize, table: &[Block]) -> f32x16<S> {
        let mut sum = table[usize::from(self.rows[0])].load(simd);
        for &row in &self.rows[1..side] {
            sum += table[usize::from(row)].load(simd);
        }
        sum
    }
}

impl Filters {
    /// For one block of filters.
    pub fn table_size(&self) -> usize {
        self.side << self.side
    }

    /// For each row of a patch and each pattern of its bits, what it adds. The first row brings the bias.
    pub fn tables(&self, weights: &[Block]) -> Vec<Block> {
        let side = self.side;
        let width = self.bias.width();
        let cells = &weights[self.weights.range()];
        let mut tables = vec![Block::default(); self.table_size() * width];
        for (block, table) in tables.chunks_mut(self.table_size()).enumerate() {
            table[0] = weights[self.bias.range()][block];
            for (y, patterns) in table.chunks_mut(1 << side).enumerate() {
                for x in 0..side {
                    let (without, with) = patterns[..2 << x].split_at_mut(1 << x);
                    with.fill(cells[(y * side + x) * width + block]);
                    add(with, without);
                }
            }
        }
        tables
    }

    /// The reverse of [`Self::tables`]: adds their gradient to that of the weights.
    #[inline(always)]
    pub fn fold(&self, by_tables: &mut [Block], by_weights: &mut [Block]) {
        let side = self.side;
        let width = self.bias.width();
        for (block, table) in by_tables.chunks_mut(self.table_size()).enumerate() {
            for (y, patterns) in table.chunks_mut(1 << side).enumerate() {
                for x in (0..side).rev() {
                    let (without, with) = patterns[..2 << x].split_at_mut(1 << x);
                    let cell = &mut by_weights[self.weights.range()][(y * side + x) * width + block..][..1];
                    for pattern in with.chunks_exact(1) {
                        add(cell, pattern);
                    }
                    add(without, with);
                }
            }
            add(&mut by_weights[self.bias.range()][block..], &table[..1]);
        }
    }

    #[inline(always)]
    pub fn cut(&self, architecture: &Architecture, picture: &[u16], patches: &mut Vec<Patch>) {
        let side = self.side;
        let across = architecture.width + 1 - side;
        let up = architecture.height + 1 - side;
        let share = 1.0 / (across * up) as f32;
        let ones = (1 << side) - 1;
        let mut empty = across * up.saturating_sub(picture.len());
        let mut full = 0;
        patches.clear();
        for y in 0..up.min(picture.len()) {
            let (mut rows, mut firsts) = ([0; Convolution::MAX_SIDE], [0; Convolution::MAX_SIDE]);
            for index in 0..side {
                (rows[index], firsts[index]) = (picture.get(y + index).copied().unwrap_or(0), (index as u16) << side);
            }
            let (any, all) = rows[..side].iter().fold((0, u16::MAX), |(any, all), row| (any | row, all & row));
            for x in 0..across {
                if any >> x & ones == 0 {
                    empty += 1;
                } else if all >> x & ones == ones {
                    full += 1;
                } else {
                    let mut patch = Patch { rows: firsts, share };
                    for (place, row) in patch.rows.iter_mut().zip(rows) {
                        *place |= row >> x & ones;
                    }
                    patches.push(patch);
                }
            }
        }
        for (count, row) in [(empty, 0), (full, u16::MAX)] {
            if count > 0 {
                patches.push(Patch::at(&[row; Convolution::MAX_SIDE], side, 0, 0, count as f32 * share));
            }
        }
    }
}

/// One block of filters, applied to one picture.
#[derive(Clone, Copy)]
pub(super) struct Sweep<'a> {
    pub side: usize,
    pub table: &'a [Block],
    pub patches: &'a [Patch],
}

/// Calls a method with the usual sides as constants, so that its loops over a patch's rows unroll.
macro_rules! unrolled {
    ($sweep:ident.$method:ident($($argument:expr),*)) => {
        match $sweep.side {
            4 => Sweep { side: 4, ..$sweep }.$method($($argument),*),
            6 => Sweep { side: 6, ..$sweep }.$method($($argument),*),
            _ => $sweep.$method($($argument),*),
        }
    };
}
pub(super) use unrolled;

impl Sweep<'_> {
    #[inline(always)]
    pub fn pool<S: Simd>(self, simd: S, maximum: &mut Block, mean: &mut Block) {
        let zero = f32x16::splat(simd, 0.0);
        let mut largest = zero;
        let mut total = zero;
        for patch in self.patches {
            let output = patch.sum(simd, self.side, self.table).max_precise(zero);
            (largest, total) = (largest.max(output), output.mul_add(patch.share, total));
        }
        maximum.store(largest);
        mean.store(total);
    }

    /// Carries the gradients of the maximum and the mean back to the table.
    #[inline(always)]
    pub fn unpool<S: Simd>(
        self,
        simd: S,
        maximum: &Block,
        by_maximum: &Block,
        by_mean: &Block,
        by_table: &mut [Block],
    ) {
        let zero = f32x16::splat(simd, 0.0);
        let by_table = &mut by_table[..self.table.len()];
        let maximum = maximum.load(simd);
        let mut waiting = by_maximum.load(simd);
        let by_mean = by_mean.load(simd);
        for patch in self.patches {
            let sum = patch.sum(simd, self.side, self.table);
            // The first patch that reaches the maximum takes its gradient.
            let taken = sum.simd_ge(maximum).select(waiting, zero);
            waiting -= taken;
            let by_sum = sum.simd_gt(zero).select(by_mean.mul_add(patch.share, taken), zero);
            for &row in &patch.rows[..self.side] {
                let slot = &mut by_table[usize::from(row)];
                slot.store(slot.load(simd) + by_sum);
            }
        }
    }
}
