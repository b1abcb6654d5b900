//! What the window has to tell the user.

use std::time::{Duration, Instant};

use super::Action;
use crate::base::{Error, Result};

const MOST: usize = 3;
const NEWS_LASTS: Duration = Duration::from_secs(10);
const OFFER_LASTS: Duration = Duration::from_secs(30);

type Offer = Box<dyn Fn() -> Action + Send>;

pub struct Message {
    pub text: String,
    pub is_error: bool,
    /// The words on its button, and what that does.
    pub offer: Option<(&'static str, Offer)>,
    /// With none, it stays until it is dismissed.
    expires: Option<Instant>,
}

impl Message {
    fn news(text: String) -> Self {
        Self { text, is_error: false, offer: None, expires: Some(Instant::now() + NEWS_LASTS) }
    }
}

#[derive(Default)]
pub struct Messages(pub Vec<Message>);

impl Messages {
    pub fn tell(&mut self, text: impl Into<String>) {
        self.push(Message::news(text.into()));
    }

    /// News that must not be missed.
    pub fn announce(&mut self, text: String) {
        self.push(Message { expires: None, ..Message::news(text) });
    }

    pub fn offer(&mut self, text: String, button: &'static str, action: impl Fn() -> Action + Send + 'static) {
        let expires = Some(Instant::now() + OFFER_LASTS);
        self.push(Message { offer: Some((button, Box::new(action))), expires, ..Message::news(text) });
    }

    pub fn fail(&mut self, error: Error) {
        self.push(Message { is_error: true, expires: None, ..Message::news(error.to_string()) });
    }

    /// Shows the error, if it is one.
    pub fn check<T>(&mut self, outcome: Result<T>) -> Option<T> {
        outcome.map_err(|error| self.fail(error)).ok()
    }

    pub fn dismiss(&mut self, text: &str) {
        self.0.retain(|message| message.text != text);
    }

    pub fn expire(&mut self) {
        self.0.retain(|message| message.expires.is_none_or(|time| Instant::now() < time));
    }

    pub fn any_will_expire(&self) -> bool {
        self.0.iter().any(|message| message.expires.is_some())
    }

    fn push(&mut self, message: Message) {
        self.dismiss(&message.text);
        self.0.push(message);
        self.0.drain(..self.0.len().saturating_sub(MOST));
    }
}
