//! A small network that values each key by what it senses of that one press.

use std::{
    ops::Range,
    sync::{Arc, OnceLock},
};

use fearless_simd::{Level, Simd};
use serde::{Deserialize, Serialize};

use super::{
    Candidate, Evolvable, Inspectable, Player, Reason, Thinker, diagrams, first_best,
    pictures::{self, KeyPictures},
    reasons,
    thinker::vectorized,
};
use crate::{
    base::{Result, names::Choice},
    diagram::Diagram,
    dispatch,
    features::{GROUND_SHAPES, KeyFeatures, KeyInput, LandingCache},
    game::{Game, Key, Move, Movement, Rules},
    net::{Perceptron, Wide},
    require,
};

pub(super) const KEYS: usize = Key::ALL.len();

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct KeyNetwork {
    pub senses: Vec<KeyInput>,
    pub network: Perceptron,
    /// If it senses the ground: the letters of the pieces that it knows, in order.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub pieces: String,
    /// How much each of them likes each shape of ground.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub likings: Vec<f32>,
    /// The weights, then the likings.
    #[serde(skip)]
    genes: OnceLock<Vec<f32>>,
}

impl KeyNetwork {
    pub fn new(senses: Vec<KeyInput>, network: Perceptron, pieces: String, likings: Vec<f32>) -> Self {
        Self { senses, network, pieces, likings, genes: OnceLock::new() }
    }

    /// The pieces that need likings.
    pub fn pieces_needed(senses: &[KeyInput], rules: &Rules) -> String {
        let pieces = rules.pieces.iter().filter(|_| senses.contains(&KeyInput::Ground));
        pieces.map(|piece| piece.letter.as_str()).collect()
    }

    pub fn liking_count(pieces: &str) -> usize {
        pieces.chars().count() * GROUND_SHAPES.len()
    }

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
        nodes: &mut [Wide<S, 1>],
    ) -> impl Iterator<Item = Candidate> + use<S> {
        let (mut frame, mut open) = (KeyFeatures::new(rules, game, &self.likings, cache), [false; KEYS]);
        for (lane, &key) in Key::ALL.iter().enumerate() {
            let Some(press) = frame.press(key) else { continue };
            open[lane] = true;
            let mut inputs = nodes.iter_mut();
            for &sense in &self.senses {
                frame.read(&press, sense, |values| {
                    values.iter().zip(&mut inputs).for_each(|(&value, input)| input.0[0][lane] = value);
                });
            }
        }
        self.network.forward(nodes);
        let Wide([values]) = nodes[nodes.len() - 1];
        let candidate = move |lane: usize| Candidate { choice: Move::Press(Key::ALL[lane]), value: values[lane] };
        (0..KEYS).filter(move |&lane| open[lane]).map(candidate)
    }

    #[inline(always)]
    fn blank_nodes<S: Simd>(&self, simd: S) -> Vec<Wide<S, 1>> {
        vec![Wide::splat(simd, 0.0); self.network.node_count()]
    }
}

#[typetag::serde(name = "key-network")]
impl Player for KeyNetwork {
    fn check(&self, rules: &Rules) -> Result<()> {
        let sizes = self.network.sizes();
        let inputs = Self::input_count(&self.senses);
        require!(sizes.ends_with(&[1]), "a network that values keys has one output");
        require!(sizes[0] == inputs, "this player has weights for {} inputs, but its senses give {inputs}", sizes[0]);
        let pieces = Self::pieces_needed(&self.senses, rules);
        require!(
            self.pieces == pieces,
            "this player knows the ground for the pieces `{}`, but needs it for `{pieces}`, in that order",
            self.pieces
        );
        let likings = Self::liking_count(&pieces);
        require!(self.likings.len() == likings, "this player needs {likings} likings, but has {}", self.likings.len());
        require!(self.likings.iter().all(|liking| liking.is_finite()), "every liking must be a finite number");
        require_keys(rules)
    }

    fn explain(&self, rules: &Rules, game: &Game) -> Vec<Candidate> {
        dispatch!(Level::new(), simd => self.weigh(rules, game, &mut LandingCache::default(), &mut self.blank_nodes(simd)).collect())
    }

