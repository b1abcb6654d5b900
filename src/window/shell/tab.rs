//! What a tab is. It needs only a name and a page.

use std::any::{Any, TypeId};

use egui::Key;

use super::{Action, Audible, Figure, NamedPlayer, Page, Request, RunAction, Shell, shot_of_games};
use crate::{
    base::Result,
    game::Rules,
    lab::Description,
    view::shot::Shot,
    window::live_game::{LiveGame, Tick},
};

pub trait Tab: Any + Send {
    fn name(&self) -> &'static str;

    /// Draws it. All that it changes, it changes by actions.
    fn show(&self, page: Page);

    /// The tab that it is part of. It then has no button of its own in the top bar.
    fn within(&self) -> Option<TypeId> {
        None
    }

    /// Called as its button brings it on view.
    fn enter(&mut self, _: &mut Shell) -> Result<()> {
        Ok(())
    }

    /// Every tab hears every request, and answers those that are for it.
    fn answer(&mut self, _: &Request, _: &mut Shell) -> Result<()> {
        Ok(())
    }

    /// Called in each frame in which it is on view.
    fn advance(&mut self, _: Tick, _: &mut Shell) -> Result<()> {
        Ok(())
    }

    /// Called in every frame, on view or not, with the seconds since the last.
    fn poll(&mut self, _: f64, _: &mut Shell) -> Result<()> {
        Ok(())
    }

    /// Whether it needs frames while it is on view and not paused.
    fn is_moving(&self) -> bool {
        !self.games().is_empty()
    }

    /// Whether it needs frames while another tab is on view.
    fn is_moving_unseen(&self) -> bool {
        false
    }

    /// Those that the transport's buttons and keys act on.
    fn games(&self) -> &[LiveGame] {
        &[]
    }

    fn games_mut(&mut self) -> &mut [LiveGame] {
        &mut []
    }

    /// What a recording of the window takes its sounds from.
    fn audible(&self) -> Audible {
        Audible::of_games(self.games())
    }

    /// One frame or one piece, either way.
    fn step(&mut self, forwards: bool, piece: bool) {
        self.games_mut().iter_mut().filter(|game| game.person.is_none()).for_each(|game| game.step(forwards, piece));
    }

    /// The rules that a person is playing under, if one is.
    fn persons_rules(&self) -> Option<&Rules> {
        self.games().iter().find(|game| game.person_is_playing()).map(|game| &game.playback().rules)
    }

    /// What a key of its own does.
    fn shortcut(&self, _: Key) -> Option<Action> {
        None
    }

    fn undo(&self) -> Action {
        RunAction::Undo.into()
    }

    /// What is on view, for "Add to film".
    fn shot(&self, shell: &Shell) -> Result<Shot> {
        shot_of_games(self.games(), shell)
    }

    /// The chart on view, for the File menu.
    fn figure(&self, _: &Shell) -> Option<Figure> {
        None
    }

    /// The one player on view, for the File menu.
    fn player(&self, _: &Shell) -> Option<NamedPlayer> {
        None
    }

    /// That player's card, if the tab shows one.
    fn card(&self) -> Option<&Description> {
        None
    }

    /// Called as the window closes, to keep what a person made and to finish what they began.
    fn close(&mut self, _: &mut Shell) -> Result<()> {
        Ok(())
    }
}

/// An action of one tab's own.
pub trait TabAction: Send + 'static {
    type Tab: Tab;

    fn apply(self, tab: &mut Self::Tab, shell: &mut Shell) -> Result<()>;
}
