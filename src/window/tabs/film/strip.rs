//! The shots in a row, each as wide as it is long. Dragging one moves it, and dragging an edge trims it.

use egui::{Align2, CursorIcon, Rect, Response, ScrollArea, Sense, StrokeKind, Ui, UiBuilder, Vec2, vec2};

use super::{FilmAction, FilmTab, shot_form::resize};
use crate::{
    scene::theme,
    view::shot::{Field, LONGEST_SECONDS, Shot, USUAL_SECONDS},
    window::{
        shell::Actions,
        toolkit::{
            canvas, controls,
            style::{colour, font},
        },
    },
};

const HEIGHT: f32 = 70.0;
const CAPTION: f32 = 22.0;
const GAP: f32 = 4.0;
const EDGE: f32 = 8.0;
const NARROWEST: f32 = 40.0;
const WIDEST: f32 = 900.0;
/// Points for each second. Within these bounds, the whole film fills the strip.
const SCALES: (f32, f32) = (12.0, 40.0);
const SHORTEST_SECONDS: f64 = 0.2;

#[derive(Clone, Copy, PartialEq)]
enum Edge {
    Start,
    End,
}

pub fn show(ui: &mut Ui, film: &FilmTab, actions: &mut Actions) {
    let length =
        |(index, shot): (usize, &Shot)| film.preview.length_of(index).or(shot.seconds).unwrap_or(USUAL_SECONDS);
    let lengths: Vec<f64> = film.script.shots.iter().enumerate().map(length).collect();
    // A little is left over, for the last edge to be dragged into.
    let room = 0.94 * ui.available_width() - GAP * lengths.len() as f32;
    let scale = (room / lengths.iter().sum::<f64>() as f32).clamp(SCALES.0, SCALES.1);
    ui.style_mut().always_scroll_the_only_direction = true;
    ScrollArea::horizontal().drag_to_scroll(false).auto_shrink(false).show(ui, |ui| {
        let mut corner = ui.cursor().min;
        let place = |seconds: &f64| {
            let place = Rect::from_min_size(corner, vec2((*seconds as f32 * scale).clamp(NARROWEST, WIDEST), HEIGHT));
            corner.x = place.right() + GAP;
            place
        };
        let places: Vec<Rect> = lengths.iter().map(place).collect();
        ui.allocate_space(vec2(corner.x - ui.cursor().min.x + NARROWEST, HEIGHT + CAPTION));
        places.iter().enumerate().for_each(|(index, place)| picture(ui, film, index, *place, lengths[index]));
        for (index, shot) in film.script.shots.iter().enumerate() {
            actions.maybe(body(ui, index, &places));
            for edge in [Edge::Start, Edge::End] {
                let seconds = trim(ui, index, edge, places[index], lengths[index], scale);
                actions.maybe(
                    seconds.map(|seconds| FilmAction::Replace(index, trimmed(shot, edge, lengths[index], seconds))),
                );
            }
        }
    });
}

fn picture(ui: &mut Ui, film: &FilmTab, index: usize, place: Rect, seconds: f64) {
    ui.painter().rect_filled(place, 2.0, colour(theme::BACKGROUND));
    let prepared = film.preview.prepared.answer();
    if let Some(thumbnail) = prepared.and_then(|prepared| prepared.thumbnails.get(index)) {
        let shape = vec2(thumbnail.width() as f32, thumbnail.height() as f32);
        let whole =
            Rect::from_center_size(place.center(), shape * (HEIGHT / shape.y).min(2.0 * place.width() / shape.x));
        let all = Rect::from_min_size(Default::default(), Vec2::splat(1.0));
        canvas::image(&ui.new_child(UiBuilder::new().id_salt(index)), thumbnail, all.size(), all, whole, place);
    }
    let is_chosen = index == film.chosen();
    let ink = colour(if is_chosen { theme::ACCENT } else { theme::LINE });
    ui.painter().rect_stroke(place, 2.0, (2.0, ink), StrokeKind::Inside);
    if is_chosen {
        let x = place.left() + place.width() * (film.time_in_shot() / seconds) as f32;
        ui.painter().vline(x, place.y_range(), (1.0, colour(theme::TEXT)));
    }
    let (style, below) = (theme::FIGURE, place.left_bottom() + vec2(0.0, 3.0));
    ui.painter().text(
        below,
        Align2::LEFT_TOP,
        format!("{seconds:.1} s"),
        font(style.font, style.size),
        colour(style.colour),
    );
}

