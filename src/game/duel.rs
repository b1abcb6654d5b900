//! Two games on one clock.

use super::{Game, LockResult, Placement, Rules, Status, Versus};
use crate::{
    base::{Error, Result, Seed},
    require,
};

/// What one side is doing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Turn {
    /// Its piece appears at the tick on its game's clock, and it has not said where that goes.
    Choosing,
    Moving {
        placement: Placement,
        locks: u64,
    },
    Clearing {
        until: u64,
    },
    /// It lost, or its game ran out, at this tick.
    Out {
        since: u64,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DuelEvent {
    Locked(Placement, LockResult),
    /// Its lines have cleared, and so many rows rose.
    Settled {
        raised: u8,
    },
}

/// How a duel ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DuelResult {
    WonBy(usize),
    Draw,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Duel {
    pub games: [Game; 2],
    pub turns: [Turn; 2],
    /// Whether each side has given up.
    pub forfeited: [bool; 2],
    /// The tick of the last event.
    pub now: u64,
}

impl Rules {
    /// The part of the rules that a duel needs.
    pub(crate) fn duelling(&self) -> Result<&Versus> {
        let missing = || Error::Input(format!("the rules `{}` have no attacks; a duel needs `versus`", self.name));
        self.versus.as_ref().ok_or_else(missing)
    }
}

impl Duel {
    /// A duel is drawn when a side has placed this many pieces. The rising floor should end it long before.
    pub const MOST_PIECES: u64 = 50_000;

    /// The rules have passed [`Rules::duelling`]. Each side has its own pieces and holes.
    pub fn new(rules: &Rules, seed: Seed) -> Self {
        let games = [0, 1].map(|side| Game::new(rules, seed.child(side)));
        let turn = |game: Game| if game.status == Status::Playing { Turn::Choosing } else { Turn::Out { since: 0 } };
        Self { games, turns: games.map(turn), forfeited: [false; 2], now: 0 }
    }

    /// The pieces that both sides have placed.
    pub fn pieces(&self) -> u64 {
        self.games.iter().map(|game| game.tally.pieces).sum()
    }

    /// The first side's points, summed over `duels`.
    pub fn points(duels: &[Self]) -> f64 {
        duels.iter().filter_map(Self::result).map(|result| result.points(0)).sum()
    }

    fn versus(rules: &Rules) -> &Versus {
        rules.versus.as_ref().expect("a duel has rules for two")
    }

    /// A side that has yet to choose, unless the duel is over.
    pub fn choosing(&self) -> impl Iterator<Item = usize> + use<> {
        let turns = self.turns;
        let on = self.result().is_none();
        (0..2).filter(move |&side| on && turns[side] == Turn::Choosing)
    }

    /// Starts a program's move, which takes `handicap` ticks more than its keys do.
    pub fn choose(&mut self, rules: &Rules, side: usize, placement: Placement, handicap: u64) {
        let locks = self.games[side].lock_tick(rules, Self::versus(rules), placement) + handicap;
        self.turns[side] = Turn::Moving { placement, locks };
    }

    /// Starts a move that locks at a given tick, as a person's or a replay's does.
    pub fn choose_at(&mut self, rules: &Rules, side: usize, placement: Placement, locks: u64) -> Result<()> {
        let game = &self.games[side];
        require!(game.allows(rules, super::Move::Place(placement)), "it is not allowed at that point");
        require!((game.tally.ticks.max(self.now)..1 << 31).contains(&locks), "it cannot lock at tick {locks}");
        self.turns[side] = Turn::Moving { placement, locks };
        Ok(())
    }

    pub fn give_up(&mut self, side: usize) {
        self.forfeited[side] = true;
        self.games[side].status = Status::Lost;
        self.turns[side] = Turn::Out { since: self.now };
    }

    /// The tick and the side of the next event. At one tick, attacks come before garbage rises.
    pub fn next(&self) -> Option<(u64, usize)> {
        let event = |side: usize| match self.turns[side] {
            Turn::Moving { locks, .. } => Some((locks, false, side)),
            Turn::Clearing { until } => Some((until, true, side)),
            Turn::Choosing | Turn::Out { .. } => None,
        };
        let is_over = self.turns.iter().any(|turn| matches!(turn, Turn::Out { .. }));
        // The other side may still go out in the same tick.
        let in_time = |&(tick, ..): &(u64, bool, usize)| !is_over || tick == self.now;
        (0..2).filter_map(event).min().filter(in_time).map(|(tick, _, side)| (tick, side))
    }

    /// Lets the next event happen, and says to which side.
    pub fn advance(&mut self, rules: &Rules) -> Option<(usize, DuelEvent)> {
        let versus = Self::versus(rules);
        let (now, side) = self.next()?;
        self.now = now;
        let game = &mut self.games[side];
        let Turn::Moving { placement, .. } = self.turns[side] else {
            let raised = game.take_garbage(rules, versus, now);
            let goes_on = game.status == Status::Playing && game.tally.pieces < Self::MOST_PIECES;
            self.turns[side] = if goes_on { Turn::Choosing } else { Turn::Out { since: now } };
            return Some((side, DuelEvent::Settled { raised }));
        };
        let locked = game.lock_in_duel(rules, versus, placement, now);
        if locked.sent > 0 {
            self.games[1 - side].incoming.add(versus, now + u64::from(versus.ticks.garbage), locked.sent);
        }
        self.turns[side] = Turn::Clearing { until: locked.cleared };
        Some((side, DuelEvent::Locked(placement, locked)))
    }

    pub fn result(&self) -> Option<DuelResult> {
        let is_out = |side: usize| matches!(self.turns[side], Turn::Out { .. });
        let lost = |side: usize| is_out(side) && self.games[side].status == Status::Lost;
        ((is_out(0) || is_out(1)) && self.next().is_none()).then(|| match (lost(0), lost(1)) {
            (true, false) => DuelResult::WonBy(1),
            (false, true) => DuelResult::WonBy(0),
            _ => DuelResult::Draw,
        })
    }
}

impl DuelResult {
    /// 1 for a win, and a half for a draw.
    pub fn points(self, side: usize) -> f64 {
        match self {
            Self::WonBy(winner) => f64::from(winner == side),
            Self::Draw => 0.5,
        }
    }
}
