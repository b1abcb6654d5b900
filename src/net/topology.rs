//! A network of any shape without loops, given as a list of links.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{Activation, Signal};
use crate::{
    base::{Error, Result},
    require,
};

/// Its sum is the network's value.
pub const OUTPUT: u32 = 0;
/// Always 1. The inputs follow it, and any later number is a hidden ReLU node.
pub const BIAS: u32 = 1;
pub const MOST_LINKS: usize = 4_096;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Link {
    pub from: u32,
    pub to: u32,
    pub weight: f32,
    pub enabled: bool,
}

impl Link {
    /// Two links with one number are the same invention, in whichever network they arose.
    pub fn innovation(&self) -> u64 {
        u64::from(self.from) << 32 | u64::from(self.to)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct LinkList {
    inputs: u16,
    links: Vec<Link>,
}

/// A node that has a sum: its enabled links, as (the place of their source, weight).
#[derive(Clone, Debug, PartialEq)]
pub struct Sum {
    pub layer: usize,
    pub terms: Vec<(usize, f32)>,
    /// Where each of them is among the network's links.
    pub links: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "LinkList", into = "LinkList")]
pub struct Topology {
    listed: LinkList,
    weights: Vec<f32>,
    /// Each after all that feed it, the output last. Their places follow the inputs and the bias.
    sums: Vec<Sum>,
}

impl From<Topology> for LinkList {
    fn from(topology: Topology) -> Self {
        topology.listed
    }
}

impl TryFrom<LinkList> for Topology {
    type Error = Error;

    fn try_from(LinkList { inputs, links }: LinkList) -> Result<Self> {
        Self::new(inputs, links)
    }
}

impl Topology {
    /// Disabled links count towards a loop, so any of them may be enabled later.
    pub fn new(inputs: u16, mut links: Vec<Link>) -> Result<Self> {
        let is_source = |node: u32| (BIAS..=BIAS + u32::from(inputs)).contains(&node);
        require!(links.len() <= MOST_LINKS, "a network may have at most {MOST_LINKS} links");
        links.sort_by_key(Link::innovation);
        require!(links.is_sorted_by(|a, b| a.innovation() < b.innovation()), "two links join the same nodes");
        let mut waiting: BTreeMap<u32, Vec<&Link>> = BTreeMap::from([(OUTPUT, Vec::new())]);
        for link @ Link { from, to, weight, .. } in &links {
            require!(weight.is_finite(), "every weight must be a finite number");
            require!(
                *from != OUTPUT && !is_source(*to),
                "the link from {from} to {to} leaves the output or enters an input"
            );
            waiting.entry(*to).or_default().push(link);
            if !is_source(*from) {
                waiting.entry(*from).or_default();
            }
        }

        let mut places: BTreeMap<u32, usize> = (BIAS + 1..=BIAS + u32::from(inputs)).chain([BIAS]).zip(0..).collect();
        let mut sums = Vec::new();
        let mut layer = 0;
        while !waiting.is_empty() {
            layer += 1;
            let last = waiting.len() == 1;
            let ready = waiting.extract_if(.., |&node, links| {
                (node != OUTPUT || last) && links.iter().all(|link| places.contains_key(&link.from))
            });
            let ready: Vec<_> = ready.collect();
            require!(!ready.is_empty(), "the links form a loop");
            for (node, incoming) in ready {
                let enabled = || incoming.iter().filter(|link| link.enabled);
                let terms = enabled().map(|link| (places[&link.from], link.weight)).collect();
                let index = |link: &&Link| links.partition_point(|other| other.innovation() < link.innovation());
                sums.push(Sum { layer, terms, links: enabled().map(index).collect() });
                places.insert(node, places.len());
            }
        }
        Ok(Self { weights: links.iter().map(|link| link.weight).collect(), listed: LinkList { inputs, links }, sums })
    }

    pub fn inputs(&self) -> u16 {
        self.listed.inputs
    }

    /// In order of innovation number.
    pub fn links(&self) -> &[Link] {
        &self.listed.links
    }

    /// One for each link.
    pub fn weights(&self) -> &[f32] {
        &self.weights
    }

    pub fn with_weights(&self, weights: Vec<f32>) -> Result<Self> {
        let links = self.links().iter().zip(weights).map(|(link, weight)| Link { weight, ..*link });
        Self::new(self.inputs(), links.collect())
    }

    pub fn sums(&self) -> &[Sum] {
        &self.sums
    }

    /// A hidden node is named by the end of its number, which is the same in every network that has it.
    pub fn weight_names(&self, inputs: &[String]) -> Vec<String> {
        let name = |node: u32| match node {
            OUTPUT => "value".into(),
            BIAS => "bias".into(),
            _ => inputs
                .get((node - BIAS - 1) as usize)
                .cloned()
                .unwrap_or_else(|| format!("node {:05x}", node & 0xfffff)),
        };
        self.links().iter().map(|link| format!("{} → {}", name(link.from), name(link.to))).collect()
    }

    pub fn hidden_count(&self) -> usize {
        self.sums.len() - 1
    }

    /// The numbers of all nodes, in order.
    pub fn nodes(&self) -> Vec<u32> {
        let linked = self.links().iter().flat_map(|link| [link.from, link.to]);
        (OUTPUT..=BIAS + u32::from(self.inputs())).chain(linked).collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// `nodes` holds the inputs, then room for the bias, the hidden nodes and the output.
    #[inline(always)]
    pub fn forward<V: Signal>(&self, nodes: &mut [V]) -> V {
        let mut place = usize::from(self.inputs());
        let mut value = nodes[0].constant(1.0);
        nodes[place] = value;
        for Sum { terms, .. } in &self.sums {
            value = value.constant(0.0);
            for &(source, weight) in terms {
                value = value + nodes[source] * weight;
            }
            place += 1;
            nodes[place] = if place + 1 < nodes.len() { value.activate(Activation::Relu) } else { value };
        }
        value
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A link of weight 0 is disabled, and has weight 9.
    fn network(links: &[(u32, u32, f32)]) -> Result<Topology> {
        let link = |&(from, to, weight): &(u32, u32, f32)| {
            let enabled = weight != 0.0;
            Link { from, to, weight: if enabled { weight } else { 9.0 }, enabled }
        };
        Topology::new(2, links.iter().map(link).collect())
    }

    #[test]
    fn a_small_network_gives_the_value_worked_by_hand() {
        let links =
            [(7, 0, -2.0), (9, 7, 1.0), (2, 9, 1.0), (1, 9, 0.5), (3, 8, -1.0), (8, 0, 5.0), (3, 0, 0.0), (2, 0, 1.0)];
        let mut nodes = [3.0, 4.0, 0.0, 0.0, 0.0, 0.0, 0.0];
        assert_eq!(network(&links).unwrap().forward(&mut nodes), -4.0);
        assert_eq!(nodes[2..], [1.0, 0.0, 3.5, 3.5, -4.0]);
    }

    #[test]
    fn links_that_make_no_sense_are_refused() {
        let refusal = |links: &[_]| network(links).unwrap_err().to_string();
        assert!(refusal(&[(7, 8, 1.0), (8, 7, 0.0)]).contains("loop"));
        assert!(refusal(&[(7, 7, 1.0)]).contains("loop"));
        assert!(refusal(&[(2, 0, 1.0), (2, 0, 2.0)]).contains("same nodes"));
        assert!(refusal(&[(2, 3, 1.0)]).contains("enters an input"));
        assert!(refusal(&[(0, 7, 1.0)]).contains("leaves the output"));
        assert!(refusal(&[(2, 0, f32::NAN)]).contains("finite"));
    }
}
