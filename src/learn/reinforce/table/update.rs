//! The ways to move a table's values towards what play has shown.
//!
//! They see a game as a chain of addresses with a reward on each link, and so serve afterstate
//! values and action values alike.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::{
    base::maths,
    choices,
    diagram::{Correction, Diagram},
    player::table::{Address, Addressing, Table, TableEntry, picture_of_state},
    settings::{Category, Declaration, Setting, Settings},
};

choices! {
    enum Rule as "update" {
        Td = "td",
        SarsaLambda = "sarsa-lambda",
        Sarsa = "sarsa",
        QLearning = "q-learning",
    }
}

const UPDATE: Setting<Rule> = Setting::choice("update", "td")
    .live_in(Category::Learning)
    .help("How values are learned: TD(0), Sarsa(λ) with replacing traces, n-step Sarsa or n-step Q-learning");
pub const LEARNING_RATE: Setting<f64> = Setting::number("learning_rate", 0.2, 0.0, 1.0)
    .live_in(Category::Learning)
    .rate()
    .help("α: the share of its error that a value is corrected by");
pub const SETTLING_VISITS: Setting<u64> = Setting::count("settling_visits", 0, 0, 1_000_000_000)
    .slider(0.0, 10_000.0)
    .live_in(Category::Learning)
    .help("An entry's α falls to a half after this many visits, a third after twice as many, and so on. 0 keeps it");
pub const MIN_LEARNING_RATE: Setting<f64> = Setting::number("min_learning_rate", 0.0, 0.0, 1.0)
    .slider(0.0, 0.1)
    .live_in(Category::Learning)
    .titled("Lowest learning rate")
    .only_if(|settings| settings.get(&SETTLING_VISITS) > 0)
    .rate()
    .help("Settling takes α no lower than this");
const LAMBDA: Setting<f64> = Setting::number("lambda", 0.625, 0.0, 1.0)
    .live_in(Category::Learning)
    .only_if(|settings| settings.get(&UPDATE) == Rule::SarsaLambda)
    .help("λ: under sarsa-lambda, traces fade by γ × λ with each piece");
const N_STEPS: Setting<usize> = Setting::size("n_steps", 1, 1, MOST_RECENT)
    .slider(1.0, 20.0)
    .live_in(Category::Learning)
    .titled("Real rewards summed")
    .only_if(|settings| matches!(settings.get(&UPDATE), Rule::Sarsa | Rule::QLearning))
    .help("n: under sarsa and q-learning, how many real rewards are summed before the table's own estimate");

const MOST_RECENT: usize = 1_000;
/// A trace fainter than this is dropped.
const FAINTEST: f32 = 0.01;

/// What follows an address: a reward, then the rest of the game, as the table values it.
#[derive(Clone, Copy, Debug)]
pub struct Transition {
    pub reward: f32,
    pub value: f32,
}

/// One change of a value, kept to be shown.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct TableUpdate {
    state: u32,
    old: f32,
    /// The rewards that were summed, and the value that followed them with its discount.
    reward: f32,
    next: f32,
    weight: f32,
    rate: f32,
    new: f32,
}

impl TableUpdate {
    pub fn view(self, addressing: Addressing) -> Diagram {
        let Self { state, old, reward, next, weight, rate, new } = self;
        let state = picture_of_state("a past state", addressing.state, addressing.width.into(), state);
        Diagram::Correction(Correction { state, old, reward, next, weight, rate, new })
    }
}

pub struct Updater {
    rule: Rule,
    rate: Rate,
    discount: f32,
    lambda: f32,
    steps: usize,
    /// Recent addresses, oldest first, each with its trace or with the reward that followed it.
    recent: VecDeque<(Address, f32)>,
    /// The sum of the errors' sizes, and their number.
    errors: (f64, u64),
    /// The one with the largest error so far.
    pub largest: Option<TableUpdate>,
}

impl Updater {
    pub const SETTINGS: [Declaration; 6] = [
        LEARNING_RATE.declared(),
        UPDATE.declared(),
        LAMBDA.declared(),
        N_STEPS.declared(),
        SETTLING_VISITS.declared(),
        MIN_LEARNING_RATE.declared(),
    ];

    pub fn new(settings: &Settings, discount: f32) -> Self {
        let rule = settings.get(&UPDATE);
        let first = settings.get(&LEARNING_RATE) as f32;
        let settling = settings.get(&SETTLING_VISITS) as f32;
        let floor = settings.get(&MIN_LEARNING_RATE) as f32;
        Self {
            rule,
            rate: Rate { first, settling, floor: if settling == 0.0 { first } else { floor.min(first) } },
            discount,
            lambda: settings.get(&LAMBDA) as f32,
            steps: if rule == Rule::Td { 1 } else { settings.get(&N_STEPS) },
            recent: VecDeque::new(),
            errors: (0.0, 0),
            largest: None,
        }
    }

    /// Learns from one link: what the move taken next led to, and what the best move would have.
    #[inline]
    pub fn learn(&mut self, table: &mut Table, address: Address, taken: Transition, best: Transition) {
        if self.rule == Rule::SarsaLambda {
            return self.trace(table, address, taken);
        }
        self.recent.push_back((address, taken.reward));
        if self.recent.len() == self.steps {
            self.back_up(table, if self.rule == Rule::QLearning { best } else { taken });
        }
    }

    /// Ends a game, whose remainder after the last link is worth `value`.
    pub fn finish(&mut self, table: &mut Table, value: f32) {
        if self.rule == Rule::SarsaLambda {
            self.recent.clear();
        }
        while let Some(&(_, reward)) = self.recent.back() {
            self.back_up(table, Transition { reward, value });
        }
    }

