//! "Add to film": what is on view, as a shot.

use super::{
    live_game::LiveGame,
    live_run::LiveRun,
    tabs::{SPEEDS, Tab, Tabs},
};
use crate::{
    base::{Error, Result, names},
    bot::Outside,
    film::{Entrance, Shot, View},
    player::SavedPlayer,
};

pub fn shot_of(tabs: &Tabs, run: Option<&LiveRun>) -> Result<Shot> {
    let nothing = || Error::input("There is no game, generation or tree on view to add to the film.");
    let of_run = |view: View, step: u64| {
        let folder = std::path::absolute(&run.ok_or_else(nothing)?.record().folder).map_err(Error::failure)?;
        Ok(Shot::of(view, [format!("{}@{step}", folder.display())]))
    };
    let newest = run.map_or(0, |run| run.record().progress.step);
    let shot = match tabs.tab() {
        Tab::Generation => {
            let step = tabs.generation.life().ok_or_else(nothing)?.on_view().population.step;
            Shot { seconds: Some(7.0), ..of_run(View::Generation, step)? }
        }
        Tab::Family if tabs.landscape.enlarged => of_run(View::Landscape, newest)?.saying("The fitness landscape", ""),
        Tab::Family if run.is_some_and(|run| run.status.lineage.tree.has_descent()) => {
            let (from, to) = tabs
                .family
                .zoom
                .map_or((0, newest), |zoom| (zoom.steps.0 as u64, newest.min(zoom.steps.1.ceil() as u64)));
            Shot { from: Some(from.min(to)), to: Some(to), ..of_run(View::Tree, newest)? }.saying("The family tree", "")
        }
        Tab::Family if newest > 0 => Shot { to: Some(newest), ..of_run(View::Chart, newest)? },
        Tab::Compare => {
            let comparison = tabs.comparison.as_ref().filter(|it| !it.showings.is_empty()).ok_or_else(nothing)?;
            let typical =
                comparison.showings.iter().filter_map(|showing| showing.games.get(1).or(showing.games.first()));
            let shot = Shot {
                from: None,
                labels: comparison.labels.clone(),
                ..of_games(View::Race, typical.map(|(_, game)| game))?
            };
            Shot { speed: Some(8.0), ..shot }
                .saying(names::title(comparison.proposal.setting.name), "A typical player of each, on the same pieces.")
        }
        Tab::Versus if let Some(live) = &tabs.versus => {
            let from = live.bout.game_at(0, live.tick).tally.pieces;
            let from = if live.bout.result_at(live.tick).is_some() || live.person_is_playing() {
                from.saturating_sub(20)
            } else {
                from
            };
            Shot { view: View::Versus, duel: Some(live.bout.replay()), from: Some(from), ..Shot::default() }
        }
        Tab::Watch
            if let Some((_, inquiry)) =
                tabs.why.latest.answer().filter(|_| tabs.why.is_open && tabs.why.asked.is_none()) =>
        {
            let shot = of_games(View::Why, tabs.on_view().iter())?;
            Shot { from: Some(inquiry.game.tally.pieces), ..shot }
        }
        Tab::Watch | Tab::Edit | Tab::Race | Tab::Play if !tabs.on_view().is_empty() => {
            let games = tabs.on_view();
            let view = if games.len() > 1 { View::Race } else { View::Network };
            let shot = of_games(view, games.iter())?;
            let view = if games.len() == 1 && shot.players.is_empty() { View::Well } else { view };
            Shot { view, speed: Some(SPEEDS[tabs.speed].min(1_000.0)), ..shot }
        }
        _ => return Err(nothing()),
    };
    Ok(Shot { transition: Entrance::Fade, ..shot })
}

/// A game that its player could not play again, or a bot's, is stored as a replay, and shown up to where it stands.
fn of_games<'a>(view: View, games: impl Iterator<Item = &'a LiveGame>) -> Result<Shot> {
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
