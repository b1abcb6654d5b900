//! The duelist learns by TD(λ) from duels against itself.

use std::sync::{Arc, OnceLock};

use rand::{RngExt, seq::SliceRandom};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    duel_targets::{Example, GarbageOdds, Side, Turn},
    replay_buffer::Played,
    settings::{BATCH_SIZE, DEPTH, DISCOUNT, GAMES, HIDDEN, LAMBDA, LEARNING_RATE, MAX_PIECES, SAMPLES, WIDTH},
    training::{Model, bytes_needed, histogram, mean, report},
};
use crate::{
    base::{Result, Seed},
    game::{Duel, DuelEvent, Move, Rules, Status},
    learn::{Arena, Judging, Learner, Snapshot, StepKind, Stream},
    net::deep::{Architecture, Target},
    player::{
        Beam, Player,
        duelist::{DuelEvaluator, DuelInputs, Duelist, QUEUE, Sight},
        sort_best_first,
    },
    require,
    settings::{Category, Declaration, Setting, Settings},
};

/// The moves that one thread makes at a time, and so also the longest duel in training.
const ROLLOUT: usize = 1_000;

const EPOCHS: Setting<u64> = Setting::count("epochs", 2, 1, 1_000)
    .slider(1.0, 10.0)
    .live_in(Category::Learning)
    .help("Passes over each step's moves");
const TICK_COST: Setting<f64> = Setting::number("tick_cost", 0.035, 0.0, 10.0)
    .slider(0.0, 0.1)
    .live_in(Category::Rewards)
    .help("The rows of attack that a tick of time is worth");
const LOSS_COST: Setting<f64> = Setting::number("loss_cost", 30.0, 0.0, 100.0)
    .live_in(Category::Rewards)
    .help("The rows of attack that losing is worth");
const SPIN_BONUS: Setting<f64> = Setting::number("spin_bonus", 0.0, 0.0, 100.0)
    .slider(0.0, 5.0)
    .live_in(Category::Rewards)
    .help("Further rows that each line of a T-spin is worth. T-spins are too rare to be learned without it at first");

const STRAY: Setting<f64> = Setting::share("stray_share", 0.0).live_in(Category::Learning).help(
    "The share of moves that are one of the next best, so that it also learns what a search might wrongly choose",
);

const FAR_SIGHT: Setting<bool> = Setting::flag("far_sight", false).help(
    "Whether a new network also sees the bag and the buried garbage, and learns what the garbage that may rise will cost",
);

/// A move that strays is one of this many after the best.
const RUNNERS_UP: usize = 8;
/// The share of positions from which the cost of garbage is learned.
const THREAT_SHARE: f64 = 0.25;

#[derive(Clone, Serialize, Deserialize)]
pub struct SelfPlay {
    model: Model,
}

/// What one thread's duels came to.
#[derive(Default)]
struct Experience {
    sides: Vec<Side>,
    duels: u64,
    attack: u64,
    ticks: u64,
    spins: u64,
}

