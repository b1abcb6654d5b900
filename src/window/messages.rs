//! Notices along the bottom of the window.

use std::{
    path::PathBuf,
    time::{Duration, Instant},
};

use egui::{Align2, Area, Context, Frame, Id, Label, Order, vec2};

use super::{
    style::{colour, styled},
    widgets,
};
use crate::{base::Result, scene::theme};

const MOST: usize = 3;
const NEWS_LASTS: Duration = Duration::from_secs(10);

pub struct Message {
    pub text: String,
    pub is_error: bool,
    /// Whether it stays until it is dismissed.
    stays: bool,
    /// A run that the message offers to open.
    offer: Option<PathBuf>,
    since: Instant,
}

#[derive(Default)]
pub struct Messages(pub Vec<Message>);

impl Messages {
    pub fn tell(&mut self, text: impl Into<String>) {
        self.push(text.into(), false, None);
    }

    pub fn announce(&mut self, text: String) {
        self.push(text, false, None);
        self.0.last_mut().into_iter().for_each(|message| message.stays = true);
    }

    pub fn offer(&mut self, text: String, run: PathBuf) {
        self.push(text, false, Some(run));
    }

    /// Shows the error, if it is one.
    pub fn check<T>(&mut self, outcome: Result<T>) -> Option<T> {
        outcome.map_err(|error| self.push(error.to_string(), true, None)).ok()
    }

    fn push(&mut self, text: String, is_error: bool, offer: Option<PathBuf>) {
        self.0.retain(|message| message.text != text);
        self.0.push(Message { text, is_error, stays: is_error, offer, since: Instant::now() });
        self.0.drain(..self.0.len().saturating_sub(MOST));
    }

    /// Returns an offer that was taken up.
    pub fn show(&mut self, context: &Context) -> Option<PathBuf> {
        self.0.retain(|message| message.stays || message.since.elapsed() < NEWS_LASTS);
        if self.0.iter().any(|message| !message.stays) {
            context.request_repaint();
        }
        let mut taken = None;
        let widest = (context.screen_rect().width() - 220.0).clamp(100.0, 640.0);
        Area::new(Id::new("messages")).order(Order::Foreground).anchor(Align2::CENTER_BOTTOM, vec2(0.0, -22.0)).show(
            context,
            |ui| {
                self.0.retain(|message| {
                    let rim = colour(if message.is_error { theme::ALERT } else { theme::ACCENT });
                    let frame = Frame::popup(ui.style()).stroke((1.0, rim)).inner_margin(vec2(14.0, 8.0));
                    let contents = |ui: &mut egui::Ui| {
                        let text = ui.fonts(|fonts| {
                            fonts.layout(
                                message.text.clone(),
                                super::style::font(theme::BODY.font, 13.0),
                                colour(theme::TEXT),
                                widest,
                            )
                        });
                        ui.add(Label::new(text));
                        let accepted = message.offer.is_some() && ui.add(widgets::primary("Open it")).clicked();
                        taken = taken.take().or(message.offer.clone().filter(|_| accepted));
                        accepted
                            | ui.add(egui::Button::new(styled("×", theme::HEADING)).frame(false))
                                .on_hover_text("Dismiss")
                                .clicked()
                    };
                    !frame.show(ui, |ui| ui.horizontal(contents).inner).inner
                });
            },
        );
        taken
    }
}
