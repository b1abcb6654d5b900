//! The senses and the brain of a population, which can change while it lives.

use std::sync::Arc;

use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::blueprint::{ACTIVATION, HIDDEN, INPUTS, chosen_inputs};
use crate::{
    base::{Result, Seed, names::Choice, require},
    features::{Feature, Inputs},
    learn::{Arena, Stream},
    net::{Activation, Perceptron},
    player::{FeatureNetwork, Player},
    settings::Settings,
};

/// An index for `Seed::child` that no individual or learner uses.
const NEW_NODES: u64 = u64::MAX - 9;
/// A new node starts with weights up to this size on its inputs, so that one mutation is enough to put it to use.
const NEW_WEIGHT: f32 = 0.5;

/// Something that a population can be given, or lose.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Part {
    Sense(Feature),
    /// The first hidden layer is 1, and its first node is 0.
    Node {
        layer: usize,
        index: usize,
    },
}

impl Part {
    /// As it follows "its".
    pub fn words(self) -> String {
        match self {
            Self::Sense(feature) => format!("new sense of {}", feature.label()),
            Self::Node { .. } => "new node".into(),
        }
    }

    /// The player as it would be if nothing listened to this part. `None` if it has no such part.
    pub fn silenced_in(self, player: &dyn Player, width: usize) -> Option<Arc<dyn Player>> {
        let FeatureNetwork { inputs, network } = player.downcast()?;
        let (layer, nodes): (usize, Vec<usize>) = match self {
            Self::Sense(sense) => {
                (0, inputs.each(width).zip(0..).filter(|(it, _)| it.0 == sense).map(|it| it.1).collect())
            }
            Self::Node { layer, index } => {
                (layer, Vec::from_iter((index < *hidden(network.sizes()).get(layer.checked_sub(1)?)?).then_some(index)))
            }
        };
        let network = (!nodes.is_empty()).then(|| network.deaf_to(layer, &nodes))?;
        Some(Arc::new(FeatureNetwork { inputs: inputs.clone(), network }))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Design {
    pub inputs: Inputs,
    pub hidden: Vec<usize>,
    activation: Activation,
}

impl Design {
    /// The names of its settings.
    pub const SENSES: &str = INPUTS.declared().name;
    pub const BRAIN: &str = HIDDEN.declared().name;

    /// `None` unless the design can change during the run.
    pub fn of(settings: &Settings) -> Option<Self> {
        let is_live = settings.iter().any(|(declared, _)| declared.name == Self::SENSES && declared.live);
        (is_live && settings.has(&HIDDEN)).then(|| Self {
            inputs: chosen_inputs(settings),
            hidden: settings.get(&HIDDEN),
            activation: settings.get(&ACTIVATION),
        })
    }

    fn of_player(player: &dyn Player) -> Option<Self> {
        let FeatureNetwork { inputs, network } = player.downcast()?;
        Some(Self { inputs: inputs.clone(), hidden: hidden(network.sizes()).into(), activation: network.activation() })
    }

    /// What it has, and `other` lacks.
    pub fn beyond(&self, other: &Self) -> Vec<Part> {
        let senses = self.inputs.features.iter().filter(|sense| !other.inputs.features.contains(sense));
        let nodes = self.hidden.iter().enumerate().flat_map(|(layer, &size)| {
            (other.hidden.get(layer).copied().unwrap_or(0)..size)
                .map(move |index| Part::Node { layer: layer + 1, index })
        });
        senses.copied().map(Part::Sense).chain(nodes).collect()
    }

    /// Of those, the ones that have no effect at first. The first nodes of a new layer pass the old value on.
    pub fn silent_beyond(&self, other: &Self) -> Vec<Part> {
        let passes_on = |part: &Part| matches!(*part, Part::Node { layer, index } if layer > other.hidden.len() && index < self.activation.nodes_to_pass_on());
        self.beyond(other).into_iter().filter(|part| !passes_on(part)).collect()
    }

    /// Refuses to come after `earlier`, if what it adds would change how anyone plays.
    pub fn check_after(&self, earlier: &Self) -> Result<()> {
        let needed = self.activation.nodes_to_pass_on();
        require!(
            self.hidden.iter().skip(earlier.hidden.len()).all(|size| *size >= needed),
            "a new layer needs at least {needed} nodes, to pass on all that the players have learned"
        );
        Ok(())
    }

    /// Whether the player has something that this design has taken away.
    pub fn outgrown_by(&self, player: &dyn Player) -> bool {
        Self::of_player(player).is_some_and(|own| !own.beyond(self).is_empty())
    }

    /// Whether the player can be given this design, and play as before.
    pub fn extends(&self, player: &dyn Player) -> bool {
        Self::of_player(player).is_some_and(|own| {
            (own.activation, own.inputs.scaled) == (self.activation, self.inputs.scaled)
                && own.beyond(self).is_empty()
                && self.check_after(&own).is_ok()
        })
    }

    /// A network of this design whose weights are all zero.
    pub fn blank(&self, width: usize) -> Arc<dyn Player> {
        let sizes = [&[self.inputs.count(width)], &self.hidden[..], &[1]].concat();
        Arc::new(FeatureNetwork {
            inputs: self.inputs.clone(),
            network: Perceptron::new(sizes, self.activation, || 0.0),
        })
    }

    /// The very same player if it has this design, or is of another kind.
    pub fn fitted(&self, player: &Arc<dyn Player>, width: usize, seed: Seed) -> Arc<dyn Player> {
        let differs = |own: &&FeatureNetwork| own.inputs != self.inputs || hidden(own.network.sizes()) != self.hidden;
        let Some(FeatureNetwork { inputs, network }) = player.downcast().filter(differs) else { return player.clone() };
        let sources: Vec<_> =
            self.inputs.each(width).map(|input| inputs.each(width).position(|old| old == input)).collect();
        let mut rng = seed.rng();
        let network = network.reshaped(&sources, &self.hidden, || rng.random_range(-NEW_WEIGHT..=NEW_WEIGHT));
        Arc::new(FeatureNetwork { inputs: self.inputs.clone(), network })
    }
}

fn hidden(sizes: &[usize]) -> &[usize] {
    &sizes[1..sizes.len() - 1]
}

/// Gives a player the design of the arena's step. All get the same new nodes, so that they can still be crossed.
pub(super) fn refitter(arena: &Arena) -> impl Fn(&Arc<dyn Player>) -> Arc<dyn Player> + use<> {
    let (design, width) = (Design::of(arena.settings), arena.rules.width.into());
    let seed = arena.seed(Stream::Learning).child(NEW_NODES);
    move |player| design.as_ref().map_or_else(|| player.clone(), |design| design.fitted(player, width, seed))
}
