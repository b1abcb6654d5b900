//! A race, within the Compare tab: players, and perhaps a person, on the same pieces.

mod panel;

use std::any::TypeId;

use super::compare::CompareTab;
use crate::{
    base::{Result, numbers::counted},
    behaviour::Habits,
    game::{Cap, Game},
    lab::{Measure, RunRecord},
    learn::Judging,
    play::{Actor, Playback},
    view::race,
    window::{
        jobs::Latest,
        live_game::{LiveGame, Tick},
        panels::settings,
        shell::{HUMAN_SPEED, Lineup, NamedPlayer, Page, Request, Shell, Tab, unused_name},
    },
};

#[derive(Default)]
pub struct RaceTab {
    race: Option<Race>,
}

impl RaceTab {
    fn start(&mut self, mut lineup: Lineup, shell: &mut Shell) -> Result<()> {
        let has_person = lineup.has_person();
        if has_person {
            lineup.rules = shell.keys.for_person(&lineup.rules);
        }
        // A person starts the race with their first key.
        let waits = has_person || lineup.start.is_some();
        let earlier = self.race.replace(Race::new(lineup, shell.runs.record())?);
        if has_person && !earlier.is_some_and(|race| race.lineup.has_person()) {
            shell.speed = HUMAN_SPEED;
        }
        shell.show::<Self>(!waits);
        Ok(())
    }
}

impl Tab for RaceTab {
    fn name(&self) -> &'static str {
        "Race"
    }

    fn within(&self) -> Option<TypeId> {
        Some(TypeId::of::<CompareTab>())
    }

    fn show(&self, mut page: Page) {
        let (Some(race), shell) = (&self.race, page.shell) else { return };
        // The sliders decide what the next mutant is like.
        if race.lineup.mutant {
            settings::card(&mut page);
        }
        page.card("stage", |ui, actions| panel::show(ui, self, race, shell, actions));
    }

    fn answer(&mut self, request: &Request, shell: &mut Shell) -> Result<()> {
        match request {
            Request::Race(lineup) => self.start(lineup.clone(), shell)?,
            Request::LastRace if self.race.is_some() => shell.show::<Self>(self.persons_rules().is_none()),
            Request::LastRace => self.start(Lineup::first(shell.chosen.clone())?, shell)?,
            _ => {}
        }
        Ok(())
    }

    fn advance(&mut self, tick: Tick, shell: &mut Shell) -> Result<()> {
        let Some(race) = &mut self.race else { return Ok(()) };
        for (lane, entrant) in race.lanes.iter_mut().zip(&race.lineup.entrants) {
            lane.actor.looks = entrant.as_ref().and_then(|named| shell.faces.of(named));
        }
        race.advance(tick)
    }

    fn games(&self) -> &[LiveGame] {
        self.race.as_ref().map_or(&[], |race| &race.lanes)
    }

    fn games_mut(&mut self) -> &mut [LiveGame] {
        self.race.as_mut().map_or(&mut [], |race| &mut race.lanes)
    }
}

pub struct Race {
    pub lineup: Lineup,
    pub lanes: Vec<LiveGame>,
    /// What a mutant does that its parent does not.
    pub news: Latest<(), String>,
    judging: Judging,
}

impl Race {
    /// Refuses a player that cannot play these rules. It goes by the run's own measure if it is under the run's rules.
    pub fn new(lineup: Lineup, run: Option<&RunRecord>) -> Result<Self> {
        let Lineup { entrants, rules, seed, finish, start, .. } = &lineup;
        let is_the_runs = |run: &&RunRecord| {
            run.experiment.islands_at(run.progress.step).iter().any(|it| it.played().plays_like(rules))
        };
        let judge = run.filter(is_the_runs).and_then(|run| run.progress.leaders.all().last());
        let fitness = judge.map_or(Measure::Score.fitness(), |leader| leader.judging.fitness);
        let judging = Judging::new(Cap::pieces(*finish), fitness);
        let mut lanes: Vec<LiveGame> = Vec::new();
        for entrant in entrants {
            let player = entrant.as_ref().map(|named| named.saved.player.clone());
            let playback = Playback::new(rules.clone(), player, Game::new(rules, *seed)).judged_by(judging);
            let Some(NamedPlayer { name, saved }) = entrant else {
                lanes.push(LiveGame::for_person(playback));
                continue;
            };
            saved.player.check(rules).map_err(|error| error.at(name))?;
            let title = unused_name(name, lanes.iter().map(|lane| &lane.actor.title));
            let mut lane = LiveGame::new(Actor::new(title, playback));
            lane.seeking = *start;
            lanes.push(lane);
        }
        let mut news = Latest::default();
        if let Some((parent, mutant)) = lineup.parent_and_mutant() {
            let (players, rules) = ([parent, mutant].map(|named| named.saved.player.clone()), rules.clone());
            news.ask((), move |stop| {
                Ok(Habits::of(&players[1], &rules, stop)?.news_since(&*Habits::of(&players[0], &rules, stop)?))
            });
        }
        Ok(Self { lineup, lanes, news, judging })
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
        match self.judging.cap.lost(game) {
            true => Some(format!("You topped out after {}. {winner}", counted(game.tally.pieces, "piece"))),
            false => is_decided.then_some(winner),
        }
    }

    /// The players keep abreast of each other, and wait for a person.
    pub fn advance(&mut self, tick: Tick) -> Result<()> {
        self.news.poll()?;
        let person =
            self.lanes.iter().find(|lane| lane.person_is_playing()).map(|lane| lane.playback().game().tally.pieces);
        let mut abreast = Vec::new();
        for lane in &mut self.lanes {
            // Steering lifts a game's cap.
            if lane.person.take_if(|_| self.judging.cap.reached(lane.actor.playback.game())).is_some() {
                lane.jump(lane.playback().clone().judged_by(self.judging));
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
