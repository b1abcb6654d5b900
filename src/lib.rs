//! A desktop laboratory for Tetris players that learn.
//!
//! Most people want the `tetrarium` command. This library is for adding a learner or a kind of player
//! of your own: implement [`Learner`], hand it and a preset to [`add_learner`] and [`add_preset`], and
//! call [`run`]. Your program then has the window, the sliders, checkpoints, films and every command.
//! `examples/annealing.rs` is a whole one.
//!
//! What is documented here keeps working in later releases. The rest is open only for this package's
//! own tests and benchmarks.

// Each module uses only those declared above it.

#[doc(hidden)]
pub mod base;

#[doc(hidden)]
pub mod settings;

#[doc(hidden)]
pub mod diagram;

#[doc(hidden)]
pub mod game;

#[doc(hidden)]
pub mod features;

#[doc(hidden)]
pub mod net;

#[doc(hidden)]
pub mod player;

#[doc(hidden)]
pub mod bot;

#[doc(hidden)]
pub mod learn;

#[doc(hidden)]
pub mod play;

#[doc(hidden)]
pub mod lab;

#[doc(hidden)]
pub mod scene;

#[doc(hidden)]
pub mod film;

#[doc(hidden)]
pub mod report;

#[doc(hidden)]
pub mod window;

mod cli;

#[cfg(test)]
mod testing;

#[doc(inline)]
pub use crate::{
    base::{Error, Result},
    cli::run,
    features::Feature,
    game::{Game, Move, Rules, Well},
    lab::add_preset,
    learn::{Arena, Learner, Snapshot, add_learner},
    player::{Candidate, Linear, Player},
    settings::{Declaration, Setting, Settings},
};
