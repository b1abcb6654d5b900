//! A run's individuals as games to watch, for the window and for films.

use super::{Leader, RunRecord};
use crate::{
    base::{names, numbers},
    learn::Stream,
    play::{Actor, Playback},
};

impl RunRecord {
    /// "Generation 12".
    pub fn step_title(&self, step: u64) -> String {
        format!("{} {}", names::title(self.experiment.method.step), numbers::count(step))
    }

    /// An individual in one of the games that earned its fitness or, past the last of those, in a new one.
    pub fn actor(&self, title: String, Leader { individual, trial, step }: &Leader, game: usize) -> Actor {
        let rules = &self.experiment.rules;
        let player = individual.player.clone();
        let playback = match individual.games.get(game) {
            Some(&record) => Playback::of_record(rules, player, *trial, record),
            None => {
                let seed = Stream::Watching.of(self.seed()).child(*step).child(game as u64);
                Playback::fresh(rules, player, seed).judged_by(*trial)
            }
        };
        Actor { title, playback }
    }
}
