use std::sync::{Arc, Mutex};

use rayon::prelude::*;

use super::{CutOffs, GameRecord, Games, Id, Individual, Judging, Snapshot, WorldId, evolve::population};
use crate::{
    base::{Result, Seed, Stop, lock},
    game::Rules,
    player::Player,
    require,
    settings::{Declaration, FromValue, Setting, Settings},
};

/// What a run's randomness is for. No two purposes ever share a game.
#[derive(Clone, Copy, Debug)]
pub enum Stream {
    Games = 0,
    /// The learner's own random choices: breeding, exploring and sampling.
    Learning = 1,
    Validation = 2,
    Evaluation = 3,
    Watching = 4,
    /// Testing the mutations on a line of descent.
    Descent = 5,
}

impl Stream {
    pub fn of(self, run: Seed) -> Seed {
        run.child(self as u64)
    }
}

/// What a learner gets for one step: the rules, the settings, a seed, and a way to rank players.
pub struct Arena<'a> {
    /// The same in every step.
    pub rules: &'a Rules,
    /// The number of this step, from 1. It is 0 when the learner starts.
    pub step: u64,
    pub(crate) settings: &'a Settings,
    /// Players picked by hand: to start from in step 1, to breed from later.
    pub(crate) chosen_parents: Vec<Arc<dyn Player>>,
    /// Those who join this step as they are: edited players, rivals and migrants.
    pub(crate) newcomers: Vec<Individual>,
    /// If there are any, no one is bred, and these play again: after a disaster, or when islands part or join.
    pub(crate) survivors: Vec<Individual>,
    /// The index of the first birth, so that births on different islands have different ids.
    pub(crate) first_birth: usize,
    pub(crate) world: WorldId,
    pub(crate) run_seed: Seed,
    pub(crate) stop: &'a Stop,
    /// How many of this step's games were cut off so far.
    pub(crate) cut_offs: Mutex<CutOffs>,
}

impl<'a> Arena<'a> {
    /// With no one picked by hand, in the world that a run began in.
    pub(crate) fn new(rules: &'a Rules, settings: &'a Settings, step: u64, run_seed: Seed, stop: &'a Stop) -> Self {
        Self {
            rules,
            step,
            settings,
            chosen_parents: Vec::new(),
            newcomers: Vec::new(),
            survivors: Vec::new(),
            first_birth: 0,
            world: WorldId::default(),
            run_seed,
            stop,
            cut_offs: Mutex::default(),
        }
    }
}

impl Arena<'_> {
    /// A setting's value in this step.
    pub fn get<T: FromValue>(&self, setting: &Setting<T>) -> T {
        self.settings.get(setting)
    }

    /// A seed for this step. Get every random number from it, and the same run seed then gives the same run.
    pub fn luck(&self) -> u64 {
        self.seed(Stream::Learning).0
    }

    /// Returns an error once the user has asked to stop. Call it, with `?`, in any work that may take over a second.
    pub fn go_on(&self) -> Result<()> {
        self.stop.check()
    }

    /// The settings that [`Self::rank`] reads: the number of games, their cap, and what counts as fitness.
    /// They include the garbage, which can change during a run while [`Self::rules`] does not.
    pub fn ranking_settings() -> Vec<Declaration> {
        population::judging(1.0, 0.0)
    }

    /// Plays each player's games on all threads. It is an error if there is no player, if one cannot play
    /// the rules, or if the user asks to stop.
    pub fn rank(&self, players: Vec<Arc<dyn Player>>) -> Result<Snapshot> {
        require!(!players.is_empty(), "there are no players to rank");
        players.iter().try_for_each(|player| player.check(self.rules))?;
        let individual = |(index, player)| Individual::newborn(Id { step: self.step, index }, player, Vec::new());
        let individuals = players.into_iter().enumerate().map(individual);
        let judging = population::judging_of(self);
        Ok(Snapshot::of_population(population::rank(self, &judging, individuals.collect())?, judging))
    }

    /// This step's seed for one purpose. Take a child of it for each individual or game.
    pub(crate) fn seed(&self, stream: Stream) -> Seed {
        stream.of(self.run_seed).child(self.step)
    }

    pub(crate) fn has_new_world(&self) -> bool {
        self.world.since == self.step
    }

    pub(crate) fn birth(&self, index: usize) -> Id {
        Id { step: self.step, index: self.first_birth + index }
    }

    /// Notes how many of some games were cut off.
    pub(crate) fn count(&self, more: CutOffs) {
        let mut cut_offs = lock(&self.cut_offs);
        *cut_offs = *cut_offs + more;
    }

    /// Plays `count` games, one for each child of `seed`, on all threads.
    pub(crate) fn play(
        &self,
        player: &dyn Player,
        judging: &Judging,
        seed: Seed,
        count: u64,
    ) -> Result<Vec<GameRecord>> {
        let (records, cut_offs) = self.play_uncounted(player, judging, seed, count)?;
        self.count(cut_offs);
        Ok(records)
    }

    pub(crate) fn play_uncounted(
        &self,
        player: &dyn Player,
        judging: &Judging,
        seed: Seed,
        count: u64,
    ) -> Result<(Vec<GameRecord>, CutOffs)> {
        let rules = judging.rules(self.rules);
        let games = Games { rules: &rules, cap: judging.cap, seed, stop: self.stop };
        let played = games.numbers(count).map(|number| games.play(player, number));
        let (records, cut_offs): (_, Vec<_>) =
            played.map(|game| (GameRecord::of(&game, judging), CutOffs::of(&game, judging.cap))).unzip();
        self.stop.check().map(|()| (records, cut_offs.into_iter().sum()))
    }
}
