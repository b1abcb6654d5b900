//! Key events for egui, made from miniquad's own.
//!
//! On X11 an event carries the modifiers from before it, and egui-macroquad keeps the last that it saw.
//! It therefore believes that Ctrl is down after its release, drops the next letter, and takes the wheel
//! for a zoom. It also passes on no function keys.

use egui::{Context, Event, InputState, Key, Modifiers, RawInput};
use macroquad::miniquad::{EventHandler, KeyCode, KeyMods};

use crate::window::shell::{ALT, CTRL, NAMELESS, SHIFT};

#[derive(Default)]
pub struct Keyboard {
    pub modifiers: Modifiers,
    /// Set by Ctrl+V. The text comes later, by [`Self::paste`].
    pub wants_paste: bool,
    events: Vec<Event>,
    last_frame: InputState,
    /// The key in the place of the letter that was last typed, if that was not a Latin one, and those that are down.
    foreign: Option<Key>,
    foreign_down: Vec<Key>,
}

/// What other alphabets have on the keys of [`LATIN`].
const ALPHABETS: [&str; 3] = ["йцукенгшщзфывапролдячсмить", ";ςερτυθιοπασδφγηξκλζχψωβνμ", "/'קראטוןםפשדגכעיחלךזסבהנמצ"];
const LATIN: &str = "QWERTYUIOPASDFGHJKLZXCVBNM";

fn key_in_place_of(letter: char) -> Option<Key> {
    let letter = letter.to_lowercase().next().filter(|letter| !letter.is_ascii())?;
    // Ukrainian and Belarusian have their own letter there.
    let letter = if letter == 'і' { 'ы' } else { letter };
    let place = ALPHABETS.iter().find_map(|alphabet| alphabet.chars().position(|other| other == letter))?;
    Key::from_name(&LATIN[place..=place])
}

impl Keyboard {
    /// Reads this frame's input again, with these key events in place of those that egui was given.
    pub fn correct(&mut self, context: &Context) {
        let mut raw = context.input(|input| input.raw.clone());
        raw.events.retain_mut(|event| match event {
            Event::Key { .. } | Event::Text(_) | Event::Copy | Event::Cut => false,
            // The release of a key is lost if another window has the focus by then.
            Event::MouseWheel { modifiers, .. } => {
                *modifiers = Modifiers::NONE;
                true
            }
            _ => true,
        });
        raw.events.append(&mut self.events);
        let raw = RawInput { modifiers: self.modifiers, ..raw };
        let options = context.options(Clone::clone);
        self.last_frame =
            std::mem::take(&mut self.last_frame).begin_pass(raw, true, context.pixels_per_point(), &options);
        context.input_mut(|input| input.clone_from(&self.last_frame));
    }

    pub fn paste(&mut self, text: String) {
        self.events.push(Event::Paste(text));
    }

    fn key(&mut self, code: KeyCode, mut held: KeyMods, pressed: bool) {
        match code {
            KeyCode::LeftShift | KeyCode::RightShift => held.shift = pressed,
            KeyCode::LeftControl | KeyCode::RightControl => held.ctrl = pressed,
            KeyCode::LeftAlt | KeyCode::RightAlt => held.alt = pressed,
            KeyCode::LeftSuper | KeyCode::RightSuper => held.logo = pressed,
            _ => {}
        }
        let modifiers = modifiers(held);
        self.modifiers = modifiers;
        // On X11 a key with no Latin letter has no code. Its letter comes just before it goes down, but not as it comes up.
        let key = match (code, pressed) {
            (KeyCode::Unknown, true) => {
                let key = self.foreign.take();
                self.foreign_down.extend(key.filter(|key| !self.foreign_down.contains(key)));
                key
            }
            (KeyCode::Unknown, false) => self.foreign_down.pop(),
            _ => egui_key(code),
        };
        let key = key.unwrap_or(NAMELESS);
        self.events.push(Event::Key { key, physical_key: None, pressed, repeat: false, modifiers });
        self.events.extend(match key {
            _ if !(pressed && modifiers.command) => None,
            Key::C => Some(Event::Copy),
            Key::X => Some(Event::Cut),
            _ => None,
        });
        self.wants_paste |= pressed && modifiers.command && key == Key::V;
    }
}

