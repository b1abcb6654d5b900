//! Players, and perhaps a person, on the same pieces.

use super::{
    live_game::{LiveGame, Tick},
    shelf::{NamedPlayer, unused_name},
};
use crate::{
    base::{Error, Result, Seed},
    game::{Game, Rules},
    learn::{Mutation, Stream},
    play::{Actor, Playback},
    player::SavedPlayer,
    settings::Settings,
};

/// Mutation can leave every gene as it was; a race against a twin would show nothing.
const MUTATION_TRIES: u64 = 1_000;

/// Who races, and on what.
#[derive(Clone)]
pub struct Lineup {
    /// `None` is the person.
    pub entrants: Vec<Option<NamedPlayer>>,
    pub rules: Rules,
    pub seed: Seed,
    /// Whether the second entrant is a mutated copy of the first.
    pub mutant: bool,
}

impl Lineup {
    pub const MOST: usize = 4;

    /// The watched player against a strong one, or against the person if that cannot play its rules.
    pub fn first(watched: Option<NamedPlayer>) -> Result<Self> {
        let first = watched.map_or_else(|| NamedPlayer::built_in("dt20"), Ok)?;
        let rules = first.saved.rules.clone();
        let rival =
            Some(NamedPlayer::built_in("dellacherie")?).filter(|rival| rival.saved.player.check(&rules).is_ok());
        Ok(Self { entrants: vec![Some(first), rival], rules, seed: Seed::fresh(), mutant: false })
    }

    pub fn against_mutant(parent: NamedPlayer, settings: Option<&Settings>) -> Result<Self> {
        let defaults = Settings::defaults(Mutation::SETTINGS.into());
        let SavedPlayer { player, rules, .. } = parent.saved.clone();
        let mutation = Mutation::new(settings.unwrap_or(&defaults)).suited_to(player.genes());
        let seed = Seed::fresh();
        let child = (0..MUTATION_TRIES)
            .map(|attempt| mutation.apply(player.genes().to_vec(), &mut seed.child(attempt).rng()))
            .find(|genes| genes != player.genes())
            .and_then(|genes| player.with_genes(genes))
            .ok_or_else(|| Error::input("Mutation changed nothing: raise its rate or its size."))?;
        let changed = child.genes().iter().zip(player.genes()).filter(|(new, old)| new != old).count();
        let saved = SavedPlayer::new(format!("A mutant of {}", parent.name), rules.clone(), child);
        let child = NamedPlayer { name: format!("Mutant, {changed} changed"), saved };
        Ok(Self { entrants: vec![Some(parent), Some(child)], rules, seed, mutant: true })
    }

    /// With `entrant` in this lane, which may be the first empty one.
    pub fn with(mut self, lane: usize, entrant: Option<NamedPlayer>) -> Self {
        self.entrants.splice(lane..(lane + 1).min(self.entrants.len()), [entrant]);
        self
    }

    pub fn has_person(&self) -> bool {
        self.entrants.iter().any(Option::is_none)
    }

    pub fn parent_and_mutant(&self) -> Option<(&NamedPlayer, &NamedPlayer)> {
        let [Some(parent), Some(child)] = &self.entrants[..] else { return None };
        self.mutant.then_some((parent, child))
    }
}

pub struct Race {
    pub lineup: Lineup,
    pub lanes: Vec<LiveGame>,
}

impl Race {
    /// Refuses a player that cannot play these rules.
    pub fn new(lineup: Lineup) -> Result<Self> {
        let Lineup { entrants, rules, seed, .. } = &lineup;
        let mut lanes: Vec<LiveGame> = Vec::new();
        for entrant in entrants {
            let Some(NamedPlayer { name, saved }) = entrant else {
                let game = Game::new(rules, Stream::Watching.of(*seed));
                lanes.push(LiveGame::for_person(Playback::new(rules.clone(), None, game)));
                continue;
            };
            saved.player.check(rules).map_err(|error| error.at(name))?;
            let title = unused_name(name, lanes.iter().map(|lane| &lane.actor.title));
            lanes.push(LiveGame::new(Actor::fresh(title, rules, saved.player.clone(), *seed)));
        }
        Ok(Self { lineup, lanes })
    }

    /// The players keep abreast of each other. A person goes at their own pace.
    pub fn advance(&mut self, tick: Tick) -> Result<()> {
        let mut abreast = Vec::new();
        for lane in &mut self.lanes {
            lane.think(tick.frames)?;
            if lane.person.is_some() || lane.seeking.is_some() {
                lane.advance(tick);
            } else {
                abreast.push(&mut lane.actor.playback);
            }
        }
        Playback::advance_abreast(&mut abreast, tick.frames, Some(tick.deadline));
        match self.lineup.parent_and_mutant() {
            Some((parent, _)) => self.lanes[1].analyse(std::slice::from_ref(&parent.saved.player)),
            None => Ok(()),
        }
    }
}
