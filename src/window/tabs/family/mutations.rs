//! The births on the champion's line that gained beyond chance, and one of them beside its parent.

use egui::{Sense, Ui, vec2};

use super::{FamilyAction, FamilyTab};
use crate::{
    base::numbers::{count, counted, measure},
    lab::{
        TrainerStatus,
        lineage::{AncestorGames, KeyMutation, Place},
    },
    scene::{Align2, Rect, Scene, split, theme, well::Grid},
    view::tree::draw_badge,
    window::{
        live_game::LiveGame,
        shell::{Actions, Pick},
        toolkit::{
            canvas, controls,
            widgets::{self, quiet},
        },
    },
};

pub(super) const MOST_LISTED: usize = 4;
const MOST_CHANGES: usize = 4;
const ROW: f32 = 38.0;
const LINE: f32 = 15.0;

pub fn show(ui: &mut Ui, family: &FamilyTab, run: &TrainerStatus, actions: &mut Actions) {
    let record = &run.record;
    widgets::header(ui, "The mutations that mattered", |_| ());
    let Some(mutations) = family.mutations.answer().filter(|mutations| !mutations.is_empty()) else {
        quiet(ui, why_none(family));
        return;
    };
    ui.add_space(-6.0);
    quiet(ui, format!("by mean {} in {} new games", record.experiment.method.solo_measure(), AncestorGames::GAMES));
    ui.spacing_mut().item_spacing.y = 2.0;
    let shown = family.duel.as_ref().map(|(mutation, _)| mutation.place);
    for (mutation, number) in mutations.iter().zip(1..=MOST_LISTED) {
        let (_, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::click());
        let response = controls::name(response, &format!("mutation {number}"));
        let lit = shown == Some(mutation.place) || response.hovered();
        canvas::paint(ui, &response, 1.0, |scene, row| draw_row(scene, row, mutation, number, run, lit));
        actions.when(response.clicked(), FamilyAction::ShowMutation(mutation.place));
    }
    let Some((mutation, games)) = &family.duel else { return };
    let text = format!(
        "{} the {} that changed",
        if family.lists_weights { "hide" } else { "show" },
        counted(mutation.changes.len() as u64, "weight")
    );
    actions.when(widgets::link(ui, &text, theme::ACCENT).clicked(), FamilyAction::ListWeights(!family.lists_weights));
    let (response, pointed) = canvas::show(ui, ui.available_rect_before_wrap(), 1.0, |scene, room| {
        let rest =
            room.with_min_y(if family.lists_weights { draw_changes(scene, room, mutation) } else { room.top() + 6.0 });
        draw_duel(scene, rest, games)
    });
    if let Some(lane) = pointed.filter(|_| response.clicked()) {
        let places: [Place; 2] = [mutation.parents_place, mutation.place];
        actions.push(Pick::Place(places[lane]));
    }
}

fn why_none(family: &FamilyTab) -> &'static str {
    match family.line.answer().map(|line| &line.descent) {
        Some(descent) if descent.ancestors.len() < 2 => {
            "The champion has no known parent, so there is no mutation to test."
        }
        Some(descent) if !descent.is_complete() => {
            "These players are too large to keep, so their mutations are not tested here. Any of them can still be watched."
        }
        _ if family.line.is_busy() || family.mutations.is_busy() => {
            "Each parent and child on the thick line is playing the same new games…"
        }
        _ => "No birth on the champion's line has yet gained more than chance would give.",
    }
}

fn draw_row(scene: &mut Scene, row: Rect, mutation: &KeyMutation, number: usize, run: &TrainerStatus, lit: bool) {
    if lit {
        scene.fill(row.expand2(vec2(5.0, 0.0)), 6.0, theme::LINE);
    }
    draw_badge(scene, row.left_center() + vec2(10.0, 0.0), number);
    let gain = format!("{} → {}", measure(mutation.before), measure(mutation.after));
    let gain = scene.text(
        row.right_center() + vec2(0.0, 9.0),
        Align2::RIGHT_CENTER,
        gain,
        theme::FIGURE.sized(12.0).coloured(theme::ACCENT),
    );
    let (above, below) = row.with_min_x(row.left() + 28.0).shrink2(vec2(0.0, 2.0)).split_top_bottom_at_fraction(0.5);
    let who = run.record.identity(&run.lineage.tree, mutation.place);
    let when = run.record.step_title(mutation.place.step).to_lowercase();
    scene.label(above, Align2::LEFT_CENTER, &mutation.says, theme::BODY);
    let wordings = [format!("{}, {when}", who.name), format!("{}, {when}", who.first_name()), who.name.clone()];
    scene.label_any(
        below.with_max_x(gain.left() - 6.0),
        Align2::LEFT_CENTER,
        wordings,
        theme::QUIET_TEXT.coloured(theme::family(who.family)),
    );
}

/// Returns where they end.
fn draw_changes(scene: &mut Scene, room: Rect, mutation: &KeyMutation) -> f32 {
    let mut at = room.left_top() + vec2(0.0, 6.0);
    for change in mutation.changes.iter().take(MOST_CHANGES) {
        let values = format!("{:+.2} to {:+.2}", change.old, change.new);
        let values = scene.text(
            at + vec2(room.width(), 0.0),
            Align2::RIGHT_TOP,
            values,
            theme::FIGURE.coloured(theme::signed(change.new - change.old)),
        );
        scene.text(
            at,
            Align2::LEFT_TOP,
            theme::QUIET_TEXT.fit(&change.name, values.left() - at.x - 6.0),
            theme::QUIET_TEXT,
        );
        at.y += LINE;
    }
    scene.tip(room.with_max_y(at.y), || {
        let lines = mutation
            .changes
            .iter()
            .take(40)
            .map(|change| format!("{:<28}{:+.3} to {:+.3}", change.name, change.old, change.new));
        lines.collect::<Vec<_>>().join("\n")
    });
    at.y + 8.0
}

/// Returns the well under the pointer.
fn draw_duel(scene: &mut Scene, room: Rect, games: &[LiveGame; 2]) -> Option<usize> {
    scene.text(room.center_bottom(), Align2::CENTER_BOTTOM, "the same pieces, in a typical game", theme::QUIET_TEXT);
    let places = split(room.with_max_y(room.bottom() - 38.0), true, 12.0, &[1.0, 1.0]);
    for (game, place) in games.iter().zip(&places) {
        let playback = game.playback();
        let grid = Grid::fit(&playback.rules, *place, Align2::CENTER_BOTTOM);
        grid.draw(scene, &playback.rules, &playback.frame(), theme::LINE);
        if playback.cap().lost(playback.game()) {
            scene.fill(grid.rect, 0.0, theme::BACKGROUND.faded(0.55));
        }
        let lines = playback.game().tally.lines;
        let label = format!("{}: {} line{}", game.actor.title, count(lines), if lines == 1 { "" } else { "s" });
        scene.text(
            grid.frame().center_bottom() + vec2(0.0, 4.0),
            Align2::CENTER_TOP,
            &label,
            theme::BODY.shrunk_to(&label, place.width()),
        );
        scene.tip(*place, || "Click to watch it.".into());
    }
    places.iter().position(|place| scene.hovers(*place))
}
