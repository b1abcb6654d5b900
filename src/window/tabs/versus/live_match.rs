//! A match as it is fought. Its programs think on other threads.

use std::sync::Arc;

use crate::{
    base::{Result, Seed},
    diagram::Diagram,
    game::{DuelResult, Game, Move, Rules, Turn},
    play::{DuelPlayback, HumanInput, Steered, WellFrame},
    window::{
        jobs::{Job, JobQueue, Latest},
        live_game::Tick,
        shell::Matchup,
    },
};

/// In ticks: how far two programs play ahead of the clock, and how long a result stays before the next game.
const LEAD: f64 = 2_000.0;
const LINGER: f64 = 180.0;

/// One side's program.
#[derive(Default)]
struct Corner {
    queue: JobQueue,
    choice: Option<Job<Option<Move>>>,
    view: Latest<(Seed, u64), Diagram>,
}

pub struct LiveMatch {
    /// With none, it is a replay.
    pub matchup: Option<Matchup>,
    pub duel: DuelPlayback,

    /// The games won before this one.
    won: [u32; 2],
    person: Option<(usize, HumanInput)>,
    corners: [Corner; 2],
    has_failed: bool,
}

/// A person's side of a duel, at a tick.
struct Seat<'a> {
    duel: &'a mut DuelPlayback,
    side: usize,
    tick: u64,
}

impl Steered for Seat<'_> {
    fn rules(&self) -> &Rules {
        &self.duel.rules
    }

    fn position(&self) -> &Game {
        &self.duel.duel().games[self.side]
    }

    /// It locks in the next tick, since this one's events have happened, and a replay must have them in that order.
    fn commit(&mut self, choice: Move) {
        let Move::Place(placement) = choice else { return };
        self.duel.choose_at(self.side, placement, self.tick + 1).expect("a person's move is one on offer");
    }

    fn next_has_come(&mut self, _: f64) -> bool {
        self.duel.duel().turns[self.side] == Turn::Choosing && self.tick >= self.position().tally.ticks
    }
}

impl LiveMatch {
    pub fn new(matchup: Matchup) -> Result<Self> {
        let duel = matchup.playback()?;
        let side = matchup.sides.iter().position(Option::is_none);
        let person = side.map(|side| (side, HumanInput::new(&duel.rules, &duel.duel().games[side])));
        Ok(Self { matchup: Some(matchup), person, ..Self::of(duel) })
    }

    pub fn of(duel: DuelPlayback) -> Self {
        Self { matchup: None, duel, won: [0; 2], person: None, corners: Default::default(), has_failed: false }
    }

    pub fn next_game(&mut self) -> Result<()> {
        if let Some(matchup) = &self.matchup {
            let won = self.score();
            let next = Self::new(Matchup { seed: matchup.seed.child(u64::MAX), ..matchup.clone() })?;
            let mut corners = std::mem::take(&mut self.corners);
            corners.iter_mut().for_each(|corner| corner.choice = None);
            *self = Self { won, corners, ..next };
        }
        Ok(())
    }

    pub fn score(&self) -> [u32; 2] {
        [0, 1].map(|side| {
            self.won[side] + u32::from(self.duel.result_at(self.duel.tick) == Some(DuelResult::WonBy(side)))
        })
    }

    pub fn person_is_playing(&self) -> bool {
        self.person.is_some() && self.duel.duel().result().is_none()
    }

    pub fn steered_frames(&self) -> [Option<WellFrame<'_>>; 2] {
        [0, 1].map(|side| {
            let (_, person) = self.person.as_ref().filter(|(own, _)| *own == side && self.person_is_playing())?;
            person.frame_over(&self.duel.rules, &self.duel.duel().games[side], self.duel.frame(side, self.duel.tick))
        })
    }

    pub fn views(&self) -> Option<[&Diagram; 2]> {
        static NOTHING: Diagram = Diagram::Nothing;
        self.matchup.as_ref().map(|_| self.corners.each_ref().map(|corner| corner.view.answer().unwrap_or(&NOTHING)))
    }

