use serde::{Deserialize, Serialize};

use crate::game::{Game, Move, Placement, Rules, Status};

/// A game as far as a player knows it. Trying a move deals a piece that must not be looked at.
#[derive(Clone, Copy, Debug)]
pub struct Position {
    pub game: Game,
    /// How many of its previews are known.
    pub known: u8,
    /// Whether the move that led here used the hold.
    pub just_held: bool,
}

impl Position {
    /// The game as it really stands.
    pub fn of(rules: &Rules, game: &Game) -> Self {
        Self { game: *game, known: rules.previews, just_held: false }
    }

    /// As it is foreseen after a move.
    #[inline]
    pub fn after(&self, rules: &Rules, placement: Placement) -> Self {
        let dealt = 1 + u8::from(placement.hold && self.game.held.is_none());
        let mut next = Self { game: self.game, known: self.known.saturating_sub(dealt), just_held: placement.hold };
        next.game.imagine(rules, Move::Place(placement));
        next
    }

    /// Whether the game goes on, and any move would lead to a known piece.
    pub fn can_foresee(&self, rules: &Rules) -> bool {
        self.game.status == Status::Playing && self.known > u8::from(rules.hold && self.game.held.is_none())
    }

    pub fn is_lost(&self) -> bool {
        self.game.status == Status::Lost
    }
}

/// What each effect of a move is worth to a player. It may differ from the score.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Payoff {
    /// For each point of the score.
    pub score: f32,
    /// What one line scored where it learned. The points of other rules are scaled to match.
    pub single: u32,
    pub lines: f32,
    pub fours: f32,
    pub spins: f32,
    /// For each hole more, and each row of height more, than before.
    pub holes: f32,
    pub height: f32,
    pub loss: f32,
}

impl Payoff {
    #[inline]
    pub fn of(&self, rules: &Rules, before: &Game, after: &Game) -> f32 {
        let (old, new) = (&before.tally, &after.tally);
        let scale = if self.single == 0 { 1.0 } else { self.single as f32 / rules.points_for(1).max(1) as f32 };
        self.score * scale * (new.score - old.score) as f32
            + self.lines * (new.lines - old.lines) as f32
            + self.fours * (new.fours - old.fours) as f32
            + self.spins * (new.spins - old.spins) as f32
            + self.holes * (after.well.holes() as f32 - before.well.holes() as f32)
            + self.height * (after.well.top() as f32 - before.well.top() as f32)
            + if after.status == Status::Lost { self.loss } else { 0.0 }
    }

    pub fn is_finite(&self) -> bool {
        [self.score, self.lines, self.fours, self.spins, self.holes, self.height, self.loss]
            .iter()
            .all(|x| x.is_finite())
    }
}
