//! The arithmetic. Matrices lie row by row, and every row is padded to whole blocks, so that no
//! loop has a remainder.

use bytemuck::{Pod, Zeroable};
use fearless_simd::{Level, f32x16, prelude::*};

use crate::dispatch;

pub const BLOCK: usize = 16;
/// Rows of the right-hand matrix that are multiplied in one go, from a copy that stays in the nearest cache.
const PANEL: usize = 128;

/// Sixteen numbers in one cache line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Block(pub [f32; BLOCK]);

impl Block {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> f32x16<S> {
        f32x16::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, value: f32x16<S>) {
        value.store_array(&mut self.0);
    }
}

pub fn flat(blocks: &[Block]) -> &[f32] {
    bytemuck::cast_slice(blocks)
}

pub fn flat_mut(blocks: &mut [Block]) -> &mut [f32] {
    bytemuck::cast_slice_mut(blocks)
}

/// Makes it `count` blocks of zeros, keeping its memory.
pub fn reset(blocks: &mut Vec<Block>, count: usize) {
    blocks.clear();
    blocks.resize(count, Block::default());
}

#[inline(always)]
pub fn add(sum: &mut [Block], more: &[Block]) {
    for (sum, more) in flat_mut(sum).iter_mut().zip(flat(more)) {
        *sum += more;
    }
}

/// A row of a matrix, and what to multiply it by.
pub type SparseInput = (u32, f32);

/// `sum += entries × matrix`, where the matrix is as wide as `sum`.
#[inline(always)]
pub fn gather<S: Simd>(simd: S, sum: &mut [Block], matrix: &[Block], entries: &[SparseInput]) {
    let width = sum.len();
    let (fours, rest) = sum.as_chunks_mut::<4>();
    for (index, four) in fours.iter_mut().enumerate() {
        gather_blocks(simd, four, &matrix[4 * index..], width, entries);
    }
    for (one, first) in rest.iter_mut().zip(width / 4 * 4..) {
        gather_blocks(simd, std::array::from_mut(one), &matrix[first..], width, entries);
    }
}

#[inline(always)]
fn gather_blocks<S: Simd, const N: usize>(
    simd: S,
    blocks: &mut [Block; N],
    matrix: &[Block],
    width: usize,
    entries: &[SparseInput],
) {
    let mut sums = [f32x16::splat(simd, 0.0); N];
    for index in 0..N {
        sums[index] = blocks[index].load(simd);
    }
    for &(row, factor) in entries {
        let row = &matrix[row as usize * width..][..N];
        let factor = f32x16::splat(simd, factor);
        for index in 0..N {
            sums[index] = row[index].load(simd).mul_add(factor, sums[index]);
        }
    }
    for index in 0..N {
        blocks[index].store(sums[index]);
    }
}

/// The reverse of [`gather`]: adds `values`, times its factor, to the row of each entry.
#[inline(always)]
pub fn scatter<S: Simd>(simd: S, values: &[Block], matrix: &mut [Block], entries: &[SparseInput]) {
    for &(row, factor) in entries {
        let factor = f32x16::splat(simd, factor);
        for (sum, value) in matrix[row as usize * values.len()..].iter_mut().zip(values) {
            sum.store(value.load(simd).mul_add(factor, sum.load(simd)));
        }
    }
}

/// A matrix whose rows are `width` blocks long.
#[derive(Clone, Copy)]
pub struct Rows<'a> {
    pub blocks: &'a [Block],
    pub width: usize,
}

/// `sum += left × right`, or with `TRANSPOSED`, `sum += leftᵀ × right`. `sum` is as wide as `right`.
pub fn multiply<const TRANSPOSED: bool>(sum: &mut [Block], left: Rows, right: Rows) {
    dispatch!(Level::new(), simd => multiply_panels::<_, TRANSPOSED>(simd, sum, left, right));
}

#[inline(always)]
fn multiply_panels<S: Simd, const TRANSPOSED: bool>(simd: S, sum: &mut [Block], left: Rows, right: Rows) {
    let width = right.width;
    let stride = left.width * BLOCK;
    let height = sum.len() / width;
    let mut panel = [Block::default(); PANEL];
    for (rows, depth) in right.blocks.chunks(PANEL * width).zip((0..).step_by(PANEL)) {
        let left = &flat(left.blocks)[if TRANSPOSED { depth * stride } else { depth }..];
        let panel = &mut panel[..rows.len() / width];
        for column in 0..width {
            for (copy, row) in panel.iter_mut().zip(rows.chunks_exact(width)) {
                *copy = row[column];
            }
            let mut row = 0;
            while row < height {
                let sum = &mut sum[row * width + column..];
                let left = &left[if TRANSPOSED { row } else { row * stride }..];
                // Six rows of sums and one of the panel fill the sixteen registers of AVX2.
                row += match height - row {
                    6.. => tile::<S, TRANSPOSED, 6>(simd, sum, width, left, stride, panel),
                    4.. => tile::<S, TRANSPOSED, 4>(simd, sum, width, left, stride, panel),
                    _ => tile::<S, TRANSPOSED, 1>(simd, sum, width, left, stride, panel),
                };
            }
        }
    }
}

/// Adds to one block in each of `N` rows, and gives `N`.
#[inline(always)]
fn tile<S: Simd, const TRANSPOSED: bool, const N: usize>(
    simd: S,
    sum: &mut [Block],
    width: usize,
    left: &[f32],
    stride: usize,
    panel: &[Block],
) -> usize {
    let (mut sums, mut rows) = ([f32x16::splat(simd, 0.0); N], [left; N]);
    for row in 0..N {
        sums[row] = sum[row * width].load(simd);
        if !TRANSPOSED {
            rows[row] = &left[row * stride..][..panel.len()];
        }
    }
    for depth in 0..panel.len() {
        let right = panel[depth].load(simd);
        let column = if TRANSPOSED { &left[depth * stride..][..N] } else { left };
        for row in 0..N {
            let factor = if TRANSPOSED { column[row] } else { rows[row][depth] };
            sums[row] = right.mul_add(f32x16::splat(simd, factor), sums[row]);
        }
    }
    for row in 0..N {
        sum[row * width].store(sums[row]);
    }
    N
}
