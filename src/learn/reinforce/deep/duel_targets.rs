//! What the positions of a duel should be worth.
//!
//! Whether garbage rises after a piece is luck, and near the top it decides the game. So each target is corrected
//! from the garbage that did rise to the mean over all that might have, which takes away most of its noise.

use crate::{
    base::Seed,
    game::{Rules, Well},
    player::duelist::{DuelEvaluator, DuelInputs, Duelist, MoveOutcome},
};

/// More rows than this seldom rise at once, and count as this many.
const MOST_ROWS: usize = 12;

/// One move of a side.
pub struct Turn {
    /// What the search made of the best move.
    pub best: f32,
    /// Whether another move was made.
    pub strayed: bool,
    pub outcome: MoveOutcome,
    /// The well that the next piece found, and the rows that had risen in it.
    pub next: Option<(Well, u8)>,
}

/// One side's part in a duel.
#[derive(Default)]
pub struct Side {
    pub turns: Vec<Turn>,
    pub lost: bool,
}

/// A position, what its value should be, and how much of that the garbage which may rise at once has taken.
pub struct Example {
    pub position: DuelInputs,
    pub value: f32,
    pub threat: f32,
}

/// How often each number of rows rose. A clear takes time and may cancel rows, so it has counts of its own.
#[derive(Default)]
pub struct GarbageOdds([[f32; MOST_ROWS + 1]; 3]);

impl GarbageOdds {
    pub fn of<'a>(turns: impl Iterator<Item = &'a Turn>) -> Self {
        let mut odds = Self::default();
        for (position, (_, rows)) in turns.filter_map(|turn| turn.outcome.position.zip(turn.next)) {
            odds.0[Self::kind(&position)][MOST_ROWS.min(rows.into())] += 1.0;
        }
        odds
    }

    fn kind(position: &DuelInputs) -> usize {
        if position.streak.combo == 0 { 0 } else { 1 + usize::from(position.streak.hard) }
    }

    /// The mean of `value` over the garbage that may rise. `position` is one of those counted.
    fn mean(&self, rules: &Rules, position: &DuelInputs, luck: Seed, mut value: impl FnMut(Well) -> f32) -> f32 {
        let counts = &self.0[Self::kind(position)];
        let wells = rules.under_attack(position.well, luck);
        let weighed =
            counts.iter().zip(wells).filter(|(count, _)| **count > 0.0).map(|(count, well)| count * value(well));
        weighed.sum::<f32>() / counts.iter().sum::<f32>()
    }
}

impl Side {
    /// By plain TD(λ), for a network that has no output for the threat of garbage.
    pub fn plain_examples(&self, rules: &Rules, player: &Duelist, lambda: f32) -> Vec<Example> {
        let mut evaluator = DuelEvaluator::new(player, rules);
        let mut examples = Vec::new();
        let mut followed = self.lost.then_some(-player.loss_cost);
        for MoveOutcome { reward, position, .. } in self.turns.iter().rev().map(|turn| &turn.outcome) {
            examples.extend(position.zip(followed).map(|(position, value)| Example { position, value, threat: 0.0 }));
            let guess = evaluator.value(position.as_ref());
            let value = followed.map_or(guess, |followed| lambda * followed + (1.0 - lambda) * guess);
            followed = Some(reward + player.discount * value);
        }
        examples
    }

    /// By TD(λ), in which the search's own value stands for what is not taken from the game.
    pub fn examples(
        &self,
        rules: &Rules,
        player: &Duelist,
        odds: &GarbageOdds,
        lambda: f32,
        luck: Seed,
    ) -> Vec<Example> {
        let mut evaluator = DuelEvaluator::new(player, rules);
        let mut examples = Vec::new();
        // What followed a position is known for all but the last, unless the game was lost there.
        let mut followed = self.lost.then_some(-player.loss_cost);
        for (Turn { best, strayed, outcome, next }, index) in self.turns.iter().rev().zip(0..) {
            if let (Some(position), Some((found, _)), Some(value)) = (outcome.position, next, &mut followed) {
                let mut settled = |well| evaluator.settled_value(&DuelInputs { well, ..position });
                let mean = odds.mean(rules, &position, luck.child(index), &mut settled);
                *value += mean - settled(*found);
                examples.push(Example { position, value: *value, threat: settled(position.well) - mean });
            }
            let happened = followed.filter(|_| !strayed).map(|value| outcome.reward + player.discount * value);
            followed = Some(happened.map_or(*best, |happened| lambda * happened + (1.0 - lambda) * best));
        }
        examples
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        game::Game,
        testing::{player, rules, well},
    };

    /// What is learned of a stack 17 rows high, after which 8 rows rise one time in four, and else none.
    fn example(rose: u8) -> Example {
        let (rules, player) = (rules("versus"), player("duelist"));
        let player: &Duelist = player.downcast().unwrap();
        let position = DuelInputs::of(&rules, &Game::posed(&rules, well(&rules, &["#########."; 17]), 0));
        let turn = |best: f32, rows: u8| {
            let found = rules.under_attack(position.well, Seed(0)).nth(rows.into()).unwrap();
            let outcome = MoveOutcome { reward: 0.0, attack: 0, position: Some(position) };
            Turn { best, strayed: false, outcome, next: Some((found, rows)) }
        };
        let odds = GarbageOdds::of([0, 0, 0, 8].map(|rows| turn(0.0, rows)).iter());
        let settled = DuelEvaluator::new(player, &rules).settled_value(&position);
        // If it lives, its next search agrees with the network.
        let turns = [turn(0.0, rose)].into_iter().chain((rose == 0).then(|| turn(settled, 0))).collect();
        let example = Side { turns, lost: rose > 0 }.examples(&rules, player, &odds, 0.5, Seed(1)).pop().unwrap();
        assert!((example.threat - (settled + player.loss_cost) / 4.0).abs() < 1e-3, "{}", example.threat);
        example
    }

    #[test]
    fn a_position_has_one_target_whether_or_not_the_garbage_came() {
        let (spared, buried) = (example(0), example(8));
        assert!((spared.value - buried.value).abs() < 1e-3, "{} and {}", spared.value, buried.value);
        assert!(spared.threat > 1.0);
    }
}
