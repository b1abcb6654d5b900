//! Colours that know their roles, so that a finished scene can be painted in any theme.

use std::hash::BuildHasher;

/// Roles are numbered from 0 up to this.
const ROLES: usize = 39;
/// A blend of more roles than this keeps its largest.
const MOST_SHARES: usize = 4;

/// sRGB with straight alpha, as the theme `night` shows it, and the roles that it is mixed from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Colour(pub [u8; 4], [Share; MOST_SHARES]);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Share {
    role: u8,
    /// Out of 255.
    weight: u8,
}

const NO_SHARES: [Share; MOST_SHARES] = [Share { role: 0, weight: 0 }; MOST_SHARES];

impl Colour {
    pub const CLEAR: Self = Self([0; 4], NO_SHARES);

    /// The same in every theme.
    pub const fn hex(rgb: u32) -> Self {
        Self((rgb << 8 | 0xff).to_be_bytes(), NO_SHARES)
    }

    /// One that a theme can replace.
    pub(super) const fn role(role: u8, night: u32) -> Self {
        assert!((role as usize) < ROLES);
        let mut colour = Self::hex(night);
        colour.1[0] = Share { role, weight: u8::MAX };
        colour
    }

    /// A role for each, numbered from `first`.
    pub(super) const fn roles<const N: usize>(first: u8, night: [u32; N]) -> [Self; N] {
        let mut colours = [Self::CLEAR; N];
        let mut index = 0;
        while index < N {
            colours[index] = Self::role(first + index as u8, night[index]);
            index += 1;
        }
        colours
    }

    pub fn faded(mut self, opacity: f32) -> Self {
        self.0[3] = (f32::from(self.0[3]) * opacity.clamp(0.0, 1.0)).round() as u8;
        self
    }

    /// Itself at 0, `other` at 1.
    pub fn towards(self, other: Self, share: f32) -> Self {
        let share = share.clamp(0.0, 1.0);
        let mix = |index: usize| emath::lerp(f32::from(self.0[index])..=f32::from(other.0[index]), share);
        let mut mixed = Self(std::array::from_fn(|index| mix(index).round() as u8), NO_SHARES);
        for (colour, part) in [(self, 1.0 - share), (other, share)] {
            colour.shares().for_each(|it| mixed.add(it.role, (f32::from(it.weight) * part + 0.5) as u8));
        }
        mixed
    }

    fn shares(self) -> impl Iterator<Item = Share> {
        self.1.into_iter().take_while(|share| share.weight > 0)
    }

    fn add(&mut self, role: u8, weight: u8) {
        if let Some(known) = self.1.iter_mut().find(|share| share.weight > 0 && share.role == role) {
            known.weight = known.weight.saturating_add(weight);
        } else if let Some(least) = self.1.iter_mut().min_by_key(|share| share.weight).filter(|it| it.weight < weight) {
            *least = Share { role, weight };
        }
    }
}

/// How far a theme moves each role from its colour in `night`.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub struct Palette([[i16; 3]; ROLES]);

impl Default for Palette {
    fn default() -> Self {
        Self([[0; 3]; ROLES])
    }
}

impl Palette {
    pub fn fingerprint(&self) -> u64 {
        foldhash::fast::FixedState::default().hash_one(self)
    }

    pub(super) fn set(&mut self, role: Colour, to: Colour) {
        let shift = std::array::from_fn(|channel| i16::from(to.0[channel]) - i16::from(role.0[channel]));
        self.0[usize::from(role.1[0].role)] = shift;
    }

    /// `colour` as this theme shows it. The result has no roles left.
    pub fn resolve(&self, colour: Colour) -> Colour {
        let mut sums = [0, 1, 2].map(|channel| i32::from(colour.0[channel]) * 255 + 127);
        for Share { role, weight } in colour.shares() {
            for (sum, shift) in sums.iter_mut().zip(self.0[usize::from(role)]) {
                *sum += i32::from(shift) * i32::from(weight);
            }
        }
        let [red, green, blue] = sums.map(|sum| (sum / 255).clamp(0, 255) as u8);
        Colour([red, green, blue, colour.0[3]], NO_SHARES)
    }
}
