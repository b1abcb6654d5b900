//! A duel on view. It keeps all that has happened, so it can be shown as it was at any tick.

use std::sync::Arc;

use super::WellFrame;
use crate::{
    base::{Result, Seed, Stop, names},
    game::{
        Duel, DuelEvent, DuelReplay, DuelResult, Game, LockResult, Move, Paint, Placement, Pose, Rules, Spin, Streak,
        Turn, Versus,
    },
    player::Player,
};

/// In ticks.
const GLOWING: f64 = 10.0;
const DYING: f64 = 36.0;

/// One piece of one side.
#[derive(Clone)]
pub struct DuelMove {
    /// As the piece appeared.
    pub game: Game,
    pub placement: Placement,
    pub locks: u64,
    /// Once it has locked.
    pub strike: Option<LockResult>,
    paint: Arc<Paint>,
    route: Vec<Pose>,
}

/// The duel just after an event.
#[derive(Clone)]
struct Aftermath {
    duel: Duel,
    paints: [Arc<Paint>; 2],
}

#[derive(Clone)]
pub struct Bout {
    pub rules: Rules,
    pub seed: Seed,
    pub names: [String; 2],
    /// As far as it has been played.
    duel: Duel,
    past: Vec<Aftermath>,
    sallies: [Vec<DuelMove>; 2],
}

impl Bout {
    pub fn new(rules: Rules, seed: Seed, names: [String; 2]) -> Result<Self> {
        rules.duelling()?;
        let duel = Duel::new(&rules, seed);
        let past = vec![Aftermath { duel, paints: duel.games.map(|game| Arc::new(Paint::of(&game.well))) }];
        Ok(Self { rules, seed, names, duel, past, sallies: Default::default() })
    }

    /// Played to its end. The players have been checked.
    pub fn fought(mut self, players: [&dyn Player; 2], stop: &Stop) -> Result<Self> {
        let rules = self.rules.clone();
        let mut thinkers = players.map(|player| player.thinker(&rules));
        while self.duel.result().is_none() {
            for side in self.duel.choosing() {
                let choice = thinkers[side].choose(&self.duel.games[side], stop);
                stop.check().and(players[side].fault())?;
                self.choose(side, choice, 0);
            }
            self.advance();
        }
        Ok(self)
    }

    pub fn of_replay(replay: &DuelReplay) -> Result<Self> {
        let mut bout = Self::new(replay.rules.clone(), replay.seed, replay.names.clone())?;
        loop {
            let choosing = bout.duel.choosing();
            replay.feed(&mut bout.duel)?;
            choosing.for_each(|side| bout.note_move(side));
            if !bout.advance() {
                return Ok(bout);
            }
        }
    }

    pub fn replay(&self) -> DuelReplay {
        let moves = |sallies: &Vec<DuelMove>| sallies.iter().map(|sally| (sally.locks, sally.placement)).collect();
        let sides = self.sallies.each_ref().map(moves);
        DuelReplay { rules: self.rules.clone(), seed: self.seed, names: self.names.clone(), sides }
    }

    pub fn versus(&self) -> &Versus {
        self.rules.versus.as_ref().expect("it was checked at the start")
    }

    pub fn duel(&self) -> &Duel {
        &self.duel
    }

    /// A program's move. With none, it gives up.
    pub fn choose(&mut self, side: usize, choice: Option<Move>, handicap: u64) {
        if let Some(Move::Place(placement)) = choice {
            self.duel.choose(&self.rules, side, placement, handicap);
            self.note_move(side);
        } else {
            self.duel.give_up(side);
            self.past.push(Aftermath { duel: self.duel, ..self.at(f64::MAX).clone() });
        }
    }

    pub fn choose_at(&mut self, side: usize, placement: Placement, locks: u64) -> Result<()> {
        self.duel.choose_at(&self.rules, side, placement, locks).map(|()| self.note_move(side))
    }

    fn note_move(&mut self, side: usize) {
        if let Turn::Moving { placement, locks } = self.duel.turns[side] {
            let game = self.duel.games[side];
            let route = game.route(&self.rules, Move::Place(placement));
            let paint = self.at(f64::MAX).paints[side].clone();
            self.sallies[side].push(DuelMove { game, placement, locks, strike: None, paint, route });
        }
    }

