//! The way through the watched game, with its blunders marked.

use egui::{Button, Ui, vec2};

use super::why::WhyAction;
use crate::{
    base::numbers::{count, counted},
    game::Movement,
    play::Review,
    scene::theme,
    window::{
        live_game::LiveGame,
        panels::transport,
        shell::{Action, Actions, NamedPlayer, TransportAction},
        toolkit::{
            controls,
            style::{colour, styled},
            widgets,
        },
    },
};

/// How far the jump to the end goes at once in a game of unknown length.
const LONGEST_JUMP: u64 = 1_000_000;

/// A button that goes to the next, and has the reviewer explain it.
fn next_blunder(ui: &mut Ui, review: &Review, game: &LiveGame, actions: &mut Actions) {
    let at = game.playback().game().tally.pieces;
    let text = styled(
        counted(review.blunders.len() as u64, "blunder"),
        theme::QUIET_TEXT.coloured(if review.blunders.is_empty() { theme::QUIET } else { theme::ALERT }),
    );
    let hint = format!(
        "In the first {}, as {} sees them. Click for the next one",
        counted(review.pieces, "piece"),
        review.reviewer
    );
    let response =
        controls::name(ui.add_sized(vec2(92.0, 26.0), Button::new(text)), "Next blunder").on_hover_text(hint);
    if let Some(&piece) =
        review.blunders.iter().find(|&&piece| piece > at).or(review.blunders.first()).filter(|_| response.clicked())
    {
        actions.push(TransportAction::Seek { piece });
        // The reviewer judges where a piece lands, and has nothing to say about one key.
        let reviewer = review.reviewer;
        let ask = Action::after(move || Ok(WhyAction::Ask(Some(NamedPlayer::built_in(reviewer)?))));
        actions.when(game.playback().rules.movement != Movement::Keys, ask);
    }
}

/// From the right.
pub fn show(ui: &mut Ui, game: &LiveGame, actions: &mut Actions) {
    let playback = game.playback();
    // The scope keeps the slider's id, and so a drag, when the review comes.
    ui.scope(|ui| game.blunders().into_iter().for_each(|review| next_blunder(ui, review, game, actions)));
    let at = playback.game().tally.pieces;
    let end = playback.furthest();
    let total = count(end) + if playback.length().is_some() { "" } else { "+" };
    ui.label(styled(format!("{:>1$} / {total}", count(at), count(end).len()), theme::FIGURE.sized(12.0)));
    let piece = playback.length().unwrap_or(end + LONGEST_JUMP);
    actions.when(transport::icon(ui, Button::new("⏭"), "End of the game").clicked(), TransportAction::Seek { piece });
    let track = ui.available_rect_before_wrap().shrink2(vec2(widgets::SLIDER_HANDLE, 0.0));
    for &piece in game.blunders().iter().flat_map(|review| &review.blunders) {
        let x = track.left() + track.width() * piece as f32 / end.max(1) as f32;
        ui.painter().vline(x, track.center().y - 11.0..=track.center().y - 4.0, (1.5, colour(theme::ALERT)));
    }
    if let Some(share) = widgets::slider(ui, "piece", at as f32 / end.max(1) as f32) {
        actions.push(TransportAction::Seek { piece: (f64::from(share) * end as f64).round() as u64 });
    }
}
