//! Fumens to and from the clipboard.

use egui::Context;

use super::{
    action::{Action, Actions},
    editor::EditorAction,
    tabs::Tabs,
    watch::Pick,
};
use crate::{
    base::{Error, Result},
    game::{Rules, fumen},
    play::{Actor, Playback},
};

/// The format's own editor, which shows whatever follows it.
const LINK: &str = "https://fumen.zui.jp/?";

/// Of the game on view: all of it so far, or only its position.
pub fn copy(context: &Context, tabs: &Tabs, whole_game: bool, actions: &mut Actions) {
    let game = tabs.on_view().first().ok_or_else(|| Error::input("There is no single game on view to copy."));
    let text =
        game.and_then(|game| if whole_game { game.playback().as_fumen() } else { game.playback().position_as_fumen() });
    actions.attempt(text.map(|text| {
        context.copy_text(format!("{LINK}{text}"));
        Action::Tell(format!("Copied the {} as a fumen link.", if whole_game { "game" } else { "position" }))
    }));
}

/// A game is shown in the Watch tab. A position is opened in the editor, under `rules` if they can hold it.
pub fn paste(text: &str, rules: Option<Rules>) -> Result<Action> {
    let pages = fumen::decode(text)?;
    if let Some(playback) = Playback::of_fumen(&pages)? {
        return Ok(Pick::Replay(Actor { title: "A game from a fumen".into(), playback }).into());
    }
    let page = &pages[0];
    let piece = |rules: &Rules| page.letter().map_or(Ok(0), |letter| rules.piece_lettered(letter));
    let study = |rules: Rules| Ok(EditorAction::Study(rules.clone(), page.well(&rules)?, piece(&rules)?).into());
    rules.and_then(|rules| study(rules).ok()).map_or_else(|| study(Rules::find("rules/guideline")?), Ok)
}
