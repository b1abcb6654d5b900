//! Trying other players on one individual's games. Nothing here changes what the run learns.

use std::sync::Arc;

use crate::{
    base::{Result, Seed, Stop},
    game::{Game, Rules},
    learn::{GAMES, GameRecord, Judging},
    player::Player,
    settings::Settings,
};

/// A player, and the games in which others are measured against it.
#[derive(Clone, Debug)]
pub struct Probe {
    pub player: Arc<dyn Player>,
    /// The rules, with this generation's garbage.
    pub rules: Rules,
    pub judging: Judging,
    pub seeds: Vec<Seed>,
}

impl Probe {
    /// As many games as `settings` ask for, judged as they say: those that it has `played`, and then others.
    pub fn new(
        player: Arc<dyn Player>,
        played: &[GameRecord],
        rules: &Rules,
        settings: &Settings,
        spare: Seed,
    ) -> Self {
        let judging = Judging::of(settings, rules);
        let seeds = played.iter().map(|game| game.seed).chain((0..).map(|number| spare.child(number)));
        Self {
            player,
            rules: judging.rules(rules),
            judging,
            seeds: seeds.take(settings.get(&GAMES) as usize).collect(),
        }
    }

    pub fn games(&self, player: &dyn Player, stop: &Stop) -> Result<Vec<GameRecord>> {
        let play = |&seed: &Seed| {
            let mut game = Game::new(&self.rules, seed);
            player.play(&self.rules, &mut game, self.judging.cap, stop);
            stop.check().map(|()| GameRecord::of(&game, &self.judging))
        };
        self.seeds.iter().map(play).collect()
    }

    pub fn score(&self, player: &dyn Player, stop: &Stop) -> Result<ProbeScore> {
        let games = self.games(player, stop)?;
        Ok(ProbeScore { fitness: GameRecord::mean_fitness(&games), pieces: games.iter().map(|game| game.pieces).sum() })
    }

    /// The pieces that both place alike in the first game in which they ever differ, and that game's seed.
    pub fn first_disagreement(&self, other: &dyn Player, stop: &Stop) -> Result<Option<(Seed, u64)>> {
        let mut ours = self.player.thinker(&self.rules);
        let mut theirs = other.thinker(&self.rules);
        for &seed in &self.seeds {
            let mut game = Game::new(&self.rules, seed);
            while !self.judging.cap.ends(&game) {
                stop.check()?;
                let choice = ours.best(&game).choice;
                if choice != theirs.best(&game).choice {
                    return Ok(Some((seed, game.tally.pieces)));
                }
                game.play(&self.rules, choice);
            }
        }
        Ok(None)
    }

    /// Roughly what trying a player like this one costs, in moves of a small network.
    pub(super) fn cost(&self, own: ProbeScore) -> u64 {
        own.pieces.max(1).saturating_mul((self.player.genes().len() as u64 / 200).max(1))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ProbeScore {
    pub fitness: f64,
    /// The pieces that were placed to measure it.
    pub pieces: u64,
}
