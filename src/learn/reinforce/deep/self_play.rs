//! The duelist learns by TD(λ) from duels against itself.

use std::sync::{Arc, OnceLock};

use rand::{RngExt, seq::SliceRandom};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    replay_buffer::Played,
    settings::{BATCH_SIZE, DEPTH, DISCOUNT, GAMES, HIDDEN, LAMBDA, LEARNING_RATE, MAX_PIECES, SAMPLES, WIDTH},
    training::{Model, bytes_needed, histogram, mean, report},
};
use crate::{
    base::{Result, Seed},
    game::{Duel, Move, Rules, Status},
    learn::{Arena, Judging, Learner, Snapshot, StepKind, Stream},
    net::deep::{Architecture, Target},
    player::{
        Beam, Player,
        duelist::{DuelEvaluator, DuelInputs, Duelist, MoveOutcome, QUEUE},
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

#[derive(Clone, Serialize, Deserialize)]
pub struct SelfPlay {
    model: Model,
}

/// What one thread's duels came to.
#[derive(Default)]
struct Experience {
    /// Each position with what its value should be.
    targets: Vec<(DuelInputs, f32)>,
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
        let rates = [LEARNING_RATE, DISCOUNT.starting_at(0.96), LAMBDA, TICK_COST, LOSS_COST, SPIN_BONUS];
        let sizes = [SAMPLES, BATCH_SIZE.starting_at(1_024.0), WIDTH].map(|size| size.declared());
        let counts = [EPOCHS, DEPTH, GAMES, MAX_PIECES.starting_at(2_000.0)].map(|count| count.declared());
        [&rates.map(|setting| setting.declared())[..], &sizes, &counts, &[HIDDEN.declared()]].concat()
    }

    fn check(rules: &Rules, settings: &Settings) -> Result<u64> {
        Duelist::require_rules(rules)?;
        require!(!settings.get(&HIDDEN).is_empty(), "a duelist's network needs at least one of hidden_layers");
        Ok(bytes_needed(&architecture(rules, settings), 1, settings.get(&SAMPLES)))
    }

    fn accepts_parent(player: &dyn Player, step: u64, rules: &Rules, settings: &Settings) -> Result<()> {
        require!(step == 1, "the self-play learner takes in a saved player only at its start");
        let fits = |saved: &Duelist| *saved.network.architecture() == architecture(rules, settings);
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
        let mut examples: Vec<_> = rollouts.iter().flat_map(|rollout| &rollout.targets).map(|it| (it, 0)).collect();
        let mut rng = seed.rng();
        let mut losses = Vec::new();
        arena.stop.begin("positions fitted", arena.get(&EPOCHS) * examples.len() as u64);
        for _ in 0..arena.get(&EPOCHS) {
            examples.shuffle(&mut rng);
            // Deep in a search few pieces are known, so the network must learn to do without any of them.
            examples.iter_mut().for_each(|(_, known)| *known = rng.random_range(0..=QUEUE as u8));
            for batch in examples.chunks(arena.get(&BATCH_SIZE)) {
                losses.push(self.model.train_step(arena, batch, |&(&(position, target), known), batch| {
                    DuelInputs { known: position.known.min(known), ..position }.write(arena.rules, batch);
                    Target { output: 0, value: target / Duelist::UNIT }
                })? as f32);
            }
        }
        let total = |of: fn(&Experience) -> u64| rollouts.iter().map(of).sum::<u64>();
        let attack = total(|it| it.attack) as f64;
        let spins_per_bag = total(|it| it.spins) as f64 * arena.rules.pieces.len() as f64 / count as f64;
        let minutes = arena.rules.duelling()?.seconds(total(|it| it.ticks).max(1)) / 60.0;
        let targets: Vec<f32> = examples.iter().map(|((_, target), _)| *target).collect();
        let played = Played { games: total(|it| it.duels), pieces: count as u64 };
        let snapshot = report(arena, Arc::new(self.player(arena)), Judging::seconds(arena.rules), played)?;
        let columns = vec![attack / minutes, attack / count as f64, spins_per_bag, mean(&losses), mean(&targets)];
        Ok(Snapshot { columns, view: histogram(&targets), ..snapshot })
    }
}

impl SelfPlay {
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
    DuelInputs::architecture(rules, &settings.get(&HIDDEN))
}

/// Plays duels until `moves` have been made.
fn practise(arena: &Arena, player: &Duelist, seed: Seed, mut moves: usize) -> Result<Experience> {
    let rules = arena.rules;
    let lambda = arena.get(&LAMBDA) as f32;
    let mut thinker = player.thinker(rules);
    let mut evaluator = DuelEvaluator::new(player, rules);
    let mut experience = Experience::default();
    while moves > 0 {
        let mut duel = Duel::new(rules, seed.child(experience.duels));
        require!(duel.result().is_none(), "there is nothing to learn from: the first piece has no move");
        let mut outcomes: [Vec<MoveOutcome>; 2] = Default::default();
        while moves > 0 && duel.result().is_none() {
            arena.stop.check()?;
            for side in duel.choosing() {
                let Move::Place(placement) = thinker.best(&duel.games[side]).choice else { continue };
                outcomes[side].push(evaluator.after(&DuelInputs::of(rules, &duel.games[side]), placement));
                duel.choose(rules, side, placement, 0);
                moves = moves.saturating_sub(1);
                arena.stop.advance(1);
            }
            duel.advance(rules);
        }
        for (outcomes, game) in outcomes.iter().zip(&duel.games) {
            // What followed a position is known for all but the last, unless garbage ended the game there.
            let mut followed = (game.status == Status::Lost).then_some(-player.loss_cost);
            for MoveOutcome { reward, position, .. } in outcomes.iter().rev() {
                experience.targets.extend(position.zip(followed));
                let guess = evaluator.value(position.as_ref());
                let value = followed.map_or(guess, |followed| lambda * followed + (1.0 - lambda) * guess);
                followed = Some(reward + player.discount * value);
            }
            experience.attack += game.tally.attack;
            experience.spins += game.tally.spins;
            experience.ticks += game.tally.ticks;
        }
        experience.duels += 1;
    }
    Ok(experience)
}