impl Learner for SelfPlay {
    const NAME: &'static str = "self-play";
    const ABOUT: &'static str = "A network values each position by the attack that it promises, less the time that it will take. \
        It fights copies of itself, and fits the values to what really followed.";
    const STEP: &'static str = "round";
    const STEP_KIND: StepKind = StepKind::Practice;
    const MEASURE: &'static str = "seconds";
    const COLUMNS: &'static [&'static str] =
        &["attack_per_minute", "attack_per_piece", "spins_per_bag", "loss", "mean_value"];
    const CHARTED: Option<usize> = Some(0);

    fn settings() -> Vec<Declaration> {
        let rates = [LEARNING_RATE, DISCOUNT.starting_at(0.96), LAMBDA, TICK_COST, LOSS_COST, SPIN_BONUS, STRAY];
        let sizes = [SAMPLES, BATCH_SIZE.starting_at(1_024.0), WIDTH].map(|size| size.declared());
        let counts = [EPOCHS, DEPTH, GAMES, MAX_PIECES.starting_at(2_000.0)].map(|count| count.declared());
        [&rates.map(|setting| setting.declared())[..], &sizes, &counts, &[HIDDEN.declared(), FAR_SIGHT.declared()]]
            .concat()
    }

    fn check(rules: &Rules, settings: &Settings) -> Result<u64> {
        Duelist::require_rules(rules)?;
        require!(!settings.get(&HIDDEN).is_empty(), "a duelist's network needs at least one of hidden_layers");
        Ok(bytes_needed(&architecture(rules, settings), 1, settings.get(&SAMPLES)))
    }

    fn accepts_parent(player: &dyn Player, step: u64, rules: &Rules, settings: &Settings) -> Result<()> {
        require!(step == 1, "the self-play learner takes in a saved player only at its start");
        let fits = |saved: &Duelist| {
            *saved.network.architecture() == DuelInputs::architecture(rules, saved.sight(), &settings.get(&HIDDEN))
        };
        require!(player.downcast().is_some_and(fits), "the player is not a duelist with this run's hidden_layers");
        Ok(())
    }

    fn follows(old: &Rules, new: &Rules, _: &Settings) -> Result<()> {
        crate::learn::reinforce::follows(old, new)
    }

    fn start(arena: &Arena) -> Self {
        Self { model: Model::untrained(arena, architecture(arena.rules, arena.settings), 0) }
    }

    fn step(&mut self, arena: &Arena) -> Result<Snapshot> {
        if let Some(saved) = arena.chosen_parents.first().and_then(|saved| saved.downcast::<Duelist>()) {
            self.model = Model::new(saved.network.clone());
        }
        let player = self.player(arena);
        player.check(arena.rules)?;
        let seed = arena.seed(Stream::Learning);
        let count = arena.get(&SAMPLES);
        arena.stop.begin("practice moves", count as u64);
        let rollouts = (0..count.div_ceil(ROLLOUT)).into_par_iter().with_max_len(1);
        let play = |index| practise(arena, &player, seed.child(index as u64), ROLLOUT.min(count - index * ROLLOUT));
        let rollouts: Vec<Experience> = rollouts.map(play).collect::<Result<_>>()?;
        let sides: Vec<&Side> = rollouts.iter().flat_map(|rollout| &rollout.sides).collect();
        let odds = GarbageOdds::of(sides.iter().flat_map(|side| &side.turns));
        let lambda = arena.get(&LAMBDA) as f32;
        let examples = |(index, side): (usize, &&Side)| match player.sight() {
            Sight::Near => side.plain_examples(arena.rules, &player, lambda),
            Sight::Far => side.examples(arena.rules, &player, &odds, lambda, seed.child(!index as u64)),
        };
        let examples: Vec<Example> = sides.par_iter().enumerate().flat_map_iter(examples).collect();
        arena.stop.begin("positions fitted", arena.get(&EPOCHS) * examples.len() as u64);
        let losses = match player.sight() {
            Sight::Near => self.fit_values(arena, &examples, seed)?,
            Sight::Far => self.fit_values_and_threats(arena, &examples, seed)?,
        };
        let total = |of: fn(&Experience) -> u64| rollouts.iter().map(of).sum::<u64>();
        let attack = total(|it| it.attack) as f64;
        let spins_per_bag = total(|it| it.spins) as f64 * arena.rules.pieces.len() as f64 / count as f64;
        let minutes = arena.rules.duelling()?.seconds(total(|it| it.ticks).max(1)) / 60.0;
        let targets: Vec<f32> = examples.iter().map(|example| example.value).collect();
        let played = Played { games: total(|it| it.duels), pieces: count as u64 };
        let snapshot = report(arena, Arc::new(self.player(arena)), Judging::seconds(arena.rules), played)?;
        let columns = vec![attack / minutes, attack / count as f64, spins_per_bag, mean(&losses), mean(&targets)];
        Ok(Snapshot { columns, view: histogram(&targets), ..snapshot })
    }
}

impl SelfPlay {
    /// Gives each batch's loss.
    fn fit_values(&mut self, arena: &Arena, examples: &[Example], seed: Seed) -> Result<Vec<f32>> {
        let mut drawn: Vec<(&Example, u8)> = examples.iter().map(|it| (it, 0)).collect();
        let mut rng = seed.rng();
        let mut losses = Vec::new();
        for _ in 0..arena.get(&EPOCHS) {
            drawn.shuffle(&mut rng);
            // Deep in a search few pieces are known, so the network must learn to do without any of them.
            drawn.iter_mut().for_each(|(_, known)| *known = rng.random_range(0..=QUEUE as u8));
            for batch in drawn.chunks(arena.get(&BATCH_SIZE)) {
                losses.push(self.model.train_step(arena, batch, |&(example, known), batch| {
                    example.position.veiled(arena.rules, known).write(arena.rules, Sight::Near, batch);
                    Target::new(0, example.value / Duelist::UNIT)
                })? as f32);
            }
        }
        Ok(losses)
    }

