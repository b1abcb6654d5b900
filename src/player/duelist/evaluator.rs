//! Values a duelist's moves: the rows that they send, less the time that they take, plus the network's value.

use fearless_simd::Level;

use super::{
    Duelist,
    inputs::{DuelInputs, Sight},
};
use crate::{
    dispatch,
    game::{Ending, Game, Move, Placement, Placements, Rules, Spin, Status, Versus},
    net::deep::Signals,
    player::{
        patterns::Sensed,
        search::{Child, Evaluator, NextPiece},
    },
};

/// What a move earns and leads to. `None` if it loses.
pub struct MoveOutcome {
    pub reward: f32,
    pub attack: u32,
    pub position: Option<DuelInputs>,
}

pub struct DuelEvaluator<'a> {
    player: &'a Duelist,
    rules: &'a Rules,
    versus: &'a Versus,
    sight: Sight,
    signals: Signals,
}

impl<'a> DuelEvaluator<'a> {
    pub fn new(player: &'a Duelist, rules: &'a Rules) -> Self {
        let versus = rules.versus.as_ref().expect("the player has been checked");
        Self { player, rules, versus, sight: player.sight(), signals: player.quantised().signals() }
    }

    #[inline(always)]
    pub fn after(&self, from: &DuelInputs, Placement { pose, hold, spin, .. }: Placement) -> MoveOutcome {
        let rules = self.rules;
        let mut position = *from;
        let lines = rules.land(&mut position.well, pose).lines;
        let (attack, clearing) = self.versus.clear(from.streak, lines, spin, position.well.top() == 0);
        position.streak.score(rules, lines, spin, &position.well);
        let used = 1 + u8::from(hold && position.held.replace(from.queue[0]).is_none());
        position.queue = (u64::from_le_bytes(from.queue) >> (8 * used)).to_le_bytes();
        position.known = from.known.saturating_sub(used);
        // Finding the real keys of a tuck would cost more than all the rest.
        let is_tucked = spin != Spin::None || !rules.is_drop(&from.well, pose);
        let soft_drop = if is_tucked { rules.spawn_pose(pose.piece).row.saturating_sub(pose.row) + 1 } else { 0 };
        let keys = rules.keys_to_drop(pose) + u64::from(soft_drop);
        let ticks = self.versus.ticks_to_lock(keys) + clearing + u64::from(self.versus.ticks.spawn);
        let bonus = if spin == Spin::Full { self.player.spin_bonus * f32::from(lines) } else { 0.0 };
        let reward = attack as f32 + bonus - self.player.tick_cost * ticks as f32;
        let is_locked_out = rules.ending == Ending::LockOut && pose.row >= rules.height && lines == 0;
        let is_lost = is_locked_out || self.is_blocked(&position);
        MoveOutcome { reward, attack, position: (!is_lost).then_some(position) }
    }

    #[inline(always)]
    fn is_blocked(&self, position: &DuelInputs) -> bool {
        let well = position.well;
        well.top() >= self.rules.height.into()
            && (well.top() > well.height() || Game::posed(self.rules, well, position.queue[0]).status == Status::Lost)
    }

    /// The value of a position in which the garbage has risen, so that none will before the next piece.
    pub fn settled_value(&mut self, position: &DuelInputs) -> f32 {
        let position = (!self.is_blocked(position)).then_some(position);
        dispatch!(Level::new(), simd => self.value_with(simd, position, &mut { Sensed::NOTHING })).iter().sum()
    }

    /// The value of each position from there on. `None` is a loss.
    pub fn value(&mut self, position: Option<&DuelInputs>) -> f32 {
        dispatch!(Level::new(), simd => self.value_with(simd, position, &mut { Sensed::NOTHING }))[0]
    }

    /// Its value, and how much of that is lost to the garbage that may rise before the next piece.
    #[inline(always)]
    fn value_with(
        &mut self,
        simd: impl fearless_simd::Simd,
        position: Option<&DuelInputs>,
        sensed: &mut Sensed,
    ) -> [f32; 2] {
        let Some(position) = position else { return [-self.player.loss_cost, 0.0] };
        position.sense(self.rules, self.sight, sensed);
        let outputs = self.player.quantised().values(simd, &sensed.counts, sensed.ones(), &mut self.signals);
        [Duelist::UNIT * outputs[0], Duelist::UNIT * outputs[1]]
    }
}

/// A line of play: where it ends, its discounted rewards, and the weight of what comes next.
#[derive(Clone, Copy)]
pub struct DuelLine {
    end: Option<DuelInputs>,
    earned: f32,
    value: f32,
    weight: f32,
}

impl Evaluator for DuelEvaluator<'_> {
    type State = DuelLine;

    fn root(&mut self, game: &Game) -> DuelLine {
        DuelLine { end: Some(DuelInputs::of(self.rules, game)), earned: 0.0, value: 0.0, weight: 1.0 }
    }

    fn expand(&mut self, line: &DuelLine, mut take: impl FnMut(Child)) {
        let Some(from) = line.end.as_ref().filter(|end| end.known > 0) else {
            return take(Child { choice: None, earned: line.earned, value: line.value });
        };
        let mut placements = Placements::new();
        self.rules.reach(&from.well, from.queue[0], false, &mut placements);
        let other = from.held.or((from.known > 1).then_some(from.queue[1])).filter(|_| self.rules.hold);
        if let Some(other) = other.filter(|&other| other != from.queue[0]) {
            self.rules.reach(&from.well, other, true, &mut placements);
        }
        if placements.is_empty() {
            let value = line.earned - line.weight * self.player.loss_cost;
            return take(Child { choice: None, earned: line.earned, value });
        }
        let mut sensed = Sensed::NOTHING;
        dispatch!(Level::new(), simd => for &placement in &placements {
            let outcome = self.after(from, placement);
            let [future, threat] = self.value_with(simd, outcome.position.as_ref(), &mut sensed);
            let earned = line.earned + line.weight * outcome.reward;
            let value = earned + line.weight * self.player.discount * future;
            // A line goes on as if no garbage rose, so it pays for that risk here.
            let earned = earned - line.weight * self.player.discount * threat;
            take(Child { choice: Some(Move::Place(placement)), earned, value });
        });
    }

    fn successors(&self, line: &DuelLine, child: &Child, successors: &mut Vec<(f32, Option<DuelLine>)>) {
        let end = match (&line.end, child.choice) {
            (Some(from), Some(Move::Place(placement))) => self.after(from, placement).position,
            _ => None,
        };
        let weight = line.weight * self.player.discount;
        successors.push((1.0, Some(DuelLine { end, earned: child.earned, value: child.value, weight })));
    }

    fn back_up(&self, value: f32, branches: &[NextPiece]) -> f32 {
        branches[0].value.unwrap_or(value)
    }

    fn is_transposition(one: &DuelLine, other: &DuelLine) -> bool {
        one.end.is_some() && one.end == other.end
    }
}
