//! A bit for each cell of a well, in vectors of sixteen rows, so that one operation moves a piece from all its
//! places at once.
//!
//! Everything is `#[inline(always)]`: it must become part of the function that `dispatch!` compiles.

use std::ops::{BitAnd, BitOr, Not};

use fearless_simd::{prelude::*, u16x16};

use super::MAX_ROWS;

/// The lowest `16 × N` rows. Bit 0 is the leftmost column.
#[derive(Clone, Copy)]
pub(super) struct Bitboard<S: Simd, const N: usize>([u16x16<S>; N]);

impl<S: Simd, const N: usize> Bitboard<S, N> {
    /// With the same cells in every row.
    #[inline(always)]
    pub fn splat(simd: S, row: u16) -> Self {
        Self([u16x16::splat(simd, row); N])
    }

    #[inline(always)]
    pub fn of(simd: S, rows: &[u16; MAX_ROWS]) -> Self {
        let mut bitboard = Self::splat(simd, 0);
        for (block, rows) in bitboard.0.iter_mut().zip(rows.as_chunks().0) {
            *block = u16x16::load_array_ref(simd, rows);
        }
        bitboard
    }

    /// Every cell of the lowest rows.
    #[inline(always)]
    pub fn below(simd: S, rows: usize) -> Self {
        let mut all = [0; MAX_ROWS];
        all[..rows].fill(u16::MAX);
        Self::of(simd, &all)
    }

    #[inline(always)]
    pub fn any(self) -> bool {
        let mut all = self.0[0];
        for block in self.0 {
            all |= block;
        }
        !all.simd_eq(0).all_true()
    }

    #[inline(always)]
    pub fn count(self) -> u64 {
        let mut counts = self.0[0].count_ones();
        for block in &self.0[1..] {
            counts += block.count_ones();
        }
        counts.reduce_sum().into()
    }

    /// A bit for each row.
    #[inline(always)]
    pub fn column(self, x: u8) -> u64 {
        let mut rows = 0;
        for (index, block) in self.0.into_iter().enumerate() {
            rows |= (block & (1 << x)).simd_eq(1 << x).to_bitmask() << (16 * index);
        }
        rows
    }

    /// To the right, or to the left if `dx` is negative.
    #[inline(always)]
    pub fn sideways(mut self, dx: i8) -> Self {
        for block in &mut self.0 {
            *block = (*block << dx.max(0) as u32) >> (-dx).max(0) as u32;
        }
        self
    }

    /// One row down. `sky` comes in at the top.
    #[inline(always)]
    pub fn lowered(mut self, sky: u16) -> Self {
        let mut above = u16x16::splat(self.0[0].simd, sky);
        for block in self.0.iter_mut().rev() {
            (*block, above) = (block.slide::<1>(above), *block);
        }
        self
    }

    #[inline(always)]
    pub fn raised(mut self) -> Self {
        let mut below = u16x16::splat(self.0[0].simd, 0);
        for block in &mut self.0 {
            (*block, below) = (below.slide::<15>(*block), *block);
        }
        self
    }

    /// To the right and up.
    #[inline(always)]
    pub fn moved(mut self, dx: i8, dy: i8, sky: u16) -> Self {
        for _ in 0..dy {
            self = self.raised();
        }
        for _ in dy..0 {
            self = self.lowered(sky);
        }
        self.sideways(dx)
    }

    /// With every cell below one of its own.
    #[inline(always)]
    pub fn shadow(mut self) -> Self {
        let zero = u16x16::splat(self.0[0].simd, 0);
        let mut above = zero;
        for block in self.0.iter_mut().rev() {
            *block |= block.slide::<1>(zero);
            *block |= block.slide::<2>(zero);
            *block |= block.slide::<4>(zero);
            *block |= block.slide::<8>(zero) | above;
            above = u16x16::splat(zero.simd, block[0]);
        }
        self
    }
}

macro_rules! cell_by_cell {
    ($operator:ident, $method:ident) => {
        impl<S: Simd, const N: usize> $operator for Bitboard<S, N> {
            type Output = Self;

            #[inline(always)]
            fn $method(mut self, other: Self) -> Self {
                for (block, other) in self.0.iter_mut().zip(other.0) {
                    *block = block.$method(other);
                }
                self
            }
        }
    };
}

cell_by_cell!(BitAnd, bitand);
cell_by_cell!(BitOr, bitor);

impl<S: Simd, const N: usize> Not for Bitboard<S, N> {
    type Output = Self;

    #[inline(always)]
    fn not(mut self) -> Self {
        for block in &mut self.0 {
            *block = !*block;
        }
        self
    }
}
