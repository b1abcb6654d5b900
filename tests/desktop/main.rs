//! Tests that need other programs: Xvfb and xdotool for the real window, ffmpeg to decode films, espeak-ng to speak,
//! xclip to copy and paste, and GNU parallel to share out a study.
//! `cargo test` leaves them out; run them with `cargo test --test desktop`.
#![cfg(target_os = "linux")]
#![allow(clippy::unwrap_used)]

#[allow(dead_code, reason = "shared with the main suite, which uses the rest")]
#[path = "../suite/common.rs"]
mod common;
mod films;
mod neighbours;
mod next_start;
mod shards;
#[path = "../suite/small_study.rs"]
mod small_study;
mod sound;
#[allow(dead_code, reason = "shared with the main suite, which uses the rest")]
#[path = "../suite/support.rs"]
mod support;
mod window;
mod x11;
