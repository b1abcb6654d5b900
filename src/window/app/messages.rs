//! Notices in the corner of the window, where they leave the chart free, and the sign of a long wait.

use std::time::Duration;

use egui::{Align2, Area, Button, Context, Frame, Id, Label, LayerId, Order, Style, Ui, vec2};

use crate::{
    scene::{Colour, Font, theme},
    window::{
        shell::{Actions, Message, Messages, ShellAction},
        toolkit::{
            controls,
            style::{colour, font, styled},
            widgets,
        },
    },
};

/// While the window `is_filmed`, only errors show.
pub fn show(context: &Context, messages: &Messages, is_filmed: bool, actions: &mut Actions) {
    let area = Area::new(Id::new("messages")).order(Order::Foreground).anchor(Align2::RIGHT_BOTTOM, vec2(-16.0, -16.0));
    area.show(context, |ui| {
        for message in messages.0.iter().filter(|message| message.is_error || !is_filmed) {
            let frame = frame(ui.style(), if message.is_error { theme::ALERT } else { theme::ACCENT });
            frame.show(ui, |ui| ui.horizontal(|ui| notice(ui, message, actions)));
        }
    });
}

/// Only painted, so that it takes no click from the controls under it.
pub fn show_wait(context: &Context, wait: Duration) {
    let painter = context.layer_painter(LayerId::new(Order::Tooltip, Id::new("wait")));
    let text = format!("Working… {:.1} s", wait.as_secs_f64());
    let words = painter.layout_no_wrap(text.clone(), font(Font::Mono, 13.0), colour(theme::TEXT));
    let area = Align2::CENTER_BOTTOM.align_size_within_rect(words.size(), context.screen_rect().shrink(24.0));
    painter.add(frame(&context.style(), theme::ACCENT).paint(area));
    painter.galley(area.min, words, colour(theme::TEXT));
    controls::name_area(context, area, || text);
}

fn frame(style: &Style, rim: Colour) -> Frame {
    Frame::popup(style).stroke((1.0, colour(rim))).inner_margin(vec2(14.0, 8.0))
}

fn notice(ui: &mut Ui, Message { text, offer, .. }: &Message, actions: &mut Actions) {
    let widest = (ui.ctx().screen_rect().width() * 0.21 - 70.0).clamp(200.0, 310.0);
    let wrapped =
        ui.fonts(|fonts| fonts.layout(text.clone(), font(theme::BODY.font, 13.0), colour(theme::TEXT), widest));
    ui.add(Label::new(wrapped));
    if let Some((button, action)) = offer
        && ui.add(widgets::primary(button)).clicked()
    {
        actions.push(action());
        actions.push(ShellAction::Dismiss(text.clone()));
    }
    let cross = ui.add(Button::new(styled("×", theme::HEADING)).frame(false));
    actions.when(cross.on_hover_text("Dismiss").clicked(), ShellAction::Dismiss(text.clone()));
}
