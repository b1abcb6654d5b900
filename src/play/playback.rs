//! A game on view. It can stand at any frame, and go either way from there.

mod animation;
mod clock;
mod feeding;
mod seeking;
mod sharing;
mod steering;

use std::{
    cell::{Cell, OnceCell},
    sync::Arc,
    time::Instant,
};

use super::{Analysis, Forecast, analysis::Decision, frame::Motion};
use crate::{
    base::{Error, Result, Seed, Stop},
    game::{Cap, Game, Move, Paint, Pose, Replay, Rules, Status},
    learn::{GameRecord, Judging},
    player::{Player, Rewards},
    require,
};

const MOST_KEYFRAMES: usize = 256;

/// The game between two moves.
#[derive(Clone)]
struct Keyframe {
    game: Game,
    paint: Paint,
    /// The game before the last move, and that move: what there is to explain once it is over.
    last: Option<(Game, Move)>,
    /// Where the last move locked a piece, if that has stayed in place.
    locked: Option<Pose>,
    /// Timing a move takes its route, which a seek by pieces saves. The clock is then unknown until it is needed.
    clock: Option<Clock>,
}

/// The frames at which the piece in play appeared, and at which its next move begins.
#[derive(Clone, Copy, Default)]
struct Clock {
    piece: f64,
    next_move: f64,
}

#[derive(Clone)]
pub struct Playback {
    pub rules: Rules,
    /// With none, the game goes only as far as its known moves.
    player: Option<Arc<dyn Player>>,
    judging: Option<Judging>,
    /// The pieces in the whole game, once that is known.
    length: Option<u64>,
    /// The first moves of the game, so that going back asks nothing of the player.
    moves: Vec<Move>,
    /// The game before each move, where that does not follow from the moves: in a fumen, or on one side of a duel.
    positions: Arc<[Game]>,
    /// The position every `stride` moves. The stride doubles whenever they grow too many.
    keyframes: Vec<Keyframe>,
    stride: u64,
    now: Keyframe,
    /// If there is one, the player is never asked here: its moves are worked out elsewhere.
    forecast: Option<Forecast>,
    /// The error that stopped the player.
    failure: Option<Error>,
    /// The number of moves after which the player gave the game up, which loses it.
    gave_up: Cell<Option<u64>>,
    /// The move under way, once it has been asked for.
    turn: OnceCell<Option<Motion>>,
    analysis: OnceCell<Analysis>,
    /// How far the move under way has come.
    frame: f64,
    /// The frames that have passed since the game ended.
    over_for: f64,
    furthest: u64,
    overruled: bool,
}

impl Playback {
    pub fn new(rules: Rules, player: Option<Arc<dyn Player>>, game: Game) -> Self {
        let now =
            Keyframe { game, paint: Paint::of(&game.well), last: None, locked: None, clock: Some(Clock::default()) };
        Self {
            rules,
            player,
            judging: None,
            length: None,
            moves: Vec::new(),
            positions: Arc::default(),
            keyframes: vec![now.clone()],
            stride: 16,
            now,
            forecast: None,
            failure: None,
            gave_up: Cell::new(None),
            turn: OnceCell::new(),
            analysis: OnceCell::new(),
            frame: 0.0,
            over_for: 0.0,
            furthest: 0,
            overruled: false,
        }
    }

    /// A new game that goes on until it is lost.
    pub fn fresh(rules: &Rules, player: Arc<dyn Player>, seed: Seed) -> Self {
        Self::new(rules.clone(), Some(player), Game::new(rules, seed))
    }

    /// A game as training played it.
    pub fn of_record(rules: &Rules, player: Arc<dyn Player>, judging: Judging, record: GameRecord) -> Self {
        Self { length: Some(record.pieces), ..Self::fresh(rules, player, record.seed).judged_by(judging) }
    }

    pub fn of_replay(Replay { rules, seed, moves }: Replay) -> Self {
        let start = Game::new(&rules, seed);
        let mut end = start;
        for &choice in &moves {
            end.play(&rules, choice);
        }
        Self { moves, length: Some(end.tally.pieces), ..Self::new(rules, None, start) }
    }

    /// There is a position before each move, and one after the last.
    pub(super) fn of_positions(rules: Rules, moves: Vec<Move>, positions: Vec<Game>) -> Self {
        let (start, length) = (positions[0], Some(moves.len() as u64));
        Self { moves, length, positions: positions.into(), ..Self::new(rules, None, start) }
    }

    pub fn judged_by(self, judging: Judging) -> Self {
        Self { judging: Some(judging), ..self }
    }

    /// The same player on other pieces. A replay has no next game.
    pub fn next_game(&self) -> Option<Self> {
        Some(Self {
            judging: self.judging,
            ..Self::fresh(&self.rules, self.player.clone()?, self.game().seed().child(u64::MAX))
        })
    }

    pub fn game(&self) -> &Game {
        &self.now.game
    }

