use rand::{Rng as _, SeedableRng};

use serde::{Deserialize, Serialize};

/// Gives the same numbers on every platform.
pub type Rng = rand_xoshiro::Xoshiro256PlusPlus;

/// A node in a tree of seeds. Randomness is derived from a position, such as (step, individual,
/// game), so it cannot depend on which thread came first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Seed(pub u64);

impl Seed {
    /// A new seed, short enough to read out and type again.
    pub fn fresh() -> Self {
        let mut rng: Rng = rand::make_rng();
        Self(rng.next_u64() % 1_000_000)
    }

    /// Stored replays deal their pieces through this, so its results must never change.
    #[inline]
    pub fn child(self, index: u64) -> Self {
        // The children are SplitMix64's own stream, which can be entered at any place.
        const STRIDE: u64 = 0x9e37_79b9_7f4a_7c15;
        // Written out, since a call that cannot be inlined spills every vector in the loop that plays.
        let mix = |bits: u64| {
            let bits = bits.wrapping_add(STRIDE);
            let bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
            let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
            bits ^ bits >> 31
        };
        Self(mix(mix(self.0).wrapping_add(index.wrapping_mul(STRIDE))))
    }

    pub fn rng(self) -> Rng {
        Rng::seed_from_u64(self.0)
    }

    /// A number in `0..bound`, for when one draw is all that is needed.
    #[inline]
    pub fn below(self, bound: usize) -> usize {
        (((self.0 >> 32) * bound as u64) >> 32) as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn children_are_the_stream_of_split_mix() {
        let mut stream = rand_xoshiro::SplitMix64::seed_from_u64(rand_xoshiro::SplitMix64::seed_from_u64(7).next_u64());
        (0..100).for_each(|index| assert_eq!(Seed(7).child(index).0, stream.next_u64()));
    }
}