/// How far the pointer has come along the strip, from a drag's start up to the frame in which it ends.
fn dragged_by(ui: &Ui, response: &Response) -> Option<f32> {
    let (pressed, now) = ui.input(|input| (input.pointer.press_origin(), input.pointer.latest_pos()));
    let now = now.filter(|_| response.dragged() || response.drag_stopped())?;
    // Both count from the control, which moves when the strip scrolls.
    if response.drag_started() {
        ui.data_mut(|data| data.insert_temp(response.id, pressed.unwrap_or(now).x - response.rect.left()));
    }
    let seen = ui.clip_rect().shrink(NARROWEST / 2.0);
    ui.scroll_with_delta(vec2((seen.x_range().clamp(now.x) - now.x) / 2.0, 0.0));
    Some(now.x - response.rect.left() - ui.data(|data| data.get_temp::<f32>(response.id))?)
}

fn body(ui: &Ui, index: usize, places: &[Rect]) -> Option<FilmAction> {
    let response = ui.interact(places[index], ui.id().with(("shot", index)), Sense::click_and_drag());
    let response = controls::name(response, &format!("shot {}", index + 1)).on_hover_cursor(CursorIcon::Grab);
    let Some(way) = dragged_by(ui, &response) else { return response.clicked().then_some(FilmAction::Choose(index)) };
    let held = places[index].translate(vec2(way, 0.0));
    let pointer = ui.input(|input| input.pointer.latest_pos())?;
    let to = places.iter().rposition(|place| place.left() <= pointer.x).unwrap_or(0);
    let gap = if to > index { places[to].right() + GAP / 2.0 } else { places[to].left() - GAP / 2.0 };
    ui.painter().rect_filled(held, 2.0, colour(theme::ACCENT.faded(0.25)));
    ui.painter().vline(gap, held.y_range(), (GAP, colour(theme::GOAL)));
    response.drag_stopped().then_some(if to == index { FilmAction::Choose(index) } else { FilmAction::Move(index, to) })
}

/// Returns the shot's new length when its edge is let go.
fn trim(ui: &Ui, index: usize, edge: Edge, place: Rect, length: f64, scale: f32) -> Option<f64> {
    let (name, grip, outwards) = match edge {
        Edge::Start => ("start", place.with_max_x(place.left() + EDGE), -1.0),
        Edge::End => ("end", place.with_min_x(place.right() - EDGE), 1.0),
    };
    let response = ui.interact(grip, ui.id().with((name, index)), Sense::drag());
    let response = controls::name(response, &format!("{name} of shot {}", index + 1));
    let response = response.on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal);
    if response.hovered() {
        ui.painter().rect_filled(grip, 2.0, colour(theme::ACCENT));
    }
    let gain = (10.0 * f64::from(outwards * dragged_by(ui, &response)? / scale)).round() / 10.0;
    let seconds = (((length + gain) * 100.0).round() / 100.0).clamp(SHORTEST_SECONDS.min(length), LONGEST_SECONDS);
    let moved = grip.translate(vec2(outwards * (seconds - length) as f32 * scale, 0.0));
    ui.painter().rect_filled(moved.union(grip), 2.0, colour(theme::GOAL.faded(0.3)));
    ui.painter().rect_filled(moved, 2.0, colour(theme::GOAL));
    egui::show_tooltip_at_pointer(ui.ctx(), ui.layer_id(), response.id, |ui| ui.label(format!("{seconds:.1} s")));
    (response.drag_stopped() && gain != 0.0).then_some(seconds)
}

/// A game that loses its start begins at a later piece, so that the rest of the shot shows what it did before.
fn trimmed(shot: &Shot, edge: Edge, length: f64, seconds: f64) -> Shot {
    let mut shot = shot.clone();
    // A slow piece with no start keeps to the middle of its shot by itself.
    if edge == Edge::Start && shot.view.uses(Field::Slow) && (shot.from.is_some() || shot.slow.is_none()) {
        let pieces = ((length - seconds) * shot.pieces_a_second()).round() as i64;
        let from = shot.from.unwrap_or(0).saturating_add_signed(pieces);
        shot = shot.starting_at(from);
    }
    resize(&mut shot, Some(length), seconds);
    shot
}
