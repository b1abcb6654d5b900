//! Comparing, crossing and mutating networks of different shapes.

use rand::{RngExt, seq::IndexedRandom};

use crate::{
    base::{Rng, Seed},
    learn::Mutation,
    net::topology::{BIAS, Link, OUTPUT, Topology},
    settings::{Category, Declaration, Setting, Settings},
};

const NEW_NODE: Setting<f64> = Setting::share("new_node_chance", 0.03)
    .live_in(Category::Mutation)
    .help("The chance that one of a child's links is split by a new node");
const NEW_LINK: Setting<f64> =
    Setting::share("new_link_chance", 0.05).live_in(Category::Mutation).help("The chance that a child gains a link");
const STAYS_DISABLED: Setting<f64> = Setting::share("stays_disabled_chance", 0.75)
    .live_in(Category::Breeding)
    .help("The chance that a link disabled in either parent is disabled in their child");

/// Pairs of nodes tried for a new link. Some are linked already, or would close a loop.
const LINK_ATTEMPTS: usize = 20;

/// Every input linked to the output, and no hidden node.
pub fn minimal(weights: impl IntoIterator<Item = f32>) -> Topology {
    let link = |(weight, from)| Link { from, to: OUTPUT, weight, enabled: true };
    let links: Vec<Link> = weights.into_iter().zip(BIAS + 1..).map(link).collect();
    Topology::new(links.len() as u16, links).expect("finite weights straight to the output make a network")
}

fn counterpart<'a>(link: &Link, other: &'a Topology) -> Option<&'a Link> {
    other.links().binary_search_by_key(&link.innovation(), Link::innovation).ok().map(|index| &other.links()[index])
}

/// The links that only one of them has, plus `weight_factor` times the mean difference in the others.
pub fn distance(one: &Topology, other: &Topology, weight_factor: f64) -> f64 {
    let differences =
        one.links().iter().filter_map(|link| Some((link.weight - counterpart(link, other)?.weight).abs()));
    let (shared, sum) = differences.fold((0, 0.0), |(count, sum), difference| (count + 1, sum + f64::from(difference)));
    (one.links().len() + other.links().len() - 2 * shared) as f64 + weight_factor * sum / shared.max(1) as f64
}

/// How many of the child's links are new, or differ from the parent's.
pub fn links_changed(parent: &Topology, child: &Topology) -> u32 {
    child.links().iter().filter(|link| counterpart(link, parent) != Some(link)).count() as u32
}

pub struct Variation {
    weights: Mutation,
    new_node: f64,
    new_link: f64,
    stays_disabled: f64,
}

impl Variation {
    pub const SETTINGS: [Declaration; 3] = [NEW_NODE.declared(), NEW_LINK.declared(), STAYS_DISABLED.declared()];

    pub fn new(settings: &Settings) -> Self {
        let [new_node, new_link, stays_disabled] = [NEW_NODE, NEW_LINK, STAYS_DISABLED].map(|odds| settings.get(&odds));
        Self { weights: Mutation::new(settings), new_node, new_link, stays_disabled }
    }

    pub fn bear(&self, fitter: &Topology, mate: Option<&Topology>, rng: &mut Rng) -> Topology {
        match mate {
            Some(mate) => self.mutate(&self.cross(fitter, mate, rng), rng),
            None => self.mutate(fitter, rng),
        }
    }

    /// The child has the fitter parent's shape, and each link that both have from either.
    fn cross(&self, fitter: &Topology, other: &Topology, rng: &mut Rng) -> Topology {
        let inherit = |link: &Link| {
            let Some(twin) = counterpart(link, other) else { return *link };
            let enabled = (link.enabled && twin.enabled) || !rng.random_bool(self.stays_disabled);
            Link { enabled, ..if rng.random() { *link } else { *twin } }
        };
        Topology::new(fitter.inputs(), fitter.links().iter().map(inherit).collect()).expect("the shape is a parent's")
    }

    fn mutate(&self, parent: &Topology, rng: &mut Rng) -> Topology {
        let weights = self.weights.apply(parent.weights().into(), rng);
        let mut child = parent.with_weights(weights).expect("mutation keeps weights finite");
        if rng.random_bool(self.new_node) {
            child = with_new_node(&child, rng).unwrap_or(child);
        }
        if rng.random_bool(self.new_link) {
            child = self.with_new_link(&child, rng).unwrap_or(child);
        }
        child
    }

