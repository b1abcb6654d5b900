//! Moves that are worked out on another thread, so that a slow player never holds up a frame.

use super::Playback;
use crate::{
    base::{Result, Stop},
    play::Forecast,
};

impl Playback {
    /// Makes it wait for [`Self::feed`] wherever it would have asked the player for a move.
    pub fn fed_by_forecasts(self) -> Self {
        Self { forecast: Some(Forecast::empty(*self.game())), ..self }
    }

    /// If fewer than `lead` moves are in hand, the work of finding more, to run on any thread.
    pub fn forecast_work(&mut self, lead: usize) -> Option<impl FnOnce(&Stop) -> Result<Forecast> + Send + use<>> {
        let player = self.player.clone().filter(|_| self.failure.is_none())?;
        let cap = self.cap();
        let made = self.now.game.tally.moves;
        let forecast = self.forecast.as_mut()?;
        if made >= self.moves.len() as u64 && !forecast.reaches(made) {
            *forecast = Forecast::empty(self.now.game);
        }
        let start = forecast.end;
        let short = forecast.reaches(made) && start.tally.moves - made < lead as u64 && !cap.ends(&start);
        let rules = short.then(|| self.rules.clone())?;
        Some(move |stop: &Stop| Forecast::work_out(&*player, &rules, start, cap, lead, stop))
    }

    /// Takes in the outcome of [`Self::forecast_work`]. A failure ends the game, and is returned.
    pub fn feed(&mut self, more: Result<Forecast>) -> Result<()> {
        let more = more.inspect_err(|error| self.failure = Some(error.clone()))?;
        if let Some(forecast) = &mut self.forecast {
            forecast.extend(more, self.now.game.tally.moves);
            if forecast.gives_up {
                self.gave_up.set(Some(forecast.end.tally.moves));
            }
        }
        Ok(())
    }

    /// Whether the game is on, but its next move has yet to be fed to it.
    pub fn is_waiting(&self) -> bool {
        let expects_moves = self.forecast.is_some() && self.player.is_some() && self.failure.is_none();
        let is_on = !self.cap().ends(self.game()) && !self.has_given_up();
        expects_moves && is_on && self.turn.get().is_none() && self.known_move().is_none()
    }
}
