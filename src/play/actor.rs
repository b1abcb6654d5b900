use std::sync::Arc;

use super::Playback;
use crate::{base::Seed, game::Rules, learn::Stream, player::Player};

/// A game on view, and what to call it.
#[derive(Clone)]
pub struct Actor {
    pub title: String,
    pub playback: Playback,
}

impl Actor {
    pub fn fresh(title: impl Into<String>, rules: &Rules, player: Arc<dyn Player>, seed: Seed) -> Self {
        Self { title: title.into(), playback: Playback::fresh(rules, player, Stream::Watching.of(seed)) }
    }
}
