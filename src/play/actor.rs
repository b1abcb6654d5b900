use std::sync::Arc;

use super::Playback;
use crate::{
    base::{Seed, names, numbers},
    game::Rules,
    lab::{Leader, RunRecord},
    learn::Stream,
    player::Player,
};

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

impl RunRecord {
    /// "Generation 12".
    pub fn step_title(&self, step: u64) -> String {
        format!("{} {}", names::title(self.experiment.method.step), numbers::count(step))
    }

    /// An individual in one of the games that earned its fitness or, past the last of those, in a new one.
    pub fn actor(&self, title: String, Leader { member, trial, step }: &Leader, game: usize) -> Actor {
        let (rules, player) = (&self.experiment.rules, member.player.clone());
        let playback = match member.games.get(game) {
            Some(&record) => Playback::of_record(rules, player, *trial, record),
            None => {
                let seed = Stream::Watching.of(self.seed()).child(*step).child(game as u64);
                Playback::fresh(rules, player, seed).judged_by(*trial)
            }
        };
        Actor { title, playback }
    }
}
