//! The keys that a person plays with, and how they repeat. They are kept in `keys.ron` among the user's data.

use std::{fs, path::Path};

use egui::Key;
use serde::{Deserialize, Serialize};

use super::{Action, timed, write_anywhere};
use crate::{
    base::{
        Error, Result,
        files::{Format, Source},
        names::{self, Choice},
    },
    choices, game,
    play::{Control, Handling},
    require,
    settings::Value,
};

choices! {
    pub enum KeyAction as "action" {
        Left = "left",
        Right = "right",
        SoftDrop = "soft_drop",
        HardDrop = "hard_drop",
        Clockwise = "clockwise",
        Anticlockwise = "anticlockwise",
        Hold = "hold",
    }
}

/// In milliseconds.
pub const LONGEST_WAIT: u16 = 500;
/// These keep their meanings while a person plays.
const RESERVED: [Key; 5] = [Key::P, Key::Escape, Key::F1, Key::F11, Key::F12];

/// egui has no keys for the modifiers, so function keys that no keyboard has stand in for them.
pub const SHIFT: Key = Key::F35;
pub const CTRL: Key = Key::F34;
pub const ALT: Key = Key::F33;
/// Stands in for any other key that egui has no name for.
pub const NAMELESS: Key = Key::F32;

/// `keys.ron` as it was typed. Each entry is checked by itself, so that a bad one costs no other.
#[derive(Default, Deserialize)]
#[serde(default)]
struct KeyFile {
    #[serde(rename = "format")]
    _format: Format,
    keys: Option<Bindings>,
    delay: Option<Value>,
    repeat: Option<Value>,
    soft_drop: Option<Value>,
    preview: Option<Value>,
}

#[derive(Deserialize)]
#[serde(transparent)]
struct Bindings(#[serde(with = "tuple_vec_map")] Vec<(String, Value)>);

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct KeyMap {
    format: Format,
    /// Each key's name, and what it does.
    #[serde(with = "tuple_vec_map")]
    keys: Vec<(String, KeyAction)>,
    /// In milliseconds: before a held shift repeats, between its repeats, and between the rows of a soft drop.
    pub delay: u16,
    pub repeat: u16,
    pub soft_drop: u16,
    /// Whether a person sees the next piece under rules that show none.
    pub preview: bool,
}

impl Default for KeyMap {
    fn default() -> Self {
        let keys = [
            (Key::ArrowLeft, KeyAction::Left),
            (Key::ArrowRight, KeyAction::Right),
            (Key::ArrowDown, KeyAction::SoftDrop),
            (Key::Space, KeyAction::HardDrop),
            (Key::ArrowUp, KeyAction::Clockwise),
            (Key::X, KeyAction::Clockwise),
            (Key::Z, KeyAction::Anticlockwise),
            (Key::C, KeyAction::Hold),
        ];
        let Handling { delay, repeat, soft_drop, .. } = Handling::default();
        let [delay, repeat, soft_drop] = [delay, repeat, soft_drop].map(|seconds| (seconds * 1e3).round() as u16);
        let keys = keys.map(|(key, action)| (key.name().into(), action)).into();
        Self { format: Format, keys, delay, repeat, soft_drop, preview: true }
    }
}

fn name_of(key: Key) -> &'static str {
    match key {
        SHIFT => "Shift",
        CTRL => "Ctrl",
        ALT => "Alt",
        _ => key.name(),
    }
}

fn key_named(name: &str) -> Option<Key> {
    let name = name.trim();
    Key::ALL.iter().copied().find(|&key| name_of(key).eq_ignore_ascii_case(name)).or_else(|| Key::from_name(name))
}

fn require_playable(key: Key) -> Result<Key> {
    require!(key != NAMELESS, "That key cannot be played with; choose a different one");
    require!(!RESERVED.contains(&key), "{} has another use while you play; choose a different key", key.name());
    Ok(key)
}

impl KeyMap {
    /// All that is right in the file, and what is wrong in it.
    pub fn read(path: &Path) -> (Self, Vec<Error>) {
        let mut map = Self::default();
        let mistakes = if path.exists() { map.take_from(path).unwrap_or_else(|error| vec![error]) } else { Vec::new() };
        (map, mistakes)
    }

