//! The Play tab.

use super::{Tab, Tabs};
use crate::{
    base::{Result, Seed},
    game::{Game, Rules},
    learn::Stream,
    play::Playback,
    window::live_game::{LiveGame, Tick},
};

pub enum PlayAction {
    NewGame(Rules),
    /// Goes on from the game in the Watch tab.
    TakeOver,
    SwapControl,
    Gravity(f64),
    ToggleHints,
}

/// A person's own game.
pub struct PlayTab {
    pub game: Option<LiveGame>,
    /// Rows a second.
    pub gravity: f64,
    pub hints: bool,
}

impl PlayTab {
    pub fn shows_hints(&self) -> bool {
        self.hints || self.game.as_ref().is_some_and(|game| game.person.is_none())
    }

    pub(super) fn advance(&mut self, tick: Tick) -> Result<()> {
        let hints = self.shows_hints();
        let Some(game) = &mut self.game else { return Ok(()) };
        game.advance(tick);
        game.review(tick.seconds > 0.0);
        if hints {
            game.think(tick.frames)?;
            game.analyse(&[])?;
        }
        Ok(())
    }
}

impl Tabs {
    pub fn play(&mut self, action: PlayAction) {
        match action {
            PlayAction::Gravity(gravity) => return self.play.gravity = gravity,
            PlayAction::ToggleHints => return self.play.hints ^= true,
            PlayAction::NewGame(rules) => {
                let rules = self.keys.for_person(&rules);
                let adviser =
                    self.advisers().map(|named| named.saved.player).find(|player| player.check(&rules).is_ok());
                let game = Game::new(&rules, Stream::Watching.of(Seed::fresh()));
                self.play.game = Some(LiveGame::for_person(Playback::new(rules, adviser, game)));
            }
            PlayAction::TakeOver => {
                self.play.game = self.watch.game.as_ref().map(|game| LiveGame::for_person(game.playback().clone()));
            }
            PlayAction::SwapControl => self.play.game.iter_mut().for_each(LiveGame::swap_control),
        }
        // The game waits for a person's first key.
        self.show(Tab::Play, self.play.game.as_ref().is_some_and(|game| game.person.is_none()));
    }
}
