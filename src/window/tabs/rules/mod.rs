//! The World tab's form for every rule, with a position to paint.

mod editor;
mod panel;

use std::any::TypeId;

use self::editor::{EditorAction, RulesEditor};
use super::world::WorldTab;
use crate::{
    base::Result,
    game::Rules,
    view::shot::Shot,
    window::{
        live_game::{LiveGame, Tick},
        shell::{Draft, NamedPlayer, Page, Request, Shell, Tab, TabAction, nothing_to_film},
    },
};

#[derive(Default)]
pub struct RulesTab {
    pub editor: Option<RulesEditor>,
    /// Once the user has changed the rules.
    draft: Option<Draft>,
}

impl TabAction for EditorAction {
    type Tab = RulesTab;

    fn apply(self, tab: &mut RulesTab, shell: &mut Shell) -> Result<()> {
        let Some(editor) = &mut tab.editor else { return Ok(()) };
        let is_revision = matches!(self, Self::Revise(_));
        editor.apply(self);
        if is_revision && editor.fault.is_none() {
            let draft = tab.draft.get_or_insert_with(|| shell.drafts.begin(&shell.disk.places, "Your rules.ron"));
            shell.drafts.change(draft, editor.rules().clone());
        }
        Ok(())
    }
}

impl RulesTab {
    /// The editor of `rules`, which is the one that there is if it has them already.
    fn edit(&mut self, rules: &Rules, adviser: Option<NamedPlayer>) -> &mut RulesEditor {
        if self.editor.take_if(|editor| editor.rules() != rules || editor.fault.is_some()).is_some() {
            self.draft = None;
        }
        let editor = self.editor.get_or_insert_with(|| RulesEditor::new(rules.clone(), None));
        editor.consult(adviser);
        editor
    }
}

impl Tab for RulesTab {
    fn name(&self) -> &'static str {
        "Rules"
    }

    fn within(&self) -> Option<TypeId> {
        Some(TypeId::of::<WorldTab>())
    }

    fn show(&self, page: Page) {
        let (Some(editor), shell) = (&self.editor, page.shell) else { return };
        page.card("stage", |ui, actions| panel::show(ui, editor, self.draft.is_some(), shell, actions));
    }

    fn answer(&mut self, request: &Request, shell: &mut Shell) -> Result<()> {
        match request {
            Request::EditRules(rules) => _ = self.edit(rules, shell.advisers().next()),
            Request::EditPositions(rules, positions, adviser) => {
                let editor = self.edit(rules, adviser.clone().or_else(|| shell.advisers().next()));
                editor.pages.0 = positions.clone();
                editor.apply(EditorAction::Page(0));
            }
            _ => return Ok(()),
        }
        shell.show::<Self>(shell.playing);
        Ok(())
    }

    fn advance(&mut self, _: Tick, _: &mut Shell) -> Result<()> {
        self.editor.iter_mut().try_for_each(RulesEditor::think)
    }

    fn is_moving(&self) -> bool {
        false
    }

    fn games(&self) -> &[LiveGame] {
        self.editor.as_ref().map_or(&[], |editor| std::slice::from_ref(&editor.position))
    }

    fn games_mut(&mut self) -> &mut [LiveGame] {
        self.editor.as_mut().map_or(&mut [], |editor| std::slice::from_mut(&mut editor.position))
    }

    fn step(&mut self, _: bool, _: bool) {}

    fn shot(&self, _: &Shell) -> Result<Shot> {
        Err(nothing_to_film())
    }
}
