use crate::game::{Game, Move, Placement, Rules, Status};

/// A game as far as a player knows it. Trying a move deals a piece that must not be looked at.
#[derive(Clone, Copy, Debug)]
pub struct Observation {
    pub game: Game,
    /// How many of its previews are known.
    pub known: u8,
    /// Whether the move that led here used the hold.
    pub just_held: bool,
}

impl Observation {
    /// The game as it really stands.
    pub fn of(rules: &Rules, game: &Game) -> Self {
        Self { game: *game, known: rules.previews, just_held: false }
    }

    /// What can be known beforehand of the game after a move.
    #[inline]
    pub fn after(&self, rules: &Rules, placement: Placement) -> Self {
        let dealt = 1 + u8::from(placement.hold && self.game.held.is_none());
        let mut next = Self { game: self.game, known: self.known.saturating_sub(dealt), just_held: placement.hold };
        next.game.imagine(rules, Move::Place(placement));
        next
    }

    /// Whether the game goes on, and any move would lead to a known piece.
    pub fn can_search_on(&self, rules: &Rules) -> bool {
        self.game.status == Status::Playing && self.known > u8::from(rules.hold && self.game.held.is_none())
    }

    pub fn is_lost(&self) -> bool {
        self.game.status == Status::Lost
    }
}
