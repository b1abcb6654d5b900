//! What can be heard of a tab. Its games are played elsewhere, so their events are read off two frames in a row.

use std::sync::Arc;

use crate::{
    base::{Seed, Stop},
    game::{Game, Status},
    lab::GenerationPlayback,
    play::{DuelPlayback, Event, EventKind, Timeline},
    window::live_game::LiveGame,
};

pub enum Audible {
    /// From left to right.
    Games(Vec<Progress>),
    Generation(GenerationPlayback),
}

/// How far a game has come.
pub struct Progress {
    seed: Seed,
    pieces: u64,
    lines: u64,
    fours: u64,
    is_lost: bool,
}

impl Default for Audible {
    fn default() -> Self {
        Self::Games(Vec::new())
    }
}

impl Progress {
    /// A game counts a piece only when its `vanishing` rows have gone, but the piece is heard as it lands.
    fn of(game: &Game, vanishing: Option<(u64, f32)>) -> Self {
        let lines = vanishing.map_or(0, |(rows, _)| u64::from(rows.count_ones()));
        Self {
            seed: game.seed(),
            pieces: game.tally.pieces + u64::from(lines > 0),
            lines: game.tally.lines + lines,
            fours: game.tally.fours + u64::from(lines >= 4),
            is_lost: game.status == Status::Lost,
        }
    }

    /// A new game, or one that is wound back, makes no sound.
    fn since(&self, earlier: &Self, game: usize) -> impl Iterator<Item = Event> + use<> {
        let is_same = self.seed == earlier.seed;
        // A fast game clears several times in a frame, which must not sound like four lines at once.
        let lines = if self.fours > earlier.fours { 4 } else { self.lines.saturating_sub(earlier.lines).min(3) as u8 };
        let locks = (is_same && self.pieces > earlier.pieces).then(|| Event::of_lock(0.0, game, lines));
        let loss =
            (is_same && self.is_lost && !earlier.is_lost).then_some(Event { frame: 0.0, game, kind: EventKind::Loss });
        locks.into_iter().flatten().chain(loss)
    }
}

impl Audible {
    pub fn of_games(games: &[LiveGame]) -> Self {
        let playbacks = games.iter().map(LiveGame::playback);
        Self::Games(playbacks.map(|playback| Progress::of(playback.game(), playback.frame().clearing)).collect())
    }

    pub fn of_duel(duel: &DuelPlayback) -> Self {
        Self::Games([0, 1].map(|side| Progress::of(duel.game_at(side, duel.tick), None)).into())
    }

    pub fn since(&self, earlier: &Self) -> Vec<Event> {
        match (self, earlier) {
            (Self::Games(now), Self::Games(then)) if now.len() == then.len() => {
                now.iter().zip(then).enumerate().flat_map(|(game, (now, then))| now.since(then, game)).collect()
            }
            (Self::Generation(now), Self::Generation(then)) => {
                let start = if Arc::ptr_eq(&now.generation, &then.generation) { then.frame } else { 0.0 };
                // A generation has been played already, so this neither waits nor fails.
                now.clone().events(start..now.frame, &Stop::default()).unwrap_or_default()
            }
            _ => Vec::new(),
        }
    }

    /// Where a game is, from -1 on the left to 1.
    pub fn side(&self, game: usize) -> f32 {
        match self {
            Self::Games(games) => (2 * game + 1) as f32 / games.len() as f32 - 1.0,
            Self::Generation(_) => 0.0,
        }
    }
}
