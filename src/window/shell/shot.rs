//! "Add to film": what is on view, as a shot.

use super::{Action, Request, SPEEDS, Shell};
use crate::{
    base::{Error, Result},
    bot::Outside,
    player::SavedPlayer,
    view::{
        ViewKind,
        shot::{Entrance, Shot},
    },
    window::{jobs::Job, live_game::LiveGame},
};

pub fn nothing_to_film() -> Error {
    Error::input("There is no game, generation or tree on view to add to the film.")
}

/// A view of the run at one step.
pub fn shot_of_run(view: ViewKind, step: u64, shell: &Shell) -> Result<Shot> {
    let folder = &shell.runs.record().ok_or_else(nothing_to_film)?.folder;
    Ok(Shot::of(view, [format!("{}@{step}", std::path::absolute(folder).map_err(Error::failure)?.display())]))
}

/// One game or a race, at the speed on view.
pub fn shot_of_games(games: &[LiveGame], shell: &Shell) -> Result<Shot> {
    let shot = shot_of(ViewKind::Race, games)?;
    let view = match (games.len(), shot.players.len()) {
        (0, _) => return Err(nothing_to_film()),
        (1, 0) => ViewKind::Well,
        (1, _) => ViewKind::Network,
        _ => ViewKind::Race,
    };
    Ok(Shot { view, speed: Some(SPEEDS[shell.speed].min(1_000.0)), ..shot })
}

impl Shell {
    pub fn add_to_film(&mut self, shot: Shot) {
        let shot = Shot { transition: Entrance::Fade, ..shot };
        let added = || vec![Request::AddShot(shot).into(), Action::tell("Added to the film, in the Film tab.")];
        self.runs.keep();
        // A shot of the run is read from its folder.
        match &self.runs.current {
            Some(run) => {
                self.disk.follow(Job::answered_by(run.trainer.between_steps(|run| run.save().map(|()| added()))))
            }
            None => self.next.0.extend(added()),
        }
    }
}

/// A game that its player could not play again, or a bot's, is stored as a replay, and shown up to where it stands.
pub fn shot_of<'a>(view: ViewKind, games: impl IntoIterator<Item = &'a LiveGame>) -> Result<Shot> {
    let mut shot = Shot { view, ..Shot::default() };
    let mut replay_labels = Vec::new();
    for game in games {
        let playback = game.playback();
        let pieces = playback.game().tally.pieces;
        match playback.player().filter(|player| player.downcast::<Outside>().is_none() && playback.is_its_players_own())
        {
            Some(player) => {
                shot.players.push(SavedPlayer::new(String::new(), playback.rules.clone(), player.clone()));
                shot.labels.push(game.actor.title.clone());
                shot.game = Some(playback.game().seed());
                shot.from = shot.from.or(Some(if playback.is_over() { pieces.saturating_sub(20) } else { pieces }));
            }
            None => {
                shot.replays.push(playback.replay()?);
                replay_labels.push(game.actor.title.clone());
                shot.from = Some(pieces.saturating_sub(24));
            }
        }
    }
    shot.labels.extend(replay_labels);
    Ok(shot)
}
