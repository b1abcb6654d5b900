//! Players, and perhaps a person, on the same pieces.

use super::{
    live_game::{LiveGame, Tick},
    shelf::{NamedPlayer, unused_name},
};
use crate::{
    base::{Error, Result, Seed, numbers::counted},
    game::{Cap, Game, Rules},
    lab::{Measure, Probe, RunRecord},
    learn::{Judging, Mutation},
    play::{Actor, Playback},
    player::SavedPlayer,
    scene::race,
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
    /// Of the game itself.
    pub seed: Seed,
    /// In pieces.
    pub finish: u64,
    /// The piece at which it opens, paused.
    pub start: Option<u64>,
    /// Whether the second entrant is a mutated copy of the first.
    pub mutant: bool,
}

impl Lineup {
    pub const MOST: usize = 4;
    pub const FINISHES: [u64; 4] = [100, 500, 2_000, 10_000];

    fn new(entrants: Vec<Option<NamedPlayer>>, rules: Rules) -> Self {
        Self { entrants, rules, seed: Seed::fresh(), finish: Self::FINISHES[1], start: None, mutant: false }
    }

    /// In the first of the games in which they were measured.
    pub fn of_kin(parent: NamedPlayer, child: NamedPlayer, probe: &Probe) -> Self {
        let lineup = Self::new(vec![Some(parent), Some(child)], probe.rules.clone());
        Self { seed: probe.seeds[0], finish: probe.trial.cap.pieces, mutant: true, ..lineup }
    }

    /// The watched player against a strong one, or against the person if that cannot play its rules.
    pub fn first(watched: Option<NamedPlayer>) -> Result<Self> {
        let first = watched.map_or_else(|| NamedPlayer::built_in("dt20"), Ok)?;
        let rules = first.saved.rules.clone();
        let rival =
            Some(NamedPlayer::built_in("dellacherie")?).filter(|rival| rival.saved.player.check(&rules).is_ok());
        Ok(Self::new(vec![Some(first), rival], rules))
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
        let child = parent.mutant(child);
        Ok(Self { mutant: true, ..Self::new(vec![Some(parent), Some(child)], rules) })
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
    trial: Judging,
}

impl Race {
    /// Refuses a player that cannot play these rules. It goes by the run's own measure if it is under the run's rules.
    pub fn new(lineup: Lineup, run: Option<&RunRecord>) -> Result<Self> {
        let Lineup { entrants, rules, seed, finish, start, .. } = &lineup;
        let judge =
            run.filter(|run| run.experiment.rules.name == rules.name).and_then(|run| run.progress.leaders.all().last());
        let fitness = judge.map_or(Measure::Score.fitness(), |leader| leader.trial.fitness);
        let trial = Judging { cap: Cap::pieces(*finish), fitness, garbage: None };
        let mut lanes: Vec<LiveGame> = Vec::new();
        for entrant in entrants {
            let player = entrant.as_ref().map(|named| named.saved.player.clone());
            let playback = Playback::new(rules.clone(), player, Game::new(rules, *seed)).judged_by(trial);
            let Some(NamedPlayer { name, saved }) = entrant else {
                lanes.push(LiveGame::for_person(playback));
                continue;
            };
            saved.player.check(rules).map_err(|error| error.at(name))?;
            let title = unused_name(name, lanes.iter().map(|lane| &lane.actor.title));
            let mut lane = LiveGame::new(Actor { title, playback });
            lane.seeking = *start;
            lanes.push(lane);
        }
        Ok(Self { lineup, lanes, trial })
    }

    /// Once a person's race is over for them, how it went.
    pub fn verdict(&self) -> Option<String> {
        let own = self.lineup.entrants.iter().position(Option::is_none)?;
        let game = self.lanes[own].playback().game();
        let actors: Vec<&Actor> = self.lanes.iter().map(|lane| &lane.actor).collect();
        let is_decided = race::is_decided(&actors);
        let winner = match race::leader(&actors) {
            Some(lane) if lane == own => "You win".into(),
            Some(lane) => {
                format!("{} {}", actors[lane].title, if is_decided || actors.len() == 2 { "wins" } else { "leads" })
            }
            None if is_decided => "It is a draw".into(),
            None => "The others are level".into(),
        };
        match self.trial.cap.lost(game) {
            true => Some(format!("You topped out after {}. {winner}", counted(game.tally.pieces, "piece"))),
            false => is_decided.then_some(winner),
        }
    }

    /// The players keep abreast of each other, and wait for a person.
    pub fn advance(&mut self, tick: Tick) -> Result<()> {
        let person =
            self.lanes.iter().find(|lane| lane.person_is_playing()).map(|lane| lane.playback().game().tally.pieces);
        let mut abreast = Vec::new();
        for lane in &mut self.lanes {
            // Steering lifts a game's cap.
            if lane.person.take_if(|_| self.trial.cap.reached(lane.actor.playback.game())).is_some() {
                lane.jump(lane.playback().clone().judged_by(self.trial));
            }
            lane.think(tick.frames)?;
            if lane.person.is_some() || lane.seeking.is_some() {
                lane.advance(tick);
            } else if person.is_none_or(|pieces| lane.playback().game().tally.pieces <= pieces) {
                abreast.push(&mut lane.actor.playback);
            }
        }
        // No piece takes fewer frames than this, so a fast player cannot get two ahead.
        let frames = if person.is_some() { tick.frames.min(2.0) } else { tick.frames };
        Playback::advance_abreast(&mut abreast, frames, Some(tick.deadline));
        match self.lineup.parent_and_mutant() {
            Some((parent, _)) => self.lanes[1].analyse(std::slice::from_ref(&parent.saved.player)),
            None => Ok(()),
        }
    }
}
