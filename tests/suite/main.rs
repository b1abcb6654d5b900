//! Tests of the `tetrarium` binary that need no display, in one program so that it links once.
#![allow(clippy::unwrap_used)]

mod bots;
mod challenges;
mod commands;
mod common;
mod compare;
mod compatibility;
mod describe;
mod design;
mod director;
mod docs;
mod duels;
mod evolution;
mod faults;
mod learning;
mod limits;
mod lineage;
mod look_ahead;
mod looks;
mod mutants;
mod nes;
mod panels;
mod platforms;
mod reach;
mod recordings;
mod risk;
mod runs;
mod small_study;
mod studies;
mod support;
mod tables;
mod value_networks;
mod worlds;
