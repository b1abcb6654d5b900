use serde::{Deserialize, Serialize};

use super::{Individual, garbage};
use crate::{
    base::{is_default, numbers::measure},
    game::{Cap, Garbage, Rules},
    player::{Rewards, rewards},
};

/// Names one of a run's worlds: that of an island, from some step on. The default is the world that the run began in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct WorldId {
    pub since: u64,
    /// 0 while the population is whole.
    pub island: u8,
}

/// How games are cut off and judged.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Judging {
    pub cap: Cap,
    #[serde(with = "rewards::as_fitness")]
    pub fitness: Rewards,
    /// The garbage, if a setting has changed it from that of the world's rules.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub garbage: Option<Garbage>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub world: WorldId,
}

impl Judging {
    /// In the world that a run began in, with that world's garbage.
    pub fn new(cap: Cap, fitness: Rewards) -> Self {
        Self { cap, fitness, garbage: None, world: WorldId::default() }
    }

    /// The one of `islands` that `individual` was judged by, or else this one.
    pub fn or_of_island(&self, islands: &[Self], individual: &Individual) -> Self {
        *islands.iter().find(|judging| judging.world.island == individual.island).unwrap_or(self)
    }

    /// Under versus rules, pays for each second that a game lasts against the sparring partner.
    pub fn seconds(rules: &Rules) -> Rewards {
        Rewards { ticks: rules.versus.as_ref().map_or(1.0, |versus| versus.seconds(1)), ..Rewards::default() }
    }

    /// The rules that its games are played by.
    pub fn rules(&self, of_its_world: &Rules) -> Rules {
        garbage::overridden(of_its_world, self.garbage)
    }

    /// One line on what a player is paid for. `rules` are those of [`Self::rules`].
    pub fn goal(&self, rules: &Rules) -> String {
        if rules.versus.is_some() && self.fitness == Self::seconds(rules) {
            return "Goal: win duels".into();
        }
        let Rewards { pieces, lines, fours, score, ticks, balance, height_sum, hole_sum, .. } = self.fitness;
        let terms = [
            (pieces, "a piece"),
            (lines, "a line"),
            (fours, "for four at once"),
            (score, "a point"),
            (ticks, "a tick"),
            (balance, "for full rows"),
            (height_sum, "for height"),
            (hole_sum, "a hole"),
        ];
        let terms: Vec<_> = terms
            .iter()
            .filter(|(worth, _)| *worth != 0.0)
            .map(|(worth, what)| format!("{} {what}", measure(*worth)))
            .collect();
        let pays_for_lasting = [pieces, lines, fours, score, ticks].iter().all(|worth| *worth >= 0.0)
            && pieces + lines + score + ticks > 0.0;
        match (pays_for_lasting, rules.garbage.rises()) {
            _ if terms.is_empty() => "No goal: nothing counts as fitness".into(),
            (true, true) => format!("Goal: outlast the rising floor. Fitness: {}", terms.join(", ")),
            (true, false) => format!("Goal: clear lines and last. Fitness: {}", terms.join(", ")),
            (false, _) => format!("Goal: earn {}", terms.join(", ")),
        }
    }
}
