//! Families: a birth founds one once its descendants make up a tenth of a generation.

use std::collections::BTreeMap;

use super::{Genealogy, Place};

/// Families that live at the same time get numbers that differ by this modulus, so they can differ in colour.
pub const HUES: u32 = 12;
/// Descent is followed this many generations back.
const LOOKBACK: usize = 256;

impl Genealogy {
    /// Finds the families that the newest generation has made, as (founder, family). The most recent ancestor
    /// with enough descendants is the founder, unless they are all that is left of its family.
    pub(super) fn new_families(&self) -> Vec<(Place, u32)> {
        let Some(newest) = self.generations.last() else { return Vec::new() };
        let enough = (newest.size / 10).max(2);
        let mut living = BTreeMap::<u32, u32>::new();
        newest.nodes.iter().for_each(|node| *living.entry(node.family).or_default() += 1);
        let mut descendants: BTreeMap<u32, u32> = newest.nodes.iter().map(|node| (node.rank, 1)).collect();
        let mut founded = Vec::new();
        let mut generations = self.generations().rev().take(LOOKBACK).peekable();
        while let Some(generation) = generations.next().filter(|_| !descendants.is_empty()) {
            for (rank, count) in std::mem::take(&mut descendants) {
                let Some(node) = generation.node(rank).filter(|node| count < living[&node.family]) else { continue };
                let is_new = !node.survivor && (node.changed > 0 || node.parent.is_none());
                if is_new && count >= enough {
                    let family = next_family(founded.last().map_or(self.last_family, |(_, family)| *family), &living);
                    living.entry(node.family).and_modify(|left| *left -= count);
                    living.insert(family, count);
                    founded.push((Place { step: generation.step, rank }, family));
                } else if let Some(parent) = node.parent.and_then(|rank| generations.peek()?.node(rank))
                    && parent.family == node.family
                {
                    *descendants.entry(parent.rank).or_default() += count;
                }
            }
        }
        founded
    }

    /// Moves the founder into `family`, with those of its descendants who have not founded their own.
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

fn next_family(last: u32, living: &BTreeMap<u32, u32>) -> u32 {
    let is_free = |family: &u32| living.keys().all(|other| *other == 0 || other % HUES != family % HUES);
    (last + 1..=last + HUES).find(is_free).unwrap_or(last + 1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lab::lineage::{Generation, TreeNode};

    /// Each generation is the ranks of its parents. Every child has a mutation.
    fn grown(generations: &[&[u32]]) -> Genealogy {
        let mut tree = Genealogy::default();
        for (parents, step) in generations.iter().zip(1..) {
            let node = |(&parent, rank): (&u32, u32)| {
                let family = tree.node(Place { step: step - 1, rank: parent }).map_or(0, |node| node.family);
                TreeNode { rank, parent: (step > 1).then_some(parent), changed: 1, family, ..TreeNode::default() }
            };
            let nodes = parents.iter().zip(0..).map(node).collect();
            let mut generation = Generation { step, size: parents.len() as u32, nodes, ..Generation::default() };
            generation.assign_slots(tree.generations.last(), false);
            tree.generations.push_back_mut(generation);
            tree.new_families().into_iter().for_each(|(founder, family)| tree.found(founder, family));
        }
        tree
    }

    fn families(tree: &Genealogy, step: u64) -> Vec<u32> {
        tree.generation(step).unwrap().nodes.iter().map(|node| node.family).collect()
    }

    #[test]
    fn a_birth_with_enough_descendants_founds_a_family_that_stays() {
        let tree = grown(&[&[0, 0, 0, 0], &[2, 0, 2, 3], &[0, 2, 1, 3], &[0, 0, 1, 2]]);
        assert_eq!(families(&tree, 1), [0, 0, 1, 0]);
        assert_eq!(families(&tree, 2), [1, 0, 1, 0]);
        assert_eq!(families(&tree, 3), [2, 1, 0, 0]);
        assert_eq!(families(&tree, 4), [2, 2, 1, 0]);
        assert_eq!(tree.generation(2).unwrap().bands, [(0, 1), (1, 2), (0, 1)]);
        assert_eq!(tree.common_ancestor(), None);
    }

    #[test]
    fn the_common_ancestor_is_the_most_recent() {
        let tree = grown(&[&[0, 0, 0], &[1, 1, 0], &[0, 1, 1], &[0, 2, 2]]);
        assert_eq!(tree.common_ancestor(), Some(Place { step: 1, rank: 1 }));
    }
}
