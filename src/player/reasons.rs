//! Shares out the difference between two moves' values among a player's inputs.

use super::{Beam, Candidate, Scorer};
use crate::{
    features::{Afterstate, Feature},
    game::{Game, Rules},
    net::deep::{Batch, Network, Pass},
};

/// One input's part in why one move is worth more than another.
#[derive(Clone, Debug, PartialEq)]
pub struct Reason {
    pub label: String,
    /// What it is, in a sentence.
    pub about: &'static str,
    /// With its column.
    pub feature: Option<(Feature, usize)>,
    /// For each move, if it is one number.
    pub values: Option<[f32; 2]>,
    pub share: f32,
}

impl Reason {
    pub fn new(label: &str, about: &'static str, share: f32) -> Self {
        Self { label: label.into(), about, feature: None, values: None, share }
    }

    /// For a term that is simply added to the value.
    pub fn term(label: &str, about: &'static str, values: [f32; 2]) -> Self {
        Self { values: Some(values), ..Self::new(label, about, values[0] - values[1]) }
    }

    /// Adds what a search made of the two moves, beyond what `reasons` account for.
    pub fn with_search(reasons: Vec<Self>, pair: [Candidate; 2]) -> Vec<Self> {
        let about = "What trying the pieces to come added to the player's first impression.";
        Self::with_rest(reasons, pair, "the pieces to come", about)
    }

    /// For a value network with this search.
    pub fn with_remainder(reasons: Vec<Self>, pair: [Candidate; 2], search: Beam) -> Vec<Self> {
        if search.depth > 1 {
            return Self::with_search(reasons, pair);
        }
        Self::with_rest(reasons, pair, "the rest", "Rounding, a lost game, or a piece that is not yet known.")
    }

    /// For a network that has an output for each move, and so sees the same for both.
    pub fn with_leaning(reasons: Vec<Self>, pair: [Candidate; 2]) -> Vec<Self> {
        Self::with_rest(reasons, pair, "its leaning", "How much it prefers A to B when it sees nothing at all.")
    }

    /// Adds what `reasons` leave unexplained, if there is any.
    pub fn with_rest(
        mut reasons: Vec<Self>,
        [one, other]: [Candidate; 2],
        label: &str,
        about: &'static str,
    ) -> Vec<Self> {
        let rest = one.value - other.value - reasons.iter().map(|reason| reason.share).sum::<f32>();
        let noise = 1e-6 * one.value.abs().max(other.value.abs());
        reasons.extend((rest.abs() > noise).then(|| Self::new(label, about, rest)));
        reasons
    }
}

/// Each of `count` inputs' share of `value` at a mix of all ones, less `value` at all zeros.
///
/// The inputs go from 0 to 1 in small steps, one at a time, and each is credited with what its steps change. The
/// shares therefore add up, and come close to integrated gradients. The order turns round with every step, so that
/// none is favoured.
pub fn shares(count: usize, mut value: impl FnMut(&[f32]) -> f32) -> Vec<f32> {
    const STEPS: u8 = 16;
    let mut mix = vec![0.0; count];
    let mut shares = vec![0.0; count];
    let mut last = value(&mix);
    for step in 1..=STEPS {
        for place in 0..count {
            let input = if step % 2 == 0 { place } else { count - 1 - place };
            mix[input] = f32::from(step) / f32::from(STEPS);
            let next = value(&mix);
            shares[input] += f64::from(next) - f64::from(std::mem::replace(&mut last, next));
        }
    }
    shares.into_iter().map(|share| share as f32).collect()
}

/// The shares of the first `count` nodes of a small network. `score` may overwrite the others.
pub fn shares_of_nodes([one, other]: &[Vec<f32>; 2], count: usize, score: impl Fn(&mut [f32]) -> f32) -> Vec<f32> {
    let mut nodes = one.clone();
    shares(count, |mix| {
        for (input, &share) in mix.iter().enumerate() {
            // An input that is the same for both must stay just so, or rounding would give it a share.
            nodes[input] = if share == 1.0 { one[input] } else { other[input] + share * (one[input] - other[input]) };
        }
        score(&mut nodes)
    })
}

pub fn of_features(scorer: &impl Scorer, rules: &Rules, game: &Game, pair: [Candidate; 2]) -> Vec<Reason> {
    let width = rules.width.into();
    let inputs = scorer.inputs();
    let nodes = pair.map(|candidate| scorer.nodes(rules, game, candidate.choice));
    let shares = shares_of_nodes(&nodes, inputs.count(width), |nodes| scorer.score(nodes));
    let afterstates = pair.map(|it| Afterstate::new(rules, &game.well, it.choice.pose(game)));
    let reason = |(((feature, column), label), share): (((Feature, usize), String), f32)| Reason {
        label,
        about: feature.about(),
        feature: Some((feature, column)),
        values: Some(afterstates.map(|afterstate| afterstate.value(feature, column))),
        share,
    };
    inputs.each(width).zip(inputs.labels(width)).zip(shares).map(reason).collect()
}

/// A run of a deep network's inputs that belong together, and where it ends.
pub struct InputRun {
    pub label: &'static str,
    pub about: &'static str,
    pub end: usize,
}

/// Between the two examples of `both`. If the network has convolutions, their picture is one more reason.
pub fn of_runs(network: &Network, both: &Batch, runs: &[InputRun], value: impl Fn(&[f32]) -> f32) -> Vec<Reason> {
    let sees_picture = !network.architecture().convolutions.is_empty();
    let mut batch = Batch::default();
    let mut pass = Pass::default();
    let run_of = |input: u32| runs.partition_point(|run| run.end <= input as usize);
    let entries =
        |example: usize, run: usize| both.example(example).1.iter().filter(move |entry| run_of(entry.0) == run);
    // A run that is the same for both must stay just so, or rounding would give it a share.
    let same: Vec<bool> = (0..runs.len()).map(|run| entries(0, run).eq(entries(1, run))).collect();
    let shares = shares(runs.len() + usize::from(sees_picture), |mix| {
        batch.clear();
        batch.begin(both.example(usize::from(mix[mix.len() - 1] < 0.5)).0);
        for example in 0..2 {
            for &(input, amount) in both.example(example).1 {
                let share = if same[run_of(input)] { 1.0 } else { mix[run_of(input)] };
                batch.add(input as usize, amount * if example == 0 { share } else { 1.0 - share });
            }
        }
        network.forward(&batch, &mut pass);
        value(network.outputs(&pass, 0))
    });
    let picture = ("the picture", "The well's cells, as the filters see them.");
    let names = runs.iter().map(|run| (run.label, run.about)).chain([picture]);
    names.zip(shares).map(|((label, about), share)| Reason::new(label, about, share)).collect()
}
