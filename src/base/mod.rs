//! What every other module uses: errors, names, files, seeds and the stop flag.

mod catalogue;
pub mod cbor;
pub mod command;
mod error;
pub mod files;
mod lock;
pub mod maths;
pub mod names;
pub mod numbers;
mod seed;
pub mod signals;
mod simd;
mod stop;
pub mod tokens;

pub(crate) use self::{catalogue::catalogue, error::require, names::choices, simd::dispatch};
pub use error::{Error, Result, panic_message};
pub use lock::lock;
pub use seed::{Rng, Seed};
pub use stop::Stop;

/// For fields that are left out of a file while they have their default value.
pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
