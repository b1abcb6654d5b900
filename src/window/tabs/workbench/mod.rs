//! The workbench, within the Watch tab: a player's weights are changed by hand while it plays.

pub mod bench;
mod panel;

use std::{any::TypeId, sync::Arc};

use self::bench::{Workbench, WorkbenchAction};
use super::watch::WatchTab;
use crate::{
    base::Result,
    window::{
        live_game::{LiveGame, Tick},
        shell::{Action, NamedPlayer, Page, Request, ShelfAction, Shell, Tab, TabAction},
    },
};

#[derive(Default)]
pub struct WorkbenchTab {
    pub bench: Option<Workbench>,
    /// The edits as they were last pinned unasked. Later edits replace that pin.
    pinned: Option<NamedPlayer>,
}

/// The bench has been made ready.
struct Ready(Box<Workbench>);

impl TabAction for Ready {
    type Tab = WorkbenchTab;

    fn apply(self, tab: &mut WorkbenchTab, shell: &mut Shell) -> Result<()> {
        tab.pin_edits(shell);
        *tab = WorkbenchTab { bench: Some(*self.0), pinned: None };
        shell.show::<WorkbenchTab>(true);
        Ok(())
    }
}

impl TabAction for WorkbenchAction {
    type Tab = WorkbenchTab;

    fn apply(self, tab: &mut WorkbenchTab, _: &mut Shell) -> Result<()> {
        if let Some(bench) = &mut tab.bench {
            bench.apply(self);
        }
        Ok(())
    }
}

impl WorkbenchTab {
    /// Edits are pinned however the bench is left, so that none is lost.
    fn pin_edits(&mut self, shell: &mut Shell) {
        let is_new = |bench: &&Workbench| {
            self.pinned.as_ref().is_none_or(|pinned| !Arc::ptr_eq(&pinned.saved.player, &bench.player))
        };
        let Some(edited) = self.bench.as_ref().filter(|it| it.can_undo()).filter(is_new).map(Workbench::edited) else {
            return;
        };
        if !shell.shelf.players().any(|pinned| pinned.is(&edited)) {
            self.pinned
                .replace(edited.clone())
                .iter()
                .for_each(|earlier| _ = shell.shelf.remove(earlier, &mut shell.disk));
            shell.shelve(ShelfAction::Pin(edited));
            shell.messages.tell("Your edited player is pinned, in the Watch tab.");
        }
    }
}

impl Tab for WorkbenchTab {
    fn name(&self) -> &'static str {
        "Edit"
    }

    fn within(&self) -> Option<TypeId> {
        Some(TypeId::of::<WatchTab>())
    }

    fn show(&self, page: Page) {
        if let Some(bench) = &self.bench {
            panel::show(self, bench, page);
        }
    }

    fn answer(&mut self, request: &Request, shell: &mut Shell) -> Result<()> {
        if let Request::Edit(original, child) = request {
            let (original, child) = (original.clone(), child.clone());
            let home =
                shell.run().and_then(|run| run.islands.iter().find(|it| it.played().plays_like(&original.saved.rules)));
            let settings = home.map(|island| island.settings.clone());
            shell.next.push(Action::after(move || Ok(Ready(Workbench::new(original, child, settings)?.into()))));
        }
        Ok(())
    }

    fn advance(&mut self, tick: Tick, _: &mut Shell) -> Result<()> {
        self.bench.iter_mut().try_for_each(|bench| bench.advance(tick))
    }

    fn poll(&mut self, _: f64, shell: &mut Shell) -> Result<()> {
        shell.next.maybe(self.bench.as_mut().and_then(Workbench::poll));
        if !shell.shows::<Self>() {
            self.pin_edits(shell);
        }
        Ok(())
    }

    fn games(&self) -> &[LiveGame] {
        self.bench.as_ref().map_or(&[], |bench| std::slice::from_ref(&bench.game))
    }

    fn games_mut(&mut self) -> &mut [LiveGame] {
        self.bench.as_mut().map_or(&mut [], |bench| std::slice::from_mut(&mut bench.game))
    }

    fn undo(&self) -> Action {
        WorkbenchAction::Undo.into()
    }

    fn player(&self, _: &Shell) -> Option<NamedPlayer> {
        self.bench.as_ref().map(Workbench::edited)
    }

    fn close(&mut self, shell: &mut Shell) -> Result<()> {
        self.pin_edits(shell);
        Ok(())
    }
}
