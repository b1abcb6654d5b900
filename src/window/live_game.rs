//! A game in the window. Its player thinks on other threads, so a slow one slows only its own game.

use std::{
    sync::{Arc, LazyLock},
    time::{Duration, Instant},
};

use super::jobs::{Job, JobQueue, Latest};
use crate::{
    base::Result,
    game::{Game, Move, Status},
    play::{Actor, Analysis, Control, Forecast, Handling, HumanInput, Playback, Review, WellFrame},
    player::Player,
    scene::stage::Stage,
};

/// Moves that are worked out before they are needed, at the least and on the way to a far piece.
const LEAD: usize = 2;
const SEEKING_LEAD: usize = 200_000;
/// Up to this many frames a tick, the eye can follow a move. It then waits for an analysis that is late.
const FOLLOWABLE: f64 = 10.0;
const LATE: Duration = Duration::from_millis(60);

/// What passes in one frame of the window.
#[derive(Clone, Copy)]
pub struct Tick<'a> {
    pub seconds: f64,
    /// The game's own frames, at the chosen speed.
    pub frames: f64,
    pub handling: Handling,
    pub controls: &'a [Control],
    pub deadline: Instant,
}

pub struct LiveGame {
    pub actor: Actor,
    /// With none, the player has the controls.
    pub person: Option<HumanInput>,
    /// The piece that it is on its way to.
    pub seeking: Option<u64>,
    /// The move under the pointer, which is analysed in place of the one made.
    pub pointed: Option<Move>,
    /// Seconds since the game ended.
    pub over_for: f64,
    /// Whether Play starts it again once it has ended.
    pub rewinds: bool,
    queue: JobQueue,
    forecast: Option<Job<Forecast>>,
    /// By game, move and number of parents.
    analysis: Latest<(Game, Move, usize), Arc<Analysis>>,
    analysis_due: Instant,
    /// By the moves that are known.
    review: Latest<usize, Review>,
}

impl LiveGame {
    pub fn new(actor: Actor) -> Self {
        Self::on_queue(actor, JobQueue::default())
    }

    /// For many games that take turns on one thread.
    pub fn on_queue(actor: Actor, queue: JobQueue) -> Self {
        Self {
            actor: Actor { playback: actor.playback.fed_by_forecasts(), ..actor },
            person: None,
            seeking: None,
            pointed: None,
            over_for: 0.0,
            rewinds: false,
            queue,
            forecast: None,
            analysis: Latest::default(),
            analysis_due: Instant::now(),
            review: Latest::default(),
        }
    }

    /// The playback's player gives hints, and takes over when asked.
    pub fn for_person(playback: Playback) -> Self {
        let mut game = Self::new(Actor::new("You", playback));
        game.swap_control();
        game
    }

    pub fn playback(&self) -> &Playback {
        &self.actor.playback
    }

    /// Goes to another position of the same player and rules. The last analysis stays until the next.
    pub fn jump(&mut self, playback: Playback) {
        self.actor.playback = playback.fed_by_forecasts();
        self.forecast = None;
        self.pointed = None;
        self.review = Latest::default();
    }

    /// The last analysis stays until the new player's comes.
    pub fn hand_to(&mut self, player: Arc<dyn Player>) {
        self.actor.playback.hand_to(player);
        self.forecast = None;
        self.analysis.forget();
        self.review = Latest::default();
    }

    pub fn swap_control(&mut self) {
        self.person = self.person.is_none().then(|| HumanInput::take_over(&mut self.actor.playback));
        self.seeking = None;
        self.review = Latest::default();
    }

    pub fn person_is_playing(&self) -> bool {
        self.person.is_some() && self.playback().game().status == Status::Playing
    }

