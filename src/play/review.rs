//! A strong player's opinion of a game.

use std::sync::{Arc, OnceLock};

use super::Playback;
use crate::{
    base::{Result, Stop},
    game::{Ending, Game, Move, Movement, Overflow, Placement, Rules, SpinRule, Status},
    player::{PLAYERS, Player, SavedPlayer, sort_best_first},
    require,
};

/// A move is a blunder if it gives away this share of what lies between the best move and a middling one.
const GIVES_AWAY: f32 = 0.5;
/// A blunder also needs at least this many better moves.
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
    type Kept = (&'static str, OnceLock<Result<Arc<dyn Player>>>);
    static READ: [Kept; 4] = [
        ("maxout", OnceLock::new()),
        ("duelist", OnceLock::new()),
        ("fitted-value-pro", OnceLock::new()),
        ("dt20", OnceLock::new()),
    ];
    let suits = [rules.counts_frames(), rules.versus.is_some(), rules.bonuses.spins != SpinRule::None];
    let read = |(name, player): &Kept| {
        let player = player.get_or_init(|| Ok(SavedPlayer::parse(&PLAYERS.built_in(name)?)?.player)).clone()?;
        player.check(rules).map(|()| (*name, player))
    };
    let mut suitable = READ[..3].iter().zip(suits).filter(|(_, suits)| *suits);
    suitable.find_map(|(entry, _)| read(entry).ok()).map_or_else(|| read(&READ[3]), Ok)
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
        require!(rules.overflow != Overflow::Discard, "no built-in player is strong where rows are thrown away");
        let (reviewer, player) = reviewer(&rules)?;
        let mut review = earlier.unwrap_or(Self { reviewer, pieces: 0, blunders: Vec::new() });
        recording.skip_to(review.pieces, stop)?;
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
    let is_made = |choice| matches!(choice, Move::Place(it) if (it.pose, it.hold) == (made.pose, made.hold));
    let mut candidates = reviewer.first_impressions(rules, game);
    sort_best_first(&mut candidates);
    let Some(place) = candidates.iter().position(|it| is_made(it.choice)) else { return false };
    let short_of_best = |place: usize| candidates[0].value - candidates[place].value;
    let is_outdone = place >= BETTER_MOVES && short_of_best(place) > short_of_best(BETTER_MOVES - 1);
    // A move that looks bad may be a set-up. A search can tell, but is slow, so it checks only those.
    is_outdone && short_of_best(place) >= GIVES_AWAY * short_of_best(candidates.len() / 2) && {
        let mut searched = reviewer.explain(rules, game);
        sort_best_first(&mut searched);
        !searched.iter().take(BETTER_MOVES).any(|it| is_made(it.choice))
    }
}
