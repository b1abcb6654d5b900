use serde::{Deserialize, Serialize};

use super::{Individual, garbage};
use crate::{
    base::{is_default, names::listed, numbers::measure},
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

    /// Each reward that counts, with what it is for: in brief, and as it follows "for".
    fn terms(&self) -> impl Iterator<Item = (f64, &'static str, &'static str)> {
        let Rewards { pieces, lines, fours, score, ticks, balance, height_sum, hole_sum, lean_sum, .. } = self.fitness;
        let side = match lean_sum < 0.0 {
            true => (-lean_sum, "for the left side", "each cell by which the left side outgrows the right"),
            false => (lean_sum, "for the right side", "each cell by which the right side outgrows the left"),
        };
        let terms = [
            (pieces, "a piece", "each piece"),
            (lines, "a line", "each line"),
            (fours, "for four at once", "clearing four at once"),
            (score, "a point", "each point"),
            (ticks, "a tick", "each tick alive"),
            (balance, "for full rows", "full rows at the end"),
            (height_sum, "for height", "each cell of its stack"),
            (hole_sum, "a hole", "each hole"),
            side,
        ];
        terms.into_iter().filter(|(worth, ..)| *worth != 0.0)
    }

    /// The rewards, read back in full.
    pub fn sentence(&self) -> String {
        let clause = |verb: &str, sign: f64| {
            let paid = self.terms().filter(|(worth, ..)| worth * sign > 0.0);
            let paid: Vec<_> = paid.map(|(worth, _, what)| format!("{} for {what}", measure(worth.abs()))).collect();
            (!paid.is_empty()).then(|| format!("{verb} {}", listed(&paid, "and")))
        };
        let clauses: Vec<String> = clause("earns", 1.0).into_iter().chain(clause("loses", -1.0)).collect();
        let Rewards { height_sum, hole_sum, lean_sum, .. } = self.fitness;
        let when =
            if [height_sum, hole_sum, lean_sum] == [0.0; 3] { "" } else { " The well is counted after every piece." };
        match clauses.is_empty() {
            true => "Nothing is rewarded, so all players are equally fit.".into(),
            false => format!("A player {}.{when}", clauses.join(", and ")),
        }
    }

    /// One line on what a player is paid for. `rules` are those of [`Self::rules`].
    pub fn goal(&self, rules: &Rules) -> String {
        if rules.versus.is_some() && self.fitness == Self::seconds(rules) {
            return "Goal: win duels".into();
        }
        let Rewards { pieces, lines, fours, score, ticks, .. } = self.fitness;
        let terms: Vec<_> = self.terms().map(|(worth, short, _)| format!("{} {short}", measure(worth))).collect();
        let pays_for_lasting = [pieces, lines, fours, score, ticks].iter().all(|worth| *worth >= 0.0)
            && pieces + lines + score + ticks > 0.0;
        match (pays_for_lasting, rules.garbage.rises()) {
            _ if terms.is_empty() => "No goal: nothing counts as fitness".into(),
            (true, false) if rules.counts_frames() && score > 0.0 => {
                format!("Goal: score points. Fitness: {}", terms.join(", "))
            }
            (true, true) => format!("Goal: outlast the rising floor. Fitness: {}", terms.join(", ")),
            (true, false) => format!("Goal: clear lines and last. Fitness: {}", terms.join(", ")),
            (false, _) => format!("Goal: earn {}", terms.join(", ")),
        }
    }
}
