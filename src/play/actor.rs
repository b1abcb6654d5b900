use std::sync::Arc;

use super::Playback;
use crate::{base::Seed, behaviour::Looks, game::Rules, learn::Stream, player::Player};

/// A game on view, and what to call it.
#[derive(Clone)]
pub struct Actor {
    pub title: String,
    pub playback: Playback,
    /// Those of its player, once they are known.
    pub looks: Option<Looks>,
}

impl Actor {
    pub fn new(title: impl Into<String>, playback: Playback) -> Self {
        Self { title: title.into(), playback, looks: None }
    }

    pub fn fresh(title: impl Into<String>, rules: &Rules, player: Arc<dyn Player>, seed: Seed) -> Self {
        Self::new(title, Playback::fresh(rules, player, Stream::Watching.of(seed)))
    }
}
