//! The keyboard.

use egui::{Context, Event, Key};

use super::{
    action::{Action, Actions},
    app::{Dialog, Screen},
    recorder::RecorderAction,
    runs::RunAction,
    sharing,
    studio::StudioAction,
    tabs::{PlayAction, Tab, Tabs, TransportAction},
    why::WhyAction,
    workbench::WorkbenchAction,
};

pub const WATCHING: [(&str, &str); 14] = [
    ("Space", "Play or pause"),
    ("← →", "One frame back or on"),
    ("Shift ← →", "One piece back or on"),
    ("↑ ↓", "Faster or slower"),
    ("W", "Why this move?"),
    ("Ctrl+C", "Copy as a fumen"),
    ("Ctrl+V", "Paste a fumen"),
    ("T", "Train or pause training"),
    ("Ctrl+Z", "Undo a slider"),
    ("A", "Add to film"),
    ("R", "Start or stop recording"),
    ("F11", "Presentation"),
    ("F12", "Screenshot"),
    ("F1", "This help"),
];

/// `text`, with this system's name for the key.
pub fn with_command_key(text: &str) -> String {
    text.replace("Ctrl+", if cfg!(target_os = "macos") { "Cmd+" } else { "Ctrl+" })
}

pub fn read(context: &Context, tabs: &Tabs, screen: &Screen, actions: &mut Actions) {
    let in_dialog = matches!(screen.dialog, Some(Dialog::FilePicker(_) | Dialog::RecentRuns(_)));
    let typing = in_dialog || context.wants_keyboard_input();
    for event in context.input(|input| input.events.clone()) {
        let (key, pressed, repeat, modifiers) = match event {
            Event::Key { key, pressed, repeat, modifiers, .. } => (key, pressed, repeat, modifiers),
            Event::WindowFocused(false) => {
                actions.push(TransportAction::LoseFocus);
                continue;
            }
            Event::Copy if !typing => {
                sharing::copy(context, tabs, false, actions);
                continue;
            }
            Event::Paste(text) if !typing => {
                actions.push(Action::Paste(text));
                continue;
            }
            _ => continue,
        };
        if let Some(Dialog::Keys(awaited)) = screen.dialog {
            if let Some(deed) = awaited.filter(|_| pressed && key != Key::Escape) {
                actions.attempt(tabs.keys.clone().bound(deed, key).map(Action::SetKeys));
                actions.push(Action::ShowDialog(Dialog::Keys(None)));
            }
            continue;
        }
        if typing && key != Key::F12 {
            continue;
        }
        if let Some(control) =
            tabs.keys.control(key, pressed).filter(|_| tabs.person_is_playing() && !(pressed && modifiers.command))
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
        Key::W if tabs.tab() == Tab::Watch => WhyAction::Open(!tabs.why.is_open).into(),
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
