//! Fumens to and from the clipboard, and pictures to it.

use egui::{ColorImage, Context};

use super::{Action, Actions, Figure, Pick, Request, ShellAction, Tab};
use crate::{
    base::{Result, Stop},
    film::{Pixmap, paint_picture},
    game::{Rules, fumen},
    lab::Description,
    play::{Actor, Playback},
    player::SavedPlayer,
    scene::{Chart, chart::draw_card},
    view::card,
};

/// The format's own editor, which shows whatever follows it.
const LINK: &str = "https://fumen.zui.jp/?";

/// Of the game on view: all of it so far, or only its position.
pub fn copy_fumen(context: &Context, tab: &dyn Tab, whole_game: bool, actions: &mut Actions) {
    let Some(game) = tab.games().first() else {
        return actions.push(Action::tell("No single game is on view to copy. The File menu copies the chart."));
    };
    let text = if whole_game { game.playback().as_fumen() } else { game.playback().position_as_fumen() };
    actions.attempt(text.map(|text| {
        context.copy_text(format!("{LINK}{text}"));
        Action::tell(format!("Copied the {} as a fumen link.", if whole_game { "game" } else { "position" }))
    }));
}

pub fn copy_chart(chart: Chart) -> Action {
    Action::after(move || paint_picture(Figure::SIZE, |scene, room| draw_card(scene, room, &chart)).map(copy))
}

/// The card that is `shown`, which may set the player beside its parent, or else one of the player alone.
pub fn copy_card(player: SavedPlayer, shown: Option<Description>) -> Action {
    Action::after(move || {
        let description = shown.map_or_else(|| Description::of(&player, &Stop::default()), Ok)?;
        paint_picture(card::SIZE, |scene, room| card::draw_alone(scene, room, &description)).map(copy)
    })
}

fn copy(picture: Pixmap) -> ShellAction {
    let size = [picture.width(), picture.height()].map(|side| side as usize);
    ShellAction::CopyPicture(ColorImage::from_rgba_premultiplied(size, picture.data()))
}

pub fn paste_fumen(text: String, tab: &dyn Tab) -> Action {
    let rules = tab.games().first().map(|game| game.playback().rules.clone());
    Action::after(move || show_fumen(&text, rules))
}

/// A game is shown in the Watch tab. Positions are opened in the editor, under `rules` if they can hold them.
fn show_fumen(text: &str, rules: Option<Rules>) -> Result<Action> {
    let pages = fumen::decode(text)?;
    if let Some(playback) = Playback::of_fumen(&pages)? {
        return Ok(Pick::Replay(Actor::new("A game from a fumen", playback)).into());
    }
    let study = |rules: Rules| {
        let position = |index: usize| {
            let page = &pages[index];
            Ok((page.well(&rules)?, page.letter().map_or(Ok(0), |letter| rules.piece_lettered(letter))?))
        };
        let positions = fumen::positions(&pages).into_iter().map(position).collect::<Result<_>>()?;
        Ok(Request::EditPositions(rules, positions, None).into())
    };
    rules.and_then(|rules| study(rules).ok()).map_or_else(|| study(Rules::find("rules/guideline")?), Ok)
}
