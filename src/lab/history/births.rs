//! `births.bin`: a record for each step, with everyone who played in it.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    io,
    path::Path,
    sync::{Arc, Mutex},
};

use serde::{Deserialize, Serialize};

use super::{
    FIRST_RIVAL, Genealogy, Generation, Milestone, Place, TreeNode,
    journal::{Journal, JournalEntry},
};
use crate::{
    base::{Error, Result, Seed, cbor, files::Format, lock},
    learn::{GameRecord, Id, Individual, Judging},
    player::Player,
    require,
};

/// The most games that are stored of each individual.
const MOST_GAMES_STORED: usize = 16;

/// The first part of a record, which is all that the tree needs.
#[derive(Serialize, Deserialize)]
pub(super) struct Summary {
    pub format: Format,
    pub generation: Generation,
    /// Families that were found in hindsight, as (founder, family). Only a stored history has any.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub founded: Vec<(Place, u32)>,
    pub milestones: Vec<Milestone>,
}

/// The second part of a record: everyone's genes and games.
#[derive(Serialize, Deserialize)]
pub struct Details {
    #[serde(rename = "trial")]
    pub judging: Judging,
    /// The same for each island, if the population is split.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub islands: Vec<Judging>,
    /// To tell whether a generation that is bred again is the true one.
    pub fingerprint: u64,
    /// One for each node.
    pub(super) entries: Vec<BirthEntry>,
}

/// Its id, its genome, and the seed, fitness, pieces, lines and fours of its games. Names would double the size.
#[derive(Serialize, Deserialize)]
pub(super) struct BirthEntry((u64, usize), Genome, Vec<(Seed, f64, u64, u64, u64)>);

#[derive(Serialize, Deserialize)]
pub(super) enum Genome {
    #[serde(rename = "p")]
    Player(Arc<dyn Player>),
    /// The genes in which it differs from its parent.
    #[serde(rename = "c")]
    Changes(Vec<(usize, f32)>),
    #[serde(rename = "n")]
    NotStored,
}

/// A run's past, as it was at one moment. Clones are cheap.
#[derive(Clone, Default)]
pub struct Lineage {
    pub tree: Genealogy,
    pub(super) journal: Journal,
}

impl Lineage {
    /// Reads the first `steps` steps from a file. A missing file is an empty history.
    pub fn read_file(path: &Path, steps: u64) -> Result<Self> {
        /// By a hash of its records. A film asks for one history dozens of times, and decoding is nearly all the work.
        static DECODED_LAST: Mutex<Option<(u64, Genealogy)>> = Mutex::new(None);
        let journal = Journal::read(path, steps_until(steps))?;
        let known = lock(&DECODED_LAST).clone().filter(|(hash, _)| *hash == journal.hash());
        let tree = known.map_or_else(|| Genealogy::default().with(&journal), |(_, tree)| Ok(tree))?;
        *lock(&DECODED_LAST) = Some((journal.hash(), tree.clone()));
        Ok(Self { tree, journal })
    }

    pub fn details(&self, step: u64) -> Result<Details> {
        let found = self.journal.up_to(step)?.filter(|(found, _)| *found == step);
        let (_, bytes) = found.ok_or_else(|| Error::Input(format!("the history has no step {step}")))?;
        let (summary, details) = self.decode(&bytes)?;
        require!(
            details.entries.len() == summary.generation.nodes.len(),
            "{} is damaged",
            self.journal.path().display()
        );
        Ok(details)
    }

    pub(super) fn decode(&self, mut bytes: &[u8]) -> Result<(Summary, Details)> {
        let decoded = cbor::read(&mut bytes).and_then(|summary| Ok((summary, cbor::read(bytes)?)));
        decoded.map_err(|cause| Error::unreadable(self.journal.path(), cause))
    }

    /// The individuals at `places`, in that order and without their parents. `None` if their genes are not stored.
    pub fn stored(&self, places: &[Place]) -> Result<Option<Vec<Individual>>> {
        // Back to where their ancestors are stored in full, then forwards through the changes.
        let mut wanted = BTreeMap::<u64, BTreeSet<u32>>::new();
        places.iter().for_each(|place| _ = wanted.entry(place.step).or_default().insert(place.rank));
        let mut entries = Vec::new();
        while let Some((step, ranks)) = wanted.pop_last() {
            let Some(generation) = self.tree.generation(step) else { return Ok(None) };
            let all = generation.nodes.iter().zip(self.details(step)?.entries);
            for (node, entry) in all.filter(|(node, _)| ranks.contains(&node.rank)) {
                let place = Place { step, rank: node.rank };
                match (&entry.1, self.tree.parent(place)) {
                    (Genome::Player(_), _) => {}
                    (Genome::Changes(_), Some(parent)) => {
                        _ = wanted.entry(parent.step).or_default().insert(parent.rank)
                    }
                    _ => return Ok(None),
                }
                entries.push((place, *node, generation.island(node.rank), entry));
            }
        }
        let mut built = HashMap::<Place, Individual>::new();
        for (place, node, island, entry) in entries.into_iter().rev() {
            let parent = self.tree.parent(place).and_then(|parent| built.get(&parent));
            let Some(individual) = entry.into_individual(node, parent) else { return Ok(None) };
            built.insert(place, Individual { island, ..individual });
        }
        Ok(places.iter().map(|place| built.get(place).cloned()).collect())
    }

