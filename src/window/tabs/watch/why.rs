//! "Why this move?", asked of the game on the stage.

use std::sync::Arc;

use super::WatchTab;
use crate::{
    base::Result,
    game::{Game, Move},
    play::{MoveExplanation, reviewer},
    window::{
        jobs::Latest,
        live_game::LiveGame,
        shell::{NamedPlayer, Shell, TabAction},
    },
};

pub enum WhyAction {
    Open(bool),
    /// As A (0) or as B (1).
    Pick(usize, Move),
    /// With none, the game's own player.
    Ask(Option<NamedPlayer>),
}

type Picks = [Option<Move>; 2];

#[derive(Default)]
pub struct Why {
    pub is_open: bool,
    pub asked: Option<NamedPlayer>,
    /// They hold only in the position in which they were picked.
    picked: Option<(Game, Picks)>,
    /// By the position, the picks and the player's address. It comes with the name of a player who stood in.
    pub latest: Latest<(Game, Picks, usize), (Option<&'static str>, MoveExplanation)>,
}

impl TabAction for WhyAction {
    type Tab = WatchTab;

    fn apply(self, tab: &mut WatchTab, shell: &mut Shell) -> Result<()> {
        tab.why.apply(self);
        shell.playing &= !tab.why.is_open;
        Ok(())
    }
}

impl Why {
    pub fn asking(asked: Option<NamedPlayer>) -> Self {
        Self { is_open: true, asked, ..Self::default() }
    }

    fn apply(&mut self, action: WhyAction) {
        match action {
            WhyAction::Open(is_open) => *self = Self { is_open, ..Self::default() },
            WhyAction::Pick(side, choice) => {
                if let Some((_, MoveExplanation { game, pair, .. })) = self.latest.answer() {
                    let mut picks = pair.map(|candidate| Some(candidate.choice));
                    // Picking the other side's move swaps the two.
                    if picks[1 - side] == Some(choice) {
                        picks[1 - side] = picks[side];
                    }
                    picks[side] = Some(choice);
                    self.picked = Some((*game, picks));
                }
            }
            WhyAction::Ask(asked) => *self = Self::asking(asked),
        }
    }

    /// A game with no player of its own is explained by a strong one.
    pub fn advance(&mut self, live: &LiveGame) -> Result<()> {
        self.latest.poll()?;
        let playback = live.playback();
        let Some((&game, made)) = playback.decision().filter(|_| self.is_open && !self.latest.is_busy()) else {
            return Ok(());
        };
        let player = self.asked.as_ref().map(|named| &named.saved.player).or(playback.player()).cloned();
        let picks = self.picked.filter(|(position, _)| *position == game).map_or([None; 2], |(_, picks)| picks);
        let rules = playback.rules.clone();
        self.latest.ask((game, picks, player.as_ref().map_or(0, |player| Arc::as_ptr(player).addr())), move |_| {
            let (name, player) = match player {
                Some(player) => (None, player),
                None => reviewer(&rules).map(|(name, player)| (Some(name), player))?,
            };
            player.check(&rules)?;
            let explanation = MoveExplanation::new(&*player, &rules, &game, made, picks);
            player.fault().map(|()| (name, explanation))
        });
        Ok(())
    }
}
