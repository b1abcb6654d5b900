//! A card for each sense, which lights its cells in the move on view, and a larger well for the one pointed at.

use egui::{CursorIcon, Sense, Ui};

use super::{DesignAction, Sample};
use crate::{
    base::{
        names::{Choice, capitalised},
        numbers::{count, measure},
    },
    features::Feature,
    learn::Design,
    scene::{Align2, Rect, Scene, StillWell, Stroke, Vec2, theme, vec2},
    settings::{Category, FromValue, Value},
    window::{
        panels::settings,
        shell::{Actions, LiveRun},
        toolkit::{canvas, controls, widgets},
    },
};

const GAP: f32 = 6.0;
/// A well on a card shows at least this many rows, so that it seldom changes its size.
const FEWEST_ROWS: usize = 9;

/// The plainest first, and those that belong together side by side.
#[rustfmt::skip]
const CARDS: [Feature; 25] = {
    use Feature::*;
    [
        Holes, LandingHeight, Bumpiness, MaxHeight, DeepWells,
        Lines, Four, SmallClear, ReadyRows, StackBumpiness,
        RightHeight, LeftHeight, LeftHalf, TotalHeight, MinHeight,
        RowTransitions, ColumnTransitions, CumulativeWells, ErodedCells, Diversity,
        Overhangs, HoleDepth, RowsWithHoles, Heights, HeightSteps,
    ]
};
const _: () = assert!(CARDS.len() == Feature::ALL.len());

/// `None` if the run's players have no senses to choose.
pub fn chosen(run: &LiveRun) -> Option<Vec<Feature>> {
    let (declared, senses) = run.settings.find(Design::SENSES).ok()?;
    (declared.category == Category::Design && run.settings.applies(declared)).then(|| Vec::from_value(senses))
}

pub fn show_cards(
    ui: &mut Ui,
    run: &LiveRun,
    sample: Option<&Sample>,
    pointed: Option<Feature>,
    actions: &mut Actions,
) {
    let chosen = chosen(run).unwrap_or_default();
    widgets::header(ui, &format!("Senses: {} of {}", chosen.len(), CARDS.len()), |ui| {
        widgets::compact(ui);
        if run.awaits_restart() {
            settings::restart(ui, run, actions);
        } else if run.islands.len() > 1 {
            settings::scope(ui, run, actions);
        }
        widgets::quiet(ui, "Click a card to give that sense, or to take it away");
    });
    let room = ui.available_rect_before_wrap();
    let size = (room.size() + Vec2::splat(GAP)) / 5.0;
    let is_free = run.applying().any(|declared| declared.name == Design::SENSES);
    let forbidden = run.record().experiment.challenge.as_ref().map_or(&[][..], |challenge| &challenge.goal.without);
    for (index, sense) in CARDS.into_iter().enumerate() {
        let place = Rect::from_min_size(
            room.min + vec2((index % 5) as f32, (index / 5) as f32) * size,
            size - Vec2::splat(GAP),
        );
        let response = controls::name(ui.allocate_rect(place, Sense::click()), &format!("sense {}", sense.name()));
        let is_on = chosen.contains(&sense);
        let refusal = match () {
            () if !is_free || forbidden.contains(&sense) => Some("not in this challenge"),
            () if is_on && chosen.len() == 1 => Some("its last sense"),
            () => None,
        };
        let card = Card {
            sense,
            is_on,
            is_hovered: response.hovered(),
            refusal: refusal.filter(|_| !is_on || response.hovered()),
        };
        canvas::paint(ui, &response, 1.0, |scene, room| card.draw(scene, room, sample));
        actions.when(response.hovered() && pointed != Some(sense), DesignAction::Point(sense));
        if refusal.is_none() && response.on_hover_cursor(CursorIcon::PointingHand).clicked() {
            let senses = chosen.iter().copied().filter(|other| *other != sense).chain((!is_on).then_some(sense));
            actions.push(DesignAction::Set(Design::SENSES, senses.map(|it| Value::Name(it.name().into())).collect()));
        }
    }
}

