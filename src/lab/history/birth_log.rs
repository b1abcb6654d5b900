//! Adding each generation to `births.bin`, and pruning it to its budget.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    sync::Arc,
};

use super::{
    FIRST_RIVAL, Genealogy, Generation, Leaders, Milestone, MilestoneKind, Place, TreeNode,
    births::{BirthEntry, Details, Genome, Lineage, Summary, encode, fingerprint},
    journal::{Journal, JournalEntry},
};
use crate::{
    base::{Result, Stop, files::Format},
    learn::{Id, Individual, Parent, Snapshot},
    player::Player,
};

/// Larger players are not stored. They are bred again from a saved state when they are wanted.
const LARGEST_STORED_BYTES: usize = 16 << 10;
/// Every this many steps all genes are stored, so that no one is many changes away from them.
const FULL_EVERY: u64 = 32;

/// A parent that was picked by hand, and where it last played.
pub type PickedParent = (Arc<dyn Player>, Place);

pub fn is_same_player(one: &dyn Player, other: &dyn Player) -> bool {
    let encoded = |player: &dyn Player| serde_json::to_vec(player).ok();
    one.genes() == other.genes() && encoded(one) == encoded(other)
}

/// The history of a run that this process is training.
pub struct BirthLog {
    pub lineage: Lineage,
    /// The rank of each individual in the newest generation.
    ranks: HashMap<Id, u32>,
    /// In bytes.
    budget: u64,
}

impl BirthLog {
    pub fn open(Lineage { tree, journal }: Lineage, budget: u64) -> Result<Self> {
        let lineage = Lineage { tree, journal: journal.for_appending()? };
        let newest = lineage.tree.steps().map(|steps| lineage.details(*steps.end())).transpose()?;
        let ranks = newest.iter().flat_map(|details| &details.entries).map(BirthEntry::id).zip(0..).collect();
        Ok(Self { lineage, ranks, budget })
    }

    /// Whether births are logged at all.
    pub fn is_on(&self) -> bool {
        self.budget > 0
    }

    /// Finds `players` in the run, newest generation first. Those from elsewhere are left out. Large players are not
    /// stored, so they are found only among the `living` and the past `leaders`.
    pub fn locate(
        &self,
        mut players: Vec<Arc<dyn Player>>,
        living: &[Individual],
        leaders: &Leaders,
        stop: &Stop,
    ) -> Result<Vec<PickedParent>> {
        let Some(steps) = self.lineage.tree.steps().filter(|_| !players.is_empty()) else { return Ok(Vec::new()) };
        let mut found = Vec::new();
        let mut look_at = |players: &mut Vec<Arc<dyn Player>>, candidate: &Individual, place: Place| {
            let same = players.extract_if(.., |player| is_same_player(&**player, &*candidate.player));
            found.extend(same.map(|player| (player, place)));
        };
        for (individual, &rank) in living.iter().filter_map(|it| Some((it, self.ranks.get(&it.id)?))) {
            look_at(&mut players, individual, Place { step: *steps.end(), rank });
        }
        // The generations that start from the same fully stored one are read together.
        for first in (steps.start() / FULL_EVERY..=steps.end() / FULL_EVERY).rev().map(|block| block * FULL_EVERY) {
            if players.is_empty() {
                break;
            }
            stop.check()?;
            let generations = (first..first + FULL_EVERY).rev().filter_map(|step| self.lineage.tree.generation(step));
            let places: Vec<Place> = generations.flat_map(Generation::places).collect();
            for (individual, &place) in self.lineage.stored(&places)?.iter().flatten().zip(&places) {
                look_at(&mut players, individual, place);
            }
        }
        for leader in leaders.all().iter().rev() {
            look_at(&mut players, &leader.individual, Place { step: leader.step, rank: 0 });
        }
        Ok(found)
    }

    /// The log with one more generation, which `is_refitted` if some in it may have another design than their parents.
    /// If the write fails, `self` is still valid, and the next write replaces it.
    pub fn with(
        &self,
        step: u64,
        snapshot: &Snapshot,
        picked: &[PickedParent],
        milestones: Vec<Milestone>,
        is_refitted: bool,
    ) -> Result<Self> {
        let mut log = Self { lineage: self.lineage.clone(), ranks: HashMap::new(), budget: self.budget };
        if !self.is_on() {
            return Ok(log);
        }
        let mut parents = snapshot.individuals.iter().flat_map(|individual| &individual.parents);
        if step == 1
            && let Some((parent, id)) = parents.find_map(|parent| Some((parent, parent.id?)))
        {
            // Its copies are the first to play, so their mean is its fitness.
            let fitness = snapshot.mean();
            let ancestor = Individual { fitness, ..Individual::newborn(id, parent.player.clone(), Vec::new()) };
            let ranks = log.append(
                0,
                &Snapshot::of_population(Arc::new([ancestor]), snapshot.judging),
                &HashMap::new(),
                &[],
                Vec::new(),
                true,
            )?;
            log.ranks = log.append(step, snapshot, &ranks, &[], milestones, is_refitted)?;
        } else {
            log.ranks = log.append(step, snapshot, &self.ranks, picked, milestones, is_refitted)?;
        }
        Ok(log)
    }

