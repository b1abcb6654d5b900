//! The family tree: who played in each generation, and whose child they were.

use std::{collections::BTreeMap, ops::RangeInclusive};

use rpds::VectorSync;
use serde::{Deserialize, Serialize};

use super::{FIRST_RIVAL, Milestone};

/// One individual in one generation. Rank 0 is the leader.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Place {
    pub step: u64,
    pub rank: u32,
}

/// An individual, as the tree shows it. Ranks of others are those of the generation before.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "StoredNode", into = "StoredNode")]
pub struct TreeNode {
    pub rank: u32,
    /// Its place when everyone stands in the order of their parents, so that no lines of descent cross.
    pub slot: u32,
    /// The parent that gave it more genes. A survivor is its own parent.
    pub parent: Option<u32>,
    pub other_parent: Option<u32>,
    pub survivor: bool,
    /// How many of its genes differ from its parent's.
    pub changed: u32,
    pub fitness: f64,
    /// 0 until it or an ancestor makes a discovery.
    pub family: u32,
}

/// Field names would take more room than the fields.
type StoredNode = (u32, u32, Option<u32>, Option<u32>, bool, u32, f64, u32);

impl From<StoredNode> for TreeNode {
    fn from((rank, slot, parent, other_parent, survivor, changed, fitness, family): StoredNode) -> Self {
        Self { rank, slot, parent, other_parent, survivor, changed, fitness, family }
    }
}

