//! Deep Q-learning on raw cells, with a replay memory, a target network and double Q-learning.

use std::sync::Arc;

use rand::seq::IndexedRandom;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    practice::Practice,
    replay_buffer::{Played, ReplayBuffer, Sample, require_moves},
    settings::{self, BATCH_SIZE, DISCOUNT, GAMES, HIDDEN, LEARNING_RATE, MAX_PIECES, SAMPLES},
    training::{Model, bytes_needed, mean, report},
};
use crate::{
    base::Result,
    diagram::Diagram,
    game::{Game, Move, Placement, Rules},
    learn::{
        Arena, Learner, Snapshot, StepKind, Stream,
        reinforce::exploration::{EPSILON, EXPLORATION, Exploration, TEMPERATURE, greediest},
    },
    net::deep::{Architecture, Batch, Network, Pass, Target},
    player::{
        Player, Rewards,
        deep::{ActionValues, InputGroup, Observation, StateEncoder},
    },
    settings::{Category, Declaration, Setting, Settings},
};

const EPSILON_STEPS: Setting<u64> = Setting::count("epsilon_steps", 30, 0, 1_000_000)
    .slider(0.0, 200.0)
    .live_in(Category::Exploring)
    .titled("Steps to settle down")
    .only_if(|settings| matches!(Exploration::new(settings), Exploration::Epsilon(_)))
    .help("Steps over which ε falls from 1 to epsilon");
const MEMORY: Setting<usize> = Setting::size("memory", 50_000, 1, 10_000_000)
    .slider(1_000.0, 500_000.0)
    .live_in(Category::Learning)
    .titled("Moves remembered")
    .help("The newest moves that are kept to learn from");
const UPDATES: Setting<u64> = Setting::count("updates", 500, 1, 1_000_000)
    .slider(10.0, 5_000.0)
    .live_in(Category::Learning)
    .help("Batches drawn from the memory in each step");
const TARGET_EVERY: Setting<u64> = Setting::count("target_every", 250, 1, 1_000_000)
    .slider(1.0, 5_000.0)
    .live_in(Category::Learning)
    .titled("Updates for each target")
    .help("Updates from one copy into the target network to the next. 1 is as good as having none");
const DOUBLE: Setting<bool> = Setting::flag("double", true)
    .live_in(Category::Learning)
    .titled("Double Q-learning")
    .help("Whether the next move is picked by the learning network, and only valued by the target network");

#[derive(Clone, Serialize, Deserialize)]
pub struct Dqn {
    online: Model,
    target: Arc<Network>,
    updates: u64,
    #[serde(rename = "memory")]
    replay_buffer: ReplayBuffer,
    #[serde(default)]
    practice: Practice,
}

impl Learner for Dqn {
    const NAME: &'static str = "dqn";
    const ABOUT: &'static str = "A network gives a value, Q, to each column and turn, and in practice some moves are random, to explore. \
        It remembers its moves, and learns to predict each one's reward plus the best Q that followed.";
    const STEP: &'static str = "round";
    const STEP_KIND: StepKind = StepKind::Practice;
    const MEASURE: &'static str = "lines";
    const COLUMNS: &'static [&'static str] = &["loss", "mean_value"];

    fn settings() -> Vec<Declaration> {
        let pace = [LEARNING_RATE.starting_at(0.000_1), DISCOUNT.starting_at(0.99), EPSILON.starting_at(0.01)];
        let exploring = [EPSILON_STEPS.declared(), EXPLORATION.declared(), TEMPERATURE.declared()];
        let sizes = [SAMPLES.starting_at(4_000.0), MEMORY, BATCH_SIZE.starting_at(64.0)].map(|size| size.declared());
        let updating = [UPDATES.declared(), TARGET_EVERY.declared(), DOUBLE.declared()];
        let rest = [GAMES.starting_at(10.0).declared(), MAX_PIECES.declared(), HIDDEN.declared()];
        [
            &pace.map(|setting| setting.declared())[..],
            &exploring,
            &settings::reward_settings(),
            &sizes,
            &updating,
            &rest,
        ]
        .concat()
    }

    fn check(rules: &Rules, settings: &Settings) -> Result<u64> {
        ActionValues::require_rules(rules)?;
        require_moves(rules)?;
        Ok(bytes_needed(&architecture(rules, settings), 1, settings.get(&MEMORY) + settings.get(&SAMPLES)))
    }

    fn follows(old: &Rules, new: &Rules, _: &Settings) -> Result<()> {
        crate::learn::reinforce::follows(old, new)
    }

    fn start(arena: &Arena) -> Self {
        let online = Model::untrained(arena, architecture(arena.rules, arena.settings), 0);
        Self {
            target: online.network.clone(),
            online,
            updates: 0,
            replay_buffer: ReplayBuffer::default(),
            practice: Practice::default(),
        }
    }

    fn view(&self) -> Diagram {
        self.practice.view()
    }

    fn step(&mut self, arena: &Arena) -> Result<Snapshot> {
        let rules = arena.rules;
        let encoder = encoder(rules);
        player(rules, &self.online.network).check(rules)?;
        player(rules, &self.target).check(rules)?;

        let played = self.collect(arena, &encoder)?;
        let transitions = self.replay_buffer.samples(arena)?;
        self.practice = Practice::of(rules, &transitions[transitions.len().saturating_sub(played.pieces as usize)..]);
        let mut rng = arena.seed(Stream::Learning).child(1).rng();
        let mut loss = 0.0;
        let mut recent_targets = Vec::new();
        arena.stop.begin("moves relived", arena.get(&UPDATES) * arena.get(&BATCH_SIZE) as u64);
        for _ in 0..arena.get(&UPDATES) {
            if self.updates.is_multiple_of(arena.get(&TARGET_EVERY)) {
                self.target = self.online.network.clone();
                recent_targets.clear();
            }
            let minibatch: Vec<_> = (0..arena.get(&BATCH_SIZE)).filter_map(|_| transitions.choose(&mut rng)).collect();
            let examples: Vec<_> =
                minibatch.par_chunks(128).flat_map_iter(|some| self.td_targets(arena, &encoder, some)).collect();
            loss += self.online.train_step(arena, &examples, |&(sample, td_target), batch| {
                encoder.write(rules, &sample.observation, None, batch);
                Target::new(ActionValues::output_of(rules, sample.made.pose), td_target)
            })?;
            let room = transitions.len().saturating_sub(recent_targets.len());
            recent_targets.extend(examples.iter().map(|(_, td_target)| td_target).take(room));
            self.updates = self.updates.wrapping_add(1);
        }

        let leader = Arc::new(player(rules, &self.online.network));
        let snapshot = report(arena, leader, Rewards { lines: 1.0, ..Rewards::default() }, played)?;
        let columns = vec![loss / arena.get(&UPDATES) as f64, mean(&recent_targets)];
        Ok(Snapshot { columns, view: self.view(), ..snapshot })
    }
}

