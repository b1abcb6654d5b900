//! The Versus tab: a match between two players, or a player and a person.

mod live_match;
mod panel;

use self::live_match::LiveMatch;
use crate::{
    base::Result,
    game::Rules,
    play::DuelPlayback,
    view::{ViewKind, shot::Shot},
    window::{
        live_game::Tick,
        shell::{Action, Audible, Matchup, Page, Request, SPEEDS, Shell, Tab, TabAction, nothing_to_film},
    },
};

#[derive(Default)]
pub struct VersusTab {
    pub live: Option<LiveMatch>,
}

enum VersusAction {
    NextGame,
    Seek(f64),
}

impl TabAction for VersusAction {
    type Tab = VersusTab;

    fn apply(self, tab: &mut VersusTab, shell: &mut Shell) -> Result<()> {
        let Some(live) = &mut tab.live else { return Ok(()) };
        match self {
            Self::NextGame => live.next_game()?,
            Self::Seek(tick) => live.seek(tick),
        }
        shell.playing = matches!(self, Self::NextGame) && !live.person_is_playing();
        Ok(())
    }
}

impl Tab for VersusTab {
    fn name(&self) -> &'static str {
        "Versus"
    }

    fn show(&self, page: Page) {
        let (Some(live), shell) = (&self.live, page.shell) else { return };
        page.card("stage", |ui, actions| panel::show(ui, self, live, shell, actions));
    }

    fn enter(&mut self, shell: &mut Shell) -> Result<()> {
        if self.live.is_none() {
            self.live = Some(LiveMatch::new(Matchup::first(shell.champion())?)?);
        }
        // A person starts with their first key.
        shell.playing = self.persons_rules().is_none();
        Ok(())
    }

    fn answer(&mut self, request: &Request, shell: &mut Shell) -> Result<()> {
        match request {
            Request::NewRun if self.persons_rules().is_none() => self.live = None,
            Request::Duel(matchup) => self.live = Some(LiveMatch::new(matchup.clone())?),
            Request::DuelReplay(replay) => self.live = Some(LiveMatch::of(DuelPlayback::of_replay(replay)?)),
            _ => {}
        }
        shell.next.when(matches!(request, Request::Duel(_) | Request::DuelReplay(_)), Action::show::<Self>());
        Ok(())
    }

    fn advance(&mut self, tick: Tick, shell: &mut Shell) -> Result<()> {
        self.live.iter_mut().try_for_each(|live| live.advance(tick, SPEEDS[shell.speed]))
    }

    fn is_moving(&self) -> bool {
        true
    }

    fn audible(&self) -> Audible {
        self.live.as_ref().map(|live| Audible::of_duel(&live.duel)).unwrap_or_default()
    }

    fn step(&mut self, forwards: bool, piece: bool) {
        self.live.iter_mut().for_each(|live| live.step(forwards, piece));
    }

    fn persons_rules(&self) -> Option<&Rules> {
        self.live.as_ref().filter(|live| live.person_is_playing()).map(|live| &live.duel.rules)
    }

    fn shot(&self, _: &Shell) -> Result<Shot> {
        let live = self.live.as_ref().ok_or_else(nothing_to_film)?;
        let is_at_its_end = live.duel.result_at(live.duel.tick).is_some() || live.person_is_playing();
        let from = live.duel.game_at(0, live.duel.tick).tally.pieces.saturating_sub(if is_at_its_end { 20 } else { 0 });
        Ok(Shot { view: ViewKind::Versus, duel: Some(live.duel.replay()), from: Some(from), ..Shot::default() })
    }
}
