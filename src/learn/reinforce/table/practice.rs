//! A game played to learn from.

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
    player::table::{Prospect, Table, TablePlayer, Values},
};

/// One step's games of one table.
pub struct Practice<'a> {
    pub player: &'a mut TablePlayer,
    pub updater: Updater,
    loss: f32,
    rng: Rng,
    stop: &'a Stop,
}

impl<'a> Practice<'a> {
    pub fn new(player: &'a mut TablePlayer, arena: &Arena<'a>) -> Self {
        let (updater, rng) = (Updater::new(arena.settings, player.discount), arena.seed(Stream::Learning).rng());
        Self { player, updater, loss: arena.get(&REWARD_LOSS) as f32, rng, stop: arena.stop }
    }

    pub fn play(&mut self, rules: &Rules, seed: Seed, cap: Cap, exploration: Exploration) -> Result<Game> {
        let mut game = Game::new(rules, seed);
        let (mut prospects, mut worths, mut last) = (Vec::new(), Vec::new(), None::<Prospect>);
        while !cap.ends(&game) {
            self.stop.check()?;
            self.player.survey(rules, &game, &mut prospects);
            worths.clear();
            worths.extend(prospects.iter().map(|prospect| prospect.worth));
            let best = &prospects[greediest(&worths)];
            let taken = match exploration {
                Exploration::Greedy => best,
                _ => &prospects[exploration.pick(&worths, &mut self.rng)],
            };
            if let Some(last) = &last {
                let (taken, best) = (self.sequel(last, Some(taken)), self.sequel(last, Some(best)));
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
            let end = self.sequel(last, None);
            self.updater.learn(&mut self.player.table, last.address, end, end);
            remainder = end.value;
        }
        self.updater.finish(&mut self.player.table, remainder);
        Ok(game)
    }

    /// The link from one move to the next, or to the loss of the game. An afterstate's value begins
    /// after its move's reward, and an action's value includes it.
    #[inline]
    fn sequel(&self, last: &Prospect, next: Option<&Prospect>) -> Transition {
        let value = next.map_or(0.0, |next| self.player.table.get(next.address).value);
        let reward = match (self.player.layout.values, next) {
            (Values::Afterstates, Some(next)) => next.reward,
            (Values::Afterstates, None) => self.loss,
            (_, Some(_)) => last.reward,
            (_, None) => last.reward + self.loss,
        };
        Transition { reward, value }
    }

    #[inline]
    fn visit(&mut self, prospect: &Prospect) -> Result<()> {
        let entry = self.player.table.entry(prospect.address);
        entry.visits = entry.visits.saturating_add(1);
        if self.player.table.size() > Table::MOST_ENTRIES {
            let most = numbers::count(Table::MOST_ENTRIES as u64);
            return Err(Error::Failure(format!("the table is full at {most} entries; a smaller state needs fewer")));
        }
        Ok(())
    }
}