impl Dqn {
    fn collect(&mut self, arena: &Arena, encoder: &StateEncoder) -> Result<Played> {
        let rules = arena.rules;
        let network = &*self.online.network;
        let exploration = match (Exploration::new(arena.settings), arena.get(&EPSILON_STEPS)) {
            (Exploration::Epsilon(last), steps) if arena.step <= steps => {
                Exploration::Epsilon(1.0 + (last - 1.0) * (arena.step - 1) as f64 / steps as f64)
            }
            (settled, _) => settled,
        };
        let played = self.replay_buffer.collect(arena, arena.get(&SAMPLES), exploration, || {
            let mut batch = Batch::default();
            let mut pass = Pass::default();
            move |observation, placements, values| {
                batch.clear();
                encoder.write(rules, observation, None, &mut batch);
                network.forward(&batch, &mut pass);
                offered(rules, &observation.game, network.outputs(&pass, 0), placements, values);
            }
        })?;
        self.replay_buffer.keep(arena.get(&MEMORY));
        Ok(played)
    }

    /// Each sample with r + γ Q(s', a'), for the best a' on offer, or with r alone if the game was lost.
    fn td_targets<'s>(&self, arena: &Arena, encoder: &StateEncoder, samples: &[&'s Sample]) -> Vec<(&'s Sample, f32)> {
        let rules = arena.rules;
        let rewards = settings::rewards(arena.rules, arena.settings);
        let discount = arena.get(&DISCOUNT) as f32;
        let double = arena.get(&DOUBLE);
        let after = |sample: &&Sample| {
            let mut game = sample.observation.game;
            game.play(rules, Move::Place(sample.made));
            Observation::of(rules, &game)
        };
        let (nexts, mut batch): (Vec<_>, _) = (samples.iter().map(after).collect(), Batch::default());
        nexts.iter().for_each(|next| encoder.write(rules, next, None, &mut batch));
        let mut by_target = Pass::default();
        let mut by_online = Pass::default();
        self.target.forward(&batch, &mut by_target);
        if double {
            self.online.network.forward(&batch, &mut by_online);
        }

        let mut placements = Vec::new();
        let mut values = Vec::new();
        let td_target = |(index, (&sample, next)): (usize, (&&'s Sample, &Observation))| {
            let valued = self.target.outputs(&by_target, index);
            let picking = if double { self.online.network.outputs(&by_online, index) } else { valued };
            offered(rules, &next.game, picking, &mut placements, &mut values);
            let best = placements.get(greediest(&values)).filter(|_| !next.is_lost());
            let future = best.map_or(0.0, |best| valued[ActionValues::output_of(rules, best.pose)]);
            (sample, rewards.of_move(rules, &sample.observation.game, &next.game) + discount * future)
        };
        samples.iter().zip(&nexts).enumerate().map(td_target).collect()
    }
}

/// The drops on offer and their outputs. The other outputs are masked.
fn offered(rules: &Rules, game: &Game, outputs: &[f32], placements: &mut Vec<Placement>, values: &mut Vec<f32>) {
    placements.clear();
    game.for_each_placement(rules, |placement| placements.push(placement));
    values.clear();
    values.extend(placements.iter().map(|placement| outputs[ActionValues::output_of(rules, placement.pose)]));
}

fn encoder(rules: &Rules) -> StateEncoder {
    StateEncoder::new(rules, vec![InputGroup::Cells, InputGroup::Pieces], rules.previews)
}

fn player(rules: &Rules, network: &Arc<Network>) -> ActionValues {
    ActionValues { encoder: encoder(rules), network: network.clone() }
}

fn architecture(rules: &Rules, settings: &Settings) -> Architecture {
    encoder(rules).architecture(rules, Vec::new(), [settings.get(&HIDDEN), vec![ActionValues::outputs(rules)]].concat())
}