fn egui_key(code: KeyCode) -> Option<Key> {
    Some(match code {
        KeyCode::LeftShift | KeyCode::RightShift => SHIFT,
        KeyCode::LeftControl | KeyCode::RightControl => CTRL,
        KeyCode::LeftAlt | KeyCode::RightAlt => ALT,
        KeyCode::LeftBracket => Key::OpenBracket,
        KeyCode::RightBracket => Key::CloseBracket,
        KeyCode::Apostrophe => Key::Quote,
        KeyCode::GraveAccent => Key::Backtick,
        KeyCode::KpAdd => Key::Plus,
        KeyCode::KpSubtract => Key::Minus,
        KeyCode::KpDivide => Key::Slash,
        KeyCode::KpDecimal => Key::Period,
        _ => Key::from_name(format!("{code:?}").trim_start_matches("Kp").trim_start_matches("Key"))?,
    })
}

impl EventHandler for Keyboard {
    fn update(&mut self) {}

    fn draw(&mut self) {}

    fn char_event(&mut self, letter: char, held: KeyMods, _repeat: bool) {
        self.foreign = key_in_place_of(letter);
        // Windows reports AltGr as Ctrl with Alt, and macOS sends its arrow keys as private characters.
        let shortcut = modifiers(held).command && !held.alt;
        if !shortcut && !letter.is_control() && !('\u{e000}'..='\u{f8ff}').contains(&letter) {
            self.events.push(Event::Text(letter.into()));
        }
    }

    /// It is also sent when the window loses the focus.
    fn window_minimized_event(&mut self) {
        self.modifiers = Modifiers::NONE;
        self.foreign_down.clear();
        let release = |&key: &Key| Event::Key {
            key,
            physical_key: None,
            pressed: false,
            repeat: false,
            modifiers: Modifiers::NONE,
        };
        self.events.extend(self.last_frame.keys_down.iter().map(release).chain([Event::WindowFocused(false)]));
    }

    fn key_down_event(&mut self, code: KeyCode, held: KeyMods, _repeat: bool) {
        self.key(code, held, true);
    }

    fn key_up_event(&mut self, code: KeyCode, held: KeyMods) {
        self.key(code, held, false);
    }
}

fn modifiers(KeyMods { shift, ctrl, alt, logo }: KeyMods) -> Modifiers {
    let mac = cfg!(target_os = "macos");
    Modifiers { shift, ctrl, alt, mac_cmd: mac && logo, command: if mac { logo } else { ctrl } }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn modifiers_digits_and_punctuation_are_keys_too_and_any_other_is_still_heard() {
        for (code, wanted) in [
            (KeyCode::LeftShift, SHIFT),
            (KeyCode::RightControl, CTRL),
            (KeyCode::Key1, Key::Num1),
            (KeyCode::LeftBracket, Key::OpenBracket),
            (KeyCode::Apostrophe, Key::Quote),
            (KeyCode::CapsLock, NAMELESS),
        ] {
            let mut keyboard = Keyboard::default();
            keyboard.key_down_event(code, KeyMods::default(), false);
            assert!(
                matches!(keyboard.events[..], [Event::Key { key, pressed: true, .. }] if key == wanted),
                "{code:?}"
            );
        }
    }

    #[test]
    fn letter_keys_work_by_their_place_under_other_alphabets() {
        assert!(ALPHABETS.iter().all(|alphabet| alphabet.chars().count() == LATIN.len()));
        let mut keyboard = Keyboard::default();
        keyboard.char_event('Я', KeyMods::default(), false);
        keyboard.key_down_event(KeyCode::Unknown, KeyMods::default(), false);
        keyboard.key_up_event(KeyCode::Unknown, KeyMods::default());
        assert!(matches!(
            keyboard.events[1..],
            [Event::Key { key: Key::Z, pressed: true, .. }, Event::Key { key: Key::Z, pressed: false, .. }]
        ));
    }
}
