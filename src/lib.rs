//! A desktop laboratory for Tetris players that learn.
//!
//! Most people want the `tetrarium` command. This library is for adding a learner or a kind of player
//! of your own: implement [`Learner`], hand it and a preset to [`add_learner`] and [`add_preset`], and
//! call [`run`]. Your program then has the window, the sliders, checkpoints, films and every command.
//! `examples/annealing.rs` is a whole one.
//!
//! What is documented here keeps working in later releases.

#![cfg_attr(test, allow(clippy::disallowed_methods, reason = "tests allow for rounding"))]

// Each module uses only those declared above it.

mod base;

mod settings;

mod diagram;

mod game;

mod net;

mod features;

mod player;

mod bot;

mod behaviour;

mod learn;

mod play;

#[allow(clippy::disallowed_methods, reason = "it only draws")]
mod scene;

mod lab;

#[allow(clippy::disallowed_methods, reason = "it only draws")]
mod view;

mod film;

mod report;

#[allow(clippy::disallowed_methods, reason = "it only draws")]
mod window;

mod cli;

#[doc(hidden)]
pub mod benchmarks;

#[cfg(any(test, fuzzing))]
#[doc(hidden)]
pub mod fuzzing;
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
// Macros, so that every module can name them from the root.
use crate::{
    base::{catalogue, choices, dispatch, require},
    player::plays_by_score,
};
