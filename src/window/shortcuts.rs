//! The keyboard.

use egui::{Context, Event, Key};

use super::{App, Mode, panels::transport};
use crate::{game, play::Control};

pub const WATCHING: [(&str, &str); 9] = [
    ("Space", "Play or pause"),
    ("← →", "One frame back or on"),
    ("Shift ← →", "One piece back or on"),
    ("↑ ↓", "Faster or slower"),
    ("T", "Train or pause training"),
    ("R", "Start or stop recording"),
    ("F11", "Presentation"),
    ("F12", "Screenshot"),
    ("F1", "This help"),
];

pub const PLAYING: [(&str, &str); 8] = [
    ("← →", "Shift"),
    ("↑ or X", "Turn clockwise"),
    ("Z", "Turn anticlockwise"),
    ("↓", "Soft drop"),
    ("Space", "Hard drop"),
    ("C", "Hold"),
    ("H", "Hints"),
    ("P", "Pause"),
];

/// Acts on this frame's keys, and returns those that steer a piece.
pub fn read(app: &mut App, context: &Context) -> Vec<Control> {
    let typing = context.wants_keyboard_input() || app.picker.is_some() || app.recent.is_some();
    let mut controls = Vec::new();
    for event in context.input(|input| input.events.clone()) {
        let Event::Key { key, pressed, repeat, modifiers, .. } = event else { continue };
        if typing && key != Key::F12 {
            continue;
        }
        if let Some(control) = control(key, pressed).filter(|_| app.person_is_playing()) {
            // The pilot repeats keys by itself, and faster than the system would.
            controls.extend((!repeat).then_some(control));
            app.playing |= pressed;
        } else if pressed && !modifiers.command && !modifiers.alt {
            act(app, key, modifiers.shift, repeat);
        }
    }
    controls
}

fn control(key: Key, pressed: bool) -> Option<Control> {
    let key = match key {
        Key::ArrowLeft => game::Key::Left,
        Key::ArrowRight => game::Key::Right,
        Key::ArrowDown => game::Key::Down,
        Key::ArrowUp | Key::X => game::Key::Clockwise,
        Key::Z => game::Key::Anticlockwise,
        Key::Space => game::Key::HardDrop,
        Key::C if pressed => return Some(Control::Hold),
        _ => return None,
    };
    Some(if pressed { Control::Press(key) } else { Control::Release(key) })
}

fn act(app: &mut App, key: Key, shift: bool, repeat: bool) {
    match key {
        Key::ArrowLeft | Key::ArrowRight => transport::step(app, key == Key::ArrowRight, shift),
        _ if repeat => {}
        Key::Space | Key::P => transport::toggle(app),
        Key::ArrowUp => app.speed = (app.speed + 1).min(transport::SPEEDS.len() - 1),
        Key::ArrowDown => app.speed = app.speed.saturating_sub(1),
        Key::T => app.toggle_training(),
        Key::R => app.recorder.rolling ^= true,
        Key::H if app.mode == Mode::Play => app.hints ^= true,
        Key::F1 => app.help ^= true,
        Key::F11 => app.presenting ^= true,
        Key::F12 => app.recorder.screenshot = true,
        Key::Escape => (app.help, app.presenting) = (false, false),
        _ => {}
    }
}
