//! A strong player's opinion of a game.

use std::sync::{Arc, OnceLock};

use super::Playback;
use crate::{
    base::{Error, Result, Stop},
    game::{Ending, Game, Move, Movement, Placement, Rules, SpinRule, Status},
    player::{PLAYERS, Player, SavedPlayer},
};

/// A move is a blunder if it gives away this share of what lies between the best move and a middling one.
const GIVES_AWAY: f32 = 0.5;
/// And if at least so many are better.
const BETTER_MOVES: usize = 3;

#[derive(Clone, Debug, PartialEq)]
pub struct Review {
    pub reviewer: &'static str,
    /// The pieces that have been looked at, and the number that had been placed before each blunder.
    pub pieces: u64,
    pub blunders: Vec<u64>,
}

/// The strongest built-in player for these rules, with its name.
pub fn reviewer(rules: &Rules) -> Result<(&'static str, Arc<dyn Player>)> {
    static READ: [(&str, OnceLock<Result<Arc<dyn Player>>>); 3] =
        [("duelist", OnceLock::new()), ("fitted-value-pro", OnceLock::new()), ("dt20", OnceLock::new())];
    let suits = [rules.versus.is_some(), rules.bonuses.spins != SpinRule::None, true];
    let read = |(name, player): &(&'static str, OnceLock<Result<Arc<dyn Player>>>)| {
        let player = player.get_or_init(|| Ok(SavedPlayer::parse(&PLAYERS.built_in(name)?)?.player)).clone()?;
        player.check(rules).map(|()| (*name, player))
    };
    let tried = READ.iter().zip(suits).filter(|(_, suits)| *suits).map(|(entry, _)| read(entry));
    tried.fold(Err(Error::Stopped), |found, next| found.or(next))
}

impl Review {
    /// Longer games are looked at only this far.
    pub const MOST_PIECES: u64 = 5_000;

    /// Goes on from `earlier`, through the moves that `recording` has.
    pub fn of(mut recording: Playback, earlier: Option<Self>, stop: &Stop) -> Result<Self> {
        // Where keys are pressed, only the place in which a piece ends up is judged.
        let rules = recording.rules.edited(|book| {
            if book.movement == Movement::Keys {
                (book.movement, book.ending) = (Movement::Drop, Ending::NoMove);
            }
        })?;
        let (reviewer, player) = reviewer(&rules)?;
        let mut review = earlier.unwrap_or(Self { reviewer, pieces: 0, blunders: Vec::new() });
        recording.seek_piece(review.pieces, None);
        while let Some((&game, made)) =
            recording.decision().filter(|_| !recording.is_over() && review.pieces < Self::MOST_PIECES)
        {
            stop.check()?;
            if let Some((pose, _)) = { game }.imagine(&recording.rules, made) {
                let (game, hold) = match made {
                    Move::Place(placement) => (game, placement.hold),
                    Move::Press(_) => (Game::posed(&rules, game.well, game.piece()), false),
                };
                if game.status == Status::Playing && is_blunder(&*player, &rules, &game, Placement::new(pose, hold)) {
                    review.blunders.push(review.pieces);
                }
                review.pieces += 1;
            }
            recording.finish_move(f64::INFINITY);
        }
        Ok(review)
    }
}

fn is_blunder(reviewer: &dyn Player, rules: &Rules, game: &Game, made: Placement) -> bool {
    let candidates = reviewer.first_impressions(rules, game);
    let is_made = |choice| matches!(choice, Move::Place(it) if (it.pose, it.hold) == (made.pose, made.hold));
    let Some(value) = candidates.iter().find(|it| is_made(it.choice)).map(|it| it.value) else { return false };
    let mut values: Vec<f32> = candidates.iter().map(|candidate| candidate.value).collect();
    values.sort_by(|one, other| other.total_cmp(one));
    let is_outdone = values.get(BETTER_MOVES - 1).is_some_and(|&better| better > value);
    is_outdone && values[0] - value >= GIVES_AWAY * (values[0] - values[values.len() / 2])
}
