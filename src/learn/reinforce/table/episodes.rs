//! Temporal-difference control: choose a move, update the last move's value towards it, and play it.

use super::{
    settings::REWARD_LOSS,
    update::{Transition, Updater},
};
use crate::{
    base::{Error, Result, Rng, Seed, Stop, numbers},
    game::{Cap, Game, Move, Rules},
    learn::{
        Arena, Stream,
        reinforce::exploration::{Exploration, greediest},
    },
    player::table::{Table, TableMove, TablePlayer, Values},
};

/// One step's games of one table.
pub struct Episodes<'a> {
    pub player: &'a mut TablePlayer,
    pub updater: Updater,
    loss: f32,
    rng: Rng,
    stop: &'a Stop,
}

impl<'a> Episodes<'a> {
    pub fn new(player: &'a mut TablePlayer, arena: &Arena<'a>) -> Self {
        let updater = Updater::new(arena.settings, player.discount);
        let rng = arena.seed(Stream::Learning).rng();
        Self { player, updater, loss: arena.get(&REWARD_LOSS) as f32, rng, stop: arena.stop }
    }

    pub fn play(&mut self, rules: &Rules, seed: Seed, cap: Cap, exploration: Exploration) -> Result<Game> {
        let mut game = Game::new(rules, seed);
        let mut actions = Vec::new();
        let mut values = Vec::new();
        let mut last = None::<TableMove>;
        while !cap.ends(&game) {
            self.stop.check()?;
            self.player.list_actions(rules, &game, &mut actions);
            values.clear();
            values.extend(actions.iter().map(|action| action.value));
            let best = &actions[greediest(&values)];
            let taken = match exploration {
                Exploration::Greedy => best,
                _ => &actions[exploration.pick(&values, &mut self.rng)],
            };
            if let Some(last) = &last {
                let taken = self.transition(last, Some(taken));
                let best = self.transition(last, Some(best));
                self.updater.learn(&mut self.player.table, last.address, taken, best);
            }
            self.visit(taken)?;
            game.play(rules, Move::Place(taken.placement));
            last = Some(*taken);
        }

        let Some(last) = &last else { return Ok(game) };
        // A game that was only cut off is still worth what the table says.
        let mut remainder = self.player.table.get(last.address).value;
        if cap.lost(&game) {
            let end = self.transition(last, None);
            self.updater.learn(&mut self.player.table, last.address, end, end);
            remainder = end.value;
        }
        self.updater.finish(&mut self.player.table, remainder);
        Ok(game)
    }

    /// The link from one move to the next, or to the loss of the game. An afterstate's value begins
    /// after its move's reward, and an action's value includes it.
    #[inline]
    fn transition(&self, last: &TableMove, next: Option<&TableMove>) -> Transition {
        let value = next.map_or(0.0, |next| self.player.table.get(next.address).value);
        let reward = match (self.player.addressing.values, next) {
            (Values::Afterstates, Some(next)) => next.reward,
            (Values::Afterstates, None) => self.loss,
            (_, Some(_)) => last.reward,
            (_, None) => last.reward + self.loss,
        };
        Transition { reward, value }
    }

    #[inline]
    fn visit(&mut self, action: &TableMove) -> Result<()> {
        let entry = self.player.table.entry(action.address);
        entry.visits = entry.visits.saturating_add(1);
        if self.player.table.size() > Table::MOST_ENTRIES {
            let most = numbers::count(Table::MOST_ENTRIES as u64);
            return Err(Error::Failure(format!("the table is full at {most} entries; a smaller state needs fewer")));
        }
        Ok(())
    }
}