    /// The mean size of the errors so far.
    pub fn mean_error(&self) -> f64 {
        self.errors.0 / self.errors.1.max(1) as f64
    }

    /// Moves the oldest address among the recent towards the rewards since, ending in `last`.
    #[inline]
    fn back_up(&mut self, table: &mut Table, last: Transition) {
        let earlier = self.recent.iter().rev().skip(1);
        let target =
            earlier.fold(self.td_target(last), |value, &(_, reward)| self.td_target(Transition { reward, value }));
        let Some((address, _)) = self.recent.pop_front() else { return };
        let entry = table.entry(address);
        let error = target - entry.value;
        let before = *entry;
        entry.value += self.rate.after(entry.visits) * error;
        if self.count(error) {
            let weight = maths::powi(self.discount, self.recent.len() as u32 + 1);
            self.keep(address, [before, *entry], Transition { reward: target - weight * last.value, ..last }, weight);
        }
    }

    /// Shares one step's error among the recent addresses.
    fn trace(&mut self, table: &mut Table, address: Address, next: Transition) {
        let before = table.get(address);
        let error = self.td_target(next) - before.value;
        self.recent.retain(|&(other, trace)| other != address && trace >= FAINTEST);
        if self.recent.len() == MOST_RECENT {
            self.recent.pop_front();
        }
        self.recent.push_back((address, 1.0));
        for (address, trace) in &mut self.recent {
            let entry = table.entry(*address);
            entry.value += self.rate.after(entry.visits) * error * *trace;
            *trace *= self.discount * self.lambda;
        }
        if self.count(error) {
            self.keep(address, [before, table.get(address)], next, self.discount);
        }
    }

    fn td_target(&self, transition: Transition) -> f32 {
        transition.reward + self.discount * transition.value
    }

    /// Says whether it is the largest so far.
    fn count(&mut self, error: f32) -> bool {
        self.errors = (self.errors.0 + f64::from(error.abs()), self.errors.1 + 1);
        error.abs() > self.largest.map_or(0.0, |it| (it.reward + it.weight * it.next - it.old).abs())
    }

    #[cold]
    fn keep(
        &mut self,
        address: Address,
        [before, after]: [TableEntry; 2],
        Transition { reward, value: next }: Transition,
        weight: f32,
    ) {
        let rate = self.rate.after(before.visits);
        self.largest = Some(TableUpdate {
            state: address.state(),
            old: before.value,
            reward,
            next,
            weight,
            rate,
            new: after.value,
        });
    }
}

/// α, as it falls with an entry's visits.
#[derive(Clone, Copy)]
struct Rate {
    first: f32,
    settling: f32,
    floor: f32,
}

impl Rate {
    fn after(self, visits: u32) -> f32 {
        self.floor.max(self.first * self.settling / (self.settling + visits as f32))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn updater(assignments: &[(&str, &str)]) -> Updater {
        let mut settings = Settings::defaults(Updater::SETTINGS.into());
        for (name, text) in [("learning_rate", "0.5")].iter().chain(assignments) {
            settings.set(name, &settings.find(name).unwrap().0.parse(text).unwrap()).unwrap();
        }
        Updater::new(&settings, 0.5)
    }

    /// The values of states 0 to 2, all at first 0, after a game through `states` that pays 8, 16
    /// and 32 and is then worth 64. The best move would always have paid 100 more.
    fn learned(assignments: &[(&str, &str)], states: [u32; 3]) -> [f32; 3] {
        let mut updater = updater(assignments);
        let mut table = Table::new(0.0);
        for (state, (reward, value)) in states.into_iter().zip([(8.0, 0.0), (16.0, 0.0), (32.0, 64.0)]) {
            let best = Transition { reward: reward + 100.0, value };
            updater.learn(&mut table, Address::new(state, 0), Transition { reward, value }, best);
        }
        updater.finish(&mut table, 64.0);
        [0, 1, 2].map(|state| table.get(Address::new(state, 0)).value)
    }

    #[test]
    fn each_rule_gives_the_values_worked_out_on_paper() {
        let chain = [0, 1, 2];
        assert_eq!(learned(&[("update", "td"), ("n_steps", "2")], chain), [4.0, 8.0, 32.0]);
        assert_eq!(learned(&[("update", "q-learning")], chain), [54.0, 58.0, 82.0]);
        assert_eq!(learned(&[("update", "sarsa"), ("n_steps", "2")], chain), [8.0, 24.0, 32.0]);
        assert_eq!(learned(&[("update", "sarsa-lambda"), ("lambda", "0.5")], chain), [8.0, 16.0, 32.0]);
    }

    #[test]
    fn full_traces_and_long_returns_both_give_the_monte_carlo_update() {
        assert_eq!(learned(&[("update", "sarsa-lambda"), ("lambda", "1")], [0, 1, 2]), [16.0, 24.0, 32.0]);
        assert_eq!(learned(&[("update", "sarsa"), ("n_steps", "9")], [0, 1, 2]), [16.0, 24.0, 32.0]);
    }

    #[test]
    fn a_second_visit_replaces_the_trace_and_does_not_add_to_it() {
        // State 0 stands at 8 when it comes up again, so its error is 64 - 8.
        assert_eq!(learned(&[("update", "sarsa-lambda"), ("lambda", "1")], [0, 1, 0]), [36.0, 22.0, 0.0]);
    }

    #[test]
    fn the_rate_settles_to_its_floor() {
        let rate = updater(&[("settling_visits", "10"), ("min_learning_rate", "0.1")]).rate;
        assert_eq!([0, 10, 30, 1_000].map(|visits| rate.after(visits)), [0.5, 0.25, 0.125, 0.1]);
        assert_eq!([0, 1_000].map(|visits| updater(&[]).rate.after(visits)), [0.5, 0.5]);
    }
}