impl From<TreeNode> for StoredNode {
    fn from(TreeNode { rank, slot, parent, other_parent, survivor, changed, fitness, family }: TreeNode) -> Self {
        (rank, slot, parent, other_parent, survivor, changed, fitness, family)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Generation {
    pub step: u64,
    pub size: u32,
    /// The number of its leader, if that was born here. Numbers count on by rank.
    pub first_number: u64,
    /// Best first. Fewer than `size` once extinct lines have been pruned.
    pub nodes: Vec<TreeNode>,
    /// Runs of neighbouring slots that are of one family, as (family, length). Pruning leaves these whole.
    pub bands: Vec<(u32, u32)>,
    /// By the child's rank, its two parents if they were picked by hand from before the previous generation.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub older_parents: BTreeMap<u32, [Option<Place>; 2]>,
    /// The island of each rank, if the population is split. Pruning leaves these whole.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub islands: Vec<u8>,
}

impl Generation {
    pub fn is_whole(&self) -> bool {
        self.nodes.len() == self.size as usize
    }

    /// 0 if the population is whole.
    pub fn island(&self, rank: u32) -> u8 {
        self.islands.get(rank as usize).copied().unwrap_or(0)
    }

    /// How many play on each island, in the order of their slots.
    pub fn island_sizes(&self) -> BTreeMap<u8, u32> {
        let mut sizes = BTreeMap::new();
        self.islands.iter().for_each(|island| *sizes.entry(*island).or_default() += 1);
        sizes
    }

    pub fn places(&self) -> impl Iterator<Item = Place> {
        self.nodes.iter().map(|node| Place { step: self.step, rank: node.rank })
    }

    pub fn node(&self, rank: u32) -> Option<&TreeNode> {
        self.index_of(rank).map(|index| &self.nodes[index])
    }

    pub(super) fn index_of(&self, rank: u32) -> Option<usize> {
        let in_place = self.nodes.get(rank as usize).is_some_and(|node| node.rank == rank);
        if in_place { Some(rank as usize) } else { self.nodes.binary_search_by_key(&rank, |node| node.rank).ok() }
    }

    /// Puts children where their parents stood, with each island, species and batch of rivals together.
    pub(super) fn assign_slots(&mut self, before: Option<&Self>, by_family: bool) {
        let parents_slot = |node: &TreeNode| Some(before?.node(node.parent?)?.slot);
        let mut order: Vec<usize> = (0..self.nodes.len()).collect();
        order.sort_by_cached_key(|&index| {
            let node = &self.nodes[index];
            (
                self.island(node.rank),
                by_family.then_some(node.family),
                parents_slot(node),
                node.family * u32::from(node.family >= FIRST_RIVAL),
            )
        });
        order.into_iter().zip(0..).for_each(|(index, slot)| self.nodes[index].slot = slot);
        self.count_bands();
    }

    pub(super) fn count_bands(&mut self) {
        if self.is_whole() {
            let mut families = vec![0; self.nodes.len()];
            self.nodes.iter().for_each(|node| families[node.slot as usize] = node.family);
            self.bands = families.chunk_by(|a, b| a == b).map(|run| (run[0], run.len() as u32)).collect();
        }
    }

    /// Whether one that was read from a file can be drawn and walked.
    pub(super) fn is_sound(&self) -> bool {
        let fits = |node: &TreeNode| node.rank < self.size && node.slot < self.size && node.fitness.is_finite();
        self.nodes.iter().all(fits) && self.nodes.is_sorted_by(|a, b| a.rank < b.rank)
    }
}

/// Generations that follow one another. Clones are cheap.
#[derive(Clone, Debug, Default)]
pub struct Genealogy {
    pub(super) generations: VectorSync<Generation>,
    /// Oldest first.
    pub milestones: VectorSync<Milestone>,
    /// The number of the newest family.
    pub(super) last_family: u32,
}

impl Genealogy {
    /// Step 0 is the common ancestor, if the run started from one.
    pub fn steps(&self) -> Option<RangeInclusive<u64>> {
        Some(self.generations.first()?.step..=self.generations.last()?.step)
    }

    pub fn generation(&self, step: u64) -> Option<&Generation> {
        self.generations.get(self.index_of(step)?)
    }

    pub(super) fn index_of(&self, step: u64) -> Option<usize> {
        usize::try_from(step.checked_sub(self.generations.first()?.step)?).ok()
    }

    pub fn generations(&self) -> impl DoubleEndedIterator<Item = &Generation> {
        self.generations.iter()
    }

    pub fn node(&self, place: Place) -> Option<&TreeNode> {
        self.generation(place.step)?.node(place.rank)
    }

    /// Where its parent last played. A survivor's parent is itself, a generation earlier.
    pub fn parent(&self, place: Place) -> Option<Place> {
        self.nth_parent(place, 0)
    }

    pub fn other_parent(&self, place: Place) -> Option<Place> {
        self.nth_parent(place, 1)
    }

    /// `None` also if that parent has been pruned.
    fn nth_parent(&self, place: Place, nth: usize) -> Option<Place> {
        let node = self.node(place)?;
        let parent = match [node.parent, node.other_parent][nth] {
            Some(rank) => Place { step: place.step.checked_sub(1)?, rank },
            None => self.generation(place.step)?.older_parents.get(&place.rank)?[nth]?,
        };
        (parent.step < place.step && self.node(parent).is_some()).then_some(parent)
    }

    /// From `place` back to the founder of its line, with at most one place for each generation.
    pub fn ancestry(&self, place: Place) -> impl Iterator<Item = Place> {
        std::iter::successors(self.node(place).map(|_| place), |&place| self.parent(place))
    }

    /// Where it first played.
    pub fn birthplace(&self, place: Place) -> Place {
        let is_birth = |place: &Place| self.node(*place).is_some_and(|node| !node.survivor);
        self.ancestry(place).find(is_birth).or_else(|| self.ancestry(place).last()).unwrap_or(place)
    }

    /// A whole number that no other individual of the run has. One past a generation's last rank is its contender.
    pub fn number(&self, place: Place) -> u64 {
        let birth = self.birthplace(place);
        self.generation(birth.step).map_or(0, |generation| generation.first_number) + u64::from(birth.rank)
    }

    /// Whether it is the player that was validated in its generation's place, such as the mean of a distribution.
    pub fn is_contender(&self, place: Place) -> bool {
        self.generation(place.step).is_some_and(|generation| generation.size == place.rank)
    }

    /// The milestone of a step that matters most.
    pub fn chief_milestone(&self, step: u64) -> Option<Milestone> {
        let recent = self.milestones.iter().rev().take_while(|milestone| milestone.step >= step);
        recent
            .filter(|milestone| milestone.step == step)
            .max_by_key(|it| (it.discovery.is_some(), it.is_major()))
            .copied()
    }

    /// Whether anyone has a parent, which is not so where players are drawn from a distribution.
    pub fn has_descent(&self) -> bool {
        self.generations().rev().take(8).flat_map(|generation| &generation.nodes).any(|node| node.parent.is_some())
            || self.generations.last().is_some_and(|newest| !newest.older_parents.is_empty())
    }
}
