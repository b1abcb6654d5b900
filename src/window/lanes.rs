//! Games that a person may take part in: a race, or one game of their own.

use std::{sync::Arc, time::Instant};

use crate::{
    base::{Result, Seed},
    game::{Game, Rules, Status},
    learn::Stream,
    play::{Actor, Control, Frame, HumanInput, Playback},
    player::{Player, SavedPlayer},
};

/// A player that the user can call on by name.
#[derive(Clone)]
pub struct Named {
    pub name: String,
    pub saved: SavedPlayer,
}

impl Named {
    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.saved.player, &other.saved.player)
    }

    /// Adds it to `shelf` unless it is there, under a name that nothing there has. Returns that name.
    pub fn put_on(mut self, shelf: &mut Vec<Self>) -> String {
        if let Some(known) = shelf.iter().find(|known| known.is(&self)) {
            return known.name.clone();
        }
        self.name = unused_name(&self.name, shelf.iter().map(|known| &known.name));
        shelf.push(self.clone());
        self.name
    }
}

/// `name`, or the first of "name (2)", "name (3)"… that is not taken.
pub fn unused_name<'a>(name: &str, taken: impl Iterator<Item = &'a String> + Clone) -> String {
    let mut names = std::iter::once(name.into()).chain((2..).map(|number| format!("{name} ({number})")));
    names.find(|name| taken.clone().all(|other| other != name)).expect("there is no last number")
}

pub struct Lane {
    pub actor: Actor,
    /// With none, the player has the controls.
    pub pilot: Option<HumanInput>,
}

/// What passes in one frame.
#[derive(Clone, Copy)]
pub struct Tick<'a> {
    pub seconds: f64,
    pub frames: f64,
    /// Rows a second, for a person.
    pub gravity: f64,
    pub controls: &'a [Control],
    pub deadline: Instant,
}

impl Lane {
    /// For a person. `adviser` gives hints, and takes over when asked.
    pub fn for_person(rules: &Rules, adviser: Option<Arc<dyn Player>>, seed: Seed) -> Self {
        Self::taken_over(Playback::new(rules.clone(), adviser, Game::new(rules, Stream::Watching.of(seed))))
    }

    pub fn taken_over(mut playback: Playback) -> Self {
        Self { pilot: Some(HumanInput::take_over(&mut playback)), actor: Actor { title: "You".into(), playback } }
    }

    pub fn advance(&mut self, tick: Tick) {
        match &mut self.pilot {
            Some(pilot) => pilot.update(&mut self.actor.playback, tick.controls, tick.seconds, tick.gravity),
            None => self.actor.playback.advance(tick.frames, Some(tick.deadline)),
        }
    }

    pub fn frame(&self) -> Option<Frame<'_>> {
        self.pilot.as_ref()?.frame(&self.actor.playback)
    }

    pub fn is_on(&self) -> bool {
        self.actor.playback.game().status == Status::Playing
    }
}

pub struct Race {
    /// `None` is the person.
    pub entrants: Vec<Option<Named>>,
    pub rules: Rules,
    pub seed: Seed,
    pub lanes: Vec<Lane>,
    /// Whether the second entrant is a mutated copy of the first.
    pub mutant: bool,
}

impl Race {
    pub const MOST: usize = 4;

    /// Refuses a player that cannot play these rules.
    pub fn new(entrants: Vec<Option<Named>>, rules: Rules, seed: Seed) -> Result<Self> {
        let lane = |entrant: &Option<Named>| -> Result<Lane> {
            let Some(Named { name, saved }) = entrant else { return Ok(Lane::for_person(&rules, None, seed)) };
            saved.player.check(&rules).map_err(|error| error.at(name))?;
            Ok(Lane { actor: Actor::fresh(name, &rules, saved.player.clone(), seed), pilot: None })
        };
        let mut lanes: Vec<Lane> = Vec::new();
        for entrant in &entrants {
            let mut lane = lane(entrant)?;
            lane.actor.title = unused_name(&lane.actor.title, lanes.iter().map(|other| &other.actor.title));
            lanes.push(lane);
        }
        Ok(Self { entrants, rules, seed, lanes, mutant: false })
    }

    /// The players keep abreast of each other. A person goes at their own pace.
    pub fn advance(&mut self, tick: Tick) {
        let (people, players): (Vec<_>, Vec<_>) = self.lanes.iter_mut().partition(|lane| lane.pilot.is_some());
        people.into_iter().for_each(|lane| lane.advance(tick));
        let mut games: Vec<_> = players.into_iter().map(|lane| &mut lane.actor.playback).collect();
        Playback::advance_abreast(&mut games, tick.frames, Some(tick.deadline));
    }
}