    fn with_new_link(&self, network: &Topology, rng: &mut Rng) -> Option<Topology> {
        let nodes = network.nodes();
        let sums = [&[OUTPUT], &nodes[usize::from(network.inputs()) + 2..]].concat();
        (0..LINK_ATTEMPTS).find_map(|_| {
            let (&from, &to) = (nodes[1..].choose(rng)?, sums.choose(rng)?);
            let link = Link { from, to, weight: self.weights.size * rng.random_range(-1.0..=1.0), enabled: true };
            Topology::new(network.inputs(), [network.links(), &[link]].concat()).ok()
        })
    }
}

/// Puts a node into a link, so that at first it does what the link did.
fn with_new_node(network: &Topology, rng: &mut Rng) -> Option<Topology> {
    let mut links = network.links().to_vec();
    let enabled: Vec<usize> = (0..links.len()).filter(|&index| links[index].enabled).collect();
    let split = &mut links[*enabled.choose(rng)?];
    // The node is numbered after the link that it splits, so the same invention always gets the same
    // innovation numbers, with no register to keep. The top bit sets it apart from the inputs.
    let old = *split;
    let node = Seed(split.innovation()).child(0).0 as u32 | 1 << 31;
    split.enabled = false;
    links.extend([Link { to: node, weight: 1.0, ..old }, Link { from: node, ..old }]);
    Topology::new(network.inputs(), links).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn variation(new_node: f64, new_link: f64) -> Variation {
        Variation { new_node, new_link, ..Variation::new(&Settings::defaults(Vec::new())) }
    }

    fn value(network: &Topology, inputs: &[f32]) -> f32 {
        network.forward(&mut [inputs, &vec![0.0; network.hidden_count() + 2]].concat())
    }

    #[test]
    fn a_new_node_changes_no_value_and_has_the_same_number_wherever_it_arises() {
        let grown = |weight: f32, seed: u64| with_new_node(&minimal([weight]), &mut Seed(seed).rng()).unwrap();
        assert_eq!((grown(-0.5, 1).hidden_count(), value(&grown(-0.5, 1), &[6.0])), (1, -3.0));
        assert_eq!(grown(-0.5, 1).nodes(), grown(0.25, 2).nodes());
    }

    #[test]
    fn distance_counts_unshared_links_and_weighs_the_rest() {
        let grown = with_new_node(&minimal([1.0, 0.0]), &mut Seed(1).rng()).unwrap();
        assert_eq!(distance(&grown, &minimal([0.0, 3.0]), 0.5), 2.0 + 0.5 * 2.0);
        assert_eq!(distance(&grown, &grown, 0.5), 0.0);
    }

    #[test]
    fn structure_appears_as_often_as_its_chances_say() {
        let (parent, rng) = (minimal([0.5; 3]), &mut Seed(2).rng());
        let mut share = |variation: Variation, links: usize| {
            (0..10_000).filter(|_| variation.mutate(&parent, rng).links().len() == links).count() as f64 / 10_000.0
        };
        assert!((share(variation(0.2, 0.0), 5) - 0.2).abs() < 0.015);
        assert!((share(variation(0.0, 0.3), 4) - 0.3).abs() < 0.015);
    }

    #[test]
    fn a_child_has_the_fitter_parents_shape_and_shared_links_from_either() {
        let rng = &mut Seed(3).rng();
        let (fitter, other) = (with_new_node(&minimal([1.0]), rng).unwrap(), minimal([0.0]));
        let children: Vec<Topology> = (0..10_000).map(|_| variation(0.0, 0.0).cross(&fitter, &other, rng)).collect();
        let share = |test: fn(&Link) -> bool| children.iter().filter(|child| test(&child.links()[0])).count();
        assert!(children.iter().all(|child| child.nodes() == fitter.nodes()));
        assert!(share(|link| link.weight == 1.0).abs_diff(5_000) < 150);
        assert!(share(|link| link.enabled).abs_diff(2_500) < 150);
        assert_eq!(variation(0.0, 0.0).cross(&other, &fitter, rng).hidden_count(), 0);
    }
}
