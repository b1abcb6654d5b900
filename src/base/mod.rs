//! What every other module leans on: errors, names, files, seeds and the stop flag.

mod error;
pub mod files;
mod lock;
pub mod names;
pub mod numbers;
mod seed;
mod simd;
mod stop;

pub use error::{Error, Result, panic_message};
pub use lock::lock;
pub use seed::{Rng, Seed};
pub use stop::Stop;
