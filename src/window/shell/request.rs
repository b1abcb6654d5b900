//! What one part of the window asks of a tab, without knowing which tab that is.

use std::sync::Arc;

use super::{Lineup, Matchup, NamedPlayer, Proposal};
use crate::{
    base::Seed,
    film::Script,
    game::{DuelReplay, Rules, Well},
    lab::{
        Leader,
        lineage::{Milestone, Place},
    },
    play::{Actor, Playback},
    player::Player,
    view::shot::Shot,
};

#[allow(clippy::large_enum_variant, reason = "there are only a few in a frame")]
pub enum Request {
    /// Another run has come on view. Whatever a tab holds of the last one is out of date.
    NewRun,
    /// The generation that the shell stands at.
    Generation,
    World,
    Design,
    /// The card of a player of the run.
    Card(Place),
    Watch(Pick),
    /// Why this move?, of a game where it stands. With no player, a strong one answers.
    Why(Actor, Option<NamedPlayer>),
    /// A player's weights, or with a child, the mutation between the two.
    Edit(NamedPlayer, Option<Arc<dyn Player>>),
    Compare(Proposal),
    /// Many futures of the run after a step, of so many steps each.
    Replay {
        origin: u64,
        steps: u64,
    },
    Race(Lineup),
    /// The race that there is, or else a first one.
    LastRace,
    Duel(Matchup),
    DuelReplay(DuelReplay),
    /// A new game for a person.
    Play(Rules),
    /// A person goes on from here.
    TakeOver(Playback),
    EditRules(Rules),
    /// Wells to paint on, each with its next piece, and who is to answer them if not the usual player.
    EditPositions(Rules, Vec<(Well, u8)>, Option<NamedPlayer>),
    Film(Script),
    AddShot(Shot),
}

/// What to put on the stage.
#[allow(clippy::large_enum_variant, reason = "there are only a few in a frame")]
#[derive(Clone)]
pub enum Pick {
    /// The newest leader, and each one after it.
    Newest,
    /// Anyone in the run's history.
    Place(Place),
    /// Its game, from just before it happens.
    Milestone(Milestone),
    /// Another game of the individual on the stage.
    Game(usize),
    /// One of this run that is at hand.
    Individual(Place, Leader),
    Player(NamedPlayer, Seed),
    Replay(Actor),
}
