//! Dragging a world into another: a piece's odds, the wall, the ceiling and the floor.

use egui::{CursorIcon, Sense, Ui};

use crate::{
    base::{Result, names::capitalised},
    game::{HEIGHTS, Randomizer, RuleBook, Rules, WIDEST, WIDTHS},
    lab::Island,
    scene::{Rect, TSTransform, Vec2, theme, vec2},
    view::islands::{IslandLayout, TAPS, full_bar},
    window::{
        shell::{Actions, RunAction},
        toolkit::{controls, style::colour},
    },
};

/// The well is drawn anew at each size, so a drag is measured in points and not in its cells.
const POINTS_FOR_A_CELL: f32 = 16.0;
/// The floor is dragged by how fast it rises after this many pieces, in rows a piece.
const TYPICAL_PIECE: f64 = 250.0;
const POINTS_FOR_A_ROW_A_PIECE: f64 = 500.0;

/// Changes the rules by how far the pointer has been dragged, or by how far right and up it is in its handle, from 0 to 1.
type Edit<'a> = &'a dyn Fn(&mut RuleBook, Vec2, Vec2);

/// A world that a user has changed is no longer the one of that name.
pub fn edited(rules: &Rules, edit: impl FnOnce(&mut RuleBook)) -> Result<Rules> {
    let edited = rules.edited(|book| {
        edit(book);
        (book.name, book.about) = ("custom".into(), String::new());
        if book.randomizer == Randomizer::Bag && book.pieces.iter().any(|piece| piece.weight != book.pieces[0].weight) {
            book.randomizer = Randomizer::Weighted;
        }
    })?;
    Ok(if edited.plays_like(rules) { rules.clone() } else { edited })
}

/// Returns the world that is being dragged to. When the drag ends, the island moves there.
pub fn show(
    ui: &mut Ui,
    island: &Island,
    layout: &IslandLayout,
    to_screen: TSTransform,
    actions: &mut Actions,
) -> Option<Result<Rules>> {
    let rules = island.played();
    let mut dragged = None;
    let mut handle = |name: String, area: Rect, cursor: CursorIcon, edit: Edit| {
        let id = ui.id().with(&name);
        let name = format!("{} {name}", capitalised(&island.name));
        let response =
            controls::name(ui.interact(area, id, Sense::click_and_drag()), name.trim()).on_hover_cursor(cursor);
        // The press is forgotten in the frame of its release.
        ui.input(|input| input.pointer.press_origin())
            .into_iter()
            .for_each(|origin| ui.data_mut(|data| data.insert_temp(id, origin)));
        if let Some(pointer) = response.interact_pointer_pos() {
            let origin = ui.data(|data| data.get_temp(id)).unwrap_or(pointer);
            let share = ((pointer - area.left_bottom()) / vec2(area.width(), -area.height()))
                .clamp(Vec2::ZERO, Vec2::splat(1.0));
            let world = edited(&rules, |book| edit(book, pointer - origin, share));
            if !response.drag_stopped() && !response.clicked() {
                dragged = Some(world);
            } else if world.as_ref() != Ok(&rules) {
                actions.attempt(world.map(|world| RunAction::MoveTo(island.name.clone(), world)));
            }
        }
        response
    };

    for (index, (bar, piece)) in layout.bars.iter().zip(&rules.pieces).enumerate() {
        let weigh = |book: &mut RuleBook, _: Vec2, share: Vec2| {
            book.pieces[index].weight = (4.0 * f64::from(share.y) * full_bar(&rules)).round() / 4.0
        };
        handle(format!("odds of {}", piece.letter), to_screen * *bar, CursorIcon::ResizeVertical, &weigh);
    }
    if let Some(track) = layout.hands {
        let hurry =
            |book: &mut RuleBook, _: Vec2, share: Vec2| book.hands.tap = Some(emath::lerp(TAPS, share.x).round() as u8);
        handle("tap speed".into(), (to_screen * track).expand2(vec2(6.0, 10.0)), CursorIcon::ResizeHorizontal, &hurry)
            .on_hover_text("Drag to slow the hands. Slow hands cannot get a piece over a high stack in time");
    }
    let cells = |size: u8, points: f32, range: std::ops::RangeInclusive<i64>| {
        (i64::from(size) + (points / POINTS_FOR_A_CELL).round() as i64).clamp(*range.start(), *range.end()) as u8
    };
    let widest = if rules.counts_frames() { WIDEST } else { u8::MAX };
    let well = to_screen * layout.well.frame();
    let grips: [(&str, Rect, &str, Edit); 3] = [
        (
            "wall",
            Rect::from_center_size(well.right_center() + vec2(4.0, 0.0), vec2(6.0, 44.0)),
            "Drag to make the well wider or narrower",
            &|book, drag, _| book.width = cells(book.width, drag.x, WIDTHS).min(widest),
        ),
        (
            "ceiling",
            Rect::from_center_size(well.center_top() - vec2(0.0, 4.0), vec2(44.0, 6.0)),
            "Drag to raise or lower the ceiling",
            &|book, drag, _| book.height = cells(book.height, -drag.y, HEIGHTS),
        ),
        (
            "floor",
            Rect::from_center_size(well.center_bottom() + vec2(0.0, 4.0), vec2(44.0, 6.0)),
            "Drag up to make the floor rise faster",
            &|book, drag, _| raise_floor(book, f64::from(-drag.y) / POINTS_FOR_A_ROW_A_PIECE),
        ),
    ];
    let mut drawn = Vec::new();
    for (name, grip, hint, edit) in grips {
        let cursor =
            if grip.width() < grip.height() { CursorIcon::ResizeHorizontal } else { CursorIcon::ResizeVertical };
        let response = handle(name.into(), grip.expand(6.0), cursor, edit).on_hover_text(hint);
        drawn.push((grip, if response.hovered() || response.dragged() { theme::TEXT } else { theme::ACCENT }));
    }
    drawn.into_iter().for_each(|(grip, ink)| _ = ui.painter().rect_filled(grip, 3.0, colour(ink)));
    dragged
}

/// A faster floor gets a steady rate, and a slower one loses that before its speed-up.
fn raise_floor(book: &mut RuleBook, by: f64) {
    let garbage = &mut book.garbage;
    let by = (by * 100.0).round() / 100.0;
    let rate = garbage.rate + by;
    if by != 0.0 {
        garbage.acceleration = (1e6 * (garbage.acceleration + rate.min(0.0) / TYPICAL_PIECE)).round().max(0.0) / 1e6;
        garbage.rate = ((100.0 * rate).round() / 100.0).clamp(0.0, 1.0);
    }
}
