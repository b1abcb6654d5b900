//! The keyboard.

use egui::{Context, Event, Key};

use super::{
    action::{Action, Actions},
    app::{Dialog, Screen},
    recorder::RecorderAction,
    runs::RunAction,
    studio::StudioAction,
    tabs::{PlayAction, Tab, Tabs, TransportAction},
    workbench::WorkbenchAction,
};
use crate::{game, play::Control};

pub const WATCHING: [(&str, &str); 11] = [
    ("Space", "Play or pause"),
    ("← →", "One frame back or on"),
    ("Shift ← →", "One piece back or on"),
    ("↑ ↓", "Faster or slower"),
    ("T", "Train or pause training"),
    ("Ctrl+Z", "Undo a slider"),
    ("A", "Add to film"),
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

pub fn read(context: &Context, tabs: &Tabs, screen: &Screen, actions: &mut Actions) {
    let in_dialog = matches!(screen.dialog, Some(Dialog::FilePicker(_) | Dialog::RecentRuns(_)));
    let typing = in_dialog || context.wants_keyboard_input();
    for event in context.input(|input| input.events.clone()) {
        let Event::Key { key, pressed, repeat, modifiers, .. } = event else { continue };
        if typing && key != Key::F12 {
            continue;
        }
        if let Some(control) =
            control(key, pressed).filter(|_| tabs.person_is_playing() && !(pressed && modifiers.command))
        {
            // `HumanInput` repeats keys by itself, and faster than the system would.
            actions.when(!repeat, TransportAction::Steer(control));
        } else if key == Key::Z && modifiers.command {
            let undo = match tabs.tab() {
                Tab::Edit => WorkbenchAction::Undo.into(),
                Tab::Film => StudioAction::Undo.into(),
                _ => Action::from(RunAction::Undo),
            };
            actions.when(pressed && !repeat, undo);
        } else if pressed && !modifiers.command && !modifiers.alt {
            let repeats = matches!(key, Key::ArrowLeft | Key::ArrowRight);
            actions.0.extend(shortcut(key, modifiers.shift, tabs, screen).filter(|_| repeats || !repeat));
        }
    }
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

fn shortcut(key: Key, shift: bool, tabs: &Tabs, screen: &Screen) -> Option<Action> {
    let forwards = key == Key::ArrowRight;
    Some(match key {
        Key::ArrowLeft | Key::ArrowRight if shift => TransportAction::StepPiece { forwards }.into(),
        Key::ArrowLeft | Key::ArrowRight => TransportAction::StepFrame { forwards }.into(),
        Key::Space | Key::P => TransportAction::Toggle.into(),
        Key::ArrowUp => TransportAction::Speed(tabs.speed + 1).into(),
        Key::ArrowDown => TransportAction::Speed(tabs.speed.saturating_sub(1)).into(),
        Key::T => RunAction::ToggleTraining.into(),
        Key::A => Action::AddToFilm,
        Key::R => RecorderAction::Toggle.into(),
        Key::H if tabs.tab() == Tab::Play => PlayAction::ToggleHints.into(),
        Key::F1 if screen.dialog.is_some() => Action::CloseDialog,
        Key::F1 => Action::ShowDialog(Dialog::Help),
        Key::F11 => Action::Present(!screen.presenting),
        Key::F12 => RecorderAction::Screenshot.into(),
        Key::Escape => Action::Present(false),
        _ => return None,
    })
}
