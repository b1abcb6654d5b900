//! Every test that needs no display, in one binary so that it links once.
#![allow(clippy::unwrap_used)]

mod bots;
mod commands;
mod compare;
mod compatibility;
mod design;
mod docs;
mod evolution;
mod faults;
mod fuzz;
mod game;
mod known_answers;
mod learning;
mod limits;
mod look_ahead;
mod panels;
mod presets;
mod reach;
mod recordings;
mod risk;
mod runs;
mod small_study;
mod studies;
mod support;
mod tables;
mod value_networks;
mod vector_path;
