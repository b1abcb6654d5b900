//! Reinforcement learning: values are learned from the rewards of play.

pub(super) mod deep;
pub mod exploration;
pub(super) mod table;

use crate::{base::Result, game::Rules, require};

/// What these learners know is tied to one well and one set of pieces. Only the odds, the points and the floor may change.
fn follows(old: &Rules, new: &Rules) -> Result<()> {
    let size = |rules: &Rules| (rules.width, rules.height, rules.hidden_rows);
    require!(size(old) == size(new), "what it has learned is about a well of {} by {}", old.width, old.height);
    let shapes = |rules: &Rules| {
        Vec::from_iter(rules.pieces.iter().map(|it| (it.shape.clone(), it.orientations.clone(), it.states.clone())))
    };
    require!(shapes(old) == shapes(new), "what it has learned is about its {} pieces", old.pieces.len());
    let moves = |rules: &Rules| (rules.movement, rules.hold, rules.previews, rules.overflow, rules.versus.is_some());
    require!(moves(old) == moves(new), "what it has learned is about other moves");
    Ok(())
}
