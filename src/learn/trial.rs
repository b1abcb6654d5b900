use serde::{Deserialize, Serialize};

use crate::{
    game::Cap,
    player::{Rewards, rewards},
};

/// How games are cut off and judged.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trial {
    pub cap: Cap,
    #[serde(with = "rewards::as_fitness")]
    pub fitness: Rewards,
}