    fn genes(&self) -> &[f32] {
        self.genes.get_or_init(|| [self.network.weights(), &self.likings].concat())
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
        let likings = self.pieces.chars().flat_map(|piece| GROUND_SHAPES.map(|shape| format!("{piece} likes {shape}")));
        self.network.weight_names(self.labels()).into_iter().chain(likings).collect()
    }

    fn with_genes(&self, mut genes: Vec<f32>) -> Option<Arc<dyn Player>> {
        let likings = genes.split_off(self.network.weights().len());
        Some(Arc::new(Self::new(self.senses.clone(), self.network.with_weights(genes), self.pieces.clone(), likings)))
    }

    fn gene_blocks(&self) -> Vec<Range<usize>> {
        let likings = self.network.weights().len()..self.genes().len();
        self.network.matrices().into_iter().chain([likings]).filter(|block| !block.is_empty()).collect()
    }
}

impl KeyNetwork {
    /// The keys on offer, and every node's value for one of them.
    fn think(&self, rules: &Rules, game: &Game, choice: Move) -> (Vec<Candidate>, Vec<f32>) {
        dispatch!(Level::new(), simd => {
            let mut nodes = self.blank_nodes(simd);
            let candidates = self.weigh(rules, game, &mut LandingCache::default(), &mut nodes).collect();
            (candidates, nodes.iter().map(|node| node.0[0][lane_of(choice)]).collect())
        })
    }

    fn labels(&self) -> Vec<String> {
        self.senses.iter().flat_map(|sense| sense.labels()).map(|&label| label.into()).collect()
    }
}

pub(super) fn lane_of(choice: Move) -> usize {
    Key::ALL.iter().position(|&key| choice == Move::Press(key)).unwrap_or(0)
}

impl Inspectable for KeyNetwork {
    fn view(&self, rules: &Rules, game: &Game, choice: Move) -> Diagram {
        let (candidates, nodes) = self.think(rules, game, choice);
        let rival = pictures::runner_up(&candidates, choice);
        let sizes = self.network.sizes();
        let mut drove = Vec::new();
        let busiest = KeyPictures::busiest(&nodes[sizes[0]..][..sizes[1]]);
        let mut hidden: Vec<_> = busiest.into_iter().map(|node| (node, Vec::new())).collect();
        // It senses features and not cells, so a cell's part is found by filling or emptying it.
        for (cell, well) in pictures::variations(&game.well, rules.height.into()) {
            if rules.cells(game.falling.pose).any(|taken| taken == cell) {
                continue;
            }
            let mut varied = *game;
            varied.well = well;
            let (other_candidates, other_nodes) = self.think(rules, &varied, choice);
            let leads =
                pictures::lead(&candidates, choice, rival).zip(pictures::lead(&other_candidates, choice, rival));
            let Some((now, then)) = leads else { continue };
            drove.push((cell, now - then));
            let sign = if well.filled(cell.0, cell.1) { 1.0 } else { -1.0 };
            for (node, values) in &mut hidden {
                values.push((cell, sign * (other_nodes[sizes[0] + *node] - nodes[sizes[0] + *node])));
            }
        }
        let pictures = KeyPictures::new(rules, game, &candidates, choice, drove, hidden);
        let network =
            diagrams::perceptron(&self.network, &nodes, self.labels(), vec![Key::NAMES[lane_of(choice)].into()]);
        let parts = vec![(1.5, pictures.wells), (0.8, pictures.keypad), (1.0, pictures.nodes)];
        Diagram::Across(vec![(1.0, Diagram::Down(parts)), (1.1, network)])
    }

    fn reasons(&self, rules: &Rules, game: &Game, pair: [Candidate; 2]) -> Vec<Reason> {
        let nodes = pair.map(|candidate| self.think(rules, game, candidate.choice).1);
        let shares = reasons::shares_of_nodes(&nodes, self.network.sizes()[0], |nodes| {
            self.network.forward(nodes);
            nodes[nodes.len() - 1]
        });
        let abouts = self.senses.iter().flat_map(|sense| sense.labels().iter().map(|_| sense.about()));
        let reason = |(input, ((label, about), share)): (usize, ((&String, &'static str), f32))| Reason {
            values: Some([nodes[0][input], nodes[1][input]]),
            ..Reason::new(label, about, share)
        };
        self.labels().iter().zip(abouts).zip(shares).enumerate().map(reason).collect()
    }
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
