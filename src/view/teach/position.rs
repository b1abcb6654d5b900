//! The position in which `landings`, `senses` and `scores` show how a move is picked.

use std::{ops::Range, sync::Arc};

use super::super::shot::{Cast, Field, Shot};
use crate::{
    base::{Error, Result, Stop},
    features::Afterstate,
    game::{Game, Move, Pose, Rules},
    play::Playback,
    player::{Candidate, Player, require_placements, sort_best_first},
    scene::StillWell,
};

/// The pieces among which a position is sought, if the shot names none.
const SOUGHT: Range<u64> = 0..40;
/// More landings than this make small pictures, and fewer make the choice look easy.
const CLEAR_LANDINGS: Range<usize> = 12..21;
const CLEAR_ROWS: Range<usize> = 3..8;

pub struct Position {
    pub rules: Rules,
    pub player: Arc<dyn Player>,
    pub game: Game,
    /// Best first, and one for each place.
    pub candidates: Vec<Candidate>,
    /// A poor move that leaves something to sense. All three views show it, so that one can flow into the next.
    pub example: Candidate,
}

impl Position {
    pub(super) const FIELDS: &[Field] = &[Field::Of, Field::Games, Field::Labels, Field::From];

    /// The one that follows the shot's `from` pieces, or else a clear early one.
    pub(super) fn of_shot(shot: &Shot, cast: &Cast, stop: &Stop) -> Result<Self> {
        let [actor] = &mut cast.actors(shot, stop)?.0[..] else {
            return Err(Error::input("this view is of one player"));
        };
        match shot.from {
            Some(piece) => Self::at(&mut actor.playback, piece, stop),
            None => Self::clearest(&mut actor.playback, stop),
        }
    }

    pub fn clearest(playback: &mut Playback, stop: &Stop) -> Result<Self> {
        let mut clearest = Self::at(playback, SOUGHT.start, stop)?;
        for piece in SOUGHT.skip(1) {
            playback.skip_to(piece, stop)?;
            // Looking at the moves is the slow part, so the stack is looked at first.
            if playback.is_over() || !CLEAR_ROWS.contains(&playback.game().well.top()) {
                continue;
            }
            let position = Self::at(playback, piece, stop)?;
            if position.clarity() > clearest.clarity() {
                clearest = position;
            }
            if clearest.clarity() == [true; 4] {
                break;
            }
        }
        Ok(clearest)
    }

    /// What makes it easy to read, the most important first.
    fn clarity(&self) -> [bool; 4] {
        let has_a_winner = self.candidates.get(1).is_some_and(|next| next.value < self.candidates[0].value);
        let stack = &self.game.well;
        [
            CLEAR_ROWS.contains(&stack.top()),
            has_a_winner,
            CLEAR_LANDINGS.contains(&self.landings().len()),
            (4..=5).contains(&stack.top()),
        ]
    }

    fn at(playback: &mut Playback, piece: u64, stop: &Stop) -> Result<Self> {
        let player = playback.player().ok_or_else(|| Error::input("this view is of a player, and not of a replay"))?;
        let (player, rules) = (player.clone(), playback.rules.clone());
        require_placements(&rules)
            .map_err(|_| Error::input("this player presses keys, and picks no landing; the view `keys` shows that"))?;
        playback.skip_to(piece, stop)?;
        if playback.is_over() {
            return Err(Error::Input(format!("this game is over before piece {}", piece + 1)));
        }
        let game = *playback.game();
        let mut candidates = player.explain(&rules, &game);
        player.fault()?;
        sort_best_first(&mut candidates);
        let mut seen = Vec::new();
        candidates.retain(|it| is_new(&mut seen, it.choice.pose(&game)));
        // A few holes can be counted at a glance.
        let holes = |it: &&Candidate| {
            let after = Afterstate::new(&rules, &game.well, it.choice.pose(&game)).well.holes();
            (it.value.is_finite(), after.saturating_sub(game.well.holes()).min(4), std::cmp::Reverse(after))
        };
        let example = *candidates[1..].iter().max_by_key(holes).unwrap_or(&candidates[0]);
        Ok(Self { rules, player, game, candidates, example })
    }

    /// Every place where the piece can come to rest.
    pub fn landings(&self) -> Vec<Pose> {
        let mut poses = Vec::new();
        for choice in self.game.moves(&self.rules) {
            is_new(&mut poses, self.pose(choice));
        }
        poses
    }

    pub(super) fn pose(&self, choice: Move) -> Pose {
        choice.pose(&self.game)
    }

    /// With room for any landing, so that it has one shape in all three views.
    pub(super) fn still(&self) -> StillWell<'_> {
        StillWell::new(&self.rules, &self.game.well, self.landings())
    }
}

/// Adds `pose` to those `seen`, unless it is among them. With a hold, one place can be on offer twice.
fn is_new(seen: &mut Vec<Pose>, pose: Pose) -> bool {
    let is_new = !seen.contains(&pose);
    seen.extend(is_new.then_some(pose));
    is_new
}