    fn take_from(&mut self, path: &Path) -> Result<Vec<Error>> {
        const FIELDS: [&str; 6] = ["format", "keys", "delay", "repeat", "soft_drop", "preview"];
        let source = Source::read(path)?;
        let KeyFile { keys, delay, repeat, soft_drop, preview, .. } = source.parse()?;
        let mut mistakes = Vec::new();
        let mut blame = |name: &str, error: Error| mistakes.push(source.blame(name, 0, error));
        for field in source.fields().iter().filter(|field| !FIELDS.contains(&field.as_str())) {
            blame(field, names::unknown("field", field, &FIELDS));
        }
        if let Some(Bindings(keys)) = keys {
            self.keys.clear();
            for (name, action) in keys {
                let key = key_named(&name).ok_or_else(|| Error::Input(format!("`{name}` is not the name of a key")));
                match key.and_then(require_playable).and_then(|_| KeyAction::named(&action.to_string())) {
                    Ok(action) => self.keys.push((name, action)),
                    Err(error) => blame(&name, error),
                }
            }
        }
        let waits = [
            ("delay", delay, &mut self.delay),
            ("repeat", repeat, &mut self.repeat),
            ("soft_drop", soft_drop, &mut self.soft_drop),
        ];
        for (name, value, wait) in waits {
            match value.map(|value| value.number()) {
                Some(Some(number)) if (0.0..=LONGEST_WAIT.into()).contains(&number) => *wait = number.round() as u16,
                Some(_) => blame(name, Error::Input(format!("{name} is from 0 to {LONGEST_WAIT} milliseconds"))),
                None => {}
            }
        }
        match preview {
            Some(Value::Flag(on)) => self.preview = on,
            Some(_) => blame("preview", Error::input("preview is true or false")),
            None => {}
        }
        Ok(mistakes)
    }

    /// A file with mistakes holds something that this map does not, so it is set aside first.
    pub fn write(&self, path: &Path) -> Result<Vec<Action>> {
        let mut news = Vec::new();
        if !Self::read(path).1.is_empty() {
            let aside = path.with_file_name(timed("keys with mistakes.ron"));
            fs::rename(path, &aside).map_err(|cause| Error::unwritable(&aside, cause))?;
            news.push(Action::tell(format!("Your file of keys had mistakes, and is kept as {}", aside.display())));
        }
        write_anywhere(path, self).map(|()| news)
    }

    /// With `key` alone doing that.
    pub fn bound(mut self, action: KeyAction, key: Key) -> Result<Self> {
        require_playable(key)?;
        self.keys.retain(|(name, other)| *other != action && key_named(name) != Some(key));
        self.keys.push((name_of(key).into(), action));
        Ok(self)
    }

    /// "↑ or X".
    pub fn keys_of(&self, action: KeyAction) -> String {
        let keys = self.keys.iter().filter(|(_, other)| *other == action).filter_map(|(name, _)| key_named(name));
        let shown = |key: Key| match key {
            Key::ArrowLeft => "←",
            Key::ArrowRight => "→",
            Key::ArrowUp => "↑",
            Key::ArrowDown => "↓",
            Key::OpenBracket => "[",
            Key::CloseBracket => "]",
            Key::Quote => "'",
            _ => name_of(key),
        };
        Some(keys.map(shown).collect::<Vec<_>>().join(" or ")).filter(|all| !all.is_empty()).unwrap_or("no key".into())
    }

    /// A line for under the stage.
    pub fn summary(&self, rules: &game::Rules) -> String {
        let first = |action: KeyAction| self.keys_of(action).split(" or ").next().unwrap_or_default().to_owned();
        let [left, right, turn, back, down, drop, hold] = [
            KeyAction::Left,
            KeyAction::Right,
            KeyAction::Clockwise,
            KeyAction::Anticlockwise,
            KeyAction::SoftDrop,
            KeyAction::HardDrop,
            KeyAction::Hold,
        ]
        .map(first);
        let hold = if rules.hold { format!(" · {hold} hold") } else { String::new() };
        let drop = if rules.counts_frames() { String::new() } else { format!(" · {drop} drop") };
        format!("{left} {right} shift · {turn} {back} turn · {down} down{drop}{hold} · P pause")
    }

    /// `None` if the key is not one of the game's.
    pub fn control(&self, key: Key, pressed: bool) -> Option<Control> {
        let key = match self.keys.iter().find(|(name, _)| key_named(name) == Some(key))?.1 {
            KeyAction::Left => game::Key::Left,
            KeyAction::Right => game::Key::Right,
            KeyAction::SoftDrop => game::Key::Down,
            KeyAction::HardDrop => game::Key::HardDrop,
            KeyAction::Clockwise => game::Key::Clockwise,
            KeyAction::Anticlockwise => game::Key::Anticlockwise,
            KeyAction::Hold => return pressed.then_some(Control::Hold),
        };
        Some(if pressed { Control::Press(key) } else { Control::Release(key) })
    }

    pub fn handling(&self, gravity: f64) -> Handling {
        let [delay, repeat, soft_drop] = [self.delay, self.repeat, self.soft_drop].map(|wait| f64::from(wait) / 1e3);
        Handling { delay, repeat, soft_drop, gravity }
    }

    /// The rules as a person is to play them.
    pub fn for_person(&self, rules: &game::Rules) -> game::Rules {
        let previews = rules.previews.max(self.preview.into());
        rules.edited(|book| book.previews = previews).expect("any rules can show one piece")
    }
}

impl KeyAction {
    pub fn label(self) -> &'static str {
        match self {
            Self::Left => "Shift left",
            Self::Right => "Shift right",
            Self::SoftDrop => "Soft drop",
            Self::HardDrop => "Hard drop",
            Self::Clockwise => "Turn clockwise",
            Self::Anticlockwise => "Turn anticlockwise",
            Self::Hold => "Hold",
        }
    }
}
