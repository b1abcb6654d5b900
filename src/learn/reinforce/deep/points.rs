//! Maxout learns the points still to come, by TD(λ) on the exact mean over the next piece.

use std::sync::{Arc, OnceLock};

use rand::{RngExt, seq::SliceRandom};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    baseline::Stretches,
    replay_buffer::Played,
    settings::{
        BATCH_SIZE, DEPTH, DISCOUNT, GAMES, HIDDEN, LAMBDA, LEARNING_RATE, MAX_PIECES, SAMPLES, SCHEDULE, WIDTH,
    },
    training::{Model, bytes_needed, histogram, mean, report, scheduled_rate},
};
use crate::{
    base::{Result, Seed},
    game::{Game, Rules, Status},
    learn::{Arena, Learner, Snapshot, StepKind, Stream},
    net::deep::Architecture,
    player::{
        Beam, Player, Rewards, first_best,
        maxout::{Maxout, MaxoutEvaluator, Position, Stage, Style},
    },
    require,
    settings::{Category, Declaration, Setting, Settings},
};

/// The moves that one thread makes at a time.
const ROLLOUT: usize = 256;
/// The moves that one network makes before it is fitted to them.
const SITTING: usize = 64 * ROLLOUT;

const HINT: Setting<f64> = Setting::number("hint", 1.0, 0.0, 10.0).slider(0.0, 2.0).live_in(Category::Rewards).help(
    "A bonus for fours and for an open right column, which is gone halfway through schedule_steps. Without it, fours are not found",
);

#[derive(Clone, Serialize, Deserialize)]
pub struct PointsLearner {
    model: Model,
    stretches: Stretches,
}

/// What one thread's games came to.
struct Experience {
    /// Each position with what its value should be.
    targets: Vec<(Position, f32)>,
    stretches: Stretches,
    games: u64,
    lines: u64,
    fours: u64,
}

impl Learner for PointsLearner {
    const NAME: &'static str = "points-to-come";
    const ABOUT: &'static str = "A network values each well by the points still to come, once for each piece that may be \
        next. It practises from all stages of the game, and fits each value to the best move's.";
    const STEP: &'static str = "round";
    const STEP_KIND: StepKind = StepKind::Practice;
    const MEASURE: &'static str = "score";
    const COLUMNS: &'static [&'static str] = &["expected_score", "share_of_fours", "loss"];
    const CHARTED: Option<usize> = Some(0);

    fn settings() -> Vec<Declaration> {
        let rates = [LEARNING_RATE.starting_at(0.002), DISCOUNT.starting_at(0.98), LAMBDA.starting_at(0.5), HINT];
        let sizes = [SAMPLES, BATCH_SIZE.starting_at(1_024.0), WIDTH].map(|size| size.declared());
        let counts = [SCHEDULE, DEPTH, GAMES, MAX_PIECES.starting_at(2_000.0)].map(|count| count.declared());
        [&rates.map(|setting| setting.declared())[..], &sizes, &counts, &[HIDDEN.declared()]].concat()
    }

    fn check(rules: &Rules, settings: &Settings) -> Result<u64> {
        Maxout::require_rules(rules)?;
        require!(
            rules.timing.last_line.is_some(),
            "it learns the points still to come, so it needs rules with a last_line, such as `nes-30hz`"
        );
        require!(!settings.get(&HIDDEN).is_empty(), "this network needs at least one of hidden_layers");
        require!(settings.get(&DEPTH) <= 2, "this player searches no further than the next piece: a search_depth of 2");
        let architecture = architecture(rules, settings);
        architecture.check()?;
        Ok(bytes_needed(&architecture, 1, SITTING))
    }

    fn accepts_parent(player: &dyn Player, step: u64, rules: &Rules, settings: &Settings) -> Result<()> {
        require!(step == 1, "the points-to-come learner takes in a saved player only at its start");
        let fits = |saved: &Maxout| *saved.style_for(rules).network.architecture() == architecture(rules, settings);
        require!(
            player.downcast().is_some_and(fits),
            "the player is not a maxout with this run's hidden_layers and speeds"
        );
        Ok(())
    }

    fn follows(old: &Rules, new: &Rules, _: &Settings) -> Result<()> {
        require!(old.timing == new.timing, "what it has learned is about other levels");
        crate::learn::reinforce::follows(old, new)
    }

    fn start(arena: &Arena) -> Self {
        let model = Model::untrained(arena, architecture(arena.rules, arena.settings), 0);
        Self { model, stretches: Stretches::new(arena.rules) }
    }

    fn is_sound(&self, rules: &Rules, settings: &Settings) -> bool {
        *self.model.network.architecture() == architecture(rules, settings) && self.stretches.fits(rules)
    }

    fn step(&mut self, arena: &Arena) -> Result<Snapshot> {
        if let Some(saved) = arena.chosen_parents.first().and_then(|saved| saved.downcast::<Maxout>()) {
            self.model = Model::new(saved.style_for(arena.rules).network.clone());
        }
        let count = arena.get(&SAMPLES);
        arena.stop.begin("practice moves", count as u64);
        let (mut losses, mut targets, mut played) = (Vec::new(), Vec::new(), Played { games: 0, pieces: count as u64 });
        let (mut lines, mut fours) = (0, 0);
        for first in (0..count).step_by(SITTING) {
            let seed = arena.seed(Stream::Learning).child(first as u64);
            let moves = SITTING.min(count - first);
            let player = self.player(arena);
            let play =
                |index: usize| practise(arena, &player, seed.child(index as u64), ROLLOUT.min(moves - index * ROLLOUT));
            let rollouts: Vec<Experience> =
                (0..moves.div_ceil(ROLLOUT)).into_par_iter().map(play).collect::<Result<_>>()?;
            let mut examples: Vec<_> = rollouts.iter().flat_map(|rollout| &rollout.targets).collect();
            examples.shuffle(&mut seed.rng());
            let evaluator = MaxoutEvaluator::new(&player, arena.rules);
            for batch in examples.chunks(arena.get(&BATCH_SIZE)) {
                arena.stop.check()?;
                let network = &self.model.network;
                let gradient =
                    network.gradient(batch, |(position, points), batch| evaluator.write(position, *points, batch));
                losses.push(self.model.descend(arena, &gradient, scheduled_rate(arena))? as f32);
            }
            targets = examples.iter().map(|(_, points)| *points).collect();
            self.stretches.take_in(rollouts.iter().map(|rollout| &rollout.stretches));
            for rollout in &rollouts {
                (played.games, lines, fours) =
                    (played.games + rollout.games, lines + rollout.lines, fours + rollout.fours);
            }
            arena.stop.advance(moves as u64);
        }
        let player = self.player(arena);
        let columns =
            vec![player.styles[0].baseline[0].into(), 4.0 * fours as f64 / lines.max(1) as f64, mean(&losses)];
        let snapshot = report(arena, Arc::new(player), Rewards { score: 1.0, ..Rewards::default() }, played)?;
        Ok(Snapshot { columns, view: histogram(&targets), ..snapshot })
    }
}

