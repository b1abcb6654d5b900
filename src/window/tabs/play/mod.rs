//! The Play tab: a person's own game.

mod panel;

use egui::Key;

use crate::{
    base::{Result, Seed},
    game::{Game, Rules},
    learn::Stream,
    play::{Playback, reviewer},
    window::{
        live_game::{LiveGame, Tick},
        shell::{Action, Page, Request, Shell, Tab, TabAction},
    },
};

#[derive(Default)]
pub struct PlayTab {
    game: Option<LiveGame>,
    hints: bool,
}

enum PlayAction {
    SwapControl,
    Gravity(f64),
    ToggleHints,
}

impl TabAction for PlayAction {
    type Tab = PlayTab;

    fn apply(self, tab: &mut PlayTab, shell: &mut Shell) -> Result<()> {
        match self {
            Self::Gravity(gravity) => shell.gravity = gravity,
            Self::ToggleHints => tab.hints ^= true,
            Self::SwapControl => {
                tab.game.iter_mut().for_each(LiveGame::swap_control);
                shell.playing = tab.is_handed_back();
            }
        }
        Ok(())
    }
}

impl PlayTab {
    fn is_handed_back(&self) -> bool {
        self.game.as_ref().is_some_and(|game| game.person.is_none())
    }

    fn shows_hints(&self) -> bool {
        self.hints || self.is_handed_back()
    }
}

fn new_game(rules: &Rules, shell: &Shell) -> LiveGame {
    let rules = shell.keys.for_person(rules);
    // One that has never played for points against the clock would give poor hints where that counts.
    let suited = shell.advisers().filter(|named| named.saved.rules.counts_frames() || !rules.counts_frames());
    let adviser = suited.map(|named| named.saved.player).find(|player| player.check(&rules).is_ok());
    let adviser = adviser.or_else(|| Some(reviewer(&rules).ok()?.1));
    let game = Game::new(&rules, Stream::Watching.of(Seed::fresh()));
    LiveGame::for_person(Playback::new(rules, adviser, game))
}

impl Tab for PlayTab {
    fn name(&self) -> &'static str {
        "Play"
    }

    fn show(&self, page: Page) {
        let (Some(game), shell) = (&self.game, page.shell) else { return };
        page.card("stage", |ui, actions| panel::show(ui, self, game, shell, actions));
    }

    fn enter(&mut self, shell: &mut Shell) -> Result<()> {
        if self.game.is_none() {
            self.game = Some(new_game(&shell.usual_rules()?, shell));
        }
        // The game waits for a person's first key.
        shell.playing = false;
        Ok(())
    }

    fn answer(&mut self, request: &Request, shell: &mut Shell) -> Result<()> {
        self.game = Some(match request {
            Request::Play(rules) => new_game(rules, shell),
            Request::TakeOver(playback) => LiveGame::for_person(playback.clone()),
            _ => return Ok(()),
        });
        shell.show::<Self>(false);
        Ok(())
    }

    fn advance(&mut self, tick: Tick, _: &mut Shell) -> Result<()> {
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

    fn games(&self) -> &[LiveGame] {
        self.game.as_slice()
    }

    fn games_mut(&mut self) -> &mut [LiveGame] {
        self.game.as_mut_slice()
    }

    fn shortcut(&self, key: Key) -> Option<Action> {
        (key == Key::H).then(|| PlayAction::ToggleHints.into())
    }
}
