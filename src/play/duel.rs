//! A duel on view. It keeps all that has happened, so it can be shown as it was at any tick.

use std::{ops::Range, sync::Arc};

use super::{Event, EventKind, FRAMES_PER_SECOND, Playback, Timeline, WellFrame, frame::Motion};
use crate::{
    base::{Result, Seed, Stop, names},
    game::{
        Cap, Duel, DuelEvent, DuelReplay, DuelResult, Game, LockResult, Move, Paint, Placement, Rules, Spin, Streak,
        Turn, Versus,
    },
    learn::Games,
    player::Player,
};

/// One piece of one side.
#[derive(Clone)]
pub struct DuelMove {
    /// The game as the piece appeared.
    pub game: Game,
    pub placement: Placement,
    /// The tick at which it locks.
    pub locks: u64,
    /// Known once the duel has been played that far.
    pub outcome: Option<LockResult>,
    paint: Arc<Paint>,
    motion: Motion,
}

/// The duel just after an event.
#[derive(Clone)]
struct Keyframe {
    duel: Duel,
    paints: [Arc<Paint>; 2],
}

#[derive(Clone)]
pub struct DuelPlayback {
    pub rules: Rules,
    pub seed: Seed,
    pub names: [String; 2],
    /// The time on view, in the rules' ticks. The duel may have been played further.
    pub tick: f64,
    /// As far as it has been played.
    duel: Duel,
    keyframes: Vec<Keyframe>,
    moves: [Vec<DuelMove>; 2],
}

impl DuelPlayback {
    pub fn new(rules: Rules, seed: Seed, names: [String; 2]) -> Result<Self> {
        rules.duelling()?;
        let duel = Duel::new(&rules, seed);
        let keyframes = vec![Keyframe { duel, paints: duel.games.map(|game| Arc::new(Paint::of(&game.well))) }];
        Ok(Self { rules, seed, names, tick: 0.0, duel, keyframes, moves: Default::default() })
    }

    /// Played to its end, as training plays it. The players must have been checked against the rules.
    pub fn fought(mut self, players: [&dyn Player; 2], stop: &Stop) -> Result<Self> {
        let games = Games { rules: &self.rules.clone(), cap: Cap::NONE, seed: self.seed, stop };
        games.watched_duel(players, self.seed, |duel, event| self.record(*duel, event));
        stop.check().and(players[0].fault()).and(players[1].fault()).map(|()| self)
    }

    pub fn of_replay(replay: &DuelReplay) -> Result<Self> {
        let mut playback = Self::new(replay.rules.clone(), replay.seed, replay.names.clone())?;
        loop {
            replay.feed(&mut playback.duel)?;
            playback.record(playback.duel, None);
            if !playback.advance() {
                return Ok(playback);
            }
        }
    }

    pub fn replay(&self) -> DuelReplay {
        let sides = self.moves.each_ref().map(|moves| moves.iter().map(|it| (it.locks, it.placement)).collect());
        DuelReplay { rules: self.rules.clone(), seed: self.seed, names: self.names.clone(), sides }
    }

    /// One side's game by itself, with the garbage that it really got, standing at the move on view.
    pub fn side(&self, side: usize) -> Playback {
        let made = &self.moves[side];
        let mut end = self.duel.games[side];
        if let Some(under_way) = made.last().filter(|last| last.outcome.is_none()) {
            end.imagine(&self.rules, Move::Place(under_way.placement));
        }
        let moves = made.iter().map(|it| Move::Place(it.placement)).collect();
        let mut playback =
            Playback::of_positions(self.rules.clone(), moves, made.iter().map(|it| it.game).chain([end]).collect());
        playback.seek_piece(self.moves(side, self.tick).len().saturating_sub(1) as u64, None);
        playback
    }

    pub fn versus(&self) -> &Versus {
        self.rules.versus.as_ref().expect("it was checked at the start")
    }

    pub fn duel(&self) -> &Duel {
        &self.duel
    }

    /// The frames that so many ticks last.
    pub fn frames(&self, ticks: f64) -> f64 {
        ticks * self.versus().seconds(1) * FRAMES_PER_SECOND
    }

    /// A program's move. With none, it gives up.
    pub fn choose(&mut self, side: usize, choice: Option<Move>, handicap: u64) {
        match choice {
            Some(Move::Place(placement)) => self.duel.choose(&self.rules, side, placement, handicap),
            _ => self.duel.give_up(side),
        }
        self.record(self.duel, None);
    }

    /// A person's move, which locks at the given tick.
    pub fn choose_at(&mut self, side: usize, placement: Placement, locks: u64) -> Result<()> {
        self.duel.choose_at(&self.rules, side, placement, locks).map(|()| self.record(self.duel, None))
    }

    /// Lets the next event happen, if there is one.
    pub fn advance(&mut self) -> bool {
        let event = self.duel.advance(&self.rules);
        self.record(self.duel, event);
        event.is_some()
    }

    /// Takes in the duel after an event or, with none, after a side has chosen its move or given up.
    fn record(&mut self, duel: Duel, event: Option<(usize, DuelEvent)>) {
        self.duel = duel;
        let Keyframe { duel: before, mut paints } = self.at(f64::MAX).clone();
        match event {
            Some((side, DuelEvent::Locked(placement, outcome))) => {
                let well = &duel.games[side].well;
                Arc::make_mut(&mut paints[side]).follow(&self.rules, placement.pose, outcome.landing, well);
                let clearing = self.frames((outcome.cleared - duel.now) as f64);
                if let Some(made) = self.moves[side].last_mut() {
                    made.outcome = Some(outcome);
                    made.motion.landed = Some((placement.pose, outcome.landing));
                    made.motion.ends += clearing;
                }
            }
            Some((_, DuelEvent::Settled { raised: 0 })) => {}
            Some((side, DuelEvent::Settled { raised })) => {
                Arc::make_mut(&mut paints[side]).raise(raised, &duel.games[side].well)
            }
            None => (0..2).for_each(|side| self.record_move(side, &paints[side])),
        }
        if event.is_some() || duel.games != before.games {
            self.keyframes.push(Keyframe { duel, paints });
        }
    }

