//! The buttons under the stage, which run, step and scrub its games.

use egui::{Button, Label, Ui, vec2};

use crate::{
    base::numbers::{count, counted},
    game::Movement,
    play::Review,
    scene::theme,
    window::{
        action::{Action, Actions},
        app::Dialog,
        controls,
        live_game::LiveGame,
        style::{colour, styled},
        tabs::{SPEEDS, Tab, Tabs, TransportAction},
        versus::{LiveMatch, VersusAction},
        why::WhyAction,
        widgets::{self, entry, menu, primary},
    },
};

/// How far the jump to the end goes at once in a game of unknown length.
const LONGEST_JUMP: u64 = 1_000_000;

pub fn show(ui: &mut Ui, tabs: &Tabs, actions: &mut Actions) {
    let person = tabs.person_is_playing();
    let watched = tabs.watch.game.as_ref().filter(|_| tabs.tab() == Tab::Watch);
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        ui.spacing_mut().button_padding.x = 4.0;
        let mut icon = |button: Button, name: &str, action: TransportAction| {
            let response = controls::name(ui.add_sized(vec2(32.0, 26.0), button), name);
            actions.when(response.on_hover_text(name).clicked(), action);
        };
        if !person {
            icon(Button::new("⏪"), "Previous piece", TransportAction::StepPiece { forwards: false });
            icon(Button::new("⏴"), "Previous frame", TransportAction::StepFrame { forwards: false });
        }
        let (sign, name) = if tabs.is_playing() { ("⏸", "Pause the game") } else { ("▶", "Resume the game") };
        icon(primary(sign), name, TransportAction::Toggle);
        if !person {
            icon(Button::new("⏵"), "Next frame", TransportAction::StepFrame { forwards: true });
            icon(Button::new("⏩"), "Next piece", TransportAction::StepPiece { forwards: true });
        }
        if let Some(playback) = watched.map(LiveGame::playback) {
            let piece = playback.length().unwrap_or(playback.furthest() + LONGEST_JUMP);
            icon(Button::new("⏭"), "End of the game", TransportAction::Seek { piece });
        }
        ui.spacing_mut().item_spacing.x = 10.0;
        ui.spacing_mut().button_padding.x = 10.0;
        ui.add_space(6.0);
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            if !person || tabs.tab() == Tab::Race {
                speed(ui, tabs.speed, actions);
            }
            if let Some(rules) = tabs.persons_rules() {
                actions.when(ui.button("Keys…").clicked(), Action::ShowDialog(Dialog::Keys(None)));
                ui.add(Label::new(styled(tabs.keys.summary(rules), theme::QUIET_TEXT)).truncate());
            }
            tabs.match_on_view().filter(|_| !person).into_iter().for_each(|live| clock(ui, live, actions));
            watched.into_iter().for_each(|game| scrubber(ui, game, actions));
        });
    });
}

fn speed(ui: &mut Ui, current: usize, actions: &mut Actions) {
    let name = |speed: f64| match speed {
        0.25 => "¼×".into(),
        0.5 => "½×".into(),
        _ => format!("{}×", count(speed as u64)),
    };
    menu(ui, &format!("speed {}", name(SPEEDS[current])), |ui| {
        for (index, speed) in SPEEDS.into_iter().enumerate() {
            actions.when(entry(ui, name(speed), index == current), TransportAction::Speed(index));
        }
    });
}

fn clock(ui: &mut Ui, live: &LiveMatch, actions: &mut Actions) {
    let end = live.furthest().max(1.0);
    if let Some(share) = widgets::slider(ui, "tick", (live.tick / end) as f32) {
        actions.push(VersusAction::Seek(f64::from(share) * end));
    }
}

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
        actions.when(game.playback().rules.movement != Movement::Keys, WhyAction::AskBuiltIn(review.reviewer));
    }
}

fn scrubber(ui: &mut Ui, game: &LiveGame, actions: &mut Actions) {
    let playback = game.playback();
    // The scope keeps the slider's id, and so a drag, when the review comes.
    ui.scope(|ui| game.blunders().into_iter().for_each(|review| next_blunder(ui, review, game, actions)));
    let at = playback.game().tally.pieces;
    let end = playback.furthest();
    let total = count(end) + if playback.length().is_some() { "" } else { "+" };
    ui.label(styled(format!("{:>1$} / {total}", count(at), count(end).len()), theme::FIGURE.sized(12.0)));
    let track = ui.available_rect_before_wrap().shrink2(vec2(widgets::SLIDER_HANDLE, 0.0));
    for &piece in game.blunders().iter().flat_map(|review| &review.blunders) {
        let x = track.left() + track.width() * piece as f32 / end.max(1) as f32;
        ui.painter().vline(x, track.center().y - 11.0..=track.center().y - 4.0, (1.5, colour(theme::ALERT)));
    }
    if let Some(share) = widgets::slider(ui, "piece", at as f32 / end.max(1) as f32) {
        actions.push(TransportAction::Seek { piece: (f64::from(share) * end as f64).round() as u64 });
    }
}
