//! The kinds of network that can be bred. Each has a fixed shape, so every operator works on each.

use std::{fmt, sync::Arc};

use rand::RngExt;
use rand_distr::StandardNormal;

use super::design::Design;
use crate::{
    base::{Error, Result, Rng, names::Choice},
    choices,
    features::{Feature, Inputs, KeyInput},
    game::{Key, Rules},
    learn::{START, Start},
    net::{Activation, Perceptron, Sigmoid, sparse},
    player::{CellNetwork, FeatureNetwork, KeyNetwork, Player, require_keys, require_placements},
    require,
    settings::{Category, Declaration, Setting, Settings},
};

choices! {
    enum NetworkKind as "network" {
        Placements = "placements",
        Keys = "keys",
        Cells = "cells",
    }
}

const NETWORK: Setting<NetworkKind> = Setting::choice("network", "placements").titled("Kind of network").help(
    "What is bred: a network that values placements, one that values each key, or one from the well's cells to seven keys",
);
pub(super) const HIDDEN: Setting<Vec<usize>> =
    Setting::sizes("hidden_layers", &[4], 1_024).titled("Hidden nodes").listed_in(Category::Design).help(
        "The brain: the nodes between the senses and the output. Give one number for each layer of them, such as 8, 4",
    );
pub(super) const ACTIVATION: Setting<Activation> = Setting::choice("activation", "relu")
    .titled("Node response")
    .only_if(|settings| settings.get(&NETWORK) != NetworkKind::Cells && !settings.get(&HIDDEN).is_empty())
    .help("The activation function: how a hidden node turns the sum of its inputs into its output");
pub(super) const INPUTS: Setting<Vec<Feature>> =
    inputs(&["holes", "min_height", "max_height", "bumpiness", "lines"]).only_if(values_placements);
pub const SCALE_INPUTS: Setting<bool> = Setting::flag("scale_inputs", false)
    .only_if(values_placements)
    .help("Whether each input is scaled to lie between 0 and 1");
const KEY_INPUTS: Setting<Vec<KeyInput>> =
    Setting::choices("key_inputs", &["key", "landing", "side", "last_key", "frames"])
        .only_if(|settings| settings.get(&NETWORK) == NetworkKind::Keys)
        .help("What a keys network senses of each key");
const STEEPNESS: Setting<f64> = Setting::number("steepness", 20.0, 0.001, 1_000.0)
    .only_if(|settings| settings.get(&NETWORK) == NetworkKind::Cells)
    .help("How steep the sigmoids of a cells network are");
const CONNECTIVITY: Setting<f64> = Setting::share("connectivity", 1.0)
    .titled("Links at the start")
    .only_if(|settings| settings.get(&START) == Start::Random)
    .help(
        "The share of a random first player's weights that are not zero. Scaling mutation never brings the others back",
    );

pub const fn inputs(default: &'static [&'static str]) -> Setting<Vec<Feature>> {
    Setting::choices("inputs", default)
        .titled("Senses")
        .listed_in(Category::Design)
        .help("The senses: the features that describe a placement to the player")
}

fn values_placements(settings: &Settings) -> bool {
    settings.get(&NETWORK) == NetworkKind::Placements
}

/// The features that a run's players see.
pub fn chosen_inputs(settings: &Settings) -> Inputs {
    Inputs { features: settings.get(&INPUTS), scaled: settings.get(&SCALE_INPUTS) }
}

pub fn describe(inputs: &Inputs) -> String {
    format!("{}{}", if inputs.scaled { "scaled " } else { "" }, listed(&inputs.features))
}

fn listed(choices: &[impl Choice]) -> String {
    choices.iter().map(|choice| choice.name()).collect::<Vec<_>>().join(", ")
}

#[derive(PartialEq)]
pub struct Layers<A = Activation> {
    sizes: Vec<usize>,
    activation: A,
}

impl<A: Copy> Layers<A> {
    fn of(network: &Perceptron<A>) -> Self {
        Self { sizes: network.sizes().into(), activation: network.activation() }
    }
}

impl fmt::Display for Layers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} layers {:?}", self.activation.name(), self.sizes)
    }
}

/// The shape of a network, without its weights.
#[derive(PartialEq)]
pub enum Blueprint {
    Placements { inputs: Inputs, layers: Layers },
    Keys { senses: Vec<KeyInput>, layers: Layers, pieces: String },
    Cells { width: u8, height: u8, layers: Layers<Sigmoid> },
}

impl Blueprint {
    pub const SETTINGS: [Declaration; 8] = [
        HIDDEN.declared(),
        ACTIVATION.declared(),
        INPUTS.declared(),
        SCALE_INPUTS.declared(),
        NETWORK.declared(),
        KEY_INPUTS.declared(),
        STEEPNESS.declared(),
        CONNECTIVITY.declared(),
    ];

    /// For a learner that breeds all its players anew in each step, and so can give them another design.
    pub fn live_settings() -> [Declaration; 8] {
        let live = [HIDDEN.live_if(values_placements).declared(), INPUTS.live_if(values_placements).declared()];
        Self::SETTINGS.map(|fixed| *live.iter().find(|live| live.name == fixed.name).unwrap_or(&fixed))
    }

