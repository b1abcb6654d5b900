//! The keys that a person plays with, and how they repeat. They are kept in `keys.ron` among the user's data.

use std::path::Path;

use egui::Key;
use serde::{Deserialize, Serialize};

use crate::{
    base::{
        Error, Result,
        files::{self, Format, Source},
    },
    choices, game,
    play::{Control, Handling},
    require,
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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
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
        let keys = keys.map(|(key, deed)| (key.name().into(), deed)).into();
        Self { format: Format, keys, delay, repeat, soft_drop, preview: true }
    }
}

fn key_named(name: &str) -> Option<Key> {
    Key::ALL.iter().copied().find(|key| key.name().eq_ignore_ascii_case(name.trim()))
}

impl KeyMap {
    pub fn read(path: &Path) -> Result<Self> {
        if !path.exists() {
            return Ok(Self::default());
        }
        let source = Source::read(path)?;
        let map: Self = source.parse()?;
        for (name, _) in &map.keys {
            let usable = key_named(name).is_some_and(|key| !RESERVED.contains(&key));
            require!(usable, "{}: `{name}` is not a key that can be played with", source.name);
        }
        let longest = map.delay.max(map.repeat).max(map.soft_drop);
        require!(longest <= LONGEST_WAIT, "{}: times are from 0 to {LONGEST_WAIT} milliseconds", source.name);
        Ok(map)
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        std::fs::create_dir_all(path.with_file_name("")).map_err(|cause| Error::unwritable(path, cause))?;
        files::write_ron(path, self)
    }

    /// With `key` alone doing that.
    pub fn bound(mut self, deed: KeyAction, key: Key) -> Result<Self> {
        if RESERVED.contains(&key) {
            return Err(Error::Input(format!("{} has another use while you play; choose a different key", key.name())));
        }
        self.keys.retain(|(name, other)| *other != deed && key_named(name) != Some(key));
        self.keys.push((key.name().into(), deed));
        Ok(self)
    }

    /// "↑ or X".
    pub fn keys_of(&self, deed: KeyAction) -> String {
        let keys = self.keys.iter().filter(|(_, other)| *other == deed).filter_map(|(name, _)| key_named(name));
        let shown = |key: Key| match key {
            Key::ArrowLeft => "←",
            Key::ArrowRight => "→",
            Key::ArrowUp => "↑",
            Key::ArrowDown => "↓",
            _ => key.name(),
        };
        Some(keys.map(shown).collect::<Vec<_>>().join(" or ")).filter(|all| !all.is_empty()).unwrap_or("no key".into())
    }

    /// A line for under the stage.
    pub fn summary(&self, rules: &game::Rules) -> String {
        let first = |deed: KeyAction| self.keys_of(deed).split(" or ").next().unwrap_or_default().to_owned();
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
        format!("{left} {right} shift · {turn} {back} turn · {down} down · {drop} drop{hold} · P pause")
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