impl PointsLearner {
    fn player(&self, arena: &Arena) -> Maxout {
        let rules = arena.rules;
        let style = Style {
            hands: rules.hands,
            timing: rules.timing.clone(),
            baseline: self.stretches.baseline(rules),
            network: self.model.network.clone(),
            quantised: OnceLock::new(),
        };
        let left = 1.0 - 2.0 * (arena.step - 1) as f64 / arena.get(&SCHEDULE) as f64;
        Maxout {
            search: Beam { depth: arena.get(&DEPTH) as u8, width: arena.get(&WIDTH) },
            discount: arena.get(&DISCOUNT) as f32,
            hint: (arena.get(&HINT) * left.max(0.0)) as f32,
            styles: vec![style],
        }
    }
}

fn architecture(rules: &Rules, settings: &Settings) -> Architecture {
    Stage::at(&rules.timing, 0).architecture(rules, &settings.get(&HIDDEN))
}

/// Plays until `moves` have been made, from any stage of the game.
fn practise(arena: &Arena, player: &Maxout, seed: Seed, moves: usize) -> Result<Experience> {
    let rules = arena.rules;
    let lambda = arena.get(&LAMBDA) as f32;
    let mut evaluator = MaxoutEvaluator::new(player, rules);
    let mut rng = seed.rng();
    let mut experience = Experience {
        targets: Vec::with_capacity(moves),
        stretches: Stretches::new(rules),
        games: 0,
        lines: 0,
        fours: 0,
    };
    let mut finished = false;
    while experience.targets.len() < moves {
        arena.stop.check()?;
        // Tetrominoes leave a well of ten empty only after an even number of lines. Starting again from 0 after the
        // last line gives the first lines as much practice as the others.
        let start = if finished { 0 } else { rng.random_range(0..player.styles[0].baseline.len() as u64) & !1 };
        let mut game = Game::new(rules, seed.child(experience.games)).after_lines(rules, start);
        require!(game.status == Status::Playing, "there is nothing to learn from: the first piece has no move");
        // For each move: how far its position's target lies from the network's guess.
        let mut surprises = Vec::new();
        while game.status == Status::Playing && experience.targets.len() < moves {
            let (target, candidates) = evaluator.practise(&game);
            experience.targets.push((Position::of(&game), target));
            surprises.push(target - evaluator.guess(&game));
            if candidates.is_empty() {
                break;
            }
            let before = game.tally;
            game.play(rules, first_best(candidates).choice);
            experience.stretches.count(&before, &game);
        }
        let mut carried = 0.0;
        for ((_, target), surprise) in experience.targets.iter_mut().rev().zip(surprises.into_iter().rev()) {
            carried *= lambda * player.discount;
            *target += carried;
            carried += surprise;
        }
        finished = game.status == Status::Finished;
        experience.games += 1;
        experience.lines += game.tally.lines - start;
        experience.fours += game.tally.fours;
    }
    Ok(experience)
}