    /// The last tick that can be shown.
    pub fn furthest(&self) -> f64 {
        let duel = self.duel.duel();
        let Some(matchup) = self.matchup.as_ref().filter(|_| duel.result().is_none() && !self.has_failed) else {
            return duel.now as f64 + LINGER;
        };
        let thinking = duel.choosing().filter(|&side| matchup.sides[side].is_some());
        let next = duel.next().filter(|_| self.person.is_none()).map(|(tick, _)| tick);
        thinking.map(|side| duel.games[side].tally.ticks).chain(next).min().map_or(f64::MAX, |tick| tick as f64)
    }

    pub fn seek(&mut self, tick: f64) {
        if !self.person_is_playing() {
            self.duel.tick = tick.clamp(0.0, self.furthest());
        }
    }

    pub fn step(&mut self, forwards: bool, piece: bool) {
        let frame = if forwards { self.duel.tick.floor() + 1.0 } else { self.duel.tick.ceil() - 1.0 };
        self.seek(self.duel.next_lock(self.duel.tick, forwards).filter(|_| piece).unwrap_or(frame));
    }

    /// `speed` is that of a duel with no person in it.
    pub fn advance(&mut self, tick: Tick, speed: f64) -> Result<()> {
        let speed = if self.person_is_playing() { 1.0 } else { speed };
        let ticks = tick.seconds * speed / self.duel.versus().seconds(1);
        self.duel.tick = (self.duel.tick + ticks).min(self.furthest()).max(self.duel.tick);
        self.fight().inspect_err(|_| self.has_failed = true)?;
        if let Some((side, person)) = self.person.as_mut().filter(|_| self.duel.duel().result().is_none()) {
            let seat = &mut Seat { tick: self.duel.tick as u64, duel: &mut self.duel, side: *side };
            person.update(seat, tick.controls, tick.seconds, tick.handling);
        }
        if ticks > 0.0 && self.person.is_none() && self.duel.result_at(self.duel.tick - LINGER).is_some() {
            self.next_game()?;
        }
        self.look_inside()
    }

    /// Takes in the programs' moves, lets happen what can, and asks for their next.
    fn fight(&mut self) -> Result<()> {
        let Some(matchup) = self.matchup.as_ref().filter(|_| !self.has_failed) else { return Ok(()) };
        let duel = &mut self.duel;
        for (side, corner) in self.corners.iter_mut().enumerate() {
            if let Some(choice) = Job::take(&mut corner.choice).filter(|_| duel.duel().result().is_none()) {
                duel.choose(side, choice?, matchup.handicaps[side]);
            }
        }
        let horizon = duel.tick + if self.person.is_some() { 0.0 } else { LEAD };
        // A program's move cannot lock before its piece has appeared.
        let is_safe = |duel: &DuelPlayback, tick: u64| {
            let mut thinking = duel.duel().choosing().filter(|&side| matchup.sides[side].is_some());
            tick as f64 <= horizon && thinking.all(|side| tick < duel.duel().games[side].tally.ticks)
        };
        while duel.duel().next().is_some_and(|(tick, _)| is_safe(duel, tick)) {
            duel.advance();
        }
        for side in duel.duel().choosing() {
            let corner = &mut self.corners[side];
            if let Some(named) = matchup.sides[side].as_ref().filter(|_| corner.choice.is_none()) {
                let player = named.saved.player.clone();
                let rules = duel.rules.clone();
                let game = duel.duel().games[side];
                corner.choice = Some(corner.queue.run(move |stop| {
                    let choice = player.thinker(&rules).choose(&game, stop);
                    player.fault().map(|()| choice)
                }));
            }
        }
        Ok(())
    }

    fn look_inside(&mut self) -> Result<()> {
        for (side, corner) in self.corners.iter_mut().enumerate() {
            corner.view.poll()?;
            let named = self.matchup.as_ref().and_then(|matchup| matchup.sides[side].as_ref());
            let made = self.duel.moves(side, self.duel.tick).last().filter(|_| !corner.view.is_busy());
            if let Some((named, made)) = named.zip(made) {
                let player = Arc::clone(&named.saved.player);
                let rules = self.duel.rules.clone();
                let game = made.game;
                let choice = Move::Place(made.placement);
                corner.view.ask((game.seed(), game.tally.pieces), move |_| Ok(player.view(&rules, &game, choice)));
            }
        }
        Ok(())
    }
}
