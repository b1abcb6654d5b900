use serde::{Deserialize, Serialize};

use crate::{
    base::numbers::measure,
    game::{Cap, Garbage, Rules},
    player::{Rewards, rewards},
};

/// How games are cut off and judged.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Judging {
    pub cap: Cap,
    #[serde(with = "rewards::as_fitness")]
    pub fitness: Rewards,
    /// The garbage, if a setting has changed it from that of the run's rules.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub garbage: Option<Garbage>,
}

impl Judging {
    /// Under versus rules, pays for each second that a game lasts against the sparring partner.
    pub fn seconds(rules: &Rules) -> Rewards {
        Rewards { ticks: rules.versus.as_ref().map_or(1.0, |versus| versus.seconds(1)), ..Rewards::default() }
    }

    /// The rules that its games are played by.
    pub fn rules(&self, of_the_run: &Rules) -> Rules {
        let changed = self.garbage.and_then(|garbage| of_the_run.edited(|book| book.garbage = garbage).ok());
        changed.unwrap_or_else(|| of_the_run.clone())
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
