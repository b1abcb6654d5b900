//! Every birth as CSV, in the phylogeny format of the ALife Data Standards.

use std::{collections::HashMap, io};

use super::{Genealogy, Generation, Place, TreeNode};

/// An individual whose row cannot be written until it has died.
struct Living {
    id: u64,
    ancestors: Vec<u64>,
    origin: u64,
    node: TreeNode,
}

impl Genealogy {
    /// Rows come in order of death, which the standard allows, so only one generation is held at a time.
    /// `one_parent` makes it one tree: a child lists only the parent that gave it more genes, and if several have no
    /// parent, they descend from an added root.
    /// `champion` has a row too if it never played in a generation, as the mean of a distribution does not.
    pub fn write_phylogeny(
        &self,
        to: impl io::Write,
        one_parent: bool,
        champion: Option<(Place, f64)>,
    ) -> io::Result<()> {
        let mut writer = csv::Writer::from_writer(to);
        writer.write_record([
            "id",
            "ancestor_list",
            "origin_time",
            "destruction_time",
            "fitness",
            "rank",
            "family",
            "genes_changed",
        ])?;
        let champion = champion.filter(|(place, _)| self.is_contender(*place));
        let founders = self.generations().flat_map(Generation::places).filter(|place| self.parent(*place).is_none());
        let needs_root = one_parent && founders.count() + usize::from(champion.is_some()) > 1;
        let ends = self.generations.first().zip(self.generations.last()).filter(|_| needs_root);
        let root =
            ends.map(|(first, last)| (last.first_number + u64::from(last.size) + 1, first.step.saturating_sub(1)));
        let no_parent = root.map_or("[none]".into(), |(id, _)| format!("[{id}]"));
        if let Some((id, origin)) = root {
            writer.serialize((id, "[none]", origin, origin + 1, "", "", 0, 0))?;
        }
        let mut write = |ended: HashMap<u32, Living>, death: &str| {
            let mut ended: Vec<Living> = ended.into_values().collect();
            ended.sort_by_key(|it| it.id);
            ended.into_iter().try_for_each(|Living { id, ancestors, origin, node }| {
                let ancestors =
                    if ancestors.is_empty() { no_parent.clone() } else { serde_json::json!(ancestors).to_string() };
                writer.serialize((id, ancestors, origin, death, node.fitness, node.rank + 1, node.family, node.changed))
            })
        };
        let mut living = HashMap::<u32, Living>::new();
        for generation in self.generations() {
            let ids: HashMap<u32, u64> = living.iter().map(|(rank, it)| (*rank, it.id)).collect();
            let id_of = |parent: Place| {
                if parent.step + 1 == generation.step { ids[&parent.rank] } else { self.number(parent) }
            };
            let enter = |node: &TreeNode| {
                let survivor = node.parent.filter(|_| node.survivor).and_then(|rank| living.remove(&rank));
                let place = Place { step: generation.step, rank: node.rank };
                let parents = [self.parent(place), self.other_parent(place).filter(|_| !one_parent)];
                let ancestors = parents.into_iter().flatten().map(id_of).collect();
                let id = generation.first_number + u64::from(node.rank);
                (node.rank, survivor.unwrap_or(Living { id, ancestors, origin: generation.step, node: *node }))
            };
            let next = generation.nodes.iter().map(enter).collect();
            write(std::mem::replace(&mut living, next), &generation.step.to_string())?;
        }
        write(living, "")?;
        if let Some((place, fitness)) = champion {
            writer.serialize((self.number(place), &no_parent, place.step, "", fitness, "", 0, 0))?;
        }
        writer.flush()
    }
}
