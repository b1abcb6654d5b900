//! A player's next moves, worked out away from the thread that shows them.

use std::{
    collections::VecDeque,
    time::{Duration, Instant},
};

use crate::{
    base::{Result, Stop},
    game::{Cap, Game, Move, Rules, Status},
    player::Player,
};

/// Moves are handed over at least this often, so that they can be shown in the next frame.
const BATCH_TIME: Duration = Duration::from_millis(12);

#[derive(Clone)]
pub struct Forecast {
    /// The game that the work began from.
    start: Game,
    moves: VecDeque<Move>,
    /// The game after all the moves.
    pub(super) end: Game,
    /// Whether the player gives the game up after them.
    pub(super) gives_up: bool,
}

impl Forecast {
    pub(super) fn empty(game: Game) -> Self {
        Self { start: game, moves: VecDeque::new(), end: game, gives_up: false }
    }

    /// Up to `most` moves from `start`, and fewer if they are slow to come.
    pub(super) fn work_out(
        player: &dyn Player,
        rules: &Rules,
        start: Game,
        cap: Cap,
        most: usize,
        stop: &Stop,
    ) -> Result<Self> {
        let begun = Instant::now();
        let mut forecast = Self::empty(start);
        while forecast.moves.len() < most && !cap.ends(&forecast.end) && begun.elapsed() < BATCH_TIME {
            let choice = player.thinker(rules).choose(&forecast.end, stop);
            stop.check().and(player.fault())?;
            let Some(choice) = choice else {
                forecast.end.status = Status::Lost;
                return Ok(Self { gives_up: true, ..forecast });
            };
            forecast.end.play(rules, choice);
            forecast.moves.push_back(choice);
        }
        Ok(forecast)
    }

    /// Adds `more` if it follows on, and forgets the moves before the first `made`.
    pub(super) fn extend(&mut self, more: Self, made: u64) {
        if more.start == self.end {
            self.moves.drain(..(made.saturating_sub(self.first()) as usize).min(self.moves.len()));
            self.moves.extend(more.moves);
            (self.end, self.gives_up) = (more.end, more.gives_up);
        }
    }

    /// The move that follows the first `made`.
    pub(super) fn get(&self, made: u64) -> Option<Move> {
        self.moves.get(made.checked_sub(self.first())? as usize).copied()
    }

    /// Whether it covers the position after `made` moves.
    pub(super) fn reaches(&self, made: u64) -> bool {
        (self.first()..=self.end.tally.moves).contains(&made)
    }

    fn first(&self) -> u64 {
        self.end.tally.moves - self.moves.len() as u64
    }
}