    fn append(
        &mut self,
        step: u64,
        snapshot: &Snapshot,
        ranks: &HashMap<Id, u32>,
        picked: &[PickedParent],
        mut milestones: Vec<Milestone>,
        in_full: bool,
    ) -> Result<HashMap<Id, u32>> {
        let tree = &mut self.lineage.tree;
        let mut generation = next_generation(tree, step, snapshot, ranks, picked);
        tree.found_islands(&mut generation);
        // Species are families already.
        for discovery in milestones.iter().filter(|it| it.discovery.is_some() && snapshot.species.is_empty()) {
            tree.found_at_birth(&mut generation, discovery.rank);
        }
        let keeps_genes = (step == 0 || snapshot.individuals.len() > 1)
            && snapshot.individuals[0].player.bytes() <= LARGEST_STORED_BYTES;
        let entry = |(individual, node): (&Individual, &TreeNode)| {
            let genome = match individual.parents.first() {
                _ if !keeps_genes => Genome::NotStored,
                _ if in_full
                    || node.parent.is_none()
                    || step.is_multiple_of(FULL_EVERY)
                    || !snapshot.species.is_empty() =>
                {
                    Genome::Player(individual.player.clone())
                }
                Some(parent) if !node.survivor => {
                    Genome::Changes(changes(parent.player.genes(), individual.player.genes()))
                }
                _ => Genome::Changes(Vec::new()),
            };
            BirthEntry::new(individual, genome)
        };
        let entries = snapshot.individuals.iter().zip(&generation.nodes).map(entry).collect();
        let details = Details {
            judging: snapshot.judging,
            islands: snapshot.islands.clone(),
            fingerprint: fingerprint(&snapshot.individuals),
            entries,
        };

        tree.generations.push_back_mut(generation.clone());
        milestones.extend(tree.spread());
        milestones.extend(takeover(tree, step));
        tree.milestones.extend(milestones.iter().copied());

        let bytes = encode(&Summary { format: Format, generation, founded: Vec::new(), milestones }, &details)?;
        self.lineage.journal.append(step, &bytes)?;
        Ok(snapshot.individuals.iter().map(|individual| individual.id).zip(0..).collect())
    }

    /// Makes sure that the births are on the disk before a checkpoint counts on them.
    pub fn sync(&self) -> Result<()> {
        self.lineage.journal.sync()
    }

    /// Past the budget, drops extinct lines, oldest first, until half of it is free. If that is not enough, the
    /// oldest generations go too. The lines of the living and of `champion` stay.
    pub fn prune(&mut self, champion: Option<Place>) -> Result<()> {
        let lineage = &self.lineage;
        let Some(steps) = lineage.tree.steps().filter(|_| lineage.journal.length() > self.budget) else {
            return Ok(());
        };
        let kept = ancestors(&lineage.tree, champion);
        let mut excess = (lineage.journal.length() - self.budget / 2) as i64;
        let mut milestones = lineage.tree.milestones.iter().copied().peekable();
        let prune = |(record, (generation, kept)): (Result<JournalEntry>, (&Generation, &BTreeSet<u32>))| {
            let (step, old) = record?;
            let (_, mut details) = lineage.decode(&old)?;
            // The tree in memory has every family as it turned out, so no founding need be replayed.
            let mut generation = generation.clone();
            if excess > 0 {
                let both =
                    generation.nodes.drain(..).zip(details.entries).filter(|(node, _)| kept.contains(&node.rank));
                (generation.nodes, details.entries) = both.unzip();
            }
            let milestones = std::iter::from_fn(|| milestones.next_if(|milestone| milestone.step <= step)).collect();
            let new = encode(&Summary { format: Format, generation, founded: Vec::new(), milestones }, &details)?;
            excess -= old.len() as i64 - new.len() as i64;
            Ok((step, new))
        };
        let records = lineage.journal.records().zip(lineage.tree.generations().zip(&kept)).map(prune);
        let mut journal = Journal::write(lineage.journal.path(), records)?;
        if journal.length() > self.budget / 4 * 3 {
            let share = (self.budget / 2) as f64 / journal.length() as f64;
            let span = ((steps.end() - steps.start()) as f64 * share) as u64;
            journal = self.starting_at(&journal, (steps.end() - span) / FULL_EVERY * FULL_EVERY)?;
        }
        let tree = Genealogy { last_family: lineage.tree.last_family, ..Genealogy::default() }.with(&journal)?;
        self.lineage = Lineage { tree, journal };
        Ok(())
    }

