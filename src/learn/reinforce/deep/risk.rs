//! Learns z, the logarithm of the discounted chance of losing, by fitted value iteration. Losses are
//! too rare to meet by luck, so the practice games are dealt dangerous pieces more often.

use std::{collections::VecDeque, sync::Arc};

use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::{
    hostile::{HostileGames, RiskTarget, StoredWell},
    replay_buffer::Played,
    settings::{BATCH_SIZE, DISCOUNT, GAMES, HIDDEN, LEARNING_RATE, MAX_PIECES, SCHEDULE},
    training::{Model, bytes_needed, report, scheduled_rate},
};
use crate::{
    base::{Result, Seed},
    game::Rules,
    learn::{Arena, Learner, Snapshot, StepKind, Stream},
    net::deep::{Architecture, Gradient, Target},
    player::{
        Player, Rewards,
        risk::{Risk, Scout, afterstate},
    },
    require,
    settings::{Category, Declaration, Setting, Settings},
};

/// The published weights of `dt10`.
const SCOUT: Scout = [-2.18, 2.42, -2.17, -3.31, 0.95, -2.22, -0.81, -9.65, 1.27];

const HOSTILITY: Setting<f64> = Setting::number("hostility", 1.0, 0.0, 10.0)
    .slider(0.0, 3.0)
    .live_in(Category::Exploring)
    .help("β: practice deals each piece in proportion to its risk to this power. At 0 the pieces are fair");
const EPSILON: Setting<f64> = Setting::share("epsilon", 0.08)
    .live_in(Category::Exploring)
    .titled("Chance of a random move")
    .help("ε: the chance that a practice move is any of the shortlist, and not the safest");
const SHORTLIST: Setting<f64> = Setting::number("shortlist_margin", 20.0, 0.0, 1e6)
    .slider(0.0, 100.0)
    .live_in(Category::Exploring)
    .help("The network weighs the drops that a linear scout puts within this much of its best. A hole costs about 15");
const UPDATES: Setting<u64> = Setting::count("updates", 50, 1, 1_000_000)
    .slider(10.0, 1_000.0)
    .live_in(Category::Learning)
    .help("Changes of the weights in each step. Before each, every practice game makes a move");
const PRACTICE_GAMES: Setting<usize> = Setting::size("practice_games", 256, 1, 8_192)
    .slider(16.0, 2_048.0)
    .live_in(Category::Learning)
    .help("Games that are played side by side");
const MEMORY: Setting<usize> = Setting::size("memory", 8_192, 1, 10_000_000)
    .slider(1_000.0, 500_000.0)
    .live_in(Category::Learning)
    .titled("Moves remembered")
    .help("The newest targets that are kept to learn from");
const MIRROR: Setting<bool> = Setting::flag("mirror", true).live_in(Category::Learning).help(
    "Whether half the wells are learned mirrored. It applies only if each piece is dealt as often as its mirror image",
);
const BOTH_WAYS: Setting<bool> = Setting::flag("both_ways", false).live_in(Category::Learning).only_if(|settings| settings.get(&MIRROR)).help(
    "Whether a player that learns mirrored wells takes the mean risk of a well and its mirror image. It is slower, but errs less",
);

#[derive(Clone, Serialize, Deserialize)]
pub struct RiskLearner {
    #[serde(rename = "trainee")]
    model: Model,
    games: Vec<StoredWell>,
    /// Oldest first.
    memory: VecDeque<RiskTarget>,
}