struct Card {
    sense: Feature,
    is_on: bool,
    is_hovered: bool,
    refusal: Option<&'static str>,
}

impl Card {
    fn draw(&self, scene: &mut Scene, room: Rect, sample: Option<&Sample>) {
        let rim = match self {
            Self { is_on: true, .. } => Stroke::new(2.0, theme::ACCENT),
            Self { is_hovered: true, .. } => Stroke::new(1.0, theme::QUIET),
            _ => Stroke::new(1.0, theme::LINE),
        };
        scene.framed(room, 8.0, theme::PANEL.towards(theme::ACCENT, if self.is_on { 0.1 } else { 0.0 }), rim);
        let (head, body) = room.shrink2(vec2(7.0, 5.0)).split_top_bottom_at_y(room.top() + 22.0);
        let style = theme::BODY.sized(12.5).coloured(if self.is_on { theme::ACCENT } else { theme::SOFT });
        let title = format!("{}{}", if self.is_on { "✓ " } else { "" }, capitalised(&self.sense.label()));
        scene.label(head, Align2::LEFT_CENTER, &title, style);
        if let Some(refusal) = self.refusal {
            scene.paragraph(body, Align2::CENTER_CENTER, refusal, theme::QUIET_TEXT);
        } else if let Some(sample) = sample {
            let (well, figure) = body.split_left_right_at_x(body.right() - 30.0);
            draw_well(scene, well, sample, Some(self.sense), FEWEST_ROWS);
            scene.label(
                figure,
                Align2::RIGHT_BOTTOM,
                &value(sample, self.sense),
                theme::FIGURE.sized(13.0).coloured(theme::TEXT),
            );
        }
    }
}

/// Of a sense with a number for each column, how many numbers there are.
fn value(sample: &Sample, sense: Feature) -> String {
    match sense.count(sample.rules.width.into()) {
        1 => measure(sample.afterstate.value(sense, 0).into()),
        numbers => format!("×{numbers}"),
    }
}

fn draw_well(scene: &mut Scene, room: Rect, sample: &Sample, sense: Option<Feature>, rows: usize) {
    let Sample { rules, game, pose, afterstate, .. } = sample;
    let still = StillWell::new(rules, &game.well, [*pose]).with_rows(rows.min(rules.height.into()));
    let grid = still.fit(room, Align2::CENTER_BOTTOM);
    still.draw(scene, &grid, *pose, 1.0);
    for (sense, column) in
        sense.into_iter().flat_map(|sense| (0..sense.count(rules.width.into())).map(move |column| (sense, column)))
    {
        grid.light(scene, &sense.cells(column, rules, *pose, afterstate), theme::GOAL);
    }
}

pub fn show_well(ui: &mut Ui, sample: Option<&Sample>, pointed: Option<Feature>) {
    let Some(sample) = sample else { return };
    let title =
        if sample.step == 0 { "An example".into() } else { format!("Best of generation {}", count(sample.step)) };
    widgets::header(ui, &title, |_| ());
    let words = pointed.map_or(
        "A player tries every landing, and knows each only by its senses. Point at a card to see one here.".into(),
        |sense| {
            let about = if sense.count(sample.rules.width.into()) > 1 {
                format!("One number for each column. {}", sense.about())
            } else {
                sense.about().into()
            };
            format!("{}: {}. {about}", capitalised(&sense.label()), value(sample, sense))
        },
    );
    canvas::show(ui, ui.available_rect_before_wrap(), 1.0, |scene, room| {
        let (well, foot) = room.split_top_bottom_at_y(room.bottom() - 76.0);
        draw_well(scene, well, sample, pointed, sample.rules.height.into());
        scene.paragraph(foot.with_min_y(foot.top() + 8.0), Align2::LEFT_TOP, &words, theme::BODY.coloured(theme::SOFT));
    });
}