    /// Copies the history up to `step` into a new file.
    pub fn copy(&self, step: u64, path: &Path) -> Result<()> {
        let early =
            |record: &Result<JournalEntry>| !record.as_ref().is_ok_and(|(found, _)| *found >= steps_until(step));
        Journal::write(path, self.journal.records().take_while(early)).map(drop)
    }
}

/// The first step that a run of `steps` steps has no record of. The ancestor of step 0 is logged with step 1.
fn steps_until(steps: u64) -> u64 {
    if steps == 0 { 0 } else { steps + 1 }
}

impl Genealogy {
    pub(super) fn with(mut self, journal: &Journal) -> Result<Self> {
        for record in journal.records() {
            let added = cbor::read(&record?.1[..]).and_then(|summary| self.add(summary));
            added.map_err(|cause| Error::unreadable(journal.path(), cause))?;
        }
        Ok(self)
    }

    pub(super) fn add(&mut self, Summary { generation, founded, milestones, .. }: Summary) -> io::Result<()> {
        if !generation.is_sound() || self.steps().is_some_and(|steps| generation.step != steps.end() + 1) {
            return Err(io::Error::other("its generations do not fit together"));
        }
        let families = generation.nodes.iter().map(|node| node.family).filter(|family| *family < FIRST_RIVAL);
        self.last_family = families.fold(self.last_family, u32::max);
        self.generations.push_back_mut(generation);
        founded.into_iter().for_each(|(founder, family)| self.found(founder, family));
        self.milestones.extend(milestones);
        Ok(())
    }
}

impl BirthEntry {
    pub(super) fn new(individual: &Individual, genome: Genome) -> Self {
        let game = |game: &GameRecord| (game.seed, game.fitness, game.pieces, game.lines, game.fours);
        Self(
            (individual.id.step, individual.id.index),
            genome,
            individual.games.iter().take(MOST_GAMES_STORED).map(game).collect(),
        )
    }

    pub(super) fn id(&self) -> Id {
        Id { step: self.0.0, index: self.0.1 }
    }

    fn into_individual(self, node: TreeNode, parent: Option<&Individual>) -> Option<Individual> {
        let id = self.id();
        let player = match self.1 {
            Genome::Player(player) => player,
            Genome::Changes(changes) => {
                let mut genes = parent?.player.genes().to_vec();
                for (gene, value) in changes {
                    *genes.get_mut(gene)? = value;
                }
                parent?.player.with_genes(genes)?
            }
            Genome::NotStored => return None,
        };
        let games = self.2.into_iter().map(|(seed, fitness, pieces, lines, fours)| GameRecord {
            seed,
            fitness,
            pieces,
            lines,
            fours,
        });
        Some(Individual {
            id,
            player,
            fitness: node.fitness,
            games: games.collect(),
            parents: Vec::new(),
            changed: node.changed,
            island: 0,
            rival: if node.family >= FIRST_RIVAL { node.family } else { 0 },
        })
    }
}

/// A hash of everyone's id, fitness and genes. Of a large genome, evenly spaced genes stand for all.
pub fn fingerprint(individuals: &[Individual]) -> u64 {
    const MOST_GENES: usize = 64;
    let parts = individuals.iter().flat_map(|individual| {
        let genes = individual.player.genes();
        let genes = genes.iter().step_by(genes.len().div_ceil(MOST_GENES).max(1)).map(|gene| u64::from(gene.to_bits()));
        genes.chain([individual.id.step, individual.id.index as u64, individual.fitness.to_bits()])
    });
    parts.fold(Seed(0), Seed::child).0
}

pub(super) fn encode(summary: &Summary, details: &Details) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    cbor::write(summary, &mut bytes).and_then(|()| cbor::write(details, &mut bytes)).map_err(Error::failure)?;
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_history_that_is_replaced_by_one_as_long_is_read_anew() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("births.bin");
        for numbers in [[1, 2], [1, 3], [4, 3], [1, 2]] {
            let record = |(step, first_number)| {
                let generation = Generation { step, first_number, ..Generation::default() };
                let summary = Summary { format: Format, generation, founded: Vec::new(), milestones: Vec::new() };
                let mut bytes = Vec::new();
                cbor::write(&summary, &mut bytes).unwrap();
                Ok((step, bytes))
            };
            Journal::write(&path, (1..).zip(numbers).map(record)).unwrap();
            for steps in [2, 2, 1, 2] {
                let tree = Lineage::read_file(&path, steps).unwrap().tree;
                let read: Vec<u64> = tree.generations().map(|generation| generation.first_number).collect();
                assert_eq!(read, numbers[..steps as usize]);
            }
        }
    }
}