    pub fn new(rules: &Rules, settings: &Settings) -> Result<Self> {
        let kind = settings.get(&NETWORK);
        let hidden = settings.get(&HIDDEN);
        let fits = if kind == NetworkKind::Placements { require_placements(rules) } else { require_keys(rules) };
        fits.map_err(|error| error.at(format_args!("with network set to {}", kind.name())))?;
        let layers = |inputs: usize| Layers {
            sizes: [&[inputs], &hidden[..], &[1]].concat(),
            activation: settings.get(&ACTIVATION),
        };
        Ok(match kind {
            NetworkKind::Placements => {
                let inputs = chosen_inputs(settings);
                Self::Placements { layers: layers(inputs.count(rules.width.into())), inputs }
            }
            NetworkKind::Keys => {
                let senses = settings.get(&KEY_INPUTS);
                Self::Keys {
                    layers: layers(KeyNetwork::input_count(&senses)),
                    pieces: KeyNetwork::pieces_needed(&senses, rules),
                    senses,
                }
            }
            NetworkKind::Cells => {
                require!(
                    hidden.len() == 1,
                    "a cells network has one hidden layer, so hidden_layers must be one number"
                );
                let sizes = vec![CellNetwork::input_count(rules), hidden[0], Key::ALL.len()];
                let activation = Sigmoid { steepness: settings.get(&STEEPNESS) as f32 };
                Self::Cells { width: rules.width, height: rules.height, layers: Layers { sizes, activation } }
            }
        })
    }

    fn of(player: &dyn Player) -> Option<Self> {
        if let Some(FeatureNetwork { inputs, network }) = player.downcast() {
            Some(Self::Placements { inputs: inputs.clone(), layers: Layers::of(network) })
        } else if let Some(KeyNetwork { senses, network, pieces, .. }) = player.downcast() {
            Some(Self::Keys { senses: senses.clone(), layers: Layers::of(network), pieces: pieces.clone() })
        } else {
            let CellNetwork { width, height, network } = player.downcast()?;
            Some(Self::Cells { width: *width, height: *height, layers: Layers::of(network) })
        }
    }

    pub fn gene_count(&self) -> usize {
        match self {
            Self::Placements { layers, .. } => Perceptron::weight_count(&layers.sizes),
            Self::Keys { layers, pieces, .. } => {
                Perceptron::weight_count(&layers.sizes) + KeyNetwork::liking_count(pieces)
            }
            Self::Cells { layers, .. } => Perceptron::weight_count(&layers.sizes),
        }
    }

    /// Refuses a world that needs networks of another shape.
    pub fn follows(old: &Rules, new: &Rules, settings: &Settings) -> Result<()> {
        let (ours, needed) = (Self::new(old, settings)?, Self::new(new, settings)?);
        require!(ours == needed, "its players have {ours}, and there they would need {needed}");
        Ok(())
    }

    /// Also takes a network that lacks some senses or nodes, since it can be given those.
    pub fn accepts_relative(player: &dyn Player, rules: &Rules, settings: &Settings) -> Result<()> {
        match Design::of(settings).is_some_and(|design| design.extends(player)) {
            true => Ok(()),
            false => Self::new(rules, settings)?.accepts_parent(player),
        }
    }

    /// Refuses a player of any other shape.
    pub fn accepts_parent(&self, player: &dyn Player) -> Result<()> {
        let theirs = Self::of(player).ok_or_else(|| {
            Error::Input(format!("a player of the kind `{}` cannot breed with networks", player.typetag_name()))
        })?;
        require!(theirs == *self, "the player has {theirs}, but this run breeds {self}");
        Ok(())
    }

    /// A network with random weights.
    pub fn founder(&self, settings: &Settings, rng: &mut Rng) -> Arc<dyn Player> {
        let connectivity = settings.get(&CONNECTIVITY);
        let linked = |weight: f32, rng: &mut Rng| if rng.random_bool(connectivity) { weight } else { 0.0 };
        let mut perceptron = |layers: &Layers| {
            Perceptron::new(layers.sizes.clone(), layers.activation, || linked(rng.random_range(-1.0..=1.0), rng))
        };
        match *self {
            Self::Placements { ref inputs, ref layers } => {
                Arc::new(FeatureNetwork { inputs: inputs.clone(), network: perceptron(layers) })
            }
            // No piece knows at first what ground suits it.
            Self::Keys { ref senses, ref layers, ref pieces } => Arc::new(KeyNetwork::new(
                senses.clone(),
                perceptron(layers),
                pieces.clone(),
                vec![0.0; KeyNetwork::liking_count(pieces)],
            )),
            Self::Cells { width, height, layers: Layers { ref sizes, activation } } => {
                const BIAS_DIVISOR: usize = 10_000;
                let blocks = sparse::blocks(sizes).into_iter().zip([sizes[0], BIAS_DIVISOR, sizes[1], BIAS_DIVISOR]);
                let mut weights = Vec::with_capacity(Perceptron::weight_count(sizes));
                for (block, divisor) in blocks {
                    weights.extend(block.clone().map(|_| linked(rng.sample(StandardNormal), rng)));
                    // Apart from the draws, these divisions are done a vector at a time.
                    weights[block].iter_mut().for_each(|weight| *weight /= divisor as f32);
                }
                Arc::new(CellNetwork { width, height, network: Perceptron::of(sizes.clone(), activation, weights) })
            }
        }
    }
}

impl fmt::Display for Blueprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Placements { inputs, layers } => write!(f, "{layers} over {}", describe(inputs)),
            Self::Keys { senses, layers, pieces } => {
                write!(f, "{layers} over each key's {}", listed(senses))?;
                if pieces.is_empty() { Ok(()) } else { write!(f, " for the pieces {pieces}") }
            }
            Self::Cells { width, height, layers: Layers { sizes, activation: Sigmoid { steepness } } } => {
                write!(f, "layers {sizes:?} of steepness {steepness} over {width}x{height} cells")
            }
        }
    }
}