    /// Without the generations before `first`, but with their major milestones.
    fn starting_at(&self, journal: &Journal, first: u64) -> Result<Journal> {
        let records = journal.records().filter(|record| !record.as_ref().is_ok_and(|(step, _)| *step < first));
        let with_milestones = |record: Result<JournalEntry>| match record? {
            (step, bytes) if step == first => {
                let (summary, details) = self.lineage.decode(&bytes)?;
                let earlier = self
                    .lineage
                    .tree
                    .milestones
                    .iter()
                    .filter(|it| it.step == first || (it.step < first && it.is_major()));
                Ok((step, encode(&Summary { milestones: earlier.copied().collect(), ..summary }, &details)?))
            }
            later => Ok(later),
        };
        Journal::write(journal.path(), records.map(with_milestones))
    }
}

/// `ranks` are those of the generation before.
fn next_generation(
    tree: &Genealogy,
    step: u64,
    snapshot: &Snapshot,
    ranks: &HashMap<Id, u32>,
    picked: &[PickedParent],
) -> Generation {
    let before = tree.generations.last();
    let place_of_id = |id: Id| Some(Place { rank: *ranks.get(&id)?, step: step - 1 });
    let place_of = |parent: &Parent| match parent.id {
        Some(id) => place_of_id(id),
        None => picked.iter().find(|(player, _)| Arc::ptr_eq(player, &parent.player)).map(|(_, place)| *place),
    };
    let mut older_parents = BTreeMap::new();
    let node = |(individual, rank): (&Individual, u32)| {
        let earlier_self = place_of_id(individual.id);
        let [first, second] = [0, 1].map(|nth| individual.parents.get(nth).and_then(place_of));
        let parents =
            if earlier_self.is_some() { [earlier_self, None] } else { [first, second.filter(|_| second != first)] };
        let older = parents.map(|parent| parent.filter(|parent| parent.step + 1 < step));
        if older != [None; 2] {
            older_parents.insert(rank, older);
        }
        let inherited = parents[0].and_then(|parent| tree.node(parent)).map(|parent| parent.family);
        let inherited = inherited.filter(|family| *family < FIRST_RIVAL).unwrap_or(0);
        let [parent, other_parent] = parents.map(|parent| Some(parent.filter(|parent| parent.step + 1 == step)?.rank));
        TreeNode {
            rank,
            slot: 0,
            parent,
            other_parent,
            survivor: earlier_self.is_some(),
            changed: if earlier_self.is_some() { 0 } else { individual.changed },
            fitness: individual.fitness,
            family: match individual.rival {
                0 => snapshot.species.get(rank as usize).copied().unwrap_or(inherited),
                line => line,
            },
        }
    };
    let mut generation = Generation {
        step,
        size: snapshot.individuals.len() as u32,
        first_number: before.map_or(0, |before| before.first_number + u64::from(before.size) + 1),
        nodes: snapshot.individuals.iter().zip(0..).map(node).collect(),
        bands: Vec::new(),
        older_parents,
        islands: snapshot.individuals.iter().map(|it| it.island).filter(|island| *island != 0).collect(),
    };
    generation.assign_slots(before, !snapshot.species.is_empty());
    generation
}

fn changes(old: &[f32], new: &[f32]) -> Vec<(usize, f32)> {
    new.iter().copied().enumerate().filter(|&(gene, value)| value.to_bits() != old[gene].to_bits()).collect()
}

/// Some line of descent is always taking over, so after one is reported in step N, the next waits for step 3N.
fn takeover(tree: &Genealogy, step: u64) -> Option<Milestone> {
    let last =
        tree.milestones.iter().rfind(|milestone| milestone.kind == MilestoneKind::Takeover).map_or(0, |it| it.step);
    let ancestor = (step >= 3 * last).then(|| tree.common_ancestor())??;
    let is_new = (last + 1..step).contains(&ancestor.step);
    is_new.then(|| Milestone::new(MilestoneKind::Takeover, Place { step, rank: 0 }, ancestor.step as f64))
}

/// For each generation, the ranks of those who have a descendant among the living, or are on the line of
/// `champion` or of a milestone.
fn ancestors(tree: &Genealogy, champion: Option<Place>) -> Vec<BTreeSet<u32>> {
    let mut kept = vec![BTreeSet::new(); tree.generations.len()];
    let living = tree.generations.last().into_iter().flat_map(Generation::places);
    let in_milestones = tree.milestones.iter().map(Milestone::place);
    for place in living.chain(champion).chain(in_milestones) {
        let is_new = |place: &Place| tree.index_of(place.step).is_some_and(|index| kept[index].insert(place.rank));
        tree.ancestry(place).take_while(is_new).for_each(drop);
    }
    kept
}
