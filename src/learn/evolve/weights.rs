//! What the learners that tune a linear player's weights have in common.

use std::sync::Arc;

use super::{
    blueprint::{self, SCALE_INPUTS, chosen_inputs, describe},
    population,
};
use crate::{
    base::{Error, Result, Rng},
    features::Inputs,
    game::Rules,
    learn::{Arena, Id, Individual},
    player::{LastOfEquals, Linear, Player, require_placements},
    require,
    settings::{Declaration, Setting, Settings},
};

/// The features of `dt10`.
pub const NINE_FEATURES: &[&str] = &[
    "landing_height",
    "eroded_cells",
    "row_transitions",
    "column_transitions",
    "holes",
    "cumulative_wells",
    "hole_depth",
    "rows_with_holes",
    "diversity",
];

const LAST_WINS: Setting<bool> = Setting::flag("last_wins_ties", false)
    .help("Whether the last of equally good placements is taken, in place of the first. Such players are slower");

/// All linear players over one run's features.
pub struct Weights {
    inputs: Inputs,
    last_wins: bool,
    pub labels: Vec<String>,
}

impl Weights {
    pub const fn settings(features: &'static [&'static str]) -> [Declaration; 3] {
        [blueprint::inputs(features).declared(), SCALE_INPUTS.declared(), LAST_WINS.declared()]
    }

    pub fn new(rules: &Rules, settings: &Settings) -> Self {
        let inputs = chosen_inputs(settings);
        Self { labels: inputs.labels(rules.width.into()), inputs, last_wins: settings.get(&LAST_WINS) }
    }

    /// For [`Learner::check`](crate::learn::Learner::check).
    pub fn check(rules: &Rules, settings: &Settings) -> Result<u64> {
        require_placements(rules)?;
        Ok(population::memory(settings, Self::new(rules, settings).labels.len()))
    }

    /// Refuses a world in which the players would have other inputs.
    pub fn follows(old: &Rules, new: &Rules, settings: &Settings) -> Result<()> {
        let is_alike = Self::new(old, settings).labels == Self::new(new, settings).labels;
        require!(is_alike, "its players have an input for each of {} columns", old.width);
        Ok(())
    }

    pub fn player(&self, weights: Vec<f32>) -> Arc<dyn Player> {
        let linear = Linear { inputs: self.inputs.clone(), weights };
        if self.last_wins { Arc::new(LastOfEquals(linear)) } else { Arc::new(linear) }
    }

    /// A linear player's weights in this run's order. Features that it lacks weigh nothing.
    pub fn adopt(&self, player: &dyn Player, rules: &Rules) -> Result<Vec<f32>> {
        let linear = player.downcast().or(player.downcast().map(|LastOfEquals(linear)| linear));
        let Linear { inputs, weights } = linear.ok_or_else(|| {
            Error::Input(format!("a player of the kind `{}` cannot breed with linear players", player.typetag_name()))
        })?;
        let labels = inputs.labels(rules.width.into());
        require!(
            inputs.scaled == self.inputs.scaled && labels.iter().all(|label| self.labels.contains(label)),
            "the player weighs {}, but this run's inputs are {}",
            describe(inputs),
            describe(&self.inputs)
        );
        let weight = |ours: &String| {
            labels.iter().zip(weights).filter(|(label, _)| *label == ours).fold(0.0, |sum, (_, weight)| sum + weight)
        };
        Ok(self.labels.iter().map(weight).collect())
    }

    /// The weights of the players picked by hand for this step.
    pub fn chosen_parents(&self, arena: &Arena) -> Result<Vec<Vec<f32>>> {
        arena.chosen_parents.iter().map(|chosen| self.adopt(&**chosen, arena.rules)).collect()
    }

    /// `chosen_parents`, then as many from `draw` as there is room for.
    pub fn generation(
        &self,
        arena: &Arena,
        chosen_parents: Vec<Vec<f32>>,
        draw: impl Fn(&mut Rng) -> Vec<f32> + Sync,
    ) -> Result<Vec<Individual>> {
        let individual =
            |(index, chosen)| Individual::newborn(Id { step: arena.step, index }, self.player(chosen), Vec::new());
        let chosen_parents = chosen_parents.into_iter().enumerate().map(individual).collect();
        population::fill(arena, chosen_parents, |_, rng| population::Offspring::founder(self.player(draw(rng))))
    }
}