    /// The same for both outputs, with half the wells mirrored.
    fn fit_values_and_threats(&mut self, arena: &Arena, examples: &[Example], seed: Seed) -> Result<Vec<f32>> {
        let rules = arena.rules;
        let images = rules.mirror_images();
        let mut rng = seed.rng();
        let mut losses = Vec::new();
        for _ in 0..arena.get(&EPOCHS) {
            let mut drawn: Vec<(&Example, Seed)> = examples.iter().map(|it| (it, Seed(rng.random()))).collect();
            drawn.shuffle(&mut rng);
            for batch in drawn.chunks(arena.get(&BATCH_SIZE)) {
                losses.push(self.model.train_step(arena, batch, |(example, luck), batch| {
                    let mut rng = luck.rng();
                    // Moves are decided at the end of a search, where no piece is known, so that comes up twice as often.
                    let position =
                        example.position.veiled(rules, rng.random_range(0..=QUEUE as u8 + 1).saturating_sub(1));
                    let images = images.as_ref().filter(|_| rng.random());
                    images.map_or(position, |images| position.mirrored(rules, images)).write(rules, Sight::Far, batch);
                    let output = usize::from(rng.random_bool(THREAT_SHARE));
                    // A loss is a rare and large error, and must count in full.
                    Target { output, value: [example.value, example.threat][output] / Duelist::UNIT, clip: f32::MAX }
                })? as f32);
            }
        }
        Ok(losses)
    }

    fn player(&self, arena: &Arena) -> Duelist {
        Duelist {
            search: Beam { depth: arena.get(&DEPTH) as u8, width: arena.get(&WIDTH) },
            discount: arena.get(&DISCOUNT) as f32,
            tick_cost: arena.get(&TICK_COST) as f32,
            loss_cost: arena.get(&LOSS_COST) as f32,
            spin_bonus: arena.get(&SPIN_BONUS) as f32,
            network: self.model.network.clone(),
            quantised: OnceLock::new(),
        }
    }
}

fn architecture(rules: &Rules, settings: &Settings) -> Architecture {
    let sight = if settings.get(&FAR_SIGHT) { Sight::Far } else { Sight::Near };
    DuelInputs::architecture(rules, sight, &settings.get(&HIDDEN))
}

/// Plays duels until `moves` have been made.
fn practise(arena: &Arena, player: &Duelist, seed: Seed, mut moves: usize) -> Result<Experience> {
    let rules = arena.rules;

    let mut rng = seed.rng();
    let evaluator = DuelEvaluator::new(player, rules);
    let mut experience = Experience::default();
    while moves > 0 {
        let mut duel = Duel::new(rules, seed.child(experience.duels));
        require!(duel.result().is_none(), "there is nothing to learn from: the first piece has no move");
        let mut sides: [Side; 2] = Default::default();
        while moves > 0 && duel.result().is_none() {
            arena.stop.check()?;
            for side in duel.choosing() {
                let game = &duel.games[side];
                let mut candidates = player.explain(rules, game);
                sort_best_first(&mut candidates);
                let rank = if rng.random_bool(arena.get(&STRAY)) { rng.random_range(1..=RUNNERS_UP) } else { 0 };
                let Move::Place(placement) = candidates[rank % candidates.len()].choice else { continue };
                let outcome = evaluator.after(&DuelInputs::of(rules, game), placement);
                sides[side].turns.push(Turn { best: candidates[0].value, strayed: rank > 0, outcome, next: None });
                duel.choose(rules, side, placement, 0);
                moves = moves.saturating_sub(1);
                arena.stop.advance(1);
            }
            if let Some((side, DuelEvent::Settled { raised })) = duel.advance(rules)
                && let Some(turn) = sides[side].turns.last_mut()
            {
                turn.next = Some((duel.games[side].well, raised));
            }
        }
        for (side, game) in sides.into_iter().zip(&duel.games) {
            experience.sides.push(Side { lost: game.status == Status::Lost, ..side });
            experience.attack += game.tally.attack;
            experience.spins += game.tally.spins;
            experience.ticks += game.tally.ticks;
        }
        experience.duels += 1;
    }
    Ok(experience)
}