    fn record_move(&mut self, side: usize, paint: &Arc<Paint>) {
        let game = self.duel.games[side];
        let is_new = self.moves[side].len() as u64 == game.tally.pieces;
        if is_new && let Turn::Moving { placement, locks } = self.duel.turns[side] {
            let choice = Move::Place(placement);
            let route = game.route(&self.rules, choice);
            let frames = self.frames((locks - game.tally.ticks) as f64);
            let pace = (route.len() - 1) as f64 / frames.max(f64::EPSILON);
            let motion = Motion {
                choice,
                route,
                keys: Vec::new(),
                pace,
                target: placement.pose,
                landed: None,
                locks: frames,
                ends: frames,
            };
            self.moves[side].push(DuelMove { game, placement, locks, outcome: None, paint: paint.clone(), motion });
        }
    }

    fn at(&self, tick: f64) -> &Keyframe {
        &self.keyframes[self.keyframes.partition_point(|key| key.duel.now as f64 <= tick).max(1) - 1]
    }

    pub fn game_at(&self, side: usize, tick: f64) -> &Game {
        &self.at(tick).duel.games[side]
    }

    pub fn result_at(&self, tick: f64) -> Option<DuelResult> {
        self.duel.result().filter(|_| tick >= self.duel.now as f64)
    }

    /// A side's moves whose pieces have appeared by `tick`, oldest first.
    pub fn moves(&self, side: usize, tick: f64) -> &[DuelMove] {
        let all = &self.moves[side];
        &all[..all.partition_point(|made| made.game.tally.ticks as f64 <= tick)]
    }

    /// The nearest tick, later or earlier, at which a piece locks.
    pub fn next_lock(&self, tick: f64, forwards: bool) -> Option<f64> {
        let locks = self.moves.iter().flatten().map(|made| made.locks as f64);
        if forwards {
            locks.filter(|&locks| locks > tick).reduce(f64::min)
        } else {
            locks.filter(|&locks| locks < tick).reduce(f64::max).or(Some(0.0))
        }
    }

    pub fn frame(&self, side: usize, tick: f64) -> WellFrame<'_> {
        let settled = WellFrame::of(&self.at(tick).paints[side]);
        if let Some(result) = self.result_at(tick) {
            return settled.lost((result != DuelResult::WonBy(side)).then(|| self.frames(tick - self.duel.now as f64)));
        }
        let Some(DuelMove { game, paint, motion, .. }) = self.moves(side, tick).last() else { return settled };
        let age = self.frames(tick - game.tally.ticks as f64);
        match motion.landed.filter(|_| age >= motion.ends) {
            None => WellFrame::of(paint).moving(motion, age),
            Some((pose, landing)) => {
                let has_stayed = landing.lines == 0 && self.game_at(side, tick).tally.garbage == game.tally.garbage;
                settled.glowing(has_stayed.then_some(pose), age - motion.locks)
            }
        }
    }
}

impl Timeline for DuelPlayback {
    fn seek(&mut self, frame: f64, _: &Stop) -> Result<()> {
        self.tick = frame / self.frames(1.0);
        Ok(())
    }

    fn events(&mut self, frames: Range<f64>, stop: &Stop) -> Result<Vec<Event>> {
        let mut events = Vec::new();
        for (side, moves) in self.moves.iter().enumerate() {
            let locks = |made: &DuelMove| self.frames(made.locks as f64);
            let later = &moves[moves.partition_point(|made| locks(made) <= frames.start)..];
            for made in later.iter().take_while(|made| locks(made) <= frames.end) {
                events.extend(made.outcome.iter().flat_map(|it| Event::of_lock(locks(made), side, it.landing.lines)));
            }
        }
        if let Some(DuelResult::WonBy(winner)) = self.duel.result() {
            events.push(Event { frame: self.frames(self.duel.now as f64), game: 1 - winner, kind: EventKind::Loss });
        }
        self.seek(frames.end, stop).map(|()| Event::within(&frames, events))
    }
}

impl DuelMove {
    /// What players call its clear, in a line or two. Empty for a plain one, or none.
    pub fn announcement(&self) -> Vec<String> {
        let Some(LockResult { landing, attack, perfect, .. }) = self.outcome.filter(|it| it.landing.lines > 0) else {
            return Vec::new();
        };
        let size = ["single", "double", "triple", "four"][usize::from(landing.lines.min(4) - 1)];
        let name = match self.placement.spin {
            _ if perfect => "Perfect clear".into(),
            Spin::Full => format!("T-spin {size}"),
            Spin::Mini => format!("Mini T-spin {size}"),
            Spin::None if landing.lines >= 4 => "Four lines".into(),
            Spin::None => names::title(size),
        };
        let streak = self.game.streak;
        let again = streak.hard && Streak::is_hard(landing.lines, self.placement.spin) && !perfect;
        let extras =
            [again.then(|| "back-to-back".into()), (streak.combo > 0).then(|| format!("combo {}", streak.combo))];
        std::iter::once(name).chain(extras.into_iter().flatten()).filter(|_| attack > 0).collect()
    }
}