    pub fn player(&self) -> Option<&Arc<dyn Player>> {
        self.player.as_ref()
    }

    pub fn fault(&self) -> Result<()> {
        self.failure.clone().map_or(Ok(()), Err).and(self.player.as_ref().map_or(Ok(()), |player| player.fault()))
    }

    pub fn cap(&self) -> Cap {
        self.judging.map_or(Cap::NONE, |judging| judging.cap)
    }

    pub fn rewards(&self) -> Option<Rewards> {
        self.judging.map(|judging| judging.fitness)
    }

    pub fn fitness(&self) -> Option<f64> {
        self.judging.map(|judging| judging.fitness.of(self.game()))
    }

    /// The pieces in the whole game, if that is known yet.
    pub fn length(&self) -> Option<u64> {
        self.length
    }

    /// The most pieces that the game has been seen to have.
    pub fn furthest(&self) -> u64 {
        self.length.unwrap_or(self.furthest)
    }

    pub fn is_over(&self) -> bool {
        self.turn().is_none() && !self.is_waiting()
    }

    /// The move under way, or the last one if the game is over, and the game in which it was chosen.
    pub fn decision(&self) -> Option<(&Game, Move)> {
        let last = || self.now.last.as_ref().map(|(game, choice)| (game, *choice));
        self.turn().map(|turn| (self.game(), turn.choice)).or_else(|| last().filter(|_| !self.is_waiting()))
    }

    /// The analysis of the move under way. The first call works it out on this thread.
    pub fn analysis(&self) -> &Analysis {
        self.analysis.get_or_init(|| {
            let work = self.decision().and_then(|(_, choice)| self.analysis_work(choice, &[], None));
            work.map(|work| work()).unwrap_or_default()
        })
    }

    /// The analysis of the decision on view, to run on any thread. Its diagram is of the move `shown`, and marks
    /// the weights that no parent has. If `earlier` is of the same decision, the moves are not valued again.
    pub fn analysis_work(
        &self,
        shown: Move,
        parents: &[Arc<dyn Player>],
        earlier: Option<Arc<Analysis>>,
    ) -> Option<impl FnOnce() -> Analysis + Send + use<>> {
        let (&game, made) = self.decision()?;
        let first = game.tally.moves.saturating_sub(Decision::MOST_RECENT);
        let start = self.keyframes[self.keyframes.partition_point(|key| key.game.tally.moves <= first).max(1) - 1].game;
        let since = self.moves.get(start.tally.moves as usize..game.tally.moves as usize).unwrap_or_default().to_vec();
        let decision = Decision { rules: self.rules.clone(), player: self.player.clone()?, game, made, start, since };
        let parents = parents.to_vec();
        Some(move || decision.analyse(shown, &parents, earlier.as_deref()))
    }

    /// Plays on by this many frames. What is left at the deadline is skipped, and so is
    /// what is left when it must wait for a move.
    pub fn advance(&mut self, frames: f64, deadline: Option<Instant>) {
        self.frame += frames;
        while let Some(frames) = self.turn().map(|turn| turn.ends) {
            if self.frame < frames {
                return;
            }
            let left = self.frame - frames;
            self.finish_turn();
            self.frame = if passed(deadline) { 0.0 } else { left };
        }
        self.finish_turn();
        self.over_for += std::mem::take(&mut self.frame);
    }

    /// Plays games on side by side. One that has placed its piece waits for the others, or a high
    /// stack, with less far to fall, would draw ahead.
    pub fn advance_abreast(games: &mut [&mut Self], mut frames: f64, deadline: Option<Instant>) {
        games.iter_mut().filter(|game| game.is_over()).for_each(|game| game.over_for += frames);
        while frames > 0.0 {
            let Some(rear) = games.iter().filter(|game| !game.is_over()).map(|game| game.game().tally.pieces).min()
            else {
                return;
            };
            games
                .iter_mut()
                .filter(|game| game.game().tally.pieces == rear)
                .for_each(|game| game.advance(frames.min(1.0), None));
            frames = if passed(deadline) { 0.0 } else { frames - 1.0 };
        }
    }

    /// The game from its start, as far as it has been seen, with no player.
    pub fn recording(&self) -> Self {
        let start = Self::new(self.rules.clone(), None, self.keyframes[0].game);
        Self {
            moves: self.moves.clone(),
            positions: self.positions.clone(),
            gave_up: self.gave_up.clone(),
            length: Some(self.furthest()).filter(|&end| end == self.furthest),
            ..start
        }
    }

    /// How many of its moves have been seen.
    pub fn known_moves(&self) -> usize {
        self.moves.len()
    }

