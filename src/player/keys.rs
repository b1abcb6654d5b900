//! A small network that values each key by what it senses of that one press.

use std::{ops::Range, sync::Arc};

use fearless_simd::{Level, Simd, f32x8, prelude::*};
use serde::{Deserialize, Serialize};

use super::{Candidate, Evolvable, Inspectable, Player, Thinker, diagrams, first_best, thinker::vectorized};
use crate::{
    base::{Result, names::Choice},
    diagram::{Bar, Bars, Diagram},
    dispatch,
    features::{KeyFeatures, KeyInput, LandingCache},
    game::{Game, Key, Move, Movement, Rules},
    net::Perceptron,
    require,
};

pub(super) const KEYS: usize = Key::ALL.len();

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct KeyNetwork {
    pub senses: Vec<KeyInput>,
    pub network: Perceptron,
}

impl KeyNetwork {
    pub fn input_count(senses: &[KeyInput]) -> usize {
        senses.iter().map(|sense| sense.labels().len()).sum()
    }

    /// Puts all keys through the network at once, one to a lane, and offers those not blocked.
    #[inline(always)]
    fn weigh<S: Simd>(
        &self,
        rules: &Rules,
        game: &Game,
        cache: &mut LandingCache,
        nodes: &mut [f32x8<S>],
    ) -> impl Iterator<Item = Candidate> + use<S> {
        let (mut frame, mut open) = (KeyFeatures::new(rules, game, cache), [false; KEYS]);
        for (lane, &key) in Key::ALL.iter().enumerate() {
            let Some(press) = frame.press(key) else { continue };
            open[lane] = true;
            let mut inputs = nodes.iter_mut();
            for &sense in &self.senses {
                frame.read(&press, sense, |values| {
                    values.iter().zip(&mut inputs).for_each(|(&value, input)| input[lane] = value);
                });
            }
        }
        self.network.forward(nodes);
        let values = nodes[nodes.len() - 1];
        let candidate = move |lane: usize| Candidate { choice: Move::Press(Key::ALL[lane]), value: values[lane] };
        (0..KEYS).filter(move |&lane| open[lane]).map(candidate)
    }

    #[inline(always)]
    fn blank_nodes<S: Simd>(&self, simd: S) -> Vec<f32x8<S>> {
        vec![f32x8::splat(simd, 0.0); self.network.node_count()]
    }
}

#[typetag::serde(name = "key-network")]
impl Player for KeyNetwork {
    fn check(&self, rules: &Rules) -> Result<()> {
        let sizes = self.network.sizes();
        let inputs = Self::input_count(&self.senses);
        require!(sizes.ends_with(&[1]), "a network that values keys has one output");
        require!(sizes[0] == inputs, "this player has weights for {} inputs, but its senses give {inputs}", sizes[0]);
        require_keys(rules)
    }

    fn explain(&self, rules: &Rules, game: &Game) -> Vec<Candidate> {
        dispatch!(Level::new(), simd => self.weigh(rules, game, &mut LandingCache::default(), &mut self.blank_nodes(simd)).collect())
    }

    fn genes(&self) -> &[f32] {
        self.network.weights()
    }

    fn thinker<'a>(&'a self, rules: &'a Rules) -> Box<dyn Thinker + 'a> {
        dispatch!(Level::new(), simd => {
            let mut cache = LandingCache::default();
            let mut nodes = self.blank_nodes(simd);
            vectorized(simd, #[inline(always)] move |game: &Game| first_best(self.weigh(rules, game, &mut cache, &mut nodes)))
        })
    }

    fn as_evolvable(&self) -> Option<&dyn Evolvable> {
        Some(self)
    }

    fn as_inspectable(&self) -> Option<&dyn Inspectable> {
        Some(self)
    }
}

impl Evolvable for KeyNetwork {
    fn gene_names(&self, _: &Rules) -> Vec<String> {
        self.network
            .weight_names(self.senses.iter().flat_map(|sense| sense.labels()).map(|label| label.to_string()).collect())
    }

    fn with_genes(&self, genes: Vec<f32>) -> Option<Arc<dyn Player>> {
        Some(Arc::new(Self { senses: self.senses.clone(), network: self.network.with_weights(genes) }))
    }

    fn gene_blocks(&self) -> Vec<Range<usize>> {
        self.network.matrices()
    }
}

impl Inspectable for KeyNetwork {
    fn view(&self, rules: &Rules, game: &Game, choice: Move) -> Diagram {
        let lane = Key::ALL.iter().position(|&key| choice == Move::Press(key)).unwrap_or(0);
        let (keys, nodes): (Diagram, Vec<f32>) = dispatch!(Level::new(), simd => {
            let mut nodes = self.blank_nodes(simd);
            let keys = key_bars(self.weigh(rules, game, &mut LandingCache::default(), &mut nodes), choice);
            (keys, nodes.iter().map(|node| node[lane]).collect())
        });
        let labels = self.senses.iter().flat_map(|sense| sense.labels()).map(|&label| label.into());
        let network = diagrams::perceptron(&self.network, &nodes, labels.collect(), vec![Key::NAMES[lane].into()]);
        Diagram::Across(vec![(2.0, network), (1.0, keys)])
    }
}

/// A bar for each of the seven keys, so that they keep their places from frame to frame.
pub(super) fn key_bars(candidates: impl Iterator<Item = Candidate>, choice: Move) -> Diagram {
    let candidates: Vec<Candidate> = candidates.collect();
    let bar = |&key: &Key| {
        let value = candidates.iter().find(|candidate| candidate.choice == Move::Press(key)).map(|found| found.value);
        Bar {
            label: key.name().into(),
            value: value.unwrap_or(f32::NAN),
            detail: if value.is_some() { String::new() } else { "blocked".into() },
            highlighted: choice == Move::Press(key),
        }
    };
    Diagram::Bars(Bars { title: "keys".into(), bars: Key::ALL.iter().map(bar).collect() })
}

/// For the `check` of a player that presses keys.
pub fn require_keys(rules: &Rules) -> Result<()> {
    require!(
        rules.movement == Movement::Keys,
        "this player presses a key each frame, but the rules `{}` ask where pieces land",
        rules.name
    );
    Ok(())
}