impl Learner for RiskLearner {
    const NAME: &'static str = "risk";
    const ABOUT: &'static str = "A network estimates the chance of losing soon after each drop, and the player takes the safest. \
        Losses are rare, so in practice it is dealt the pieces that it fears most.";
    const STEP: &'static str = "round";
    const STEP_KIND: StepKind = StepKind::Practice;
    const MEASURE: &'static str = "pieces";
    const COLUMNS: &'static [&'static str] = &["loss", "safety", "practice_game_pieces"];
    // Its games soon all reach the cap.
    const CHARTED: Option<usize> = Some(1);

    fn settings() -> Vec<Declaration> {
        let learning = [LEARNING_RATE.starting_at(0.002), DISCOUNT, HOSTILITY, EPSILON, SHORTLIST];
        let sizes = [PRACTICE_GAMES, MEMORY, BATCH_SIZE.starting_at(1_024.0)].map(|size| size.declared());
        let counts = [SCHEDULE, UPDATES, GAMES, MAX_PIECES.starting_at(2_500.0)].map(|count| count.declared());
        let others = [MIRROR.declared(), BOTH_WAYS.declared(), HIDDEN.declared()];
        [&learning.map(|setting| setting.declared())[..], &sizes, &counts, &others].concat()
    }

    fn check(rules: &Rules, settings: &Settings) -> Result<u64> {
        Risk::require_rules(rules)?;
        require!(
            !rules.garbage.rises(),
            "the risk learner values a well alone, so it cannot learn under rising garbage"
        );
        require!(!settings.get(&HIDDEN).is_empty(), "a risk network needs at least one of hidden_layers");
        Ok(bytes_needed(&architecture(rules, settings), 1, settings.get(&MEMORY) + settings.get(&PRACTICE_GAMES)))
    }

    fn follows(old: &Rules, new: &Rules, _: &Settings) -> Result<()> {
        crate::learn::reinforce::follows(old, new)
    }

    fn start(arena: &Arena) -> Self {
        let model = Model::untrained(arena, architecture(arena.rules, arena.settings), 0);
        Self { model, games: Vec::new(), memory: VecDeque::new() }
    }

    fn step(&mut self, arena: &Arena) -> Result<Snapshot> {
        self.player(arena).check(arena.rules)?;
        self.games.resize(arena.get(&PRACTICE_GAMES), StoredWell::default());
        let rate = scheduled_rate(arena);
        let updates = arena.get(&UPDATES);
        let mirror = arena.get(&MIRROR) && arena.rules.has_symmetric_pieces();
        let mut loss = 0.0;
        let mut played = Played::default();
        arena.stop.begin("updates", updates);
        for update in 0..updates {
            arena.stop.check()?;
            arena.stop.advance(1);
            let seed = arena.seed(Stream::Learning).child(update);
            let player = self.player(arena);
            let practice = practice(arena, &player);
            // Neither half needs the other's result, so no thread waits while there is work in either.
            let (moves, gradient) = rayon::join(
                || practice.advance(&self.games, seed.child(0)),
                || self.gradient(arena, mirror, seed.child(1)),
            );
            drop(player);
            if let Some(gradient) = gradient {
                loss += self.model.descend(arena, &gradient, rate)?;
            }
            for (game, (risk, next)) in self.games.iter_mut().zip(moves) {
                played.pieces += 1;
                played.games += u64::from(next.is_none());
                self.memory.push_back(RiskTarget { after: std::mem::replace(game, next.unwrap_or_default()), risk });
            }
            self.memory.drain(..self.memory.len().saturating_sub(arena.get(&MEMORY)));
        }

        let mut player = self.player(arena);
        let (empty_well_risk, _) = practice(arena, &player).advance(&[StoredWell::default()], Seed(0))[0];
        let safety = -f64::from(empty_well_risk) / std::f64::consts::LN_10;
        let columns = vec![loss / updates as f64, safety, played.pieces as f64 / played.games.max(1) as f64];
        // Practice does not average over mirror images, which is quicker.
        player.both_ways = mirror && arena.get(&BOTH_WAYS);
        // Judged by lines, games that all reach the cap would favour whoever left the fewest rows behind.
        let snapshot = report(arena, Arc::new(player), Rewards { pieces: 1.0, ..Rewards::default() }, played)?;
        Ok(Snapshot { columns, ..snapshot })
    }
}

impl RiskLearner {
    fn player(&self, arena: &Arena) -> Risk {
        Risk::new(SCOUT, arena.get(&SHORTLIST) as f32, self.model.network.clone())
    }

    /// The gradient on a batch drawn from the memory. `None` while that is empty.
    fn gradient(&self, arena: &Arena, mirror: bool, seed: Seed) -> Option<Gradient> {
        let mut rng = seed.rng();
        let empty = arena.rules.empty_well();
        let draw = |_| Some((self.memory.get(rng.random_range(0..self.memory.len().max(1)))?, mirror && rng.random()));
        let drawn: Vec<(&RiskTarget, bool)> = (0..arena.get(&BATCH_SIZE)).map(draw).collect::<Option<_>>()?;
        Some(self.model.network.gradient(&drawn, |&(RiskTarget { after, risk }, mirrored), batch| {
            let well = after.well(&empty);
            afterstate::write(&if mirrored { well.mirrored() } else { well }, after.counts, batch);
            Target::new(0, *risk)
        }))
    }
}

fn practice<'a>(arena: &'a Arena, player: &'a Risk) -> HostileGames<'a> {
    let discount = arena.get(&DISCOUNT) as f32;
    let hostility = arena.get(&HOSTILITY) as f32;
    HostileGames { rules: arena.rules, player, discount, hostility, epsilon: arena.get(&EPSILON) }
}

fn architecture(rules: &Rules, settings: &Settings) -> Architecture {
    afterstate::architecture(&rules.empty_well(), &settings.get(&HIDDEN))
}