    /// Lets the next event happen, if there is one.
    pub fn advance(&mut self) -> bool {
        let Some((side, event)) = self.duel.advance(&self.rules) else { return false };
        let mut paints = self.at(f64::MAX).paints.clone();
        let well = &self.duel.games[side].well;
        match event {
            DuelEvent::Locked(placement, strike) => {
                Arc::make_mut(&mut paints[side]).follow(&self.rules, placement.pose, strike.landing, well);
                self.sallies[side].last_mut().into_iter().for_each(|sally| sally.strike = Some(strike));
            }
            DuelEvent::Settled { raised: 0 } => {}
            DuelEvent::Settled { raised } => Arc::make_mut(&mut paints[side]).raise(raised, well),
        }
        self.past.push(Aftermath { duel: self.duel, paints });
        true
    }

    fn at(&self, tick: f64) -> &Aftermath {
        &self.past[self.past.partition_point(|after| after.duel.now as f64 <= tick).max(1) - 1]
    }

    pub fn game_at(&self, side: usize, tick: f64) -> &Game {
        &self.at(tick).duel.games[side]
    }

    pub fn result_at(&self, tick: f64) -> Option<DuelResult> {
        self.duel.result().filter(|_| tick >= self.duel.now as f64)
    }

    /// Those whose pieces have appeared by then, oldest first.
    pub fn sallies(&self, side: usize, tick: f64) -> &[DuelMove] {
        let all = &self.sallies[side];
        &all[..all.partition_point(|sally| sally.game.tally.ticks as f64 <= tick)]
    }

    /// The nearest tick, later or earlier, at which a piece locks.
    pub fn next_lock(&self, tick: f64, forwards: bool) -> Option<f64> {
        let locks = self.sallies.as_slice().iter().flatten().map(|sally| sally.locks as f64);
        if forwards {
            locks.filter(|&locks| locks > tick).reduce(f64::min)
        } else {
            locks.filter(|&locks| locks < tick).reduce(f64::max).or(Some(0.0))
        }
    }

    pub fn frame(&self, side: usize, tick: f64) -> WellFrame<'_> {
        let under_way = |share: f64| Some(share as f32).filter(|share| (0.0..1.0).contains(share));
        let mut frame = WellFrame::of(&self.at(tick).paints[side]);
        if let Some(result) = self.result_at(tick) {
            frame.dying =
                under_way((tick - self.duel.now as f64) / DYING).filter(|_| result != DuelResult::WonBy(side));
            return frame;
        }
        let Some(sally) = self.sallies(side, tick).last() else { return frame };
        let pose = sally.placement.pose;
        let locks = sally.locks as f64;
        match sally.strike.filter(|_| tick >= locks) {
            None => {
                let appears = sally.game.tally.ticks as f64;
                let last = sally.route.len() - 1;
                let along = ((tick - appears) / (locks - appears).max(1.0)).min(1.0) * last as f64;
                let index = along as usize;
                frame.piece = Some((sally.route[index], sally.route[(index + 1).min(last)], along.fract() as f32));
                frame.ghost = Some(pose);
                frame.after_hold = sally.placement.hold && index > 0;
            }
            Some(strike) if tick < strike.cleared as f64 => {
                let share = (tick - locks) / (strike.cleared as f64 - locks);
                frame.paint = &sally.paint;
                frame.piece = Some((pose, pose, 0.0));
                frame.clearing = Some((strike.landing.rows_removed(pose), share as f32));
            }
            Some(strike) => {
                let has_stayed =
                    strike.landing.lines == 0 && self.game_at(side, tick).tally.garbage == sally.game.tally.garbage;
                frame.locked = has_stayed.then_some(pose).zip(under_way((tick - locks) / GLOWING));
            }
        }
        frame
    }
}

impl DuelMove {
    /// What players call its clear, in a line or two. Empty for a plain one, or none.
    pub fn announcement(&self) -> Vec<String> {
        let Some(LockResult { landing, attack, perfect, .. }) = self.strike.filter(|it| it.landing.lines > 0) else {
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