    /// Takes in the moves that have been worked out, and asks for enough to play `frames` more.
    /// Returns the player's failure, once.
    pub fn think(&mut self, frames: f64) -> Result<()> {
        let playback = &mut self.actor.playback;
        if let Some(forecast) = Job::take(&mut self.forecast) {
            playback.feed(forecast)?;
        }
        let lead = if self.seeking.is_some() { SEEKING_LEAD } else { LEAD.max(2 * frames as usize) };
        if self.forecast.is_none() {
            self.forecast = playback.forecast_work(lead).map(|work| self.queue.run(work));
        }
        Ok(())
    }

    /// Keeps the analysis up with the move on view. It lights what none of `parents` has.
    pub fn analyse(&mut self, parents: &[Arc<dyn Player>]) -> Result<()> {
        self.analysis.poll()?;
        // In a fast game, cancelling for each newer move would leave nothing to show.
        if !self.analysis.is_busy()
            && let Some((&game, made)) = self.playback().decision()
        {
            let shown = self.pointed.filter(|_| self.analysis().game == Some(game)).unwrap_or(made);
            let question = (game, shown, parents.len());
            let earlier = self.analysis.asked().and(self.analysis.answer()).cloned();
            if self.analysis.is_new(&question)
                && let Some(work) = self.playback().analysis_work(shown, parents, earlier)
            {
                self.analysis.ask(question, move |_| Ok(Arc::new(work())));
                self.analysis_due = Instant::now() + LATE;
            }
        }
        Ok(())
    }

    /// Has a strong player look over the moves that have been seen, about once a second while they go on.
    pub fn review(&mut self, is_playing: bool) {
        // No built-in player may suit these rules, and the game is no worse for that.
        let _ = self.review.poll();
        let known = self.playback().known_moves();
        let earlier = self.review.answer();
        let is_whole = earlier.is_some_and(|review| review.pieces >= Review::MOST_PIECES);
        let has_failed = earlier.is_none() && self.review.asked().is_some();
        if known > 0 && !is_whole && !has_failed && self.review.is_new(&known) && self.review.has_rested(is_playing) {
            let earlier = earlier.cloned();
            let recording = self.playback().recording();
            self.review.ask(known, move |stop| Review::of(recording, earlier, stop));
        }
    }

    pub fn blunders(&self) -> Option<&Review> {
        self.review.answer()
    }

    pub fn advance(&mut self, tick: Tick) {
        let playback = &mut self.actor.playback;
        let late = self.analysis.is_busy() && Instant::now() > self.analysis_due;
        match (&mut self.person, self.seeking) {
            (Some(person), _) => person.update(playback, tick.controls, tick.seconds, tick.handling),
            (None, Some(piece)) => self.seeking = (!playback.seek_piece(piece, Some(tick.deadline))).then_some(piece),
            (None, None) if late && tick.frames <= FOLLOWABLE => {}
            (None, None) => playback.advance(tick.frames, Some(tick.deadline)),
        }
        self.over_for = if playback.is_over() { self.over_for + tick.seconds } else { 0.0 };
    }

    /// One frame or one piece, either way.
    pub fn step(&mut self, forwards: bool, piece: bool) {
        let playback = &mut self.actor.playback;
        let next = self.seeking.take().unwrap_or(playback.game().tally.pieces) + 1;
        match (forwards, piece) {
            (true, true) => self.seeking = Some(next),
            (true, false) => playback.next_frame(),
            (false, true) => playback.previous_piece(),
            (false, false) => playback.previous_frame(),
        }
    }

    /// What is to be seen while a person steers.
    pub fn steered_frame(&self) -> Option<WellFrame<'_>> {
        self.person.as_ref()?.frame(self.playback())
    }

    pub fn analysis(&self) -> &Analysis {
        static NOTHING_YET: LazyLock<Analysis> = LazyLock::new(Analysis::default);
        self.analysis.answer().map_or(&NOTHING_YET, |analysis| analysis)
    }

    pub fn stage(&self) -> Stage<'_> {
        Stage { frame: self.steered_frame(), analysis: Some(self.analysis()), ..Stage::of(self.playback()) }
    }
}
