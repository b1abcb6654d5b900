//! The keyboard.

use egui::{Context, Event, Key};

use crate::window::shell::{
    Action, Actions, CTRL, Dialog, RecorderAction, RunAction, Shell, ShellAction, Tab, TransportAction, copy_fumen,
    paste_fumen,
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

pub fn read(context: &Context, shell: &Shell, tab: &dyn Tab, actions: &mut Actions) {
    let dialog = &shell.screen.dialog;
    let typing = matches!(dialog, Some(Dialog::FilePicker(_) | Dialog::Recent(..))) || context.wants_keyboard_input();
    let is_playing = tab.persons_rules().is_some();
    // A person who plays with Ctrl gives no commands by it.
    let has_commands = !(is_playing && shell.keys.control(CTRL, true).is_some());
    for event in context.input(|input| input.events.clone()) {
        match event {
            Event::WindowFocused(false) => actions.push(TransportAction::LoseFocus),
            Event::Copy if has_commands && !typing => copy_fumen(context, tab, false, actions),
            Event::Paste(text) if has_commands && !typing => actions.push(paste_fumen(text, tab)),
            Event::Key { key, pressed, .. } if let Some(Dialog::Keys(awaited)) = *dialog => {
                if let Some(action) = awaited.filter(|_| pressed && key != Key::Escape) {
                    actions.attempt(shell.keys.clone().bound(action, key).map(ShellAction::SetKeys));
                    actions.push(Dialog::Keys(None));
                }
            }
            Event::Key { key, pressed, repeat, modifiers, .. } if !typing || key == Key::F12 => {
                let is_command = has_commands && modifiers.command;
                if let Some(control) =
                    shell.keys.control(key, pressed).filter(|_| is_playing && !(pressed && is_command))
                {
                    // `HumanInput` repeats keys by itself, and faster than the system would.
                    actions.when(!repeat, TransportAction::Steer(control));
                } else if key == Key::Z && is_command {
                    actions.when(pressed && !repeat, tab.undo());
                } else if pressed && !is_command && !modifiers.alt {
                    let repeats = matches!(key, Key::ArrowLeft | Key::ArrowRight);
                    let action = shortcut(key, modifiers.shift, shell).or_else(|| tab.shortcut(key));
                    actions.maybe(action.filter(|_| repeats || !repeat));
                }
            }
            _ => {}
        }
    }
}

fn shortcut(key: Key, shift: bool, Shell { screen, speed, .. }: &Shell) -> Option<Action> {
    let forwards = key == Key::ArrowRight;
    Some(match key {
        Key::ArrowLeft | Key::ArrowRight if shift => TransportAction::StepPiece { forwards }.into(),
        Key::ArrowLeft | Key::ArrowRight => TransportAction::StepFrame { forwards }.into(),
        Key::Space | Key::P => TransportAction::Toggle.into(),
        Key::ArrowUp => TransportAction::Speed(speed + 1).into(),
        Key::ArrowDown => TransportAction::Speed(speed.saturating_sub(1)).into(),
        Key::T => RunAction::ToggleTraining.into(),
        Key::A => Action::AddToFilm,
        Key::R => RecorderAction::Toggle.into(),
        Key::F1 if screen.dialog.is_some() => ShellAction::CloseDialog.into(),
        Key::F1 => Dialog::Help.into(),
        Key::F11 => ShellAction::Present(!screen.presenting).into(),
        Key::F12 => RecorderAction::Screenshot.into(),
        Key::Escape => ShellAction::Present(false).into(),
        _ => return None,
    })
}
