//! The pointer and its clicks, drawn while the window is filmed, since a film of it has no system pointer.

use egui::{Context, Id, LayerId, Order, Shape, vec2};

use crate::{scene::theme, window::toolkit::style::colour};

const RIPPLE_SECONDS: f32 = 0.4;

pub fn show(context: &Context) {
    let (at, is_down, since_click) = context
        .input(|input| (input.pointer.latest_pos(), input.pointer.any_down(), input.pointer.time_since_last_click()));
    let Some(at) = at else { return };
    let painter = context.layer_painter(LayerId::new(Order::Debug, Id::new("pointer")));
    let age = if is_down { 0.0 } else { since_click / RIPPLE_SECONDS };
    if age < 1.0 {
        painter.circle(
            at,
            13.0 + 14.0 * age,
            colour(theme::GOAL.faded(0.3 * (1.0 - age))),
            (2.0, colour(theme::GOAL.faded(1.0 - age))),
        );
    }
    let arrow = [vec2(0.0, 0.0), vec2(13.0, 13.0), vec2(0.0, 18.0)].map(|corner| at + corner);
    painter.add(Shape::convex_polygon(arrow.into(), colour(theme::TEXT), (1.5, colour(theme::BACKGROUND))));
}
