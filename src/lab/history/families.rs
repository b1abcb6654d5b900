//! Families. A child is of its parent's, unless it is a discoverer, which founds one at birth.

use super::{Genealogy, Generation, Milestone, MilestoneKind, Place, TreeNode};

/// Families that live at the same time get numbers that differ by this modulus, so they can differ in colour.
pub const HUES: u32 = 12;
/// The families from this one on are the lines of rivals, in which no new family is founded.
pub const FIRST_RIVAL: u32 = HUES * 100_000_000;
/// Descent is followed this many generations back.
const LOOKBACK: usize = 256;

impl Genealogy {
    /// Gives the newborn of this rank a family of its own, before its `generation` joins the tree.
    pub(super) fn found_at_birth(&mut self, generation: &mut Generation, rank: u32) {
        let may_found = |node: &TreeNode| node.rank == rank && node.parent.is_some();
        self.found_among(generation, may_found);
    }

    /// Gives the players of each new island a family of their own, so that their colour tells where they are from.
    pub(super) fn found_islands(&mut self, generation: &mut Generation) {
        let known = self.generations.last().map(Generation::island_sizes).unwrap_or_default();
        let homes = generation.islands.clone();
        for island in generation.island_sizes().into_keys().filter(|island| !known.contains_key(island)) {
            self.found_among(generation, |node| homes[node.rank as usize] == island);
        }
    }

    fn found_among(&mut self, generation: &mut Generation, is_founder: impl Fn(&TreeNode) -> bool) {
        let is_free =
            |family: &u32| generation.nodes.iter().all(|it| it.family == 0 || it.family % HUES != family % HUES);
        let last = self.last_family;
        let family = (last + 1..=last + HUES).find(is_free).unwrap_or(last + 1);
        for founder in generation.nodes.iter_mut().filter(|node| is_founder(node) && node.family < FIRST_RIVAL) {
            (founder.family, self.last_family) = (family, family);
        }
        generation.count_bands();
    }

    pub fn living_families(&self) -> Vec<u32> {
        self.generations.last().iter().flat_map(|newest| &newest.bands).map(|band| band.0).collect()
    }

    /// A family that is most of the newest generation for the first time.
    pub(super) fn spread(&self) -> Option<Milestone> {
        let newest = self.generations.last().filter(|newest| newest.step > 1)?;
        let members = |family: u32| newest.bands.iter().filter(|band| band.0 == family).map(|band| band.1).sum::<u32>();
        // Sorted by family, the middle player is of any family that is most of them.
        let mut families: Vec<u32> = newest.nodes.iter().map(|node| node.family).collect();
        let family = *families.select_nth_unstable(newest.nodes.len() / 2).1;
        let is_told = |told: &Milestone| told.kind == MilestoneKind::Spread && told.value == f64::from(family);
        // One of two islands is half of everyone already.
        let quarters = if newest.islands.is_empty() { 2 } else { 3 };
        let is_most = 4 * members(family) > quarters * newest.size;
        let is_news = (1..FIRST_RIVAL).contains(&family) && is_most && !self.milestones.iter().rev().any(is_told);
        let best = newest.nodes.iter().find(|node| node.family == family).filter(|_| is_news)?;
        Some(Milestone::new(MilestoneKind::Spread, Place { step: newest.step, rank: best.rank }, family.into()))
    }

    /// A stored history may name a founder some generations after its birth. This moves it into `family`, with those
    /// of its descendants who have not founded their own.
    pub(super) fn found(&mut self, founder: Place, family: u32) {
        self.last_family = self.last_family.max(family);
        let Some((old, first)) = self.node(founder).map(|node| node.family).zip(self.index_of(founder.step)) else {
            return;
        };
        let mut members = vec![founder.rank];
        for index in first..self.generations.len() {
            let generation = &mut self.generations[index];
            if index > first {
                let inherits =
                    |parent: Option<u32>| parent.is_some_and(|parent| members.binary_search(&parent).is_ok());
                let children = generation.nodes.iter().filter(|node| node.family == old && inherits(node.parent));
                members = children.map(|node| node.rank).collect();
            }
            for &rank in &members {
                generation.index_of(rank).into_iter().for_each(|index| generation.nodes[index].family = family);
            }
            generation.count_bands();
        }
    }

    /// The most recent ancestor of everyone in the newest generation, if they have one.
    pub(super) fn common_ancestor(&self) -> Option<Place> {
        let mut ranks: Vec<u32> = self.generations.last()?.nodes.iter().map(|node| node.rank).collect();
        for generation in self.generations().rev().take(LOOKBACK) {
            if let [rank] = ranks[..] {
                return Some(Place { step: generation.step, rank });
            }
            ranks = ranks.iter().map(|&rank| generation.node(rank)?.parent).collect::<Option<_>>()?;
            ranks.sort_unstable();
            ranks.dedup();
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lab::lineage::TreeNode;

    /// Each generation is the ranks of its parents. The leaders of the steps in `discoveries` found families.
    fn grown(generations: &[&[u32]], discoveries: &[u64]) -> Genealogy {
        let mut tree = Genealogy::default();
        for (parents, step) in generations.iter().zip(1..) {
            let node = |(&parent, rank): (&u32, u32)| {
                let family = tree.node(Place { step: step - 1, rank: parent }).map_or(0, |node| node.family);
                TreeNode { rank, parent: (step > 1).then_some(parent), changed: 1, family, ..TreeNode::default() }
            };
            let nodes = parents.iter().zip(0..).map(node).collect();
            let mut generation = Generation { step, size: parents.len() as u32, nodes, ..Generation::default() };
            generation.assign_slots(tree.generations.last(), false);
            if discoveries.contains(&step) {
                tree.found_at_birth(&mut generation, 0);
            }
            tree.generations.push_back_mut(generation);
            tree.milestones.extend(tree.spread());
        }
        tree
    }

    fn families(tree: &Genealogy, step: u64) -> Vec<u32> {
        tree.generation(step).unwrap().nodes.iter().map(|node| node.family).collect()
    }

    #[test]
    fn a_discoverer_founds_a_family_whose_spread_is_told_once() {
        let tree = grown(&[&[0, 0, 0, 0], &[2, 0, 2, 3], &[0, 0, 1, 3], &[0, 0, 1, 2], &[0, 0, 1, 2]], &[2, 5]);
        let expected = [[0, 0, 0, 0], [1, 0, 0, 0], [1, 1, 0, 0], [1, 1, 1, 0], [2, 1, 1, 1]];
        assert!((1..=5).map(|step| families(&tree, step)).eq(expected));
        assert!(tree.milestones.iter().map(|it| (it.kind, it.step, it.value)).eq([(MilestoneKind::Spread, 4, 1.0)]));
    }

    #[test]
    fn the_common_ancestor_is_the_most_recent() {
        let tree = grown(&[&[0, 0, 0], &[1, 1, 0], &[0, 1, 1], &[0, 2, 2]], &[]);
        assert_eq!(tree.common_ancestor(), Some(Place { step: 1, rank: 1 }));
    }
}
