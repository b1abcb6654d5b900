use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Player;
use crate::{
    base::{
        Result,
        files::{Catalogue, Format, Source},
        is_default,
    },
    catalogue,
    game::{Rules, name_or_rules},
};

pub static PLAYERS: Catalogue = catalogue!("player" in "assets/players":
    "dellacherie",
    "bcts",
    "dt10",
    "dt20",
    "risk10",
    "risk20",
    "duelist",
    "fitted-value-pro",
    "dqn",
    "fitted-value",
    "fitted-value-odd",
    "random",
    "survivor",
    "four-liner",
    "plenty-bred",
    "drought-bred",
    "maxout",
);

/// A player file: a player, and the rules that it was made for.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SavedPlayer {
    #[serde(default)]
    format: Format,
    /// Its invented name, and the family that gives it its colour, if it was born in a run.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub family: u32,
    #[serde(default)]
    pub about: String,
    #[serde(deserialize_with = "name_or_rules")]
    pub rules: Rules,
    pub player: Arc<dyn Player>,
}

impl SavedPlayer {
    pub fn new(about: String, rules: Rules, player: Arc<dyn Player>) -> Self {
        Self { format: Format, name: String::new(), family: 0, about, rules, player }
    }

    pub fn parse(source: &Source) -> Result<Self> {
        let saved: Self = source.parse()?;
        saved.player.check(&saved.rules).map_err(|error| error.at(&source.name))?;
        Ok(saved)
    }
}