    /// The game as far as it has been seen.
    pub fn replay(&self) -> Result<Replay> {
        require!(self.moves.len() < Replay::MAX_MOVES, "a replay holds fewer than {} moves", Replay::MAX_MOVES);
        let seed = self.game().seed();
        require!(
            self.keyframes[0].game == Game::new(&self.rules, seed) && self.positions.is_empty(),
            "a game from a fumen, a duel or a painted position cannot be saved as a replay"
        );
        Ok(Replay { rules: self.rules.clone(), seed, moves: self.moves.clone() })
    }

    fn turn(&self) -> Option<&Motion> {
        if self.is_waiting() {
            return None;
        }
        self.turn.get_or_init(|| Some(self.plan(self.choose(&Stop::default())?))).as_ref()
    }

    fn plan(&self, choice: Move) -> Motion {
        Motion::plan(&self.rules, self.game(), choice)
    }

    fn known_move(&self) -> Option<Move> {
        let made = self.game().tally.moves;
        self.moves.get(made as usize).copied().or_else(|| self.forecast.as_ref()?.get(made))
    }

    fn has_given_up(&self) -> bool {
        self.gave_up.get() == Some(self.game().tally.moves)
    }

    /// `None` if the game is over or must wait, or if the player gives up, fails or is stopped.
    fn choose(&self, stop: &Stop) -> Option<Move> {
        let game = Some(self.game()).filter(|game| !self.cap().ends(game) && !self.has_given_up())?;
        self.known_move().or_else(|| {
            let player = self.player.as_ref().filter(|_| self.forecast.is_none())?;
            let choice = player.thinker(&self.rules).choose(game, stop);
            self.fault().ok()?;
            if choice.is_none() && !stop.requested() {
                self.gave_up.set(Some(game.tally.moves));
            }
            choice
        })
    }

    /// Completes the move under way, or takes the loss of a player that has given up.
    fn finish_turn(&mut self) {
        self.make_move(&Stop::default());
    }

    /// Returns false if there is no move to make, for any of the reasons of [`Self::choose`].
    fn make_move(&mut self, stop: &Stop) -> bool {
        let Some(choice) = self.turn.get().map_or_else(|| self.choose(stop), |turn| Some(turn.as_ref()?.choice)) else {
            if self.has_given_up() {
                self.now.game.status = Status::Lost;
                self.length = Some(self.game().tally.pieces);
            }
            return false;
        };
        if self.moves.len() as u64 == self.game().tally.moves && self.moves.len() < Replay::MAX_MOVES {
            self.moves.push(choice);
        }
        let made = self.game().tally.moves;
        self.play(choice);
        // A person has made another move than the player would have.
        if let Some(forecast) = &mut self.forecast
            && forecast.reaches(made)
            && forecast.get(made) != Some(choice)
        {
            *forecast = Forecast::empty(self.now.game);
        }
        true
    }

    fn play(&mut self, choice: Move) {
        let Keyframe { game, paint, last, locked, clock } = &mut self.now;
        let garbage = game.tally.garbage;
        *locked = None;
        *last = Some((*game, choice));
        let given = self.positions.get(game.tally.moves as usize + 1);
        let landed = if given.is_some() { game.imagine(&self.rules, choice) } else { game.play(&self.rules, choice) };
        *clock = clock.zip(self.turn.take().flatten()).map(|(clock, motion)| {
            let next_move = clock.next_move + motion.ends;
            Clock { piece: if landed.is_some() { next_move } else { clock.piece }, next_move }
        });
        if let Some((pose, landing)) = landed {
            paint.follow(&self.rules, pose, landing, &game.well);
            *locked = (landing.rows_removed(pose) == 0 && game.tally.garbage == garbage).then_some(pose);
        }
        if let Some(given) = given {
            if given.well.rows() != game.well.rows() {
                match given.tally.garbage - game.tally.garbage {
                    0 => *paint = Paint::of(&given.well),
                    rows => paint.raise(rows as u8, &given.well),
                }
                *locked = None;
            }
            *game = *given;
        }
        let tally = game.tally;
        self.furthest = self.furthest.max(tally.pieces);
        if self.cap().ends(self.game()) {
            self.length = Some(tally.pieces);
        }
        if tally.moves.is_multiple_of(self.stride) {
            self.keep_keyframe((tally.moves / self.stride) as usize);
        }
        self.forget_turn();
    }

    fn keep_keyframe(&mut self, index: usize) {
        if let Some(known) = self.keyframes.get_mut(index) {
            known.clock = known.clock.or(self.now.clock);
        } else if index == self.keyframes.len() {
            self.keyframes.push(self.now.clone());
        }
        if self.keyframes.len() > MOST_KEYFRAMES {
            self.stride *= 2;
            self.keyframes.retain(|keyframe| keyframe.game.tally.moves.is_multiple_of(self.stride));
        }
    }

    fn forget_turn(&mut self) {
        self.turn.take();
        self.analysis.take();
        self.over_for = 0.0;
    }
}

fn passed(deadline: Option<Instant>) -> bool {
    deadline.is_some_and(|deadline| Instant::now() >= deadline)
}
