//! A game on view. It can stand at any frame, and go either way from there.

mod animation;
mod feeding;
mod seeking;
mod sharing;
mod steering;

use std::{cell::OnceCell, sync::Arc, time::Instant};

use super::{Analysis, Forecast, analysis::Decision};
use crate::{
    base::{Error, Result, Seed},
    game::{Cap, Game, Move, Paint, Pose, Replay, Rules, Well},
    learn::{GameRecord, Judging},
    player::{Player, Rewards},
    require,
};

/// At normal speed.
pub const FRAMES_PER_SECOND: f64 = 60.0;
/// How long rows take to vanish.
const CLEARING_FRAMES: usize = 8;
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
}

/// The move under way.
#[derive(Clone)]
struct PlannedMove {
    choice: Move,
    route: Vec<Pose>,
    landed: Option<Pose>,
    rows_removed: u64,
}

impl PlannedMove {
    fn frames(&self) -> usize {
        self.route.len() + if self.rows_removed == 0 { 0 } else { CLEARING_FRAMES }
    }
}

#[derive(Clone)]
pub struct Playback {
    pub rules: Rules,
    /// With none, the game goes only as far as its known moves.
    player: Option<Arc<dyn Player>>,
    trial: Option<Judging>,
    /// The pieces in the whole game, once that is known.
    length: Option<u64>,
    /// The first moves of the game, so that going back asks nothing of the player.
    moves: Vec<Move>,
    /// The well before each move, for a game in which that does not follow from the moves.
    wells: Arc<[Well]>,
    /// The position every `stride` moves. The stride doubles whenever they grow too many.
    keyframes: Vec<Keyframe>,
    stride: u64,
    now: Keyframe,
    /// If there is one, the player is never asked here: its moves are worked out elsewhere.
    forecast: Option<Forecast>,
    /// Why they no longer come.
    failure: Option<Error>,
    turn: OnceCell<Option<PlannedMove>>,
    analysis: OnceCell<Analysis>,
    frame: f64,
    /// The frames that have passed since the game ended.
    over_for: f64,
    furthest: u64,
    overruled: bool,
}

impl Playback {
    pub fn new(rules: Rules, player: Option<Arc<dyn Player>>, game: Game) -> Self {
        let now = Keyframe { game, paint: Paint::of(&game.well), last: None, locked: None };
        Self {
            rules,
            player,
            trial: None,
            length: None,
            moves: Vec::new(),
            wells: Arc::default(),
            keyframes: vec![now.clone()],
            stride: 16,
            now,
            forecast: None,
            failure: None,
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
    pub fn of_record(rules: &Rules, player: Arc<dyn Player>, trial: Judging, record: GameRecord) -> Self {
        Self { length: Some(record.pieces), ..Self::fresh(rules, player, record.seed).judged_by(trial) }
    }

    pub fn of_replay(Replay { rules, seed, moves }: Replay) -> Self {
        let start = Game::new(&rules, seed);
        let mut end = start;
        for &choice in &moves {
            end.play(&rules, choice);
        }
        Self { moves, length: Some(end.tally.pieces), ..Self::new(rules, None, start) }
    }

    pub fn judged_by(self, trial: Judging) -> Self {
        Self { trial: Some(trial), ..self }
    }

    /// The same player on other pieces. A replay has no next game.
    pub fn next_game(&self) -> Option<Self> {
        Some(Self {
            trial: self.trial,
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
        self.trial.map_or(Cap::NONE, |trial| trial.cap)
    }

    pub fn rewards(&self) -> Option<Rewards> {
        self.trial.map(|trial| trial.fitness)
    }

    pub fn fitness(&self) -> Option<f64> {
        self.trial.map(|trial| trial.fitness.of(self.game()))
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

    /// Worked out here and now, if it has not been yet.
    pub fn analysis(&self) -> &Analysis {
        self.analysis.get_or_init(|| {
            let work = self.decision().and_then(|(_, choice)| self.analysis_work(choice, &[], None));
            work.map(|work| work()).unwrap_or_default()
        })
    }

    /// The analysis of the decision on view, to run on any thread. Its diagram is of the move `shown`, with what
    /// none of `parents` has marked. If `earlier` is of the same decision, the moves are not valued again.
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
        while let Some(frames) = self.turn().map(PlannedMove::frames) {
            if self.frame < frames as f64 {
                return;
            }
            let left = self.frame - frames as f64;
            self.make_move();
            self.frame = if passed(deadline) { 0.0 } else { left };
        }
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
            wells: self.wells.clone(),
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
            self.keyframes[0].game == Game::new(&self.rules, seed) && self.wells.is_empty(),
            "a game from a fumen or a painted position cannot be saved as a replay"
        );
        Ok(Replay { rules: self.rules.clone(), seed, moves: self.moves.clone() })
    }

    fn turn(&self) -> Option<&PlannedMove> {
        if self.is_waiting() {
            return None;
        }
        self.turn.get_or_init(|| Some(self.plan(self.choose()?))).as_ref()
    }

    fn plan(&self, choice: Move) -> PlannedMove {
        let landed = { *self.game() }.play(&self.rules, choice);
        let rows_removed = landed.map_or(0, |(pose, landing)| landing.rows_removed(pose));
        PlannedMove {
            choice,
            route: self.game().route(&self.rules, choice),
            landed: landed.map(|(pose, _)| pose),
            rows_removed,
        }
    }

    fn known_move(&self) -> Option<Move> {
        let made = self.game().tally.moves;
        self.moves.get(made as usize).copied().or_else(|| self.forecast.as_ref()?.get(made))
    }

    fn choose(&self) -> Option<Move> {
        let game = Some(self.game()).filter(|game| !self.cap().ends(game))?;
        let player = self.player.as_ref().filter(|_| self.forecast.is_none());
        self.known_move().or_else(|| Some(player?.choose(&self.rules, game)).filter(|_| self.fault().is_ok()))
    }

    /// Returns false if the game is over, or must wait.
    fn make_move(&mut self) -> bool {
        let Some(choice) = self.turn.get().map_or_else(|| self.choose(), |turn| Some(turn.as_ref()?.choice)) else {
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
        let Keyframe { game, paint, last, locked } = &mut self.now;
        let garbage = game.tally.garbage;
        *locked = None;
        *last = Some((*game, choice));
        if let Some((pose, landing)) = game.play(&self.rules, choice) {
            paint.follow(&self.rules, pose, landing, &game.well);
            *locked = (landing.rows_removed(pose) == 0 && game.tally.garbage == garbage).then_some(pose);
        }
        if let Some(well) = self.wells.get(game.tally.moves as usize).filter(|well| well.rows() != game.well.rows()) {
            game.replace_well(&self.rules, *well);
            *paint = Paint::of(well);
            *locked = None;
        }
        let tally = game.tally;
        self.furthest = self.furthest.max(tally.pieces);
        if self.cap().ends(self.game()) {
            self.length = Some(tally.pieces);
        }
        if tally.moves == self.keyframes.len() as u64 * self.stride {
            self.keyframes.push(self.now.clone());
            if self.keyframes.len() > MOST_KEYFRAMES {
                self.stride *= 2;
                self.keyframes.retain(|keyframe| keyframe.game.tally.moves.is_multiple_of(self.stride));
            }
        }
        self.forget_turn();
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
